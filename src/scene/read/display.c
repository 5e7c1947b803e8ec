/* Reads the statements that describe a scene, and those that say how it is shown. */
#include <string.h>

#include "scene/rules/compiler.h"
#include "ticklab/text/spelling.h"

enum { MAX_LESSON = 9999 };

static int read_number(Reader *reader, int most) {
    const Item *const item = reader_take_word(reader, "a number");
    Int128 number = 0;
    if (item) {
        const ValueContext context = reader_item_context(reader, item);
        value_whole(&context, item->value, 1, most, &number);
    }
    return (int)number;
}

void read_format(Reader *reader) {
    reader->scene->states_format = read_number(reader, SCENE_FORMAT) > 0;
    reader_finish(reader);
}

void read_physics(Reader *reader) {
    reader->scene->physics = read_number(reader, INT32_MAX);
    reader_finish(reader);
}

static const Word ASKS_WORDS[] = {{"right", ASKS_RIGHT}, {"wrong", ASKS_WRONG}, {0}};

static const Key LESSON[] = {
    {KEY("chapter", field_text, LessonDef, chapter)},
    {KEY("essential", field_switch, LessonDef, is_essential)},
    {KEY("asks", field_choice, LessonDef, asks), .words = ASKS_WORDS},
};

const KeyTable LESSON_KEYS = {LESSON, COUNT_OF(LESSON)};

void read_lesson(Reader *reader) {
    reader->scene->lesson.number = read_number(reader, MAX_LESSON);
    reader_take_keys(reader, &LESSON_KEYS, ALL_KEYS, &reader->scene->lesson);
    reader_finish(reader);
}

static const char *read_text(Reader *reader) {
    const Item *const item = reader_take_word(reader, "a text in quotes");
    return item && reader_finish(reader) ? keep_printable(&reader->scene->arena, item->value) : "";
}

void read_title(Reader *reader) {
    reader->scene->title = read_text(reader);
}

void read_about(Reader *reader) {
    reader->scene->about = read_text(reader);
}

static bool field_condition(const Field *field, void *out) {
    Code *const formula = arena_alloc(field->arena, 1, sizeof *formula);
    *(const Code **)out = formula;
    return compile_formula(field->reader, &field->context, field->text, formula);
}

static const Key NOTE[] = {
    {.info.name = "if", .read = field_condition, .offset = offsetof(Note, condition)},
};

const KeyTable NOTE_KEYS = {NOTE, COUNT_OF(NOTE)};

/* The condition names variables and bodies, so it is read once those are known. */
static void read_condition(Reader *reader) {
    const size_t *const index = reader->line->data;
    reader_take_keys(reader, &NOTE_KEYS, ALL_KEYS, &reader->scene->notes.items[*index]);
}

static void add_note(Reader *reader, Note note) {
    const Statement *const statement = &reader->statement;
    Item *const last = &statement->items.items[statement->items.count - 1];
    Item *const first = reader_peek_word(reader);
    if (!note.is_reveal && last->key && spelling_is(last->key, "if")) {
        if (first && !first->quoted && last[-1].quoted) {
            reader_error(reader, "if", "a note has a time or a condition, not both");
            return;
        }
        last->taken = true;
        reader_defer(reader, PHASE_QUANTITIES, read_condition, &reader->scene->notes.count,
                     sizeof reader->scene->notes.count);
    } else if (first && !first->quoted && last->quoted) {
        const ValueContext context = reader_item_context(reader, first);
        first->taken = true;
        value_when(&context, first->value, false, &note.when);
    }
    note.text = read_text(reader);
    ARRAY_PUSH(reader->scene->notes, note);
}

void read_note(Reader *reader) {
    add_note(reader, (Note){.is_reveal = false});
}

void read_reveal(Reader *reader) {
    add_note(reader, (Note){.is_reveal = true});
}

/* Reads the text and the lane of a statement that only a lesson may have. Returns NULL if it is
 * bad. */
static const char *read_lesson_text(Reader *reader, int *lane) {
    const Item *const item = reader_take_word(reader, "a text in quotes");
    *lane = reader_take_lane(reader);
    if (item && !scene_is_lesson(reader->scene)) {
        reader_error(reader, NULL, "is only allowed in a lesson; add a line such as: lesson 1");
        return NULL;
    }
    return item && reader_finish(reader) && *lane != LANE_GONE
               ? keep_printable(&reader->scene->arena, item->value)
               : NULL;
}

void read_intro(Reader *reader) {
    Intro intro;
    intro.text = read_lesson_text(reader, &intro.lane);
    if (intro.text) {
        ARRAY_PUSH(reader->scene->lesson.intros, intro);
    }
}

void read_try(Reader *reader) {
    TryDef *const trial = &reader->scene->lesson.trial;
    trial->changes.given =
        reader_take_keys(reader, &SETTING_KEYS, LANE_SETTINGS, &trial->changes.values);
    trial->text = read_lesson_text(reader, &trial->lane);
    bool has_answer = false;
    for (size_t i = 0; i < reader->scene->notes.count; i++) {
        has_answer = has_answer || reader->scene->notes.items[i].is_reveal;
    }
    if (trial->text && !has_answer) {
        reader_error(
            reader, NULL,
            "is shown after a lesson's answer, and this scene has none; add a reveal line");
    } else if (trial->text && trial->changes.given == 0) {
        reader_error(reader, NULL, "needs a setting to change, as in: try \"Tick faster.\" hz=120");
    } else if (trial->text) {
        reader_check_matches(reader, trial);
    }
}

/* The statements that say what is shown: camera, view, readout and decor. */

static const Key CAMERA[] = {
    {KEY("follow", field_body, CameraDef, follow)},
    {KEY("zoom", field_number, CameraDef, zoom), .range = RANGE_ZOOM, .unit = "x"},
    {KEY("centre", field_vector, CameraDef, centre), .range = RANGE_COORDINATE, .alias = "center",
     .flag = offsetof(CameraDef, has_centre)},
};

const KeyTable CAMERA_KEYS = {CAMERA, COUNT_OF(CAMERA)};

bool camera_read(Reader *reader, CameraDef *out) {
    *out = (CameraDef){.zoom = 1};
    reader_take_keys(reader, &CAMERA_KEYS, ALL_KEYS, out);
    return reader_finish(reader);
}

void read_camera(Reader *reader) {
    reader->scene->camera_line = reader->line->number;
    camera_read(reader, &reader->scene->camera);
}

static bool field_plot(const Field *field, void *out) {
    Probe *const probe = out;
    if (!probe_read(field->reader, &field->context, field->text, probe)) {
        return false;
    }
    return (probe->summary == SUMMARY_NONE && probe->quantity != QUANTITY_HASH) ||
           value_error(&field->context,
                       "'%.60s' cannot be plotted; give a plain quantity, such as energy or NAME.y",
                       field->text);
}

enum { VIEW_LAYOUT, VIEW_SHOW, VIEW_PLOT };

static const Key VIEW[] = {
    [VIEW_LAYOUT] = {KEY("layout", field_choice, ViewDef, layout), .words = LAYOUT_WORDS},
    [VIEW_SHOW] = {KEY("show", field_choices, ViewDef, shown), .words = INSTRUMENT_WORDS},
    [VIEW_PLOT] = {KEY("plot", field_plot, ViewDef, plot)},
    {KEY("select", field_body, ViewDef, select)},
    {KEY("stop", field_when, ViewDef, stop)},
    {KEY("close-up", field_vector, ViewDef, close_up), .range = RANGE_COORDINATE,
     .flag = offsetof(ViewDef, has_close_up)},
    {KEY("finish-x", field_number, ViewDef, finish.x), .range = RANGE_COORDINATE, .unit = "m",
     .flag = offsetof(ViewDef, has_finish_x)},
    {KEY("finish-y", field_number, ViewDef, finish.y), .range = RANGE_COORDINATE, .unit = "m",
     .flag = offsetof(ViewDef, has_finish_y)},
    {KEY("hide-code", field_switch, ViewDef, hides_code)},
    {KEY("small-readouts", field_switch, ViewDef, has_small_readouts)},
};

const KeyTable VIEW_KEYS = {VIEW, COUNT_OF(VIEW)};

void read_view(Reader *reader) {
    ViewDef *const view = &reader->scene->view;
    if (reader_take_keys(reader, &VIEW_KEYS, ALL_KEYS, view) & KEY_BIT(VIEW_PLOT)) {
        view->shown |= 1U << INSTRUMENT_PLOT;
    }
    reader_finish(reader);
}

typedef struct {
    Readout readout;
    int64_t decimals;
} ReadoutKeys;

enum { READOUT_TRUE, READOUT_REFERENCE };

static const Key READOUT[] = {
    [READOUT_TRUE] = {KEY("true", field_number, ReadoutKeys, readout.truth), .range = RANGE_ANY},
    [READOUT_REFERENCE] = {KEY("reference", field_number, ReadoutKeys, readout.truth),
                           .range = RANGE_ANY},
    {KEY("unit", field_text, ReadoutKeys, readout.unit)},
    {KEY("decimals", field_count, ReadoutKeys, decimals), .range = {0, 15}},
    {KEY("from", field_when, ReadoutKeys, readout.from)},
    {KEY("until", field_when, ReadoutKeys, readout.until)},
};

const KeyTable READOUT_KEYS = {READOUT, COUNT_OF(READOUT)};

static bool is_key_in_use(const Scene *scene, const char *text) {
    bool found = false;
    for (int i = 0; i < scene->readout_count; i++) {
        found = found || strcmp(scene->readouts[i].key, text) == 0;
    }
    return found;
}

static const char *unique_key(Scene *scene, const char *label) {
    Text key = {0};
    text_add(&key, label);
    for (int copy = 2; is_key_in_use(scene, text_string(&key)); copy++) {
        text_clear(&key);
        text_format(&key, "%s (%d)", label, copy);
    }
    return text_keep(&scene->arena, &key);
}

void read_readout(Reader *reader) {
    static const char wanted[] = "a label and a quantity, as in: readout \"apex\" max(ball.y)";
    Scene *const scene = reader->scene;
    const Item *const label = reader_take_word(reader, wanted);
    const Item *const what = label ? reader_take_word(reader, wanted) : NULL;
    if (!what) {
        return;
    }
    ReadoutKeys keys = {{.label = keep_printable(&scene->arena, label->value)}, DEFAULT_DECIMALS};
    const ValueContext context = reader_item_context(reader, what);
    probe_read(reader, &context, what->value, &keys.readout.probe);
    const KeySet given = reader_take_keys(reader, &READOUT_KEYS, ALL_KEYS, &keys);
    const bool is_true = given & KEY_BIT(READOUT_TRUE);
    reader_forbid(reader, &READOUT_KEYS, given, is_true ? KEY_BIT(READOUT_REFERENCE) : 0,
                  "a readout has either a true value or a reference");
    keys.readout.is_reference = given & KEY_BIT(READOUT_REFERENCE);
    /* A hash cannot be compared with a number. */
    keys.readout.has_truth =
        (is_true || keys.readout.is_reference) && !readout_is_hash(&keys.readout);
    keys.readout.decimals = (int)keys.decimals;
    keys.readout.key = unique_key(scene, keys.readout.label);
    if (reader_finish(reader)) {
        scene->readouts[scene->readout_count++] = keys.readout;
    }
}

void read_decor(Reader *reader) {
    Scene *const scene = reader->scene;
    const size_t first = scene->decor.count;
    ShapeKind shape = SHAPE_CIRCLE;
    Formation formation;
    if (!reader_take_shape(reader, "a shape, as in: decor circle pos=5,8", &shape) ||
        !formation_read(reader, shape, &formation) ||
        !reader_has_room(reader, QUOTA_DECOR, first, formation.count)) {
        return;
    }
    if (formation.is_linked) {
        reader_error(reader, "link", "decor is only drawn, and cannot be linked");
        return;
    }
    reader_add_laid_out(reader, &formation, first, &scene->decor);
}
