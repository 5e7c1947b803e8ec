/* What must hold for any match. Each seed makes one; a failure prints it. */
#include <stdio.h>

#include "ticklab/base/hash.h"
#include "ticklab/base/random.h"
#include "ticklab/sim/save.h"
#include "ui_fixture.h"

enum { TICKS = 150, CUES = 40 };

/* The players' order matters, since all act on the body a. A wrong guess can also blow the world
 * up: player 1 is up at tick 20, and only player 2's press of that tick keeps `risk` above 0. */
#define STAGE                                                                              \
    "world size=20,10\ncircle a pos=4,5 vel=3,1 bounce=0.8\nbox b pos=10,5 size=2,1\n"     \
    "circle c pos=16,4 vel=-2,0 radius=1\nemitter shot rate=off pos=2,8 vel=9,0 life=1s\n" \
    "var n=0 risk=1\n"                                                                     \
    "each tick:\n"                                                                         \
    "    a.fx += 30 * (held(right) - held(left, 2) + 0.3 * held(right, 3))\n"              \
    "    n += presses(up) + 7 * released(left, 2) + random() * pressed(up, 4)\n"           \
    "    if pressed(fire, 3): emit shot\n"                                                 \
    "    if touching(a, b): n += 0.1\n"                                                    \
    "    risk = 1 / (1 - pressed(fire) + pressed(fire, 2) + (ticks != 20 + DELAY))\n"

static const char *const PLAYERS_INPUT[] = {
    "hold right for=9t player=1",
    "hold left for=17t player=2",
    "hold right for=1t player=3",
    "up player=1",
    "up player=4",
    "fire player=3",
    "down player=2",
    "push a by=0.1,0.7 player=2",
    "push a by=-0.3,0.2 player=1",
    "teleport a to=7,7 player=3",
    "spawn circle pos=9,9 player=2",
    "set gravity=3,-4 player=2",
    "blast pos=10,2 player=1",
};

static const char *const SCENES_OWN[] = {"push b by=2,6",   "set gravity=0,3", "pin c",
                                         "unpin c",         "set hz=45",       "set loss=30%",
                                         "set latency=20ms"};

static const char *const MACHINES[] = {"frames=60",
                                       "frames=144",
                                       "frames=25",
                                       "frames=7",
                                       "frames=50 jitter=9ms",
                                       "frames=90x20,900ms",
                                       "frames=60 timescale=1.1",
                                       "frames=60 step-cost=1ms",
                                       "vsync=on frames=17ms deltas=mean",
                                       "limit=48 frames=1ms"};

static size_t pick(Random *random, size_t count) {
    return (size_t)(random_next(random) % count);
}

#define PICK(random, list) ((list)[pick(random, COUNT_OF(list))])

/* Lane 0 is the reference. Returns the number of lanes. */
static int write_match(Text *scene, Random *random) {
    const size_t delay = pick(random, 2) * pick(random, 10);
    const int peers = 2 + (int)pick(random, 2);
    text_format(scene, STAGE "var DELAY=%zu\nloop input-delay=%zu net=%s\nlane reference net=off\n",
                delay, delay, pick(random, 3) == 0 ? "lockstep" : "rollback");
    text_format(scene, "world seed=%zu\nat 20t fire\nat 20t fire player=2\n", pick(random, 1000));
    for (int player = peers; player > 0; player--) {
        const size_t latency = pick(random, 200);
        const size_t jitter = pick(random, 2) * pick(random, 150);
        const size_t loss = pick(random, 2) * pick(random, 80);
        const size_t prediction = pick(random, 20);
        text_format(scene,
                    "lane p%d player=%d latency=%zums net-jitter=%zums loss=%zu%% "
                    "max-prediction=%zu %s\n",
                    player, player, latency, jitter, loss, prediction, PICK(random, MACHINES));
    }
    for (int i = 0; i < CUES; i++) {
        const size_t tick = pick(random, TICKS);
        text_format(scene, "at %zut %s\n", tick,
                    pick(random, 4) == 0 ? PICK(random, SCENES_OWN) : PICK(random, PLAYERS_INPUT));
    }
    if (pick(random, 3) == 0) {
        text_add(scene, "at 50t up repeat=60 every=1t\n"); /* Every guess is wrong. */
    }
    return peers + 1;
}

static void require(bool holds, const char *what, uint64_t seed, const Text *scene) {
    if (!holds) {
        printf("%s%s", text_string(scene), text_string(&sim->reports.text));
        fail_msg("seed %d: %s", (int)seed, what);
    }
}

/* Of every tick that each lane has made final. */
static uint64_t fingerprints[MAX_LANES];

static void add_to_fingerprint(UNUSED void *context, const Lane *lane) {
    fingerprints[lane->index] =
        hash_uint64(fingerprints[lane->index] ^ hash_of(lane), (uint64_t)lane->state.tick);
}

TEST(every_peers_confirmed_states_are_those_of_the_lane_without_a_network) {
    int64_t rollbacks = 0;
    for (uint64_t seed = 0; seed < 300; seed++) {
        Random random = {seed};
        Text scene = {0};
        const int lanes = write_match(&scene, &random);
        open_scene_until(text_string(&scene), TICKS);
        sim->options.watch_tick = add_to_fingerprint;
        memset(fingerprints, 0, sizeof fingerprints);
        while (advance(DAY).kind != LANE_WAITS) {
        }
        for (int i = 0; i < lanes; i++) {
            require(sim->lanes[i].state.tick == TICKS, "a lane did not end at the last tick", seed,
                    &scene);
            require(fingerprints[i] == fingerprints[0], "a peer differs", seed, &scene);
            rollbacks += sim->lanes[i].totals.rollbacks;
        }
        text_free(&scene);
    }
    assert_true(rollbacks > 1000);
}

/* Plays a saved run headless, and returns whether it has checks and all of them hold. */
static bool replays(bool is_moment) {
    char *text = NULL;
    size_t length = 0;
    FILE *const out = open_memstream(&text, &length);
    assert_true(is_moment ? sim_write_moment(out, sim, 1) : sim_write_recording(out, sim));
    fclose(out);
    Scene *const scene = scene_parse(&(Source){"r", text, length, NULL}, NULL, fresh_diagnostics());
    bool holds = scene != NULL;
    if (scene) {
        Sim *const replay =
            sim_create(scene, &(SimOptions){.request = {NO_LIMIT, NO_LIMIT, .last_key = NO_LIMIT}});
        while (sim_advance(replay, DAY).kind != LANE_WAITS) {
        }
        for (int i = 0; i < replay->lane_count; i++) {
            const CheckCounts counts = checks_tally(&replay->monitors[i].measurements);
            holds = holds && counts.passed > 0 && counts.failed + counts.unreached == 0 &&
                    replay->monitors[i].divergence.kind == DIVERGENCE_NONE;
        }
        printf("%s", holds ? "" : text_string(&replay->reports.text));
        sim_destroy(replay);
    }
    printf("%s%s", holds ? "" : text, holds ? "" : messages());
    scene_destroy(scene);
    free(text);
    return holds;
}

static void do_something(Random *random) {
    static const Action keys[] = {
        ACTION_PAUSE,      ACTION_PAUSE,        ACTION_TICK,        ACTION_FRAME,
        ACTION_LINE,       ACTION_BACK,         ACTION_SCRUB_BACK,  ACTION_SCRUB_FORWARD,
        ACTION_UNDO,       ACTION_FOCUS,        ACTION_HITCH,       ACTION_LATENCY_DOWN,
        ACTION_LATENCY_UP, ACTION_LOSS_DOWN,    ACTION_HZ_UP,       ACTION_FASTER,
        ACTION_NORMAL,     ACTION_UP,           ACTION_DOWN,        ACTION_DOWN_2,
        ACTION_GRAVITY,    ACTION_GRAVITY_TURN, ACTION_SELECT_NEXT, ACTION_TIMELINE,
        ACTION_LAYOUT};
    const size_t choice = pick(random, 100);
    if (choice < 20) {
        const Action button = pick(random, 2) ? ACTION_RIGHT : ACTION_LEFT_2;
        viewer_press(viewer,
                     &(TimedPress){sim->now, button, pick(random, 2) ? STROKE_DOWN : STROKE_UP});
    } else if (choice < 25) {
        controller_command(controller, viewer_view(viewer)->focus,
                           (Command){COMMAND_BLAST, .blast = {{9, 3}, 6, 4}}, 0);
    } else if (choice < 26) {
        controller_press(controller, EVERY_LANE, pick(random, 2) ? ACTION_RESTART : ACTION_NETCODE,
                         sim->now);
    } else {
        act(PICK(random, keys));
    }
}

static void let_all_run(void) {
    viewer_view(viewer)->focus = EVERY_LANE;
    if (sim->playback.held) {
        act(ACTION_PAUSE);
    }
    for (int i = 0; i < sim->lane_count; i++) {
        if (sim->lanes[i].loop.paused) {
            controller_press(controller, i, ACTION_PAUSE, sim->now);
        }
    }
}

/* Unlike wait_ms, this clock goes on while the sim is held. */
static void run_for(RealTime *clock, int64_t milliseconds) {
    for (*clock += milliseconds * MILLISECOND; advance(*clock).kind != LANE_WAITS;) {
    }
}

TEST(no_keys_can_desync_or_hang_a_match_and_what_is_saved_of_it_replays) {
    for (uint64_t seed = 0; seed < 150; seed++) {
        Random random = {seed};
        Text scene = {0};
        RealTime clock = 0;
        const int lanes = write_match(&scene, &random);
        text_add(&scene, "frames 60 lane=reference\nat 3t gravity-turn repeat=9 every=9t\n"
                         "at real:1s push a by=1,2 player=2 repeat=9 every=300ms\n");
        open_scene_as(text_string(&scene), NO_LIMIT, true);
        for (int i = 0; i < 80; i++) {
            do_something(&random);
            run_for(&clock, (int64_t)pick(&random, 120));
            assert_true(screen_has("quit"));
        }
        require(replays(pick(&random, 2)), "it does not replay", seed, &scene);
        run_for(&clock, 240);
        let_all_run();
        const int64_t before = sim->lanes[1].journal.end_tick;
        for (int i = 0; i < 400 && sim->lanes[1].state.tick < before + 30; i++) {
            run_for(&clock, 200);
        }
        for (int i = 1; i < lanes; i++) {
            require(sim->monitors[i].divergence.kind == DIVERGENCE_NONE, "a desync", seed, &scene);
        }
        require(sim->lanes[1].state.tick >= before + 30, "it hangs", seed, &scene);
        text_free(&scene);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_peers_confirmed_states_are_those_of_the_lane_without_a_network),
        cmocka_unit_test(no_keys_can_desync_or_hang_a_match_and_what_is_saved_of_it_replays),
    };
    return cmocka_run_group_tests(tests, NULL, close_scene);
}
