/* Bounces and continuous collision, against the textbook's answers. */
#include "physics_fixture.h"

#define ELASTIC " bounce=1 friction=0\n"

static const char *const shapes[] = {
    "circle radius=0.4",
    "box size=1,0.5",
    "polygon points=0,0,1,0,0.2,0.8",
    "polygon points=.5,0,.25,.43,-.25,.43,-.5,0,-.25,-.43,.25,-.43",
    "segment from=-0.5,0 to=0.5,0 radius=0.15 type=dynamic",
    "segment from=-0.6,0 to=0.6,0 type=dynamic",
};

TEST(an_elastic_ball_is_where_its_parabolas_put_it) {
    FOR_EACH_RATE(hz) {
        world_of("loop hz=%g\ncircle pos=5,5.5" ELASTIC, hz);
        run_for(30);
        const double fall = sqrt(2 * 5 / G);
        const double since_top = remainder(30, 2 * fall);
        expect_near(body(0)->pose.pos.y, 5.5 - G * since_top * since_top / 2, 1e-5);
    }
}

TEST(a_bounce_keeps_its_share_of_the_speed_at_any_size) {
    FOR_EACH(radius, 0.015, 0.5, 25) {
        FOR_EACH(bounce, 0.3, 0.8) {
            world_of("world size=400,400\ncircle pos=200,%g radius=%g bounce=%g", 11 * radius,
                     radius, bounce);
            while (body(0)->vel.y <= 0) {
                tick();
            }
            const double top = body(0)->pose.pos.y + body(0)->vel.y * body(0)->vel.y / (2 * G);
            expect_near(top - radius, 10 * radius * bounce * bounce, 1e-6 * radius);
        }
    }
}

TEST(a_lossy_ball_comes_to_rest) {
    FOR_EACH_RATE(hz) {
        world_of("world sleep=off\nloop hz=%g\ncircle pos=5,5 bounce=0.8", hz);
        run_for(12);
        expect_near(body(0)->pose.pos.y, 0.5, 2e-4);
        expect_near(body(0)->vel.y, 0, 1e-6);
    }
}

TEST(a_high_rate_keeps_a_bounce_of_half_a_millimetre) {
    world_of("loop hz=500\ncircle pos=5,0.0105 radius=0.01" ELASTIC);
    expect_near(worst_energy_change(2) / (body(0)->mass * G), 0, 1e-9);
}

TEST(unequal_masses_meet_head_on) {
    FOR_EACH(mass, 0.001, 3, 1000) {
        FOR_EACH(bounce, 0, 0.5, 1) {
            FOR_EACH(speed, 0.5, 4, 900) {
                world_of(SPACE "circle vel=%g,0 mass=%g bounce=%g\ncircle pos=1.43,0 mass=1", speed,
                         mass, bounce);
                run_for(2);
                const double shared = mass * speed / (mass + 1);
                expect_near(body(0)->vel.x, shared - bounce * speed / (mass + 1), 1e-6 * speed);
                expect_near(body(1)->vel.x, shared * (1 + bounce), 1e-6 * speed);
            }
        }
    }
}

TEST(a_glancing_blow_sends_equal_balls_off_at_right_angles) {
    world_of(SPACE "circle vel=30,0" ELASTIC "circle pos=3.1,0.5" ELASTIC);
    run_for(1);
    /* The line of centres is at 30 degrees. */
    expect_near(body(1)->vel.x, 30 * 0.75, 1e-9);
    expect_near(body(1)->vel.y, 30 * sqrt(3) / 4, 1e-9);
    expect_near(vec_dot(body(0)->vel, body(1)->vel), 0, 1e-9);
}

TEST(a_blow_off_centre_spins_a_plank) {
    FOR_EACH_RATE(hz) {
        world_of(SPACE "loop hz=%g\ncircle pos=-1,0.3 radius=0.1 vel=5,0 mass=0.1" ELASTIC
                       "box size=0.2,2 mass=3" ELASTIC,
                 hz);
        run_for(0.5);
        const double inertia = 3 * (0.04 + 4) / 12;
        const double impulse = 2 * 5 / (10 + 1.0 / 3 + 0.09 / inertia);
        expect_near(body(1)->vel.x, impulse / 3, 1e-9);
        expect_near(body(1)->spin * RADIANS_PER_DEGREE, -0.3 * impulse / inertia, 1e-9);
    }
}

TEST(a_box_that_lands_flat_bounces_flat) {
    world_of("box pos=5,5 size=2,1 bounce=1");
    expect_near(worst_energy_change(20), 0, 1e-9);
    expect_near(body(0)->pose.angle, 0, 1e-6);
}

TEST(friction_at_a_bounce_sets_a_ball_rolling) {
    world_of("world friction=1\ncircle pos=5,3 vel=3,0 bounce=0.7 friction=1");
    run_for(1);
    expect_near(body(0)->vel.x, 2, 1e-9);
    expect_near(body(0)->spin * RADIANS_PER_DEGREE, -4, 1e-9);
}

TEST(a_row_passes_on_as_many_balls_as_hit_it) {
    FOR_EACH_RATE(hz) {
        FOR_EACH(spacing, 1, 1.001, 1.05) {
            world_of(
                "world friction=0 size=60,5\nloop hz=%g\ncircle grid=2x1 pos=20,0.5 vel=3,0" ELASTIC
                "circle grid=6x1 pos=23.03,0.5 spacing=%g" ELASTIC,
                hz, spacing);
            run_for(2);
            for (BodyIndex i = 0; i < 8; i++) {
                expect_near(body(i)->vel.x, i < 6 ? 0 : 3, 1e-3);
            }
        }
    }
}

/* A block of 100^n times the mass makes as many collisions as pi has to n places, and leaves with
 * nearly all of the energy. */
TEST(a_light_block_turns_a_heavy_one_round) {
    world_of("world gravity=0,0\nbox pos=2,5 mass=1" ELASTIC
             "box pos=5,5 mass=10000 vel=-1,0" ELASTIC);
    run_for(8);
    expect_near(body(1)->vel.x, cos(2 * 157 * atan(0.01) - PI), 1e-6);
}

TEST(every_pair_of_shapes_keeps_energy_and_momentum) {
    for (size_t a = 0; a < COUNT_OF(shapes); a++) {
        for (size_t b = 0; b < COUNT_OF(shapes); b++) {
            FOR_EACH(speed, 2, 300) {
                World *const world = world_of(SPACE "%s vel=%g,0 angle=70 spin=40" ELASTIC
                                                    "%s pos=3,0.1 angle=100 spin=-25" ELASTIC,
                                              shapes[a], speed, shapes[b]);
                const Momentum before = world_momentum(world);
                const double start = energy();
                run_for(3);
                expect_true(vec_length(body(1)->vel) > speed / 100);
                expect_near(energy() / start, 1, 1e-6);
                expect_near(world_momentum(world).linear.x / before.linear.x, 1, 1e-9);
                expect_near(world_momentum(world).angular, before.angular, 1e-6 * speed);
            }
        }
    }
}

TEST(a_tumbling_body_of_any_shape_keeps_its_energy) {
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        FOR_EACH(hz, 12, 60, 500) {
            world_of("world size=6,8\nloop hz=%g\n%s pos=3,4 vel=3,0 angle=20 spin=100" ELASTIC, hz,
                     shapes[i]);
            const double start = energy();
            expect_near(worst_energy_change(20) / start, 0, 2e-3);
        }
    }
}

TEST(a_gas_of_mixed_shapes_keeps_its_energy) {
    FOR_EACH(gravity, 0, 5) {
        Text source = {0};
        text_format(&source, "world size=14,14 gravity=0,-%g\n", gravity);
        for (size_t i = 0; i < COUNT_OF(shapes); i++) {
            text_format(&source, "%s grid=6x1 pos=2,%zu spacing=2 vel-spread=8" ELASTIC, shapes[i],
                        2 + 2 * i);
        }
        world_of_text(source);
        const double start = energy();
        expect_near(worst_energy_change(20) / start, 0, 2e-3);
    }
}

TEST(a_gas_keeps_its_energy_across_edges_that_wrap) {
    world_of("world size=8,6 gravity=0,0 walls=wrap\ncircle grid=6x4 pos=1,1 spacing=1.2 "
             "radius=0.4 vel-spread=5" ELASTIC);
    const double start = energy();
    for (int i = 0; i < 600; i++) {
        tick();
        for (BodyIndex a = 0; a < 24; a++) {
            for (BodyIndex b = 0; b < a; b++) {
                const Vec2 apart = vec_sub(body(a)->pose.pos, body(b)->pose.pos);
                expect_true(hypot(remainder(apart.x, 8), remainder(apart.y, 6)) > 0.799);
            }
        }
    }
    expect_near(energy() / start, 1, 1e-6);
}

TEST(nothing_fast_crosses_a_line) {
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        FOR_EACH(speed, 20, 160, 1000, 30000) {
            FOR_EACH(bounce, 0, 1) {
                world_of("world gravity=0,0\nsegment from=20,0 to=20,20\n%s pos=5,10 vel=%g,7 "
                         "spin=3000 bounce=%g",
                         shapes[i], speed, bounce);
                for (int left = 60; left > 0; left--) {
                    tick();
                    expect_near(body(1)->pose.pos.x, 10, 10);
                    expect_near(body(1)->pose.pos.y, 10, 10);
                }
            }
        }
    }
}

TEST(a_body_that_is_struck_does_not_cross_a_wall_either) {
    FOR_EACH(bounce, 0, 0.5, 1) {
        world_of("world gravity=0,0\nsegment from=20,0 to=20,20\ncircle pos=19,10 radius=0.05 "
                 "mass=0.01 bounce=%g\ncircle pos=5,10 vel=700,0 mass=100",
                 bounce);
        for (int left = 60; left > 0; left--) {
            tick();
            expect_true(body(1)->pose.pos.x < 20 && body(2)->pose.pos.x < 20);
        }
    }
}

TEST(a_spinning_blade_hits_what_is_in_its_way) {
    FOR_EACH(spin, 500, 7200, 30000) {
        world_of(SPACE
                 "box size=4,0.02 type=kinematic spin=%g\ncircle pos=0,1.5 radius=0.05" ELASTIC,
                 spin);
        run_for(0.5);
        expect_near(vec_length(body(1)->vel),
                    2 * spin * RADIANS_PER_DEGREE * sqrt(1.5 * 1.5 - 0.06 * 0.06), 1e-4 * spin);
    }
}

TEST(a_near_miss_changes_nothing) {
    FOR_EACH(speed, 3, 10, 120, 5000) {
        FOR_EACH(bounce, 0, 1) {
            world_of(SPACE "circle pos=2.4,0.603 type=static\nbox pos=4,-0.603 type=static\ncircle "
                           "vel=%g,0 radius=0.1 bounce=%g",
                     speed, bounce);
            run_for(2);
            expect_near(body(2)->vel.x, speed, 0);
            expect_near(body(2)->vel.y, 0, 0);
        }
    }
}

TEST(without_ccd_only_an_overlap_counts) {
    FOR_EACH(hz, 4, 60) {
        world_of("world gravity=0,0 walls=none ccd=off\nloop hz=%g\ncircle vel=5,0 radius=0.1 "
                 "bounce=1\nbox pos=5.5,0 size=0.1,4 type=static",
                 hz);
        run_for(3);
        expect_near(body(0)->vel.x, hz == 4 ? 5 : -5, 1e-9);
    }
}

#define LANDING "world walls=floor\nbox pos=0,%g size=8,4 vel=0,-12 mass=%g bounce=%g\n"

/* Each scene is its own mirror image. */
TEST(a_square_landing_stays_square) {
    static const char *const supports[] = {
        "box pos=-3,0.5 grid=2x1 spacing=6 mass=1", "circle pos=-3,0.5 grid=3x1 spacing=3 mass=1",
        "box pos=-3,0.25 size=1,0.5 grid=2x2 spacing=6,0.5 mass=1",
        "circle pos=-3,0.5 grid=2x1 spacing=6 type=static",
        "box pos=-4.5,0.5 grid=10x1 spacing=1 type=static"};
    for (size_t i = 0; i < COUNT_OF(supports); i++) {
        FOR_EACH(mass, 10, 400, 10000) {
            FOR_EACH(bounce, 0, 0.5) {
                world_of(LANDING "%s", 4.0, mass, bounce, supports[i]);
                for (int left = ticks_in(0.5); left > 0; left--) {
                    tick();
                    expect_near(body(0)->vel.x, 0, 0.05);
                    expect_near(body(0)->pose.angle, 0, 0.1);
                }
                expect_near(bounce == 0 ? body(0)->pose.pos.y : 3, 3, 0.05);
            }
        }
    }
}

TEST(a_square_landing_bounces_as_on_one_support) {
    FOR_EACH(bounce, 0.3, 1) {
        world_of(LANDING "world gravity=0,0\nbox pos=-3,0.5 grid=2x1 spacing=6 type=static", 4.0,
                 5.0, bounce);
        run_for(0.5);
        expect_near(body(0)->vel.y, 12 * bounce, 1e-6);
        expect_near(body(0)->spin, 0, 1e-6);
    }
}

/* Energy and momentum leave one answer that is its own mirror image. */
TEST(a_ball_that_meets_two_at_once_comes_back_at_a_fifth_of_its_speed) {
    world_of(SPACE "circle pos=-2,0 vel=5,0 bounce=1 friction=0\n"
                   "circle pos=0,-0.5 grid=1x2 spacing=1 bounce=1 friction=0");
    run_for(1);
    expect_near(vec_distance(body(0)->vel, (Vec2){-1, 0}), 0, 1e-6);
    expect_near(vec_distance(body(2)->vel, (Vec2){3, sqrt(3)}), 0, 1e-6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_elastic_ball_is_where_its_parabolas_put_it),
        cmocka_unit_test(a_bounce_keeps_its_share_of_the_speed_at_any_size),
        cmocka_unit_test(a_lossy_ball_comes_to_rest),
        cmocka_unit_test(a_high_rate_keeps_a_bounce_of_half_a_millimetre),
        cmocka_unit_test(unequal_masses_meet_head_on),
        cmocka_unit_test(a_glancing_blow_sends_equal_balls_off_at_right_angles),
        cmocka_unit_test(a_blow_off_centre_spins_a_plank),
        cmocka_unit_test(a_box_that_lands_flat_bounces_flat),
        cmocka_unit_test(friction_at_a_bounce_sets_a_ball_rolling),
        cmocka_unit_test(a_row_passes_on_as_many_balls_as_hit_it),
        cmocka_unit_test(a_light_block_turns_a_heavy_one_round),
        cmocka_unit_test(every_pair_of_shapes_keeps_energy_and_momentum),
        cmocka_unit_test(a_tumbling_body_of_any_shape_keeps_its_energy),
        cmocka_unit_test(a_gas_of_mixed_shapes_keeps_its_energy),
        cmocka_unit_test(a_gas_keeps_its_energy_across_edges_that_wrap),
        cmocka_unit_test(nothing_fast_crosses_a_line),
        cmocka_unit_test(a_body_that_is_struck_does_not_cross_a_wall_either),
        cmocka_unit_test(a_spinning_blade_hits_what_is_in_its_way),
        cmocka_unit_test(a_near_miss_changes_nothing),
        cmocka_unit_test(without_ccd_only_an_overlap_counts),
        cmocka_unit_test(a_square_landing_stays_square),
        cmocka_unit_test(a_square_landing_bounces_as_on_one_support),
        cmocka_unit_test(a_ball_that_meets_two_at_once_comes_back_at_a_fifth_of_its_speed),
    };
    return cmocka_run_group_tests(tests, NULL, fixture_end);
}
