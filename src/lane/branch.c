/* Adds inputs to the journal. In a rewound lane that starts a branch: the later ticks are
 * discarded, and the scene's cues for them will come again. */
#include "internal.h"

/* Whether a cue that has been taken lies before the present tick. One with a real time always does,
 * since real time does not rewind. */
static bool is_past(const Lane *lane, const Cue *cue) {
    return cue->when.kind == WHEN_REAL ||
           when_has_come(cue->when, (Instant){lane->state.tick, lane->state.time, 0});
}

void count_scenes_holds(const Lane *lane, ButtonBoard *board) {
    board->by_scene = (Holds){0};
    board->recorded = 0;
    for (size_t i = 0; i < lane->button_cues.count; i++) {
        const Cue *const cue = &lane->scene->cues.items[lane->button_cues.items[i]];
        const Command *const command = &cue->command;
        const int32_t bit = button_bit(cue->player, command->action);
        if (is_past(lane, cue) && command->kind == COMMAND_BUTTON) {
            board->recorded = with_button(board->recorded, bit, command->report.held);
        } else if (is_past(lane, cue) && has_button(lane_buttons_in_use(lane), bit)) {
            count_hold(&board->by_scene, bit, command->kind == COMMAND_HOLD ? 1 : -1);
        }
    }
}

/* In a match the other peers must branch too, so this one runs no tick until they have. Their input
 * for the present tick is removed, since they will send it again. */
void input_branch(Lane *lane, size_t keep_below) {
    Journal *const journal = &lane->journal;
    journal_branch(journal, lane->state.tick, keep_below);
    ARRAY_KEEP_IF(journal->inputs, i,
                  journal->inputs.items[i].tick < lane->state.tick ||
                      !is_players_input(lane, &journal->inputs.items[i]) ||
                      lane_has_player(lane, journal->inputs.items[i].player));
    lane->peer.tick_limit = lane->peer.is_active ? lane->state.tick : NEVER;
    lane->peer.has_sampled = false;
    tape_cut(lane);
    history_forget_after(&lane->history, lane->state.tick);
    lane->last_branch = lane_instant(lane);
    lane->branches++;
    schedule_reopen(&lane->cues, lane->last_branch);
    ARRAY_KEEP_IF(lane->button_cues, i,
                  is_past(lane, &lane->scene->cues.items[lane->button_cues.items[i]]));
    count_scenes_holds(lane, &lane->buttons);
}

static void enter(Lane *lane, const Input *input) {
    if (lane_ticks_behind(lane) > 0) {
        if (!command_changes_world(&input->command) &&
            !(command_settings(&input->command) & REWOUND_SETTINGS)) {
            return;
        }
        input_branch(lane, 0);
    }
    journal_add_input(&lane->journal, input);
}

void input_add_sampled(Lane *lane, const Input *input) {
    Input sampled = *input;
    sampled.tick = lane->state.tick;
    sampled.command.is_players = lane->players.is_by_player;
    enter(lane, &sampled);
}

/* A player's input waits for the next tick to sample it, since this tick's may have been sent. */
void input_add_to_journal(Lane *lane, const Input *input) {
    const bool is_players = lane->players.is_by_player &&
                            command_changes_only_world(&input->command) &&
                            (input->source != FROM_SCENE || input->command.is_players);
    Input own = *input;
    own.tick = lane->state.tick;
    own.command.is_players = is_players;
    if (!is_players) {
        enter(lane, &own);
    } else if (lane_has_player(lane, input->player)) {
        ARRAY_PUSH(lane->pushes, own);
    }
}
