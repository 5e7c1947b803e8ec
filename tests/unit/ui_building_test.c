/* The tools at the start of a construction, the panel, and what is carried there from mid-run. */
#include "building_fixture.h"
#include "ticklab/base/random.h"

TEST(moving_takes_the_assembly_along_and_teleporting_does_not) {
    build_in(CART);
    drag(10.2, 3.5, 15.2, 5.5);
    assert_saved("frame pos=15,5 size=8,2\ncircle wheel pos=11,4 radius=1.5\ncircle far pos=30,9\n"
                 "hinge a=frame b=wheel at=11,4\nrope a=frame@4,1 b=19,14\n",
                 true);
    type("u");
    take("teleport");
    drag(6.2, 1.5, 8.2, 1.5);
    assert_saved("frame pos=10,3 size=8,2\ncircle wheel pos=8,2 radius=1.5\n", true);
    assert_saved("b=wheel at=8,2\nrope a=frame@4,1 b=14,12\n", true);
}

TEST(the_picture_shows_a_drag_and_escape_takes_it_back) {
    build_in(ROOM);
    take("box");
    mouse(INPUT_MOUSE_PRESS, 3.2, 0.5);
    mouse(INPUT_MOUSE_DRAG, 8.7, 1.5);
    assert_int_equal(bodies_in(0), 1);
    assert_near(world_bodies(sim->lanes->state.world)->shape.half.x, 3, 0);
    press_key(INPUT_KEY_ESCAPE);
    assert_int_equal(bodies_in(0), 0);
    type("U");
    assert_int_equal(bodies_in(0), 0);
}

TEST(a_body_with_one_hinge_turns_about_it) {
    build_in(ROOM
             "box arm pos=10,8 size=8,1\nbox tip pos=15,8\nweld a=arm b=tip\nhinge a=arm at=6,8\n");
    take("rotate");
    drag(12.2, 8.4, 5.7, 14.5);
    assert_saved("arm pos=6,12 size=8,1 angle=90\nbox tip pos=6,17 angle=90\n", true);
    assert_saved("hinge a=arm at=6,8\n", true);
}

TEST(resizing_keeps_ends_on_their_corners) {
    build_in(CART);
    take("resize");
    drag(12.2, 3.5, 15.7, 4.5);
    assert_saved("frame pos=10,3 size=12,4\n", true);
    assert_saved("rope a=frame@6,2 ", true);
}

TEST(a_copy_has_its_own_links) {
    build_in(CART);
    take("copy");
    drag(10.2, 3.5, 20.2, 3.5);
    assert_saved("hinge a=box_1 b=circle_1 at=16,2\nrope a=box_1@4,1 b=24,12\n", true);
    assert_int_equal(bodies_in(0), 5);
}

TEST(a_polygon_is_the_hull_of_its_clicks_and_one_edit) {
    build_in(ROOM);
    take("polygon");
    const Vec2 clicks[] = {{4.2, 2.5}, {8.2, 6.5}, {8.2, 2.5}, {7.2, 3.5}, {4.2, 6.5}, {4.2, 6.5}};
    for (size_t i = 0; i < COUNT_OF(clicks); i++) {
        click(clicks[i].x, clicks[i].y);
    }
    assert_saved("polygon_1 pos=6,4.5 points=-2,-2, 2,-2, 2,2, -2,2\n", true);
    type("u");
    assert_int_equal(bodies_in(0), 0);
}

TEST(pivots_and_ends_snap_to_centres_and_corners) {
    build_in(ROOM "box a pos=10.13,8.21 size=6,4\ncircle c pos=20.17,8.31 radius=2");
    take("hinge");
    click(12.7, 9.8);
    take("rod");
    drag(7.3, 6.4, 20.2, 8.5);
    assert_saved("hinge a=a at=13.13,10.21\nrod a=a@-3,-2 b=c\n", true);
}

TEST(a_slider_goes_as_far_as_it_was_dragged) {
    build_in(CART);
    take("slider");
    drag(30.2, 9.2, 33.2, 13.2);
    assert_saved("slider a=far axis=3,4 range=0,5\n", true);
}

TEST(a_link_can_be_deleted_without_its_bodies) {
    build_in(CART);
    take("delete");
    click(14.2, 8.5);
    click(6.2, 2.2);
    assert_int_equal(world_link_count(sim->lanes->state.world), 0);
    assert_int_equal(bodies_in(0), 3);
}

TEST(what_only_waits_to_be_poured_cannot_be_edited) {
    build_in(ROOM);
    take("pour");
    click(9.2, 9.5);
    take("copy");
    click(9.2, 9.5);
    assert_true(screen_has("no body under the cursor"));
}

TEST(gravity_is_an_edit_like_any_other) {
    build_in(CART);
    type("G ");
    wait_ms(500);
    assert_near(world_bodies(sim->lanes->state.world)[2].pose.pos.y, 9, 0);
    type("r");
    assert_saved("gravity=0,0", true);
    type("u");
    assert_saved("gravity", false);
}

TEST(the_panel_steps_and_reads_values_as_a_file_does) {
    build_in(CART);
    click(10.2, 3.5);
    type("d"
         "s0.75\n"
         "ss\nPurple\n"
         "sd");
    assert_saved("frame pos=10,3 size=8,2 type=static mass=20 bounce=0.75 color=magenta\n", true);
    type("www2\n");
    assert_true(screen_has("bounce: must be from 0 to 1"));
    type("\x1b\td"
         "s50\n"
         "ssd"
         "sdd");
    assert_saved("at=6,2 range=-15,15 motor=30 torque=50 break=200\n", true);
    type("wwww\noff\n");
    assert_saved("at=6,2 range=-15,15 break=200\n", true);
}

TEST(what_names_a_deleted_body_becomes_a_comment) {
    build_in(ROOM "box a pos=5,5\ncircle c grid=1x1 pos=20,8.5\nvar n\nreadout \"x\" c_1.x\n"
                  "each tick: if touching(a, c): n += 1\nat 1s push c_1 by=1,0\nexpect 1s c_1.x=3\n"
                  "expect 1s a.x=5\nexpect 1s hash=0123456789abcdef");
    const Viewport viewport = view_viewport(viewer_view(viewer), sim, 0, USUAL_COLS, USUAL_ROWS);
    const Vec2 cell = viewport_to_cell(&viewport, (Vec2){20, 8.5});
    take("delete");
    mouse_at(INPUT_MOUSE_PRESS, (int)cell.x, (int)cell.y);
    assert_saved("part) expect 1s c_1.x=3\nexpect 1s a.x=5\nexpect 1s hash=0123456789abcdef\n",
                 true);
    assert_true(screen_has("3 of the scene's rules"));
    assert_saved("circle", false);
    char *const text = saved();
    assert_loads_as_the_same_world(text);
    free(text);
}

TEST(a_part_that_is_fitted_in_mid_run_goes_to_the_start_with_its_body) {
    build_in("world size=39,17 gravity=0,0\nbox frame pos=10,8 size=8,2 vel=10,0");
    type(" ");
    wait_ms(1001);
    type(" ");
    wait_ms(100);
    take("wheel");
    click(23.7, 7.5);
    take("box");
    click(5.2, 14.5);
    wait_ms(100);
    type("ur");
    assert_saved("circle_1 pos=14,7 ", true);
    assert_saved("hinge a=frame b=circle_1 at=14,7 ", true);
    assert_int_equal(bodies_in(0), 2);
    type("u");
    assert_int_equal(bodies_in(0), 1);
}

static int below(Random *random, int count) {
    return (int)(random_next(random) % (uint64_t)count);
}

/* Lines that no edit is about. */
#define UNTOUCHED "# Odd  spacing\t\r\nVar  laps = 0 # stays\n"

static void assert_keeps_lines(const char *text, const char *lines) {
    if (!strstr(text, lines)) {
        fail_msg("a line has changed in\n%s", text);
    }
}

static void assert_has_short_numbers(const char *text) {
    enum { MOST_DECIMALS = 8 };
    for (const char *dot = text; (dot = strchr(dot, '.')); dot++) {
        if (strspn(dot + 1, "0123456789") > MOST_DECIMALS) {
            fail_msg("%.30s is too long in\n%s", dot, text);
        }
    }
}

/* Opens the panel of a body or one of its links, and steps a few rows. */
static void change_a_part(Random *random) {
    act(ACTION_BUILD);
    take("edit");
    type("e\n");
    for (int tabs = below(random, 3); tabs > 0; tabs--) {
        type("\t");
    }
    for (int steps = below(random, 12); steps > 0; steps--) {
        type((const char *[]){"w", "wd", "sd", "sa", "ssd"}[below(random, 5)]);
    }
    press_key(INPUT_KEY_ESCAPE);
}

/* Near each other, so that gestures often meet parts. */
static void edit_at_random(Random *random) {
    static const char keys[] = "1223334444455555666678wasdwwssdd\n\n\n\t\t\x1bxuuU r-.5G";
    const int kind = below(random, 10);
    if (kind < 5) {
        press_key((uint32_t)keys[below(random, sizeof keys - 1)]);
    } else if (kind < 9) {
        const int col = 20 + below(random, 24);
        const int row = 8 + below(random, 10);
        const int moved = below(random, 3) > 0;
        mouse_at(INPUT_MOUSE_PRESS, col, row);
        mouse_at(INPUT_MOUSE_DRAG, col + moved, row);
        mouse_at(INPUT_MOUSE_RELEASE, col + moved * (below(random, 21) - 10),
                 row + moved * (below(random, 9) - 4));
    } else if (below(random, 2) == 0) {
        change_a_part(random);
    } else {
        wait_ms(below(random, 200));
        screen_has("");
    }
}

TEST(whatever_is_built_at_random_loads_as_the_same_world_and_can_be_undone) {
    enum { SEEDS = 30, EVENTS = 300 };
    size_t links = 0;
    size_t rules = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        Random random = {seed};
        build_in(seed % 2 ? ROOM UNTOUCHED
                          : CART UNTOUCHED "particle p grid=2x2 pos=14,5 link=rod break=90");
        const size_t bodies = sim->scene->bodies.count;
        for (int i = 0; i < EVENTS; i++) {
            edit_at_random(&random);
        }
        act(ACTION_BUILD);
        char *const text = saved();
        assert_loads_as_the_same_world(text);
        assert_has_short_numbers(text);
        assert_keeps_lines(text, UNTOUCHED);
        rules += sim->scene->logic.rules.count;
        links += sim->scene->links.count;
        for (int i = 0; i < 2 * EVENTS; i++) {
            assert_true(i != EVENTS || sim->scene->bodies.count == bodies);
            act(i < EVENTS ? ACTION_UNDO : ACTION_REDO);
        }
        free(text);
    }
    assert_true(links > 4 * SEEDS);
    assert_true(rules > SEEDS / 2);
}

TEST(gravity_comes_back_as_the_scene_had_it) {
    build_in("world gravity=0,-1.6\ncircle");
    type("GG");
    assert_saved("gravity=0,-1.6", true);
}

TEST(saving_does_not_drop_what_was_thrown_in_before_a_pause) {
    open_scene_as(ROOM "loop frames=60", NO_LIMIT, true);
    type("ttt\n\n ");
    wait_ms(100);
    type("aaaaaa\n\nk\n");
    assert_int_equal(viewer_take_request(viewer).kind, REQUEST_SAVE_MOMENT);
    type(".");
    wait_ms(100);
    assert_int_equal(bodies_in(0), 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(moving_takes_the_assembly_along_and_teleporting_does_not),
        cmocka_unit_test(the_picture_shows_a_drag_and_escape_takes_it_back),
        cmocka_unit_test(a_body_with_one_hinge_turns_about_it),
        cmocka_unit_test(resizing_keeps_ends_on_their_corners),
        cmocka_unit_test(a_copy_has_its_own_links),
        cmocka_unit_test(a_polygon_is_the_hull_of_its_clicks_and_one_edit),
        cmocka_unit_test(pivots_and_ends_snap_to_centres_and_corners),
        cmocka_unit_test(a_slider_goes_as_far_as_it_was_dragged),
        cmocka_unit_test(a_link_can_be_deleted_without_its_bodies),
        cmocka_unit_test(what_only_waits_to_be_poured_cannot_be_edited),
        cmocka_unit_test(gravity_is_an_edit_like_any_other),
        cmocka_unit_test(the_panel_steps_and_reads_values_as_a_file_does),
        cmocka_unit_test(what_names_a_deleted_body_becomes_a_comment),
        cmocka_unit_test(a_part_that_is_fitted_in_mid_run_goes_to_the_start_with_its_body),
        cmocka_unit_test(whatever_is_built_at_random_loads_as_the_same_world_and_can_be_undone),
        cmocka_unit_test(gravity_comes_back_as_the_scene_had_it),
        cmocka_unit_test(saving_does_not_drop_what_was_thrown_in_before_a_pause),
    };
    return cmocka_run_group_tests(tests, NULL, close_scene);
}
