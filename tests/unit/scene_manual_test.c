/* Holds the manual and the sample of format 1 against the tables. Paths are from the project's
 * root.
 */
#include "scene/read/reader.h"
#include "scene_fixture.h"
#include "ticklab/text/spelling.h"

static const KeyTable *const TABLES[] = {&SETTING_KEYS, &LANE_KEYS,   &CAMERA_KEYS, &VIEW_KEYS,
                                         &READOUT_KEYS, &CHECK_KEYS,  &BODY_KEYS,   &FORMATION_KEYS,
                                         &EMITTER_KEYS, &CHAIN_KEYS,  &LINK_KEYS,   &CUE_KEYS,
                                         &COMMAND_KEYS, &RESUME_KEYS, &AGREE_KEYS,  &LESSON_KEYS,
                                         &HOLD_KEYS,    &BUTTON_KEYS, &NOTE_KEYS,   &ABSENT_KEYS};

static Text file_text(const char *path) {
    FILE *const file = fopen(path, "rb");
    assert_non_null(file);
    Text text = {0};
    char block[4096];
    for (size_t length = 1; length > 0;) {
        length = fread(block, 1, sizeof block, file);
        text_add_bytes(&text, block, length);
    }
    fclose(file);
    return text;
}

static void add_words(Names *set, const Word *words) {
    for (const Word *word = words; word && word->word; word++) {
        if (word_for(words, word->value) == word->word) {
            names_intern(set, word->word);
        }
    }
}

static Names *keywords(void) {
    Names *const set = names_create();
    for (size_t i = 0; i < KEYWORD_COUNT; i++) {
        names_intern(set, KEYWORDS[i].name);
    }
    add_words(set, COMMAND_WORDS);
    return set;
}

static Names *keys_and_values(void) {
    Names *const set = names_create();
    for (size_t table = 0; table < COUNT_OF(TABLES); table++) {
        for (size_t row = 0; row < TABLES[table]->count; row++) {
            const Key *const key = &TABLES[table]->keys[row];
            names_intern(set, key->info.name);
            add_words(set, key->words == SHAPE_WORDS ? NULL : key->words);
        }
    }
    for (Quantity quantity = 0; quantity < QUANTITY_COUNT; quantity++) {
        names_intern(set, quantity_info(quantity)->name);
    }
    for (Fault fault = 0; fault < FAULT_COUNT; fault++) {
        names_intern(set, fault_name(fault));
    }
    add_words(set, CALLBACK_WORDS);
    add_words(set, BUTTON_WORDS);
    names_intern(set, "colour");
    names_intern(set, "center");
    return set;
}

/* The arguments of an mdoc macro, wherever it is used. */
static Names *marked_with(const char *macro) {
    Text manual = file_text("man/ticklab-scene.5");
    Names *const set = names_create();
    bool inside = false;
    for (const char *word = manual.bytes; *word; word += strspn(word, " \n")) {
        NameText text = {{0}};
        const size_t length = strcspn(word, " \n");
        snprintf(text.text, sizeof text.text, "%.*s", (int)length, word);
        if (inside && *word >= 'a' && *word <= 'z') {
            names_intern(set, text.text);
        } else if (!strchr(",|", *word)) {
            inside = strcmp(text.text + (*word == '.'), macro) == 0;
        }
        word += length;
        inside = inside && *word != '\n';
    }
    text_free(&manual);
    return set;
}

static void assert_within(const Names *part, const Names *whole, const char *complaint) {
    for (uint32_t stem = 1; stem <= names_count(part); stem++) {
        if (!names_find(whole, names_entry(part, stem)->text)) {
            fail_msg("%s '%s'", complaint, names_entry(part, stem)->text);
        }
    }
}

static void assert_same_words(Names *tables, Names *manual) {
    assert_within(tables, manual, "the manual lacks");
    assert_within(manual, tables, "no table has");
    names_destroy(tables);
    names_destroy(manual);
}

TEST(the_manual_has_every_word_of_the_format_and_no_other) {
    assert_same_words(keywords(), marked_with("Ic"));
    assert_same_words(keys_and_values(), marked_with("Cm"));
}

TEST(the_manual_states_the_true_limits) {
    static const struct {
        const char *row;
        int64_t limit;
    } limits[] = {
        {".It file Ta ", SCENE_MAX_BYTES >> 20},
        {".It line Ta ", MAX_LINE_BYTES >> 10},
        {".It name Ta ", NAME_MAX_BYTES},
        {".It bodies Ta ", MAX_BODIES},
        {".It links Ta ", MAX_LINKS},
        {".It emitters Ta ", SCENE_MAX_EMITTERS},
        {".It notes Ta ", SCENE_MAX_NOTES},
        {"of decor Ta ", SCENE_MAX_DECOR},
        {"with repeats Ta ", SCENE_MAX_TIMED},
        {".It checks Ta ", SCENE_MAX_TIMED},
        {"frames and tape Ta ", SCENE_MAX_PATTERN_ITEMS},
        {".It duration Ta ", LONGEST_DURATION / DAY},
    };
    Text manual = file_text("man/ticklab-scene.5");
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        const char *const row = strstr(manual.bytes, limits[i].row);
        int64_t stated = 0;
        for (const char *c = row ? row + strlen(limits[i].row) : "";
             is_digit(first_byte(c)) || *c == ','; c++) {
            stated = *c == ',' ? stated : stated * 10 + (*c - '0');
        }
        assert_int_equal(stated, limits[i].limit);
    }
    text_free(&manual);
}

TEST(the_manuals_examples_read_without_a_word) {
    Text manual = file_text("man/ticklab-scene.5");
    int examples = 0;
    for (const char *rest = strstr(manual.bytes, ".Bd -literal"); rest; examples++) {
        const char *const start = rest + strcspn(rest, "\n");
        const char *const end = strstr(start, "\n.Ed");
        assert_non_null(parse_bytes(start, (size_t)(end - start), NULL));
        assert_string_equal(messages(), "");
        rest = strstr(start, ".Bd -literal");
    }
    assert_true(examples >= 4);
    text_free(&manual);
}

static void assert_used(const char *text, const char *word, const char *after) {
    for (const char *at = strstr(text, word); at; at = strstr(at + 1, word)) {
        if (strchr(" \n", at[-1]) && strchr(after, at[strlen(word)])) {
            return;
        }
    }
    fail_msg("the samples of format 1 do not use '%s'", word);
}

TEST(a_scene_in_format_1_with_every_statement_and_key_still_opens) {
    Text text = file_text("tests/formats/format-1.scene");
    const Scene *const scene = parse(text.bytes);
    assert_string_equal(messages(), "");
    assert_int_equal(scene->bodies.count, 48);
    assert_int_equal(scene->links.count, 22);
    Text more = file_text("tests/formats/format-1-more.scene");
    assert_int_equal(parse(more.bytes)->decor.count, 3);
    text_add(&text, more.bytes);
    text_free(&more);
    Text games = file_text("tests/formats/format-1-games.scene");
    assert_int_equal(parse(games.bytes)->logic.functions.count, 1);
    text_add(&text, games.bytes);
    text_free(&games);
    Text suite = file_text("tests/formats/format-1-suite.scene");
    assert_int_equal(parse(suite.bytes)->sweep.key_count, 1);
    text_add(&text, suite.bytes);
    text_free(&suite);
    Text lesson = file_text("tests/formats/format-1-lesson.scene");
    assert_int_equal(parse(lesson.bytes)->lesson.intros.count, 2);
    text_add(&text, lesson.bytes);
    text_free(&lesson);
    Text match = file_text("tests/formats/recording-match.scene");
    assert_int_equal(parse(match.bytes)->logic.unsaved.count, 1);
    text_add(&text, match.bytes);
    text_free(&match);
    Names *const words = keywords();
    for (uint32_t stem = 1; stem <= names_count(words); stem++) {
        assert_used(text.bytes, names_entry(words, stem)->text, " \n");
    }
    for (size_t table = 0; table < COUNT_OF(TABLES); table++) {
        for (size_t row = 0; row < TABLES[table]->count; row++) {
            const Key *const key = &TABLES[table]->keys[row];
            assert_used(text.bytes, key->info.name, key->read == field_switch ? "= \n" : "=");
        }
    }
    names_destroy(words);
    text_free(&text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_manual_has_every_word_of_the_format_and_no_other),
        cmocka_unit_test(the_manual_states_the_true_limits),
        cmocka_unit_test(the_manuals_examples_read_without_a_word),
        cmocka_unit_test(a_scene_in_format_1_with_every_statement_and_key_still_opens),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
