#include "input.h"

#include "cues.h"
#include "sim/moves.h"
#include "ticklab/lane/history.h"

static void journal_command(Lane *lane, EntryKind kind, const Command *command,
                            EntrySource source) {
    if (lane_ticks_behind(lane) > 0) {
        if (kind == ENTRY_LOOK) {
            return;
        }
        history_branch(lane, 0);
    }
    ARRAY_PUSH(lane->journal->entries, (Entry){lane->state.tick, kind, source, *command});
}

void lane_configure_loop(Lane *lane, const SettingChanges *changes) {
    Settings settings = {.loop = lane->loop.def};
    settings_apply(&settings, changes);
    loop_configure(&lane->loop, &settings.loop);
}

static void journal_settings(Lane *lane, EntryKind kind, SettingChanges changes, SettingSet mask,
                             EntrySource source) {
    changes.given &= mask;
    if (changes.given != 0) {
        journal_command(lane, kind, &(Command){.kind = COMMAND_SET, .set = changes}, source);
    }
}

void input_set(Lane *lane, const SettingChanges *changes, EntrySource source) {
    journal_settings(lane, ENTRY_WORLD, *changes, WORLD_SETTINGS, source);
    journal_settings(lane, ENTRY_RULE, *changes, RULE_SETTINGS, source);
    journal_settings(lane, ENTRY_LOOK, *changes, LOOP_SETTINGS & ~RULE_SETTINGS, source);
    lane_configure_loop(lane, changes);
    if (source != FROM_SCENE) {
        SettingChanges lasting = *changes;
        lasting.given &= LANE_SETTINGS;
        settings_apply(&lane->input->chosen, &lasting);
    }
}

void input_take(Lane *lane, const Command *command, EntrySource source) {
    switch (command->kind) {
    case COMMAND_SET:
        input_set(lane, &command->set, source);
        break;
    case COMMAND_PRESS:
        if (action_info(command->action)->flags & ACTION_FOR_LANES) {
            press_in_lane(lane, command->action, source);
        } else {
            requests_take_scripted(lane->sim, command->action);
        }
        break;
    case COMMAND_CAMERA:
        lane->sim->camera = command->camera;
        journal_command(lane, ENTRY_LOOK, command, source);
        break;
    case COMMAND_SELECT:
        lane->sim->selected = command->body;
        journal_command(lane, ENTRY_LOOK, command, source);
        break;
    default:
        journal_command(lane, ENTRY_WORLD, command, source);
        break;
    }
}

void input_sample(Lane *lane) {
    LaneInput *const input = lane->input;
    for (size_t i = 0; i < input->inbox.count; i++) {
        input_take(lane, &input->inbox.items[i].command, input->inbox.items[i].source);
    }
    input->inbox.count = 0;
}

void input_use_pushes(Lane *lane) {
    LaneInput *const input = lane->input;
    for (size_t i = 0; i < input->pushes.count; i++) {
        journal_command(lane, ENTRY_WORLD, &input->pushes.items[i].command,
                        input->pushes.items[i].source);
    }
    input->pushes.count = lane->loop.parts.presses_after_tick(input->pushes.count);
}

void input_end_frame(Lane *lane) {
    lane->input->pushes.count = lane->loop.parts.presses_after_frame(lane->input->pushes.count);
}

/* While a lane is rewound, the entries at its tick are history, and none is pending. */
static size_t first_pending(const Lane *lane) {
    const Journal *const journal = lane->journal;
    return lane_ticks_behind(lane) == 0 ? journal_first_at(journal, journal->end_tick)
                                        : journal->entries.count;
}

Settings lane_settings(const Lane *lane) {
    Settings settings = {lane->loop.def, *world_def(lane->state.world)};
    const Journal *const journal = lane->journal;
    for (size_t i = first_pending(lane); i < journal->entries.count; i++) {
        const Entry *const entry = &journal->entries.items[i];
        if (entry->kind == ENTRY_WORLD && entry->command.kind == COMMAND_SET) {
            settings_apply(&settings, &entry->command.set);
        }
    }
    return settings;
}

size_t lane_pending(const Lane *lane, Command *commands, size_t most) {
    const Journal *const journal = lane->journal;
    size_t count = 0;
    for (size_t i = first_pending(lane); i < journal->entries.count; i++) {
        const Entry *const entry = &journal->entries.items[i];
        if (entry->kind == ENTRY_WORLD && entry->source != FROM_SCENE && count < most) {
            commands[count++] = entry->command;
        }
    }
    for (size_t i = 0; i < lane->input->pushes.count && count < most; i++) {
        commands[count++] = lane->input->pushes.items[i].command;
    }
    for (size_t i = 0; i < lane->input->inbox.count && count < most; i++) {
        if (lane->input->inbox.items[i].command.kind != COMMAND_PRESS) {
            commands[count++] = lane->input->inbox.items[i].command;
        }
    }
    return count;
}
