/* The statements that hold a number or a text: format, physics, lesson, title, about, note and
 * reveal. */
#include "reader.h"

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

static const Key LESSON[] = {
    {KEY("chapter", field_text, LessonDef, chapter)},
    {KEY("essential", field_switch, LessonDef, is_essential)},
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

static void add_note(Reader *reader, Note note) {
    const Statement *const statement = &reader->statement;
    Item *const first = reader_peek_word(reader);
    if (first && !first->quoted && statement->items.items[statement->items.count - 1].quoted) {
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
