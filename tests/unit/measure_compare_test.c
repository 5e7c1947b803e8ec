#include "scene_fixture.h"
#include "ticklab/measure/compare.h"

static const Scene ONE_LANE = {.lanes = {{.label = ""}}, .lane_count = 1};
static const Scene TWO_LANES = {.lanes = {{.label = "-slow"}, {.label = "fast"}}, .lane_count = 2};

typedef struct {
    const Scene *scene; /* NULL: one lane */
    double within;
    int64_t last;                    /* tick or frame */
    int64_t empty_from, empty_until; /* if not 0, the bodies are gone from then on, or meanwhile */
    int64_t every;
} Run;

/* The bodies are b and then a. A row's nth value is its counter plus n tenths; a adds 100 to that,
 * and the second lane 1000. */
static void add_rows(Comparison *comparison, int lane, int64_t counter) {
    const bool has_body = log_format(comparison_kind(comparison))->has_body;
    for (int body = 0; body < (has_body ? 2 : 1); body++) {
        LogRow row = {.lane = lane, .counter = counter};
        row.body = has_body ? (body == 0 ? "b" : "a") : NULL;
        for (int i = 0; i < LOG_MAX_VALUES; i++) {
            row.values[i] = (double)(10 * (counter + 100 * body + 1000 * lane) + i) / 10;
        }
        comparison_add_row(comparison, &row);
    }
}

static Comparison *opened(const char *text, Run run) {
    return comparison_open(
        &(Source){"f.csv", text, strlen(text), NULL}, run.scene ? run.scene : &ONE_LANE,
        (CompareOptions){{run.within, false}, run.every + !run.every}, fresh_diagnostics());
}

static bool agrees(const char *text, Run run) {
    Comparison *const comparison = opened(text, run);
    if (!comparison) {
        fail_msg("%s", messages());
    }
    const int lanes = run.scene ? run.scene->lane_count : 1;
    for (int lane = 0; lane < lanes; lane++) {
        for (int64_t counter = comparison_kind(comparison) != LOG_TRACE; counter <= run.last;
             counter++) {
            if (!run.empty_from || counter < run.empty_from ||
                (run.empty_until && counter >= run.empty_until)) {
                add_rows(comparison, lane, counter);
            }
        }
        comparison_end_lane(comparison, lane, run.last, run.last);
    }
    const bool same = comparison_finish(comparison, &last_diagnostics).agrees;
    comparison_destroy(comparison);
    return same;
}

TEST(the_columns_tell_the_kind) {
    static const struct {
        const char *text;
        LogKind kind;
    } cases[] = {{"tick,body,x\n1,a,1", LOG_TRACE},
                 {"time,vx\n1,1", LOG_TRACE},
                 {"frame,steps,alpha\n1,1,1", LOG_FRAMES},
                 {"frame,tick\n1,1", LOG_FRAMES},
                 {"frame,x\n1,1", LOG_DRAWN},
                 {"Camera X\n1", LOG_DRAWN}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Comparison *const comparison = opened(cases[i].text, (Run){0});
        assert_int_equal(comparison_kind(comparison), cases[i].kind);
        comparison_destroy(comparison);
    }
}

TEST(subsets_and_spreadsheets_agree) {
    static const char *const files[] = {
        "tick,body,x\n0,b,0.1\n0,a,100.1\n2,b,2.1\n2,a,102.1\n",
        ("\xef\xbb\xbfMy run;;\r\n\"Y "
         "(m)\";Body;Tick\r\n102,2;A;2\r\n\"1,2\";'b;1\r\n101,2;a;1,0\r\n2,2;b;2\r\n;;\r\n"),
        "tick,x\n2,2.1\n2,102.1\n",
        "```csv\ntick,time,x\n,s,m\n2,2,2.1\n2,102,102.1\n```\n",
        "body,x\nb,0.1\na,100.1\nb,1.1\na,101.1\nb,2.1\na,102.1\n",
        "frame  steps  alpha\n    1    1.2    1.4\n    2    2.2    2.4\n",
        "frame,steps,presented\n2,2.2,1\n",
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        const bool same = agrees(files[i], (Run){.last = 2});
        assert_string_equal(messages(), "");
        assert_true(same);
    }
    assert_true(agrees("frame;steps\n1.200;1.200,2\n", (Run){.last = 1200}));
}

TEST(the_first_difference_is_named_in_full) {
    static const char *const cases[][2] = {
        {"tick,body,x,y\n2,b,9,9\n2,a,9,9\n1,b,1.1,1.2\n1,a,101.1,7\n",
         "f.csv:5: the run differs at tick 1, body a, column y: the file has 7 and the run 101.2"},
        {"frame,steps\n1,1.2\n2,2.2000001\n", "frame 2, column steps"},
        {"frame,steps\n2,2.2000001\n", "allow for that with --within"},
        {"tick,body,x\n2,b,2.1\n", "tick 2, body a: the file has no row for it"},
        {"tick,x\n2,2.1\n", "tick 2, body a: the file has no row for it"},
        {"tick,body,x\n1,b,1.1\n1,a,101.1\n1,c,0\n2,b,0\n",
         "f.csv:4: the run differs at tick 1, body c: the run has no such row"},
        {"tick,body,x\n2,b,2.1\n2,b,2.1\n2,a,102.1\n", "body b: the run has no such row"},
        {"frame,steps\n0,0.2\n1,1.2\n2,2.2\n", "frame 0: the run has no such row"},
        {"body,x\na,0.1\n", "tick 0, body b: the file has a in its place"},
        {"tick,x\n1,1.1\n1,101.1\n",
         "the run ends at tick 2 and the file at tick 1; the line 'run 1t' or --ticks 1 would fit"},
        {"tick,x\n2,2.1\n2,102.1\n9,0\n", "at tick 3: the run ends at tick 2 and the file at tick "
                                          "9; the line 'run 9t' or --ticks 9"},
        {"frame,real\n1,1\n", "--seconds 1 would fit"},
        {"frame,tick\n7,12\n", "--ticks 12 would fit"},
        {"steps\n1.2\n", "the run ends at frame 2 and the file at frame 1"},
        {"steps\n1.2\n2.2\n3.2\n", "f.csv:4: the run differs at frame 3: the run is over"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_false(agrees(cases[i][0], (Run){.last = 2}));
        assert_said(cases[i][1]);
    }
}

TEST(a_tolerance_is_absolute) {
    assert_true(agrees("frame,real\n2,2.25\n", (Run){.last = 2, .within = 0.25}));
    assert_false(agrees("frame,real\n2,2.26\n", (Run){.last = 2, .within = 0.25}));
}

TEST(a_run_that_ends_without_bodies_may_outlast_the_file) {
    static const char only_the_start[] = "tick,x\n0,0.1\n0,100.1\n";
    static const char every_other[] = "tick,x\n0,0.1\n0,100.1\n2,2.1\n2,102.1\n";
    assert_true(agrees(only_the_start, (Run){.last = 9, .empty_from = 1}));
    assert_true(agrees(only_the_start, (Run){.last = 9, .empty_from = 3, .every = 3}));
    assert_false(agrees(only_the_start, (Run){.last = 9, .empty_from = 3}));
    assert_said("at tick 1: it has bodies up to tick 2, and the file up to tick 0; if it was made");
    assert_true(agrees(every_other, (Run){.last = 9, .empty_from = 4}));
    assert_false(agrees(every_other, (Run){.last = 9, .empty_from = 5}));
    assert_false(agrees("tick,body,x\n5,b,0\n", (Run){.last = 9, .empty_from = 3}));
    assert_said("tick 5, body b: the run has no such row");
}

TEST(a_gap_without_bodies_is_not_taken_for_ticks_left_out) {
    static const char file[] = "tick,x\n0,0.1\n0,100.1\n1,1.1\n1,101.1\n6,6.1\n6,106.1\n";
    assert_true(agrees(file, (Run){.last = 6}));
    assert_true(agrees(file, (Run){.last = 6, .empty_from = 2, .empty_until = 6}));
    assert_false(agrees(file, (Run){.last = 6, .empty_from = 3, .empty_until = 6}));
    assert_said("at tick 2: it has bodies, but the file has none until tick 6");
}

TEST(lanes_go_by_label_and_the_earliest_difference_wins) {
    const Run run = {.scene = &TWO_LANES, .last = 2};
    assert_true(agrees("lane,frame,real\nFAST,2,1002\n'-slow,2,2\n-slow,1,1\n", run));
    assert_false(agrees("lane,frame,real\n'-slow,2,0\nfast,1,0\nfast,2,0\n", run));
    assert_said("f.csv:3: the run differs at frame 1, lane \"fast\", column real");
    assert_false(agrees("lane,frame,real\nfast,2,1002\n", run));
    assert_said("lane \"-slow\": the file has no row for this lane");
    assert_null(opened("frame,real\n1,1\n", run));
    assert_said("no column 'lane', but the run has 2 lanes");
}

TEST(an_empty_column_is_ignored) {
    assert_true(agrees("tick,x,x2,z,type,energy\n0,0.1,,,,\n0,100.1,,,,\n", (Run){0}));
}

TEST(a_file_that_cannot_be_compared_is_refused) {
    static const char *const cases[][2] = {
        {"", "there is no header"},
        {"1,2,3\n", "there is no header"},
        {"tick,x\n", "there are no rows"},
        {"tick,body\n1,a\n", "there is no column to compare"},
        {"frame,presented\n1,1\n", "there is no column to compare"},
        {"tick,time,body,px,py\n0,0,a,1,1\n", "no column 'px', so it cannot be compared"},
        {"tick,body,east,north\n0,a,1,1\n", "no column 'east'"},
        {"tick,body,x,yy\n0,a,1,1\n", "f.csv:1: a trace has no column 'yy'"},
        {"tick,body,x,height\n0,a,1,\n1,a,1,1\n", "that the file lacks, such as 'y'"},
        {"tick,body,x,\n0,a,1,1\n", "column 4 has values but no heading"},
        {"frame,steps,remark\n1,1,x\n", "a frame log has no column 'remark'"},
        {"tick,x\n1.5,1\n", "f.csv:2: tick: '1.5' is not a whole number"},
        {"tick,x\n1,1\n2,nan\n", "f.csv:3: x: 'nan' is not a finite number"},
        {"tick,x\n1,\n", "x: the cell is empty"},
        {"tick,x,X\n1,1,1\n", "two columns are named x"},
        {"lane,tick,x\nslow,1,1\n", "the run has no lane labelled 'slow'"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_null(opened(cases[i][0], (Run){0}));
        assert_said(cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_columns_tell_the_kind),
        cmocka_unit_test(subsets_and_spreadsheets_agree),
        cmocka_unit_test(the_first_difference_is_named_in_full),
        cmocka_unit_test(a_tolerance_is_absolute),
        cmocka_unit_test(a_run_that_ends_without_bodies_may_outlast_the_file),
        cmocka_unit_test(a_gap_without_bodies_is_not_taken_for_ticks_left_out),
        cmocka_unit_test(lanes_go_by_label_and_the_earliest_difference_wins),
        cmocka_unit_test(an_empty_column_is_ignored),
        cmocka_unit_test(a_file_that_cannot_be_compared_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
