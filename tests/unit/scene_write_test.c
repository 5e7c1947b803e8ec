#include "scene_fixture.h"
#include "ticklab/base/cell.h"
#include "ticklab/base/random.h"

enum { SEEDS = 300, BODIES = 12, LINKS = 8, LIST_ITEMS = 30 };

/* Enough to give the random scenes their names and their polygons' outlines. */
static const char STOCK[] =
    "polygon grid=12x1 points=0.1,0.2, 3.3,-0.7, 4.9,2.1, 1.7,4.3, -0.3,1.9\n"
    "emitter rain rate=1\nlane \"a \"\"b\"\"\"\nlane c";

static int64_t below(Random *random, int64_t count) {
    return (int64_t)(random_next(random) % (uint64_t)count);
}

static double any_size(Random *random) {
    const double digits = random_between(random, 1, 10);
    return digits * pow(10, (double)below(random, 14) - 7);
}

static double any_number(Random *random) {
    const int64_t kind = below(random, 4);
    const double size = any_size(random);
    return kind == 0 ? 0 : kind == 1 ? round(size) : kind == 2 ? size : -size;
}

static Vec2 any_vector(Random *random) {
    const double x = any_number(random);
    return (Vec2){x, any_number(random)};
}

static Span any_span(Random *random) {
    const int64_t parts = 1 + below(random, INT64_C(1) << below(random, 63));
    const int64_t ns = 1 + below(random, LONGEST_DURATION >> below(random, 50) >> 1);
    return span_add(span_from_ns(ns), span_from_fraction(below(random, parts), parts));
}

static void vary_shape(Random *random, BodyDef *body) {
    const ShapeKind kind = (ShapeKind)below(random, SHAPE_PARTICLE + 1);
    const BodyDef stock = *body;
    *body = body_def_default(kind);
    body->name = stock.name;
    body->shape = kind == SHAPE_POLYGON ? stock.shape : body->shape;
    body->shape.radius = kind == SHAPE_CIRCLE || kind == SHAPE_SEGMENT ? any_size(random) : 0;
    if (kind == SHAPE_BOX || kind == SHAPE_SEGMENT) {
        body->shape.half.x = any_size(random);
        body->shape.half.y = kind == SHAPE_BOX ? any_size(random) : any_number(random);
    }
}

static void vary_body(Random *random, BodyDef *body) {
    vary_shape(random, body);
    body->type = (BodyType)below(random, 3);
    body->pose.pos = any_vector(random);
    body->pose.angle = any_number(random);
    body->vel = any_vector(random);
    body->spin = any_number(random);
    *(body->mass > 0 || below(random, 2) ? &body->mass : &body->density) = any_size(random);
    body->bounce = random_between(random, 0, 1);
    body->friction = fabs(any_number(random));
    body->life = fabs(any_number(random));
    body->look.glyph = (uint32_t)(' ' + below(random, 95));
    body->look.trail = (float)fabs(any_number(random));
    body->look.color = (uint8_t)below(random, COLOR_HUE_GREY + 1);
}

static void vary_travel(Random *random, LinkDef *link) {
    link->has_motor = below(random, 2);
    link->motor_speed = link->has_motor ? any_number(random) : 0;
    link->motor_effort = link->has_motor ? fabs(any_number(random)) : 0;
    link->has_range = below(random, 2);
    link->range = link->has_range ? (Range){-any_size(random), any_size(random)} : (Range){0, 0};
    link->axis = link->kind == LINK_SLIDER ? (Vec2){any_number(random), 1} : (Vec2){0, 0};
}

static LinkDef any_link(Random *random, const Scene *scene) {
    const int32_t a = (int32_t)below(random, BODIES - 1);
    LinkDef link = {.kind = (LinkKind)below(random, LINK_SLIDER + 1), .length = LENGTH_AS_PLACED};
    link.a.body = (BodyRef){scene->bodies.items[a].name, a};
    const bool has_b = below(random, 2) && (link.kind != LINK_WELD ||
                                            scene->bodies.items[a].shape.kind != SHAPE_PARTICLE);
    link.b.body = has_b ? (BodyRef){scene->bodies.items[a + 1].name, a + 1} : (BodyRef){0};
    link.has_pivot = link.kind == LINK_HINGE && below(random, 2);
    if (link.kind <= LINK_HINGE) {
        *(link.has_pivot ? &link.pivot : &link.a.point) = any_vector(random);
        link.b.point = link.has_pivot ? (Vec2){0, 0} : any_vector(random);
    }
    if (link.kind == LINK_HINGE || link.kind == LINK_SLIDER) {
        vary_travel(random, &link);
    }
    link.length = link_is_fitting(link.kind) ? link.length : fabs(any_number(random));
    link.stiffness = link.kind == LINK_SPRING ? any_size(random) : 0;
    link.damping = link.kind == LINK_SPRING ? fabs(any_number(random)) : 0;
    link.strength.force = below(random, 2) ? any_size(random) : 0;
    link.strength.torque = link_is_fitting(link.kind) && below(random, 2) ? any_size(random) : 0;
    return link;
}

static Pattern any_pattern(Random *random, Arena *arena, size_t count) {
    PatternItem *const items = arena_alloc(arena, count, sizeof *items);
    for (size_t i = 0; i < count; i++) {
        const Ratio rate = ratio_make(1 + below(random, 100000), 1 + (int64_t)i % 2 * 1000);
        items[i].length = below(random, 2) ? any_span(random) : span_period(rate);
        items[i].repeat = 1 + below(random, 3);
    }
    return (Pattern){items, count};
}

static void vary_scene(Random *random, Scene *scene) {
    scene->settings.loop.hz = ratio_make(100000 + below(random, 1000000), 1001);
    scene->settings.loop.jitter = any_span(random);
    scene->settings.loop.faults = (FaultSet)below(random, 1 << FAULT_COUNT);
    scene->settings.world.gravity = any_vector(random);
    scene->settings.world.seed = random_next(random);
    scene->lanes[1].frames = any_pattern(random, &scene->arena, LIST_ITEMS);
    scene->emitters.items->body.shape = scene->bodies.items->shape;
    for (size_t i = 0; i < BODIES; i++) {
        vary_body(random, &scene->bodies.items[i]);
    }
    for (size_t i = 0; i < LINKS; i++) {
        const LinkDef link = any_link(random, scene);
        ARRAY_PUSH(scene->links, link);
    }
}

static void assert_same_doubles(const double *a, const double *b, size_t count) {
    for (size_t i = 0; i < count; i++) {
        assert_near(a[i], b[i], 0);
    }
}

#define BODY_NUMBERS(b)                                                                        \
    {                                                                                          \
        (b)->pose.pos.x, (b)->pose.pos.y, (b)->pose.angle, (b)->vel.x, (b)->vel.y, (b)->spin,  \
            (b)->mass, (b)->density, (b)->bounce, (b)->friction, (b)->life, (b)->type,         \
            (b)->shape.kind, (b)->shape.radius, (b)->shape.half.x, (b)->shape.half.y,          \
            (b)->shape.point_count, (b)->look.glyph, (double)(b)->look.trail, (b)->look.color, \
            (b)->name.number                                                                   \
    }

static void assert_same_body(const BodyDef *a, const BodyDef *b) {
    const double numbers[][21] = {BODY_NUMBERS(a), BODY_NUMBERS(b)};
    assert_same_doubles(numbers[0], numbers[1], COUNT_OF(numbers[0]));
    for (int i = 0; i < a->shape.point_count; i++) {
        assert_memory_equal(&a->shape.points[i], &b->shape.points[i], sizeof(Vec2));
    }
}

#define LINK_NUMBERS(l)                                                                      \
    {                                                                                        \
        (l)->kind, (l)->a.body.hint, (l)->a.point.x, (l)->a.point.y, (l)->b.body.hint,       \
            (l)->b.point.x, (l)->b.point.y, (l)->length, (l)->stiffness, (l)->damping,       \
            (l)->has_pivot, (l)->pivot.x, (l)->pivot.y, (l)->has_motor, (l)->motor_speed,    \
            (l)->motor_effort, (l)->has_range, (l)->range.low, (l)->range.high, (l)->axis.x, \
            (l)->axis.y, (l)->strength.force, (l)->strength.torque                           \
    }

static void assert_same_scene(const Scene *a, const Scene *b) {
    for (int lane = 0; lane < a->lane_count; lane++) {
        const Settings settings[] = {scene_lane_settings(a, lane), scene_lane_settings(b, lane)};
        assert_int_equal(settings_differing(&settings[0], &settings[1]), 0);
        assert_string_equal(a->lanes[lane].label, b->lanes[lane].label);
    }
    assert_true(a->bodies.count == b->bodies.count && a->links.count == b->links.count);
    for (size_t i = 0; i < a->bodies.count; i++) {
        assert_same_body(&a->bodies.items[i], &b->bodies.items[i]);
        assert_named(b, b->bodies.items[i].name,
                     names_text(a->names, a->bodies.items[i].name).text);
    }
    for (size_t i = 0; i < a->links.count; i++) {
        const double numbers[][23] = {LINK_NUMBERS(&a->links.items[i]),
                                      LINK_NUMBERS(&b->links.items[i])};
        assert_same_doubles(numbers[0], numbers[1], COUNT_OF(numbers[0]));
    }
}

static Scene *own_scene(const char *text) {
    parse(text);
    Scene *const scene = last_scene;
    last_scene = NULL;
    return scene;
}

static const Scene *read_back(const Scene *scene) {
    char *const text = written(scene);
    parse(text);
    assert_string_equal(messages(), "");
    free(text);
    return last_scene;
}

TEST(random_scenes_read_back_bit_for_bit) {
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        Random random = {seed};
        Scene *const scene = own_scene(STOCK);
        vary_scene(&random, scene);
        EmitterDef *const emitter = scene->emitters.items;
        vary_body(&random, &emitter->body);
        emitter->body.name.number = (uint32_t)seed;
        emitter->delay = any_number(&random);
        emitter->rate = random_between(&random, 0.01, 100);
        const Scene *const again = read_back(scene);
        assert_same_scene(scene, again);
        assert_same_body(&emitter->body, &again->emitters.items->body);
        assert_near(again->emitters.items->delay, emitter->delay, 0);
        assert_near(again->emitters.items->rate, emitter->rate, 0);
        scene_destroy(scene);
    }
}

TEST(polygons_typed_anywhere_read_back_bit_for_bit) {
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        Random random = {seed};
        const double far = pow(10, (double)(seed % 7));
        const double thin = pow(10, -(double)(seed % 5));
        Text text = {0};
        text_add(&text, "polygon angle=10 points=");
        for (int corner = 0; corner < 5; corner++) {
            const double turn = corner * 1.2 + random_between(&random, 0, 0.6);
            text_format(&text, "%.17g,%.17g,", far + cos(turn), far + thin * sin(turn));
        }
        Scene *const scene = own_scene(text.bytes);
        assert_same_scene(scene, read_back(scene));
        scene_destroy(scene);
        text_free(&text);
    }
}

TEST(a_tidy_file_is_written_as_it_was_read) {
    static const char text[] =
        "format 1\nphysics 3\ntitle \"a \"\"b\"\"\"\nabout \"c\"\nlesson 2 chapter=\"f\" "
        "essential=on\n"
        "note 1s \" d\"\nreveal 2s \"g\"\n\n"
        "world size=20,10\nloop hz=30\nlane \"one\"\nlane \"two\" step=variable\n\n"
        "camera follow=p zoom=2 centre=0,0\nview layout=rows show=plot,log plot=p.x select=p "
        "close-up=1,2.5\n"
        "readout \"e\" min(energy) true=0 unit=\"\" decimals=0 from=1t until=2s\n"
        "readout \"y\" p.y reference=3\n\n"
        "circle p pos=1,2 trail=0.1s\nsegment s from=0,1 to=4,1\n"
        "emitter e shape=box rate=2 count=9 first=4 pos=0,0 pos-spread=1,2 vel-spread=3,4\n"
        "emitter old shape=box rate=2 first=4000000000 pos=0,0\n\n"
        "hinge a=p at=1,2 motor=0\n\n"
        "at 1t spawn box q pos=3,4 lane=\"two\"\nat 2s rope a=e_5@1,0 b=q\nat real:1/3s press up\n"
        "at 4t teleport p to=0,0\nat 5t push p by=1,0\nat 6t grab p point=0,1\nat 7t drag to=1,1\n"
        "at 8t release\nat 9t blast pos=1,1 radius=2 speed=3\nat 10t set hz=5 frames=real\n"
        "at 11t camera\nat 12t pin p\nat 13t unpin p\nat 14t select q\nat 15t remove e_4\n\n"
        "expect always max(p.y)<3 within=0.5 from=1s\nexpect end hash=000000000000abcd "
        "lane=\"one\"\n\n"
        "frames 60x3,7ms lane=\"two\"\n\nsteps 4t 1/3ns lane=\"one\"\n";
    char *const found = written(parse(text));
    assert_string_equal(found, text);
    free(found);
}

TEST(long_lists_are_split_over_lines) {
    enum { ITEMS = 5000 };
    Random random = {1};
    Scene *const scene = own_scene("lane a\nlane b");
    scene->settings.loop.frames = any_pattern(&random, &scene->arena, ITEMS);
    scene->lanes[1].changes.given = SETTING_BIT(SETTING_FRAMES);
    scene->lanes[1].changes.values.loop.frames = any_pattern(&random, &scene->arena, ITEMS);
    const Pattern steps = any_pattern(&random, &scene->arena, ITEMS);
    Journal *const journal = &scene->lanes[1].recorded;
    int64_t tick = 7;
    for (size_t i = 0; i < ITEMS; i++) {
        ARRAY_PUSH(journal->steps, (StepRun){tick, steps.items[i], true});
        tick += steps.items[i].repeat;
    }
    const Scene *const again = read_back(scene);
    assert_same_scene(scene, again);
    assert_int_equal(again->lanes[0].recorded.steps.count, 0);
    assert_int_equal(again->lanes[1].recorded.steps.count, ITEMS);
    for (size_t i = 0; i < ITEMS; i++) {
        const StepRun *const run = &again->lanes[1].recorded.steps.items[i];
        assert_int_equal(run->tick, journal->steps.items[i].tick);
        assert_int_equal(run->item.repeat, steps.items[i].repeat);
        assert_int_equal(span_compare(run->item.length, steps.items[i].length), 0);
    }
    scene_destroy(scene);
}

TEST(one_unlabelled_lane_goes_on_the_loop_line) {
    Scene *const scene = own_scene("lane hz=30 ccd=off");
    scene->lanes[0].label = "";
    char *const text = written(scene);
    assert_string_equal(text, "format 1\n\nworld ccd=off\nloop hz=30\n");
    free(text);
    scene_destroy(scene);
}

static BodyRef add_emitted(Scene *scene, uint32_t number) {
    BodyDef drop = scene->emitters.items->body;
    drop.name.number = number;
    ARRAY_PUSH(scene->bodies, drop);
    return (BodyRef){drop.name, (int32_t)scene->bodies.count - 1};
}

TEST(bodies_that_were_emitted_are_written_by_their_numbers) {
    Scene *const scene = own_scene("emitter rain rate=1 first=6");
    add_emitted(scene, 5);
    const Scene *const again = read_back(scene);
    assert_named(again, again->bodies.items->name, "rain_5");
    scene_destroy(scene);
}

TEST(a_body_that_is_never_made_goes_unmentioned) {
    Scene *const scene = own_scene("camera follow=q\nview plot=q.x select=q\nreadout r q.x\n"
                                   "at 1t pin q\nat 2t camera follow=q\nat 9t spawn box q");
    scene->cues.count--;
    char *const text = written(scene);
    assert_string_equal(text, "format 1\n\nview show=plot\n\nat 2t camera\n");
    free(text);
    scene_destroy(scene);
}

TEST(an_emitter_reads_back_at_its_highest_number) {
    Scene *const scene = own_scene("emitter rain rate=1");
    scene->emitters.items->body.name.number = UINT32_MAX;
    add_emitted(scene, UINT32_MAX - 1);
    const Scene *const again = read_back(scene);
    assert_named(again, again->bodies.items->name, "rain_4294967294");
    assert_named(again, again->emitters.items->body.name, "rain_4294967295");
    scene_destroy(scene);
}

TEST(a_tidy_lesson_is_written_as_it_was_read) {
    static const char text[] =
        "format 1\nlesson 2 chapter=\"a \"\"b\"\"\" essential=on\n"
        "reveal \"c\"\nnote 1s \"d\"\nreveal real:2s \" e\"\n\n"
        "view stop=3t close-up=0,0 hide-code=on\n"
        "readout \"f\" energy reference=0\nreadout \"g\" (energy - 1) true=0.1\n";
    char *const found = written(parse(text));
    assert_string_equal(found, text);
    free(found);
}

TEST(a_check_for_a_replaced_lane_is_not_written) {
    const SceneExtras extras = {.lanes = {"kept"}, .lane_count = 1};
    char *const found = written(parse_with(
        "lane kept\nlane gone\nexpect end ticks>1 lane=gone\nexpect end ticks>2 lane=kept",
        &extras));
    assert_string_equal(found, "format 1\n\nlane \"kept\"\n\nexpect end ticks>2 lane=\"kept\"\n");
    free(found);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_scenes_read_back_bit_for_bit),
        cmocka_unit_test(polygons_typed_anywhere_read_back_bit_for_bit),
        cmocka_unit_test(a_tidy_file_is_written_as_it_was_read),
        cmocka_unit_test(long_lists_are_split_over_lines),
        cmocka_unit_test(one_unlabelled_lane_goes_on_the_loop_line),
        cmocka_unit_test(bodies_that_were_emitted_are_written_by_their_numbers),
        cmocka_unit_test(a_body_that_is_never_made_goes_unmentioned),
        cmocka_unit_test(an_emitter_reads_back_at_its_highest_number),
        cmocka_unit_test(a_check_for_a_replaced_lane_is_not_written),
        cmocka_unit_test(a_tidy_lesson_is_written_as_it_was_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
