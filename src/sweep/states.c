/* For --agree: saves each lane's state at every tick, and finds where two runs first differ. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "ticklab/base/hash.h"
#include "ticklab/sweep/sweep.h"

enum { EVERY_POSITION = -1 };

/* One item of a state. For a body it holds the values in the order of Quantity. If `name.stem` is
 * 0, it holds only one value: of the variable or readout with the index `name.number`, or the
 * digest. */
typedef struct {
    BodyName name;
    double values[BODY_VALUES];
} Row;

/* In the file, each state is this header followed by its rows. */
typedef struct {
    int64_t position, tick;
    size_t row_count;
} StateHeader;

typedef struct {
    StateHeader header;
    const Row *rows;
} State;

typedef ARRAY_OF(Row) Rows;

/* Four consecutive states of one run. The other run's state lies between the middle two in time. */
typedef struct {
    State earlier, before, after, later;
} Neighbours;

/* A lane's states in one run, in a temporary file. All zeros is none. */
typedef struct {
    FILE *file;
    char *bytes; /* the file mapped into memory, once the run has ended */
    size_t length;
} StateFile;

typedef struct {
    StateFile first; /* of the first point */
    /* The rest belongs to the point that is running. */
    StateFile own;
    int64_t samples;
    Span played; /* the sum of all steps, also those before a restart or a rewind */
    Mismatch mismatch;
} LaneStates;

struct StateLog {
    const Scene *scene;
    Tolerance within;
    bool *is_swept; /* for each variable; a swept one differs on purpose, and is left out */
    bool is_first;
    LaneStates lanes[MAX_LANES];
    Rows rows;

    /* See state_log_examine. */
    int examined_lane;
    int64_t examined_position; /* or EVERY_POSITION */
    bool has_examined;
    Rows examined_first;
};

StateLog *state_log_create(const Sweep *sweep, const Scene *scene, Tolerance within) {
    StateLog *const log = memory_alloc(1, sizeof *log);
    *log = (StateLog){scene, within, memory_alloc(scene->logic.variables.count, sizeof(bool)),
                      .examined_position = EVERY_POSITION};
    for (const SweptKey *key = sweep->keys; key < sweep->keys + sweep->key_count; key++) {
        if (!key->is_setting) {
            log->is_swept[scene_find_variable(scene, key->name)] = true;
        }
    }
    return log;
}

static void close_file(StateFile *states) {
    if (states->bytes) {
        munmap(states->bytes, states->length);
    }
    if (states->file) {
        fclose(states->file);
    }
    *states = (StateFile){0};
}

void state_log_destroy(StateLog *log) {
    if (!log) {
        return;
    }
    for (int lane = 0; lane < MAX_LANES; lane++) {
        close_file(&log->lanes[lane].first);
        close_file(&log->lanes[lane].own);
    }
    FREE_ALL(log->is_swept, log->rows.items, log->examined_first.items, log);
}

void state_log_begin(StateLog *log, bool is_first) {
    log->is_first = is_first;
    log->has_examined = false;
    for (LaneStates *lane = log->lanes; lane < log->lanes + log->scene->lane_count; lane++) {
        close_file(&lane->own);
        *lane = (LaneStates){
            lane->first, .own.file = log->examined_position == EVERY_POSITION ? tmpfile() : NULL};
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
    return tolerance_is_given(log->within) && log->scene->readout_count > 0;
}

/* Readouts that summarise part of the run, or that measure frames, are compared only at the end. A
 * body's drawn position counts as having a value at every tick. */
static bool has_value_at_each_tick(const Readout *readout) {
    const Probe probe = readout->probe;
    return !gauge_needs_history(probe) &&
           (!probe_is_per_frame(probe) || quantity_info(probe.quantity)->of_body) &&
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

/* 53 bits of the hash are kept, which a double holds exactly. */
static Row digest_of(const Rows *rows) {
    uint64_t digest = rows->count;
    for (const Row *row = rows->items; row < rows->items + rows->count; row++) {
        for (int i = 0; i < BODY_VALUES; i++) {
            digest = hash_double_fast(digest, row->values[i]);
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
    if (!tolerance_is_given(log->within) && log->examined_position == EVERY_POSITION) {
        const Row digest = digest_of(&log->rows);
        log->rows.count = 0;
        ARRAY_PUSH(log->rows, digest);
    }
    return (State){{position, lane->state.tick, log->rows.count}, log->rows.items};
}

/* Comparing two states. */

/* The index of the first row that belongs to different bodies in the two states, or the number of
 * rows that both have. */
static size_t first_other_row(State a, State b) {
    size_t i = 0;
    while (i < a.header.row_count && i < b.header.row_count &&
           body_name_equal(a.rows[i].name, b.rows[i].name)) {
        i++;
    }
    return i;
}

static bool have_same_rows(State a, State b) {
    return a.header.row_count == b.header.row_count && first_other_row(a, b) == a.header.row_count;
}

static NumberText body_count_of(State state) {
    size_t count = 0;
    while (count < state.header.row_count && state.rows[count].name.stem != 0) {
        count++;
    }
    return number_exact((double)count);
}

/* Describes two states with different bodies. Only the running point's names are known here. */
static void describe_bodies(Mismatch *mismatch, const Scene *scene, State first, State own) {
    if (first.header.row_count != own.header.row_count) {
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
    } else if (tolerance_is_given(log->within) || log->examined_position != EVERY_POSITION) {
        snprintf(mismatch->what, sizeof mismatch->what, "%s",
                 compares_readouts(log) ? scene->readouts[name.number].key
                                        : scene_variable_name(scene, name.number));
    }
}

/* Whether a value lies between near[1] and near[2], give or take the tolerance. If the four values
 * change direction, as at the top of a jump, the true peak may lie between two ticks. The tolerance
 * is then widened by the change in one tick. */
static bool lies_between(double value, const double near[4], double within) {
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

/* Replaces each neighbour that has other bodies than `state` by the next nearest one. */
static Neighbours with_same_rows(Neighbours near, State state) {
    near.before = have_same_rows(near.before, state) ? near.before : near.after;
    near.after = have_same_rows(near.after, state) ? near.after : near.before;
    near.earlier = have_same_rows(near.earlier, state) ? near.earlier : near.before;
    near.later = have_same_rows(near.later, state) ? near.later : near.after;
    return near;
}

/* Compares one run's state with the other run's states around that time. `is_own` is true if
 * `state` belongs to the running point, and false if it belongs to the first point. */
static Mismatch compare(const StateLog *log, const Scene *scene, State state, Neighbours other,
                        bool is_own) {
    Mismatch mismatch = {true, state.header.position, state.header.tick, .what = ""};
    other = with_same_rows(other, state);
    if (!have_same_rows(other.after, state)) {
        describe_bodies(&mismatch, scene, is_own ? other.after : state,
                        is_own ? state : other.after);
        return mismatch;
    }
    for (size_t row = 0; row < state.header.row_count; row++) {
        for (int i = 0; i < BODY_VALUES; i++) {
            const double value = state.rows[row].values[i];
            const double near[] = {
                other.earlier.rows[row].values[i], other.before.rows[row].values[i],
                other.after.rows[row].values[i], other.later.rows[row].values[i]};
            const double nearest =
                fabs(near[1] - value) < fabs(near[2] - value) ? near[1] : near[2];
            const double at_first = is_own ? nearest : value;
            if (value != near[2] &&
                !lies_between(value, near, tolerance_for(log->within, at_first))) {
                name_value(&mismatch, log, scene, state.rows[row].name, i);
                mismatch.first = number_exact(at_first);
                mismatch.own = number_exact(is_own ? value : nearest);
                return mismatch;
            }
        }
    }
    return (Mismatch){0};
}

static Neighbours alone(State state) {
    return (Neighbours){state, state, state, state};
}

/* Comparing two runs. */

/* Reads the state at `*offset`, and moves the offset past it. */
static State read_state(const StateFile *states, size_t *offset) {
    State state = {.rows = (const void *)(states->bytes + *offset + sizeof(StateHeader))};
    memcpy(&state.header, states->bytes + *offset, sizeof(StateHeader));
    *offset += sizeof(StateHeader) + state.header.row_count * sizeof(Row);
    return state;
}

/* At the end of the file it gives the `last` state again. */
static State next_state(const StateFile *states, size_t *offset, State last) {
    return *offset < states->length ? read_state(states, offset) : last;
}

/* The first state of one run that does not fit the other. Each run's last state is at STATE_AT_END,
 * so the rest of a longer run is compared with that. */
static Mismatch first_mismatch(const StateLog *log, const Lane *lane, bool is_own) {
    const LaneStates *const states = &log->lanes[lane->index];
    const StateFile *const run = is_own ? &states->own : &states->first;
    const StateFile *const other = is_own ? &states->first : &states->own;
    size_t other_offset = 0;
    Neighbours near = alone(read_state(other, &other_offset));
    near.later = next_state(other, &other_offset, near.after);
    Mismatch mismatch = {0};
    for (size_t offset = 0; offset < run->length && !mismatch.is_found;) {
        const State state = read_state(run, &offset);
        while (near.after.header.position < state.header.position) {
            near = (Neighbours){near.before, near.after, near.later,
                                next_state(other, &other_offset, near.later)};
        }
        const bool is_between_two =
            tolerance_is_given(log->within) && near.after.header.position != state.header.position;
        mismatch =
            compare(log, lane->scene, state, is_between_two ? near : alone(near.after), is_own);
    }
    return mismatch;
}

/* Each run may have ticks that the other lacks, so they are compared in both directions. */
static Mismatch compare_runs(const StateLog *log, const Lane *lane) {
    const Mismatch of_own = first_mismatch(log, lane, true);
    const Mismatch of_first = first_mismatch(log, lane, false);
    return of_first.is_found && (!of_own.is_found || of_first.position < of_own.position) ? of_first
                                                                                          : of_own;
}

/* Recording a run. */

static void examine(StateLog *log, const Lane *lane, State own) {
    log->has_examined = true;
    if (log->is_first) {
        ARRAY_ASSIGN(log->examined_first, own.rows, own.header.row_count);
    } else {
        const State first = {{0, 0, log->examined_first.count}, log->examined_first.items};
        log->lanes[lane->index].mismatch = compare(log, lane->scene, own, alone(first), true);
    }
}

static void take_state(StateLog *log, const Lane *lane, int64_t position) {
    LaneStates *const states = &log->lanes[lane->index];
    if (log->examined_position != EVERY_POSITION) {
        if (!log->has_examined && lane->index == log->examined_lane &&
            position >= log->examined_position) {
            examine(log, lane, read_lane(log, lane, position));
        }
    } else if (states->own.file) {
        const State own = read_lane(log, lane, position);
        fwrite(&own.header, sizeof own.header, 1, states->own.file);
        for (size_t i = 0; i < own.header.row_count; i++) {
            fwrite(&own.rows[i], sizeof(Row), 1, states->own.file);
        }
    }
}

/* Positions count every tick that ran, so they keep rising through restarts and rewinds. */
bool state_log_sample(StateLog *log, const Lane *lane) {
    LaneStates *const states = &log->lanes[lane->index];
    states->played = span_add(states->played, lane->state.last_step);
    take_state(log, lane, tolerance_is_given(log->within) ? states->played.ns : states->samples);
    states->samples++;
    return !log->has_examined;
}

static bool map_file(StateFile *states) {
    if (!states->file || fflush(states->file) != 0 || ferror(states->file)) {
        return false;
    }
    states->length = (size_t)ftello(states->file);
    void *const bytes = mmap(NULL, states->length, PROT_READ, MAP_SHARED, fileno(states->file), 0);
    states->bytes = bytes == MAP_FAILED ? NULL : bytes;
    return states->bytes != NULL;
}

bool state_log_end(StateLog *log, const Sim *sim, Diagnostics *diagnostics) {
    for (const Lane *lane = sim->lanes; lane < sim->lanes + sim->lane_count; lane++) {
        LaneStates *const states = &log->lanes[lane->index];
        take_state(log, lane, STATE_AT_END);
        if (log->examined_position != EVERY_POSITION) {
            continue;
        }
        if (!map_file(&states->own)) {
            return diagnostics_error(
                diagnostics, NO_PLACE,
                "--agree cannot keep its states in a temporary file; is /tmp full?");
        }
        if (log->is_first) {
            states->first = states->own;
            states->own = (StateFile){0};
        } else if (states->first.bytes) {
            states->mismatch = compare_runs(log, lane);
        }
    }
    return true;
}
