/* No crowd uses up what another island needs, however near it is. */
#include "physics_fixture.h"

#define FLOOR "world walls=floor\n"
/* More than the budget for refinement, and touching nothing. */
#define CROWD "\nbox pos=8,0.5 grid=1200x1 spacing=1.5"

TEST(a_chain_keeps_its_length_beside_a_crowd) {
    world_of(FLOOR "circle load pos=5,30 radius=0.2 mass=200\nchain from=-5,30 to=load count=16 "
                   "radius=0.1 mass=0.1" CROWD " vel=0,20");
    for (int left = ticks_in(2); left > 0; left--) {
        tick();
        expect_true(vec_distance(body(0)->pose.pos, (Vec2){-5, 30}) < 10.01);
    }
}

TEST(a_load_sinks_as_far_beside_a_crowd_as_alone) {
    static const char stack[] = FLOOR "world sleep=off\nbox pos=0.1,1.5 mass=100\nbox pos=0,0.5";
    world_of("%s", stack);
    run_for(1);
    const Vec2 alone = body(0)->pose.pos;
    expect_near(alone.y, 1.5, 0.005);
    world_of("%s" CROWD, stack);
    run_for(1);
    expect_near(vec_distance(body(0)->pose.pos, alone), 0, 1e-9);
}

/* Each of the hundred loads goes on as a region of its own, and those are no groups. */
TEST(a_late_body_is_alone_however_many_islands_are_refined_far_away) {
    static const char near[] =
        FLOOR "world sleep=off\nbox pos=-500,0.5\nbox pos=-500,1.5 mass=100\n"
              "emitter q shape=box pos=-900,2 angle=20 delay=1s rate=1 count=1";
    double places[2];
    for (int has_crowd = 0; has_crowd < 2; has_crowd++) {
        world_of("%s%s", near,
                 has_crowd ? "\nbox grid=100x1 spacing=3 pos=0,0.5\n"
                             "box grid=100x1 spacing=3 pos=0,1.5 mass=100\n"
                             "box grid=1500x1 spacing=1.5 pos=300,0.5"
                           : "");
        run_for(3);
        places[has_crowd] = body(world_body_count(fixture.world) - 1)->pose.pos.x;
    }
    expect_near(places[0], -900, 1);
    assert_true(places[0] == places[1]);
}

/* A row needs most of a pool of impacts. */
TEST(copies_of_an_experiment_agree) {
    enum { LENGTH = 7, COPIES = 30 };
    static const char rows[] =
        SPACE "circle pos=0,0 vel=6,0 bounce=0.5 friction=0 grid=1x%d spacing=3\n"
              "circle pos=3,0 bounce=0.5 friction=0 grid=%dx%d spacing=1,3";
    world_of(rows, 1, LENGTH, 1);
    run_for(1);
    const double alone = body(0)->vel.x;
    world_of(rows, COPIES, LENGTH, COPIES);
    run_for(1);
    for (BodyIndex i = 0; i < COPIES; i++) {
        expect_near(body(i)->vel.x, alone, 1e-12);
    }
}

TEST(bodies_from_far_apart_still_meet) {
    FOR_EACH(hz, 2, 60) {
        FOR_EACH(speed, 200, 20000) {
            world_of(SPACE "loop hz=%g\ncircle vel=%g,0 bounce=1\ncircle pos=303,0 vel=-30,0", hz,
                     speed);
            run_for(2);
            expect_near(body(0)->vel.x, -30, 1e-6);
            expect_near(body(1)->vel.x, speed, 1e-6);
        }
    }
}

/* The shot strikes a ball, which reaches the lower box within the same slice. */
TEST(a_blow_crosses_into_an_island_with_other_substeps) {
    world_of(FLOOR "world friction=0\nbox pos=0,0.5 mass=1 friction=0\nbox pos=0,1.5 mass=100 "
                   "friction=0\ncircle pos=-3,0.4 radius=0.4 mass=1 bounce=1 friction=0\n"
                   "circle shot pos=-6,0.4 radius=0.4 mass=1 friction=0" CROWD);
    run_for(0.3);
    world_set_velocity(fixture.world, 3, (Vec2){300, 0});
    tick();
    expect_true(body(0)->vel.x > 250);
    expect_true(body(2)->pose.pos.x < body(0)->pose.pos.x);
    expect_near(world_momentum(fixture.world).linear.x, 300, 1e-6);
}

/* Each pair is a region, in which the ball sticks to the sleeper and shares its momentum. */
TEST(sleepers_in_many_regions_wake_in_one_tick) {
    enum { COPIES = 20 };
    world_of(SPACE "box pos=0,0 grid=1x%d spacing=500 mass=3\n"
                   "circle pos=-9.03,0 grid=1x%d spacing=500 mass=1 vel=8,0",
             COPIES, COPIES);
    run_for(1);
    expect_true(body(0)->asleep && body(COPIES - 1)->asleep);
    run_for(1);
    for (BodyIndex i = 0; i < COPIES; i++) {
        expect_near(body(i)->vel.x, 2, 1e-6);
        expect_near(body(i)->pose.pos.x, 2 * (2 - 8.03 / 8), 1e-3);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_chain_keeps_its_length_beside_a_crowd),
        cmocka_unit_test(a_load_sinks_as_far_beside_a_crowd_as_alone),
        cmocka_unit_test(a_late_body_is_alone_however_many_islands_are_refined_far_away),
        cmocka_unit_test(copies_of_an_experiment_agree),

        cmocka_unit_test(bodies_from_far_apart_still_meet),
        cmocka_unit_test(a_blow_crosses_into_an_island_with_other_substeps),
        cmocka_unit_test(sleepers_in_many_regions_wake_in_one_tick),
    };
    return cmocka_run_group_tests(tests, NULL, fixture_end);
}
