#include "unit.h"

#include <stdio.h>
#include <string.h>

#include "ticklab/base/text.h"
#include "ticklab/scene/action.h"

TEST(each_key_and_name_leads_to_its_own_action) {
    for (Action action = 0; action < ACTION_COUNT; action++) {
        const ActionInfo *const info = action_info(action);
        for (Action other = 0; other < action; other++) {
            assert_string_not_equal(action_info(other)->name, info->name);
        }
        if (action_is_vote(action)) {
            assert_int_equal(info->keys[0], '1' + action - ACTION_VOTE_1);
        } else {
            assert_int_equal(action_is_second_button(action) ? second_button_for_key(info->keys[0])
                                                             : action_for_key(info->keys[0]),
                             action);
        }
        assert_int_equal(action_for_key(info->keys[1]), info->keys[1] ? action : ACTION_NONE);
        assert_in_range(strlen(info->help), 1, 28);
    }
}

/* The rows of the manual's tables of keys, without escapes, up to each action's name. */
static void read_rows(Text *rows) {
    FILE *const manual = fopen("man/ticklab.1", "r");
    assert_non_null(manual);
    for (char line[200]; fgets(line, sizeof line, manual);) {
        const char *const name = strstr(line, " Ta Ic ");
        const char *const end = name ? strstr(name + 1, " Ta ") : NULL;
        for (const char *at = line; end && at <= end; at++) {
            text_add_bytes(rows, at, *at != '\\' && *at != '&');
        }
    }
    fclose(manual);
}

TEST(the_manual_lists_the_table) {
    Text found = {0};
    Text wanted = {0};
    read_rows(&found);
    for (Action action = 0; action < ACTION_COUNT; action++) {
        const ActionInfo *const info = action_info(action);
        text_format(&wanted, ".It %s%s%s Ta Ic %s ", key_name(info->keys[0]).text,
                    info->keys[1] ? " " : "", key_name(info->keys[1]).text, info->name);
    }
    assert_string_equal(text_string(&found), text_string(&wanted));
    text_free(&found);
    text_free(&wanted);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_key_and_name_leads_to_its_own_action),
        cmocka_unit_test(the_manual_lists_the_table),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
