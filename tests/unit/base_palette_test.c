/* Contrast as WCAG defines it, over the colours as xterm defines them. */
#include "unit.h"

#include <math.h>
#include <stdbool.h>

#include "ticklab/base/palette.h"

static double linear(int level) {
    const double value = level / 255.0;
    return value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
}

static double luminance(int number) {
    static const int levels[] = {0, 95, 135, 175, 215, 255};
    if (number >= 232) {
        return linear(8 + 10 * (number - 232));
    }
    number -= 16;
    return 0.2126 * linear(levels[number / 36]) + 0.7152 * linear(levels[number / 6 % 6]) +
           0.0722 * linear(levels[number % 6]);
}

static double contrast(Tint tint, Background background, bool on_white) {
    const double own = luminance(palette_number(tint, background)) + 0.05;
    return on_white ? 1.05 / own : own / 0.05;
}

TEST(each_hue_stands_out_from_its_background) {
    for (Color color = COLOR_HUE_RED; color <= COLOR_HUE_GREY; color++) {
        assert_true(contrast((Tint)color, BACKGROUND_DARK, false) >= 7);
        assert_true(contrast((Tint)color, BACKGROUND_LIGHT, true) >= 3.3);
        assert_true(contrast((Tint)color, BACKGROUND_UNKNOWN, false) >= 5);
        assert_true(contrast((Tint)color, BACKGROUND_UNKNOWN, true) >= 2.6);
    }
}

TEST(each_shade_is_nearer_the_background_than_the_last) {
    for (Color color = COLOR_HUE_RED; color < COLOR_COUNT; color++) {
        for (Shade shade = SHADE_SOFT; shade <= SHADE_FAINT; shade++) {
            const Tint fainter = tint_of(color, shade);
            const Tint stronger = tint_of(color, shade - 1);
            assert_true(contrast(fainter, BACKGROUND_DARK, false) <
                        contrast(stronger, BACKGROUND_DARK, false));
            assert_true(contrast(fainter, BACKGROUND_LIGHT, true) <
                        contrast(stronger, BACKGROUND_LIGHT, true));
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_hue_stands_out_from_its_background),
        cmocka_unit_test(each_shade_is_nearer_the_background_than_the_last),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
