/* What rules ask of a world: touches, rays, sums and the loads of links. */
#include "physics_fixture.h"
#include "ticklab/base/random.h"

static bool touches_anything(BodyIndex index) {
    return world_touching_any(fixture.world, index, NULL);
}

TEST(a_body_touches_only_what_it_can_collide_with) {
    static const struct {
        const char *others;
        bool touches;
    } cases[] = {
        {"circle b pos=1,0", true},
        {"circle b pos=1.1,0", false},
        {"circle b pos=1,0 type=static", true},
        {"circle b pos=1,0 group=g", false},
        {"circle b pos=1,0 group=other", true},
        {"particle b", false},
        {"circle b pos=1,0\nhinge a=a b=b at=0.5,0", false},
        {"circle b pos=1,0\nrope a=a b=b", false},
        {"circle b pos=1,0\nspring a=a b=b stiffness=1", true},
        {"circle b pos=1,0\ncircle c pos=9,0\nweld a=a b=c\nweld a=b b=c", false},
        {"circle b pos=1,0\ncircle c pos=9,0\nweld a=a b=c\nhinge a=b b=c at=5,0", false},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        world_of(SPACE "circle a group=g\n%s", cases[i].others);
        expect_true(touches_anything(0) == cases[i].touches);
        tick();
        expect_true(touches_anything(0) == cases[i].touches);
    }
    world_of("box plate pos=5,0.5 type=static\nbox pos=6,0.5 type=static\ncircle pos=5,3");
    expect_true(!touches_anything(0) && world_touching(fixture.world, 0, 1));
    run_for(1);
    expect_true(touches_anything(0));
}

static double ray(double x, double y, double dx, double dy) {
    return world_ray(fixture.world, (Vec2){x, y}, (Vec2){dx, dy});
}

TEST(a_ray_meets_each_shape_where_geometry_says) {
    static const struct {
        const char *body;
        double distance;
    } cases[] = {
        {"circle pos=5,0.6 radius=1", 4.2},
        {"box pos=5,0 size=2,2", 4},
        {"box pos=5,0 size=2,2 angle=45", 5 - 1.4142135623730951},
        {"polygon points=3,-1,5,1,5,-1", 4},
        {"segment from=2,-1 to=4,3", 2.5},
        {"segment from=7,0 to=3,0", 3},
        {"segment from=3,-1 to=3,1 radius=0.5", 2.5},
        {"segment from=3,0.3 to=9,0.3 radius=0.5", 2.6},
        {"circle radius=2\nparticle pos=3,0\ncircle pos=9,0\ncircle pos=7,0", 6.5},
        {"box pos=0.499,0", 0},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        world_of(SPACE "%s", cases[i].body);
        FOR_EACH(length, 1e-200, 3, 1e200) {
            expect_near(ray(0, 0, length, 0), cases[i].distance, 1e-12);
        }
        expect_true(isinf(ray(0, 0, -1, 0)) && isinf(ray(0, 0, 0, 0)) && isinf(ray(0, 9, 1, 0)));
    }
    world_of("world size=40,20");
    expect_near(ray(10, 6, 3, -4), 7.5, 1e-12);
}

static void assert_same_as_a_copy(const World *world, Random *random) {
    World *const copy = world_copy(world);
    assert_near(world_energy(world).total, world_energy(copy).total, 0);
    assert_near(world_momentum(world).angular, world_momentum(copy).angular, 0);
    for (int i = 0; i < 10; i++) {
        const Vec2 origin = {(double)(random_next(random) % 4000) / 100, 1 + i};
        const Rotation aim = rotation_from_degrees(random_between(random, 0, 360));
        const Vec2 direction = {aim.cos, aim.sin};
        assert_true(world_ray(world, origin, direction) == world_ray(copy, origin, direction));
    }
    world_destroy(copy);
}

static void assert_same_as_a_search_of_all(const World *world) {
    static uint32_t all[1000];
    double kinetic = 0;
    for (BodyIndex a = 0; a < world_body_count(world); a++) {
        bool touches = false;
        for (BodyIndex b = 0; b < world_body_count(world); b++) {
            touches = touches || world_touching(world, a, b);
        }
        assert_true(world_touching_any(world, a, &(Crowd){all, COUNT_OF(all), 0}) == touches);
        const Body *const of = &world_bodies(world)[a];
        kinetic += of->type == BODY_DYNAMIC ? of->mass * vec_dot(of->vel, of->vel) / 2 : 0;
    }
    assert_near(world_energy(world).kinetic, kinetic, 1e-12 * kinetic);
}

static void change_a_body(World *world, Random *random) {
    const BodyIndex index = (BodyIndex)(random_next(random) % (uint64_t)world_body_count(world));
    const Vec2 place = {(double)(random_next(random) % 39), 1 + index % 17};
    switch (random_next(random) % 16) {
    case 0:
        world_remove_body(world, index);
        world_sweep(world);
        break;
    case 1:
        world_set_pinned(world, index, index % 2);
        break;
    case 2:
        world_emit(world, 0);
        break;
    case 3:
        world_teleport(world, index, place);
        break;
    default:
        world_set_velocity(world, index, vec_scale(place, 0.1));
        break;
    }
}

/* The answers come from trees that are kept up to date piece by piece. */
TEST(answers_do_not_depend_on_what_was_asked_before) {
    static const char *const walls[] = {"box", "wrap"};
    Random random = {7};
    for (size_t i = 0; i < COUNT_OF(walls); i++) {
        World *const world = world_of(
            "world walls=%s\ncircle scatter=50 bounce=0.5\nbox scatter=30\nparticle scatter=9\n"
            "segment from=3,2 to=30,5\nbox pos=9,9 type=kinematic spin=50 size=6,1\n"
            "emitter e rate=4 life=2s pos=20,18\ncircle p pos=33,15\nspring a=p b=30,19 "
            "stiffness=9",
            walls[i]);
        world_keep_hit_events(world);
        for (int step = 0; step < 900; step++) {
            if (step % 300 < 100 && step % 2) {
                assert_same_as_a_copy(world, &random);
                change_a_body(world, &random);
            }
            if (random_next(&random) % 3 == 0) {
                assert_same_as_a_copy(world, &random);
                assert_same_as_a_search_of_all(world);
            }
            tick();
        }
    }
}

static LinkLoad load(void) {
    return world_link_load(fixture.world, 1);
}

TEST(a_link_bears_what_statics_says_awake_and_asleep) {
    static const struct {
        const char *link;
        double force, torque;
    } cases[] = {
        {"rope it a=b b=5,9", 3 * G, 0},
        {"spring it a=b b=5,9 stiffness=900 damping=60", 3 * G, 0},
        {"hinge it a=b at=3,5 motor=0", 3 * G, 6 * G},
        {"hinge it a=b at=3,5 range=0,9", 3 * G, 6 * G},
        {"slider it a=b axis=1,1 motor=0", 3 * G, 0},
        {"weld it a=b\ncircle c pos=8,5 mass=1\nweld a=b b=c", 4 * G, 3 * G},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        FOR_EACH_RATE(hz) {
            if (hz < 60 && i == 1) {
                continue; /* The spring is too stiff for these rates. */
            }
            world_of("loop hz=%g\ncircle b pos=5,5 mass=3\n%s", hz, cases[i].link);
            for (int round = 0; round < 2; round++) {
                run_for(round == 0 ? 0.7 : 5);
                expect_near(load().force, cases[i].force, 0.01 * cases[i].force);
                expect_near(load().torque, cases[i].torque, 0.01 * cases[i].force);
            }
        }
    }
}

TEST(the_links_of_a_net_bear_its_weight) {
    Text text = {0};
    text_add(&text, "world walls=none\ncircle n grid=12x12 spacing=1 radius=0.2 mass=1 link=rod\n");
    for (int i = 0; i < 12; i++) {
        text_format(&text, "rod it a=n_%d b=%d,12\n", 133 + i, i);
    }
    world_of_text(text);
    run_for(2);
    expect_near(load().force, 12 * G, 0.01 * 12 * G);
}

/* Newton's second law, summed over the ticks, for a jerk and for an impact. */
TEST(a_links_force_accounts_for_the_momentum_that_it_takes) {
    static const char *const scenes[] = {
        "circle b vel=7,0 mass=2\nrope it a=b b=-1,0 length=2.03",
        "circle b mass=2\ncircle pos=3.1,0 vel=-7,0 mass=1\nrod it a=b b=-2,0",
        "circle b mass=2\ncircle pos=3.1,0 vel=-7,0 mass=1 bounce=0.5\nrod it a=b b=-2,0",
    };
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        const World *const world = world_of(SPACE "%s", scenes[i]);
        const double before = world_momentum(world).linear.x;
        double impulse = 0;
        for (int step = 0; step < 40; step++) {
            tick();
            impulse += load().force * fixture.dt;
        }
        expect_near(impulse, fabs(world_momentum(world).linear.x - before), 0.05);
        expect_true(impulse > 6.9);
    }
}

TEST(a_link_breaks_just_past_its_torque) {
    static const char *const links[] = {"hinge a=b at=3,5 motor=0", "hinge a=b at=3,5 range=0,9"};
    for (size_t i = 0; i < COUNT_OF(links); i++) {
        FOR_EACH(share, 0.97, 1.1) {
            world_of("circle b pos=5,5 mass=3\n%s break-torque=%g", links[i], share * 6 * G);
            run_for(1);
            expect_near(world_link_count(fixture.world), share > 1, 0);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_body_touches_only_what_it_can_collide_with),
        cmocka_unit_test(a_ray_meets_each_shape_where_geometry_says),
        cmocka_unit_test(answers_do_not_depend_on_what_was_asked_before),
        cmocka_unit_test(a_link_bears_what_statics_says_awake_and_asleep),
        cmocka_unit_test(the_links_of_a_net_bear_its_weight),
        cmocka_unit_test(a_links_force_accounts_for_the_momentum_that_it_takes),
        cmocka_unit_test(a_link_breaks_just_past_its_torque),
    };
    return cmocka_run_group_tests(tests, NULL, fixture_end);
}
