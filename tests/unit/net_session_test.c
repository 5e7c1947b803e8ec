/* Sessions and links, with a game of one number and nothing of a lane. */
#include "ticklab/base/memory.h"
#include "ticklab/net/session.h"
#include "unit.h"

enum { TICKS = 200, FRAME = SECOND / 50 };

/* Each tick multiplies the state, and adds the `line` of the inputs that it sampled. */
typedef struct {
    int64_t tick;
    uint64_t state, saved[TICKS + 1], inputs[TICKS];
    int advances;
    Session session;
} Toy;

static void save(void *context) {
    Toy *const toy = context;
    toy->saved[toy->tick] = toy->state;
}

static void load(void *context, int64_t tick) {
    Toy *const toy = context;
    toy->state = toy->saved[toy->tick = tick];
}

static void advance(void *context) {
    Toy *const toy = context;
    toy->state = 3 * toy->state + toy->inputs[toy->tick++];
    toy->advances++;
}

static uint64_t hash(void *context) {
    return ((Toy *)context)->state;
}

static void add_input(void *context, const Input *input) {
    ((Toy *)context)->inputs[input->tick] += input->command.line;
}

static Toy toys[2];

static void connect_toys(const NetDef *def) {
    Remote *remotes[2];
    for (int i = 0; i < 2; i++) {
        session_free(&toys[i].session);
        toys[i] = (Toy){0};
        session_start(&toys[i].session, &(NetGame){&toys[i], save, load, advance, hash, add_input},
                      def, 0);
        remotes[i] = session_add_remote(&toys[i].session, !i, 0, (uint64_t)i);
    }
    remotes[0]->in = &remotes[1]->out;
    remotes[1]->in = &remotes[0]->out;
}

/* Player i presses at the ticks that are multiples of 10 + i. Returns a peer that differs, or -1.
 */
static int run_frame(int index, const NetDef *def, RealTime now) {
    Toy *const toy = &toys[index];
    Session *const session = &toy->session;
    session_receive(session, now);
    if (session->sampled == toy->tick && toy->tick < TICKS) {
        const Input input = {toy->tick, .command.line = (uint32_t)index + 1};
        if (toy->tick % (10 + index) == 0) {
            add_input(toy, &input);
            session_add_input(session, &input);
        }
        session->sampled++;
    }
    if (toy->tick < TICKS && toy->tick < session_tick_limit(session)) {
        advance(toy);
        session_add_tick(session);
    }
    session_send(session, def, now, FRAME);
    int differing = -1;
    while (differing < 0 && session_verify_next(session, &differing)) {
    }
    return differing;
}

static uint64_t result_of_one_machine(void) {
    uint64_t state = 0;
    for (int tick = 0; tick < TICKS; tick++) {
        state = 3 * state + (tick % 10 == 0 ? 1U : 0U) + (tick % 11 == 0 ? 2U : 0U);
    }
    return state;
}

TEST(a_lost_or_overtaken_packet_is_covered_by_another) {
    for (NetMode mode = NET_LOCKSTEP; mode <= NET_ROLLBACK; mode++) {
        const NetDef def = {mode, .latency = span_from_ns(3 * FRAME),
                            .jitter = span_from_ns(5 * FRAME), .loss = 50, .max_prediction = 8};
        connect_toys(&def);
        for (RealTime now = 0; now < 100 * SECOND; now += FRAME) {
            assert_int_equal(run_frame(0, &def, now), -1);
            assert_int_equal(run_frame(1, &def, now), -1);
        }
        for (int i = 0; i < 2; i++) {
            assert_int_equal(toys[i].session.verified, TICKS);
            assert_int_equal(toys[i].state, result_of_one_machine());
            assert_int_equal(toys[i].advances > TICKS, mode == NET_ROLLBACK);
            assert_int_equal(toys[i].session.outbox.inputs.count, 0);
            assert_int_equal(toys[i].session.outbox.hashes.count, 0);
        }
    }
}

TEST(the_first_tick_with_another_hash_is_found) {
    const NetDef def = {NET_ROLLBACK, .latency = span_from_ns(4 * FRAME), .max_prediction = 8};
    connect_toys(&def);
    toys[1].inputs[77] = 5; /* It acts in the tick that leads to state 78. */
    for (RealTime now = 0; run_frame(0, &def, now) < 0; now += FRAME) {
        assert_true(now < 10 * SECOND);
        run_frame(1, &def, now);
    }
    assert_int_equal(toys[0].session.verified, 78);
}

TEST(a_link_loses_its_share_and_reorders_within_its_jitter) {
    enum { PACKETS = 10000 };
    const NetDef def = {.latency = span_from_ns(100), .jitter = span_from_ns(50), .loss = 30};
    NetLink link = {.random = {1}};
    int received = 0;
    int overtaken = 0;
    int64_t newest = -1;
    for (RealTime now = 0; now < PACKETS + 200; now++) {
        if (now < PACKETS) {
            net_link_send(&link, (Packet){0}, &def, now);
        }
        for (Packet packet; net_link_receive(&link, now, &packet); received++) {
            assert_in_range(now - packet.sent, 99, 150);
            overtaken += packet.number < newest;
            newest = packet.number > newest ? packet.number : newest;
        }
    }
    assert_near(received, 0.7 * PACKETS, 4 * sqrt(PACKETS * 0.7 * 0.3));
    assert_true(overtaken > received / 2);
    free(link.packets.items);
}

static int free_sessions(UNUSED void **state) {
    session_free(&toys[0].session);
    session_free(&toys[1].session);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lost_or_overtaken_packet_is_covered_by_another),
        cmocka_unit_test(the_first_tick_with_another_hash_is_found),
        cmocka_unit_test(a_link_loses_its_share_and_reorders_within_its_jitter),
    };
    return cmocka_run_group_tests(tests, NULL, free_sessions);
}
