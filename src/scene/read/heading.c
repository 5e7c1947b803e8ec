/* The statements that hold one number or one text: format, physics, lesson, title, about, note. */
#include "reader.h"

enum { MAX_LESSON = 9999 };

static int read_number(Reader *reader, int most) {
    const Item *const item = reader_take_word(reader, "a number");
    Int128 number = 0;
    if (item) {
        const ValueContext context = reader_item_context(reader, item);
        value_whole(&context, item->value, 1, most, &number);
        reader_finish(reader);
    }
    return (int)number;
}

void read_format(Reader *reader) {
    read_number(reader, SCENE_FORMAT);
}

void read_physics(Reader *reader) {
    reader->scene->physics = read_number(reader, INT32_MAX);
}

void read_lesson(Reader *reader) {
    reader->scene->lesson = read_number(reader, MAX_LESSON);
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

void read_note(Reader *reader) {
    const Statement *const statement = &reader->statement;
    Item *const first = reader_peek_word(reader);
    Note note = {0};
    if (first && !first->quoted && statement->items.items[statement->items.count - 1].quoted) {
        const ValueContext context = reader_item_context(reader, first);
        first->taken = true;
        value_when(&context, first->value, false, &note.when);
    }
    note.text = read_text(reader);
    ARRAY_PUSH(reader->scene->notes, note);
}
