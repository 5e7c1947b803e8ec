#include "unit.h"

#include "ticklab/base/random.h"
#include "ticklab/base/time.h"

static void assert_span(Span found, Span wanted) {
    assert_int_equal(span_compare(found, wanted), 0);
}

TEST(a_second_holds_as_many_periods_as_its_rate) {
    for (int64_t rate = 1; rate <= 1000; rate++) {
        const Span period = span_period((Ratio){rate, 1});
        Span rest = span_from_ns(SECOND);
        for (int64_t i = 0; i < rate; i++) {
            rest = span_sub(rest, period);
        }
        assert_span(rest, (Span){0});
        assert_int_equal(span_count(span_from_ns(SECOND), period), rate);
        assert_int_equal(span_count(span_from_ns(SECOND - 1), period), rate - 1);
        assert_true(span_seconds(period) == 1.0 / (double)rate);
    }
}

TEST(arithmetic_agrees_with_plain_fractions) {
    Random random = {1};
    for (int i = 0; i < 20000; i++) {
        const Int128 a = (Int128)(random_next(&random) >> 20) - (INT64_C(1) << 42);
        const Int128 b = (random_next(&random) >> 34) + 1;
        const Int128 c = (random_next(&random) >> 24) + 1;
        const Int128 d = (random_next(&random) >> 34) + 1;
        const Span x = span_from_fraction(a, b);
        const Span y = span_from_fraction(c, d);
        assert_span(span_add(x, y), span_from_fraction(a * d + c * b, b * d));
        assert_span(span_sub(x, y), span_from_fraction(a * d - c * b, b * d));
        assert_span(span_scale(x, (Ratio){7, (int64_t)d}), span_from_fraction(a * 7, b * d));
        assert_int_equal(span_count(x, y), a < 0 ? 0 : a * d / (b * c));
        assert_int_equal(span_compare(x, y), (a * d > c * b) - (a * d < c * b));
    }
}

TEST(too_fine_a_sum_is_rounded_up_by_a_hair) {
    static const int64_t primes[] = {2147483647, 2147483629, 2147483587};
    Span sum = {0};
    for (int i = 0; i < 3; i++) {
        sum = span_add(sum, span_from_fraction(1, primes[i]));
    }
    for (int i = 0; i < 3; i++) {
        sum = span_sub(sum, span_from_fraction(1, primes[i]));
    }
    assert_true(span_compare(sum, (Span){0}) >= 0);
    assert_true(span_compare(sum, span_from_fraction(1, INT64_C(1) << 58)) < 0);
}

TEST(sums_stop_at_the_end_of_time) {
    const Span longest = span_from_ns(LONGEST_DURATION);
    assert_span(span_times(longest, INT64_MAX), span_from_ns(END_OF_TIME));
    assert_span(span_add(span_from_ns(END_OF_TIME), longest), span_from_ns(END_OF_TIME));
}

TEST(seconds_depend_on_the_value_alone) {
    const uint64_t factor = 1000000007;
    assert_true(span_seconds((Span){16666666, 2 * factor, 3 * factor}) == 1.0 / 60);
}

TEST(a_long_decimal_finds_its_ratio_again) {
    const Ratio ratio = ratio_make(INT64_C(5994005994005994), INT64_C(100000000000000));
    assert_int_equal(ratio.num, 60000);
    assert_int_equal(ratio.den, 1001);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_second_holds_as_many_periods_as_its_rate),
        cmocka_unit_test(arithmetic_agrees_with_plain_fractions),
        cmocka_unit_test(too_fine_a_sum_is_rounded_up_by_a_hair),
        cmocka_unit_test(sums_stop_at_the_end_of_time),
        cmocka_unit_test(seconds_depend_on_the_value_alone),
        cmocka_unit_test(a_long_decimal_finds_its_ratio_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
