/* Long chains, and chains under great loads. */
#include "physics_fixture.h"

#define AIR "world walls=none sleep=off\n"

static const char *const LINKS[] = {"rod", "rope", "hinge"};

/* Body 0 is the load. Planks of 1 m and 2 kg lie level on either side of x = 0, each hinged to the
 * last with these keys; the first is hinged to the world, and so is the last if `both_ends`. */
static void world_of_planks(const char *load, int count, const char *keys, bool both_ends) {
    Text source = {0};
    text_format(&source, AIR "%s\nbox k pos=%g,0 size=1,0.2 mass=2 grid=%dx1 spacing=1\n", load,
                0.5 - count / 2.0, count);
    text_format(&source, "hinge a=k_1 at=%g,0 %s\n", -count / 2.0, keys);
    for (int i = 1; i < count; i++) {
        text_format(&source, "hinge a=k_%d b=k_%d at=%g,0 %s\n", i, i + 1, i - count / 2.0, keys);
    }
    if (both_ends) {
        text_format(&source, "hinge a=k_%d at=%g,0 %s\n", count, count / 2.0, keys);
    }
    world_of_text(source);
}

/* The joints stay shut and body 0 above the plank that is nearest to it. */
static void expect_load_borne(double seconds, double clearance) {
    for (int left = ticks_in(seconds); left > 0; left--) {
        tick();
        expect_near(worst_stretch(), 0, 0.005);
        const int planks = world_body_count(fixture.world) - 1;
        const Body *const under = body(1 + (int)floor(body(0)->pose.pos.x + planks / 2.0));
        expect_true(body(0)->pose.pos.y > under->pose.pos.y + clearance);
    }
}

TEST(a_long_bridge_with_friction_or_motors_bears_its_load) {
    static const char *const hinges[] = {"motor=0 torque=1", "motor=20 torque=30"};
    for (size_t i = 0; i < COUNT_OF(hinges); i++) {
        FOR_EACH(count, 40, 300) {
            world_of_planks("box pos=0.2,1.5 mass=20", (int)count, hinges[i], true);
            expect_load_borne(1.5, 0.55);
            expect_near(body(0)->pose.pos.y, 0.6, 0.015 * count);
        }
    }
}

TEST(nothing_heavy_or_fast_goes_through_a_bridge) {
    static const char *const loads[] = {"box pos=0.2,1 vel=0,-15 mass=3000",
                                        "circle pos=0.2,3 vel=0,-80 mass=10",
                                        "circle pos=0.2,1 vel=0,-12 mass=400 bounce=0.7"};
    for (size_t i = 0; i < COUNT_OF(loads); i++) {
        FOR_EACH(count, 12, 100) {
            world_of_planks(loads[i], (int)count, "", true);
            const double start = energy();
            expect_load_borne(0.7, 0.3);
            expect_true(energy() < start);
        }
    }
}

/* The hinge at the wall bears the torque of the whole beam, and the others less. */
TEST(a_long_beam_holds_up_to_the_torque_of_its_hinges) {
    enum { PLANKS = 70 };
    const double needed = 2 * PLANKS * G * PLANKS / 2;
    FOR_EACH(share, 1.2, 0.8) {
        char keys[40];
        snprintf(keys, sizeof keys, "motor=0 torque=%g", share * needed);
        world_of_planks("particle type=static", PLANKS, keys, false);
        run_for(1);
        const double inertia = 2.0 * PLANKS * PLANKS * PLANKS / 3;
        const double fall = max_of(1 - share, 0) * needed / inertia / 2 * PLANKS;
        expect_near(-last_body()->pose.pos.y, fall, 0.15 + 0.1 * fall);
    }
}

TEST(a_thousand_links_hold_a_heavy_load) {
    for (size_t i = 0; i < COUNT_OF(LINKS); i++) {
        world_of(AIR "circle load pos=0,-250.5 vel=3,-5 mass=2000\n"
                     "chain from=0,0 to=load@0,0.5 count=1000 link=%s mass=0.1",
                 LINKS[i]);
        expect_near(energy_range(0.5).gain, 0, 0.1 * 2000 * G);
        expect_near(vec_length(body(0)->pose.pos), 250.5, 0.1);
    }
}

/* The chain is so light that the load is a pendulum, at its lowest after a quarter of its period.
 * Backward Euler takes up to (a h)^2 from each kilogram in a substep, and a stays below 2 g. */
TEST(a_long_chain_swings_with_little_loss) {
    for (size_t i = 0; i < COUNT_OF(LINKS); i++) {
        world_of(AIR "circle load pos=10,0 mass=1000\n"
                     "chain from=0,0 to=load@-0.5,0 count=80 link=%s mass=0.01",
                 LINKS[i]);
        const double quarter = 1.8540746773 * sqrt(10 / G);
        expect_near(worst_energy_change(quarter) / 1000, 0, 4 * G * G * quarter / 240);
        expect_near(vec_distance(body(0)->pose.pos, (Vec2){0, -10}), 0, 0.15);
    }
}

TEST(weights_do_not_pull_a_chain_through_a_peg) {
    for (size_t i = 0; i < COUNT_OF(LINKS); i++) {
        FOR_EACH(count, 30, 80) {
            world_of(AIR "circle l pos=-6.5,0 mass=500\ncircle r pos=6.5,0 mass=500\nchain "
                         "from=l@0.5,0 to=r@-0.5,0 count=%g link=%s mass=0.1\n"
                         "circle pos=0,-2.2 radius=2 type=static",
                     count, LINKS[i]);
            for (int left = ticks_in(2); left > 0; left--) {
                tick();
                for (BodyIndex link = 2; link < 2 + count; link++) {
                    expect_true(vec_distance(body(link)->pose.pos, last_body()->pose.pos) > 1.98);
                }
            }
        }
    }
}

TEST(a_crate_on_a_long_bridge_slides_by_coulomb) {
    world_of_planks("box pos=0.3,0.6 size=3,1 vel=3,0 mass=5 friction=0.15", 64, "motor=0", true);
    run_for(0.5);
    expect_near(body(0)->vel.x, 3 - sqrt(0.15 * 0.6) * G * 0.5, 0.05);
    run_for(1);
    expect_near(body(0)->vel.x, 0, 1e-3);
}

TEST(a_heavy_chain_lands_on_light_boxes_without_gaining_energy) {
    FOR_EACH(mass, 1e3, 1e5) {
        world_of("world walls=floor\nchain from=0,8 to=16,8 count=64 hold=none mass=%g\n"
                 "box pos=1,0.5 grid=5x2 spacing=3.5,1 mass=1",
                 mass);
        const double start = energy();
        expect_near(energy_range(1.5).gain / start, 0, 0.01);
    }
}

TEST(a_long_chain_falls_in_a_heap_without_gaining_energy) {
    for (size_t i = 0; i < COUNT_OF(LINKS); i++) {
        world_of("chain from=20,1 to=21,19 count=70 hold=none link=%s mass=1", LINKS[i]);
        const double start = energy();
        expect_near(energy_range(3).gain / start, 0, 1e-3);
        expect_near(worst_stretch(), 0, 0.01);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_long_bridge_with_friction_or_motors_bears_its_load),
        cmocka_unit_test(nothing_heavy_or_fast_goes_through_a_bridge),
        cmocka_unit_test(a_long_beam_holds_up_to_the_torque_of_its_hinges),
        cmocka_unit_test(a_thousand_links_hold_a_heavy_load),
        cmocka_unit_test(a_long_chain_swings_with_little_loss),
        cmocka_unit_test(weights_do_not_pull_a_chain_through_a_peg),
        cmocka_unit_test(a_crate_on_a_long_bridge_slides_by_coulomb),
        cmocka_unit_test(a_heavy_chain_lands_on_light_boxes_without_gaining_energy),
        cmocka_unit_test(a_long_chain_falls_in_a_heap_without_gaining_energy),
    };
    return cmocka_run_group_tests(tests, NULL, fixture_end);
}
