/* Reads the statements that recordings are made of. `frames` and `steps` list lengths of time, and
 * `run` says how long the run was. `tape` has the values that rules read from the frames, `answers`
 * what an external loop replied, `checksums` and `state` what a replay should find, and `resume`
 * the moment at which a saved scene opens. */
#include <stdlib.h>
#include <string.h>

#include "reader.h"

enum { MOST_ANSWERED_STEPS = 10000000 };

/* Reads the rest of a frames or steps line. Returns false if it is bad or its lane is gone. */
static bool read_lengths(Reader *reader, PatternKind kind, LengthList *list, PatternItems *items) {
    const Item *const text = reader_take_word(reader, "a list such as 60x120,250ms");
    if (!text) {
        return false;
    }
    const ValueContext context = reader_item_context(reader, text);
    value_pattern(&context, text->value, kind, items);
    list->lane = reader_take_lane(reader);
    const bool copied = kind == PATTERN_OF_FRAMES && list->lane == EVERY_LANE;
    const size_t added = items->count * (size_t)(copied ? reader->scene->lane_count : 1);
    if (!reader_finish(reader) ||
        !reader_has_room(reader, QUOTA_LIST_ITEMS, reader->pattern_items, (int64_t)added)) {
        return false;
    }
    reader->pattern_items += added;
    return list->lane != LANE_GONE;
}

void read_frames(Reader *reader) {
    LengthList list = {.lane = EVERY_LANE};
    PatternItems items = {0};
    const bool wanted = read_lengths(reader, PATTERN_OF_FRAMES, &list, &items);
    for (int lane = 0; wanted && lane < reader->scene->lane_count; lane++) {
        for (size_t i = 0; i < items.count && is_for_lane(list.lane, lane); i++) {
            ARRAY_PUSH(reader->lane_frames[lane], items.items[i]);
        }
    }
    free(items.items);
}

static bool take_tick(Reader *reader, const char *wanted, int64_t *out) {
    const Item *const time = reader_take_word(reader, wanted);
    if (!time) {
        return false;
    }
    const ValueContext context = reader_item_context(reader, time);
    When when = {0};
    if (value_when(&context, time->value, false, &when) && when.kind != WHEN_TICK) {
        value_error(&context, "must start at a tick, such as 120t, not at %.60s", time->value);
    }
    *out = when.tick;
    return true;
}

void read_steps(Reader *reader) {
    LengthList list = {.lane = EVERY_LANE, .number = reader->step_lists.count};
    if (!take_tick(reader, "a tick and a list, as in: steps 120t 7ms,9ms", &list.tick)) {
        return;
    }
    PatternItems items = {0};
    if (read_lengths(reader, PATTERN_OF_STEPS, &list, &items)) {
        list.lengths = pattern_keep(&reader->scratch, &items);
        ARRAY_PUSH(reader->step_lists, list);
    }
    free(items.items);
}

void read_run(Reader *reader) {
    const Item *const time = reader_take_word(reader, "a time, such as 600t, 10s or real:10s");
    if (!time) {
        return;
    }
    const ValueContext context = reader_item_context(reader, time);
    When length = {0};
    value_when(&context, time->value, false, &length);
    const int only = reader_take_lane(reader);
    bool good = reader_finish(reader);
    for (int lane = 0; good && lane < reader->scene->lane_count; lane++) {
        When *const stated = &reader->scene->lanes[lane].length;
        if (is_for_lane(only, lane)) {
            good = stated->kind == WHEN_UNTIMED ||
                   reader_error(reader, NULL, "already given on an earlier line; keep one");
            *stated = length;
        }
    }
}

/* Adds one item of a list to what a lane has so far. */
typedef bool ItemReader(Reader *reader, int lane, const ValueContext *context, char *text);

/* t starts a tick, and t5 five ticks. f0.02 starts a frame with that dt. A bare number is a value
 * that the rules of that tick or frame read. */
static bool read_tape_item(Reader *reader, int lane, const ValueContext *context, char *text) {
    LaneDef *const def = &reader->scene->lanes[lane];
    bool *const in_frame = &reader->tape_is_in_frame[lane];
    def->taped_ticks = int64_max(def->taped_ticks, 1);
    const int64_t ticks_begun = def->taped_ticks - 1;
    if (ascii_lower(*text) == 't') {
        Int128 count = 1;
        const bool good =
            !text[1] || value_whole(context, text + 1, 1, MAX_TICK - ticks_begun, &count);
        def->taped_ticks += good ? (int64_t)count : 0;
        *in_frame = false;
        return good;
    }
    const bool is_frame = ascii_lower(*text) == 'f';
    *in_frame = *in_frame || is_frame;
    TapeItem item = {ticks_begun - !*in_frame,
                     is_frame    ? TAPE_FRAME
                     : *in_frame ? TAPE_FRAME_VALUE
                                 : TAPE_TICK_VALUE,
                     0};
    if (item.tick < 0) {
        return value_error(context, "must start with a frame, such as f0.02, or with t for a tick");
    }
    const bool good = value_real(context, text + is_frame, (Range)RANGE_ANY, NULL, &item.value);
    ARRAY_PUSH(def->recorded.tape, item);
    reader->pattern_items++;
    return good;
}

static bool read_answer(Reader *reader, int lane, const ValueContext *context, char *text) {
    char *const colon = strchr(text, ':');
    if (!colon) {
        return value_unreadable(context, text, text, "steps and an alpha, such as 2:0.25");
    }
    *colon = '\0';
    Int128 steps = 0;
    double alpha = 0;
    const bool good = value_whole(context, text, 0, MOST_ANSWERED_STEPS, &steps) &&
                      value_real(context, colon + 1, (Range)RANGE_ANY, NULL, &alpha);
    Journal *const recorded = &reader->scene->lanes[lane].recorded;
    recorded->end_tick += (int64_t)steps;
    journal_add_frame(recorded, FRAME_EXTERNAL, (Span){0}, alpha);
    reader->pattern_items++;
    return good;
}

/* An item of h and a hash identifies the run that the list belongs to. Every other item is the
 * checksum of the next tick. */
static bool read_checksum(Reader *reader, int lane, const ValueContext *context, char *text) {
    LaneDef *const def = &reader->scene->lanes[lane];
    uint64_t digits = 0;
    if (ascii_lower(*text) == 'h') {
        return value_hexadecimal(context, text + 1, HASH_DIGITS, &def->checksums_hash);
    }
    const bool good = value_hexadecimal(context, text, 2 * CHECKSUM_DIGITS, &digits);
    ARRAY_PUSH(def->recorded.checksums,
               (ShortChecksum){(uint32_t)(digits >> 4 * CHECKSUM_DIGITS), digits & CHECKSUM_MASK});
    reader->pattern_items++;
    return good;
}

/* t120 starts the state of that tick. */
static bool read_state_item(Reader *reader, int lane, const ValueContext *context, char *text) {
    int64_t *const tick = &reader->state_ticks[lane];
    if (ascii_lower(*text) == 't') {
        Int128 next = 0;
        const bool good = value_whole(context, text + 1, *tick, MAX_TICK, &next);
        *tick = good ? (int64_t)next : *tick;
        return good;
    }
    StateValue item = {*tick, 0};
    const bool good = value_real(context, text, (Range)RANGE_ANY, NULL, &item.value);
    ARRAY_PUSH(reader->scene->lanes[lane].recorded.states, item);
    reader->pattern_items++;
    return good;
}

static bool read_items(Reader *reader, const Item *list, int lane, ItemReader *read_item) {
    const ValueContext context = reader_item_context(reader, list);
    const size_t before = reader->pattern_items;
    Text item = {0};
    bool good = true;
    for (const char *rest = list->value; good && list_next(&rest, &item);) {
        good = read_item(reader, lane, &context, item.bytes);
    }
    text_free(&item);
    return good && reader_has_room(reader, QUOTA_LIST_ITEMS, before,
                                   (int64_t)(reader->pattern_items - before));
}

static void read_list(Reader *reader, const char *wanted, ItemReader *read_item) {
    const Item *const list = reader_take_word(reader, wanted);
    const int only = reader_take_lane(reader);
    bool good = list && reader_finish(reader);
    for (int lane = 0; good && lane < reader->scene->lane_count; lane++) {
        good = !is_for_lane(only, lane) || read_items(reader, list, lane, read_item);
    }
}

void read_tape(Reader *reader) {
    read_list(reader, "a list such as f0.02,t,f0.02", read_tape_item);
}

void read_answers(Reader *reader) {
    read_list(reader, "a list such as 0:0.5,1:0", read_answer);
}

void read_checksums(Reader *reader) {
    read_list(reader, "a list of checksums, as --record writes it", read_checksum);
}

void read_state(Reader *reader) {
    read_list(reader, "a list such as t120,3.5,0", read_state_item);
}

static const Key RESUME[] = {
    {KEY("real", field_real_time, Resume, real)},
    {KEY("frames", field_count, Resume, frames), .range = {0, (double)MAX_TICK}},
    {KEY("owed", field_when, Resume, owed)},
};

const KeyTable RESUME_KEYS = {RESUME, COUNT_OF(RESUME)};

void read_resume(Reader *reader) {
    Resume resume = {.is_given = true};
    take_tick(reader, "a tick, as in: resume 120t", &resume.tick);
    reader_take_keys(reader, &RESUME_KEYS, ALL_KEYS, &resume);
    const int only = reader_take_lane(reader);
    bool good = reader_finish(reader);
    for (int lane = 0; good && lane < reader->scene->lane_count; lane++) {
        Resume *const stated = &reader->scene->lanes[lane].resume;
        if (is_for_lane(only, lane)) {
            good = !stated->is_given ||
                   reader_error(reader, NULL, "already given on an earlier line; keep one");
            *stated = resume;
        }
    }
}

/* Recordings from before version 2.0.0 state no length. Their tape marks where frames end only if
 * the scene has frame rules. */
static bool is_old_tape_without_frames(const LaneDef *lane) {
    for (size_t i = 0; i < lane->recorded.tape.count; i++) {
        if (lane->recorded.tape.items[i].kind == TAPE_FRAME) {
            return false;
        }
    }
    return lane->recorded.tape.count > 0 && lane->length.kind == WHEN_UNTIMED &&
           !lane->resume.is_given;
}

static void end_forces_with_each_tick(SettingChanges *changes) {
    changes->given |= SETTING_BIT(SETTING_FORCE_LASTS);
    changes->values.world.force_lasts = LASTS_TICK;
}

/* On such a tape, a force that lasts for a frame would never end. So forces last for a tick, as
 * they did under every engine when it was recorded. */
static void migrate_forces(Scene *scene, int lane) {
    end_forces_with_each_tick(&scene->lanes[lane].changes);
    for (size_t i = 0; i < scene->cues.count; i++) {
        Cue *const cue = &scene->cues.items[i];
        if (cue->command.kind == COMMAND_SET && is_for_lane(cue->lane, lane) &&
            cue->command.set.given & SETTING_BIT(SETTING_ENGINE)) {
            end_forces_with_each_tick(&cue->command.set);
        }
    }
}

static int compare_step_lists(const void *left, const void *right) {
    const LengthList *const a = left;
    const LengthList *const b = right;
    return a->tick != b->tick ? ORDER_OF(a->tick, b->tick) : ORDER_OF(a->number, b->number);
}

/* Where lists overlap, the later one takes over. */
static void add_steps(Journal *journal, const LengthList *list) {
    int64_t tick = list->tick;
    journal->steps.count = COUNT_BEFORE(journal->steps, tick);
    for (size_t i = 0; i < list->lengths.count; i++) {
        const PatternItem item = list->lengths.items[i];
        ARRAY_PUSH(journal->steps, (StepRun){tick, item, true});
        if (item.repeat > INT64_MAX - tick) {
            return;
        }
        tick += item.repeat;
    }
}

void reader_complete_recorded(Reader *reader) {
    ARRAY_SORT(reader->step_lists, compare_step_lists);
    for (int lane = 0; lane < reader->scene->lane_count; lane++) {
        LaneDef *const def = &reader->scene->lanes[lane];
        def->frames = pattern_keep(&reader->scene->arena, &reader->lane_frames[lane]);
        for (size_t i = 0; i < reader->step_lists.count; i++) {
            if (is_for_lane(reader->step_lists.items[i].lane, lane)) {
                add_steps(&def->recorded, &reader->step_lists.items[i]);
            }
        }
        if (is_old_tape_without_frames(def)) {
            migrate_forces(reader->scene, lane);
        }
    }
}
