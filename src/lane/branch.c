/* Adds inputs to the journal. In a rewound lane that starts a branch: the later ticks are
 * discarded, and the scene's cues for them will come again. */
#include "internal.h"

/* Real time does not rewind. */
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

void input_branch(Lane *lane, size_t keep_below) {
    journal_branch(&lane->journal, lane->state.tick, keep_below);
    tape_cut(lane);
    history_forget_after(&lane->history, lane->state.tick);
    lane->last_branch = lane_instant(lane);
    lane->branches++;
    schedule_reopen(&lane->cues, lane->last_branch);
    ARRAY_KEEP_IF(lane->button_cues, i,
                  is_past(lane, &lane->scene->cues.items[lane->button_cues.items[i]]));
    count_scenes_holds(lane, &lane->buttons);
}

void input_add_to_journal(Lane *lane, const Input *input) {
    if (lane_ticks_behind(lane) > 0) {
        if (!command_changes_world(&input->command) &&
            !(command_settings(&input->command) & REWOUND_SETTINGS)) {
            return;
        }
        input_branch(lane, 0);
    }
    Input stamped = *input;
    stamped.tick = lane->state.tick;
    journal_add_input(&lane->journal, &stamped);
}
