/* Votes on a lesson's question: a lone user's predictions, and a class's tally. */
#include "class_fixture.h"

#define VERDICT "\n\n"

static const char OTHER_QUIZ[] = "lesson 2 asks=right\n" QUIZ_LANES "lane \"lucky: third\"\n";

static void assert_counts(int first, int second) {
    assert_int_equal(viewer_poll(viewer)->counts[0], first);
    assert_int_equal(viewer_poll(viewer)->counts[1], second);
}

TEST(a_lone_users_digit_is_a_prediction_and_the_score_goes_on_from_lesson_to_lesson) {
    open_as(ROLE_ALONE, QUIZ);
    keys_of(viewer, "21");
    assert_true(sees(viewer, "You chose lane 1.") && sees(viewer, "1 VOTED  2 vote"));
    assert_false(view_shows(viewer_view(viewer), INSTRUMENT_TIMELINE));
    keys_of(viewer, VERDICT);
    assert_true(sees(viewer, "Correct! Score: 1 of 1") && !sees(viewer, "1 vote"));
    change_scene(OTHER_QUIZ);
    keys_of(viewer, "1" VERDICT);
    assert_true(sees(viewer, "Incorrect. Score: 1 of 2"));
    key_of(viewer, INPUT_KEY, INPUT_KEY_PAGE_DOWN);
    key_of(viewer, INPUT_KEY, INPUT_KEY_PAGE_DOWN);
    assert_true(sees(viewer, "the last lesson. Your score: 1 of 2 correct."));
}

TEST(the_correct_lanes_are_those_that_the_lesson_asks_for) {
    static const struct {
        const char *scene;
        unsigned answer;
    } cases[] = {{QUIZ, 0x1},
                 {OTHER_QUIZ, 0x6},
                 {"lesson 1\n" QUIZ_LANES "lane \"answer: third\"\n", 0x4},
                 {"lesson 1\n" QUIZ_LANES, 0}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        open_as(ROLE_ALONE, cases[i].scene);
        keys_of(viewer, "2" VERDICT);
        assert_true(sees(viewer, "You chose 2."));
        assert_int_equal(viewer_view(viewer)->votes.answer, cases[i].answer);
        assert_int_equal(sees(viewer, "Score"), cases[i].answer != 0);
    }
}

TEST(a_vote_gets_no_score_while_the_lessons_settings_are_changed) {
    open_as(ROLE_ALONE, QUIZ);
    keys_of(viewer, "1\n]");
    pass_ms(100);
    keys_of(viewer, "\n");
    assert_true(sees(viewer, "Before the changes") && sees(viewer, "You chose 1."));
    assert_false(sees(viewer, "Score"));
    key_of(viewer, INPUT_KEY, INPUT_KEY_PAGE_UP);
    assert_true(sees(viewer, "Correct! Score: 1 of 1"));
}

TEST(other_digits_and_shifted_ones_are_still_instruments) {
    open_as(ROLE_ALONE, QUIZ);
    keys_of(viewer, "3!");
    assert_int_equal(viewer_view(viewer)->shown,
                     1U << INSTRUMENT_MARKERS | 1U << INSTRUMENT_TIMELINE);
    assert_counts(0, 0);
}

TEST(the_host_sees_how_many_have_voted_and_nobody_the_tally_before_the_verdict) {
    open_as(ROLE_HOST, QUIZ);
    Viewer *const first = join("");
    Viewer *const second = join("");
    Viewer *const third = join("");
    keys_of(first, "1");
    keys_of(second, "12");
    keys_of(viewer, "1!"); /* The host has no vote. */
    assert_true(sees(viewer, " 2 of 3 voted "));
    keys_of(viewer, "\n");
    keys_of(third, "2"); /* The question is open during the run. */
    assert_true(sees(viewer, " 3 of 3 voted"));
    Text score = {0};
    viewer_add_score(first, &score);
    assert_int_equal(score.length, 0);
    assert_false(sees(viewer, "2 votes") || sees(first, "2 votes"));
    keys_of(viewer, "\n");
    Viewer *const all[] = {viewer, first, second, third, join("")};
    for (size_t i = 0; i < COUNT_OF(all); i++) {
        assert_true(sees(all[i], "1) ====== 1 vote") && sees(all[i], "2) ============ 2 votes"));
        assert_int_equal(sees(all[i], "Correct!"), i == 1);
        assert_int_equal(sees(all[i], "Incorrect."), i == 2 || i == 3);
    }
    viewer_resize(first, 40, 12);
    assert_true(sees(first, "1 for lane 1, 2 for lane 2.") && sees(first, "Correct!"));
}

TEST(nobody_votes_on_an_answer_that_they_have_seen) {
    open_as(ROLE_HOST, QUIZ);
    Viewer *const voter = join("");
    Viewer *const watcher = join("");
    keys_of(voter, "2");
    keys_of(viewer, VERDICT);
    Viewer *const late = join("");
    keys_of(voter, "1");
    key_of(viewer, INPUT_KEY, INPUT_KEY_PAGE_UP);
    keys_of(voter, "1");
    change_scene(QUIZ);
    keys_of(voter, "1");
    keys_of(watcher, "1");
    keys_of(late, "1");
    assert_counts(0, 1);
    keys_of(join(""), "1");
    assert_counts(0, 1);
    assert_true(sees(viewer, "The answer has been shown."));
}

TEST(a_rehearsal_without_viewers_leaves_the_question_open) {
    open_as(ROLE_HOST, QUIZ);
    keys_of(viewer, VERDICT "r");
    keys_of(join(""), "1");
    assert_counts(1, 0);
}

TEST(a_vote_outlasts_its_viewer_and_comes_back_with_the_name) {
    open_as(ROLE_HOST, QUIZ);
    Viewer *const first = join("Ann");
    keys_of(first, "2");
    leave(first);
    leave(join("Bob"));
    assert_true(sees(viewer, " 1 of 1 voted "));
    Viewer *const again = join("");
    keys_of(again, "1Iann\n");
    assert_counts(1, 0);
    assert_true(sees(again, "you: Ann "));
    leave(again);
    keys_of(viewer, VERDICT);
    key_of(viewer, INPUT_KEY, INPUT_KEY_PAGE_UP);
    Viewer *const third = join("Ann");
    keys_of(third, "2");
    assert_counts(1, 0);
    keys_of(viewer, "\n");
    assert_true(sees(third, "Correct! Score: 1 of 1"));
    assert_int_equal(viewer_poll(viewer)->voters.count, 1);
}

TEST(names_are_short_printable_and_different) {
    static const char *const cases[][2] = {
        {"  Ann \t", "Ann"},
        {"ANN", "ANN (2)"},
        {"\033[2J\xff\n", "?[2J??"},
        {"   ", "viewer 4"},
        {"viewer 6", "viewer 6"},
        {"", "viewer 7"},
        {"abcdefghijklmnopqrstuvwxyz", "abcdefghijklmnopqrst"},
        {"\u65e5\u672c\u8a9e\u65e5\u672c\u8a9e\u65e5\u672c\u8a9e\u65e5\u672c",
         "\u65e5\u672c\u8a9e\u65e5\u672c\u8a9e\u65e5\u672c\u8a9e\u65e5"},
    };
    open_as(ROLE_HOST, QUIZ);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        join(cases[i][0]);
        assert_string_equal(text_string(&viewer_poll(viewer)->voters.items[i]->name), cases[i][1]);
    }
    keys_of(followers.items[0], "IBob\n");
    assert_true(sees(followers.items[0], "you: Ann "));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            a_lone_users_digit_is_a_prediction_and_the_score_goes_on_from_lesson_to_lesson),
        cmocka_unit_test(the_correct_lanes_are_those_that_the_lesson_asks_for),
        cmocka_unit_test(a_vote_gets_no_score_while_the_lessons_settings_are_changed),
        cmocka_unit_test(other_digits_and_shifted_ones_are_still_instruments),
        cmocka_unit_test(the_host_sees_how_many_have_voted_and_nobody_the_tally_before_the_verdict),
        cmocka_unit_test(nobody_votes_on_an_answer_that_they_have_seen),
        cmocka_unit_test(a_rehearsal_without_viewers_leaves_the_question_open),
        cmocka_unit_test(a_vote_outlasts_its_viewer_and_comes_back_with_the_name),
        cmocka_unit_test(names_are_short_printable_and_different),
    };
    return cmocka_run_group_tests(tests, NULL, end_class);
}
