/* The loads that gauges measure in links, against statics. Gauging changes no result. */
#include "physics_fixture.h"

/* Builds the fixture's world again, with its links gauged. */
static void gauge(const char *text) {
    world_of("%s", text);
    World *const world = world_create(world_def(fixture.world));
    world_gauge_links(world);
    for (size_t i = 0; i < fixture.scene->bodies.count; i++) {
        world_add_body(world, &fixture.scene->bodies.items[i]);
    }
    for (size_t i = 0; i < fixture.scene->links.count; i++) {
        world_add_link(world, &fixture.scene->links.items[i]);
    }
    world_destroy(fixture.world);
    fixture.world = world;
}

static LinkLoad load_on(int32_t link) {
    return world_link_gauge(fixture.world, link).latest;
}

TEST(each_kind_of_link_bears_the_weight_that_hangs_from_it) {
    static const char *const links[] = {"rod a=5,15 b=w",
                                        "rope a=5,15 b=w",
                                        "hinge a=w at=5,12",
                                        "weld a=top b=w",
                                        "spring a=5,15 b=w stiffness=500 damping=60",
                                        "rod a=5,15 b=w break=1e6",
                                        "slider a=w axis=1,0"};
    for (size_t i = 0; i < COUNT_OF(links); i++) {
        char text[200];
        snprintf(text, sizeof text, "box w pos=5,10 mass=3\nbox top pos=5,18 type=static\n%s",
                 links[i]);
        gauge(text);
        run_for(3);
        expect_near(load_on(0).force, 3 * G, 0.01 * G);
    }
}

TEST(a_link_between_static_bodies_has_no_load) {
    gauge("box w pos=5,10 mass=3\nrod r a=5,15 b=w\n");
    run_for(3);
    const uint32_t name = fixture.scene->links.items[0].name.number;
    expect_near(world_link_load(fixture.world, name).force, 3 * G, 0.01 * G);
    world_set_pinned(fixture.world, 0, true);
    run_for(0.1);
    expect_near(world_link_load(fixture.world, name).force, 0, 1e-9);
    expect_near(load_on(0).force, 0, 1e-9);
}

TEST(each_rod_of_a_chain_bears_all_that_is_below_it) {
    gauge("world size=40,40\nparticle last pos=5,5 mass=2\n"
          "chain c from=5,35 to=last count=19 shape=particle mass=2\n");
    run_for(1);
    for (int32_t i = 0; i < 20; i++) {
        expect_near(load_on(i).force, (20 - i) * 2 * G, 0.02 * G * (20 - i));
    }
}

TEST(a_held_hinge_bears_the_moment_of_its_beam) {
    gauge("box beam pos=8,10 size=1,1 mass=2\nbox post pos=5,10 type=static\n"
          "hinge a=post b=beam at=5,10 motor=0\n");
    run_for(1);
    expect_near(load_on(0).torque, 2 * G * 3, 0.6);
}

/* Let go from the horizontal, a pendulum pulls with three times its weight at the bottom. */
TEST(the_peak_of_a_pendulum_is_three_times_its_weight) {
    gauge("particle p pos=15,15 mass=2\nrod a=10,15 b=p\n");
    run_for(2);
    expect_near(world_link_gauge(fixture.world, 0).peak.force, 3 * 2 * G, 0.6);
}

/* Fills freed memory with NaNs, so that a load read from an unset number shows. */
static void dirty_the_heap(void) {
    void *volatile blocks[200];
    for (size_t i = 0; i < COUNT_OF(blocks); i++) {
        blocks[i] = memset(memory_alloc(i + 1, 64), 0xff, (i + 1) * 64);
    }
    for (size_t i = 0; i < COUNT_OF(blocks); i++) {
        free(blocks[i]);
    }
}

/* The rod stops 2 kg from 10 m/s within one substep of 1/240 s. */
TEST(an_impact_counts_as_a_force_for_one_substep) {
    gauge(SPACE "circle bob pos=5,10 bounce=0\ncircle ball pos=5,5 vel=0,10 mass=2 bounce=0\n"
                "rod a=5,15 b=bob\n");
    dirty_the_heap();
    run_for(1);
    expect_near(world_link_gauge(fixture.world, 0).peak.force, 2 * 10 * 240, 48);
}

TEST(a_broken_link_keeps_the_force_that_broke_it) {
    gauge("box w pos=5,10 mass=3\nrod a=5,15 b=w break=20\n");
    run_for(0.1);
    size_t count = 0;
    const FormerLink *const former = world_former_links(fixture.world, &count);
    assert_int_equal(count, 1);
    expect_true(former->has_broken);
    expect_near(former->gauge.latest.force, 3 * G, 0.1);
}

TEST(gauging_changes_no_result) {
    static const char text[] =
        "chain plank from=4,8 to=36,8 count=16 link=hinge sag=2 mass=6 break=30000\n"
        "circle pos=20,15 mass=200\nchain c from=3,19 to=9,19 count=6\n"
        "circle s pos=30,15\nspring a=31,19 b=s stiffness=20\n";
    world_of("%s", text);
    run_for(3);
    const uint64_t plain = world_hash(fixture.world);
    gauge(text);
    run_for(3);
    assert_int_equal(world_hash(fixture.world), plain);
}

/* The rod holds the bob still, so the ball rebounds as from a wall. */
TEST(a_strength_that_is_not_reached_leaves_a_bounce_whole) {
    gauge(SPACE "circle bob pos=5,10 bounce=0.5\ncircle ball pos=5,5 vel=0,10 mass=2 bounce=0.5\n"
                "rod a=5,15 b=bob break=1e6\n");
    run_for(1);
    expect_near(body(1)->vel.y, -0.5 * 10, 0.05);
}

/* The bounce would need 1.5 * 2 kg * 10 m/s in 1/240 s, which is 7200 N. Without the rod, the ball
 * and the bob share that momentum as free bodies do. */
TEST(an_impact_breaks_a_link_at_the_same_force_at_any_rate) {
    static const int rates[] = {10, 60, 144, 1000};
    for (size_t i = 0; i < 2 * COUNT_OF(rates); i++) {
        const bool holds = i % 2;
        world_of(SPACE "loop hz=%d\ncircle bob pos=5,10 mass=1 bounce=0.5\n"
                       "circle ball pos=5,5 vel=0,10 mass=2 bounce=0.5\nrod a=5,15 b=bob break=%d",
                 rates[i / 2], holds ? 7300 : 7100);
        run_for(0.6);
        assert_int_equal(world_link_count(fixture.world), holds);
        expect_near(body(0)->vel.y, holds ? 0 : 1.5 * 10 * 2 / 3, 0.05);
    }
}

/* Runs a scene whose last line is a link's, and returns the greatest peak. 0 is no strength. */
static double peak_with_strength(const char *scene, double strength) {
    char text[400];
    snprintf(text, sizeof text,
             strength > 0 ? "world measure-links=on\n%s break=%g" : "world measure-links=on\n%s",
             scene, strength);
    gauge(text);
    run_for(3);
    double peak = 0;
    for (int32_t i = 0; i < world_link_count(fixture.world); i++) {
        peak = fmax(peak, world_link_gauge(fixture.world, i).peak.force);
    }
    return peak;
}

TEST(a_measured_peak_is_the_strength_that_a_link_needs) {
    static const char *const scenes[] = {
        "circle pos=20,15 mass=200\nchain plank from=4,8 to=36,8 count=16 link=hinge sag=2 mass=6",
        "box frame pos=10,9 size=6,1 angle=20\ncircle wheel pos=8,8\nhinge a=frame b=wheel at=8,8",
        "circle b pos=5,10 bounce=1\ncircle pos=5,5 vel=0,20 mass=10 bounce=1\nrod a=5,15 b=b",
        "circle weight pos=12,14 mass=9\nrope a=10,15 b=weight length=6"};
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        const double peak = peak_with_strength(scenes[i], 0);
        const uint64_t hash = world_hash(fixture.world);
        const int32_t links = world_link_count(fixture.world);
        peak_with_strength(scenes[i], 1.01 * peak);
        assert_int_equal(world_hash(fixture.world), hash);
        peak_with_strength(scenes[i], 0.99 * peak);
        expect_true(world_link_count(fixture.world) < links);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kind_of_link_bears_the_weight_that_hangs_from_it),
        cmocka_unit_test(a_link_between_static_bodies_has_no_load),
        cmocka_unit_test(each_rod_of_a_chain_bears_all_that_is_below_it),
        cmocka_unit_test(a_held_hinge_bears_the_moment_of_its_beam),
        cmocka_unit_test(the_peak_of_a_pendulum_is_three_times_its_weight),
        cmocka_unit_test(an_impact_counts_as_a_force_for_one_substep),
        cmocka_unit_test(a_broken_link_keeps_the_force_that_broke_it),
        cmocka_unit_test(gauging_changes_no_result),
        cmocka_unit_test(a_strength_that_is_not_reached_leaves_a_bounce_whole),
        cmocka_unit_test(an_impact_breaks_a_link_at_the_same_force_at_any_rate),
        cmocka_unit_test(a_measured_peak_is_the_strength_that_a_link_needs),
    };
    return cmocka_run_group_tests(tests, NULL, fixture_end);
}
