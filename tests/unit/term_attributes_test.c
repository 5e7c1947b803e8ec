/* The expected bytes follow from what ECMA-48 says that each SGR parameter does. */
#include "term/attributes.h"
#include "unit.h"

#define RESET "\033(B\033[m"
#define RED "\033[38;5;203m"
#define ON_BLUE "\033[48;5;25m"

static void assert_filtered(AttributeFilter *filter, const char *given, const char *expected) {
    Text frame = {0};
    Text out = {0};
    text_add(&frame, given);
    attribute_filter_run(filter, &frame, &out);
    assert_string_equal(text_string(&out), expected);
    text_free(&frame);
    text_free(&out);
}

static void assert_becomes(const char *given, const char *expected) {
    assert_filtered(&(AttributeFilter){0}, given, expected);
}

TEST(a_colour_lasts_over_spaces_and_cursor_moves) {
    assert_becomes("\033(B\033[0;1m" RED "a" RESET "  \033[3;4H\033(B\033[0;1m" RED "b" RESET,
                   "\033[1;38;5;203ma  \033[3;4Hb\033[0m");
}

TEST(only_what_changes_is_sent) {
    assert_becomes(RED ON_BLUE "a\033[38;5;9m" ON_BLUE "b\033[49m\033[38;5;9mc\033[39;49md",
                   "\033[38;5;203;48;5;25ma\033[38;5;9mb\033[49mc\033[0md");
    assert_becomes("\033[38;2;1;7;0ma\033[38:2::1:7:0m\033[41mb",
                   "\033[38;2;1;7;0ma\033[38:2::1:7:0;41mb");
}

/* xterm 379 shows neither colour if they are joined. */
TEST(two_direct_colours_are_sent_apart) {
    assert_becomes("\033[38:2::1:2:3m\033[48:2::4:5:6ma\033[38:2::7:8:9m\033[48:2::4:5:6mb",
                   "\033[38:2::1:2:3m\033[48:2::4:5:6ma\033[38:2::7:8:9mb");
}

TEST(spaces_and_erasing_get_their_background) {
    assert_becomes(RED ON_BLUE " " RESET "\033[K" ON_BLUE "\n",
                   ON_BLUE " \033[0m\033[K" ON_BLUE "\n");
    assert_becomes("\033[7m" RED " \033[27m ", "\033[7;38;5;203m \033[0;38;5;203m ");
}

TEST(unknown_attributes_pass_through_in_order) {
    assert_becomes(RED "\033[4;1ma\033[mb", RED "\033[4;1ma\033[0mb");
}

TEST(attributes_are_sent_again_after_the_terminal_was_reset) {
    AttributeFilter filter = {0};
    assert_filtered(&filter, ON_BLUE "a", ON_BLUE "a");
    assert_filtered(&filter, "b", "b");
    filter.sent = (Attributes){0};
    assert_filtered(&filter, "\033[2J", ON_BLUE "\033[2J");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_colour_lasts_over_spaces_and_cursor_moves),
        cmocka_unit_test(only_what_changes_is_sent),
        cmocka_unit_test(two_direct_colours_are_sent_apart),
        cmocka_unit_test(spaces_and_erasing_get_their_background),
        cmocka_unit_test(unknown_attributes_pass_through_in_order),
        cmocka_unit_test(attributes_are_sent_again_after_the_terminal_was_reset),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
