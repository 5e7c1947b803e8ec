#include "term/renderer.h"
#include "ticklab/base/memory.h"
#include "unit.h"

#include <stdlib.h>
#include <string.h>

enum { COLS = 20, ROWS = 4 };

typedef struct {
    Renderer *renderer;
    Cell cells[COLS * ROWS];
    Background background;
    bool needs_shades;
    Text out;
} Fixture;

static const char *render(Fixture *fixture, bool plain) {
    text_clear(&fixture->out);
    renderer_render(fixture->renderer,
                    &(Canvas){fixture->cells, COLS, ROWS, fixture->needs_shades, NULL},
                    fixture->background, plain, &fixture->out);
    return text_string(&fixture->out);
}

static void set_up(Fixture *fixture, const char *locale) {
    setenv("TERM", "xterm-256color", true);
    setenv("LC_ALL", locale, true);
    Diagnostics diagnostics = {0};
    *fixture = (Fixture){.renderer = renderer_open(true, &diagnostics)};
    assert_non_null(fixture->renderer);
    renderer_resize(fixture->renderer, COLS, ROWS, false);
    for (size_t i = 0; i < COUNT_OF(fixture->cells); i++) {
        fixture->cells[i] = (Cell){.glyph = ' '};
    }
    render(fixture, false);
}

static void tear_down(Fixture *fixture) {
    renderer_close(fixture->renderer);
    text_free(&fixture->out);
}

TEST(only_what_changed_is_sent) {
    Fixture fixture;
    set_up(&fixture, "C");
    fixture.cells[3].glyph = '@';
    assert_non_null(strchr(render(&fixture, false), '@'));
    fixture.cells[5].color = COLOR_HUE_RED; /* of a space */
    assert_string_equal(render(&fixture, false), "");
    fixture.cells[2 * COLS + 9].glyph = '#';
    assert_string_equal(render(&fixture, false), "\033[3;10H#");
    renderer_resize(fixture.renderer, COLS / 2, 2 * ROWS, false);
    assert_non_null(strchr(render(&fixture, false), '@'));
    tear_down(&fixture);
}

TEST(a_plain_frame_has_neither_colour_nor_bold) {
    Fixture fixture;
    set_up(&fixture, "C");
    fixture.cells[0] = (Cell){.glyph = '@', .color = COLOR_HUE_RED, .style = STYLE_BOLD};
    assert_string_equal(render(&fixture, true), "@");
    assert_non_null(strstr(render(&fixture, false), "38;5;196m@"));
    tear_down(&fixture);
}

TEST(shades_need_a_known_background_or_a_painted_one) {
    Fixture fixture;
    set_up(&fixture, "C.UTF-8");
    fixture.cells[0] = (Cell){'@', tint_of(COLOR_HUE_RED, SHADE_HALF), 0, COLOR_HUE_BLUE};
    assert_null(strstr(render(&fixture, false), "48;5;"));
    fixture.background = BACKGROUND_LIGHT;
    assert_non_null(strstr(render(&fixture, false), "38;5;210;48;5;26m@"));
    assert_null(strstr(fixture.out.bytes, "48;5;16m"));
    fixture.background = BACKGROUND_UNKNOWN;
    fixture.needs_shades = true;
    assert_non_null(strstr(render(&fixture, false), "38;5;124;48;5;75m@"));
    assert_non_null(strstr(fixture.out.bytes, "48;5;16m"));
    tear_down(&fixture);
}

TEST(what_a_terminal_cannot_show_is_a_question_mark) {
    static const uint32_t glyphs[] = {'a', 0x65e5, GLYPH_COVERED, 0x28ff, 0x1b, 0x65e5, 'z'};
    static const char *const cases[][2] = {
        {"C", "a? ???z"},
        {"C.UTF-8", "a\xe6\x97\xa5\xe2\xa3\xbf??z"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Fixture fixture;
        set_up(&fixture, cases[i][0]);
        for (size_t col = 0; col < COUNT_OF(glyphs); col++) {
            fixture.cells[col].glyph = glyphs[col];
        }
        assert_non_null(strstr(render(&fixture, false), cases[i][1]));
        tear_down(&fixture);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_what_changed_is_sent),
        cmocka_unit_test(a_plain_frame_has_neither_colour_nor_bold),
        cmocka_unit_test(shades_need_a_known_background_or_a_painted_one),
        cmocka_unit_test(what_a_terminal_cannot_show_is_a_question_mark),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
