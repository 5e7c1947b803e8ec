/* The integrators and the forces that they step. */
#include "physics/force/barnes_hut.h"
#include "physics_fixture.h"
#include "ticklab/base/random.h"

static const char *const methods[] = {"euler", "semi-implicit", "verlet", "rk4"};

typedef struct {
    double x, v;
} Phase;

/* A spring of 9 N/m and 0.5 N s/m on 2 kg, with a drag of 0.1 and a gravity of -3. */
static double accel(double x, double v) {
    return (-9 * x - 0.5 * v) / 2 - 0.1 * v - 3;
}

static Phase textbook_step(Integrator method, Phase p, double dt) {
    const double a = accel(p.x, p.v);
    if (method == INTEGRATOR_EULER) {
        return (Phase){p.x + p.v * dt, p.v + a * dt};
    }
    if (method == INTEGRATOR_SEMI_IMPLICIT) {
        return (Phase){p.x + (p.v + a * dt) * dt, p.v + a * dt};
    }
    const double v2 = p.v + a * dt / 2;
    if (method == INTEGRATOR_VERLET) {
        return (Phase){p.x + v2 * dt, v2 + accel(p.x + v2 * dt, v2) * dt / 2};
    }
    const double a2 = accel(p.x + p.v * dt / 2, v2);
    const double v3 = p.v + a2 * dt / 2;
    const double a3 = accel(p.x + v2 * dt / 2, v3);
    const double v4 = p.v + a3 * dt;
    const double a4 = accel(p.x + v3 * dt, v4);
    return (Phase){p.x + (p.v + 2 * v2 + 2 * v3 + v4) * dt / 6,
                   p.v + (a + 2 * a2 + 2 * a3 + a4) * dt / 6};
}

/* The circle passes close by a wall, and a stack keeps the solver busy. */
TEST(a_body_without_impulses_gets_the_textbook_result) {
    for (Integrator method = 0; method <= INTEGRATOR_RK4; method++) {
        FOR_EACH(hz, 7, 60, 1000) {
            world_of("world origin=-30,-0.501 size=60,9 gravity=-3,0 drag=0.1 integrator=%s\nloop "
                     "hz=%g\ncircle p pos=1,0 mass=2\n"
                     "spring a=0,0 b=p length=0 stiffness=9 damping=0.5\nbox grid=3x1 pos=-29.5,4",
                     methods[method], hz);
            Phase wanted = {1, 0};
            for (int left = ticks_in(2); left > 0; left--) {
                tick();
                wanted = textbook_step(method, wanted, fixture.dt);
            }
            expect_near(body(0)->pose.pos.x, wanted.x, 1e-12);
            expect_near(body(0)->vel.x, wanted.v, 1e-12);
        }
    }
}

TEST(every_method_lets_a_body_land_and_rest) {
    for (size_t i = 0; i < COUNT_OF(methods); i++) {
        FOR_EACH(hz, 10, 60) {
            world_of(
                "world sleep=off integrator=%s\nloop hz=%g\nbox pos=5,5\ncircle pos=9,5 bounce=0.4",
                methods[i], hz);
            for (int left = ticks_in(8); left > 0; left--) {
                tick();
                expect_true(body(0)->pose.pos.y > 0.49 && body(1)->pose.pos.y > 0.49);
            }
            expect_near(energy(), G * 0.5 * (1 + PI / 4), 0.01);
        }
    }
}

TEST(a_spring_on_a_floor_is_stepped_stably_unless_by_euler) {
    for (Integrator method = 0; method <= INTEGRATOR_RK4; method++) {
        world_of("world integrator=%s\nbox p pos=21,0.5 mass=1 friction=0\nspring a=20,0.5 b=p "
                 "length=0 stiffness=20",
                 methods[method]);
        const double change = worst_energy_change(10) / 10;
        expect_true(method == INTEGRATOR_EULER ? change > 1 : change < 0.01);
    }
}

TEST(a_spring_off_centre_keeps_energy_and_angular_momentum) {
    World *const world = world_of(SPACE "box a size=2,1 spin=50\nbox b pos=6,1 vel=0,1\nspring "
                                        "a=a@1,0.5 b=b@-0.5,0 stiffness=3 length=4");
    const double angular = world_momentum(world).angular;
    const double start = energy();
    expect_near(worst_energy_change(10) / start, 0, 5e-3);
    expect_near(world_momentum(world).angular, angular, 1e-6);
}

TEST(two_stars_orbit_in_the_time_that_kepler_gives) {
    world_of("world gravity=0,0 walls=none attraction=2\nparticle pos=-1,0 vel=0,%.17g "
             "mass=3\nparticle pos=3,0 vel=0,%.17g mass=1",
             -sqrt(2) / 4, 3 * sqrt(2) / 4);
    expect_near(energy(), -2.0 * 3 / (2 * 4), 1e-12);
    fixture.dt = 2 * PI * sqrt(64.0 / (2 * 4)) / 2000;
    run_for(2000 * fixture.dt);
    expect_near(vec_distance(body(1)->pose.pos, (Vec2){3, 0}), 0, 1e-3);
}

TEST(a_static_body_attracts_only_if_given_a_mass) {
    world_of(
        "world gravity=0,0 walls=none attraction=1 softening=4 integrator=euler\nparticle\ncircle "
        "pos=3,0 mass=125 type=static\ncircle pos=0,3 type=static");
    expect_near(world_energy(fixture.world).attraction, -25, 1e-12);
    tick();
    expect_near(body(0)->vel.x / fixture.dt, 3, 1e-12);
    expect_near(body(0)->vel.y, 0, 0);
}

TEST(barnes_and_hut_come_near_the_exact_sums) {
    enum { COUNT = 3000, ROOM = COUNT + QUAD };
    static double columns[7][ROOM];
    Random random = {1};
    for (int i = 0; i < COUNT; i++) {
        const double spread = i % 3 == 0 ? 5 : 100;
        columns[0][i] = random_between(&random, -spread, spread);
        columns[1][i] = random_between(&random, -spread, spread);
        columns[2][i] = random_between(&random, 1, 3);
    }
    const Masses exact = {columns[0], columns[1], columns[2], columns[3],
                          columns[4], COUNT,      100,        0.25};
    const Masses rough = {columns[0], columns[1], columns[2], columns[5],
                          columns[6], COUNT,      100,        0.25};
    kernels_in_use()->sum_pulls(&exact);
    barnes_hut_sum_pulls(&rough);
    double error = 0;
    double size = 0;
    for (int i = 100; i < COUNT; i++) {
        error += hypot(rough.pull_x[i] - exact.pull_x[i], rough.pull_y[i] - exact.pull_y[i]);
        size += hypot(exact.pull_x[i], exact.pull_y[i]);
    }
    assert_near(error / size, 0, 0.02);
    assert_near(barnes_hut_sum_binding(&rough) / kernels_in_use()->sum_binding(&exact), 1, 0.01);
}

/* Each mass of one heap is pulled by m / r^2 of the other, and not at all by its own. */
TEST(two_heaps_pull_as_two_masses) {
    enum { HEAP = MOST_EXACT_ATTRACTORS };
    world_of(SPACE "world attraction=1 integrator=euler\nparticle grid=%dx1 spacing=0 pos=0.5,0\n"
                   "particle grid=%dx1 spacing=0 pos=64.5,0 mass=2",
             HEAP, HEAP);
    tick();
    for (BodyIndex i = 0; i < HEAP; i++) {
        expect_near(body(i)->vel.x / fixture.dt, 2.0 * HEAP / (64 * 64), 1e-9);
        expect_near(body(HEAP + i)->vel.x / fixture.dt, -1.0 * HEAP / (64 * 64), 1e-9);
    }
}

/* The mean of these positions is not exact. If the tree took the heap to have a size, each mass
 * would visit all others. Each pair has an energy of -G m^2 / softening. */
TEST(the_energy_of_a_great_heap_is_that_of_its_pairs) {
    const double count = 100000;
    world_of(SPACE "world attraction=1 softening=2\nparticle grid=%gx1 spacing=0 pos=0.1,0.3 "
                   "mass=0.7",
             count);
    expect_near(energy() / (count * (count - 1) / 2), -0.7 * 0.7 / 2, 1e-9);
}

TEST(a_body_that_sleeps_against_the_ceiling_falls_when_its_force_ends) {
    FOR_EACH(clears_all, 0, 1) {
        World *const world = world_of("box pos=5,19.5 mass=1");
        world_set_force(world, 0, (Vec2){0, 2 * G});
        run_for(2);
        expect_true(body(0)->asleep);
        if (clears_all != 0) {
            world_clear_forces(world);
        } else {
            world_set_force(world, 0, (Vec2){0, 0});
        }
        run_for(1);
        expect_near(body(0)->pose.pos.y, 19.5 - G / 2, 0.01);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_body_without_impulses_gets_the_textbook_result),
        cmocka_unit_test(every_method_lets_a_body_land_and_rest),
        cmocka_unit_test(a_spring_on_a_floor_is_stepped_stably_unless_by_euler),
        cmocka_unit_test(a_spring_off_centre_keeps_energy_and_angular_momentum),
        cmocka_unit_test(two_stars_orbit_in_the_time_that_kepler_gives),
        cmocka_unit_test(a_static_body_attracts_only_if_given_a_mass),
        cmocka_unit_test(barnes_and_hut_come_near_the_exact_sums),
        cmocka_unit_test(two_heaps_pull_as_two_masses),
        cmocka_unit_test(the_energy_of_a_great_heap_is_that_of_its_pairs),
        cmocka_unit_test(a_body_that_sleeps_against_the_ceiling_falls_when_its_force_ends),
    };
    return cmocka_run_group_tests(tests, NULL, fixture_end);
}
