/* A lesson that is watched, as its lecturer leads it. */
#include "ui_fixture.h"

static const char LESSON[] = "lesson 1\n"
                             "note \"Predict\"\n"
                             "note 1t \"Watch\"\n"
                             "reveal 1s \"Cause: one\"\n"
                             "reveal 1s \"Fix: two\"\n"
                             "note 1s \"Try: three\"\n"
                             "world gravity=0,0 walls=none\n"
                             "loop frames=120\n"
                             "lane \"Right: paid\"\n"
                             "lane \"wrong: bug=eager\" step=per-frame\n"
                             "view stop=1s layout=rows close-up=2,0\n"
                             "circle ball pos=0,0 vel=1,0\n"
                             "readout \"x\" ball.x true=1 decimals=0 until=real:1s\n";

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

static void assert_all_hidden(void) {
    assert_true(screen_has(" 1) paid ") && screen_has(" 2) eager "));
    assert_false(screen_has("(true") || screen_has("!") || screen_has(": one"));
}

TEST(the_answer_waits_for_a_key_however_long_it_takes) {
    open_lesson(LESSON);
    assert_all_hidden();
    hit(ACTION_PAUSE);
    watch_for(60);
    assert_all_hidden();
    assert_true(screen_has("x 2 m") && screen_has("Which lane is wrong? Enter"));
    hit(ACTION_FOCUS);
    hit(ACTION_FOCUS);
    assert_false(screen_has("per-frame"));
}

TEST(one_key_starts_it_and_gives_the_verdict_the_cause_and_the_fix) {
    open_lesson(LESSON);
    hit(ACTION_USE);
    watch_for(2);
    assert_all_hidden();
    hit(ACTION_USE);
    assert_true(screen_has("2) wrong: bug=eager") && screen_has("x 2 m ! (true 1)"));
    assert_true(screen_has("Cause? Enter") && !screen_has("Cause:"));
    hit(ACTION_USE);
    assert_true(screen_has("Cause: one") && screen_has("Fix? Enter") && !screen_has("Try:"));
    hit(ACTION_USE);
    assert_true(screen_has("Cause: one\n Fix: two\n Try: three") && !screen_has("Enter"));
    hit(ACTION_USE);
    assert_true(screen_has("n goes on") && !screen_has("grab"));
    hit(ACTION_RESTART);
    assert_all_hidden();
    assert_true(screen_has("Predict"));
}

TEST(the_answer_stays_for_a_restart_with_other_settings) {
    open_lesson(LESSON);
    for (int i = 0; i < 4; i++) {
        hit(ACTION_USE);
        watch_for(2);
    }
    hit(ACTION_SLOWER);
    watch_for(1);
    hit(ACTION_RESTART);
    assert_true(screen_has("Try: three") && screen_has("game 0.00s"));
}

TEST(the_lecturer_need_not_wait_for_the_evidence) {
    open_lesson(LESSON);
    hit(ACTION_FRAME);
    watch_for(1);
    assert_false(screen_has("Which lane"));
    hit(ACTION_USE);
    hit(ACTION_USE);
    assert_true(screen_has("Cause: one"));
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
    assert_true(screen_has("2) wrong: b"));
}

TEST(only_a_verdict_is_taken_out_of_a_label) {
    open_lesson("lesson 1\nreveal 1s \"x\"\nlane \"right wheel\"\nlane \"wrong\"\ncircle");
    assert_true(screen_has("1) right wheel") && screen_has("2) --"));
}

TEST(the_tour_tells_it_all_before_it_moves_on) {
    static const Listing listings[] = {{"a", .is_lesson = true}, {"b", .is_lesson = true}};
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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_answer_waits_for_a_key_however_long_it_takes),
        cmocka_unit_test(one_key_starts_it_and_gives_the_verdict_the_cause_and_the_fix),
        cmocka_unit_test(the_answer_stays_for_a_restart_with_other_settings),
        cmocka_unit_test(the_lecturer_need_not_wait_for_the_evidence),
        cmocka_unit_test(with_the_tools_out_the_key_is_theirs),
        cmocka_unit_test(a_lesson_without_a_reveal_hides_nothing),
        cmocka_unit_test(only_a_verdict_is_taken_out_of_a_label),
        cmocka_unit_test(the_tour_tells_it_all_before_it_moves_on),
        cmocka_unit_test(the_close_up_is_for_the_run_and_gives_way_to_the_camera),
    };
    return cmocka_run_group_tests(tests, NULL, close_scene);
}
