#include "unit.h"

#include <stdlib.h>

#include "ticklab/base/random.h"
#include "view/shapes.h"

enum { COLS = 60, ROWS = 30 };

/* One column a metre, with the world's 0,0 in the middle. */
static const Viewport VIEWPORT = {{0, 0, COLS, ROWS}, {COLS / 2.0, ROWS / 2.0}, 1};

static Canvas drawing_of(Shape shape, Pose pose, bool braille) {
    Canvas canvas = {0};
    canvas_resize(&canvas, COLS, ROWS);
    shape_draw(&(Brush){.canvas = &canvas, .clip = VIEWPORT.rect, .braille = braille}, &VIEWPORT,
               &shape, pose, 0);
    return canvas;
}

static int marks_in(const Canvas *canvas) {
    int count = 0;
    for (int i = 0; i < COLS * ROWS; i++) {
        count += canvas->cells[i].glyph != ' ';
    }
    return count;
}

TEST(circles_are_round_in_cells_twice_as_tall_as_wide) {
    Random random = {4};
    for (int i = 0; i < 400; i++) {
        const double radius = random_between(&random, 3, 25);
        const Pose pose = {{i % 7 / 7.0, i % 11 / 5.5}, 0};
        Canvas canvas = drawing_of((Shape){.kind = SHAPE_CIRCLE, .radius = radius}, pose, i % 2);
        for (int row = 0; row < ROWS; row++) {
            for (int col = 0; col < COLS; col++) {
                const Vec2 at = viewport_to_world(&VIEWPORT, (Vec2){col + 0.5, row + 0.5});
                assert_true(canvas_cell(&canvas, col, row)->glyph == ' ' ||
                            fabs(vec_distance(at, pose.pos) - radius) < 1.7);
            }
        }
        assert_true(marks_in(&canvas) > 3 * radius);
        free(canvas.cells);
    }
}

TEST(edges_follow_their_slope) {
    static const struct {
        Vec2 half;
        uint32_t glyph;
    } cases[] = {{{10, 0}, '-'}, {{0, 10}, '|'}, {{5, 10}, '/'}, {{-5, 10}, '\\'}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Canvas canvas = drawing_of((Shape){.kind = SHAPE_SEGMENT, .half = cases[i].half},
                                   (Pose){{0.5, -1}, 0}, false);
        assert_int_equal(canvas_cell(&canvas, COLS / 2, ROWS / 2)->glyph, cases[i].glyph);
        free(canvas.cells);
    }
}

TEST(a_speck_shows_its_height_in_the_cell) {
    for (int i = 0; i < 3; i++) {
        Canvas canvas = drawing_of((Shape){.kind = SHAPE_CIRCLE, .radius = 0.1},
                                   (Pose){{0.5, -0.3 - 0.7 * i}, 0}, false);
        assert_int_equal(canvas_cell(&canvas, COLS / 2, ROWS / 2)->glyph, "'*."[i]);
        free(canvas.cells);
    }
}

TEST(no_body_is_invisible) {
    Random random = {5};
    for (int i = 0; i < 30000; i++) {
        const ShapeKind kind = (ShapeKind[]){SHAPE_CIRCLE, SHAPE_BOX, SHAPE_SEGMENT}[i % 3];
        Shape shape = {.kind = kind};
        shape.half.x = exp(random_between(&random, -4, 2));
        shape.half.y = exp(random_between(&random, -4, 2));
        shape.radius = kind == SHAPE_BOX ? 0 : exp(random_between(&random, -4, 2));
        Pose pose = {{i % 13 / 13.0, i % 17 / 8.5}, 0};
        pose.angle = i % 4 ? random_between(&random, 0, 360) : 0;
        Canvas canvas = drawing_of(shape, pose, i % 5 == 0);
        assert_true(marks_in(&canvas) > 0);
        free(canvas.cells);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(circles_are_round_in_cells_twice_as_tall_as_wide),
        cmocka_unit_test(edges_follow_their_slope),
        cmocka_unit_test(a_speck_shows_its_height_in_the_cell),
        cmocka_unit_test(no_body_is_invisible),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
