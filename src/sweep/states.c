#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "ticklab/sweep/sweep.h"
#include "tolerance.h"

enum { BODY_VALUES = QUANTITY_SPIN + 1, EVERY_POSITION = -1 };

/* A body's values, in the order of Quantity. With no stem it is the variable or the readout
 * `name.number`, or a digest, which has one value. */
typedef struct {
    BodyName name;
    double values[BODY_VALUES];
} Row;

/* In the file, its rows follow it. */
typedef struct {
    int64_t position, tick;
    size_t row_count;
} Heading;

typedef struct {
    Heading heading;
    const Row *rows;
} State;

typedef ARRAY_OF(Row) Rows;

/* Four of the first point's states in a row. A moment of another point lies between the middle two.
 */
typedef struct {
    State earlier, before, after, later;
} Neighbours;

typedef struct {
    FILE *file;
    char *bytes; /* the file, once the first point has run */
    size_t length;

    /* Of the point that is running. */
    int64_t samples;
    Span played;
    size_t offset;
    Neighbours first;
    Mismatch mismatch;
} LaneStates;

struct StateLog {
    const Scene *scene;
    double within;
    bool *is_swept; /* by variable. Those differ on purpose */
    bool is_first;
    LaneStates lanes[MAX_LANES];
    Rows rows;

    int examined_lane;
    int64_t examined_position; /* or EVERY_POSITION */
    bool has_examined;
    Rows examined_first;
};

static bool report_file(Diagnostics *diagnostics) {
    return diagnostics_error(diagnostics, NO_PLACE, "--agree cannot keep its temporary file: %s",
                             strerror(errno));
}

StateLog *state_log_create(const Sweep *sweep, const Scene *scene, double within,
                           Diagnostics *diagnostics) {
    StateLog *const log = memory_alloc(1, sizeof *log);
    *log = (StateLog){scene, within, memory_alloc(scene->logic.variables.count, sizeof(bool)),
                      .examined_position = EVERY_POSITION};
    for (const SweptKey *key = sweep->keys; key < sweep->keys + sweep->key_count; key++) {
        if (!key->is_setting) {
            log->is_swept[scene_find_variable(scene, key->name)] = true;
        }
    }
    for (int lane = 0; lane < scene->lane_count; lane++) {
        log->lanes[lane].file = tmpfile();
        if (!log->lanes[lane].file) {
            report_file(diagnostics);
            state_log_destroy(log);
            return NULL;
        }
    }
    return log;
}

void state_log_destroy(StateLog *log) {
    if (!log) {
        return;
    }
    for (LaneStates *lane = log->lanes; lane < log->lanes + MAX_LANES && lane->file; lane++) {
        if (lane->bytes) {
            munmap(lane->bytes, lane->length);
        }
        fclose(lane->file);
    }
    FREE_ALL(log->is_swept, log->rows.items, log->examined_first.items, log);
}

void state_log_begin(StateLog *log, bool is_first) {
    log->is_first = is_first;
    log->has_examined = false;
    for (LaneStates *lane = log->lanes; lane < log->lanes + MAX_LANES; lane++) {
        *lane =
            (LaneStates){lane->file, lane->bytes, lane->length, .first.after.heading.position = -1};
    }
}

void state_log_examine(StateLog *log, int lane, int64_t position) {
    log->examined_lane = lane;
    log->examined_position = position;
}

Mismatch state_log_mismatch(const StateLog *log, int lane) {
    return log->lanes[lane].mismatch;
}

/* Reading a lane. */

static bool compares_readouts(const StateLog *log) {
    return log->within >= 0 && log->scene->readout_count > 0;
}

/* The others sum up a part of the run, or belong to a frame, and are compared at the end alone. */
static bool has_value_at_each_tick(const Readout *readout) {
    return readout->probe.summary == SUMMARY_NONE && !probe_is_per_frame(readout->probe) &&
           !readout_is_hash(readout) && readout->from.kind == WHEN_UNTIMED &&
           readout->until.kind == WHEN_UNTIMED;
}

static void add_readouts(Rows *rows, const Lane *lane) {
    for (uint32_t i = 0; i < (uint32_t)lane->scene->readout_count; i++) {
        Gauge gauge = {.probe = lane->scene->readouts[i].probe};
        if (has_value_at_each_tick(&lane->scene->readouts[i])) {
            ARRAY_PUSH(
                *rows,
                (Row){{0, i}, {gauge_sample(&gauge, lane, true) ? gauge.value : (double)NAN}});
        }
    }
}

static void add_world(StateLog *log, const World *world) {
    const Body *const bodies = world_bodies(world);
    const Body *const end = bodies + world_body_count(world);
    for (const Body *body = bodies; body < end; body++) {
        ARRAY_PUSH(log->rows, (Row){body->name,
                                    {body->pose.pos.x, body->pose.pos.y, body->vel.x, body->vel.y,
                                     body->pose.angle, body->spin}});
    }
    for (uint32_t i = 0; i < log->scene->logic.variables.count; i++) {
        if (!log->is_swept[i]) {
            ARRAY_PUSH(log->rows, (Row){{0, i}, {world_variables(world)[i]}});
        }
    }
}

/* It takes a whole value at a time, since it runs at every tick. 53 bits of it fit a double. */
static Row digest_of(const Rows *rows) {
    uint64_t digest = rows->count;
    for (const Row *row = rows->items; row < rows->items + rows->count; row++) {
        for (int i = 0; i < BODY_VALUES; i++) {
            uint64_t bits = 0;
            memcpy(&bits, &(double){row->values[i] + 0.0}, sizeof bits); /* -0 becomes 0 */
            digest = (digest ^ bits) * UINT64_C(0x9e3779b97f4a7c15);
            digest ^= digest >> 32;
        }
    }
    return (Row){.values = {(double)(digest >> 11)}};
}

static State read_lane(StateLog *log, const Lane *lane, int64_t position) {
    log->rows.count = 0;
    if (compares_readouts(log)) {
        add_readouts(&log->rows, lane);
    } else {
        add_world(log, lane->state.world);
    }
    if (log->within < 0 && log->examined_position == EVERY_POSITION) {
        const Row digest = digest_of(&log->rows);
        log->rows.count = 0;
        ARRAY_PUSH(log->rows, digest);
    }
    return (State){{position, lane->state.tick, log->rows.count}, log->rows.items};
}

/* Comparing two states. */

/* The first row that is not of the same thing in both, or else their count. */
static size_t first_other_row(State a, State b) {
    size_t i = 0;
    while (i < a.heading.row_count && i < b.heading.row_count &&
           body_name_equal(a.rows[i].name, b.rows[i].name)) {
        i++;
    }
    return i;
}

static bool have_same_rows(State a, State b) {
    return a.heading.row_count == b.heading.row_count &&
           first_other_row(a, b) == a.heading.row_count;
}

static NumberText body_count_of(State state) {
    size_t count = 0;
    while (count < state.heading.row_count && state.rows[count].name.stem != 0) {
        count++;
    }
    return number_exact((double)count);
}

static void describe_bodies(Mismatch *mismatch, const Scene *scene, State first, State own) {
    if (first.heading.row_count != own.heading.row_count) {
        snprintf(mismatch->what, sizeof mismatch->what, "the number of bodies");
        mismatch->first = body_count_of(first);
        mismatch->own = body_count_of(own);
        return;
    }
    snprintf(mismatch->what, sizeof mismatch->what, "%s",
             names_text(scene->names, own.rows[first_other_row(first, own)].name).text);
    mismatch->first = (NumberText){"not in its place"};
    mismatch->own = (NumberText){"there"};
}

static void name_value(Mismatch *mismatch, const StateLog *log, const Scene *scene, BodyName name,
                       int value) {
    if (name.stem != 0) {
        snprintf(mismatch->what, sizeof mismatch->what, "%s.%s",
                 names_text(scene->names, name).text, quantity_info((Quantity)value)->name);
    } else if (log->within >= 0 || log->examined_position != EVERY_POSITION) {
        snprintf(mismatch->what, sizeof mismatch->what, "%s",
                 compares_readouts(log) ? scene->readouts[name.number].key
                                        : scene_variable_name(scene, name.number));
    }
}

/* Whether a value fits between the middle two of four, give or take the tolerance. Where those four
 * turn round, as at the top of a jump, the turning point may lie beyond all of them by as much as
 * they change in a tick. */
static bool fits(double value, const double near[4], double within) {
    if (isnan(value) || (isnan(near[1]) && isnan(near[2]))) {
        return isnan(value) && (isnan(near[1]) || isnan(near[2]));
    }
    const double changes[] = {near[1] - near[0], near[2] - near[1], near[3] - near[2]};
    const bool turns =
        changes[0] * changes[1] < 0 || changes[1] * changes[2] < 0 || changes[0] * changes[2] < 0;
    const double allowed = within + (turns ? fmax(fabs(changes[0]), fabs(changes[2])) : 0);
    return !is_too_far_above(value, fmax(near[1], near[2]), allowed) &&
           !is_too_far_above(fmin(near[1], near[2]), value, allowed);
}

/* A state in which a body has come or gone gives way to its neighbour. */
static Neighbours with_same_rows(Neighbours first, State own) {
    first.before = have_same_rows(first.before, own) ? first.before : first.after;
    first.after = have_same_rows(first.after, own) ? first.after : first.before;
    first.earlier = have_same_rows(first.earlier, own) ? first.earlier : first.before;
    first.later = have_same_rows(first.later, own) ? first.later : first.after;
    return first;
}

static Mismatch compare(const StateLog *log, const Scene *scene, Neighbours first, State own) {
    const Heading at =
        first.after.heading.position < own.heading.position ? first.after.heading : own.heading;
    Mismatch mismatch = {true, at.position, at.tick, .what = ""};
    first = with_same_rows(first, own);
    if (!have_same_rows(first.after, own)) {
        describe_bodies(&mismatch, scene, first.after, own);
        return mismatch;
    }
    for (size_t row = 0; row < own.heading.row_count; row++) {
        for (int i = 0; i < BODY_VALUES; i++) {
            const double value = own.rows[row].values[i];
            const double near[] = {
                first.earlier.rows[row].values[i], first.before.rows[row].values[i],
                first.after.rows[row].values[i], first.later.rows[row].values[i]};
            if (value != near[2] && !fits(value, near, fmax(0, log->within))) {
                name_value(&mismatch, log, scene, own.rows[row].name, i);
                mismatch.first =
                    number_exact(fabs(near[1] - value) < fabs(near[2] - value) ? near[1] : near[2]);
                mismatch.own = number_exact(value);
                return mismatch;
            }
        }
    }
    return (Mismatch){0};
}

static Neighbours alone(State state) {
    return (Neighbours){state, state, state, state};
}

/* Following a run. */

static State state_at(const LaneStates *lane, size_t offset) {
    State state = {.rows = (const void *)(lane->bytes + offset + sizeof(Heading))};
    memcpy(&state.heading, lane->bytes + offset, sizeof(Heading));
    return state;
}

static void read_next(LaneStates *lane) {
    const State next = state_at(lane, lane->offset);
    lane->offset += sizeof(Heading) + next.heading.row_count * sizeof(Row);
    lane->first = (Neighbours){lane->first.before, lane->first.after, next,
                               lane->offset < lane->length ? state_at(lane, lane->offset) : next};
}

/* A run that has ended stays in its last state, and the rest of a longer one is compared with that.
 */
static void follow_first(StateLog *log, const Lane *lane, State own) {
    LaneStates *const states = &log->lanes[lane->index];
    const State *const next = &states->first.after;
    const int64_t position = own.heading.position;
    const int64_t last_position = log->within < 0 ? states->samples - 1 : states->played.ns;
    while (next->heading.position < position && !states->mismatch.is_found) {
        if (position == STATE_AT_END && next->heading.position > last_position) {
            states->mismatch = compare(log, lane->scene, alone(*next), own);
        }
        read_next(states);
    }
    if (!states->mismatch.is_found) {
        const bool is_between_two = log->within >= 0 && next->heading.position != position;
        states->mismatch =
            compare(log, lane->scene, is_between_two ? states->first : alone(*next), own);
    }
}

static void examine(StateLog *log, const Lane *lane, State own) {
    log->has_examined = true;
    if (log->is_first) {
        ARRAY_ASSIGN(log->examined_first, own.rows, own.heading.row_count);
    } else {
        const State first = {{0, 0, log->examined_first.count}, log->examined_first.items};
        log->lanes[lane->index].mismatch = compare(log, lane->scene, alone(first), own);
    }
}

static void take_state(StateLog *log, const Lane *lane, int64_t position) {
    LaneStates *const states = &log->lanes[lane->index];
    if (log->examined_position != EVERY_POSITION) {
        if (!log->has_examined && lane->index == log->examined_lane &&
            position >= log->examined_position) {
            examine(log, lane, read_lane(log, lane, position));
        }
    } else if (log->is_first) {
        const State own = read_lane(log, lane, position);
        fwrite(&own.heading, sizeof own.heading, 1, states->file);
        for (size_t i = 0; i < own.heading.row_count; i++) {
            fwrite(&own.rows[i], sizeof(Row), 1, states->file);
        }
    } else if (states->bytes && !states->mismatch.is_found) {
        follow_first(log, lane, read_lane(log, lane, position));
    }
}

/* Positions count the ticks that ran, so they rise through restarts and rewinds. */
bool state_log_sample(StateLog *log, const Lane *lane) {
    LaneStates *const states = &log->lanes[lane->index];
    states->played = span_add(states->played, lane->state.last_step);
    take_state(log, lane, log->within < 0 ? states->samples : states->played.ns);
    states->samples++;
    return !log->has_examined;
}

static bool map_file(LaneStates *lane) {
    if (fflush(lane->file) != 0 || ferror(lane->file)) {
        return false;
    }
    lane->length = (size_t)ftello(lane->file);
    void *const bytes = mmap(NULL, lane->length, PROT_READ, MAP_SHARED, fileno(lane->file), 0);
    lane->bytes = bytes == MAP_FAILED ? NULL : bytes;
    return lane->bytes != NULL;
}

bool state_log_end(StateLog *log, const Sim *sim, Diagnostics *diagnostics) {
    const bool is_kept = log->is_first && log->examined_position == EVERY_POSITION;
    for (int lane = 0; lane < sim->lane_count; lane++) {
        take_state(log, &sim->lanes[lane], STATE_AT_END);
        if (is_kept && !map_file(&log->lanes[lane])) {
            return report_file(diagnostics);
        }
    }
    return true;
}
