/* Our exp and pow against the C library's, in more digits than a double has where there are any. */
#include "ticklab/base/exponential.h"
#include "ticklab/base/random.h"
#include "unit.h"

enum { SAMPLES = 200000 };

static void assert_within_a_last_place(double found, long double wanted) {
    const double last_place = nextafter(fabs((double)wanted), HUGE_VAL) - fabs((double)wanted);
    assert_near((double)((long double)found - wanted), 0, last_place);
}

TEST(exp_is_within_a_last_place_over_its_whole_range) {
    Random random = {1};
    for (int i = 0; i < SAMPLES; i++) {
        const double x = random_between(&random, -745, 709) * (i % 2 ? 1 : 1e-3);
        assert_within_a_last_place(exponential(x), expl(x));
    }
}

TEST(pow_is_within_a_last_place_however_large_the_result) {
    Random random = {2};
    for (int i = 0; i < SAMPLES; i++) {
        const double base = exp(random_between(&random, -700, 700) * pow(10, -(i % 8)));
        const double exponent = random_between(&random, -700, 700) / log(base);
        assert_within_a_last_place(power(base, exponent), powl(base, exponent));
    }
}

TEST(results_that_a_double_can_hold_are_exact) {
    for (int base = -20; base <= 20; base++) {
        double product = 1;
        for (int exponent = 0; exponent <= 12; exponent++) {
            assert_near(power(base, exponent), product, 0);
            product *= base;
        }
        assert_near(power(base * base, 0.5), fabs((double)base), 0);
    }
    assert_near(power(0.99, 1), 0.99, 0);
    assert_near(power(2, -1074), 0x1p-1074, 0);
    assert_near(exponential(0), 1, 0);
}

TEST(what_has_no_result_is_not_finite) {
    assert_true(isnan(power(-8, 1.0 / 3)));
    assert_true(isinf(power(0, -1)) && isinf(power(2, 1024)) && isinf(power(2, 1e308)));
    assert_true(isinf(exponential(710)) && isinf(exponential(1e308)));
    assert_near(exponential(-1e308) + power(2, -1e308) + power(0, 3), 0, 0);
    assert_near(power(-1, 1e308), 1, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exp_is_within_a_last_place_over_its_whole_range),
        cmocka_unit_test(pow_is_within_a_last_place_however_large_the_result),
        cmocka_unit_test(results_that_a_double_can_hold_are_exact),
        cmocka_unit_test(what_has_no_result_is_not_finite),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
