#include "scene/geometry.h"
#include "scene/read/formation.h"
#include "scene_fixture.h"
#include "ticklab/base/cell.h"
#include "ticklab/scene/edit.h"

static const BodyDef *first_body(const char *text) {
    return parse(text)->bodies.items;
}

TEST(a_bare_body_has_the_documented_defaults) {
    const BodyDef *const bodies = first_body("circle\nbox\nparticle\nsegment from=0,0 to=1,0");
    assert_near(bodies[0].shape.radius, 0.5, 0);
    assert_near(bodies[0].density, 1, 0);
    assert_near(bodies[0].mass, 0, 0);
    assert_near(bodies[0].friction, 0.6, 0);
    assert_near(bodies[0].bounce, 0, 0);
    assert_vector(bodies[1].shape.half, 0.5, 0.5);
    assert_near(bodies[2].mass, 1, 0);
    assert_int_equal(bodies[2].type, BODY_DYNAMIC);
    assert_int_equal(bodies[3].type, BODY_STATIC);
}

TEST(each_key_reaches_its_field) {
    const BodyDef *const box =
        first_body("box pos=1,2 size=3,4 vel=5,6 angle=7 spin=8 mass=9 bounce=0.1 friction=1/4 "
                   "type=kinematic life=250ms color=purple glyph=\"#\" trail=3");
    assert_vector(box->pose.pos, 1, 2);
    assert_vector(box->shape.half, 1.5, 2);
    assert_vector(box->vel, 5, 6);
    assert_vector(((Vec2){box->pose.angle, box->spin}), 7, 8);
    assert_vector(((Vec2){box->mass, box->life}), 9, 0.25);
    assert_vector(((Vec2){box->bounce, box->friction}), 0.1, 0.25);
    assert_int_equal(box->type, BODY_KINEMATIC);
    assert_int_equal(box->look.color, COLOR_HUE_MAGENTA);
    assert_int_equal(box->look.glyph, '#');
    assert_true(box->look.trail == 3);
    assert_true(first_body("box trail=on")->look.trail == 2);
    assert_int_equal(first_body("box color=white")->look.color, COLOR_PLAIN);
}

TEST(unnamed_bodies_are_numbered_by_shape_around_names_that_are_taken) {
    const Scene *const scene = parse("at 1s spawn circle\ncircle\nbox\ncircle\nbox circle_2");
    assert_named(scene, scene->bodies.items[0].name, "circle_1");
    assert_named(scene, scene->bodies.items[1].name, "box_1");
    assert_named(scene, scene->bodies.items[2].name, "circle_3");
    assert_named(scene, scene->cues.items[0].command.spawn.name, "circle_4");
    assert_named(scene, names_add_unnamed(scene->names, SHAPE_CIRCLE), "circle_5");
}

TEST(a_polygon_is_moved_to_its_centroid_and_wound_counter_clockwise) {
    const BodyDef *const wedge = first_body("polygon pos=10,0 angle=90 points=0,0, 0,3, 6,0");
    assert_vector(wedge->pose.pos, 9, 2);
    assert_int_equal(wedge->shape.point_count, 3);
    assert_vector(wedge->shape.points[0], -2, -1);
    assert_vector(wedge->shape.points[1], 4, -1);
    assert_vector(wedge->shape.points[2], -2, 2);
}

TEST(points_that_add_nothing_to_a_polygon_are_ignored) {
    const BodyDef *const square =
        first_body("polygon points=(1,0) (2,0) (2,2) (2,2) (0,2) (0,0.7) (0,0) (1,0)");
    assert_int_equal(square->shape.point_count, 4);
    assert_vector(square->pose.pos, 1, 1);
    assert_int_equal(
        first_body("polygon points=1,0, 0,1, -1,0, 0,-1, 1,-2.4e-16")->shape.point_count, 4);
    assert_int_equal(first_body("polygon points=0,0, 4,0, 4,1e-300, 2,3")->shape.point_count, 3);
}

TEST(a_segment_turns_about_pos_or_else_about_its_middle) {
    const BodyDef *const bodies =
        first_body("segment from=2,1 to=6,1 angle=90\nsegment pos=1,1 from=0,0 to=4,0 angle=90");
    assert_vector(bodies[0].pose.pos, 4, 1);
    assert_vector(bodies[0].shape.half, 2, 0);
    assert_vector(bodies[1].pose.pos, 1, 3);
}

TEST(a_grid_runs_row_by_row_and_its_bodies_touch) {
    const Scene *const scene = parse("box wall pos=1,2 size=2,1 grid=3x2 stagger");
    assert_int_equal(scene->bodies.count, 6);
    assert_vector(scene->bodies.items[2].pose.pos, 5, 2);
    assert_vector(scene->bodies.items[3].pose.pos, 2, 3);
    assert_named(scene, scene->bodies.items[5].name, "wall_6");
    assert_int_equal(scene->bodies.items[5].name.number, 0);
    assert_vector(first_body("particle grid=2x2 spacing=3,-4")[3].pose.pos, 3, -4);
}

TEST(a_pyramid_of_circles_nests) {
    const Scene *const scene = parse("circle pyramid=4 radius=1");
    const BodyDef *const bodies = scene->bodies.items;
    assert_int_equal(scene->bodies.count, 10);
    assert_near(vec_distance(bodies[4].pose.pos, bodies[1].pose.pos), 2, 1e-12);
    assert_vector(bodies[9].pose.pos, 3, 3 * sqrt(3));
}

TEST(cloth_links_neighbours_but_not_two_that_are_held) {
    const Scene *const scene = parse("box\ncircle c grid=3x2 link=spring stiffness=7 hold=top");
    assert_int_equal(scene->links.count, 2 + 3);
    for (size_t i = 0; i < scene->links.count; i++) {
        const LinkDef *const link = &scene->links.items[i];
        const BodyDef *const a = &scene->bodies.items[link->a.body.hint];
        const BodyDef *const b = &scene->bodies.items[link->b.body.hint];
        assert_true(body_name_equal(a->name, link->a.body.name));
        assert_near(vec_distance(a->pose.pos, b->pose.pos), 2, 0);
        assert_near(link->stiffness, 7, 0);
    }
    const BodyDef *const sheet = first_body("particle grid=3x2 spacing=1,-1 hold=corners");
    for (int i = 0; i < 6; i++) {
        assert_int_equal(sheet[i].type == BODY_STATIC, i == 0 || i == 2);
    }
}

static void assert_circles_apart(const Scene *scene) {
    for (size_t i = 0; i < scene->bodies.count; i++) {
        const BodyDef *const a = &scene->bodies.items[i];
        for (const BodyDef *b = scene->bodies.items; b < a; b++) {
            assert_true(vec_distance(a->pose.pos, b->pose.pos) >=
                        a->shape.radius + b->shape.radius - 1e-12);
        }
    }
    assert_string_equal(messages(), "");
}

TEST(a_scatter_stays_in_its_area_and_clear_of_other_bodies) {
    const Scene *const scene = parse("circle scatter=150 radius=0.3\ncircle scatter=60 radius=0.5\n"
                                     "circle pos=20,10 radius=6");
    assert_circles_apart(scene);
    for (size_t i = 0; i < scene->bodies.count; i++) {
        const BodyDef *const body = &scene->bodies.items[i];
        assert_true(fabs(body->pose.pos.x - 20) <= 20 - body->shape.radius);
        assert_true(fabs(body->pose.pos.y - 10) <= 10 - body->shape.radius);
    }
}

TEST(a_scatter_fills_all_the_room_there_is_and_then_warns) {
    assert_circles_apart(parse("circle scatter=200 area=20,10"));
    assert_circles_apart(parse("circle scatter=30 area=30,0"));
    assert_int_equal(parse("circle scatter=201 area=20,10")->bodies.count, 201);
    assert_said("1:16: warning: scatter: the area has no room");
}

TEST(a_scatter_keeps_out_of_boxes_polygons_and_segments) {
    const Scene *const scene =
        parse("box pos=10,10 size=8,4 angle=90 type=static\npolygon points=20,0, 40,0, 40,20\n"
              "segment from=15,0 to=15,20 radius=1\ncircle scatter=200 radius=0.25");
    for (size_t i = 3; i < scene->bodies.count; i++) {
        const Vec2 at = scene->bodies.items[i].pose.pos;
        assert_true(fabs(at.x - 10) >= 2.25 || fabs(at.y - 10) >= 4.25);
        assert_true((at.y - (at.x - 20)) / sqrt(2) >= 0.25);
        assert_true(fabs(at.x - 15) >= 1.25);
    }
}

TEST(random_places_follow_the_seed_and_the_option_overrides_it) {
    const SceneExtras two = {.options = {SETTING_BIT(SETTING_SEED), {.world.seed = 2}}};
    const BodyDef from_one = *first_body("circle scatter=5 vel=10,0 vel-spread=1,2");
    const BodyDef from_two = *first_body("circle scatter=5 vel=10,0 vel-spread=1,2\nworld seed=2");
    const BodyDef *const by_option =
        parse_with("# a comment\ncircle scatter=5 vel=10,0 vel-spread=1,2", &two)->bodies.items;
    assert_true(vec_distance(from_one.pose.pos, from_two.pose.pos) > 0);
    assert_true(vec_distance(from_one.vel, from_two.vel) > 0);
    assert_vector(by_option->pose.pos, from_two.pose.pos.x, from_two.pose.pos.y);
    assert_true(fabs(from_one.vel.x - 10) <= 1 && fabs(from_one.vel.y) <= 2);
}

TEST(beads_hang_between_held_ends_and_sit_on_loose_ones) {
    const Scene *scene = parse("chain c from=0,8 to=post@0,1 count=3\nbox post pos=9,8 angle=90");
    assert_vector(scene->bodies.items[0].pose.pos, 2, 8);
    assert_vector(scene->bodies.items[2].pose.pos, 6, 8);
    assert_int_equal(scene->links.count, 4);
    assert_vector(scene->links.items[0].a.point, 0, 8);
    assert_named(scene, scene->links.items[3].b.body.name, "post");
    assert_vector(scene->links.items[3].b.point, 0, 1);
    scene = parse("chain from=0,0 to=6,0 count=3 hold=from link=rope");
    assert_vector(scene->bodies.items[2].pose.pos, 6, 0);
    assert_int_equal(scene->links.count, 3);
    assert_int_equal(scene->links.items[2].kind, LINK_ROPE);
}

TEST(planks_meet_at_their_hinges) {
    const Scene *const scene = parse("chain from=0,0 to=8,0 count=2 link=hinge sag=3");
    const BodyDef *const plank = scene->bodies.items;
    assert_vector(plank->pose.pos, 2, -1.5);
    assert_near(plank->shape.half.x, 2.5, 1e-12);
    assert_near(plank->pose.angle, -atan2(3, 4) * 180 / M_PI, 1e-12);
    assert_int_equal(scene->links.count, 3);
    assert_vector(scene->links.items[1].pivot, 4, -3);
}

TEST(a_chain_may_hang_from_one_that_comes_later) {
    const Scene *const scene =
        parse("chain b from=a_1 to=2,-4 count=1\nchain a from=0,0 to=4,0 count=1");
    assert_vector(scene->bodies.items[0].pose.pos, 2, -2);
}

TEST(any_number_of_chains_may_each_hang_from_the_next) {
    Text text = {0};
    for (int i = 0; i < 100; i++) {
        text_format(&text, "chain c%d from=c%d_1 to=%d,0 count=1 hold=from\n", i, i + 1, i);
    }
    text_add(&text, "box c100_1 pos=100,0");
    assert_vector(first_body(text.bytes)[7].pose.pos, 7, 0);
    text_free(&text);
}

TEST(directions_have_the_angles_that_atan2_gives) {
    for (int degrees = -130; degrees < 225; degrees += 7) {
        const double radians = degrees * M_PI / 180;
        assert_near(direction_angle((Vec2){3 * cos(radians), 3 * sin(radians)}), degrees, 1e-12);
    }
}

TEST(an_emitter_owns_its_numbers_from_the_first_on) {
    const Scene *const scene = parse(
        "box rain_2\nemitter rain shape=box size=2,2 rate=2.5 count=4 first=3 delay=1 life=2s "
        "pos-spread=1 vel-spread=2,3\nat 9s remove rain_6\nat 9s remove rain_2\nemitter rate=1");
    const EmitterDef *const rain = scene->emitters.items;
    assert_named(scene, rain->body.name, "rain_3");
    assert_vector(rain->body.shape.half, 1, 1);
    assert_vector(((Vec2){rain->rate, rain->delay}), 2.5, 1);
    assert_vector(rain->pos_spread, 1, 1);
    assert_vector(rain->vel_spread, 2, 3);
    assert_int_equal(rain->count, 4);
    assert_int_equal(rain[1].count, EMITTER_ENDLESS);
    assert_named(scene, rain[1].body.name, "emitter_1_1");
    const BodyRef emitted = scene->cues.items[0].command.body;
    assert_true(body_name_equal(emitted.name, (BodyName){rain->body.name.stem, 6}));
    assert_int_equal(emitted.hint, INT32_MAX);
    assert_int_equal(scene->cues.items[1].command.body.hint, 0);
}

TEST(links_join_centres_offsets_and_fixed_points) {
    const LinkDef *const links = parse("spring a=1,2 b=Q@0.5,-1 stiffness=3 damping=4 length=0\n"
                                       "rope tether a=p b=q\nbox p\nbox q")
                                     ->links.items;
    assert_int_equal(links[0].a.body.name.stem, 0);
    assert_vector(links[0].a.point, 1, 2);
    assert_int_equal(links[0].b.body.hint, 1);
    assert_vector(links[0].b.point, 0.5, -1);
    assert_vector(((Vec2){links[0].stiffness, links[0].damping}), 3, 4);
    assert_near(links[0].length, 0, 0);
    assert_near(links[1].length, LENGTH_AS_PLACED, 0);
}

TEST(a_hinge_has_a_pivot_or_explicit_ends) {
    const LinkDef *const links = parse("box p\nbox q\nhinge a=q at=1,2 motor=90 torque=5\n"
                                       "hinge a=p@1,0 b=q\nhinge a=3,4 b=p")
                                     ->links.items;
    assert_true(links[0].has_pivot && links[0].has_motor);
    assert_int_equal(links[0].a.body.name.stem, 0);
    assert_int_equal(links[0].b.body.hint, 1);
    assert_vector(((Vec2){links[0].motor_speed, links[0].motor_effort}), 90, 5);
    assert_false(links[1].has_pivot || links[1].has_motor);
    assert_vector(links[1].a.point, 1, 0);
    assert_true(links[2].has_pivot);
    assert_vector(links[2].pivot, 3, 4);
}

TEST(thousands_of_scatters_keep_clear_of_each_other) {
    Text text = {0};
    text_add(&text, "world size=200,200\n");
    for (int i = 0; i < 4000; i++) {
        text_add(&text, "circle scatter=1\n");
    }
    assert_circles_apart(parse(text.bytes));
    assert_int_equal(last_diagnostics.warnings, 0);
    text_free(&text);
}

TEST(timed_links_are_among_the_lines_that_go_with_a_body) {
    const Scene *const scene = parse("box p\nbox q\nat 1s rod a=p b=q\nat 2s rope a=1,1 b=p\n"
                                     "at 3s pin p\nat 4s pin q");
    assert_int_equal(scene_lines_naming(scene, (bool[]){true, false}), 3);
    assert_int_equal(scene_lines_naming(scene, (bool[]){false, true}), 2);
}

TEST(a_twin_lane_gets_the_steps_and_checks_that_name_the_first) {
    parse("lane a\nsteps 0t 5ms lane=a\nexpect 1t ticks=1 lane=a");
    scene_add_twin(last_scene);
    assert_int_equal(last_scene->lanes[1].recorded.steps.count, 1);
    assert_true(is_for_lane(last_scene->checks.items[0].lane, 1));
}

TEST(a_scatter_keeps_clear_of_chains_that_are_written_below_it) {
    assert_circles_apart(parse("circle s scatter=200 radius=0.3\nchain from=c_9 to=39,2 count=9\n"
                               "chain c from=1,18 to=20,10 count=9"));
    assert_int_equal(parse("chain from=s_1 to=99,9 count=2\ncircle s scatter=2")->links.count, 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bare_body_has_the_documented_defaults),
        cmocka_unit_test(each_key_reaches_its_field),
        cmocka_unit_test(unnamed_bodies_are_numbered_by_shape_around_names_that_are_taken),
        cmocka_unit_test(a_polygon_is_moved_to_its_centroid_and_wound_counter_clockwise),
        cmocka_unit_test(points_that_add_nothing_to_a_polygon_are_ignored),
        cmocka_unit_test(a_segment_turns_about_pos_or_else_about_its_middle),
        cmocka_unit_test(a_grid_runs_row_by_row_and_its_bodies_touch),
        cmocka_unit_test(a_pyramid_of_circles_nests),
        cmocka_unit_test(cloth_links_neighbours_but_not_two_that_are_held),
        cmocka_unit_test(a_scatter_stays_in_its_area_and_clear_of_other_bodies),
        cmocka_unit_test(a_scatter_fills_all_the_room_there_is_and_then_warns),
        cmocka_unit_test(a_scatter_keeps_out_of_boxes_polygons_and_segments),
        cmocka_unit_test(random_places_follow_the_seed_and_the_option_overrides_it),
        cmocka_unit_test(beads_hang_between_held_ends_and_sit_on_loose_ones),
        cmocka_unit_test(planks_meet_at_their_hinges),
        cmocka_unit_test(a_chain_may_hang_from_one_that_comes_later),
        cmocka_unit_test(any_number_of_chains_may_each_hang_from_the_next),
        cmocka_unit_test(directions_have_the_angles_that_atan2_gives),
        cmocka_unit_test(an_emitter_owns_its_numbers_from_the_first_on),
        cmocka_unit_test(links_join_centres_offsets_and_fixed_points),
        cmocka_unit_test(a_hinge_has_a_pivot_or_explicit_ends),
        cmocka_unit_test(thousands_of_scatters_keep_clear_of_each_other),
        cmocka_unit_test(timed_links_are_among_the_lines_that_go_with_a_body),
        cmocka_unit_test(a_twin_lane_gets_the_steps_and_checks_that_name_the_first),
        cmocka_unit_test(a_scatter_keeps_clear_of_chains_that_are_written_below_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
