/* Friction, stacks and sleep. */
#include "physics_fixture.h"

/* A slope is made by tilting gravity. */
static double speed_on_slope(const char *shape, double degrees, double friction, double hz) {
    const double angle = degrees * RADIANS_PER_DEGREE;
    world_of(
        "world gravity=%.17g,%.17g friction=%g sleep=off\nloop hz=%g\n%s pos=2,0.5 friction=%g",
        G * sin(angle), -G * cos(angle), friction, hz, shape, friction);
    run_for(2);
    return body(0)->vel.x;
}

TEST(slopes_follow_coulomb) {
    FOR_EACH_RATE(hz) {
        expect_near(speed_on_slope("box", 30, 0.2, hz), 2 * G * (0.5 - 0.1 * sqrt(3)), 1e-6);
        expect_near(speed_on_slope("box", 26, 0.5, hz), 0, 1e-6);
        expect_near(body(0)->pose.pos.x, 2, 1e-3);
        expect_near(speed_on_slope("circle", 30, 0.8, hz), 2 * G / 3, 1e-6);
        expect_near(speed_on_slope("circle", 30, 0.1, hz), 2 * G * (0.5 - 0.05 * sqrt(3)), 1e-6);
        expect_near(speed_on_slope("circle bounce=0.9", 30, 0.8, hz), 2 * G / 3, 1e-6);
    }
}

TEST(a_disc_rolls_down_a_ramp) {
    world_of(
        "world walls=none\nsegment from=-10,0 to=90,0 angle=-30 pos=0,0\ncircle pos=0.25,%.17g",
        sqrt(3) / 4);
    run_for(3);
    expect_near(vec_length(body(1)->vel), G, 1e-3);
}

TEST(a_sliding_box_stops_where_friction_says) {
    FOR_EACH_RATE(hz) {
        world_of("world friction=0.8\nloop hz=%g\nbox pos=2,0.25 size=1,0.5 vel=6,0 friction=0.2",
                 hz);
        run_for(3);
        expect_near(body(0)->pose.pos.x, 2 + 36 / (2 * 0.4 * G), 0.02);
    }
}

TEST(a_box_slides_over_seams) {
    world_of(
        "world walls=none\nbox grid=30x1 pos=0,-0.5 type=static\nbox pos=0,0.5 vel=5,0 friction=0");
    run_for(5);
    expect_near(last_body()->vel.x, 5, 1e-3);
}

TEST(towers_stand) {
    FOR_EACH(hz, 10, 60, 240) {
        FOR_EACH(side, 0.06, 1, 50) {
            const int count = side < 1 ? 12 : 25;
            world_of("world size=%g,%g sleep=off\nloop hz=%g\nbox grid=1x%d size=%g,%g pos=%g,%g "
                     "pos-spread=%g,0",
                     10 * side, 30 * side, hz, count, side, side, 5 * side, side / 2, side / 50);
            const Vec2 top = last_body()->pose.pos;
            run_for(15);
            expect_near(vec_distance(last_body()->pose.pos, top), 0, 0.1 * side);
        }
    }
}

TEST(a_pyramid_stands_and_falls_asleep) {
    FOR_EACH(bounce, 0, 0.6) {
        world_of("box pyramid=15 pos=10,0.5 bounce=%g", bounce);
        run_for(4);
        expect_near(vec_distance(last_body()->pose.pos, (Vec2){17, 14.5}), 0, 0.02);
        expect_true(last_body()->asleep);
    }
}

TEST(a_light_box_bears_a_heavy_one) {
    FOR_EACH(mass, 100, 1000) {
        FOR_EACH(drop, 0, 2) {
            world_of("world sleep=off\nbox pos=5,0.5 mass=1\nbox pos=5,%g mass=%g", 1.5 + drop,
                     mass);
            run_for(0.7);
            for (int left = ticks_in(5); left > 0; left--) {
                tick();
                expect_near(vec_distance(body(1)->pose.pos, (Vec2){5, 1.5}), 0, 0.1);
            }
            expect_near(body(1)->pose.pos.y, 1.5, 0.01);
        }
    }
}

TEST(every_shape_comes_to_rest_on_every_support) {
    static const char *const supports[] = {"", "segment from=0,2 to=40,2",
                                           "segment from=0,1 to=40,1 radius=1",
                                           "box pos=20,1 size=40,2"};
    static const struct {
        const char *shape;
        double height;
    } cases[] = {{"box size=2,0.5", 0.25},
                 {"polygon points=-1,0,1,0,0,0.6", 0.2},
                 {"segment from=-1,0 to=1,0 radius=0.2 type=dynamic", 0.2},
                 {"segment from=-1,0 to=1,0 type=dynamic", 0.01}};
    for (size_t s = 0; s < COUNT_OF(supports); s++) {
        for (size_t i = 0; i < COUNT_OF(cases); i++) {
            world_of("%s\n%s pos=20,4 angle=10 bounce=0.2", supports[s], cases[i].shape);
            run_for(5);
            expect_near(last_body()->pose.pos.y, cases[i].height + (s > 0 ? 2 : 0), 1e-3);
            expect_true(last_body()->asleep);
        }
    }
}

TEST(bodies_that_overlap_part_gently) {
    FOR_EACH(bounce, 0, 1) {
        FOR_EACH_RATE(hz) {
            world_of(SPACE "loop hz=%g\ncircle grid=3x1 spacing=0.1 bounce=%g\nbox grid=2x1 "
                           "pos=0,5 spacing=0.3 bounce=%g",
                     hz, bounce, bounce);
            run_for(2);
            for (BodyIndex i = 0; i < 5; i++) {
                expect_near(vec_length(body(i)->vel), 0, 0.1);
                expect_true(i == 0 ||
                            vec_distance(body(i)->pose.pos, body(i - 1)->pose.pos) > 0.99);
            }
        }
    }
}

TEST(a_heap_in_one_spot_spreads_without_bursting) {
    world_of("circle grid=60x1 spacing=0 pos=20,3");
    for (int left = ticks_in(3); left > 0; left--) {
        tick();
        for (BodyIndex i = 0; i < 60; i++) {
            expect_true(body(i)->vel.y < 4);
        }
    }
    for (BodyIndex i = 1; i < 60; i++) {
        expect_true(vec_distance(body(i)->pose.pos, body(0)->pose.pos) > 0.98);
    }
}

TEST(a_pit_settles_at_any_scale) {
    FOR_EACH(radius, 0.015, 0.5, 25) {
        FOR_EACH(bounce, 0, 0.8) {
            world_of("world size=%g,%g\ncircle scatter=60 radius=%g mass=1 bounce=%g", 20 * radius,
                     40 * radius, radius, bounce);
            run_for(25 * sqrt(max_of(radius, 0.1)));
            expect_near(world_energy(fixture.world).kinetic / 60, 0, 1e-3 * G * radius);
            for (BodyIndex a = 0; a < 60; a++) {
                for (BodyIndex b = 0; b < a; b++) {
                    expect_near(
                        min_of(vec_distance(body(a)->pose.pos, body(b)->pose.pos) / radius, 2), 2,
                        0.04);
                }
            }
        }
    }
}

TEST(a_platform_carries_its_load) {
    FOR_EACH_RATE(hz) {
        world_of("world walls=none\nloop hz=%g\nbox size=8,1 type=kinematic vel=1,0.5\nbox "
                 "grid=1x2 pos=0,1 vel=1,0.5",
                 hz);
        run_for(5);
        expect_near(body(0)->pose.pos.x, 5, 1e-9);
        expect_near(vec_distance(body(2)->pose.pos, (Vec2){5, 4.5}), 0, 0.005);
    }
}

static World *sleeping_stack(void) {
    World *const world = world_of("box pos=10,3 size=4,1 type=static\nbox grid=1x3 pos=10,4\nbox "
                                  "pos=30,0.5\ncircle pos=2,15 bounce=0.5 type=static");
    run_for(2);
    expect_true(body(1)->asleep && body(3)->asleep && body(4)->asleep);
    return world;
}

TEST(an_island_wakes_when_its_support_goes) {
    world_remove_body(sleeping_stack(), 0);
    run_for(3);
    expect_near(body(2)->pose.pos.y, 2.5, 0.01);
    world_teleport(sleeping_stack(), 0, (Vec2){20, 10});
    run_for(3);
    expect_near(body(3)->pose.pos.y, 2.5, 0.01);
    world_set_pinned(sleeping_stack(), 0, false);
    run_for(3);
    expect_near(body(3)->pose.pos.y, 3.5, 0.01);
}

TEST(an_island_wakes_when_pushed_or_hit_and_others_sleep_on) {
    world_set_velocity(sleeping_stack(), 3, (Vec2){0.5, 0});
    expect_true(!body(1)->asleep && body(4)->asleep);

    World *const world = sleeping_stack();
    world_set_pinned(world, 5, false);
    world_teleport(world, 5, (Vec2){6, 6});
    world_set_velocity(world, 5, (Vec2){200, 0});
    run_for(0.05);
    expect_true(!body(1)->asleep && body(3)->vel.x > 50 && body(4)->asleep);
}

TEST(an_island_wakes_when_something_fixed_appears_in_it) {
    world_teleport(sleeping_stack(), 5, (Vec2){29.3, 0.5});
    run_for(1);
    expect_near(body(4)->pose.pos.x, 30.3, 0.02);
}

TEST(an_island_wakes_when_gravity_turns) {
    World *const world = sleeping_stack();
    WorldDef def = *world_def(world);
    def.gravity.y = G;
    world_configure(world, &def);
    run_for(4);
    expect_near(body(4)->pose.pos.y, 19.5, 0.01);
}

TEST(a_pile_falls_asleep) {
    FOR_EACH(bounce, 0, 0.8) {
        world_of("world size=10,14\ncircle grid=15x14 pos=0.8,1 spacing=0.6 pos-spread=0.04,0 "
                 "radius=0.25 bounce=%g",
                 bounce);
        run_for(10);
        expect_true(body(0)->asleep && last_body()->asleep);
    }
}

TEST(what_drifts_or_rolls_slowly_stays_awake) {
    world_of(SPACE "circle vel=1e-6,0");
    run_for(10);
    expect_near(body(0)->pose.pos.x, 1e-5, 1e-15);
    world_of("circle pos=5,0.5 vel=0.02,0 friction=0");
    run_for(10);
    expect_near(body(0)->pose.pos.x, 5.2, 1e-6);
}

TEST(bodies_that_are_not_dynamic_touch_only_without_a_gap) {
    FOR_EACH(gap, 0, 0.1) {
        const World *const world = world_of(SPACE "segment from=-100,0 to=100,0\n"
                                                  "circle pos=0,%g radius=0.1 type=kinematic\n"
                                                  "segment from=%g,0 to=300,0",
                                            0.1 + gap, 100 + gap);
        expect_true(world_touching(world, 0, 1) == (gap == 0));
        expect_true(world_touching(world, 0, 2) == (gap == 0));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(slopes_follow_coulomb),
        cmocka_unit_test(a_disc_rolls_down_a_ramp),
        cmocka_unit_test(a_sliding_box_stops_where_friction_says),
        cmocka_unit_test(a_box_slides_over_seams),
        cmocka_unit_test(towers_stand),
        cmocka_unit_test(a_pyramid_stands_and_falls_asleep),
        cmocka_unit_test(a_light_box_bears_a_heavy_one),
        cmocka_unit_test(every_shape_comes_to_rest_on_every_support),
        cmocka_unit_test(bodies_that_overlap_part_gently),
        cmocka_unit_test(a_heap_in_one_spot_spreads_without_bursting),
        cmocka_unit_test(a_pit_settles_at_any_scale),
        cmocka_unit_test(a_platform_carries_its_load),
        cmocka_unit_test(an_island_wakes_when_its_support_goes),
        cmocka_unit_test(an_island_wakes_when_pushed_or_hit_and_others_sleep_on),
        cmocka_unit_test(an_island_wakes_when_something_fixed_appears_in_it),
        cmocka_unit_test(an_island_wakes_when_gravity_turns),
        cmocka_unit_test(a_pile_falls_asleep),
        cmocka_unit_test(what_drifts_or_rolls_slowly_stays_awake),
        cmocka_unit_test(bodies_that_are_not_dynamic_touch_only_without_a_gap),
    };
    return cmocka_run_group_tests(tests, NULL, fixture_end);
}
