/* The tape statement: what a recording's rules took from its frames. */
#include <stdlib.h>

#include "reader.h"

static bool read_ticks(const ValueContext *context, const char *text, TapeDraft *draft) {
    Int128 count = 1;
    if (*text && !value_whole(context, text, 1, MAX_TICK - draft->ticks, &count)) {
        return false;
    }
    draft->ticks += (int64_t)count;
    draft->in_frame = false;
    return true;
}

static bool read_item(const ValueContext *context, const char *text, TapeDraft *draft) {
    if (ascii_lower(*text) == 't') {
        return read_ticks(context, text + 1, draft);
    }
    const bool is_frame = ascii_lower(*text) == 'f';
    draft->in_frame = draft->in_frame || is_frame;
    TapeItem item = {draft->ticks - !draft->in_frame,
                     is_frame          ? TAPE_FRAME
                     : draft->in_frame ? TAPE_FRAME_VALUE
                                       : TAPE_TICK_VALUE,
                     0};
    if (item.tick < 0) {
        return value_error(context, "starts with a frame, such as f0.02, or with t for a tick");
    }
    const bool good = value_real(context, text + is_frame, (Range)RANGE_ANY, NULL, &item.value);
    ARRAY_PUSH(draft->items, item);
    return good;
}

static bool read_items(Reader *reader, const Item *list, TapeDraft *draft) {
    const ValueContext context = reader_item_context(reader, list);
    const size_t before = draft->items.count;
    Text item = {0};
    bool good = true;
    for (const char *rest = list->value; good && list_next(&rest, &item);) {
        good = read_item(&context, text_string(&item), draft);
    }
    text_free(&item);
    draft->is_given = true;
    const size_t added = draft->items.count - before;
    reader->pattern_items += added;
    return good &&
           reader_has_room(reader, TALLY_LIST_ITEMS, reader->pattern_items - added, (int64_t)added);
}

void read_tape(Reader *reader) {
    const Item *const list = reader_take_word(reader, "a list such as f0.02,t,f0.02");
    const int only = reader_take_lane(reader);
    bool good = list && reader_finish(reader);
    for (int lane = 0; good && lane < reader->scene->lane_count; lane++) {
        good = !is_for_lane(only, lane) || read_items(reader, list, &reader->tapes[lane]);
    }
}

void reader_complete_tapes(Reader *reader) {
    for (int lane = 0; lane < reader->scene->lane_count; lane++) {
        const TapeDraft *const draft = &reader->tapes[lane];
        const size_t count = draft->items.count;
        reader->scene->lanes[lane].tape =
            (Tape){arena_copy(&reader->scene->arena, draft->items.items, count, sizeof(TapeItem)),
                   count, draft->ticks + draft->is_given};
    }
}
