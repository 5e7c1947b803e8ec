#include "input.h"

#include "tape.h"

void input_branch(Lane *lane, size_t keep_below) {
    journal_branch(&lane->journal, lane->state.tick, keep_below);
    tape_cut(lane);
    history_forget_after(&lane->history, lane->state.tick);
    lane->last_branch = lane_instant(lane);
    lane->branches++;
    agenda_reopen(&lane->cues, lane->last_branch);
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

void input_keep_controls(Lane *lane) {
    Controls *const controls = &lane->state.controls;
    controls->hz = lane->loop.def.hz;
    controls->step = lane->loop.def.step;
    controls->faults = lane->loop.def.faults;
}

void input_replay_controls(Lane *lane) {
    Controls *const controls = &lane->state.controls;
    Settings then = {
        .loop = {.hz = controls->hz, .step = controls->step, .faults = controls->faults}};
    const InputRange inputs = journal_inputs_at(&lane->journal, lane->state.tick);
    for (size_t i = 0; i < inputs.count; i++) {
        const Command *const command = &inputs.items[i].command;
        if (command->kind == COMMAND_SET) {
            settings_apply(&then, &command->set);
        } else if (command->kind == COMMAND_SELECT) {
            controls->selected = command->body;
        }
    }
    Settings now = {.loop = lane->loop.def};
    settings_apply(&now, &(SettingChanges){REWOUND_SETTINGS, then});
    loop_configure(&lane->loop, &now.loop);
    input_keep_controls(lane);
}

void input_set(Lane *lane, const Input *input) {
    const SettingChanges *const changes = &input->command.set;
    Settings settings = {.loop = lane->loop.def};
    settings_apply(&settings, changes);
    loop_configure(&lane->loop, &settings.loop);
    input_keep_controls(lane);
    if (changes->given != 0) {
        input_add_to_journal(lane, input);
    }
    if (input->source != FROM_SCENE) {
        settings_apply(&lane->chosen,
                       &(SettingChanges){changes->given & LANE_SETTINGS, changes->values});
    }
}

static void settle_choice(Lane *lane, InputSource source) {
    if (lane->has_choice && lane_ticks_behind(lane) == 0) {
        lane->has_choice = false;
        lane->state.controls.selected = lane->choice;
        input_add_to_journal(
            lane, &(Input){.source = source, .command = {COMMAND_SELECT, .body = lane->choice}});
    }
}

void input_select(Lane *lane, BodyRef body, InputSource source) {
    lane->has_choice = true;
    lane->choice = body;
    if (source == FROM_SCENE) {
        settle_choice(lane, source);
    }
}

/* Settings such as the timescale do not rewind, but a branch drops the inputs that changed them.
 * A recording needs those changes, so they are entered again. */
static void enter_lost_settings(Lane *lane) {
    Settings known = lane->started_with;
    for (size_t i = 0; i < lane->journal.inputs.count; i++) {
        const Command *const command = &lane->journal.inputs.items[i].command;
        if (command->kind == COMMAND_SET) {
            settings_apply(&known, &command->set);
        }
    }
    const Settings present = {lane->loop.def, known.world};
    const Command lost = {COMMAND_SET, .set = settings_changes(&known, &present)};
    if (lost.set.given != 0) {
        input_add_to_journal(lane, &(Input){.source = FROM_USER, .command = lost});
    }
    lane->was_rewound = false;
}

/* Keeps either the arrows that a frame has sampled, or those that a scene has timed for a tick. */
static void keep_arrows(Lane *lane, bool sampled) {
    size_t kept = 0;
    for (size_t i = 0; i < lane->arrows.count; i++) {
        if ((lane->arrows.items[i].tick == NEXT_FRAME) == sampled) {
            lane->arrows.items[kept++] = lane->arrows.items[i];
        }
    }
    lane->arrows.count = kept;
}

void input_end_frame(Lane *lane) {
    if (loop_polls_input(&lane->loop.def)) {
        keep_arrows(lane, false);
    }
}

void input_begin_tick(Lane *lane) {
    for (size_t i = 0; i < lane->arrows.count; i++) {
        input_add_to_journal(lane, &lane->arrows.items[i]);
    }
    /* A press acts once, unless input is polled: then every tick of its frame sees it. */
    if (loop_polls_input(&lane->loop.def)) {
        keep_arrows(lane, true);
    } else {
        lane->arrows.count = 0;
    }
    settle_choice(lane, FROM_USER);
    if (lane->was_rewound && lane->options.recordable && lane_ticks_behind(lane) == 0) {
        enter_lost_settings(lane);
    }
}
