/* Joints and contacts that bear a load together, whatever the ratio of the masses. */
#include "physics_fixture.h"

#define FLOOR "world gravity=0,-10 walls=floor sleep=off\n"
#define FOR_EACH_LOAD(mass) FOR_EACH(mass, 1, 30, 500, 20000)

/* Nothing has any bounce, so once the first body is down at `level`, it stays there. */
static void expect_to_stay_down(double level) {
    run_for(0.5);
    for (int left = ticks_in(1.5); left > 0; left--) {
        expect_near(body(0)->pose.pos.y, level, 0.003);
        expect_near(body(0)->vel.y, 0, 0.05);
        tick();
    }
}

/* Each of these falls 0.8 m, and lands at 4 m/s after 0.4 s. */
TEST(a_load_on_a_welded_foot_lands_like_one_body) {
    FOR_EACH(hz, 24, 60, 144) {
        FOR_EACH_LOAD(mass) {
            world_of(FLOOR "loop hz=%g\nbox top pos=0,1.7 size=0.8,1 mass=%g\n"
                           "box foot pos=0,1 size=1,0.4 mass=2\nweld a=foot b=top",
                     hz, mass);
            expect_to_stay_down(0.9);
        }
    }
}

TEST(a_dropped_cart_does_not_jump) {
    FOR_EACH(hz, 24, 60, 144) {
        FOR_EACH_LOAD(mass) {
            world_of(FLOOR "loop hz=%g\nbox cart pos=0,1.5 size=4,0.2 mass=%g\n"
                           "circle w grid=2x1 pos=-1.5,1.3 spacing=3 radius=0.5 mass=3\n"
                           "hinge a=cart b=w_1 at=-1.5,1.3\nhinge a=cart b=w_2 at=1.5,1.3",
                     hz, mass);
            expect_to_stay_down(0.7);
        }
    }
}

TEST(the_stop_of_a_slider_does_not_throw_its_load_back) {
    FOR_EACH(hz, 24, 60, 144) {
        FOR_EACH_LOAD(mass) {
            world_of(FLOOR "loop hz=%g\nbox load pos=0,3 mass=%g\nbox base pos=0,0.25 size=3,0.5 "
                           "mass=2\nslider a=load b=base axis=0,1 range=-0.8,1",
                     hz, mass);
            expect_to_stay_down(2.2);
        }
    }
}

/* The wheels start without spin. Friction brings them to roll, and keeps the sum of the momentum
 * and of their angular momentum over their radius. A disc's inertia is half of m r^2. */
TEST(a_cart_on_light_wheels_rolls_without_sinking) {
    FOR_EACH_LOAD(mass) {
        world_of(FLOOR "box cart pos=0,0.7 size=4,0.2 mass=%g vel=5,0\n"
                       "circle w grid=2x1 pos=-1.5,0.5 spacing=3 radius=0.5 mass=1 vel=5,0\n"
                       "hinge a=cart b=w_1 at=-1.5,0.5\nhinge a=cart b=w_2 at=1.5,0.5",
                 mass);
        for (int left = ticks_in(3); left > 0; left--) {
            tick();
            expect_near(body(0)->pose.pos.y, 0.7, 0.002);
        }
        expect_near(body(0)->vel.x, 5 * (mass + 2) / (mass + 3), 0.01);
    }
}

TEST(many_loaded_stacks_stand_at_their_height) {
    enum { STACKS = 40 };
    FOR_EACH_LOAD(mass) {
        world_of(FLOOR "box pos=0,4.5 grid=%dx1 spacing=3 mass=%g\n"
                       "box pos=0,0.5 grid=%dx4 spacing=3,1 mass=1",
                 STACKS, mass, STACKS);
        run_for(3);
        for (BodyIndex i = 0; i < STACKS; i++) {
            expect_near(body(i)->pose.pos.y, 4.5, 0.01);
        }
    }
}

/* The hub alone would be far too light for the spring and its damping. */
TEST(a_suspension_settles_by_hookes_law) {
    Text source = {0};
    text_add(&source, FLOOR "box car pos=0,1.3 size=3,0.2 mass=800\n");
    for (int side = -1; side <= 1; side += 2) {
        text_format(
            &source,
            "circle w%d pos=%d,0.4 radius=0.4 mass=25\nbox h%d pos=%d,0.4 size=0.1,0.1 mass=1\n"
            "hinge a=h%d b=w%d at=%d,0.4\nslider a=h%d b=car axis=0,1\n"
            "spring a=h%d b=car@%d,0 stiffness=40000 damping=1000\n",
            side + 1, side, side + 1, side, side + 1, side + 1, side, side + 1, side + 1, side);
    }
    world_of_text(source);
    run_for(8);
    expect_near(body(0)->pose.pos.y, 1.3 - 800.0 * 10 / (2 * 40000), 0.001);
    expect_near(world_energy(fixture.world).kinetic, 0, 0.001);
}

/* The spring pulls along the diagonal, so the square moves as one damped oscillator. The larger
 * square is a net. */
TEST(a_spring_on_one_corner_moves_a_whole_welded_square) {
    static const int sides[] = {4, 12};
    for (size_t which = 0; which < COUNT_OF(sides); which++) {
        const int side = sides[which];
        Text source = {0};
        text_format(&source,
                    SPACE "box g grid=%dx%d pos=0,0 spacing=1 mass=1\n"
                          "spring a=g_1 b=-5,-5 stiffness=2000 damping=300 length=6\n",
                    side, side);
        for (int i = 0; i < side * side; i++) {
            if (i % side > 0) {
                text_format(&source, "weld a=g_%d b=g_%d\n", i, i + 1);
            }
            if (i >= side) {
                text_format(&source, "weld a=g_%d b=g_%d\n", i + 1 - side, i + 1);
            }
        }
        world_of_text(source);
        const double decay = 300.0 / (2 * side * side);
        const double rate = sqrt(2000.0 / (side * side) - decay * decay);
        run_for(1);
        expect_near(vec_distance(body(0)->pose.pos, (Vec2){-5, -5}),
                    6 + (sqrt(50) - 6) * exp(-decay) * (cos(rate) + decay / rate * sin(rate)),
                    0.02);
        expect_near(energy_range(9).gain, 0, 1);
        expect_near(vec_distance(body(0)->pose.pos, (Vec2){-5, -5}), 6, 0.001);
    }
}

TEST(a_loaded_chain_regains_its_length_after_an_end_is_moved) {
    FOR_EACH(beads, 1, 8) {
        FOR_EACH_LOAD(mass) {
            world_of(FLOOR
                     "box load pos=0,5 mass=%g\nchain from=0,10 to=load count=%g radius=0.1 mass=2",
                     mass, beads);
            run_for(0.5);
            world_teleport(fixture.world, 0, (Vec2){2, 4.5});
            run_for(2);
            expect_near(worst_stretch(), 0, 0.001);
        }
    }
}

/* A point of a track with straight runs of 3 m around wheels of radius 0.5 m. */
static Vec2 on_track(double share) {
    const double half = 3 + PI / 2;
    const double along = fmod(2 * share, 1) * half;
    const double turn = max_of(along - 3, 0) / 0.5;
    const Vec2 point = {min_of(along, 3) - 1.5 + 0.5 * sin(turn), -0.5 * cos(turn)};
    return vec_add(vec_scale(point, fmod(share, 1) < 0.5 ? 1 : -1), (Vec2){0, 0.55});
}

/* Its many contacts seldom settle in the direct solver, which must not cost the motors their work.
 */
TEST(motors_without_a_limit_drive_a_tracked_vehicle) {
    enum { LINKS = 36 };
    Text source = {0};
    text_add(&source,
             FLOOR "box hull pos=0,0.55 size=3,0.2 mass=500\n"
                   "circle w grid=2x1 pos=-1.5,0.55 spacing=3 radius=0.42 mass=10 friction=1\n"
                   "hinge a=hull b=w_1 at=-1.5,0.55 motor=-180\n"
                   "hinge a=hull b=w_2 at=1.5,0.55 motor=-180\n");
    for (int i = 0; i < LINKS; i++) {
        const Vec2 from = on_track((double)i / LINKS);
        const Vec2 to = on_track((double)(i + 1) / LINKS);
        text_format(&source,
                    "segment t%d from=%f,%f to=%f,%f radius=0.05 type=dynamic mass=2 friction=1\n",
                    i, from.x, from.y, to.x, to.y);
    }
    for (int i = 0; i < LINKS; i++) {
        const Vec2 at = on_track((double)(i + 1) / LINKS);
        text_format(&source, "hinge a=t%d b=t%d at=%f,%f\n", i, (i + 1) % LINKS, at.x, at.y);
    }
    world_of_text(source);
    run_for(4);
    expect_near(body(1)->pose.angle, -720, 15);
    expect_near(body(0)->pose.pos.x, 4 * PI * 0.47, 0.5);
}

/* Three planks on two hinges, each of which bends by up to 45 degrees. */
static void add_flail(Text *source, int index, Vec2 at) {
    for (int part = 0; part < 3; part++) {
        text_format(source, "box f%d_%d pos=%g,%g size=0.6,0.2 mass=%d\n", index, part,
                    at.x + 0.6 * part, at.y, 1 + 3 * part);
    }
    for (int part = 1; part < 3; part++) {
        text_format(source, "hinge a=f%d_%d b=f%d_%d at=%g,%g range=-45,45\n", index, part - 1,
                    index, part, at.x + 0.6 * part - 0.3, at.y);
    }
}

TEST(a_heap_of_linkages_gains_no_energy_and_stays_whole) {
    Text source = {0};
    text_add(&source, "world size=7,16\n");
    for (int row = 0; row < 20; row++) {
        for (int column = 0; column < 3; column++) {
            add_flail(&source, 3 * row + column,
                      (Vec2){0.4 + 2.1 * column + 0.17 * (row % 4), 0.5 + 0.7 * row});
        }
    }
    world_of_text(source);
    const double start = energy();
    expect_near(energy_range(5).gain / start, 0, 1e-3);
    expect_near(world_energy(fixture.world).kinetic / start, 0, 1e-3);
    expect_near(worst_stretch(), 0, 0.02);
}

TEST(bodies_that_drift_together_without_gravity_never_sleep) {
    world_of(SPACE "box mass=1 vel=0.002,0\nbox pos=1,0 mass=3");
    run_for(20);
    expect_near(body(1)->vel.x, 0.002 / 4, 1e-6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_load_on_a_welded_foot_lands_like_one_body),
        cmocka_unit_test(a_dropped_cart_does_not_jump),
        cmocka_unit_test(the_stop_of_a_slider_does_not_throw_its_load_back),
        cmocka_unit_test(a_cart_on_light_wheels_rolls_without_sinking),
        cmocka_unit_test(many_loaded_stacks_stand_at_their_height),
        cmocka_unit_test(a_suspension_settles_by_hookes_law),
        cmocka_unit_test(a_spring_on_one_corner_moves_a_whole_welded_square),
        cmocka_unit_test(a_loaded_chain_regains_its_length_after_an_end_is_moved),
        cmocka_unit_test(motors_without_a_limit_drive_a_tracked_vehicle),
        cmocka_unit_test(a_heap_of_linkages_gains_no_energy_and_stays_whole),
        cmocka_unit_test(bodies_that_drift_together_without_gravity_never_sleep),
    };
    return cmocka_run_group_tests(tests, NULL, fixture_end);
}
