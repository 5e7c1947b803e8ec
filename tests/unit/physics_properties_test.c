/* What must hold of any scene, tried on seeded random ones. */
#include "physics/shape.h"
#include "physics/simd/batches.h"
#include "physics_fixture.h"
#include "ticklab/base/random.h"

enum { SEEDS = 32 };

typedef struct {
    const char *world;
    bool joints, springs, scenery;
    const char *crowd; /* lines for bodies that come after the others, or NULL */
} Recipe;

static int pick(Random *random, int count) {
    return (int)(random_next(random) % (uint64_t)count);
}

static void add_number(Text *source, const char *before, Random *random, double low, double high) {
    text_format(source, "%s%.4f", before, random_between(random, low, high));
}

/* It fits in a circle of radius 1. */
static void add_shape(Text *source, Random *random, int index) {
    static const char *const keywords[] = {"circle", "box", "segment", "polygon"};
    const int kind = pick(random, 4);
    text_format(source, "%s b%d", keywords[kind], index);
    if (kind == 0) {
        add_number(source, " radius=", random, 0.1, 0.95);
    } else if (kind == 1) {
        add_number(source, " size=", random, 0.1, 1.4);
        add_number(source, ",", random, 0.3, 1.4);
    } else if (kind == 2) {
        add_number(source, " from=-0.6,0 to=0.6,0 radius=", random, 0.03, 0.35);
    } else {
        add_number(source, " points=-0.7,-0.5,0.7,-0.5,0.5,", random, 0, 0.4);
        add_number(source, ",-0.1,", random, 0.5, 0.9);
    }
}

/* To the body before. Every second one is a machine's part, and a third of all can break. */
static void add_joint(Text *source, Random *random, int kind, int body, Vec2 between) {
    static const char *const joints[2][3] = {
        {"rod", "rope", "hinge"}, {"weld", "slider axis=3,1 range=-0.5,1", "hinge range=-20,60"}};
    const int is_part = pick(random, 2);
    text_format(source, "\n%s a=b%d b=b%d", joints[is_part][kind], body - 1, body);
    if (kind == 2) {
        text_format(source, " at=%g,%g", between.x, between.y);
    } else if (!is_part) {
        text_add(source, "@0.05,0");
    }
    if (pick(random, 3) == 0) {
        add_number(source, " break=", random, 10, 2000);
    }
}

/* Bodies on a grid, so that none overlap. */
static World *random_world(uint64_t seed, Recipe recipe) {
    static const double bounces[] = {0, 0, 0.5, 0.9, 1};
    static const int rates[] = {10, 30, 60, 60, 200};
    Random random = {seed};
    Random parts = {~seed};
    Text source = {0};
    text_format(&source, "world size=12,12 %s\nloop hz=%d\n", recipe.world,
                rates[pick(&random, 5)]);
    const int count = 5 + pick(&random, 20);
    for (int i = 0; i < count; i++) {
        const bool fixed = recipe.scenery && pick(&random, 8) == 0;
        const int x = 2 + i % 5 * 2;
        const int y = 2 + i / 5 * 2;
        add_shape(&source, &random, i);
        text_format(&source, " pos=%d,%d bounce=%g type=%s", x, y, bounces[pick(&random, 5)],
                    fixed ? "static" : "dynamic");
        add_number(&source, " angle=", &random, 0, 360);
        add_number(&source, " friction=", &random, 0, 1);
        add_number(&source, " density=", &random, 0.5, 5);
        if (!fixed) {
            add_number(&source, " vel-spread=6 spin=", &random, -400, 400);
        }
        text_add(&source, recipe.joints && pick(&parts, 5) == 0 ? " group=g" : "");
        const int link = i % 5 > 0 ? pick(&random, 10) : 9;
        if (recipe.joints && link < 3) {
            add_joint(&source, &parts, link, i, (Vec2){x - 1, y});
        } else if (recipe.springs && link == 3) {
            text_format(&source, "\nspring a=b%d b=b%d stiffness=2 damping=0.1", i - 1, i);
        }
        text_add(&source, "\n");
    }
    text_add(&source, recipe.crowd ? recipe.crowd : "");
    return world_of_text(source);
}

TEST(momentum_is_kept) {
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        World *const world =
            random_world(seed, (Recipe){"gravity=0,0 walls=none attraction=3 softening=1", true,
                                        true, false, NULL});
        const Momentum before = world_momentum(world);
        run_for(2);
        expect_near(vec_distance(world_momentum(world).linear, before.linear), 0, 1e-9);
    }
}

/* The tolerance is a hundredth of the energy at the start, over the lowest that it has been. */
TEST(energy_does_not_grow_and_nothing_leaves_the_box) {
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        World *const world =
            random_world(seed, (Recipe){"", seed % 2 == 0, seed % 3 == 0, true, NULL});
        const double start = energy();
        double lowest = start;
        for (int left = ticks_in(4); left > 0; left--) {
            tick();
            expect_near(max_of(energy() - lowest, 0) / start, 0, 0.01);
            lowest = min_of(lowest, energy());
            for (BodyIndex i = 0; i < world_body_count(world); i++) {
                expect_near(body(i)->pose.pos.x, 6, 6);
                expect_near(body(i)->pose.pos.y, 6, 6);
            }
        }
    }
}

/* How deep a's corners, or its centre, reach into b. */
static double depth_into(const Body *a, const Body *b) {
    Vec2 corners[MAX_POLYGON_POINTS];
    double deepest = 0;
    for (int32_t i = shape_corners(&a->shape, corners); i-- > 0;) {
        const Vec2 point =
            vec_add(a->pose.pos, vec_rotate(corners[i], rotation_from_degrees(a->pose.angle)));
        const Vec2 local =
            vec_unrotate(vec_sub(point, b->pose.pos), rotation_from_degrees(b->pose.angle));
        deepest = max_of(deepest, a->shape.radius - shape_distance(&b->shape, local));
    }
    return deepest;
}

/* Contacts are soft, so a hard blow on a light body may sink in for a few ticks. */
TEST(bodies_stay_out_of_each_other) {
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        const World *const world = random_world(seed, (Recipe){"", false, false, true, NULL});
        for (int round = 0; round < 30; round++) {
            run_for(0.1);
            for (BodyIndex a = 0; a < world_body_count(world); a++) {
                for (BodyIndex b = 0; b < world_body_count(world); b++) {
                    expect_near(a == b ? 0 : depth_into(body(a), body(b)), 0, 0.1);
                }
            }
        }
    }
}

static bool has_pair(const World *world, Slot a, Slot b) {
    for (int32_t i = world->proxies.items[b].first_pair; i != END_OF_LIST;
         i = pair_next(&world->pairs.items[i], b)) {
        if (world->pairs.items[i].a == a) {
            return true;
        }
    }
    return false;
}

TEST(the_broad_phase_agrees_with_brute_force) {
    World *const world =
        world_of("world size=60,60 walls=none gravity=0,0\ncircle scatter=150 radius=0.02 "
                 "vel-spread=9 life=0.7\ncircle scatter=150 vel-spread=30 bounce=1\n"
                 "circle pos=90,30 radius=20 vel=-60,0\ncircle grid=5x5 pos=1e9,-1e9 "
                 "vel-spread=3\nemitter pos=30,30 rate=50 vel-spread=40 life=0.5");
    int touching = 0;
    for (int round = 0; round < 90; round++) {
        tick();
        for (Slot b = 1; b < slot_count(world); b++) {
            for (Slot a = 1; a < b; a++) {
                const Box p = world->proxies.items[a].bounds;
                const Box q = world->proxies.items[b].bounds;
                const bool bounds_meet = p.low.x < q.high.x && q.low.x < p.high.x &&
                                         p.low.y < q.high.y && q.low.y < p.high.y;
                const bool touch = vec_distance(body(a - 1)->pose.pos, body(b - 1)->pose.pos) <
                                   body(a - 1)->reach + body(b - 1)->reach;
                expect_true(!(bounds_meet || touch) || has_pair(world, a, b));
                touching += touch;
            }
        }
    }
    assert_true(touching > 100);
}

static void meddle(World *world, uint64_t seed) {
    Random random = {seed};
    const BodyIndex index = pick(&random, world_body_count(world));
    const Vec2 point = {1 + pick(&random, 10), 1 + pick(&random, 10)};
    BodyDef twin = fixture.scene->bodies.items[(size_t)index % fixture.scene->bodies.count];
    twin.pose.pos = point;
    WorldDef def = *world_def(world);
    def.integrator = (Integrator)pick(&random, 4);
    def.walls = pick(&random, 4) == 0 ? WALLS_WRAP : WALLS_BOX;
    def.ccd = pick(&random, 4) > 0;
    switch (pick(&random, 100)) {
    case 0:
        world_teleport(world, index, point);
        break;
    case 1:
        world_add_body(world, &twin);
        world_remove_body(world, index);
        world_sweep(world);
        break;
    case 2:
        world_set_pinned(world, index, world_bodies(world)[index].type == BODY_DYNAMIC);
        break;
    case 3:
        world_blast(world, point, 3, 10);
        break;
    case 4:
        world_grab(world, index, (Vec2){0.1, 0});
        world_drag(world, point);
        break;
    case 5:
        world_configure(world, &def);
        break;
    default:
        world_release(world);
    }
}

/* A copy works everything out anew, and the original only what has changed. */
TEST(keeping_up_with_changes_equals_starting_afresh) {
    static const char surroundings[] =
        "box pos=0.5,0.2 size=1,0.4 grid=12x1 type=static\nbox pos=300,0.5 grid=3x2\n"
        "emitter pos=6,11 rate=7 life=0.9 vel-spread=4 radius=0.2";
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        World *const world = random_world(seed, (Recipe){seed % 2 ? "walls=floor" : "",
                                                         seed % 3 == 0, false, true, surroundings});
        for (uint64_t round = 0; round < 200; round++) {
            World *const copy = world_copy(world);
            World *const both[2] = {world, copy};
            for (int i = 0; i < 2; i++) {
                meddle(both[i], seed << 16 | round);
                world_begin_tick(both[i]);
                meddle(both[i], ~(seed << 16 | round));
                world_step(both[i], fixture.dt);
            }
            expect_true(world_hash(world) == world_hash(copy));
            for (BodyIndex i = 0; i < world_body_count(world); i++) {
                const Body *const twin = &world_bodies(copy)[i];
                expect_true(vec_equal(body(i)->prev.pos, twin->prev.pos));
                expect_true(world->colliders.items[i + 1].has_seams ==
                            copy->colliders.items[i + 1].has_seams);
            }
            world_destroy(copy);
        }
    }
}

/* The twin has been somewhere else, with other bodies, before it is given the world's state. */
TEST(a_world_that_is_assigned_another_goes_on_as_that_one) {
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        World *const world =
            random_world(seed, (Recipe){"", seed % 3 == 0, true, true,
                                        "box pos=0.5,0.2 size=1,0.4 grid=12x1 type=static\nemitter "
                                        "pos=6,11 rate=7 life=0.9"});
        World *const twin = world_copy(world);
        for (uint64_t step = 0; step < 200; step++) {
            const bool strays = step % 10 >= 7;
            if (step % 10 == 0) {
                world_assign(twin, world);
            }
            meddle(world, seed << 16 | step);
            meddle(twin, strays ? ~(seed << 16 | step) : seed << 16 | step);
            tick_world(world, fixture.dt);
            tick_world(twin, fixture.dt);
            const double rays[] = {world_ray(world, (Vec2){6, 6}, (Vec2){0.1, -1}),
                                   world_ray(twin, (Vec2){6, 6}, (Vec2){0.1, -1})};
            const double energies[] = {world_energy(world).total, world_energy(twin).total};
            expect_true(strays || (world_hash(twin) == world_hash(world) && rays[0] == rays[1] &&
                                   energies[0] == energies[1]));
        }
        const Body *const memory = world_bodies(twin);
        World *const same_size = world_copy(twin);
        world_assign(twin, same_size);
        expect_true(world_bodies(twin) == memory);
        world_destroy(same_size);
        world_destroy(twin);
    }
}

/* The crowds need finer substeps, pass the budgets, and fall asleep and wake again. Not even
 * rounding differs, so the comparison holds however chaotic the scene is. */
TEST(a_distant_crowd_changes_nothing) {
    static const char *const crowds[] = {
        "box pos=400,0.5 grid=1x14", "box pos=-400,0.5 pyramid=9\ncircle pos=-420,9 vel=9,0",
        "circle pos=400,1 grid=12x10 spacing=1.02 pos-spread=0.01,0 bounce=0.8",
        "box pos=400,0.5 grid=600x1 spacing=1.5\nemitter pos=410,4 rate=5 life=1"};
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        Recipe recipe = {"walls=floor drag=1", seed % 2 == 0, seed % 3 == 0, true, NULL};
        random_world(seed, recipe);
        const BodyIndex count = world_body_count(fixture.world);
        run_for(3);
        Body *const alone = memory_duplicate(body(0), (size_t)count, sizeof *alone);
        recipe.crowd = crowds[seed / 2 % COUNT_OF(crowds)];
        random_world(seed, recipe);
        run_for(3);
        for (BodyIndex i = 0; i < count; i++) {
            expect_true(vec_equal(body(i)->pose.pos, alone[i].pose.pos) &&
                        body(i)->pose.angle == alone[i].pose.angle);
        }
        free(alone);
    }
}

/* The twin is copied afresh every few ticks, and so keeps losing its scratch memory. */
TEST(a_copy_steps_in_lockstep_on_every_set_of_kernels) {
    static const char *const crowds[] = {NULL, "box pos=300,0.5 grid=9x9 mass=0.01",
                                         "chain from=0.3,11.5 to=11.7,11.5 count=12 link=hinge "
                                         "mass=0.01\nbox pos=0.5,0.2 size=1,0.4 "
                                         "grid=12x1 spacing=1 type=static",
                                         NULL};
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        World *const world = random_world(seed, (Recipe){seed % 4 == 0 ? "attraction=1" : "drag=2",
                                                         true, true, true, crowds[seed % 4]});
        World *twin = world_copy(world);
        for (uint64_t step = 0; step < 300; step++) {
            if (step % 7 == 0) {
                World *const copy = world_copy(twin);
                world_destroy(twin);
                twin = copy;
            }
            World *const both[] = {world, twin};
            for (size_t i = 0; i < 2; i++) {
                kernels_force(i == 0 ? NULL : kernels_available(step % 2));
                meddle(both[i], seed << 32 | (seed % 2 == 0 || step > 200 ? step : 1));
                tick_world(both[i], fixture.dt);
            }
            expect_true(world_hash(twin) == world_hash(world));
        }
        kernels_force(NULL);
        world_destroy(twin);
        assert_int_equal(world_status(world).condition, WORLD_SOUND);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(momentum_is_kept),
        cmocka_unit_test(energy_does_not_grow_and_nothing_leaves_the_box),
        cmocka_unit_test(bodies_stay_out_of_each_other),
        cmocka_unit_test(the_broad_phase_agrees_with_brute_force),
        cmocka_unit_test(keeping_up_with_changes_equals_starting_afresh),
        cmocka_unit_test(a_world_that_is_assigned_another_goes_on_as_that_one),
        cmocka_unit_test(a_distant_crowd_changes_nothing),
        cmocka_unit_test(a_copy_steps_in_lockstep_on_every_set_of_kernels),
    };
    return cmocka_run_group_tests(tests, NULL, fixture_end);
}
