/* The engine's inner parts, each against a slower way to the same answer. */
#include "physics/collision/boxes.h"
#include "physics/collision/partition.h"
#include "physics/direct/sparse.h"
#include "physics/shape.h"
#include "physics/simd/colouring.h"
#include "physics_fixture.h"
#include "ticklab/base/random.h"

enum { VERTICES = 12 };

static Vec2 random_vec(Random *random, double low, double high) {
    const double x = random_between(random, low, high);
    return (Vec2){x, random_between(random, low, high)};
}

static Hull random_box(Random *random, Corner corners[MAX_POLYGON_POINTS]) {
    const Shape shape = {.kind = SHAPE_BOX, .half = random_vec(random, 0.1, 1)};
    const Vec2 pos = random_vec(random, -1, 1);
    return (Hull){corners, shape_outline(&shape, corners), 0, pos,
                  rotation_from_degrees(random_between(random, 0, 360))};
}

static void assert_same_manifold(const Manifold *found, const Manifold *wanted) {
    assert_int_equal(found->count, wanted->count);
    assert_near(found->distance, wanted->distance, 1e-12);
    assert_near(vec_distance(found->normal, wanted->normal), 0, 1e-12);
    for (int i = 0; i < wanted->count; i++) {
        assert_near(found->points[i].gap, wanted->points[i].gap, 1e-12);
        assert_near(found->points[i].lever_a, wanted->points[i].lever_a, 1e-12);
        assert_near(found->points[i].lever_b, wanted->points[i].lever_b, 1e-12);
        assert_near(found->slide_lever_a, wanted->slide_lever_a, 1e-12);
        assert_near(found->slide_lever_b, wanted->slide_lever_b, 1e-12);
    }
}

TEST(the_shortcuts_for_boxes_agree_with_polygons) {
    Random random = {1};
    for (int round = 0; round < 5000; round++) {
        Corner corners[2][MAX_POLYGON_POINTS];
        const Hull a = random_box(&random, corners[0]);
        const Hull b = random_box(&random, corners[1]);
        const Hull circle = {.radius = 0.3, .pos = b.pos};
        Manifold quick;
        Manifold general;
        manifold_of_boxes(&quick, &a, &b, 1e-3);
        manifold_of_hulls(&general, &a, &b, 1e-3);
        assert_same_manifold(&quick, &general);
        manifold_of_box_and_circle(&quick, &a, &circle);
        manifold_of_hulls(&general, &a, &circle, 1e-3);
        assert_same_manifold(&quick, &general);
    }
}

TEST(sharp_corners_that_overlap_always_have_a_point) {
    static const Vec2 spike[] = {{-0.5, -0.2}, {1, 0}, {-0.5, 0.2}};
    Corner corners[MAX_POLYGON_POINTS];
    const int count =
        shape_outline(&(Shape){.kind = SHAPE_POLYGON, .point_count = 3, .points = spike}, corners);
    Random random = {4};
    for (int round = 0; round < 20000; round++) {
        const Vec2 pos = random_vec(&random, -2, 2);
        const Hull turned = {corners, count, 0, pos,
                             rotation_from_degrees(random_between(&random, 0, 360))};
        Manifold manifold;
        manifold_of_hulls(&manifold, &(Hull){corners, count, 0, {0, 0}, {1, 0}}, &turned, 1e-3);
        assert_true(manifold.count > 0 || manifold.distance >= -1e-3);
    }
}

TEST(capsules_are_as_far_apart_as_their_nearest_points) {
    Random random = {2};
    for (int round = 0; round < 2000; round++) {
        Shape shapes[2];
        Corner corners[2][MAX_POLYGON_POINTS];
        Hull hulls[2];
        for (int i = 0; i < 2; i++) {
            shapes[i] =
                (Shape){.kind = SHAPE_SEGMENT, .radius = 0.1, .half = random_vec(&random, -1, 1)};
            hulls[i] = (Hull){corners[i],
                              shape_outline(&shapes[i], corners[i]),
                              0.1,
                              random_vec(&random, -2, 2),
                              {1, 0}};
        }
        double nearest = HUGE_VAL;
        for (int step = -500; step <= 500; step++) {
            const Vec2 point =
                vec_add_scaled(vec_sub(hulls[1].pos, hulls[0].pos), shapes[1].half, step / 500.0);
            nearest = min_of(nearest, shape_distance(&shapes[0], point) - 0.1);
        }
        Manifold manifold;
        manifold_of_hulls(&manifold, &hulls[0], &hulls[1], 1e-4);
        assert_near(max_of(manifold.distance, -0.15), max_of(nearest, -0.15), 1e-4);
    }
}

/* Adds the square of a random row on two vertices, to the matrix and to a dense copy of it. */
static void add_random_square(SparseMatrix *matrix, double dense[][3 * VERTICES], Edge edge,
                              Random *random) {
    const int32_t a = matrix->rank_of.items[edge.a];
    const int32_t b = matrix->rank_of.items[edge.b];
    double row[3 * VERTICES] = {0};
    for (int i = 0; i < 3; i++) {
        row[3 * a + i] = random_between(random, -3, 3);
        row[3 * b + i] = random_between(random, -3, 3);
    }
    for (int i = 0; i < 3 * VERTICES; i++) {
        for (int j = 0; j < 3 * VERTICES; j++) {
            dense[i][j] += row[i] * row[j];
        }
    }
}

static void copy_dense(SparseMatrix *matrix, double dense[][3 * VERTICES]) {
    for (int32_t rank = 0; rank < VERTICES; rank++) {
        const int x = 3 * rank;
        matrix->diagonal.items[rank] =
            (DiagonalBlock){dense[x][x],         dense[x + 1][x + 1], dense[x + 2][x],
                            dense[x + 2][x + 1], dense[x + 1][x],     dense[x + 2][x + 2]};
        for (int32_t k = matrix->starts.items[rank]; k < matrix->starts.items[rank + 1]; k++) {
            const int row = 3 * matrix->rows.items[k];
            for (int i = 0; i < 3; i++) {
                matrix->blocks.items[k].linear[i] =
                    (Vec2){dense[row][x + i], dense[row + 1][x + i]};
                matrix->blocks.items[k].angle[i] = dense[row + 2][x + i];
            }
        }
    }
}

static double *unknown(const SparseMatrix *matrix, int index) {
    Spatial *const value = &matrix->values.items[index / 3];
    return (double *[]){&value->x, &value->y, &value->angle}[index % 3];
}

TEST(a_sparse_matrix_solves_its_system_on_any_graph) {
    Random random = {5};
    SparseMatrix matrix = {0};
    for (int edges = 0; edges < 3 * VERTICES; edges++) {
        double dense[3 * VERTICES][3 * VERTICES] = {{0}};
        assert_true(sparse_order(&matrix, VERTICES, INT64_MAX));
        for (int i = 0; i < edges; i++) {
            add_random_square(&matrix, dense, matrix.edges.items[i], &random);
        }
        for (int i = 0; i < 3 * VERTICES; i++) {
            dense[i][i] += 1;
            *unknown(&matrix, i) = 0;
            for (int j = 0; j < 3 * VERTICES; j++) {
                *unknown(&matrix, i) += dense[i][j] * j;
            }
        }
        copy_dense(&matrix, dense);
        sparse_factor(&matrix);
        sparse_solve(&matrix);
        for (int i = 0; i < 3 * VERTICES; i++) {
            assert_near(*unknown(&matrix, i), i, 1e-10);
        }
        const int32_t a = (int32_t)(random_next(&random) % VERTICES);
        const int32_t step = 1 + (int32_t)(random_next(&random) % (VERTICES - 1));
        ARRAY_PUSH(matrix.edges, (Edge){a, (a + step) % VERTICES});
    }
    sparse_free(&matrix);
}

TEST(factoring_a_tree_costs_one_product_for_each_edge) {
    SparseMatrix matrix = {0};
    for (int32_t i = 1; i < 1000; i++) {
        ARRAY_PUSH(matrix.edges, (Edge){i, i / 7});
    }
    assert_false(sparse_order(&matrix, 1000, 998));
    assert_true(sparse_order(&matrix, 1000, 999));
    sparse_free(&matrix);
}

TEST(a_partition_splits_at_its_rank_even_among_equals) {
    enum { COUNT = 200 };
    Random random = {3};
    for (size_t rank = 1; rank < COUNT; rank++) {
        Spot spots[COUNT];
        for (int i = 0; i < COUNT; i++) {
            spots[i] = (Spot){{(double)(random_next(&random) % rank), 0}, i};
        }
        partition_spots(spots, COUNT, rank);
        double highest = 0;
        for (size_t i = 0; i < COUNT; i++) {
            highest = i < rank ? max_of(highest, spots[i].at[0]) : highest;
            assert_true(i < rank || spots[i].at[0] >= highest);
        }
    }
}

TEST(no_colour_has_a_dynamic_body_twice) {
    enum { BODIES = 50, COLOURS = 4 * BODIES };
    const World *const world = world_of("particle grid=%dx1", BODIES);
    static bool taken[COLOURS][BODIES + 1];
    Colouring colouring = {0};
    colouring_clear(&colouring, world, (IndexList){0});
    colouring_reserve(&colouring, BODIES * BODIES);
    for (Slot a = GROUND; a <= BODIES; a++) {
        for (Slot b = a + 1; b <= BODIES; b++) {
            const int32_t colour =
                colouring.colour_of
                    .items[colouring_add(&colouring, a, b, a != GROUND, true) / BATCH_WIDTH];
            assert_true(colour < COLOURS && !taken[colour][b] &&
                        (a == GROUND || !taken[colour][a]));
            taken[colour][a] = taken[colour][b] = true;
        }
    }
    colouring_free(&colouring);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_shortcuts_for_boxes_agree_with_polygons),
        cmocka_unit_test(sharp_corners_that_overlap_always_have_a_point),
        cmocka_unit_test(capsules_are_as_far_apart_as_their_nearest_points),
        cmocka_unit_test(a_sparse_matrix_solves_its_system_on_any_graph),
        cmocka_unit_test(factoring_a_tree_costs_one_product_for_each_edge),
        cmocka_unit_test(a_partition_splits_at_its_rank_even_among_equals),
        cmocka_unit_test(no_colour_has_a_dynamic_body_twice),
    };
    return cmocka_run_group_tests(tests, NULL, fixture_end);
}
