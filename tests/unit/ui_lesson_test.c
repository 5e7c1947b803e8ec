/* A lesson that is watched, as its lecturer leads it. */
#include "ticklab/sim/lesson.h"
#include "ui_fixture.h"

#define LESSON_HEAD "lesson 1\n"
#define LESSON_BODY                              \
    "note \"Which is too fast?\"\n"              \
    "note 1t \"Watch\"\n"                        \
    "reveal 1s \"Cause: one\"\n"                 \
    "reveal 1s \"Fix: two\"\n"                   \
    "try \"three\" frames=30\n"                  \
    "world gravity=0,0 walls=none\n"             \
    "loop frames=120\n"                          \
    "lane \"wrong: bug=eager\" step=per-frame\n" \
    "lane \"Right: paid\"\n"                     \
    "view stop=1s layout=rows close-up=2,0\n"    \
    "circle ball pos=0,0 vel=4,0\n"              \
    "readout \"x\" ball.x true=4 decimals=0 until=real:1s\n"

static const char LESSON[] = LESSON_HEAD LESSON_BODY;
static const char WITH_INTRO[] =
    LESSON_HEAD "intro \"First\" lane=\"wrong: bug=eager\"\n"
                "intro \"Second\" lane=\"Right: paid\"\n"
                "intro \"and more\" lane=\"Right: paid\"\n" LESSON_BODY;
/* The top row of "1 IS WRONG". */
static const char LARGE_VERDICT[] =
    "##        ##    ####      ##      ##  ####      ####    ##    ##    ######";

static RealTime watchers_clock;

static void open_lesson(const char *text) {
    open_scene_as(text, NO_LIMIT, true);
    watchers_clock = 0;
}

static void watch_for(int seconds) {
    for (int i = 0; i < 10 * seconds && !viewer_has_request(viewer); i++) {
        watchers_clock += SECOND / 10;
        while (advance(watchers_clock).kind != LANE_WAITS) {
        }
        viewer_update(viewer, watchers_clock);
    }
}

static void hit(Action action) {
    viewer_act(viewer, action, watchers_clock);
}

static void turn(int pages) {
    for (int i = 0; i < abs(pages); i++) {
        hit(pages > 0 ? ACTION_NEXT_STEP : ACTION_PREVIOUS_STEP);
        watch_for(2);
    }
}

static void assert_all_hidden(void) {
    assert_true(screen_has(" 1) eager ") && screen_has(" 2) paid ") && screen_has("too fast?"));
    assert_false(screen_has("(true") || screen_has("!") || screen_has("WRONG") ||
                 screen_has(": one"));
}

TEST(the_answer_waits_for_a_key_however_long_it_takes) {
    open_lesson(LESSON);
    assert_all_hidden();
    hit(ACTION_PAUSE);
    watch_for(60);
    assert_all_hidden();
    assert_true(screen_has("x 8 m") && screen_has("Watch") && screen_has("Enter the verdict"));
    assert_false(screen_has("fps") || screen_has("frames/s") || screen_has("from 1"));
    hit(ACTION_FOCUS);
    assert_true(screen_has("frames/s") && !screen_has("per-frame"));
}

/* The wrong lane reaches a game time of 1 s after half a second. */
TEST(it_stops_by_the_time_of_the_right_lane_wherever_that_stands) {
    open_lesson(LESSON);
    turn(1);
    assert_int_equal(sim->lanes[1].state.tick, 60);
    assert_int_equal(sim->lanes[0].state.tick, 120);
}

TEST(one_key_gives_the_run_the_verdict_the_cause_the_fix_and_the_next_lesson) {
    static const Listing listings[] = {{"a", .kind = LISTED_LESSON}, {"b", .kind = LISTED_LESSON}};
    open_lesson(LESSON);
    viewer_relist(viewer, listings, 2, 0);
    turn(1);
    assert_all_hidden();
    turn(1);
    assert_true(screen_has(LARGE_VERDICT) && screen_has("eager  WRONG") &&
                screen_has("paid  RIGHT"));
    assert_true(screen_has("x 8 m ! (true 4)") && !screen_has("Cause:"));
    turn(1);
    assert_true(screen_has("Cause: one") && screen_has("Enter the fix") && !screen_has("Try:"));
    turn(1);
    assert_true(screen_has("Fix: two") && screen_has("+      accumulator -= dt") &&
                screen_has("Try: three"));
    assert_false(viewer_has_request(viewer));
    turn(1);
    assert_int_equal(viewer_take_request(viewer).listing, 1);
}

TEST(the_other_key_goes_back_through_the_same_steps) {
    open_lesson(LESSON);
    turn(4);
    turn(-1);
    assert_true(screen_has("Cause: one"));
    turn(-2);
    assert_all_hidden();
    assert_true(screen_has("x 8 m"));
    turn(-1);
    assert_true(screen_has("has been shown. Enter runs it.") && sim->lanes[0].state.tick == 0);
}

TEST(a_verdict_that_is_asked_for_early_skips_to_the_evidence) {
    open_lesson(LESSON);
    hit(ACTION_USE);
    hit(ACTION_USE);
    while (advance(1).kind != LANE_WAITS) {
    }
    assert_true(screen_has(LARGE_VERDICT) && screen_has("x 8 m ! (true 4)"));
    assert_int_equal(sim->lanes[1].state.tick, 60);
}

TEST(one_key_tries_the_change_and_takes_it_back) {
    open_lesson(LESSON);
    turn(4);
    hit(ACTION_USE);
    watch_for(2);
    assert_true(screen_has("Trying: three") && screen_has("x 2 m") && screen_has("x 4 m"));
    assert_false(screen_has("WRONG") || screen_has("(true"));
    hit(ACTION_USE);
    watch_for(2);
    assert_true(screen_has("Try: three"));
    turn(-1);
    assert_true(screen_has("x 8 m ! (true 4)") && screen_has("WRONG"));
}

TEST(no_lane_is_called_wrong_once_its_settings_have_changed) {
    open_lesson(LESSON);
    turn(2);
    hit(ACTION_SLOWER);
    watch_for(1);
    assert_true(screen_has("Before the changes, lane 1 was wrong.") && screen_has("CHANGED"));
    assert_false(screen_has(LARGE_VERDICT) || screen_has("WRONG"));
    turn(-1);
    assert_true(screen_has(LARGE_VERDICT));
}

TEST(a_restart_asks_again_unless_it_is_with_other_settings) {
    open_lesson(LESSON);
    turn(3);
    hit(ACTION_RESTART);
    assert_all_hidden();
    turn(3);
    hit(ACTION_SLOWER);
    watch_for(1);
    hit(ACTION_RESTART);
    assert_true(screen_has("Cause: one") && sim->lanes[0].state.tick == 0);
}

TEST(an_intro_shows_one_running_lane_and_what_is_new_in_its_loop) {
    open_lesson(WITH_INTRO);
    watch_for(2);
    assert_true(screen_has("First") && screen_has("curr = step(curr, dt)") &&
                !screen_has("accumulator"));
    assert_int_equal(sim->lanes[1].state.tick, 120);
    turn(1);
    assert_true(screen_has("Second\n and more") && screen_has("* accumulator += delta"));
    assert_false(screen_has("paid") || screen_has("* prev = curr"));
    turn(1);
    assert_all_hidden();
    assert_int_equal(sim->lanes[1].state.tick, 0);
    turn(-1);
    assert_true(screen_has("Second") && sim->lanes[1].state.tick > 0);
}

TEST(a_lane_that_is_right_by_luck_is_marked_and_rules_get_a_fix_too) {
    open_lesson(
        "lesson 1\nreveal 1s \"Fix\"\nloop frames=60\nlane \"lucky: a\"\nlane \"wrong: b\"\nlane "
        "\"right: c\"\n"
        "var n\neach frame lane=\"wrong: b\": n += 1\neach tick lane=\"right: c\": n += 1\n");
    turn(1);
    assert_true(screen_has("n += 1") && !screen_has("> n += 1"));
    turn(1);
    assert_true(screen_has("a  LUCKY") && screen_has("> n += 1"));
    turn(1);
    assert_true(screen_has("-  each frame: n += 1\n      +  each tick: n += 1"));
}

TEST(with_the_tools_out_the_key_is_theirs) {
    open_lesson(LESSON);
    hit(ACTION_PAUSE);
    watch_for(2);
    hit(ACTION_TOOL_NEXT);
    hit(ACTION_USE);
    assert_all_hidden();
}

TEST(a_lesson_without_a_reveal_hides_nothing) {
    open_lesson("lesson 1\nlane \"right: a\"\nlane \"wrong: b\"\ncircle");
    assert_true(screen_has("2) b  WRONG"));
}

TEST(only_a_verdict_is_taken_out_of_a_label) {
    open_lesson("lesson 1\nreveal 1s \"x\"\nlane \"right wheel\"\nlane \"wrong\"\ncircle");
    assert_true(screen_has("1) right wheel") && screen_has("2) --"));
}

TEST(the_tour_tells_it_all_before_it_moves_on) {
    static const Listing listings[] = {{"a", .kind = LISTED_LESSON}, {"b", .kind = LISTED_LESSON}};
    open_lesson(LESSON);
    viewer_destroy(viewer);
    viewer = viewer_create(&(ViewerOptions){listings, 2, 2, .opening = -1, .sandbox = -1});
    viewer_resize(viewer, USUAL_COLS, USUAL_ROWS);
    viewer_attach(viewer, controller, 0);
    int seconds_to_read = 0;
    while (!viewer_has_request(viewer)) {
        watch_for(1);
        seconds_to_read += screen_has("Try: three");
    }
    assert_in_range(seconds_to_read, 10, 11);
}

static double scale_on_show(void) {
    return view_viewport(viewer_view(viewer), sim, 0, USUAL_COLS, USUAL_ROWS).scale;
}

TEST(the_close_up_is_for_the_run_and_gives_way_to_the_camera) {
    open_lesson(LESSON);
    const double whole = scale_on_show();
    hit(ACTION_PAUSE);
    watch_for(2);
    assert_true(scale_on_show() == 2.5 * whole);
    hit(ACTION_PAN_LEFT);
    assert_true(scale_on_show() == whole);
    hit(ACTION_FIT);
    hit(ACTION_RESTART);
    assert_true(scale_on_show() == whole);
}

TEST(in_an_intro_the_debugger_steps_the_lane_that_is_shown) {
    open_lesson(WITH_INTRO);
    turn(1);
    for (int i = 0; i < 4; i++) {
        hit(ACTION_LINE);
        watch_for(1);
    }
    assert_true(screen_has("> accumulator += delta"));
}

TEST(the_debugger_takes_over_from_a_tick_that_was_asked_for) {
    open_lesson(LESSON);
    hit(ACTION_TICK);
    hit(ACTION_LINE);
    watch_for(1);
    assert_true(screen_has("> now = "));
}

TEST(a_verdict_after_a_rewind_is_that_of_an_undisturbed_run) {
    open_lesson(LESSON);
    hit(ACTION_FRAME);
    watch_for(1);
    hit(ACTION_BACK);
    watch_for(5);
    turn(1);
    assert_true(screen_has("x 8 m ! (true 4)") && screen_has("x 4 m (true 4)"));
}

TEST(no_step_throws_away_what_the_user_has_built) {
    open_lesson(LESSON);
    turn(1);
    controller_command(controller, EVERY_LANE,
                       (Command){COMMAND_SPAWN, .spawn = sim->scene->bodies.items[0]}, 0);
    hit(ACTION_FRAME);
    watch_for(1);
    turn(-1);
    assert_int_equal(bodies_in(0), 2);
    assert_true(screen_has("not saved"));
}

TEST(a_step_is_shown_however_many_notes_come_before_it) {
    Text text = {0};
    text_add(&text, LESSON_HEAD "loop frames=60\ncircle\n");
    for (int i = 1; i <= 500; i++) {
        text_format(&text, "note %ds \"later\"\n", i);
    }
    text_add(&text, "reveal \"Cause: one\"\n");
    open_lesson(text_string(&text));
    turn(2);
    assert_true(screen_has("Cause: one"));
    text_free(&text);
}

TEST(the_verdict_goes_back_to_the_evidence_if_the_lanes_have_run_on) {
    open_lesson(LESSON);
    turn(1);
    hit(ACTION_PAUSE);
    watch_for(3);
    turn(1);
    assert_true(screen_has(LARGE_VERDICT) && sim->lanes[1].state.tick == 60);
}

TEST(the_page_keys_stop_at_the_ends_of_a_course_and_go_back_to_a_last_step) {
    static const Listing listings[] = {
        {"a", .kind = LISTED_LESSON}, {"b", .kind = LISTED_LESSON}, {"c", .kind = LISTED_GALLERY}};
    open_lesson(LESSON);
    viewer_relist(viewer, listings, 3, 0);
    turn(-1);
    assert_true(screen_has("the first lesson") && !viewer_has_request(viewer));
    viewer_relist(viewer, listings, 3, 1);
    turn(-1);
    viewer_attach(viewer, controller, viewer_take_request(viewer).listing);
    watch_for(1);
    assert_true(screen_has("Fix: two"));
    viewer_relist(viewer, listings, 3, 1);
    turn(1);
    assert_true(screen_has("the last lesson") && !viewer_has_request(viewer));
}

static void press_at_random(Random *random) {
    static const Action keys[] = {
        ACTION_NEXT_STEP, ACTION_PREVIOUS_STEP, ACTION_USE,      ACTION_LINE,   ACTION_LINE,
        ACTION_LINE,      ACTION_CODE,          ACTION_TICK,     ACTION_FRAME,  ACTION_PAUSE,
        ACTION_BACK,      ACTION_RESTART,       ACTION_FOCUS,    ACTION_LAYOUT, ACTION_INTERP,
        ACTION_CAP,       ACTION_HZ_DOWN,       ACTION_TIMELINE, ACTION_PLOT,   ACTION_NOTES};
    hit(keys[random_next(random) % COUNT_OF(keys)]);
    viewer_resize(viewer, VIEW_MIN_COLS + (int)(random_next(random) % 100),
                  VIEW_MIN_ROWS + (int)(random_next(random) % 32));
    watchers_clock += (RealTime)(random_next(random) % 3) * 150 * MILLISECOND;
    while (random_next(random) % 50 > 0 && advance(watchers_clock).kind != LANE_WAITS) {
    }
    assert_true(screen_has("quit"));
}

TEST(after_any_keys_the_page_keys_lead_to_the_same_verdict) {
    for (uint64_t seed = 0; seed < 60; seed++) {
        Random random = {seed};
        open_lesson(WITH_INTRO);
        for (int i = 0; i < 80; i++) {
            press_at_random(&random);
        }
        viewer_resize(viewer, USUAL_COLS, USUAL_ROWS);
        watch_for(1);
        turn(-9);
        turn(4);
        assert_true(lesson_stage(sim) == LESSON_VERDICT && lesson_judgements_apply(sim));
        assert_int_equal(sim->lanes[0].state.tick, 120);
        assert_int_equal(sim->lanes[1].state.tick, 60);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_answer_waits_for_a_key_however_long_it_takes),
        cmocka_unit_test(it_stops_by_the_time_of_the_right_lane_wherever_that_stands),
        cmocka_unit_test(one_key_gives_the_run_the_verdict_the_cause_the_fix_and_the_next_lesson),
        cmocka_unit_test(the_other_key_goes_back_through_the_same_steps),
        cmocka_unit_test(a_verdict_that_is_asked_for_early_skips_to_the_evidence),
        cmocka_unit_test(one_key_tries_the_change_and_takes_it_back),
        cmocka_unit_test(no_lane_is_called_wrong_once_its_settings_have_changed),
        cmocka_unit_test(a_restart_asks_again_unless_it_is_with_other_settings),
        cmocka_unit_test(an_intro_shows_one_running_lane_and_what_is_new_in_its_loop),
        cmocka_unit_test(a_lane_that_is_right_by_luck_is_marked_and_rules_get_a_fix_too),
        cmocka_unit_test(with_the_tools_out_the_key_is_theirs),
        cmocka_unit_test(a_lesson_without_a_reveal_hides_nothing),
        cmocka_unit_test(only_a_verdict_is_taken_out_of_a_label),
        cmocka_unit_test(the_tour_tells_it_all_before_it_moves_on),
        cmocka_unit_test(the_close_up_is_for_the_run_and_gives_way_to_the_camera),
        cmocka_unit_test(in_an_intro_the_debugger_steps_the_lane_that_is_shown),
        cmocka_unit_test(the_debugger_takes_over_from_a_tick_that_was_asked_for),
        cmocka_unit_test(a_verdict_after_a_rewind_is_that_of_an_undisturbed_run),
        cmocka_unit_test(no_step_throws_away_what_the_user_has_built),
        cmocka_unit_test(a_step_is_shown_however_many_notes_come_before_it),
        cmocka_unit_test(the_verdict_goes_back_to_the_evidence_if_the_lanes_have_run_on),
        cmocka_unit_test(the_page_keys_stop_at_the_ends_of_a_course_and_go_back_to_a_last_step),
        cmocka_unit_test(after_any_keys_the_page_keys_lead_to_the_same_verdict),
    };
    return cmocka_run_group_tests(tests, NULL, close_scene);
}
