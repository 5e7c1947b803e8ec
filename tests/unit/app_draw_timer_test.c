/* The live loop's timer, on a made-up clock. */
#include "unit.h"

#include "app/live/draw_timer.h"

#define TRIAL (100 * SECOND)
#define WAKES_LATE_BY (70 * MICROSECOND)

typedef struct {
    double passes, draws; /* a second */
} Rates;

static Rates rates_at(double max_fps, bool still) {
    DrawTimer timer = draw_timer_start(max_fps, 0);
    Rates counts = {0, 0};
    for (RealTime now = 0; now < TRIAL;
         now = draw_timer_next_pass(&timer, now, still) + WAKES_LATE_BY) {
        counts.passes++;
        if (draw_timer_wants_draw(&timer, now, still)) {
            draw_timer_note_draw(&timer, now, true);
            counts.draws++;
        }
    }
    return (Rates){counts.passes / real_seconds(TRIAL), counts.draws / real_seconds(TRIAL)};
}

TEST(max_fps_limits_drawing_and_never_the_loop) {
    static const double limits[] = {0.5, 10, 30, 59, 60, 61, 120, 500};
    for (size_t i = 0; i < sizeof limits / sizeof limits[0]; i++) {
        const Rates rates = rates_at(limits[i], false);
        assert_near(rates.draws, limits[i], 0.03);
        assert_true(rates.passes >= 60);
    }
}

TEST(a_still_screen_is_drawn_seldom) {
    const Rates rates = rates_at(120, true);
    assert_near(rates.draws, 5, 0.3);
    assert_near(rates.passes, 62.5, 0.2);
}

TEST(the_throttle_holds_a_busy_process_to_a_quarter) {
    Throttle throttle = {0};
    RealTime now = 0;
    RealTime used = 0;
    while (now < TRIAL) {
        used += 3 * MILLISECOND;
        now += 3 * MILLISECOND;
        now += throttle_rest(&throttle, now, used);
    }
    assert_near(real_seconds(used) / real_seconds(now), 0.25, 0.002);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(max_fps_limits_drawing_and_never_the_loop),
        cmocka_unit_test(a_still_screen_is_drawn_seldom),
        cmocka_unit_test(the_throttle_holds_a_busy_process_to_a_quarter),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
