/* What a viewer's screen shows of links, zoom, notes and typed text, and what it costs to send. */
#include "app/catalog.h"
#include "term/renderer.h"
#include "ui_fixture.h"

enum { CONTROL_U = 0x15 };

static void assert_shown(const char *words) {
    Text text = screen_of(viewer, sim->now);
    if (!strstr(text_string(&text), words)) {
        fail_msg("no \"%s\" in:\n%s", words, text_string(&text));
    }
    text_free(&text);
}

TEST(a_spring_that_is_many_screens_long_has_no_gaps) {
    open_scene("world size=20,10 gravity=0,0\nparticle p pos=19,5\n"
               "spring a=1,5 b=p stiffness=1\ncamera zoom=500\n");
    assert_shown("/\\/\\/\\/\\/\\/\\/\\/\\/\\/\\/\\/\\/\\/\\/\\/\\");
}

TEST(two_springs_between_the_same_beads_make_no_face) {
    open_scene("world size=20,10 gravity=0,0\nparticle p pos=2,5 color=red\n"
               "particle q pos=10,5 color=red\nparticle r pos=18,5 color=red\n"
               "spring a=p b=q stiffness=1\nspring a=p b=q stiffness=1\n"
               "spring a=q b=r stiffness=1\n");
    assert_shown("/\\/\\/\\/\\/\\/\\");
}

TEST(zooming_goes_by_steps_from_a_scenes_extreme_zoom) {
    open_scene("circle\ncamera zoom=6000\n");
    act(ACTION_ZOOM_OUT);
    assert_near(viewer_view(viewer)->camera.zoom, 4000, 1e-6);
    act(ACTION_ZOOM_IN);
    assert_near(viewer_view(viewer)->camera.zoom, 6000, 1e-6);
}

/* The weight is 50 kg * 9.81 m/s^2 = 490.5 N, and a force is rounded up. */
#define HANGING "world size=20,20\ncircle weight pos=10,8 mass=50\nrod a=10,15 b=weight"

static void show_loads_of(const char *text, int cols) {
    open_scene(text);
    viewer_resize(viewer, cols, USUAL_ROWS);
    act(ACTION_LOADS);
    wait_ms(200);
}

TEST(the_legend_of_loads_says_when_its_peak_is_smoothed) {
    show_loads_of(HANGING "\n", USUAL_COLS);
    assert_shown("| now 491 N, smoothed peak 491 N");
    show_loads_of(HANGING " break=1000\n", USUAL_COLS);
    assert_shown("| now 491 N, peak 491 N");
    show_loads_of(HANGING "\nworld measure-links=on\n", USUAL_COLS);
    assert_shown("| now 491 N, peak 491 N");
}

TEST(the_legend_of_loads_cuts_no_number) {
    show_loads_of(HANGING "\n", 60);
    assert_shown("highest | smoothed peak 491 N\n");
    show_loads_of(HANGING "\n", 50);
    assert_shown("highest ===");
}

TEST(a_note_goes_on_after_a_line_that_had_to_be_wrapped) {
    open_scene("circle\nnote \"One two three four five six seven eight\"\n"
               "note \"nine ten.\"\nnote \"A short line\"\nnote \"and another.\"\n");
    assert_shown(" One two three four five six seven eight\n nine ten.\n A short line\n and");
    viewer_resize(viewer, 36, USUAL_ROWS);
    assert_shown(" One two three four five six seven\n eight nine ten.\n A short line\n and");
}

TEST(code_in_a_note_keeps_its_own_row) {
    open_scene("circle\nnote \"One two three four five six seven eight\"\nnote \" x = 1\"\n");
    viewer_resize(viewer, 36, USUAL_ROWS);
    assert_shown(" eight\n  x = 1\n");
}

TEST(control_u_clears_a_prompt) {
    open_scene("circle\n");
    act(ACTION_SAVE_RECORDING);
    press_key(CONTROL_U);
    assert_shown("as: _ ");
    type("wrong");
    press_key(CONTROL_U);
    type("right\n");
    assert_string_equal(viewer_take_request(viewer).path, "right.scene");
}

TEST(control_u_clears_the_filter_of_the_list) {
    static const Listing listing = {"pond", "about", "The pond", "Scenes", .kind = LISTED_GALLERY};
    open_scene("circle\n");
    viewer_relist(viewer, &listing, 1, 0);
    type("lxyz");
    assert_shown("Nothing matches.");
    press_key(CONTROL_U);
    assert_shown("The pond");
}

TEST(control_u_clears_a_value_in_the_panel) {
    open_scene("circle pos=5,5\n");
    type("Be5\n123");
    assert_shown("123_");
    press_key(CONTROL_U);
    type("7");
    assert_shown("< 7_");
}

/* At 20 frames per second, a link of 20 kB/s has 1,000 bytes for each. */
TEST(the_opening_scene_fits_a_thin_link_in_colour) {
    enum { FRAMES = 400, BYTES_PER_FRAME = 1000 };
    Diagnostics diagnostics = {0};
    Source source;
    Text scene = {0};
    Text out = {0};
    Canvas canvas = {0};
    assert_true(builtin_read(OPENING_SCENE, &source, &diagnostics));
    text_add_bytes(&scene, source.bytes, source.length);
    open_scene(text_string(&scene));
    setenv("TERM", "xterm-256color", true);
    Renderer *const renderer = renderer_open(true, &diagnostics);
    assert_non_null(renderer);
    renderer_resize(renderer, USUAL_COLS, USUAL_ROWS, false);
    for (int frame = 0; frame < FRAMES; frame++) {
        wait_ms(50);
        viewer_draw(viewer, &(Display){.clock = sim->now}, &canvas);
        renderer_render(renderer, &canvas, BACKGROUND_DARK, false, &out);
    }
    assert_non_null(strstr(text_string(&out), "38;5;"));
    assert_in_range(out.length / FRAMES, 1, BYTES_PER_FRAME);
    renderer_close(renderer);
    canvas_free(&canvas);
    text_free(&out);
    text_free(&scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_spring_that_is_many_screens_long_has_no_gaps),
        cmocka_unit_test(two_springs_between_the_same_beads_make_no_face),
        cmocka_unit_test(zooming_goes_by_steps_from_a_scenes_extreme_zoom),
        cmocka_unit_test(the_legend_of_loads_says_when_its_peak_is_smoothed),
        cmocka_unit_test(the_legend_of_loads_cuts_no_number),
        cmocka_unit_test(a_note_goes_on_after_a_line_that_had_to_be_wrapped),
        cmocka_unit_test(code_in_a_note_keeps_its_own_row),
        cmocka_unit_test(control_u_clears_a_prompt),
        cmocka_unit_test(control_u_clears_the_filter_of_the_list),
        cmocka_unit_test(control_u_clears_a_value_in_the_panel),
        cmocka_unit_test(the_opening_scene_fits_a_thin_link_in_colour),
    };
    return cmocka_run_group_tests(tests, NULL, close_scene);
}
