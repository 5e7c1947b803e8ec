/* Welds, sliders, ranges, links that break and groups, against closed forms. */
#include "physics_fixture.h"

#define EARTH "world gravity=0,-10 walls=none\n"

/* Each makes the linkage of the body `p` too long for RATTLE, or too tangled to solve exactly,
 * while weighing next to nothing. */
static const char *const BALLASTS[] = {
    "",
    "chain from=p to=0,-40 count=70 radius=0.01 mass=1e-7 hold=from group=g\n",
    ("particle n grid=24x24 pos=-0.1,-1 spacing=0.01 link=rod mass=1e-7\nrope a=n_576 b=p "
     "length=90\n"),
};

static double links(void) {
    return world_link_count(fixture.world);
}

TEST(a_welded_pair_swings_like_one_body) {
    FOR_EACH_RATE(hz) {
        world_of(EARTH "loop hz=%g\nbox pos=1,0 size=2,0.2 mass=1\nbox b pos=2.5,0 mass=9\n"
                       "hinge a=box_1 at=0,0\nweld a=box_1 b=b",
                 hz);
        const double inertia = (4 + 0.04) / 12 + 1 + 9.0 / 6 + 9 * 2.5 * 2.5;
        const double moment = 10 * (1 + 9 * 2.5);
        for (int i = ticks_in(5); i > 0; i--) {
            tick();
            const double spin = body(0)->spin * RADIANS_PER_DEGREE;
            const double fall = -sin(body(0)->pose.angle * RADIANS_PER_DEGREE);
            expect_near(inertia * spin * spin / 2, moment * fall, 0.002 * moment);
            expect_near(body(1)->pose.angle, body(0)->pose.angle, 0.001);
        }
    }
}

TEST(a_welded_pair_bounces_like_one_body) {
    world_of(SPACE "circle a pos=0,0 mass=1\ncircle b pos=0,3 mass=1\nweld a=a b=b\n"
                   "circle pos=-3,0 vel=4,0 mass=1 bounce=1 friction=0");
    const double inertia = 2 * (0.125 + 1.5 * 1.5);
    const double impulse = 2 * 4 / (1 + 0.5 + 1.5 * 1.5 / inertia);
    run_for(0.8);
    expect_near(body(2)->vel.x, 4 - impulse, 0.001);
    expect_near(body(0)->spin * RADIANS_PER_DEGREE, impulse * 1.5 / inertia, 0.001);
}

TEST(a_spring_on_a_light_welded_part_moves_the_whole_mass) {
    FOR_EACH(damping, 0, 70) {
        world_of(SPACE "box a mass=30\nbox b pos=1,0 mass=0.05\nweld a=a b=b\n"
                       "spring a=b b=6,0 stiffness=1000 length=4 damping=%g",
                 damping);
        const double decay = damping / (2 * 30.05);
        const double rate = sqrt(1000 / 30.05 - decay * decay);
        run_for(2);
        expect_near(body(0)->pose.pos.x,
                    1 - exp(-2 * decay) * (cos(2 * rate) + decay / rate * sin(2 * rate)), 0.01);
    }
    world_of(SPACE "box a mass=10\nbox b pos=3,0 mass=0.1\nweld a=a b=b\nspring a=b b=3,-5 "
                   "stiffness=100 length=4");
    expect_near(worst_energy_change(10) / 50, 0, 0.1);
}

TEST(a_heavy_top_rests_on_light_welded_legs) {
    world_of("box top pos=20,2.5 size=6,1 mass=100\nbox leg grid=2x1 pos=18,1 spacing=4 size=0.4,2 "
             "mass=1\nweld a=top b=leg_1\nweld a=top b=leg_2");
    run_for(5);
    expect_near(body(0)->pose.pos.y, 2.5, 0.01);
    expect_true(body(0)->asleep);
}

TEST(a_welded_particle_goes_round_with_its_body) {
    world_of(SPACE "box a mass=6 spin=90\nparticle p pos=2,0 mass=1e-9\nweld a=p b=a");
    run_for(1);
    expect_near(vec_distance(body(1)->pose.pos, (Vec2){0, 2}), 0, 1e-3);
}

TEST(parts_of_a_compound_collide_only_once_it_has_come_apart) {
    World *const world =
        world_of(SPACE "box a\nbox b pos=0,3\nbox c pos=0.5,0\ncircle w pos=0,0.5\n"
                       "weld a=a b=b\nweld a=b b=c\nhinge a=b b=w at=0,0.5");
    run_for(1);
    expect_near(energy() + vec_distance(body(2)->pose.pos, (Vec2){0.5, 0}), 0, 1e-9);
    expect_near(body(3)->pose.pos.y, 0.5, 1e-9);
    world_remove_body(world, 1);
    run_for(2);
    expect_true(vec_distance(body(0)->pose.pos, body(1)->pose.pos) > 0.99);
}

/* The wedge and the block of the textbooks. */
TEST(a_slider_in_a_moving_body_pushes_it_back) {
    FOR_EACH_RATE(hz) {
        world_of(EARTH "loop hz=%g\nbox block mass=1\nbox wedge pos=0,-1 mass=3 angle=20\n"
                       "slider a=wedge axis=1,0\nslider a=block b=wedge axis=4,-3",
                 hz);
        run_for(1);
        expect_near(body(1)->vel.x, -10 * 0.6 * 0.8 / (3 + 0.6 * 0.6), 1e-3);
        expect_near(body(0)->vel.x + 3 * body(1)->vel.x, 0, 1e-6);
        expect_near(body(0)->pose.angle, 0, 1e-3);
    }
}

TEST(a_bead_on_a_turning_rail_flies_out_as_cosh) {
    world_of(SPACE "box rail type=kinematic spin=90\ncircle p pos=1,0 vel=0,1.5707963 spin=90\n"
                   "slider a=p b=rail axis=1,0");
    run_for(1);
    expect_near(body(1)->pose.pos.y, cosh(PI / 2), 1e-3);
    expect_near(body(1)->pose.pos.x, 0, 1e-5);
}

TEST(a_free_slider_keeps_energy_and_angular_momentum) {
    World *const world = world_of(SPACE "box a pos=1,0.5 vel=0,2\nbox b size=3,1\n"
                                        "slider a=a b=b axis=2,1\nspring a=a b=b stiffness=9");
    tick();
    const double angular = world_momentum(world).angular;
    expect_near(worst_energy_change(10) / energy(), 0, 0.005);
    expect_near(world_momentum(world).angular, angular, 0.002 * fabs(angular));
}

TEST(ranges_hold_under_every_method_and_against_any_motor) {
    static const char *const drives[] = {"", "motor=-3", "motor=-3 force=50", "motor=3"};
    for (size_t i = 0; i < COUNT_OF(BALLASTS) * COUNT_OF(drives); i++) {
        const char *const drive = drives[i % COUNT_OF(drives)];
        world_of(EARTH "box p mass=1 group=g\nslider a=p axis=0,1 range=-2,1 %s\n%s", drive,
                 BALLASTS[i / COUNT_OF(drives)]);
        for (int left = ticks_in(2); left > 0; left--) {
            tick();
            expect_near(body(0)->pose.pos.y, -0.5, 1.51);
        }
        expect_near(body(0)->pose.pos.y, strcmp(drive, "motor=3") == 0 ? 1 : -2, 0.01);
        const double stop = body(0)->pose.pos.y;
        run_for(0.5);
        expect_near(body(0)->pose.pos.y, stop, 0.001);
    }
}

TEST(a_hinges_range_counts_from_how_it_is_placed) {
    for (size_t i = 0; i < COUNT_OF(BALLASTS); i++) {
        FOR_EACH(motor, -200, 200) {
            world_of(SPACE "box p angle=400 group=g\nbox base angle=15 type=static group=g\n"
                           "hinge a=base b=p at=0,0 range=-30,70 motor=%g\n%s",
                     motor, BALLASTS[i]);
            run_for(1);
            expect_near(body(0)->pose.angle, motor < 0 ? 370 : 470, 0.05);
        }
    }
}

TEST(each_kind_of_link_breaks_just_above_its_load) {
    static const char *const kinds[] = {"rope a=0,3 b=p",
                                        "rod a=0,3 b=p",
                                        "hinge a=p at=0,0",
                                        "weld a=p",
                                        "slider a=p axis=1,0",
                                        "slider a=p axis=3,4 motor=0",
                                        "slider a=p axis=0,1 range=0,1",
                                        "spring a=0,3 b=p length=2 stiffness=100"};
    for (size_t i = 0; i < COUNT_OF(kinds) * 2; i++) {
        FOR_EACH_RATE(hz) {
            FOR_EACH(strength, 98, 102) {
                world_of(EARTH "loop hz=%g\nbox p mass=10 group=g\n%s break=%g\n%s", hz,
                         kinds[i / 2], strength, BALLASTS[i % 2]);
                const double before = links();
                run_for(0.5);
                expect_near(before - links(), strength < 100, 0);
                expect_true((body(0)->vel.y < -4.5) == (strength < 100));
            }
        }
    }
}

/* m v^2 / r is 8 N. */
TEST(a_sling_breaks_by_its_pull_and_the_stone_keeps_its_speed) {
    FOR_EACH(strength, 7.9, 8.1) {
        world_of(SPACE "circle pos=2,0 vel=0,4 mass=1\nrope a=0,0 b=circle_1 break=%g", strength);
        run_for(2);
        expect_near(links(), strength > 8, 0);
        expect_near(vec_length(body(0)->vel), 4, 1e-3);
    }
}

TEST(a_weak_link_does_not_stop_a_heavy_body) {
    world_of(SPACE "circle p mass=100 vel=10,0\nrope a=-1,0 b=p length=2 break=50\n"
                   "box wall pos=6,0 mass=1\nweld a=wall break=50");
    run_for(1);
    expect_near(links(), 0, 0);
    expect_near(body(0)->vel.x, 10 * 100 / 101.0, 0.02);
}

TEST(a_chain_parts_in_one_place) {
    FOR_EACH(count, 5, 70) {
        world_of(EARTH "circle p pos=0,-20 mass=10 radius=0.1\nchain from=0,0 to=p count=%g "
                       "mass=0.01 break=60",
                 count);
        run_for(0.5);
        expect_near(links(), count, 0);
    }
}

TEST(a_large_net_tears_only_under_a_load) {
    FOR_EACH(load, 1, 1000) {
        world_of(EARTH "particle k grid=25x25 link=rod hold=top mass=0.01 break=50\n"
                       "particle p pos=12,-1 mass=%g\nrod a=p b=k_13",
                 load);
        const double before = links();
        run_for(2);
        expect_true((links() < before) == (load > 5));
        expect_true((last_body()->pose.pos.y < -10) == (load > 5));
    }
}

TEST(the_ends_of_a_broken_link_collide) {
    world_of("box a pos=20,0.5\nbox b pos=20,1.6\nweld a=a b=b break=1");
    run_for(2);
    expect_near(body(1)->pose.pos.y, 1.5, 0.01);
}

TEST(a_group_passes_only_through_itself) {
    world_of("box a pos=20,5 group=Ghost\nbox pos=20,3 size=9,1 type=static group=ghost\n"
             "box pos=20,1 size=9,1 type=static group=other\nbox d pos=23,5");
    run_for(3);
    expect_near(body(0)->pose.pos.y, 2, 0.01);
    expect_near(last_body()->pose.pos.y, 4, 0.01);
}

TEST(a_group_in_one_heap_meets_the_limit_on_contacts) {
    World *const world = world_of("circle grid=20x20 spacing=0.001 pos=9,9 group=g");
    world_limit_contacts(world, 30000);
    tick();
    assert_int_equal(world_status(world).condition, WORLD_TOO_MANY_CONTACTS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_welded_pair_swings_like_one_body),
        cmocka_unit_test(a_welded_pair_bounces_like_one_body),
        cmocka_unit_test(a_spring_on_a_light_welded_part_moves_the_whole_mass),
        cmocka_unit_test(a_heavy_top_rests_on_light_welded_legs),
        cmocka_unit_test(a_welded_particle_goes_round_with_its_body),
        cmocka_unit_test(parts_of_a_compound_collide_only_once_it_has_come_apart),
        cmocka_unit_test(a_slider_in_a_moving_body_pushes_it_back),
        cmocka_unit_test(a_bead_on_a_turning_rail_flies_out_as_cosh),
        cmocka_unit_test(a_free_slider_keeps_energy_and_angular_momentum),
        cmocka_unit_test(ranges_hold_under_every_method_and_against_any_motor),
        cmocka_unit_test(a_hinges_range_counts_from_how_it_is_placed),

        cmocka_unit_test(each_kind_of_link_breaks_just_above_its_load),
        cmocka_unit_test(a_sling_breaks_by_its_pull_and_the_stone_keeps_its_speed),
        cmocka_unit_test(a_weak_link_does_not_stop_a_heavy_body),
        cmocka_unit_test(a_chain_parts_in_one_place),
        cmocka_unit_test(a_large_net_tears_only_under_a_load),
        cmocka_unit_test(the_ends_of_a_broken_link_collide),
        cmocka_unit_test(a_group_passes_only_through_itself),
        cmocka_unit_test(a_group_in_one_heap_meets_the_limit_on_contacts),
    };
    return cmocka_run_group_tests(tests, NULL, fixture_end);
}
