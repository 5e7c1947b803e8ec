/* Tuning and driving a machine: loads, controls, the world, the selection, chains and bridges. */
#include "building_fixture.h"
#include "ticklab/base/trig.h"
#include "ticklab/sim/loads.h"

#define G 9.81
#define CAR                                                                           \
    "box frame pos=7,2.5 size=7,2\ncircle rear pos=3.5,1.5 radius=1.5 friction=1.5\n" \
    "circle front pos=10.5,1.5 radius=1.5 friction=1.5\n"                             \
    "hinge a=frame b=rear at=3.5,1.5 motor=-210 torque=126\n"                         \
    "hinge a=frame b=front at=10.5,1.5 motor=-210 torque=126\n"
/* It weighs 490.5 N. */
#define WEIGHT ROOM "circle weight pos=10,5 mass=50\nrope a=10,15 b=weight\n"

static const Body *body_at(int32_t index) {
    return &world_bodies(sim->lanes->state.world)[index];
}

static int32_t links_left(void) {
    return world_link_count(sim->lanes->state.world);
}

static void edit_at(double x, double y) {
    take("edit");
    click(x, y);
}

static void go_to_row(const char *name) {
    for (int presses = 0;; presses++) {
        screen_has("");
        const Panel *const panel = viewer_view(viewer)->panel;
        assert_non_null(panel);
        if (strcmp(panel->rows[panel->current].name, name) == 0) {
            return;
        }
        assert_true(presses < panel->count);
        type("s");
    }
}

static void step_row(const char *name) {
    go_to_row(name);
    type("d");
}

static void type_in_row(const char *name, const char *value) {
    go_to_row(name);
    type("\n");
    type(value);
    type("\n");
}

static void run_for_ms(int64_t milliseconds) {
    type(" ");
    wait_ms(milliseconds);
}

static void hold(Action button, Stroke stroke) {
    viewer_press(viewer, &(TimedPress){.action = button, .stroke = stroke, .time = sim->now});
}

TEST(the_panel_gives_the_peak_force_of_the_last_run) {
    build_in(WEIGHT);
    edit_at(10.2, 10.5);
    assert_true(screen_has("run it to see its peak force"));
    run_for_ms(500);
    type("r");
    assert_true(screen_has("last run: smoothed peak 491 N"));
    assert_true(screen_has("(a short jolt can be far higher)"));
    assert_true(screen_has("| last run's smoothed peak 491 N"));
    while (strcmp(viewer_view(viewer)->panel->rows[viewer_view(viewer)->panel->current].name,
                  "break") != 0) {
        press_key(INPUT_KEY_DOWN);
    }
    type("9000\n");
    assert_true(screen_has("last run: smoothed peak 491 N"));
    assert_true(screen_has("| last run's smoothed peak 491 N"));
    build_in(WEIGHT "world measure-links=on\n");
    edit_at(10.2, 10.5);
    run_for_ms(500);
    type("r");
    assert_true(screen_has("last run: peak 491 N"));
    assert_true(screen_has("| last run's peak 491 N"));
}

/* The short rope goes under the weight alone. The long one then gets a far greater jerk. */
TEST(the_panel_gives_the_force_of_the_first_break) {
    build_in(ROOM "circle weight pos=10,8 mass=50\nrope a=4,15 b=weight length=12 break=400\n"
                  "rope a=10,15 b=weight break=400\n");
    edit_at(10.2, 12.5);
    step_row("apply to");
    run_for_ms(2000);
    assert_int_equal(links_left(), 0);
    type("r");
    assert_true(screen_has("last run: broke at 491 N"));
}

TEST(a_break_names_its_force_in_the_run_and_in_the_panel) {
    build_in(WEIGHT);
    edit_at(10.2, 10.5);
    type_in_row("break", "400");
    run_for_ms(200);
    assert_true(screen_has("rope weight broke at 491 N"));
    type("r");
    assert_true(screen_has("last run: broke at 491 N"));
}

/* 1.25 times 490.5 N is 613 N, and the next round number is 1000. */
TEST(break_starts_at_a_strength_that_the_link_survives) {
    build_in(WEIGHT);
    edit_at(10.2, 10.5);
    step_row("break");
    assert_saved("b=weight break=1000\n", true);
    run_for_ms(3000);
    assert_int_equal(links_left(), 1);
}

TEST(keys_are_saved_as_rules_and_drive_the_car_both_ways) {
    build_in(ROOM CAR);
    edit_at(3.7, 1.5);
    step_row("keys");
    assert_true(screen_has("Another motor has no keys"));
    step_row("apply to");
    assert_saved("each tick: drive_1.motor = -210 * (held(right) - held(left))\n"
                 "each tick: drive_2.motor = -210 * (held(right) - held(left))\n",
                 true);
    run_for_ms(1000);
    assert_near(body_at(0)->pose.pos.x, 7, 0.01);
    hold(ACTION_RIGHT, STROKE_DOWN);
    wait_ms(2000);
    assert_near(body_at(0)->vel.x, 210 / DEGREES_PER_RADIAN * 1.5, 0.05);
    hold(ACTION_RIGHT, STROKE_UP);
    hold(ACTION_LEFT, STROKE_DOWN);
    wait_ms(2500);
    assert_near(body_at(0)->vel.x, -210 / DEGREES_PER_RADIAN * 1.5, 0.05);
}

TEST(saved_controls_are_found_again_and_change_only_their_own_lines) {
    build_in(ROOM "box frame pos=10,8 size=8,2\nhinge arm a=frame at=10,8 motor=30\n"
                  "each tick: arm.motor = 45 * held(fire)  # mine\nvar n\neach tick: n += 1\n");
    edit_at(10.2, 8.5);
    assert_true(screen_has("45 deg/s"));
    type_in_row("keys", "down/up");
    assert_saved("\neach tick: arm.motor = 45 * (held(up) - held(down))  # mine\nvar n\n", true);
    type_in_row("keys", "off");
    assert_saved("motor=45\n# mine\nvar n\neach tick: n += 1\n", true);
    type("uu");
    assert_saved("motor=30\neach tick: arm.motor = 45 * held(fire)  # mine\n", true);
    type_in_row("motor", "off");
    assert_saved("at=10,8\n# mine\n", true);
}

TEST(a_peak_is_never_rounded_down) {
    assert_string_equal(load_text(1000.005, false).text, "1010 N");
    assert_string_equal(load_text(1000.00006, false).text, "1000 N");
}

TEST(a_link_lets_go_on_its_button_and_its_rule_goes_with_it) {
    build_in(WEIGHT);
    edit_at(10.2, 10.5);
    step_row("let go");
    assert_saved("rope latch_1 a=10,15 b=weight\neach tick: if pressed(fire): remove latch_1\n",
                 true);
    run_for_ms(300);
    assert_int_equal(links_left(), 1);
    act(ACTION_FIRE);
    wait_ms(100);
    assert_int_equal(links_left(), 0);
    type("rx");
    assert_saved("latch", false);
}

TEST(a_rule_keeps_its_own_spelling_of_a_speed_and_its_link_keeps_its_own) {
    build_in(ROOM "box frame pos=10,8 size=8,2\nhinge arm a=frame at=10,8 motor=30\n"
                  "each tick: arm.motor = 4.50 * held(fire)\n");
    edit_at(10.2, 8.5);
    assert_true(screen_has("4.5 deg/s"));
    type_in_row("break", "9000");
    assert_saved("motor=30 break=9000\neach tick: arm.motor = 4.50 * held(fire)\n", true);
    type("x");
    assert_int_equal(sim_buttons_in_use(sim), 0);
}

TEST(a_control_is_refused_where_its_rule_would_mean_another_part) {
    build_in(ROOM "circle weight pos=10,5\nrope weight a=10,15 b=weight\n");
    edit_at(10.2, 10.5);
    step_row("let go");
    assert_true(screen_has("a body has this link's name"));
    assert_saved("each tick", false);
    build_in(ROOM "box p pos=10,8\nbox q pos=20,8\nhinge w a=p at=10,8 motor=30\n"
                  "hinge w a=q at=20,8 motor=-60\n");
    edit_at(10.2, 8.5);
    step_row("keys");
    assert_saved("each tick", false);
}

TEST(a_rule_of_several_motors_stays_until_the_last_one_goes) {
    build_in(ROOM "box p pos=10,8\nbox q pos=20,8\nrod a=p b=q\nhinge w a=p at=10,8 motor=30\n"
                  "hinge w a=q at=20,8 motor=30\neach tick: w.motor = 30 * held(fire)\n");
    Editor *const editor = sim->construction.editor;
    const Part hinges[] = {{PART_LINK, 1, 0}, {PART_LINK, 2, 0}};
    Diagnostics unused = {0};
    for (size_t count = 1; count <= COUNT_OF(hinges); count++) {
        editor_begin(editor);
        assert_true(edit_set_property(editor, hinges, count, "motor", "off", &unused));
        editor_end(editor);
        assert_saved("each tick", count == 1);
        editor_undo(editor);
    }
    editor_begin(editor);
    assert_true(edit_set_property(editor, hinges, COUNT_OF(hinges), "motor", "70", &unused));
    editor_end(editor);
    assert_saved("motor=70\nhinge w a=q at=20,8 motor=70\neach tick: w.motor = 70 *", true);
}

TEST(many_links_gain_and_lose_their_rules_in_one_edit) {
    build_in(ROOM "circle weight pos=10,5\nrope a=10,15 b=weight\nrope latch_2 a=4,15 b=weight\n"
                  "rope a=16,15 b=weight\nvar n\neach tick: n += 1\n");
    edit_at(10.2, 10.5);
    step_row("apply to");
    type_in_row("let go", "up");
    assert_saved("n += 1\neach tick: if pressed(up): remove latch_1\n"
                 "each tick: if pressed(up): remove latch_2\n"
                 "each tick: if pressed(up): remove latch_3\n",
                 true);
    type_in_row("let go", "off");
    char *const text = saved();
    assert_string_equal(text, sim->scene->source.bytes);
    free(text);
}

TEST(a_new_links_name_avoids_an_emitters) {
    build_in(WEIGHT "emitter latch rate=5 pos=30,10\n");
    edit_at(10.2, 10.5);
    step_row("let go");
    assert_saved("remove latch_link_1\n", true);
}

TEST(an_undo_never_turns_the_panel_to_another_part) {
    build_in(ROOM "box a pos=5,5.5\nbox b pos=9,5.5\n");
    take("delete");
    click(5.2, 5.5);
    edit_at(9.2, 5.5);
    assert_true(screen_has("friction"));
    type("u");
    assert_false(screen_has("friction"));
}

TEST(all_changes_so_far_are_spread_and_a_copy_keeps_its_keys) {
    build_in(ROOM CAR);
    edit_at(3.7, 1.5);
    type_in_row("motor", "-90");
    type_in_row("torque", "800");
    step_row("keys");
    step_row("apply to");
    assert_saved("at=10.5,1.5 motor=-90 torque=800\n", true);
    take("copy");
    drag(7.2, 3.4, 20.2, 3.4);
    assert_saved("each tick: drive_4.motor = -90 * (held(right) - held(left))\n", true);
}

TEST(the_camera_follows_at_the_same_scale_in_a_wider_world) {
    build_in(ROOM CAR);
    edit_at(7.2, 3.4);
    step_row("camera");
    press_key(INPUT_KEY_ESCAPE);
    take("world");
    type("\n");
    type_in_row("width", "300");
    type_in_row("walls", "floor");
    assert_saved("world size=300,17 walls=floor\n", true);
    assert_saved("camera follow=frame zoom=", true);
    press_key(INPUT_KEY_ESCAPE);
    type("DDD");
    run_for_ms(12000);
    const Viewport viewport = view_viewport(viewer_view(viewer), sim, 0, USUAL_COLS, USUAL_ROWS);
    assert_true(body_at(0)->pose.pos.x > 60);
    assert_near(viewport.scale, 2, 0.05);
    assert_near(viewport_to_cell(&viewport, body_at(0)->pose.pos).x, USUAL_COLS / 2.0, 1);
    assert_near(viewport.origin.y, viewport.rect.row + viewport.rect.rows - 1, 1e-9);
}

#define THREE ROOM "box a pos=5,5.5\nbox b pos=9,5.5\nbox c pos=30,5.5\nrod a=a b=b\nrod a=b b=c\n"

static void select_a_and_b(void) {
    build_in(THREE);
    take("select");
    drag(2.2, 8.5, 12.2, 2.5);
    assert_true(screen_has("2 selected"));
}

TEST(a_selection_moves_as_one_and_leaves_the_rest) {
    select_a_and_b();
    drag(5.2, 5.5, 7.2, 8.5);
    assert_saved("box a pos=7,8.5\nbox b pos=11,8.5\nbox c pos=30,5.5\n", true);
    click(11.2, 8.5);
    take("grab");
    drag(7.2, 8.5, 7.2, 9.5);
    assert_saved("box a pos=7,9.5\nbox b pos=11,8.5\n", true);
}

TEST(a_selection_is_copied_with_the_links_inside_it) {
    select_a_and_b();
    take("copy");
    drag(5.2, 5.5, 5.2, 10.5);
    assert_saved("b=c\nbox box_1 pos=5,10.5\nbox box_2 pos=9,10.5\nrod a=box_1 b=box_2\n", true);
    type("x");
    char *const text = saved();
    assert_string_equal(text, THREE);
    free(text);
}

TEST(a_selection_is_deleted_in_one_edit) {
    select_a_and_b();
    type("x");
    assert_saved(ROOM "box c pos=30,5.5\n", true);
    assert_saved("rod", false);
    type("u");
    assert_saved(THREE, true);
}

TEST(a_chain_starts_outside_its_body_and_holds_it) {
    build_in(ROOM "circle ball pos=10,5.5 radius=2\n");
    take("chain");
    drag(10.2, 5.5, 10.2, 15.5);
    assert_int_equal(bodies_in(0), 1 + 7);
    assert_int_equal(links_left(), 8);
    run_for_ms(2000);
    assert_near(body_at(0)->pose.pos.y, 5.5, 0.02);
}

#define BANKS "world size=39,17\nsegment from=0,6 to=12,6\nsegment from=28,6 to=39,6\n"

/* A cable of weight W that sags by s over a span L pulls on its ends with W * sqrt((L/8s)^2 + 1/4).
 */
TEST(a_bridge_hangs_at_rest_with_the_force_of_a_cable) {
    build_in(BANKS);
    take("bridge");
    drag(11.7, 6.4, 28.2, 6.4);
    assert_int_equal(bodies_in(0), 2 + 8);
    assert_int_equal(links_left(), 9);
    run_for_ms(3000);
    double mass = 0;
    for (int32_t i = 2; i < bodies_in(0); i++) {
        mass += body_at(i)->mass;
    }
    const double force = mass * G * sqrt(2.5 * 2.5 + 0.25);
    assert_near(world_link_gauge(sim->lanes->state.world, 0).latest.force, force, 0.02 * force);
    assert_near(body_at(5)->pose.pos.y, sim->scene->bodies.items[5].pose.pos.y, 0.02);
}

/* The last plank of the drag's preview is nearer to the cursor than the bank is. */
TEST(a_bridge_that_just_misses_its_banks_is_hinged_to_their_tips) {
    build_in("world size=39,17\nsegment from=0,6 to=12,6\nsegment far from=28,6 to=39,6\n");
    take("bridge");
    drag(12.7, 6.4, 27.2, 6.4);
    assert_saved("hinge a=segment_1 b=box_1 at=12,6\n", true);
    assert_saved("b=far at=28,6\n", true);
}

/* As the manual says: measure one car, and allow a twentieth more. */
TEST(a_bridge_can_be_tuned_to_bear_one_car_and_not_two) {
    build_in("world size=39,17 walls=floor measure-links=on\n"
             "segment from=-9,6 to=12,6\nsegment from=28,6 to=90,6\n"
             "box frame pos=9,7.5 size=3,1 mass=40\ncircle a pos=7.5,7 radius=1 friction=1.5\n"
             "circle b pos=10.5,7 radius=1 friction=1.5\n"
             "hinge a=frame b=a at=7.5,7 motor=-90 torque=300\n"
             "hinge a=frame b=b at=10.5,7 motor=-90 torque=300\n");
    take("bridge");
    drag(11.7, 5.6, 28.2, 6.4);
    edit_at(20.2, 5.4);
    step_row("apply to");
    run_for_ms(16000);
    assert_true(body_at(2)->pose.pos.x > 30);
    type("r");
    double peak = 0;
    for (size_t i = 2; i < sim->scene->links.count; i++) {
        peak = fmax(peak, sim->scene->links.items[i].last_run.peak.force);
    }
    type_in_row("break", number_exact(ceil(1.05 * peak)).text);
    run_for_ms(16000);
    assert_int_equal(links_left(), 2 + 9);
    type("r");
    take("copy");
    drag(9.2, 7.6, 3.7, 7.6);
    run_for_ms(16000);
    assert_true(links_left() < 4 + 9);
}

TEST(wheels_near_the_floor_lift_their_frame_and_stand_level) {
    build_in(ROOM "box frame pos=10,1 size=8,2\n");
    take("wheel");
    click(6.2, 0.5);
    click(13.7, 0.5);
    assert_saved("frame pos=10,2.5 ", true);
    assert_saved("circle_1 pos=6,1.5 radius=1.5", true);
    assert_saved("circle_2 pos=14,1.5 radius=1.5", true);
}

TEST(the_help_is_for_the_mode_that_the_user_is_in) {
    open_scene(ROOM "circle");
    type("?");
    assert_true(screen_has("overload the machine"));
    assert_false(screen_has("hinged planks"));
    type("B?");
    assert_true(screen_has("4 bridge   a row of hinged planks"));
    for (; viewer_view(viewer)->help_page > 0; type("?")) {
        assert_false(screen_has("overload the machine") || screen_has("timeline"));
    }
    type("?2");
    assert_true(screen_has("[box]"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_panel_gives_the_peak_force_of_the_last_run),
        cmocka_unit_test(the_panel_gives_the_force_of_the_first_break),
        cmocka_unit_test(a_break_names_its_force_in_the_run_and_in_the_panel),
        cmocka_unit_test(break_starts_at_a_strength_that_the_link_survives),
        cmocka_unit_test(keys_are_saved_as_rules_and_drive_the_car_both_ways),
        cmocka_unit_test(saved_controls_are_found_again_and_change_only_their_own_lines),
        cmocka_unit_test(a_peak_is_never_rounded_down),
        cmocka_unit_test(a_link_lets_go_on_its_button_and_its_rule_goes_with_it),
        cmocka_unit_test(a_rule_keeps_its_own_spelling_of_a_speed_and_its_link_keeps_its_own),
        cmocka_unit_test(a_control_is_refused_where_its_rule_would_mean_another_part),
        cmocka_unit_test(a_rule_of_several_motors_stays_until_the_last_one_goes),
        cmocka_unit_test(many_links_gain_and_lose_their_rules_in_one_edit),
        cmocka_unit_test(a_new_links_name_avoids_an_emitters),
        cmocka_unit_test(an_undo_never_turns_the_panel_to_another_part),
        cmocka_unit_test(all_changes_so_far_are_spread_and_a_copy_keeps_its_keys),
        cmocka_unit_test(the_camera_follows_at_the_same_scale_in_a_wider_world),
        cmocka_unit_test(a_selection_moves_as_one_and_leaves_the_rest),
        cmocka_unit_test(a_selection_is_copied_with_the_links_inside_it),
        cmocka_unit_test(a_selection_is_deleted_in_one_edit),
        cmocka_unit_test(a_chain_starts_outside_its_body_and_holds_it),
        cmocka_unit_test(a_bridge_hangs_at_rest_with_the_force_of_a_cable),
        cmocka_unit_test(a_bridge_that_just_misses_its_banks_is_hinged_to_their_tips),
        cmocka_unit_test(a_bridge_can_be_tuned_to_bear_one_car_and_not_two),
        cmocka_unit_test(wheels_near_the_floor_lift_their_frame_and_stand_level),
        cmocka_unit_test(the_help_is_for_the_mode_that_the_user_is_in),
    };
    return cmocka_run_group_tests(tests, NULL, close_scene);
}
