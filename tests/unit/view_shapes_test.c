#include "unit.h"

#include "ticklab/base/random.h"
#include "ticklab/base/trig.h"
#include "view/paint/shapes.h"

enum { COLS = 60, ROWS = 30 };

/* One column a metre, with the world's 0,0 in the middle. */
static const Viewport VIEWPORT = {{0, 0, COLS, ROWS}, {COLS / 2.0, ROWS / 2.0}, 1};

static Cell cells[COLS * ROWS];
static Cover covers[COLS * ROWS];
static Canvas canvas = {cells, COLS, ROWS, false, covers};
static Raster raster;

static void begin(Glyphs glyphs, Depth depth) {
    canvas_fill(&canvas, VIEWPORT.rect, ' ', INK_PLAIN);
    raster = (Raster){&canvas, VIEWPORT.rect, glyphs, depth};
}

static void add(Shape shape, Pose pose, uint32_t number, Role role) {
    shape_paint(&raster, &VIEWPORT, &shape, pose, (Appearance){COLOR_HUE_RED, number, 0, role});
}

static void draw(Glyphs glyphs, Depth depth, Shape shape, Pose pose, Role role) {
    begin(glyphs, depth);
    add(shape, pose, 0, role);
    raster_resolve(&raster);
}

static Shape circle(double radius) {
    return (Shape){.kind = SHAPE_CIRCLE, .radius = radius};
}

static Shape box(double width, double height) {
    return (Shape){.kind = SHAPE_BOX, .half = {width / 2, height / 2}};
}

static uint32_t glyph_at(int col, int row) {
    return canvas_cell(&canvas, col, row)->glyph;
}

static int marks(void) {
    int count = 0;
    for (int i = 0; i < COLS * ROWS; i++) {
        count += cells[i].glyph != ' ';
    }
    return count;
}

/* A cell is one metre by two. */
static double area_covered(void) {
    int samples = 0;
    for (int i = 0; i < COLS * ROWS; i++) {
        samples += mask_count(cover_mask(&covers[i]));
    }
    return 2.0 * samples / (SAMPLES * SAMPLES);
}

TEST(what_is_covered_has_the_shapes_area) {
    Random random = {3};
    for (int i = 0; i < 200; i++) {
        const double size = random_between(&random, 3, 20);
        const Pose pose = {{i % 7 / 7.0, i % 11 / 5.5}, random_between(&random, 5, 85)};
        begin(GLYPHS_BLOCKS, DEPTH_SHADES);
        add(i % 2 ? circle(size) : box(size, 2 * size), pose, 0, ROLE_FIXED);
        assert_near(area_covered() / (size * size), i % 2 ? PI : 2, 0.04);
        raster_resolve(&raster);
    }
}

TEST(circles_are_round_and_filled_in_blocks_and_braille) {
    Random random = {4};
    for (int i = 0; i < 360; i++) {
        const double radius = random_between(&random, 3, 25);
        const Pose pose = {{i % 7 / 7.0, i % 11 / 5.5}, 0};
        draw(i % 2 ? GLYPHS_BLOCKS : GLYPHS_BRAILLE, (Depth)(i / 2 % 3), circle(radius), pose,
             ROLE_UNMARKED);
        for (int row = 0; row < ROWS; row++) {
            for (int col = 0; col < COLS; col++) {
                const Vec2 at = viewport_to_world(&VIEWPORT, (Vec2){col + 0.5, row + 0.5});
                const double outside = vec_distance(at, pose.pos) - radius;
                assert_true(glyph_at(col, row) == ' ' ? outside > -1 : outside < 1.7);
            }
        }
    }
}

/* Whether blank cells lead from this one to the canvas's edge, by steps up, down, left or right. */
static bool leaks(int col, int row) {
    if (!rect_holds(VIEWPORT.rect, (Vec2){col, row})) {
        return true;
    }
    if (glyph_at(col, row) != ' ') {
        return false;
    }
    canvas_cell(&canvas, col, row)->glyph = '~';
    return leaks(col - 1, row) || leaks(col + 1, row) || leaks(col, row - 1) || leaks(col, row + 1);
}

/* A circle's slashes may be two columns apart, so it is not closed as a polygon is. */
static bool is_enclosed_in_each_row(Vec2 centre, double radius) {
    bool is_enclosed = true;
    for (int row = (int)(centre.y - radius / 2) + 2; row < (int)(centre.y + radius / 2) - 1;
         row++) {
        bool has_mark[2] = {false, false};
        for (int col = 0; col < COLS; col++) {
            has_mark[col > centre.x] |= glyph_at(col, row) != ' ';
        }
        is_enclosed = is_enclosed && has_mark[0] && has_mark[1];
    }
    return is_enclosed;
}

TEST(an_outline_in_ascii_is_closed_and_near_the_true_edge) {
    Random random = {6};
    for (int i = 0; i < 2000; i++) {
        const double half = random_between(&random, 3, 18);
        const Pose pose = {{i % 7 / 7.0, i % 11 / 5.5}, random_between(&random, 7, 83)};
        draw(GLYPHS_ASCII, DEPTH_MONO, i % 2 ? circle(half) : box(2 * half, 2 * half), pose,
             ROLE_UNMARKED);
        for (int cell = 0; cell < COLS * ROWS; cell++) {
            const int row = cell / COLS;
            /* An underscore lies at the bottom of its cell. */
            const Vec2 mark = {cell % COLS + 0.5, row + (cells[cell].glyph == '_' ? 1 : 0.5)};
            const Vec2 at = vec_rotate(vec_sub(viewport_to_world(&VIEWPORT, mark), pose.pos),
                                       rotation_from_degrees(-pose.angle));
            const double reach = i % 2 ? vec_length(at) : max_of(fabs(at.x), fabs(at.y));
            /* Snapping moves an edge by up to a row and a half, which is 3 m. */
            assert_true(cells[cell].glyph == ' ' || fabs(reach - half) < 3.1);
        }
        const Vec2 centre = viewport_to_cell(&VIEWPORT, pose.pos);
        assert_true(i % 2 ? is_enclosed_in_each_row(centre, half)
                          : !leaks((int)centre.x, (int)centre.y));
    }
}

static void count_glyphs(int counts[128]) {
    for (int i = 0; i < COLS * ROWS; i++) {
        counts[cells[i].glyph]++;
    }
}

TEST(equal_bricks_look_alike_wherever_they_are) {
    Random random = {7};
    for (int i = 0; i < 500; i++) {
        const Shape brick = box(random_between(&random, 3, 9), random_between(&random, 3, 9));
        int counts[2][128] = {{0}};
        for (uint32_t copy = 0; copy < 2; copy++) {
            const Vec2 pos = {random_between(&random, -9, 9), random_between(&random, -9, 9)};
            begin(GLYPHS_ASCII, DEPTH_MONO);
            add(brick, (Pose){pos, random_between(&random, -2, 2)}, copy, ROLE_MOVING);
            raster_resolve(&raster);
            count_glyphs(counts[copy]);
        }
        assert_memory_equal(counts[0], counts[1], sizeof counts[0]);
    }
}

TEST(an_outline_hides_what_is_behind_it) {
    begin(GLYPHS_ASCII, DEPTH_MONO);
    add(box(50, 50), (Pose){{0, 0}, 0}, 0, ROLE_SCENERY);
    add((Shape){SHAPE_SEGMENT, .half = {20, 0}}, (Pose){{0, -1}, 0}, 1, ROLE_FIXED);
    add(box(10, 10), (Pose){{0, -1}, 0}, 2, ROLE_MOVING);
    raster_resolve(&raster);
    for (int col = 0; col < 12; col++) {
        assert_int_equal(glyph_at(COLS / 2 - 6 + col, ROWS / 2), "-|        |-"[col]);
        assert_int_equal(glyph_at(COLS / 2 - 6 + col, ROWS / 2 + 1), ":|        |:"[col]);
    }
}

TEST(a_mark_on_a_block_keeps_the_colour_around_it) {
    static const struct {
        uint32_t glyph;
        bool is_mostly_ink;
    } blocks[] = {{0x2588, true},  {0x2587, true}, {0x2581, false}, {0x258a, true},
                  {0x258e, false}, {0x2599, true}, {0x2596, false}, {0x2594, false}};
    const Brush brush = {&canvas, VIEWPORT.rect, INK_STRONG, true, 0};
    for (size_t i = 0; i < COUNT_OF(blocks); i++) {
        cells[0] = (Cell){blocks[i].glyph, COLOR_HUE_RED, 0, COLOR_HUE_BLUE};
        brush_put(&brush, (Vec2){0, 0}, '+');
        assert_int_equal(cells[0].back, blocks[i].is_mostly_ink ? COLOR_HUE_RED : COLOR_HUE_BLUE);
    }
}

TEST(lines_and_planks_follow_their_slope) {
    static const struct {
        double angle;
        uint32_t of_line, of_plank;
    } cases[] = {{0, '-', '='}, {90, '|', '|'}, {63, '/', '/'}, {117, '\\', '\\'}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Pose pose = {{0.5, -1}, cases[i].angle};
        draw(GLYPHS_ASCII, DEPTH_MONO, (Shape){SHAPE_SEGMENT, .half = {10, 0}}, pose, ROLE_FIXED);
        assert_int_equal(glyph_at(COLS / 2, ROWS / 2), cases[i].of_line);
        draw(GLYPHS_ASCII, DEPTH_MONO, box(20, 1.5), pose, ROLE_MOVING);
        assert_int_equal(glyph_at(COLS / 2, ROWS / 2), cases[i].of_plank);
    }
}

TEST(a_speck_shows_its_height_in_the_cell) {
    for (int i = 0; i < 3; i++) {
        draw(GLYPHS_ASCII, DEPTH_MONO, circle(0.1), (Pose){{0.5, -0.3 - 0.7 * i}, 0}, ROLE_MOVING);
        assert_int_equal(glyph_at(COLS / 2, ROWS / 2), "'*."[i]);
    }
}

TEST(the_spot_turns_with_its_body) {
    for (int angle = -130; angle < 230; angle += 90) {
        draw(GLYPHS_ASCII, DEPTH_MONO, circle(12.5), (Pose){{0.5, -1}, angle}, ROLE_MOVING);
        const Vec2 spot = viewport_to_cell(
            &VIEWPORT, pose_place((Pose){{0.5, -1}, angle + 130}, (Vec2){6.25, 0}));
        assert_int_equal(glyph_at((int)spot.x, (int)spot.y), 'o');
        assert_int_equal(glyph_at(COLS - (int)spot.x, ROWS - (int)spot.y), ' ');
    }
}

static bool has_changed_since(Cell *before) {
    bool changed = false;
    for (int i = 0; i < COLS * ROWS; i++) {
        changed = changed || cells[i].glyph != before[i].glyph ||
                  cells[i].color != before[i].color || cells[i].back != before[i].back;
        before[i] = cells[i];
    }
    return changed;
}

TEST(blocks_show_a_move_of_a_quarter_of_a_column) {
    static Cell before[COLS * ROWS];
    for (int step = 0; step < 64; step++) {
        const Vec2 pos = step < 32 ? (Vec2){step / 4.0, 0.3} : (Vec2){0.3, step / 4.0};
        draw(GLYPHS_BLOCKS, DEPTH_SHADES, circle(2.5), (Pose){pos, 0}, ROLE_MOVING);
        assert_true(has_changed_since(before));
    }
}

TEST(boxes_that_touch_stay_apart_without_colour) {
    begin(GLYPHS_ASCII, DEPTH_MONO);
    for (uint32_t i = 0; i < 4; i++) {
        const Vec2 pos = {i % 2 ? 2 : -2, i < 2 ? 2 : -2};
        add(box(4, 4), (Pose){pos, 0}, i, ROLE_MOVING);
    }
    raster_resolve(&raster);
    static const char *const rows[] = {"|  ||  |", "|__||__|", "|  ||  |", "|__||__|"};
    for (int row = 0; row < 4; row++) {
        for (int col = 0; col < 8; col++) {
            assert_int_equal(glyph_at(COLS / 2 - 4 + col, ROWS / 2 - 2 + row), rows[row][col]);
        }
    }
}

TEST(a_pile_has_no_empty_stripes) {
    const Brush brush = {.canvas = &canvas, .clip = VIEWPORT.rect};
    for (int i = 0; i < 120; i++) {
        const double radius = 0.3 + 0.02 * i;
        begin((Glyphs)(i % 3), DEPTH_SHADES);
        for (int row = 0; row < 20 / radius; row++) {
            for (int col = 0; col < 12 / radius; col++) {
                const Vec2 pos = {(2 * col + row % 2) * radius - 12, row * sqrt(3) * radius - 16};
                add(circle(radius), (Pose){pos, 0}, (uint32_t)(100 * row + col), ROLE_MOVING);
            }
        }
        raster_resolve(&raster);
        for (int row = ROWS / 2 - 6; row < ROWS / 2 + 6; row++) {
            int filled = 0;
            for (int col = COLS / 2 - 8; col < COLS / 2 + 8; col++) {
                filled += !brush_finds_blank(&brush, (Vec2){col, row});
            }
            assert_true(filled > 8);
        }
    }
}

TEST(no_body_is_invisible) {
    Random random = {5};
    for (int i = 0; i < 20000; i++) {
        Shape shape = {.kind = (ShapeKind[]){SHAPE_CIRCLE, SHAPE_BOX, SHAPE_SEGMENT}[i % 3]};
        shape.half.x = exp(random_between(&random, -4, 2));
        shape.half.y = exp(random_between(&random, -4, 2));
        shape.radius = shape.kind == SHAPE_BOX ? 0 : exp(random_between(&random, -4, 2));
        Pose pose = {{i % 13 / 13.0, i % 17 / 8.5}, 0};
        pose.angle = i % 4 ? random_between(&random, 0, 360) : 0;
        draw((Glyphs)(i / 3 % 3), (Depth)(i / 9 % 3), shape, pose, (Role)(i / 27 % ROLE_DECOR));
        if (marks() == 0) {
            fail_msg("case %d: %g by %g, radius %g", i, shape.half.x, shape.half.y, shape.radius);
        }
    }
}

/* A ring of cells that the clip leaves out must stay blank. The sanitizers check the rest. */
TEST(no_size_or_place_draws_outside_the_clip) {
    static const double values[] = {0,    1e-300, 1e-9,  0.4,      3,          50,
                                    1e10, 1e18,   1e300, HUGE_VAL, (double)NAN};
    static const Vec2 triangle[] = {{-1, -1}, {2, -1}, {-1, 2}};
    const Rect clip = {1, 1, COLS - 2, ROWS - 2};
    Random random = {8};
    for (int i = 0; i < 6000; i++) {
        double picked[6];
        for (size_t j = 0; j < COUNT_OF(picked); j++) {
            picked[j] = values[(size_t)random_between(&random, 0, 1e6) % COUNT_OF(values)];
        }
        const Shape shapes[] = {circle(picked[0]),
                                box(picked[0], picked[1]),
                                {SHAPE_SEGMENT, .radius = picked[0], .half = {picked[1], 1}},
                                {SHAPE_POLYGON, COUNT_OF(triangle), .points = triangle},
                                {.kind = SHAPE_PARTICLE}};
        begin((Glyphs)(i / 5 % 3), DEPTH_SHADES);
        raster.clip = clip;
        shape_paint(&raster, &(Viewport){clip, VIEWPORT.origin, picked[2]}, &shapes[i % 5],
                    (Pose){{picked[3], -picked[4]}, picked[5]},
                    (Appearance){COLOR_HUE_RED, .role = (Role)(i / 15 % (ROLE_DECOR + 1))});
        raster_resolve(&raster);
        canvas_fill(&canvas, clip, ' ', INK_PLAIN);
        assert_int_equal(marks(), 0);
    }
}

TEST(a_shape_that_cannot_show_paints_nothing) {
    Random random = {9};
    int hidden = 0;
    for (int i = 0; i < 6000; i++) {
        const double size = exp(random_between(&random, -2, 2.5));
        const Shape shape = i % 2 ? circle(size) : box(2 * size, size);
        const double away = ROWS + size + random_between(&random, 0, 8);
        const double side = i / 2 % 2 ? away : -away;
        const Pose pose = {i / 4 % 2 ? (Vec2){side, 0} : (Vec2){0, side}, i};
        if (!shape_may_show(&VIEWPORT, &shape, pose.pos)) {
            draw((Glyphs)(i % 3), DEPTH_SHADES, shape, pose, ROLE_DECOR);
            assert_int_equal(marks(), 0);
            hidden++;
        }
    }
    assert_true(hidden > 1000);
}

TEST(blocks_give_way_to_ascii_on_a_thin_link_and_without_unicode) {
    View view = {.glyphs = GLYPHS_BLOCKS, .display = {.unicode = true}};
    assert_int_equal(view_glyphs(&view), GLYPHS_BLOCKS);
    view.display.low_bandwidth = true;
    assert_int_equal(view_glyphs(&view), GLYPHS_ASCII);
    view.glyphs = GLYPHS_BRAILLE;
    assert_int_equal(view_glyphs(&view), GLYPHS_BRAILLE);
    view.display.unicode = false;
    assert_int_equal(view_glyphs(&view), GLYPHS_ASCII);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_covered_has_the_shapes_area),
        cmocka_unit_test(circles_are_round_and_filled_in_blocks_and_braille),
        cmocka_unit_test(an_outline_in_ascii_is_closed_and_near_the_true_edge),
        cmocka_unit_test(equal_bricks_look_alike_wherever_they_are),
        cmocka_unit_test(an_outline_hides_what_is_behind_it),
        cmocka_unit_test(a_mark_on_a_block_keeps_the_colour_around_it),
        cmocka_unit_test(lines_and_planks_follow_their_slope),
        cmocka_unit_test(a_speck_shows_its_height_in_the_cell),
        cmocka_unit_test(the_spot_turns_with_its_body),
        cmocka_unit_test(blocks_show_a_move_of_a_quarter_of_a_column),
        cmocka_unit_test(boxes_that_touch_stay_apart_without_colour),
        cmocka_unit_test(a_pile_has_no_empty_stripes),
        cmocka_unit_test(no_body_is_invisible),
        cmocka_unit_test(no_size_or_place_draws_outside_the_clip),
        cmocka_unit_test(a_shape_that_cannot_show_paints_nothing),
        cmocka_unit_test(blocks_give_way_to_ascii_on_a_thin_link_and_without_unicode),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
