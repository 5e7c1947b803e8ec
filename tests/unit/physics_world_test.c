/* Changing and reading a world, and what it does at its limits. */
#include "physics_fixture.h"
#include "ticklab/base/hash.h"

static double inertia_per_mass(const char *shape) {
    World *const world = world_of(SPACE "%s type=dynamic spin=%.17g", shape, DEGREES_PER_RADIAN);
    return 2 * world_energy(world).rotational / body(0)->mass;
}

TEST(shapes_have_the_masses_and_moments_of_the_tables) {
    expect_near(inertia_per_mass("circle radius=2 density=3"), 2, 1e-12);
    expect_near(body(0)->mass, 12 * PI, 1e-12);
    expect_near(inertia_per_mass("box size=3,4"), 25.0 / 12, 1e-12);
    expect_near(inertia_per_mass("polygon points=0,0,3,0,0,4"), (9 + 16 + 25) / 36.0, 1e-12);
    expect_near(body(0)->mass, 6, 1e-12);
    expect_near(inertia_per_mass("segment from=0,0 to=3,4"), 25.0 / 12, 1e-12);
    expect_near(body(0)->mass, 5, 1e-12);
    /* A square of side 2, and two half discs. */
    expect_near(inertia_per_mass("segment from=0,0 to=2,0 radius=1"),
                (8.0 / 3 + 1.5 * PI + 8.0 / 3) / (4 + PI), 1e-12);
}

TEST(the_hash_reads_the_six_numbers_of_each_body) {
    const World *const world =
        world_of("circle pos=1,2 angle=3 vel=4,5 spin=6\nbox pos=7,8 type=static");
    uint64_t hash = HASH_START;
    for (int i = 1; i <= 12; i++) {
        hash = hash_double(hash, i <= 8 ? i : 0);
    }
    assert_int_equal(world_hash(world), hash);
}

TEST(an_emitter_keeps_its_rate_and_its_bodies_their_lives) {
    FOR_EACH_RATE(hz) {
        world_of(SPACE "loop hz=%g\nemitter shape=particle rate=4 delay=1 life=2 count=20", hz);
        run_for(1);
        expect_near(world_body_count(fixture.world), 0, 0);
        tick();
        expect_near(last_body()->name.number, 1, 0);
        run_for(3);
        expect_near(last_body()->name.number, 13, 0);
        expect_near(body(0)->name.number, 6, 0);
        run_for(5);
        expect_near(world_body_count(fixture.world), 0, 0);
    }
}

TEST(removing_a_body_takes_its_links_and_keeps_the_order) {
    World *const world = world_of("circle a pos=2,9\ncircle b pos=4,9\nbox c pos=6,9\nrod a=a "
                                  "b=b\nrod a=b b=c\nspring a=c b=6,12 stiffness=5");
    const BodyRef c = {body(2)->name, 2};
    world_grab(world, 2, (Vec2){0, 0});
    tick();
    world_remove_body(world, 0);
    world_sweep(world);
    assert_int_equal(world_find(world, c), 1);
    assert_int_equal(world_grabbed(world).body, 1);
    assert_int_equal(world_link_count(world), 2);
    assert_int_equal(world_link(world, 0).b, 1);
    run_for(1);
    expect_near(vec_distance(body(0)->pose.pos, body(1)->pose.pos), 2, 1e-6);
    world_remove_body(world, 1);
    assert_int_equal(world_find(world, c), NO_BODY);
    world_sweep(world);
    assert_int_equal(world_grabbed(world).body, NO_BODY);
    assert_int_equal(world_link_count(world), 0);
}

TEST(bodies_are_found_by_name_whatever_their_hints) {
    enum { COUNT = 300 };
    World *const world = world_of("world walls=none\ncircle b grid=30x10 spacing=2");
    BodyRef refs[COUNT];
    for (BodyIndex i = 0; i < COUNT; i++) {
        refs[i] = (BodyRef){body(i)->name, i * 7 % COUNT};
    }
    for (BodyIndex i = 0; i < COUNT; i += 3) {
        world_remove_body(world, world_find(world, refs[i]));
    }
    world_sweep(world);
    for (BodyIndex i = 0; i < COUNT; i++) {
        assert_int_equal(world_find(world, refs[i]), i % 3 == 0 ? NO_BODY : i - i / 3 - 1);
    }
}

TEST(a_wrap_snaps_and_takes_linked_bodies_across_together) {
    world_of("world size=10,10 gravity=0,0 walls=wrap\nloop hz=1\ncircle pos=9,1 vel=3,0\ncircle a "
             "pos=6,5 vel=2,0\ncircle b pos=9,5 vel=2,0\nrod a=a b=b");
    tick();
    expect_near(body(0)->pose.pos.x, 2, 1e-12);
    expect_near(body(0)->prev.pos.x, 2, 1e-12);
    expect_near(body(0)->unsnapped.x, 9, 0);
    expect_near(body(2)->pose.pos.x, 11, 1e-9);
    tick();
    expect_near(body(1)->pose.pos.x, 0, 1e-9);
    expect_near(body(2)->pose.pos.x, 3, 1e-9);
}

TEST(a_shape_knows_its_distance_from_a_point) {
    world_of("box size=6,2\ncircle pos=9,9\nsegment from=-2,0 to=2,0 radius=1");
    expect_near(shape_distance(&body(0)->shape, (Vec2){6, 5}), 5, 1e-12);
    assert_true(shape_distance(&body(0)->shape, (Vec2){2.9, 0}) <= 0);
    expect_near(shape_distance(&body(1)->shape, (Vec2){0, 2}), 1.5, 1e-12);
    expect_near(shape_distance(&body(2)->shape, (Vec2){1, -3}), 2, 1e-12);
}

TEST(a_blast_fades_with_distance) {
    world_blast(world_of(SPACE "circle pos=0,1\ncircle pos=-3,0\ncircle pos=5,0"), (Vec2){0, 0}, 4,
                8);
    expect_near(body(0)->vel.y, 6, 1e-12);
    expect_near(body(1)->vel.x, -2, 1e-12);
    expect_near(body(2)->vel.x, 0, 0);
}

TEST(walls_can_move_in_mid_run) {
    World *const world = world_of("circle pos=5,0.5");
    run_for(2);
    WorldDef def = *world_def(world);
    def.origin.y = -3;
    world_configure(world, &def);
    run_for(2);
    expect_near(body(0)->pose.pos.y, -2.5, 1e-3);
}

TEST(a_blow_up_names_its_body_and_leaves_numbers) {
    World *const world = world_of("world walls=none\ncircle pos=0,50\nbox p pos=1,0\nspring a=0,0 "
                                  "b=p@0.1,0.2 length=0 stiffness=1e9");
    run_for(1);
    assert_int_equal(world_status(world).condition, WORLD_BLOWN_UP);
    assert_true(body_name_equal(world_status(world).culprit, body(1)->name));
    assert_true(isfinite(energy()) && fabs(body(1)->pose.pos.x) <= BLOW_UP_SIZE);
}

TEST(an_explosion_in_a_closed_box_stays_in_it) {
    world_of(
        "world integrator=euler\nbox grid=5x4 pos=5,5 link=spring stiffness=1e9 pos-spread=0.1");
    run_for(0.2);
    assert_true(isfinite(energy()));
    for (BodyIndex i = 0; i < 20; i++) {
        expect_near(body(i)->pose.pos.x, 20, 20);
        expect_near(body(i)->pose.pos.y, 10, 10);
    }
}

TEST(steps_of_any_length_leave_bodies_in_their_box) {
    World *const world = world_of("box grid=2x3 pos=5,0.5\ncircle scatter=5 vel-spread=9 "
                                  "bounce=0.9\nchain from=20,15 to=26,15 count=4 hold=from");
    const double start = energy();
    for (int round = 0; round < 2; round++) {
        FOR_EACH(dt, 1e-9, 0.016, 1e-6, 0.25, 1e-9, 1e-9, 0.02, 7200, 1e-4, 3) {
            tick_world(world, dt);
            assert_int_equal(world_status(world).condition, WORLD_SOUND);
            expect_true(energy() < 1.001 * start);
            for (BodyIndex i = 0; i < world_body_count(world); i++) {
                expect_near(body(i)->pose.pos.x, 20, 20);
                expect_near(body(i)->pose.pos.y, 10, 10);
            }
        }
    }
}

TEST(a_tower_stands_through_uneven_steps) {
    World *const world = world_of("world sleep=off\nbox grid=1x12 pos=5,0.5");
    for (int round = 0; round < 200; round++) {
        FOR_EACH(dt, 1.0 / 60, 1.0 / 300, 2e-6, 1.0 / 144) {
            tick_world(world, dt);
        }
    }
    expect_near(vec_distance(last_body()->pose.pos, (Vec2){5, 11.5}), 0, 0.02);
}

TEST(passing_a_limit_stops_the_world) {
    World *world = world_of("circle grid=2100x1 spacing=1e-6 pos=5,5");
    tick();
    assert_int_equal(world_status(world).condition, WORLD_TOO_MANY_CONTACTS);
    world = world_of("circle grid=30x1 spacing=1e-6 pos=5,5");
    world_limit_contacts(world, 30 * 29 / 2 - 1);
    tick();
    assert_int_equal(world_status(world).condition, WORLD_TOO_MANY_CONTACTS);
    world = world_of("emitter shape=particle rate=1e6");
    run_for(0.5);
    assert_int_equal(world_status(world).condition, WORLD_TOO_MANY_BODIES);
    assert_int_equal(world_body_count(world), MAX_BODIES);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shapes_have_the_masses_and_moments_of_the_tables),
        cmocka_unit_test(the_hash_reads_the_six_numbers_of_each_body),
        cmocka_unit_test(an_emitter_keeps_its_rate_and_its_bodies_their_lives),
        cmocka_unit_test(removing_a_body_takes_its_links_and_keeps_the_order),
        cmocka_unit_test(bodies_are_found_by_name_whatever_their_hints),
        cmocka_unit_test(a_wrap_snaps_and_takes_linked_bodies_across_together),
        cmocka_unit_test(a_shape_knows_its_distance_from_a_point),
        cmocka_unit_test(a_blast_fades_with_distance),
        cmocka_unit_test(walls_can_move_in_mid_run),
        cmocka_unit_test(a_blow_up_names_its_body_and_leaves_numbers),
        cmocka_unit_test(an_explosion_in_a_closed_box_stays_in_it),
        cmocka_unit_test(steps_of_any_length_leave_bodies_in_their_box),
        cmocka_unit_test(a_tower_stands_through_uneven_steps),
        cmocka_unit_test(passing_a_limit_stops_the_world),
    };
    return cmocka_run_group_tests(tests, NULL, fixture_end);
}
