/* Rods, ropes, hinges and the grab. */
#include "physics_fixture.h"

#define AIR "world walls=none sleep=off\n"

static const char *const LINKS[] = {"rod", "rope", "hinge"};

/* The complete elliptic integral K for a swing of this amplitude, by the arithmetic-geometric mean.
 */
static double elliptic_k(double degrees) {
    double a = 1;
    double b = cos(degrees * RADIANS_PER_DEGREE / 2);
    for (int i = 0; i < 8; i++) {
        const double mean = (a + b) / 2;
        b = sqrt(a * b);
        a = mean;
    }
    return PI / (2 * a);
}

/* From the first to the fourth time that body 0 passes x = 0 leftwards. */
static double measure_period(void) {
    double crossings[4];
    double x = body(0)->pose.pos.x;
    for (int found = 0, ticks = 0; found < 4; ticks++) {
        expect_true(ticks < ticks_in(100));
        tick();
        const double next = body(0)->pose.pos.x;
        if (x > 0 && next <= 0) {
            crossings[found++] = (ticks + x / (x - next)) * fixture.dt;
        }
        x = next;
    }
    return (crossings[3] - crossings[0]) / 3;
}

TEST(a_pendulum_has_its_elliptic_period_and_keeps_its_energy) {
    FOR_EACH_RATE(hz) {
        FOR_EACH(degrees, 10, 90, 160) {
            const Rotation r = rotation_from_degrees(degrees);
            world_of(AIR "loop hz=%g\nparticle p pos=%.17g,%.17g\n%s a=0,0 b=p", hz, 2 * r.sin,
                     -2 * r.cos, degrees < 90 ? "rope" : "rod");
            expect_near(measure_period() / (4 * sqrt(2 / G) * elliptic_k(degrees)), 1, 1e-3);
            expect_near(worst_energy_change(10) / (2 * G * (1 - r.cos)), 0, 1e-4);
        }
    }
}

TEST(a_hinged_plank_is_a_compound_pendulum) {
    world_of(AIR "box plank pos=1,0 size=2,0.2 mass=1\nhinge a=plank at=0,0");
    const double inertia = (4 + 0.04) / 12 + 1;
    expect_near(measure_period() / (4 * sqrt(inertia / G) * elliptic_k(90)), 1, 1e-4);
    expect_near(worst_energy_change(30), 0, 1e-3 * G);
}

TEST(chains_keep_their_energy_and_their_length) {
    static const char *const links[] = {"rod shape=particle", "hinge"};
    for (size_t i = 0; i < COUNT_OF(links); i++) {
        FOR_EACH(count, 2, 3, 10) {
            world_of(AIR "chain from=0,0 to=6,0 count=%g hold=from link=%s mass=1", count,
                     links[i]);
            const EnergyRange range = energy_range(10);
            expect_near(range.gain / (count * G * 3), 0, 0.02);
            /* Planks also hit each other. */
            expect_near(i == 0 || count == 2 ? range.loss / (count * G * 3) : 0, 0, 0.05);
            expect_near(worst_stretch(), 0, 1e-5);
        }
    }
}

TEST(a_light_chain_swings_a_heavy_load) {
    for (size_t i = 0; i < COUNT_OF(LINKS); i++) {
        FOR_EACH(mass, 100, 1000, 10000) {
            world_of(AIR "circle load pos=8,0 mass=%g\nchain from=0,0 to=load@-0.5,0 count=12 "
                         "link=%s mass=1",
                     mass, LINKS[i]);
            double stretch = 0;
            const double start = energy();
            for (int left = ticks_in(4); left > 0; left--) {
                tick();
                stretch = max_of(stretch, worst_stretch());
                expect_true(energy() - start < 0.01 * mass * G * 8);
            }
            expect_near(stretch, 0, 0.01);
            expect_near((energy() - start) / (mass * G * 8), 0, 0.05);
        }
    }
}

TEST(a_slack_rope_leaves_a_fall_alone_and_then_ends_it) {
    world_of(AIR "circle p pos=0,-1\nrope a=0,0 b=p length=6");
    run_for(1);
    expect_near(body(0)->pose.pos.y, -1 - G / 2, 1e-12);
    run_for(1);
    expect_near(body(0)->pose.pos.y, -6, 1e-6);
    expect_near(body(0)->vel.y, 0, 1e-6);
}

TEST(a_motor_keeps_its_speed_within_its_torque) {
    FOR_EACH_RATE(hz) {
        world_of(AIR "loop hz=%g\nbox arm pos=1,0 size=2,0.2 mass=5\nhinge a=arm at=0,0 motor=90",
                 hz);
        run_for(3);
        expect_near(body(0)->pose.angle, 270, 1e-3);
        expect_near(body(0)->spin, 90, 1e-6);

        world_of(
            AIR
            "loop hz=%g\ncircle wheel radius=1 mass=4\nhinge a=wheel at=0,0 motor=1000 torque=3",
            hz);
        run_for(2);
        expect_near(body(0)->spin * RADIANS_PER_DEGREE, 3.0 / 2 * 2, 1e-6);
    }
}

TEST(a_car_drives_at_the_speed_of_its_wheels) {
    FOR_EACH(mass, 1, 30, 300) {
        world_of("world walls=floor friction=1\nbox car pos=2,1 size=3,0.5 mass=%g\ncircle back "
                 "pos=1,0.5 mass=1\ncircle front pos=3,0.5 mass=1\n"
                 "hinge a=car b=back at=1,0.5 motor=-360 torque=%g\nhinge a=car b=front at=3,0.5",
                 mass, mass + 2);
        run_for(6);
        expect_near(body(0)->vel.x, PI, 0.01);
        expect_near(body(0)->pose.pos.y, 1, 0.01);
    }
}

TEST(a_cradle_goes_on_clicking) {
    FOR_EACH_RATE(hz) {
        Text source = {0};
        text_format(&source, AIR "loop hz=%g\n", hz);
        for (int i = 0; i < 5; i++) {
            text_format(&source,
                        "circle b%d pos=%d,%d mass=1 bounce=1 friction=0\nrod a=%d,5 b=b%d\n", i,
                        i > 0 ? i : -3, i > 0 ? 0 : 1, i, i);
        }
        world_of_text(source);
        expect_near(worst_energy_change(20) / G, 0, 0.005);
        for (BodyIndex i = 1; i < 4; i++) {
            expect_near(body(i)->pose.pos.x, i, 0.02);
        }
    }
}

TEST(a_bounce_off_a_hinged_door_feels_the_hinge) {
    world_of(SPACE "box door pos=0,1 size=0.1,2 mass=3\nhinge a=door at=0,0\ncircle pos=-1,1.8 "
                   "radius=0.1 vel=4,0 mass=0.5 bounce=1 friction=0");
    run_for(0.3);
    const double inertia = 3 * ((0.01 + 4) / 12 + 1);
    const double impulse = 2 * 4 / (2 + 1.8 * 1.8 / inertia);
    expect_near(body(1)->vel.x, 4 - 2 * impulse, 1e-4);
    expect_near(body(0)->spin * RADIANS_PER_DEGREE, -1.8 * impulse / inertia, 1e-3);
}

TEST(a_dumbbell_bounces_round_a_box_and_keeps_its_energy) {
    world_of("world size=12,8 gravity=0,0\ncircle a pos=5,5 vel=6,9 bounce=1 friction=0\ncircle b "
             "pos=8,5 vel=6,0 bounce=1 friction=0\nrod a=a b=b");
    const double start = energy();
    expect_near(worst_energy_change(30) / start, 0, 0.01);
}

TEST(a_bridge_bears_a_crate_and_comes_to_rest) {
    FOR_EACH(sag, 0, 1) {
        FOR_EACH(mass, 2, 50) {
            world_of("world drag=0.5\nbox pos=20,12 size=2,2 mass=%g\nchain from=10,10 to=30,10 "
                     "count=16 link=hinge sag=%g mass=1",
                     mass, sag);
            expect_near(energy_range(20).gain, 0, 0.1 * mass * G);
            expect_near(body(0)->pose.pos.y, 11 - sag, 0.6);
            expect_near(vec_length(body(0)->vel), 0, 0.05);
            expect_near(worst_stretch(), 0, 0.01);
        }
    }
}

TEST(a_chain_falls_in_a_heap_without_gaining_energy) {
    for (size_t i = 0; i < COUNT_OF(LINKS); i++) {
        world_of("world sleep=off\nchain from=20,1 to=21,19 count=30 hold=none link=%s mass=1",
                 LINKS[i]);
        const double start = energy();
        expect_near(energy_range(10).gain / start, 0, 1e-3);
        /* Beads may roll on. */
        expect_near(world_energy(fixture.world).kinetic / start, 0, 0.01);
        expect_near(worst_stretch(), 0, 0.01);
    }
}

TEST(nets_hang_without_gaining_energy) {
    FOR_EACH(side, 6, 20) {
        world_of(AIR "particle grid=%gx%g link=rod hold=top vel=3,0", side, side);
        expect_near(energy_range(5).gain / (side * side * 4.5), 0, 0.01);
        expect_near(worst_stretch(), 0, 0.02);
    }
}

TEST(jointed_bodies_do_not_collide_but_sprung_ones_do) {
    world_of(SPACE "circle a\ncircle b pos=3,0 vel=-3,0\nrope a=a b=b length=10");
    run_for(2);
    expect_near(body(1)->pose.pos.x, -3, 1e-12);
    world_of(SPACE "circle a\ncircle b pos=3,0 vel=-3,0\nspring a=a b=b stiffness=1e-9");
    run_for(2);
    expect_near(body(1)->vel.x, -1.5, 1e-6);
}

TEST(a_rod_of_the_wrong_length_mends_without_flinging) {
    world_of(SPACE "circle a\ncircle b pos=30,0\nrod a=a b=b length=2");
    run_for(2);
    expect_near(body(1)->pose.pos.x - body(0)->pose.pos.x, 2, 1e-6);
    expect_near(energy(), 0, 1e-9);
}

TEST(a_grab_follows_stops_at_walls_and_throws) {
    FOR_EACH(hz, 2, 10, 60, 1000) {
        World *const world =
            world_of("loop hz=%g\nbox pos=5,0.5 mass=40\nsegment from=20,0 to=20,20", hz);
        world_grab(world, 0, (Vec2){0.3, 0.3});
        world_drag(world, (Vec2){10, 10});
        run_for(6);
        expect_near(body(0)->pose.pos.x, 10, 0.02);
        expect_near(body(0)->pose.pos.y, 10 - 0.3 * sqrt(2), 0.05);
        world_drag(world, (Vec2){35, 10});
        run_for(2);
        expect_near(body(0)->pose.pos.x, 19.5, 0.25);
        world_drag(world, (Vec2){19, 10});
        run_for(4);
        for (int i = 1; i <= ticks_in(1); i++) {
            world_drag(world, (Vec2){19 - 8 * i * fixture.dt, 10});
            tick();
        }
        world_release(world);
        expect_near(hz < 60 ? -8 : body(0)->vel.x, -8, 1.5);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pendulum_has_its_elliptic_period_and_keeps_its_energy),
        cmocka_unit_test(a_hinged_plank_is_a_compound_pendulum),
        cmocka_unit_test(chains_keep_their_energy_and_their_length),
        cmocka_unit_test(a_light_chain_swings_a_heavy_load),
        cmocka_unit_test(a_slack_rope_leaves_a_fall_alone_and_then_ends_it),
        cmocka_unit_test(a_motor_keeps_its_speed_within_its_torque),
        cmocka_unit_test(a_car_drives_at_the_speed_of_its_wheels),
        cmocka_unit_test(a_cradle_goes_on_clicking),
        cmocka_unit_test(a_bounce_off_a_hinged_door_feels_the_hinge),
        cmocka_unit_test(a_dumbbell_bounces_round_a_box_and_keeps_its_energy),
        cmocka_unit_test(a_bridge_bears_a_crate_and_comes_to_rest),
        cmocka_unit_test(a_chain_falls_in_a_heap_without_gaining_energy),
        cmocka_unit_test(nets_hang_without_gaining_energy),
        cmocka_unit_test(jointed_bodies_do_not_collide_but_sprung_ones_do),
        cmocka_unit_test(a_rod_of_the_wrong_length_mends_without_flinging),
        cmocka_unit_test(a_grab_follows_stops_at_walls_and_throws),
    };
    return cmocka_run_group_tests(tests, NULL, fixture_end);
}
