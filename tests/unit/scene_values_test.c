#include "scene_fixture.h"
#include "ticklab/base/random.h"
#include "ticklab/scene/key.h"
#include "ticklab/scene/value.h"

static bool read_option(FieldReader *read, Range range, const char *text, void *out) {
    const ValueContext context = {"--option", NO_PLACE, fresh_diagnostics()};
    return key_parse(&(Key){.read = read, .range = range}, context, text, NULL, out);
}

TEST(numbers_are_the_doubles_that_strtod_gives) {
    Random random = {1};
    for (int i = 0; i < 20000; i++) {
        char text[80];
        const double size = pow(10, floor(random_between(&random, -25, 25)));
        const double value = random_between(&random, -size, size);
        snprintf(text, sizeof text, i % 2 ? "%.*e" : "%.*f", i % 41, value);
        double read = 0;
        assert_true(read_option(field_number, (Range)RANGE_ANY, text, &read));
        assert_near(read, strtod(text, NULL), 0);
    }
}

TEST(integers_are_exact_and_kept_in_range) {
    int64_t value = 0;
    assert_true(read_option(field_count, (Range){0, 0x1p62}, " 9007199254740993 ", &value));
    assert_true(value == INT64_C(9007199254740993));
    assert_true(read_option(field_count, (Range){0, 2000}, "1.5e3", &value) && value == 1500);
    static const char *const bad[] = {"", "-1", "2001", "1.5", "1e-200", "1e200", "0x10", "1,000"};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        assert_false(read_option(field_count, (Range){0, 2000}, bad[i], &value));
    }
    read_option(field_count, (Range){0, 2000}, "-1", &value);
    assert_said("ticklab: --option: must be a whole number from 0 to 2000, not -1");
}

TEST(durations_never_pass_through_a_double) {
    static const struct {
        const char *text;
        int64_t num, den; /* nanoseconds */
    } cases[] = {
        {"0.1", SECOND, 10},           {"0.03s", 3 * SECOND, 100},
        {"1/60 s", SECOND, 60},        {"86399999.999999999", LONGEST_DURATION - 1, 1},
        {"1.5min", 90 * SECOND, 1},    {"2h", 7200 * SECOND, 1},
        {"2.5\xc2\xb5s", 2500, 1},     {"1e-3ns", 1, 1000},
        {"0.5/1.5ms", MILLISECOND, 3}, {"0e999999999", 0, 1},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const ValueContext context = {"time", NO_PLACE, fresh_diagnostics()};
        Span span = {0};
        assert_true(value_duration(&context, cases[i].text, UNIT_SECONDS_BY_DEFAULT, &span));
        assert_span(span, cases[i].num, cases[i].den);
    }
}

TEST(presses_are_ordered_by_time_and_then_as_written) {
    TimedPresses presses = {0};
    assert_true(read_option(field_presses, (Range){0}, "2s=pause, 1/3 s = HZ-UP,2=up", &presses));
    assert_true(read_option(field_presses, (Range){0}, "0s=quit, 1s = fire : 1.5 s", &presses));
    static const TimedPress wanted[] = {
        {0, ACTION_QUIT, STROKE_TAP},        {333333334, ACTION_HZ_UP, STROKE_TAP},
        {SECOND, ACTION_FIRE, STROKE_DOWN},  {2 * SECOND, ACTION_PAUSE, STROKE_TAP},
        {2 * SECOND, ACTION_UP, STROKE_TAP}, {5 * SECOND / 2, ACTION_FIRE, STROKE_UP}};
    assert_int_equal(presses.count, COUNT_OF(wanted));
    for (size_t i = 0; i < COUNT_OF(wanted); i++) {
        assert_int_equal(presses.items[i].time, wanted[i].time);
        assert_int_equal(presses.items[i].action, wanted[i].action);
        assert_int_equal(presses.items[i].stroke, wanted[i].stroke);
    }
    static const char *const bad[][2] = {{"pause", "is not TIME=ACTION"},
                                         {"1,5s=up", "decimal comma"},
                                         {"1s=paws", "did you mean 'pause'?"},
                                         {"1s=save-recording", "writes a file"},
                                         {"-1s=up", "from 0 to"}};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        assert_false(read_option(field_presses, (Range){0}, bad[i][0], &presses));
        assert_said(bad[i][1]);
    }
    free(presses.items);
}

static bool frames_read(const char *text, Place place) {
    Arena arena = {0};
    SettingChanges changes = {0};
    const bool good =
        setting_parse(&changes, SETTING_FRAMES, text, place, &arena, fresh_diagnostics());
    arena_free(&arena);
    return good;
}

TEST(a_pattern_that_may_have_a_decimal_comma_is_refused_unless_a_file_has_it) {
    static const char *const ambiguous[] = {"59,94",   "1s,16,7ms", "16,67ms",
                                            "6,94 ms", "143,9fps",  "62,5x3"};
    static const char *const plain[] = {"59, 94",     "59fps,94", "30,60,144",
                                        "60x121,7ms", "47,31ms",  "60,5ms"};
    for (size_t i = 0; i < COUNT_OF(ambiguous); i++) {
        assert_true(frames_read(ambiguous[i], (Place){"old.scene", .line = 1}));
        assert_said("is read as two items");
        assert_false(frames_read(ambiguous[i], NO_PLACE));
        assert_said("could be one number or two");
    }
    for (size_t i = 0; i < COUNT_OF(plain); i++) {
        assert_true(frames_read(plain[i], NO_PLACE));
        assert_string_equal(messages(), "");
    }
}

TEST(settings_are_written_as_people_write_them) {
    static const struct {
        SettingId id;
        const char *text;
    } cases[] = {
        {SETTING_HZ, "59.94"},        {SETTING_HZ, "60000/1001"},
        {SETTING_TIMESCALE, "1/64"},  {SETTING_MAX_STEPS, "auto"},
        {SETTING_MAX_STEPS, "12"},    {SETTING_FRAMES, "60x120,250ms,59.94, 2h"},
        {SETTING_FRAMES, "real"},     {SETTING_JITTER, "0.2ms"},
        {SETTING_STEP_COST, "1/60s"}, {SETTING_UPTIME, "3d"},
        {SETTING_BUG, "none"},        {SETTING_BUG, "no-snap,keep-debt"},
        {SETTING_STEP, "semi-fixed"}, {SETTING_CCD, "off"},
        {SETTING_GRAVITY, "0,-9.81"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Arena arena = {0};
        SettingChanges changes = {0};
        Text text = {0};
        assert_true(setting_parse(&changes, cases[i].id, cases[i].text, NO_PLACE, &arena,
                                  fresh_diagnostics()));
        assert_int_equal(changes.given, SETTING_BIT(cases[i].id));
        setting_write(&text, &changes.values, cases[i].id);
        assert_string_equal(text.bytes, cases[i].text);
        text_free(&text);
        arena_free(&arena);
    }
}

TEST(a_bad_setting_changes_nothing) {
    SettingChanges changes = {0};
    assert_false(setting_parse(&changes, SETTING_HZ, "1e6", NO_PLACE, NULL, fresh_diagnostics()));
    assert_true(changes.given == 0 && changes.values.loop.hz.num == 0);
}

TEST(each_settings_help_fits_and_states_its_true_default) {
    const Settings usual = settings_default();
    for (SettingId id = 0; id < SETTING_COUNT; id++) {
        const char *const help = setting_info(id)->help;
        const char *const bracket = strchr(help, '(');
        Arena arena = {0};
        SettingChanges changes = {.values = usual};
        assert_true(strlen(help) <= 50 && (bracket || id == SETTING_FRAMES));
        if (bracket) {
            const char *const value = arena_string(&arena, bracket + 1, strlen(bracket) - 2);
            assert_true(setting_parse(&changes, id, value, NO_PLACE, &arena, fresh_diagnostics()));
            assert_int_equal(settings_differing(&changes.values, &usual), 0);
        }
        arena_free(&arena);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_are_the_doubles_that_strtod_gives),
        cmocka_unit_test(integers_are_exact_and_kept_in_range),
        cmocka_unit_test(durations_never_pass_through_a_double),
        cmocka_unit_test(presses_are_ordered_by_time_and_then_as_written),
        cmocka_unit_test(a_pattern_that_may_have_a_decimal_comma_is_refused_unless_a_file_has_it),
        cmocka_unit_test(settings_are_written_as_people_write_them),
        cmocka_unit_test(a_bad_setting_changes_nothing),
        cmocka_unit_test(each_settings_help_fits_and_states_its_true_default),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
