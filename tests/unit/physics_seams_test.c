/* Static pieces that meet flush act as one surface. */
#include "physics/state.h"
#include "physics_fixture.h"

typedef enum { TILES, LINES, TRIANGLES, CAPSULES, SHINGLES, MIXED, FLOOR_KINDS } FloorKind;

static void add_point(Text *source, const char *before, double x, double y, double slope) {
    const Vec2 point = vec_rotate((Vec2){x, y}, rotation_from_degrees(slope));
    text_format(source, "%s%.5f,%.5f", before, point.x, point.y);
}

/* Its top runs from x to x + 1 along the slope, typed with five decimals. */
static void add_piece(Text *source, FloorKind kind, int x, double slope, double friction) {
    if (kind == TILES || kind == SHINGLES) {
        add_point(source, "box pos=", x + 0.5, -0.25, slope);
        text_format(source, " size=%g,0.5 angle=%g", kind == TILES ? 1 : 1.3, slope);
    } else if (kind == TRIANGLES) {
        add_point(source, "polygon points=", x, 0, slope);
        add_point(source, ",", x + 0.5, -1, slope);
        add_point(source, ",", x + 1, 0, slope);
    } else {
        const double radius = kind == CAPSULES ? 0.1 : 0;
        add_point(source, "segment from=", x + (x & 1), -radius, slope);
        add_point(source, " to=", x + 1 - (x & 1), -radius, slope);
        text_format(source, " radius=%g", radius);
    }
    text_format(source, " type=static friction=%g\n", friction);
}

/* Body 0 is `mover`, whose centre is half a metre above the floor. */
static void world_on_floor(const char *mover, FloorKind kind, double slope, double speed,
                           double friction) {
    Text source = {0};
    text_format(&source, "world walls=none\n%s friction=%g angle=%g", mover, friction, slope);
    add_point(&source, " pos=", 0.3, 0.5, slope);
    add_point(&source, " vel=", speed, 0, slope);
    text_add(&source, "\n");
    for (int x = -25; x < 25; x++) {
        add_piece(&source, kind == MIXED ? (FloorKind)((x + 25) % MIXED) : kind, x, slope,
                  friction);
    }
    world_of_text(source);
}

/* For a second, body 0 keeps to the floor and has this acceleration along it. */
static void expect_smooth_run(double slope, double speed, double accel) {
    const Rotation along = rotation_from_degrees(slope);
    for (int i = 1; i <= ticks_in(1); i++) {
        tick();
        expect_near(vec_unrotate(body(0)->pose.pos, along).y, 0.5, 1e-3);
        expect_near(vec_unrotate(body(0)->vel, along).x, speed + accel * i * fixture.dt, 0.01);
    }
}

TEST(a_box_slides_over_any_floor_by_coulomb) {
    for (FloorKind kind = 0; kind < FLOOR_KINDS; kind++) {
        FOR_EACH(slope, 0, 15) {
            FOR_EACH(speed, -20, -5, 6, 20) {
                FOR_EACH(friction, 0, 0.2) {
                    const Rotation r = rotation_from_degrees(slope);
                    world_on_floor("box size=1.5,1", kind, slope, speed, friction);
                    expect_smooth_run(slope, speed,
                                      -G * (r.sin + copysign(friction * r.cos, speed)));
                    expect_near(body(0)->pose.angle, slope, 0.05);
                }
            }
        }
    }
}

TEST(a_disc_rolls_over_any_floor) {
    for (FloorKind kind = 0; kind < FLOOR_KINDS; kind++) {
        FOR_EACH(slope, 0, -15) {
            FOR_EACH(speed, -20, 2, 20) {
                FOR_EACH(bounce, 0, 0.5) {
                    char disc[80];
                    snprintf(disc, sizeof disc, "circle bounce=%g spin=%.17g", bounce,
                             -2 * speed * DEGREES_PER_RADIAN);
                    world_on_floor(disc, kind, slope, speed, 1);
                    expect_smooth_run(slope, speed, -2 * G * rotation_from_degrees(slope).sin / 3);
                }
            }
        }
    }
}

TEST(what_is_level_with_a_surface_is_no_obstacle) {
    static const char *const scenery[] = {
        "world walls=floor friction=0\nbox pos=5,-1 size=2,2 type=static",
        "world walls=floor friction=0\nsegment from=4,0 to=6,0",
        "world walls=none\nsegment from=-5,0 to=20,0\nsegment from=5,0 to=5,-3",
        "world walls=none\nsegment from=-5,0 to=20,0\nsegment from=7,-2 to=5,0",
        "world walls=wrap origin=-34,-5\nsegment from=-34,0 to=6,0",
        "world walls=none\nsegment from=-5,0 to=5,0\nsegment from=5.001,0.0005 to=20,0.0005"};
    for (size_t i = 0; i < COUNT_OF(scenery); i++) {
        world_of("box pos=0.3,0.5 vel=8,0 friction=0\n%s", scenery[i]);
        expect_smooth_run(0, 8, 0);
    }
}

TEST(a_step_and_a_wall_still_are) {
    FOR_EACH(height, 0.02, 3) {
        world_of("world walls=none\nbox pos=0,0.5 vel=1,0 friction=0\nsegment from=-5,0 to=2,0\n"
                 "box pos=4,%g size=4,%g type=static",
                 height / 2 - 0.5, height + 1);
        run_for(3);
        expect_true(body(0)->pose.pos.x < 1.51 && body(0)->vel.x < 0.01);
    }
}

/* At each bend, a disc without friction loses the part of its speed that is across the new face. */
TEST(a_disc_rounds_a_bend_with_the_cosine_of_its_speed) {
    FOR_EACH(degrees, 2, 10, 40) {
        const Rotation bend = rotation_from_degrees(degrees);
        world_of("world walls=floor gravity=0,0\ncircle pos=0,0.5 vel=9,0 friction=0\n"
                 "segment from=4,0 to=%.17g,%.17g",
                 4 + 20 * bend.cos, 20 * bend.sin);
        run_for(1);
        expect_near(vec_length(body(0)->vel), 9 * bend.cos, 1e-3);
    }
}

/* The bends are slight, so its landings on them take little of its energy. */
TEST(a_box_slides_onto_a_ramp_and_over_a_crest) {
    FOR_EACH(side, -1, 1) {
        world_of("world walls=floor friction=0\nbox pos=0,0.5 vel=%g,0 friction=0\nsegment "
                 "from=%g,0 to=%g,0.2\nsegment from=%g,0.2 to=%g,0.2",
                 4 * side, 3 * side, 13 * side, 13 * side, 40 * side);
        run_for(6);
        expect_near(body(0)->pose.pos.y, 0.7, 1e-3);
        expect_near(body(0)->vel.x, side * sqrt(16 - 2 * G * 0.2), 0.02);
    }
}

TEST(seams_follow_the_scenery_as_it_changes) {
    World *const world = world_of("world walls=none\nbox pos=0,0.5 vel=4,0 friction=0\n"
                                  "segment from=-5,0 to=4,0\nsegment from=4,9 to=24,9");
    run_for(0.5);
    world_teleport(world, 2, (Vec2){14, 0});
    expect_smooth_run(0, 4, 0);
}

/* In a row, the surface goes on beyond each corner but the outer four. */
TEST(a_corner_has_one_seam_however_many_pieces_cover_it) {
    enum { PIECES = 200 };
    const World *const world =
        world_of(SPACE "box grid=%dx1 size=20,1 spacing=0.05 type=static", PIECES);
    tick();
    int seams = 0;
    for (Slot slot = 1; slot <= PIECES; slot++) {
        seams += world->cold_data.items[slot].seam_count;
    }
    assert_int_equal(seams, 4 * PIECES - 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_box_slides_over_any_floor_by_coulomb),
        cmocka_unit_test(a_disc_rolls_over_any_floor),
        cmocka_unit_test(what_is_level_with_a_surface_is_no_obstacle),
        cmocka_unit_test(a_step_and_a_wall_still_are),
        cmocka_unit_test(a_disc_rounds_a_bend_with_the_cosine_of_its_speed),
        cmocka_unit_test(a_box_slides_onto_a_ramp_and_over_a_crest),
        cmocka_unit_test(seams_follow_the_scenery_as_it_changes),
        cmocka_unit_test(a_corner_has_one_seam_however_many_pieces_cover_it),
    };
    return cmocka_run_group_tests(tests, NULL, fixture_end);
}
