/* An edit changes its own statement in a scene's text, and every other byte stays. */
#include "scene_fixture.h"
#include "ticklab/scene/edit.h"

static Editor *editor;
static Text saved;

static int close_editor(void **state) {
    (void)state;
    editor_destroy(editor);
    editor = NULL;
    text_free(&saved);
    return 0;
}

static void edit(const char *text) {
    close_editor(NULL);
    parse(text);
    scene_keep_source(last_scene, &(Source){"t.scene", text, strlen(text), NULL});
    editor = editor_create(last_scene, 1 << 20);
    editor_begin(editor);
}

static BodyRef body(int32_t index) {
    return (BodyRef){last_scene->bodies.items[index].name, index};
}

static void delete_body(int32_t index) {
    edit_apply(editor, &(Command){COMMAND_REMOVE, .body = body(index)});
}

static void move_body(int32_t index, double x, double y) {
    edit_move_alone(editor, index, &(Motion){.shift = {x, y}, .grain = 0.001});
}

static void set_key(PartKind kind, int32_t index, const char *key, const char *value) {
    assert_true(
        edit_set_property(editor, &(Part){kind, index, 0}, 1, key, value, fresh_diagnostics()));
}

static void copy_assembly(int32_t index) {
    bool *const assembly = scene_assembly(last_scene, index);
    free(edit_duplicate(editor, assembly, true));
    free(assembly);
}

static void assert_saved_as(const char *wanted, SaveOutcome outcome) {
    text_clear(&saved);
    assert_int_equal(editor_write_text(editor, NULL, &saved), outcome);
    assert_string_equal(text_string(&saved), wanted);
}

static void assert_saved(const char *wanted) {
    assert_saved_as(wanted, SAVED_EXACTLY);
}

TEST(only_the_changed_keys_change) {
    edit("# A\r\n  Circle  Ball, Pos = (1, 2), colour=red, radius=1/2 density=1  # B\r\nbox");
    move_body(0, 1, 0);
    assert_saved("# A\r\n  Circle  Ball, Pos = 2,2, colour=red, radius=1/2 density=1  # B\r\nbox");
    set_key(PART_BODY, 0, "color", "blue");
    set_key(PART_BODY, 0, "mass", "3");
    assert_saved("# A\r\n  Circle  Ball, Pos = 2,2, colour=blue, radius=1/2 mass=3  # B\r\nbox");
}

TEST(a_link_keeps_its_name_and_loses_a_key_that_is_off) {
    edit("box a\nrod stay a=0,5 b=a break=9 length=5 # why\n");
    set_key(PART_LINK, 0, "break", "off");
    assert_saved("box a\nrod stay a=0,5 b=a length=5 # why\n");
}

TEST(outlines_that_were_typed_about_another_point) {
    edit("polygon p points=0,0,3,0,0,3 bounce=1/2\nsegment s pos=1,1 from=0,0 to=4,0 # S\n");
    move_body(0, 1, 0);
    move_body(1, 0, 1);
    assert_saved("polygon p points=-1,-1, 2,-1, -1,2 bounce=1/2 pos=2,1\n"
                 "segment s from=1,2 to=5,2 # S\n");
}

TEST(new_parts_go_at_the_end_with_the_files_line_ending) {
    edit("box a\r\n# last");
    copy_assembly(0);
    edit_apply(editor,
               &(Command){COMMAND_LINK, .link = {LINK_WELD, .a.body = body(0), .b.body = body(1)}});
    assert_saved("box a\r\n# last\r\nbox box_1 pos=0,0\r\nweld a=a b=box_1\r\n");
}

TEST(a_grid_is_written_out_only_for_an_edit_of_its_own) {
    edit("box a\n box g grid=3x1 pos=5,0 # G\nbox h grid=9x9 pos=20,0\n");
    delete_body(0);
    assert_saved(" box g grid=3x1 pos=5,0 # G\nbox h grid=9x9 pos=20,0\n");
    delete_body(1);
    assert_saved(" box g_1 pos=5,0 # G\n box g_3 pos=7,0\nbox h grid=9x9 pos=20,0\n");
}

TEST(a_chain_stays_where_it_is_when_its_end_moves_or_goes) {
    static const char text[] = "particle a pos=2,0\nchain c from=0,0 to=a count=1 shape=particle\n";
    edit(text);
    move_body(0, 2, 0);
    assert_saved("particle a pos=4,0\nparticle c_1 pos=1,0\nrod a=0,0 b=c_1\nrod a=c_1 b=a\n");
    edit(text);
    delete_body(0);
    assert_saved("particle c_1 pos=1,0\nrod a=0,0 b=c_1\n");
}

TEST(a_scatter_stays_one_unless_something_hangs_from_it) {
    edit("box a\nparticle p scatter=2\n");
    delete_body(0);
    assert_saved_as("particle p scatter=2\n", SAVED_RESHUFFLED);
    edit_apply(editor,
               &(Command){COMMAND_LINK, .link = {LINK_ROD, .b.body = body(0), .length = 1}});
    assert_int_equal(editor_write_text(editor, NULL, &saved), SAVED_EXACTLY);
    assert_non_null(strstr(saved.bytes, "particle p_2 pos="));
}

TEST(a_reference_by_number_keeps_its_body) {
    edit(
        "circle\ncircle pos=2,0\ncircle pos=4,0 # C\nat 1t spawn circle\nexpect 0t circle_3.x=4\n");
    delete_body(0);
    assert_saved("circle pos=2,0\ncircle circle_3 pos=4,0 # C\nat 1t spawn circle\nexpect 0t "
                 "circle_3.x=4\n");
    edit("circle\nat 1t spawn circle repeat=2 every=1t\nat 9t remove circle_2\n");
    delete_body(0);
    assert_saved("at 1t spawn circle circle_2 pos=0,0\nat 2t spawn circle circle_3 pos=0,0\nat 9t "
                 "remove circle_2\n");
}

TEST(lines_that_name_a_deleted_part_keep_their_text) {
    edit("box a\nbox b pos=5,0\nhinge m a=a at=0,0 motor=1\ncamera follow=a zoom=2\n"
         "view select=a plot=(a.x + 1) show=log\nat 1t select a\nat 2t camera follow=a\n"
         "each tick: m.motor = 2\neach tick: b.vx = 1\n");
    delete_body(0);
    assert_saved(
        "box b pos=5,0\ncamera zoom=2\nview show=log\n# (names a deleted part) at 1t select a\n"
        "at 2t camera\n# (names a deleted part) each tick: m.motor = 2\neach tick: b.vx = 1\n");
}

TEST(a_block_that_names_a_deleted_part_stays_whole) {
    edit("box a\nbox b pos=5,0\nhinge m a=a at=0,0 motor=1\ndef stop:\n  m.motor = 0\n"
         "each tick:\n  a.vx = 1\n  b.vx = 1\n");
    delete_body(0);
    assert_saved("box b pos=5,0\ndef stop:\n  m.motor = 0\neach tick:\n  a.vx = 1\n  b.vx = 1\n"
                 "absent body=a\nabsent motor=m\n");
}

TEST(gravity_goes_on_the_line_that_has_it_or_else_on_a_world_line) {
    static const char *const cases[][2] = {
        {"world size=9,9\nworld Gravity=0,-1 # G\n", "world size=9,9\nworld Gravity=1,0 # G\n"},
        {"box\nworld size=9,9 # W\n", "box\nworld size=9,9 gravity=1,0 # W\n"},
        {"box\n", "box\nworld gravity=1,0\n"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        edit(cases[i][0]);
        set_key(PART_WORLD, 0, "gravity x", "1");
        set_key(PART_WORLD, 0, "gravity y", "0");
        assert_saved(cases[i][1]);
    }
}

TEST(a_file_whose_last_statement_is_deleted_is_still_a_scene) {
    edit("# Empty\nbox\n");
    delete_body(0);
    assert_saved("# Empty\nworld\n");
}

TEST(a_line_in_windows_1252_stays_so) {
    edit("box caf\xe9 pos=1,1 # \x80\n");
    move_body(0, 1, 1);
    assert_saved("box caf\xe9 pos=2,2 # \x80\n");
}

TEST(off_removes_every_rule_of_that_kind) {
    edit("box a\nhinge m a=a at=0,0 motor=1\neach tick: if pressed(up): remove m\n"
         "each tick: m.motor = 1 * held(fire)\neach tick: if pressed(down): remove m\n"
         "each tick: m.motor = 2 * held(fire)\n");
    set_key(PART_LINK, 0, "let go", "left");
    set_key(PART_LINK, 0, "keys", "off");
    assert_saved("box a\nhinge m a=a at=0,0 motor=2\neach tick: if pressed(up): remove m\n"
                 "each tick: if pressed(left): remove m\n");
    set_key(PART_LINK, 0, "let go", "off");
    assert_saved("box a\nhinge m a=a at=0,0 motor=2\n");
}

TEST(a_copy_is_released_by_the_same_buttons) {
    edit("box a\nweld w a=a\neach tick: if pressed(up): remove w\neach tick: if pressed(down): "
         "remove w\n");
    copy_assembly(0);
    assert_saved("box a\nweld w a=a\neach tick: if pressed(up): remove w\n"
                 "each tick: if pressed(down): remove w\nbox box_1 pos=0,0\nweld latch_1 a=box_1\n"
                 "each tick: if pressed(up): remove latch_1\n"
                 "each tick: if pressed(down): remove latch_1\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_changed_keys_change),
        cmocka_unit_test(a_link_keeps_its_name_and_loses_a_key_that_is_off),
        cmocka_unit_test(outlines_that_were_typed_about_another_point),
        cmocka_unit_test(new_parts_go_at_the_end_with_the_files_line_ending),
        cmocka_unit_test(a_grid_is_written_out_only_for_an_edit_of_its_own),
        cmocka_unit_test(a_chain_stays_where_it_is_when_its_end_moves_or_goes),
        cmocka_unit_test(a_scatter_stays_one_unless_something_hangs_from_it),
        cmocka_unit_test(a_reference_by_number_keeps_its_body),
        cmocka_unit_test(lines_that_name_a_deleted_part_keep_their_text),
        cmocka_unit_test(a_block_that_names_a_deleted_part_stays_whole),
        cmocka_unit_test(gravity_goes_on_the_line_that_has_it_or_else_on_a_world_line),
        cmocka_unit_test(a_file_whose_last_statement_is_deleted_is_still_a_scene),
        cmocka_unit_test(a_line_in_windows_1252_stays_so),
        cmocka_unit_test(off_removes_every_rule_of_that_kind),
        cmocka_unit_test(a_copy_is_released_by_the_same_buttons),
    };
    return cmocka_run_group_tests(tests, NULL, close_editor);
}
