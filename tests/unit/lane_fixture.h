/* A lane with nothing around it. */
#ifndef TESTS_LANE_FIXTURE_H
#define TESTS_LANE_FIXTURE_H

#include "scene_fixture.h"
#include "ticklab/lane/lane.h"

/* Two bodies at rest, far apart, in empty space. */
#define TWO_BODIES "world gravity=0,0 walls=none\ncircle a pos=5,5\ncircle b pos=5,15\n"

enum { AMPLE_HISTORY = 16 << 20 };

/* Its scene lasts until the next is read. */
static inline void start_lane(Lane *lane, const char *scene, LaneOptions options) {
    options.history_bytes = AMPLE_HISTORY;
    lane_init(lane, parse(scene), 0, &options);
}

static inline void finish_frame(Lane *lane, int64_t last_tick) {
    const Cue *cue = NULL;
    while (lane_advance(lane, &cue) != LANE_WAITS) {
        if (lane->state.tick >= last_tick) {
            lane_end_ticks(lane, TICKS_STOP);
        }
    }
}

static inline void run_frame(Lane *lane, int64_t last_tick) {
    finish_frame(lane, last_tick);
    lane_begin_frame(lane, lane->machine.next_end);
    finish_frame(lane, last_tick);
}

static inline void run_to(Lane *lane, int64_t tick) {
    while (lane->state.tick < tick) {
        assert_false(lane->loop.paused);
        run_frame(lane, tick);
    }
}

static inline void submit_now(Lane *lane, Command command, InputSource source) {
    lane_submit(lane, &(Input){lane->state.tick, 0, source, command});
}

static inline void press(Lane *lane, Action action) {
    submit_now(lane, (Command){.kind = COMMAND_PRESS, .action = action}, FROM_USER);
}

static inline const Body *body_of(const Lane *lane, BodyIndex index) {
    assert_true(index < world_body_count(lane->state.world));
    return &world_bodies(lane->state.world)[index];
}

static inline BodyRef ref_of(const Lane *lane, BodyIndex index) {
    return (BodyRef){body_of(lane, index)->name, index};
}

static inline void push(Lane *lane, BodyIndex body, Vec2 by, InputSource source) {
    submit_now(lane, (Command){COMMAND_PUSH, ref_of(lane, body), .vector = by}, source);
}

static inline uint64_t hash_of(const Lane *lane) {
    return world_hash(lane->state.world);
}

#endif
