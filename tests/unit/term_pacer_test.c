#include "term_link.h"
#include "ticklab/base/memory.h"

enum { MODEM = 7000, THIN = 32000, FAST = 10000000 };
enum { SMALL_FRAME = 200, BIG_FRAME = 3000, SEEDS = 60 };

/* A frame cannot arrive before it has crossed the wire; 50 ms more is allowed for the queue. */
static void assert_lag_is_bounded(const Link *link, Seen seen) {
    const size_t bytes =
        link->frame_bytes * (link->pacer.bandwidth.low_bandwidth ? 1 : COLOUR_FACTOR);
    const RealTime least = link->round_trip / 2 + (RealTime)bytes * SECOND / link->rate;
    assert_in_range(seen.worst_lag, least, least + link->jitter + 50 * MS);
}

TEST(every_link_is_filled_and_none_queues) {
    static const int64_t rates[] = {2400, MODEM, THIN, 150000, 1000000, FAST};
    static const RealTime round_trips[] = {0, 20 * MS, 150 * MS, 700 * MS};
    static const size_t sizes[] = {40, SMALL_FRAME, BIG_FRAME};
    for (size_t i = 0; i < COUNT_OF(rates) * COUNT_OF(round_trips) * COUNT_OF(sizes); i++) {
        Link link = {.rate = rates[i % COUNT_OF(rates)],
                     .round_trip = round_trips[i / COUNT_OF(rates) % COUNT_OF(round_trips)],
                     .frame_bytes = sizes[i / COUNT_OF(rates) / COUNT_OF(round_trips)]};
        connect_link(&link, ROUTE_DIRECT);
        run(&link, 12);
        const Seen seen = run(&link, 30);
        assert_lag_is_bounded(&link, seen);
        assert_true(seen.fps > 110 || seen.bytes_per_second > 0.7 * (double)link.rate);
        assert_int_equal(seen.mode_changes, 0);
    }
}

TEST(distance_costs_no_frames_and_is_measured) {
    Link link = {.rate = FAST, .round_trip = 150 * MS, .frame_bytes = BIG_FRAME};
    connect_link(&link, ROUTE_DIRECT);
    run(&link, 1);
    assert_near(run(&link, 20).fps, 120, 0.1);
    assert_near(real_seconds(link.pacer.round_trip), 0.150, 0.003);
    assert_false(link.pacer.bandwidth.low_bandwidth);
}

TEST(jitter_costs_few_frames_and_no_colours) {
    Link link = {.rate = FAST, .round_trip = 60 * MS, .jitter = 40 * MS, .frame_bytes = BIG_FRAME};
    connect_link(&link, ROUTE_DIRECT);
    const Seen seen = run(&link, 60);
    assert_true(seen.fps > 60);
    assert_int_equal(seen.mode_changes, 0);
}

TEST(frames_get_cheaper_on_a_thin_link_only_when_they_are_large) {
    Link small = {.rate = THIN, .round_trip = 80 * MS, .frame_bytes = SMALL_FRAME};
    Link large = {.rate = THIN, .round_trip = 80 * MS, .frame_bytes = BIG_FRAME};
    connect_link(&small, ROUTE_DIRECT);
    connect_link(&large, ROUTE_DIRECT);
    assert_int_equal(run(&small, 60).mode_changes, 0);
    assert_int_equal(run(&large, 1.5).mode_changes, 1);
}

TEST(colours_do_not_flicker_at_any_frame_size) {
    for (size_t bytes = 100; bytes < 3000; bytes += 100) {
        Link link = {.rate = THIN, .round_trip = 80 * MS, .jitter = 20 * MS, .frame_bytes = bytes};
        connect_link(&link, ROUTE_DIRECT);
        assert_in_range(run(&link, 40).mode_changes, 0, 1);
    }
}

TEST(it_follows_a_link_that_changes_speed) {
    Link link = {.rate = FAST, .round_trip = 40 * MS, .frame_bytes = BIG_FRAME};
    connect_link(&link, ROUTE_DIRECT);
    run(&link, 5);
    link.rate = THIN;
    /* Nothing can know of the change for a round trip, in which 5 frames go; as many may follow. */
    assert_true(run(&link, 6).worst_lag < SECOND * 11 * COLOUR_FACTOR * BIG_FRAME / THIN);
    assert_lag_is_bounded(&link, run(&link, 10));
    assert_true(link.pacer.bandwidth.low_bandwidth);
    link.rate = FAST;
    run(&link, 1);
    assert_true(run(&link, 5).fps > 115);
    assert_false(link.pacer.bandwidth.low_bandwidth);
}

TEST(it_follows_a_link_that_changes_length) {
    Link link = {.rate = FAST, .round_trip = 10 * MS, .frame_bytes = BIG_FRAME};
    connect_link(&link, ROUTE_DIRECT);
    run(&link, 2);
    link.round_trip = 300 * MS;
    run(&link, 7);
    assert_true(run(&link, 5).fps > 115);
    link.round_trip = 10 * MS;
    link.rate = THIN;
    run(&link, 15);
    assert_lag_is_bounded(&link, run(&link, 10));
}

TEST(a_stall_during_a_probe_is_not_mistaken_for_latency) {
    Link link = {.rate = THIN, .round_trip = 80 * MS, .frame_bytes = BIG_FRAME};
    connect_link(&link, ROUTE_DIRECT);
    run(&link, 4);
    while (link.pacer.count > 0) {
        run(&link, 0.001);
    }
    link.free_at = link.now + 200 * MS;
    assert_true(run(&link, 1).worst_lag < 400 * MS);
    assert_lag_is_bounded(&link, run(&link, 10));
}

TEST(lost_answers_cost_a_moment) {
    static const int bursts[] = {1, 2, 7};
    for (size_t i = 0; i < 2 * COUNT_OF(bursts); i++) {
        Link link = {.rate = i % 2 ? FAST : MODEM, .round_trip = 80 * MS, .frame_bytes = 1000};
        connect_link(&link, ROUTE_DIRECT);
        const double before = run(&link, 20).fps;
        link.lose_next = bursts[i / 2];
        run(&link, 15);
        const Seen seen = run(&link, 10);
        assert_true(seen.fps > 0.9 * before);
        assert_lag_is_bounded(&link, seen);
    }
}

TEST(steady_loss_never_freezes_the_picture) {
    Link link = {.rate = FAST, .round_trip = 30 * MS, .frame_bytes = BIG_FRAME, .lose_every = 50};
    connect_link(&link, ROUTE_DIRECT);
    const Seen seen = run(&link, 120);
    assert_true(seen.fps > 50);
    assert_true(seen.longest_gap < 1500 * MS);
}

static void change_at_random(Link *link) {
    link->rate = (int64_t)(MODEM * pow(1000, random_between(&link->random, 0, 1)));
    link->round_trip = (RealTime)(pow(1000, random_between(&link->random, 0, 1)) * MS);
    link->frame_bytes = (size_t)(30 * pow(100, random_between(&link->random, 0, 1)));
}

TEST(after_any_history_it_settles) {
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        Link link = {.random = {seed}, .jitter = 100 * MS};
        change_at_random(&link);
        connect_link(&link, seed % 2 ? ROUTE_DIRECT : ROUTE_RELAYED);
        for (int change = 0; change < 4; change++) {
            run(&link, random_between(&link.random, 1, 5));
            change_at_random(&link);
            link.lose_next = (int)(random_next(&link.random) % 3);
        }
        link.jitter = 0;
        run(&link, 1);
        run(&link, real_seconds(link.free_at - link.now) * 3 + 30);
        pacer_note_input(&link.pacer);
        run(&link, 20);
        const Seen seen = run(&link, 20);
        assert_lag_is_bounded(&link, seen);
        assert_true(seen.fps > 100 || seen.bytes_per_second > 0.6 * (double)link.rate);
    }
}

TEST(a_lost_first_answer_is_made_up_for) {
    Link link = {.rate = FAST, .round_trip = 50 * MS, .frame_bytes = BIG_FRAME, .lose_next = 1};
    connect_link(&link, ROUTE_RELAYED);
    run(&link, 2);
    assert_true(run(&link, 5).fps > 100);
    assert_true(pacer_gets_answers(&link.pacer, link.now));
}

TEST(split_answers_are_not_keys) {
    Link link = {.rate = THIN, .round_trip = 80 * MS, .frame_bytes = SMALL_FRAME};
    connect_link(&link, ROUTE_DIRECT);
    run(&link, 2);
    link.split = 1500 * MS;
    assert_int_equal(run(&link, 10).keys, 0);
    link.split = 0;
    run(&link, 10);
    assert_true(run(&link, 5).fps > 60);
}

TEST(a_long_stall_leaves_little_to_catch_up) {
    Link link = {.rate = THIN, .round_trip = 80 * MS, .frame_bytes = SMALL_FRAME};
    connect_link(&link, ROUTE_DIRECT);
    run(&link, 5);
    link.free_at = link.now + 60 * SECOND;
    run(&link, 64);
    assert_true(link.free_at < link.now + 200 * MS);
    run(&link, 6);
    assert_lag_is_bounded(&link, run(&link, 5));
    assert_false(link.pacer.bandwidth.low_bandwidth);
}

TEST(a_mute_terminal_gets_a_budget_and_no_more_queries) {
    for (Route route = ROUTE_NONE; route <= ROUTE_DIRECT; route++) {
        Link link = {.rate = THIN, .frame_bytes = BIG_FRAME, .ignores = {true, true, true}};
        connect_link(&link, route);
        run(&link, 5);
        const Seen seen = run(&link, 60);
        assert_near(seen.bytes_per_second, PACER_ASSUMED_BYTES_PER_SECOND, 100);
        assert_int_equal(seen.queries, 0);
        assert_lag_is_bounded(&link, seen);
        assert_true(link.pacer.bandwidth.low_bandwidth);
        assert_false(pacer_expects_answer(&link.pacer, link.now));
    }
}

TEST(one_kind_of_answer_is_enough) {
    for (Query query = QUERY_STATUS; query <= QUERY_POSITION; query++) {
        Link link = {.rate = FAST, .round_trip = 30 * MS, .frame_bytes = SMALL_FRAME};
        link.ignores[query] = true;
        connect_link(&link, ROUTE_DIRECT);
        run(&link, 3);
        assert_true(run(&link, 10).fps > 115);
    }
}

TEST(a_multiplexer_that_passes_queries_is_paced_even_if_it_drops_the_first) {
    Link link = {
        .rate = MODEM, .round_trip = 150 * MS, .frame_bytes = 2 * BIG_FRAME, .lose_next = 1};
    connect_link(&link, ROUTE_RELAYED);
    assert_true(run(&link, 8).worst_lag < 2500 * MS);
    assert_lag_is_bounded(&link, run(&link, 30));
}

TEST(a_multiplexer_that_does_not_runs_at_full_rate_in_colour) {
    Link link = {.rate = FAST, .frame_bytes = BIG_FRAME, .ignores = {true, true, true}};
    connect_link(&link, ROUTE_RELAYED);
    assert_int_equal(run(&link, 1.1).mode_changes, 0);
    const Seen seen = run(&link, 10);
    assert_near(seen.fps, 120, 0.2);
    assert_int_equal(seen.queries + seen.mode_changes, 0);
}

TEST(a_pane_that_loses_its_answers_stops_asking_until_a_key) {
    Link link = {.rate = FAST, .round_trip = 20 * MS, .frame_bytes = BIG_FRAME};
    connect_link(&link, ROUTE_RELAYED);
    run(&link, 2);
    link.lose_every = 1;
    run(&link, 3);
    link.lose_every = 0;
    const Seen unfocused = run(&link, 10);
    assert_int_equal(unfocused.queries, 0);
    assert_true(unfocused.fps > 115);
    pacer_note_input(&link.pacer);
    run(&link, 3);
    assert_true(run(&link, 5).fps > 115);
    assert_true(pacer_gets_answers(&link.pacer, link.now));
}

TEST(the_last_answer_is_awaited_and_no_longer) {
    Link link = {.rate = MODEM, .round_trip = 150 * MS, .frame_bytes = BIG_FRAME};
    connect_link(&link, ROUTE_DIRECT);
    run(&link, 4);
    transmit(&link, 0, pacer_finish(&link.pacer, link.now));
    while (link.first < link.end) {
        assert_true(pacer_expects_answer(&link.pacer, link.now));
        link.now += MS;
        receive(&link);
    }
    assert_false(pacer_expects_answer(&link.pacer, link.now));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_link_is_filled_and_none_queues),
        cmocka_unit_test(distance_costs_no_frames_and_is_measured),
        cmocka_unit_test(jitter_costs_few_frames_and_no_colours),
        cmocka_unit_test(frames_get_cheaper_on_a_thin_link_only_when_they_are_large),
        cmocka_unit_test(colours_do_not_flicker_at_any_frame_size),
        cmocka_unit_test(it_follows_a_link_that_changes_speed),
        cmocka_unit_test(it_follows_a_link_that_changes_length),
        cmocka_unit_test(a_stall_during_a_probe_is_not_mistaken_for_latency),
        cmocka_unit_test(lost_answers_cost_a_moment),
        cmocka_unit_test(steady_loss_never_freezes_the_picture),
        cmocka_unit_test(after_any_history_it_settles),
        cmocka_unit_test(a_lost_first_answer_is_made_up_for),
        cmocka_unit_test(split_answers_are_not_keys),
        cmocka_unit_test(a_long_stall_leaves_little_to_catch_up),
        cmocka_unit_test(a_mute_terminal_gets_a_budget_and_no_more_queries),
        cmocka_unit_test(one_kind_of_answer_is_enough),
        cmocka_unit_test(a_multiplexer_that_passes_queries_is_paced_even_if_it_drops_the_first),
        cmocka_unit_test(a_multiplexer_that_does_not_runs_at_full_rate_in_colour),
        cmocka_unit_test(a_pane_that_loses_its_answers_stops_asking_until_a_key),
        cmocka_unit_test(the_last_answer_is_awaited_and_no_longer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
