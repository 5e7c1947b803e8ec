/* Worlds for the physics tests, written as scenes. One lives at a time, until the next is made. */
#ifndef TESTS_PHYSICS_FIXTURE_H
#define TESTS_PHYSICS_FIXTURE_H

#include <stdio.h>
#include <string.h>

#include "ticklab/base/trig.h"
#include "ticklab/physics/world.h"
#include "ticklab/scene/scene.h"
#include "unit.h"

#define G 9.81
#define SPACE "world gravity=0,0 walls=none\n"

static struct {
    Text source;
    Scene *scene;
    World *world;
    double dt; /* from the scene's `hz` */
} fixture;

static inline int fixture_end(void **state __attribute__((unused))) {
    world_destroy(fixture.world);
    scene_destroy(fixture.scene);
    text_free(&fixture.source);
    memset(&fixture, 0, sizeof fixture);
    return 0;
}

/* Takes the text over. */
static inline World *world_of_text(Text source) {
    fixture_end(NULL);
    fixture.source = source;
    Diagnostics diagnostics = {0};
    fixture.scene =
        scene_parse(&(Source){"test", source.bytes, source.length, NULL}, NULL, &diagnostics);
    if (!fixture.scene) {
        fail_msg("%s", diagnostics.text.bytes);
    }
    diagnostics_free(&diagnostics);
    const Settings settings = scene_lane_settings(fixture.scene, 0);
    fixture.dt = 1 / ratio_value(settings.loop.hz);
    fixture.world = world_create(&settings.world);
    for (size_t i = 0; i < fixture.scene->bodies.count; i++) {
        world_add_body(fixture.world, &fixture.scene->bodies.items[i]);
    }
    for (size_t i = 0; i < fixture.scene->links.count; i++) {
        world_add_link(fixture.world, &fixture.scene->links.items[i]);
    }
    for (size_t i = 0; i < fixture.scene->emitters.count; i++) {
        world_add_emitter(fixture.world, &fixture.scene->emitters.items[i]);
    }
    return fixture.world;
}

static inline PRINTF_LIKE(1) World *world_of(const char *format, ...) {
    Text source = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vformat(&source, format, arguments);
    va_end(arguments);
    return world_of_text(source);
}

static inline const Body *body(BodyIndex index) {
    return &world_bodies(fixture.world)[index];
}

static inline const Body *last_body(void) {
    return body(world_body_count(fixture.world) - 1);
}

static inline double energy(void) {
    return world_energy(fixture.world).total;
}

static inline void tick_world(World *world, double dt) {
    world_begin_tick(world);
    world_step(world, dt);
}

static inline void tick(void) {
    tick_world(fixture.world, fixture.dt);
}

static inline int ticks_in(double seconds) {
    return (int)lround(seconds / fixture.dt);
}

static inline void run_for(double seconds) {
    for (int i = ticks_in(seconds); i > 0; i--) {
        tick();
    }
}

typedef struct {
    double loss, gain;
} EnergyRange;

/* The most that the energy falls and rises from its present value. */
static inline EnergyRange energy_range(double seconds) {
    const double start = energy();
    EnergyRange range = {0, 0};
    for (int i = ticks_in(seconds); i > 0; i--) {
        tick();
        range = (EnergyRange){max_of(range.loss, start - energy()),
                              max_of(range.gain, energy() - start)};
    }
    return range;
}

static inline double worst_energy_change(double seconds) {
    const EnergyRange range = energy_range(seconds);
    return max_of(range.loss, range.gain);
}

static inline double worst_stretch(void) {
    double worst = 0;
    for (int32_t i = 0; i < world_link_count(fixture.world); i++) {
        const Link link = world_link(fixture.world, i);
        const Pose a = link.a == NO_BODY ? (Pose){{0, 0}, 0} : body(link.a)->pose;
        const Pose b = link.b == NO_BODY ? (Pose){{0, 0}, 0} : body(link.b)->pose;
        const double length =
            vec_distance(vec_add(a.pos, vec_rotate(link.point_a, rotation_from_degrees(a.angle))),
                         vec_add(b.pos, vec_rotate(link.point_b, rotation_from_degrees(b.angle))));
        worst = max_of(worst, length - link.length);
    }
    return worst;
}

/* As assert_near, but a failure also shows the scene, which tells the cases of a table apart. */
#define expect_near(found, wanted, tolerance) \
    check_in_scene((found), (wanted), (tolerance), #found, __FILE__, __LINE__)
#define expect_true(condition) expect_near((condition) ? 1 : 0, 1, 0)

static inline void check_in_scene(double found, double wanted, double tolerance, const char *what,
                                  const char *file, int line) {
    if (!(fabs(found - wanted) <= tolerance)) {
        print_error("%.900s\n", fixture.source.bytes);
    }
    check_near(found, wanted, tolerance, what, file, line);
}

/* A loop that declares `item`, and gives it each of the numbers in turn. */
#define FOR_EACH(item, ...)                                                            \
    for (double item##_all[] = {__VA_ARGS__}, *item##_at = item##_all, (item) = 0;     \
         item##_at < item##_all + COUNT_OF(item##_all) && ((item) = *item##_at, true); \
         item##_at++)

#define FOR_EACH_RATE(hz) FOR_EACH(hz, 10, 24, 60, 144, 1000)

#endif
