/* What must hold for any script. Each seed makes one; a failure prints it. */
#include <stdio.h>

#include "ticklab/base/hash.h"
#include "ticklab/base/random.h"
#include "ui_fixture.h"

enum { SEEDS = 100, TICKS = 150, CUES = 40 };

#define STAGE                                                 \
    "world size=20,10\ncircle a pos=4,5 vel=3,1 bounce=0.8\n" \
    "box b pos=10,5 size=2,1\ncircle c pos=16,4 vel=-2,0 radius=1\n"

static const char *const COMMANDS[] = {
    "teleport a to=7,7", "push b by=2,6",   "spawn circle pos=9,9",
    "remove c",          "rod a=a b=b",     "pin b",
    "unpin b",           "grab c",          "drag to=12,8",
    "release",           "blast pos=10,2",  "set hz=45",
    "set gravity=3,-4",  "set timescale=3", "select b",
    "select c",          "camera follow=a", "camera zoom=2",
};

static const char *const LANES[] = {
    "",
    "timescale=4",
    "timescale=0.3 hz=20",
    "frames=13",
    "hz=144",
    "step=variable jitter=4ms",
    "step=per-frame frames=90",
    "bug=frame-input frames=25",
    "integrator=euler",
    "step-cost=20ms",
    "engine=godot timescale=0.5 jitter=2ms",
    "engine=monogame limit=45",
    "engine=unreal display=75 frames=9ms,40ms",
    "engine=phaser vsync=on frames=17ms",
    "engine=unity frames=144",
    "engine=bullet max-steps=4 frames=25",
};

static const char *const MACHINES[] = {"frames=144",
                                       "frames=25",
                                       "frames=7",
                                       "frames=1000",
                                       "frames=50 jitter=9ms",
                                       "frames=90x20,900ms",
                                       "vsync=on frames=17ms deltas=mean",
                                       "limit=48 max-delta=9ms deltas=snap"};

static size_t pick(Random *random, size_t count) {
    return (size_t)(random_next(random) % count);
}

/* Left out are those that end the run; `frame` and `line`, whose meaning is one frame of any
 * length; and `use`, which works through a viewer's cursor. A rewind takes all lanes along by
 * design. */
static bool may_be_scripted(Action action, bool with_rewinds) {
    const bool rewinds = action >= ACTION_BACK && action <= ACTION_UNDO;
    const bool ends =
        action == ACTION_RESTART || (action >= ACTION_NEXT_STEP && action <= ACTION_QUIT);
    const bool builds = action_info(action)->group == ACTION_GROUP_BUILD ||
                        action == ACTION_NETCODE || action_is_second_button(action);
    return !ends && !builds && action != ACTION_FRAME && action != ACTION_LINE &&
           action != ACTION_USE && (with_rewinds || !rewinds);
}

static const char *pick_cue(Random *random, bool with_rewinds) {
    if (pick(random, 2) == 0) {
        return COMMANDS[pick(random, COUNT_OF(COMMANDS))];
    }
    for (;;) {
        const Action action = (Action)pick(random, ACTION_COUNT);
        if (may_be_scripted(action, with_rewinds)) {
            return action_info(action)->name;
        }
    }
}

static void add_cues(Text *scene, Random *random, bool with_rewinds, const char *ending) {
    for (int i = 0; i < CUES; i++) {
        const size_t tick = pick(random, TICKS);
        const bool in_ticks = pick(random, 2);
        text_format(scene, "at %zu%s %s%s\n", in_ticks ? tick : tick * 17, in_ticks ? "t" : "ms",
                    pick_cue(random, with_rewinds), ending);
    }
}

/* As a user would, who sees a lane stand still. */
static void resume_if_still(const Lane *lane) {
    if (lane->phase == LANE_RUNNING && lane_is_idle(lane)) {
        controller_press(controller, lane->index, ACTION_PAUSE, sim->now);
    }
}

/* Of every tick of the lane, and not only the last. */
static uint64_t fingerprint(const char *lanes, const Text *script, int index) {
    Text scene = {0};
    text_format(&scene, STAGE "%s\n%s", lanes, text_string(script));
    open_scene_until(text_string(&scene), TICKS);
    text_free(&scene);
    uint64_t print = HASH_START;
    for (SimNews news; (news = advance(DAY)).kind != LANE_WAITS; viewer_update(viewer, sim->now)) {
        if (news.kind == LANE_TICKED && news.lane->index == index) {
            print = hash_byte(print ^ hash_of(news.lane), 0);
        } else if (news.kind == LANE_DREW) {
            resume_if_still(news.lane);
        }
    }
    assert_int_equal(sim->lanes[index].state.tick, TICKS);
    return print;
}

static void assert_same(uint64_t found, uint64_t wanted, const char *lanes, const Text *script) {
    if (found != wanted) {
        printf(STAGE "%s\n%s", lanes, text_string(script));
        fail();
    }
}

TEST(a_lane_gives_the_same_hashes_alone_and_beside_any_others) {
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        Random random = {seed};
        Text script = {0};
        Text lanes = {0};
        const char *const own = LANES[pick(&random, COUNT_OF(LANES))];
        add_cues(&script, &random, false, "");
        text_format(&lanes, "lane own %s", own);
        const uint64_t alone = fingerprint(text_string(&lanes), &script, 0);

        const size_t count = 2 + pick(&random, MAX_LANES - 1);
        const size_t place = pick(&random, count);
        text_clear(&lanes);
        for (size_t i = 0; i < count; i++) {
            text_format(&lanes, "lane n%zu %s\n", i,
                        i == place ? own : LANES[pick(&random, COUNT_OF(LANES))]);
        }
        add_cues(&script, &random, false, place == 0 ? " lane=n1" : " lane=n0");
        assert_same(fingerprint(text_string(&lanes), &script, (int)place), alone,
                    text_string(&lanes), &script);
        text_free(&lanes);
        text_free(&script);
    }
}

TEST(under_the_right_loop_any_cue_gives_the_same_hashes_at_any_frame_rate) {
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        Random random = {seed};
        Text script = {0};
        add_cues(&script, &random, true, "");
        const uint64_t at_sixty = fingerprint("", &script, 0);
        assert_int_not_equal(at_sixty, fingerprint("", &(Text){0}, 0));
        for (size_t i = 0; i < COUNT_OF(MACHINES); i++) {
            char loop[64];
            snprintf(loop, sizeof loop, "loop %s", MACHINES[i]);
            assert_same(fingerprint(loop, &script, 0), at_sixty, loop, &script);
        }
        text_free(&script);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lane_gives_the_same_hashes_alone_and_beside_any_others),
        cmocka_unit_test(under_the_right_loop_any_cue_gives_the_same_hashes_at_any_frame_rate),
    };
    return cmocka_run_group_tests(tests, NULL, close_scene);
}
