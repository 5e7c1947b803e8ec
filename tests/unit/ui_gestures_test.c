/* The tools, by mouse and by keys: press, drag, release, and undo. */
#include "ui_fixture.h"

/* At 80x24 this world has two columns and one row a metre. Places in the tests are the middles of
 * cells: x ends in .25 or .75, and y in .5. The tools snap them to a grid of 0.5 m. */
#define ROOM "world size=39,18 gravity=0,0\ncircle ball pos=10.25,9.5 radius=1.5\n"
#define BALL ((Vec2){10.25, 9.5})
#define ROUNDING 0.25

static const Lane *lane(void) {
    return &sim->lanes[0];
}

static void mouse(InputKind kind, int index, Vec2 point) {
    const Viewport viewport =
        view_viewport(viewer_view(viewer), sim, index, USUAL_COLS, USUAL_ROWS);
    const Vec2 cell = viewport_to_cell(&viewport, point);
    viewer_handle(viewer, &(InputEvent){kind, .col = (int)cell.x, .row = (int)cell.y}, sim->now);
}

static void drag(Vec2 from, Vec2 to) {
    mouse(INPUT_MOUSE_PRESS, 0, from);
    mouse(INPUT_MOUSE_DRAG, 0, to);
    mouse(INPUT_MOUSE_RELEASE, 0, to);
}

static void choose_tool(const char *name) {
    const Toolbox *const toolbox = &viewer_view(viewer)->toolbox;
    int presses = 0;
    do {
        act(ACTION_TOOL_NEXT);
        assert_true(presses++ <= toolbox->count);
    } while (strcmp(toolbox->label_of(toolbox->current).name, name) != 0);
}

/* The toolbar takes rows from the picture, so a cell is then a little over a metre tall. */
static void assert_in_cell(Vec2 found, Vec2 wanted) {
    assert_near(found.x, wanted.x, 0.3 + ROUNDING);
    assert_near(found.y, wanted.y, 0.6 + ROUNDING);
}

TEST(a_grabbed_body_follows_the_mouse_until_it_is_let_go) {
    open_scene(ROOM);
    mouse(INPUT_MOUSE_PRESS, 0, BALL);
    mouse(INPUT_MOUSE_DRAG, 0, (Vec2){20.25, 5.5});
    wait_ms(3000);
    assert_int_equal(world_grabbed(lane()->state.world).body, 0);
    assert_near(vec_distance(body_of(lane(), 0)->pose.pos, (Vec2){20, 5.5}), 0, 1e-6);
    mouse(INPUT_MOUSE_RELEASE, 0, (Vec2){20.25, 5.5});
    wait_ms(50);
    assert_int_equal(world_grabbed(lane()->state.world).body, NO_BODY);
}

TEST(one_undo_takes_back_a_whole_drag) {
    open_scene(ROOM);
    wait_ms(500);
    mouse(INPUT_MOUSE_PRESS, 0, BALL);
    for (int x = 12; x < 20; x++) {
        mouse(INPUT_MOUSE_DRAG, 0, (Vec2){x + 0.25, 9.5});
        wait_ms(100);
    }
    mouse(INPUT_MOUSE_RELEASE, 0, (Vec2){19.25, 9.5});
    wait_ms(100);
    assert_true(body_of(lane(), 0)->pose.pos.x > 15);
    act(ACTION_UNDO);
    assert_int_equal(lane()->state.tick, 30);
    act(ACTION_PAUSE);
    wait_ms(2000);
    assert_vector(body_of(lane(), 0)->pose.pos, BALL.x, BALL.y);
}

TEST(in_a_pause_a_drag_puts_the_body_there_with_the_next_tick) {
    open_scene(ROOM "at 0t pause\n");
    wait_ms(50);
    drag(BALL, (Vec2){30.25, 4.5});
    wait_ms(50);
    assert_vector(body_of(lane(), 0)->pose.pos, BALL.x, BALL.y);
    act(ACTION_TICK);
    wait_ms(50);
    assert_vector(body_of(lane(), 0)->pose.pos, 30, 4.5);
    assert_vector(body_of(lane(), 0)->vel, 0, 0);
}

TEST(a_click_selects_and_inspects) {
    open_scene(ROOM "circle other pos=30.25,9.5\n");
    drag((Vec2){30.25, 9.5}, (Vec2){30.25, 9.5});
    assert_ptr_equal(lane_selected_body(lane()), body_of(lane(), 1));
    assert_true(view_shows(viewer_view(viewer), INSTRUMENT_INSPECT));
}

TEST(a_drag_sizes_a_box) {
    open_scene(ROOM);
    choose_tool("box");
    drag((Vec2){20, 4}, (Vec2){30, 10});
    wait_ms(50);
    assert_int_equal(body_of(lane(), 1)->shape.kind, SHAPE_BOX);
    assert_in_cell(body_of(lane(), 1)->pose.pos, (Vec2){25, 7});
    assert_in_cell(body_of(lane(), 1)->shape.half, (Vec2){5, 3});
}

TEST(each_joining_tool_makes_its_own_link_even_to_a_body_that_is_pending) {
    static const char *const tools[] = {
        [LINK_SPRING] = "spring", [LINK_ROD] = "rod", [LINK_ROPE] = "rope", [LINK_HINGE] = "hinge"};
    for (size_t kind = 0; kind < COUNT_OF(tools); kind++) {
        open_scene(ROOM);
        choose_tool("circle");
        drag((Vec2){25, 9.5}, (Vec2){25, 9.5});
        choose_tool(tools[kind]);
        drag(BALL, (Vec2){25, 9.5});
        wait_ms(50);
        assert_int_equal(world_link_count(lane()->state.world), 1);
        const Link link = world_link(lane()->state.world, 0);
        assert_int_equal(link.kind, kind);
        assert_int_equal(link.a, 0);
        assert_int_equal(link.b, 1);
    }
}

TEST(a_link_between_two_fixed_points_is_refused) {
    open_scene(ROOM);
    choose_tool("rod");
    drag((Vec2){20, 4}, (Vec2){30, 10});
    wait_ms(50);
    assert_int_equal(world_link_count(lane()->state.world), 0);
}

TEST(enter_starts_and_ends_a_gesture_and_escape_gives_it_up) {
    open_scene(ROOM);
    choose_tool("wall");
    type("\nddd\x1b");
    wait_ms(50);
    assert_int_equal(bodies_in(0), 1);
    type("\nddd\n");
    wait_ms(50);
    assert_int_equal(body_of(lane(), 1)->type, BODY_STATIC);
    assert_in_cell(body_of(lane(), 1)->shape.half, (Vec2){1.5, 0});
}

TEST(pouring_goes_by_game_time) {
    open_scene(ROOM);
    choose_tool("pour");
    type("\n");
    wait_ms(950);
    assert_int_equal(bodies_in(0), 1 + 10);
    type(" ");
    wait_ms(1000);
    type(" \n");
    wait_ms(1000);
    assert_int_equal(bodies_in(0), 1 + 10);
}

TEST(a_tool_acts_in_every_lane_or_in_the_one_with_the_focus) {
    for (int focused = 0; focused < 2; focused++) {
        open_scene(ROOM "lane x\nlane y\nview layout=columns\n");
        type(focused ? "\t" : "");
        choose_tool("delete");
        mouse(INPUT_MOUSE_PRESS, 1, BALL);
        wait_ms(50);
        assert_int_equal(bodies_in(0), focused);
        assert_int_equal(bodies_in(1), 0);
    }
}

TEST(a_button_that_comes_up_behind_a_menu_or_a_question_lets_go) {
    static const char *const keys[] = {"m", "?", "k"};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        open_scene(ROOM);
        mouse(INPUT_MOUSE_PRESS, 0, BALL);
        wait_ms(50);
        assert_int_equal(world_grabbed(lane()->state.world).body, 0);
        type(keys[i]);
        mouse(INPUT_MOUSE_RELEASE, 0, BALL);
        wait_ms(50);
        assert_int_equal(world_grabbed(lane()->state.world).body, NO_BODY);
    }
}

TEST(a_click_on_the_bottom_line_leaves_a_gesture_by_keys_alone) {
    open_scene(ROOM);
    choose_tool("wall");
    type("\nddd");
    viewer_handle(viewer, &(InputEvent){INPUT_MOUSE_PRESS, .row = USUAL_ROWS - 1}, sim->now);
    viewer_handle(viewer, &(InputEvent){INPUT_MOUSE_RELEASE, .row = USUAL_ROWS - 1}, sim->now);
    wait_ms(50);
    assert_true(lane()->loop.paused);
    type("\n.");
    wait_ms(50);
    assert_in_cell(body_of(lane(), 1)->shape.half, (Vec2){1.5, 0});
}

TEST(a_tool_makes_the_same_shape_whether_or_not_the_scene_is_being_built) {
    static const char *const tools[] = {"box", "circle", "wall"};
    for (size_t i = 0; i < COUNT_OF(tools); i++) {
        Body made[2];
        for (int building = 0; building < 2; building++) {
            open_scene("world size=39,8 gravity=0,0\n");
            act(building ? ACTION_BUILD : ACTION_PAUSE);
            choose_tool(tools[i]);
            drag((Vec2){20.25, 2.5}, (Vec2){22.75, 4.5});
            act(ACTION_TICK);
            wait_ms(50);
            made[building] = *body_of(lane(), 0);
        }
        assert_vector(made[0].shape.half, made[1].shape.half.x, made[1].shape.half.y);
        assert_near(made[0].shape.radius, made[1].shape.radius, 0);
        assert_near(made[0].pose.pos.x, made[1].pose.pos.x, 0);
    }
}

TEST(a_tool_that_edits_the_start_leaves_a_running_scene_alone) {
    open_scene(ROOM);
    wait_ms(500);
    choose_tool("rotate");
    drag(BALL, (Vec2){20, 4});
    assert_int_equal(lane()->state.tick, 30);
    assert_true(screen_has("B goes there"));
}

TEST(keys_within_one_frame_act_on_the_selection_in_their_order) {
    open_scene(TWO_BODIES "circle c pos=15,15\n");
    wait_ms(20);
    act(ACTION_UP);
    act(ACTION_SELECT_NEXT);
    act(ACTION_DELETE);
    act(ACTION_SELECT_PREVIOUS);
    wait_ms(50);
    assert_int_equal(bodies_in(0), 2);
    assert_vector(body_of(lane(), 0)->vel, 0, 5);
    assert_vector(body_of(lane(), 1)->pose.pos, 15, 15);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_grabbed_body_follows_the_mouse_until_it_is_let_go),
        cmocka_unit_test(one_undo_takes_back_a_whole_drag),
        cmocka_unit_test(in_a_pause_a_drag_puts_the_body_there_with_the_next_tick),
        cmocka_unit_test(a_click_selects_and_inspects),
        cmocka_unit_test(a_drag_sizes_a_box),
        cmocka_unit_test(each_joining_tool_makes_its_own_link_even_to_a_body_that_is_pending),
        cmocka_unit_test(a_link_between_two_fixed_points_is_refused),
        cmocka_unit_test(enter_starts_and_ends_a_gesture_and_escape_gives_it_up),
        cmocka_unit_test(pouring_goes_by_game_time),
        cmocka_unit_test(a_tool_acts_in_every_lane_or_in_the_one_with_the_focus),
        cmocka_unit_test(a_button_that_comes_up_behind_a_menu_or_a_question_lets_go),
        cmocka_unit_test(a_click_on_the_bottom_line_leaves_a_gesture_by_keys_alone),
        cmocka_unit_test(a_tool_makes_the_same_shape_whether_or_not_the_scene_is_being_built),
        cmocka_unit_test(a_tool_that_edits_the_start_leaves_a_running_scene_alone),
        cmocka_unit_test(keys_within_one_frame_act_on_the_selection_in_their_order),
    };
    return cmocka_run_group_tests(tests, NULL, close_scene);
}
