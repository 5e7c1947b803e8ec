#include "step.h"

#include <inttypes.h>

#include "apply.h"
#include "cues.h"
#include "input.h"
#include "ticklab/scene/write.h"
#include "ticklab/sim/sim.h"

int64_t lane_ticks_behind(const Lane *lane) {
    return lane->journal->end_tick - lane->state.tick;
}

static void report_missing_body(const Lane *lane, const Command *command) {
    Sim *const sim = lane->sim;
    if (sim->touched || world_status(lane->state.world).condition != WORLD_SOUND) {
        return;
    }
    Text text = {0};
    scene_write_command(&text, sim->scene->names, command);
    diagnostics_warning(&sim->reports, (Place){.file = sim->scene->file},
                        "at tick %" PRId64 ", '%s' did nothing: its body is not there",
                        lane->state.tick, text_string(&text));
    text_free(&text);
}

static void take_commands(Lane *lane) {
    const Journal *const journal = lane->journal;
    const size_t end = journal_first_at(journal, lane->state.tick + 1);
    for (size_t i = journal_first_at(journal, lane->state.tick); i < end; i++) {
        const Entry *const entry = &journal->entries.items[i];
        if (entry->kind != ENTRY_WORLD) {
            continue;
        }
        if (command_apply(&entry->command, lane->state.world)) {
            lane->state.pushes += entry->command.kind == COMMAND_PUSH;
        } else {
            report_missing_body(lane, &entry->command);
        }
    }
}

static Span choose_length(Lane *lane, Span dt) {
    if (lane_ticks_behind(lane) > 0) {
        return stretches_find(&lane->journal->steps, lane->state.tick)->item.length;
    }
    const Stretch *const prescribed = stretches_find(&lane->script->steps, lane->state.tick);
    const Span length = prescribed ? prescribed->item.length : dt;
    journal_add_step(lane->journal, length,
                     lane->loop.def.step != STEP_FIXED || span_compare(length, lane->loop.dt) != 0);
    return length;
}

static void adjust_velocities(World *world, Vec2 (*adjust)(Vec2 vel)) {
    for (BodyIndex i = 0; i < world_body_count(world); i++) {
        const Vec2 vel = world_bodies(world)[i].vel;
        const Vec2 adjusted = adjust(vel);
        if (adjusted.x != vel.x || adjusted.y != vel.y) {
            world_set_velocity(world, i, adjusted);
        }
    }
}

void lane_replay_rules(Lane *lane) {
    const Journal *const journal = lane->journal;
    const size_t end = journal_first_at(journal, lane->state.tick + 1);
    for (size_t i = journal_first_at(journal, lane->state.tick); i < end; i++) {
        if (journal->entries.items[i].kind == ENTRY_RULE) {
            lane_configure_loop(lane, &journal->entries.items[i].command.set);
        }
    }
}

void lane_step(Lane *lane, Span dt) {
    LaneState *const state = &lane->state;
    world_begin_tick(state->world);
    take_commands(lane);
    state->last_step = choose_length(lane, dt);
    world_step(state->world, span_seconds(state->last_step));
    if (lane->loop.parts.adjust_velocity) {
        adjust_velocities(state->world, lane->loop.parts.adjust_velocity);
    }
    state->tick++;
    state->time.elapsed = span_add(state->time.elapsed, state->last_step);
    lane_replay_rules(lane);
    if (world_status(state->world).condition != WORLD_SOUND) {
        lane->phase = LANE_HALTED;
    }
}
