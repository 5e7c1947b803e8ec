/* Parses a scene. It first collects the lines and finds their keywords, and then reads them phase
 * by phase, as reader.h describes. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "reader.h"
#include "ticklab/text/spelling.h"

const Keyword KEYWORDS[] = {
    {"circle", read_bodies, PHASE_BODIES, QUOTA_BODIES},
    {"box", read_bodies, PHASE_BODIES, QUOTA_BODIES},
    {"polygon", read_bodies, PHASE_BODIES, QUOTA_BODIES},
    {"segment", read_bodies, PHASE_BODIES, QUOTA_BODIES},
    {"particle", read_bodies, PHASE_BODIES, QUOTA_BODIES},
    {"chain", read_chain, PHASE_BODIES, QUOTA_BODIES},
    {"emitter", read_emitter, PHASE_BODIES, QUOTA_EMITTERS},
    {"spring", read_link, PHASE_REST, QUOTA_LINKS},
    {"rod", read_link, PHASE_REST, QUOTA_LINKS},
    {"rope", read_link, PHASE_REST, QUOTA_LINKS},
    {"hinge", read_link, PHASE_REST, QUOTA_LINKS},
    {"weld", read_link, PHASE_REST, QUOTA_LINKS},
    {"slider", read_link, PHASE_REST, QUOTA_LINKS},
    {"at", read_at, PHASE_SPAWNS, QUOTA_CUES},
    {"expect", read_expect, PHASE_QUANTITIES, QUOTA_CHECKS},
    {"var", read_var, PHASE_SETTINGS, QUOTA_VARIABLES},
    {"def", read_def, PHASE_BODIES, QUOTA_RULES},
    {"absent", read_absent, PHASE_SPAWNS, QUOTA_BODIES},
    {"each", read_each, PHASE_QUANTITIES, QUOTA_RULES},
    {"world", read_world, PHASE_SETTINGS, QUOTA_SETTINGS},
    {"loop", read_loop, PHASE_SETTINGS, QUOTA_SETTINGS},
    {"lane", read_lane, PHASE_SETTINGS, QUOTA_LANES},
    {"frames", read_frames, PHASE_REST, QUOTA_LISTS},
    {"steps", read_steps, PHASE_REST, QUOTA_LISTS},
    {"tape", read_tape, PHASE_REST, QUOTA_LISTS},
    {"answers", read_answers, PHASE_REST, QUOTA_LISTS},
    {"checksums", read_checksums, PHASE_REST, QUOTA_LISTS},
    {"state", read_state, PHASE_REST, QUOTA_LISTS},
    {"run", read_run, PHASE_REST, QUOTA_RUNS},
    {"resume", read_resume, PHASE_REST, QUOTA_RESUMES},
    {"format", read_format, PHASE_SETTINGS, QUOTA_ONCE},
    {"physics", read_physics, PHASE_SETTINGS, QUOTA_ONCE},
    {"title", read_title, PHASE_SETTINGS, QUOTA_ONCE},
    {"about", read_about, PHASE_SETTINGS, QUOTA_ONCE},
    {"lesson", read_lesson, PHASE_SETTINGS, QUOTA_ONCE},
    {"note", read_note, PHASE_SETTINGS, QUOTA_NOTES},
    {"reveal", read_reveal, PHASE_SETTINGS, QUOTA_NOTES},
    {"intro", read_intro, PHASE_REST, QUOTA_NOTES},
    {"try", read_try, PHASE_REST, QUOTA_ONCE},
    {"camera", read_camera, PHASE_REST, QUOTA_ONCE},
    {"decor", read_decor, PHASE_REST, QUOTA_DECOR},
    {"view", read_view, PHASE_QUANTITIES, QUOTA_ONCE},
    {"readout", read_readout, PHASE_QUANTITIES, QUOTA_READOUTS},
    {"sweep", read_sweep, PHASE_SETTINGS, QUOTA_SWEEPS},
    {"agree", read_agree, PHASE_SETTINGS, QUOTA_ONCE},
};

const size_t KEYWORD_COUNT = COUNT_OF(KEYWORDS);

static const Keyword *keyword_named(const char *typed) {
    for (size_t i = 0; i < COUNT_OF(KEYWORDS); i++) {
        if (spelling_is(typed, KEYWORDS[i].name)) {
            return &KEYWORDS[i];
        }
    }
    return NULL;
}

static bool starts_like_code(const char *line) {
    static const char *const starts[] = {"if ",  "elif ", "else:",     "while ",
                                         "let ", "func ", "function ", "void "};
    bool found = strstr(line, "+=") || strstr(line, "-=") || strstr(line, "*=");
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        found = found || strncmp(skip_spaces(line), starts[i], strlen(starts[i])) == 0;
    }
    return found;
}

static void report_unknown(Reader *reader) {
    const Item *const first = reader->statement.items.items;
    const char *const word = first->key ? first->key : first->value;
    const Place place = reader_context(reader).place;
    const char *const home = setting_home(word);
    if (starts_like_code(reader->line->text) ||
        (first->key && !home && names_find(reader->scene->logic.variable_names, word))) {
        diagnostics_error(reader->diagnostics, place,
                          "this looks like code; indent it below an each or def line that ends in "
                          "a colon");
    } else if (home || first->key) {
        diagnostics_error(reader->diagnostics, place,
                          "'%.60s' is a key, not a keyword; it goes on %s%s line", word,
                          home ? "the " : "a statement's", home ? home : "");
    } else if (!is_letter(first_byte(word))) {
        diagnostics_error(reader->diagnostics, place,
                          "'%.60s' is not a keyword; a line starts with one, such as circle, and a "
                          "comment with #",
                          word);
    } else {
        Advice advice = {.word = word};
        for (size_t i = 0; i < COUNT_OF(KEYWORDS); i++) {
            advice_list(&advice, KEYWORDS[i].name);
        }
        diagnostics_error(reader->diagnostics, place, "unknown keyword '%.60s'; %s", word,
                          advice_text(&advice, "the keywords are"));
    }
}

static void report_stray_code(Reader *reader) {
    diagnostics_error(reader->diagnostics, reader_context(reader).place,
                      "this line is indented, but the rule above it does not end in a colon; to "
                      "give a rule several lines, put all of its statements below the colon");
}

static void report_long_blocks(Reader *reader) {
    reader_has_room(reader, QUOTA_BLOCK_LINES, MAX_BLOCK_LINES, 1);
}

static void report_misplaced(Reader *reader) {
    reader_error(reader, NULL, "a file for --expect may hold only expect lines");
}

static void report_repeated(Reader *reader) {
    const Line *first = reader->lines.items;
    while (first->keyword != reader->line->keyword) {
        first++;
    }
    reader_error(reader, NULL, "already given on line %" PRIu32 "; keep one", first->number);
}

static void report_surplus(Reader *reader) {
    const Quota quota = reader->line->keyword->quota;
    reader_has_room(reader, quota, (size_t)reader_limit(reader, quota), 1);
}

/* The state of collecting one file's lines. */
typedef struct {
    Reader *reader;
    const char *file;
    int part;
    size_t known, faulty; /* lines with a known keyword, and lines that will be reported */
    bool past_limit;
    bool in_block;       /* the last statement is a rule that ends in a colon */
    int64_t rule_indent; /* of the last statement if that is a rule, and otherwise INT64_MAX */
    int64_t counts[QUOTA_COUNT];
    bool seen[COUNT_OF(KEYWORDS)];
} Collector;

/* If the line is not allowed here, returns the function that will report it. Otherwise NULL. */
static StatementReader *rejection_of(Collector *collector, const Keyword *keyword) {
    collector->known++;
    if (collector->part > 0 && keyword->read != read_expect) {
        return report_misplaced;
    }
    if (keyword->quota == QUOTA_ONCE) {
        const bool repeated = collector->seen[keyword - KEYWORDS];
        collector->seen[keyword - KEYWORDS] = true;
        return repeated ? report_repeated : NULL;
    }
    collector->past_limit |=
        ++collector->counts[keyword->quota] > reader_limit(collector->reader, keyword->quota);
    return collector->past_limit ? report_surplus : NULL;
}

/* Stops at a file in a newer format before any other message, since its lines may mean anything. */
static void check_format(Reader *reader, Line line) {
    Diagnostics *const diagnostics = reader->diagnostics;
    Diagnostics ignored = {0};
    reader->diagnostics = &ignored;
    reader_begin(reader, &line, NULL);
    reader->diagnostics = diagnostics;
    diagnostics_free(&ignored);
    const Item *const item = reader_peek_word(reader);
    const char *digits = item ? item->value : "";
    Decimal number;
    if (item && decimal_scan(&digits, &number) && number.value > SCENE_FORMAT) {
        const ValueContext context = reader_item_context(reader, item);
        value_error(
            &context,
            "%.60s is later than %d, the latest format that this ticklab reads; upgrade ticklab",
            item->value, SCENE_FORMAT);
        reader->stopped = true;
    }
    reader->line = NULL;
}

static void collect_indented(Collector *collector, const char *text, uint32_t number,
                             bool is_comment) {
    Reader *const reader = collector->reader;
    Line *const rule = ARRAY_LAST(reader->lines);
    if (reader->indented.count == MAX_BLOCK_LINES) {
        collector->past_limit = true;
        rule->read = report_long_blocks;
        rule->phase = PHASE_SETTINGS;
        return;
    }
    const Indent indent = text ? line_indent(text) : (Indent){MAX_LINE_BYTES, 0, 1};
    ARRAY_PUSH(reader->indented,
               (IndentedLine){text ? arena_string(&reader->scratch, text, strlen(text)) : NULL,
                              number, indent, is_comment});
    rule->block_count++;
}

/* `text` is NULL for a line that is too long. */
static void collect_line(Collector *collector, const char *text, uint32_t number) {
    Reader *const reader = collector->reader;
    FirstWord word = {""};
    const bool is_statement = !text || statement_first_word(text, &word);
    const bool is_indented = collector->rule_indent != INT64_MAX &&
                             (!text || indent_width(line_indent(text)) > collector->rule_indent);
    if (is_indented && collector->in_block && (is_statement || strchr(text, '#'))) {
        collect_indented(collector, text, number, !is_statement);
        return;
    }
    if (!is_statement) {
        return;
    }
    Line line = {.text = text, .file = collector->file, .number = number, .part = collector->part};
    line.keyword = keyword_named(word.text);
    if (line.keyword && line.keyword->read == read_format) {
        check_format(reader, line);
    }
    collector->in_block = false;
    if (collector->past_limit || collector->faulty > DIAGNOSTICS_MAX_SHOWN) {
        return;
    }
    const bool is_rule = text && line.keyword && line.keyword->quota == QUOTA_RULES;
    /* The lines below a rule that lacks its colon are not reported again. */
    collector->in_block = is_rule && (!strchr(text, ':') || line_ends_in_colon(text));
    collector->rule_indent = is_rule ? indent_width(line_indent(text)) : INT64_MAX;
    line.first_in_block = (uint32_t)reader->indented.count;
    StatementReader *const rejection = line.keyword  ? rejection_of(collector, line.keyword)
                                       : is_indented ? report_stray_code
                                                     : report_unknown;
    collector->faulty += rejection != NULL;
    line.read = rejection ? rejection : line.keyword->read;
    line.phase = rejection ? PHASE_SETTINGS : line.keyword->phase;
    line.text = text ? arena_string(&reader->scratch, text, strlen(text)) : NULL;
    ARRAY_PUSH(reader->lines, line);
}

/* Says what a file without any known keyword seems to be. Returns NULL if it may be a scene. */
static const char *other_kind_of_file(const char *first_line) {
    if (!first_line) {
        return NULL;
    }
    if (strncmp(first_line, "{\\rtf", strlen("{\\rtf")) == 0) {
        return "this is a rich-text document; save it as plain text";
    }
    const char after_first_cell = first_line[strcspn(first_line, ",;\t ")];
    const bool is_table = !strchr(first_line, '=') && after_first_cell && after_first_cell != ' ';
    return is_table || is_digit(first_byte(first_line))
               ? "this looks like a CSV table, not a scene; give a log with --compare FILE, or "
                 "frame times with --frames @FILE"
               : NULL;
}

static void refuse(Reader *reader, const char *file, const char *why) {
    diagnostics_error(reader->diagnostics, (Place){.file = file}, "%s", why);
    reader->stopped = true;
}

static void collect_lines(Collector *collector, const Source *source) {
    Lines lines = lines_open(*source);
    Text text = {0};
    while (!collector->reader->stopped) {
        const LineStatus status = lines_next(&lines, &text);
        if (status == LINE_NONE) {
            break;
        }
        if (status == LINE_BINARY) {
            refuse(
                collector->reader, collector->file,
                "this is a binary file; a scene is plain text, in UTF-8, UTF-16 or Windows-1252");
        } else {
            collect_line(collector, status == LINE_READ ? text_string(&text) : NULL,
                         lines.next.number);
        }
    }
    text_free(&text);
    lines_close(&lines);
}

/* Adds the file's statements to `lines`, or reports a file that is no scene. */
static void collect_file(Reader *reader, const Source *source, int part) {
    const char *const file =
        arena_string(&reader->scene->arena, source->name, strlen(source->name));
    if (source->length > SCENE_MAX_BYTES) {
        refuse(reader, file, "the file is larger than the limit of 64 MB");
        return;
    }
    Collector collector = {.reader = reader, .file = file, .part = part, .rule_indent = INT64_MAX};
    const size_t first = reader->lines.count;
    collect_lines(&collector, source);
    if (reader->stopped || collector.known > 0) {
        return;
    }
    const char *const empty =
        part > 0 ? "there is no expect line in this file"
                 : "there is no statement in this file; a scene has lines such as: circle pos=5,8";
    const char *const why =
        reader->lines.count == first ? empty : other_kind_of_file(reader->lines.items[first].text);
    if (why) {
        refuse(reader, file, why);
    }
}

/* The bytes of the diagnostics' text that belong to one line of the scene. */
typedef struct {
    size_t line, start, end;
} Message;

typedef ARRAY_OF(Message) Messages;

static int compare_messages(const void *left, const void *right) {
    const Message *const a = left;
    const Message *const b = right;
    return a->line != b->line ? ORDER_OF(a->line, b->line) : ORDER_OF(a->start, b->start);
}

/* Assigns the new part of the diagnostics' text to `line`. "There are more errors" sorts last. */
static void add_message(Messages *messages, const Diagnostics *diagnostics, size_t line) {
    const size_t start = messages->items[messages->count - 1].end;
    if (diagnostics->text.length > start) {
        const bool is_last = diagnostics->errors > DIAGNOSTICS_MAX_SHOWN;
        ARRAY_PUSH(*messages,
                   (Message){is_last ? SIZE_MAX : line, start, diagnostics->text.length});
    }
}

/* The phases find mistakes in their own order, but people want them in the order of the file. */
static void sort_messages(Messages *messages, Text *text) {
    if (messages->count <= 2) {
        return;
    }
    ARRAY_SORT(*messages, compare_messages);
    Text sorted = {0};
    for (const Message *message = messages->items; message < messages->items + messages->count;
         message++) {
        text_add_bytes(&sorted, text->bytes + message->start, message->end - message->start);
    }
    text_free(text);
    *text = sorted;
}

/* Reads the lines of a phase once, and returns true if one deferred to the same phase. Every second
 * round runs backwards, so that two rounds are enough even if each line waits for the one below. */
static bool read_round(Reader *reader, Phase phase, Messages *messages) {
    bool again = false;
    for (size_t turn = 0; turn < reader->lines.count && !reader->stopped; turn++) {
        const size_t i = reader->round % 2 ? turn : reader->lines.count - 1 - turn;
        Line *const line = &reader->lines.items[i];
        if (line->phase != phase) {
            continue;
        }
        if (reader_begin(reader, line, NULL)) {
            line->read(reader);
        }
        if (reader_failed(reader) && phase <= PHASE_PLACES) {
            reader_note_failed_words(reader);
        }
        again |= line->phase == phase;
        reader->stopped |= reader->diagnostics->errors > DIAGNOSTICS_MAX_SHOWN;
        add_message(messages, reader->diagnostics, i);
    }
    return again;
}

static void read_phases(Reader *reader) {
    static void (*const after[PHASE_DONE])(Reader *) = {
        [PHASE_SETTINGS] = reader_complete_lanes,
        [PHASE_SPAWNS] = reader_complete_names,
        [PHASE_QUANTITIES] = reader_complete_recorded,
    };
    Messages messages = {0};
    ARRAY_PUSH(messages, (Message){.end = reader->diagnostics->text.length});
    for (Phase phase = 0; phase < PHASE_DONE; phase++) {
        reader->round = 1;
        while (read_round(reader, phase, &messages)) {
            reader->round++;
        }
        if (after[phase] && !reader->stopped) {
            after[phase](reader);
            add_message(&messages, reader->diagnostics, reader->lines.count);
        }
    }
    sort_messages(&messages, &reader->diagnostics->text);
    free(messages.items);
}

static Scene *scene_create(const char *file, const SceneExtras *extras) {
    Scene *const scene = memory_alloc(1, sizeof *scene);
    scene->names = names_create();
    scene->group_names = names_create();
    scene->logic = (Logic){names_create(),
                           names_create(),
                           names_create(),
                           names_create(),
                           .motor_names = names_create(),
                           .guest_names = names_create()};
    scene->file = arena_string(&scene->arena, file, strlen(file));
    scene->title = scene->about = "";
    scene->settings = settings_default();
    scene->options = extras->options;
    scene->camera.zoom = 1;
    scene->view.plot.quantity = QUANTITY_ENERGY;
    return scene;
}

static void reader_free(Reader *reader) {
    arena_free(&reader->scratch);
    statement_free(&reader->statement);
    for (int lane = 0; lane < MAX_LANES; lane++) {
        free(reader->lane_frames[lane].items);
    }
    names_destroy(reader->failed_words);
    obstacles_free(&reader->obstacles);
    FREE_ALL(reader->lines.items, reader->indented.items, reader->spawned.items,
             reader->step_lists.items);
}

/* The scene is complete only if no error was reported. */
static Scene *read_scene(const Source *source, const SceneExtras *extras, Diagnostics *diagnostics,
                         bool unsaved_is_name) {
    Scene *const scene = scene_create(source->name, extras);
    Reader reader = {scene,
                     extras,
                     diagnostics,
                     keyword_named,
                     .unsaved_is_name = unsaved_is_name,
                     .obstacles.bodies = &scene->bodies};
    collect_file(&reader, source, 0);
    for (size_t i = 0; i < extras->expect_file_count && !reader.stopped; i++) {
        collect_file(&reader, &extras->expect_files[i], (int)i + 1);
    }
    read_phases(&reader);
    reader_complete_functions(&reader);
    reader_check_network(&reader);
    reader_free(&reader);
    return scene;
}

/* `.part = 1` marks the line as not in the scene's own file, so that no Mention is kept for it. */
bool scene_compile_tick_rule(Scene *scene, const char *code, Rule *rule) {
    Logic *const logic = &scene->logic;
    const size_t count = logic->rules.count;
    const int64_t operations = logic->operation_count;
    Diagnostics unused = {0};
    const SceneExtras extras = {0};
    Text text = {0};
    text_format(&text, TICK_RULE "%s", code);
    Line line = {text_string(&text), scene->file, keyword_named("each"), .part = 1};
    Reader reader = {scene, &extras, &unused, .keyword_named = keyword_named};
    if (reader_begin(&reader, &line, NULL)) {
        read_each(&reader);
    }
    const bool good = logic->rules.count > count;
    if (good) {
        *rule = logic->rules.items[--logic->rules.count];
    }
    logic->operation_count = operations;
    reader_free(&reader);
    diagnostics_free(&unused);
    text_free(&text);
    return good;
}

/* In a stored scene, `var a unsaved` may declare two variables. If it uses the second, then reading
 * that word as a keyword gives errors. This tells whether it has none when read the other way. */
static bool has_variable_named_unsaved(const Source *source, const SceneExtras *extras) {
    Diagnostics diagnostics = {0};
    scene_destroy(read_scene(source, extras, &diagnostics, true));
    const bool is_good = diagnostics.errors == 0;
    diagnostics_free(&diagnostics);
    return is_good;
}

Scene *scene_parse(const Source *source, const SceneExtras *extras, Diagnostics *diagnostics) {
    static const SceneExtras no_extras;
    extras = extras ? extras : &no_extras;
    const Diagnostics before = *diagnostics;
    Scene *const scene = read_scene(source, extras, diagnostics, false);
    if (diagnostics->errors == before.errors) {
        return scene;
    }
    const bool has_keyword = scene->logic.unsaved.count > 0;
    scene_destroy(scene);
    if (!has_keyword || !has_variable_named_unsaved(source, extras)) {
        return NULL;
    }
    diagnostics->errors = before.errors;
    diagnostics->warnings = before.warnings;
    text_cut(&diagnostics->text, before.text.length);
    return read_scene(source, extras, diagnostics, true);
}
