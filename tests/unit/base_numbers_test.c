#include "unit.h"

#include <float.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ticklab/base/hash.h"
#include "ticklab/base/random.h"
#include "ticklab/base/text.h"
#include "ticklab/base/trig.h"
#include "ticklab/text/decimal.h"

TEST(sine_and_cosine_agree_with_the_c_library) {
    Random random = {2};
    for (int i = 0; i < 100000; i++) {
        const double degrees = random_between(&random, -1, 1) * pow(10, i % 20);
        const long double radians = fmodl((long double)degrees, 360) * acosl(-1) / 180;
        const Rotation found = rotation_from_degrees(degrees);
        assert_near(found.sin, (double)sinl(radians), 1e-15);
        assert_near(found.cos, (double)cosl(radians), 1e-15);
    }
}

TEST(quarter_turns_are_exact) {
    static const double sines[] = {0, 1, 0, -1};
    for (int quarters = -8; quarters <= 8; quarters++) {
        const Rotation found = rotation_from_degrees(90.0 * quarters);
        assert_near(found.sin, sines[(quarters + 8) % 4], 0);
        assert_near(found.cos, sines[(quarters + 9) % 4], 0);
    }
}

/* The published test values of both functions. */
TEST(the_hash_is_fnv_1a_and_the_generator_splitmix64) {
    assert_int_equal(hash_byte(HASH_START, 'a'), UINT64_C(0xaf63dc4c8601ec8c));
    assert_int_equal(random_next(&(Random){0}), UINT64_C(0xe220a8397b1dcdaf));
    assert_int_equal(hash_double(HASH_START, -0.0), hash_double(HASH_START, 0.0));
}

TEST(any_finite_number_reads_back_exactly) {
    Random random = {3};
    for (int i = 0; i < 20000; i++) {
        const uint64_t bits = random_next(&random);
        double value = 0;
        memcpy(&value, &bits, sizeof value);
        assert_true(!isfinite(value) || strtod(number_exact(value).text, NULL) == value);
    }
    assert_string_equal(number_exact(0.1).text, "0.1");
    assert_string_equal(number_rounded(-0.001, 2).text, "0.00");
}

static void assert_written_as_printf_would(double value) {
    char wanted[32];
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(wanted, sizeof wanted, "%.*g", digits, value);
        if (strtod(wanted, NULL) == value) {
            break;
        }
    }
    assert_string_equal(number_exact(value).text, wanted);
}

TEST(usual_numbers_are_written_as_printf_would) {
    Random random = {6};
    for (int i = 0; i < 100000; i++) {
        const double value = random_between(&random, -1, 1) * pow(10, i % 21 - 5);
        assert_written_as_printf_would(value);
        assert_written_as_printf_would((i + 1) / 60.0);
        assert_written_as_printf_would((i + 1) / 1000.0);
    }
    for (int power = -20; power < 60; power++) {
        const double edges[] = {ldexp(1, power), pow(10, power % 17)};
        for (int i = 0; i < 2; i++) {
            assert_written_as_printf_would(nextafter(edges[i], 0));
            assert_written_as_printf_would(edges[i]);
            assert_written_as_printf_would(nextafter(edges[i], HUGE_VAL));
        }
    }
}

TEST(tiny_numbers_are_written_as_printf_would) {
    Random random = {7};
    for (int i = 0; i < 100000; i++) {
        assert_written_as_printf_would(ldexp(random_between(&random, -1, 1), -(i % 1075)) + 0.0);
        assert_written_as_printf_would((i % 997) * pow(10, -(i % 323)));
    }
    for (int power = -1074; power < 0; power++) {
        assert_written_as_printf_would(nextafter(ldexp(1, power), 1));
        assert_written_as_printf_would(ldexp(1, power));
        assert_written_as_printf_would(ldexp(1 - DBL_EPSILON / 2, power + 1));
    }
}

static void assert_read_as_strtod_would(uint64_t digits, int power) {
    char text[64];
    snprintf(text, sizeof text, "%" PRIu64 "e%d", digits, power);
    const char *rest = text;
    Decimal number;
    assert_true(decimal_scan(&rest, &number));
    assert_true(number.value == strtod(text, NULL));
}

TEST(numbers_are_read_as_strtod_would) {
    Random random = {8};
    for (int i = 0; i < 100000; i++) {
        assert_read_as_strtod_would(random_next(&random) >> i % 64, i % 661 - 345);
        /* These lie exactly between two doubles, and just beside that. */
        const uint64_t halfway = (random_next(&random) >> 10 | UINT64_C(1) << 53 | 1) * 125;
        assert_read_as_strtod_would(halfway + (uint64_t)(i % 3) - 1, -3);
    }
}

TEST(only_plain_finite_numbers_are_simple) {
    static const char *const others[] = {"",
                                         "-",
                                         ".5",
                                         "+1",
                                         "1e",
                                         "1e999",
                                         "1,5",
                                         "1/2",
                                         "1 ",
                                         "1.2.3",
                                         "0x10",
                                         "nan",
                                         "18446744073709551616",
                                         "0.12345678901234567890"};
    SimpleDecimal number;
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        assert_false(decimal_scan_simple(others[i], &number));
    }
    assert_true(decimal_scan_simple("-0.00012345678901234567e-05", &number));
    assert_true(number.digits == UINT64_C(12345678901234567) && number.power == -25 &&
                number.negative);
}

TEST(every_character_survives_utf8) {
    for (uint32_t code = 1; code <= 0x10ffff; code++) {
        char bytes[UTF8_MAX + 1] = {0};
        const char *at = bytes;
        utf8_encode(code, bytes);
        const bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
        assert_int_equal(utf8_next(&at), is_surrogate ? REPLACEMENT_CHARACTER : code);
    }
}

TEST(printable_text_has_no_controls) {
    Text text = {0};
    text_add_printable(&text, "a\x1b[2J\t\xc2\x9b\xc0\x9b\xe2\x82");
    assert_string_equal(text_string(&text), "a?[2J ?????");
    text_free(&text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sine_and_cosine_agree_with_the_c_library),
        cmocka_unit_test(quarter_turns_are_exact),
        cmocka_unit_test(the_hash_is_fnv_1a_and_the_generator_splitmix64),
        cmocka_unit_test(any_finite_number_reads_back_exactly),
        cmocka_unit_test(usual_numbers_are_written_as_printf_would),
        cmocka_unit_test(tiny_numbers_are_written_as_printf_would),
        cmocka_unit_test(numbers_are_read_as_strtod_would),
        cmocka_unit_test(only_plain_finite_numbers_are_simple),
        cmocka_unit_test(every_character_survives_utf8),
        cmocka_unit_test(printable_text_has_no_controls),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
