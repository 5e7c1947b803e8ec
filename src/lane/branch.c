/* Adds inputs to the journal. In a rewound lane that starts a branch: the later ticks are
 * discarded, and the scene's cues for them will come again. */
#include "internal.h"

void count_scenes_holds(const Lane *lane, ButtonBoard *board) {
    Schedule taken = lane->cues;
    schedule_reopen(&taken, lane_instant(lane));
    board->by_scene = (Holds){0};
    board->recorded = 0;
    int32_t sums[BUTTON_COUNT] = {0};
    for (const ScheduleQueue *queue = taken.queues; queue < taken.queues + QUEUE_COUNT; queue++) {
        for (size_t i = 0; i < queue->next; i++) {
            const Cue *const cue = &lane->scene->cues.items[queue->list.items[i].index];
            const CommandKind kind = cue->command.kind;
            if (kind == COMMAND_HOLD || kind == COMMAND_LET_GO) {
                sums[button_bit(cue->player, cue->command.action)] += kind == COMMAND_HOLD ? 1 : -1;
            } else if (kind == COMMAND_BUTTON) {
                board->recorded =
                    with_button(board->recorded, button_bit(cue->player, cue->command.action),
                                cue->command.report.held);
            }
        }
    }
    for (int32_t bit = 0; bit < BUTTON_COUNT; bit++) {
        count_hold(&board->by_scene, bit,
                   has_button(lane->scene->logic.buttons, bit) ? sums[bit] : 0);
    }
}

void input_branch(Lane *lane, size_t keep_below) {
    journal_branch(&lane->journal, lane->state.tick, keep_below);
    tape_cut(lane);
    history_forget_after(&lane->history, lane->state.tick);
    lane->last_branch = lane_instant(lane);
    lane->branches++;
    schedule_reopen(&lane->cues, lane->last_branch);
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
