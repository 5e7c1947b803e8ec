/* Turns each tick and frame of a lane into rows, and sends them to the log files and the
 * comparison. */
#include "ticklab/measure/logs.h"

#include <stdlib.h>
#include <string.h>

#include "ticklab/text/csv.h"

enum { PRESENTED_VALUE = 6, SHOWN_VALUE = 7 };

void logs_add_comparison(Logs *logs, Comparison *comparison) {
    if (comparison) {
        logs->comparison = comparison;
        ARRAY_PUSH(logs->files, (LogFile){NULL, {.kind = comparison_kind(comparison), .every = 1}});
    }
}

void logs_free(Logs *logs) {
    for (size_t i = 0; i < logs->files.count; i++) {
        log_layout_free(&logs->files.items[i].layout);
    }
    for (int lane = 0; lane < MAX_LANES; lane++) {
        FREE_ALL(logs->last_ticks[lane].bodies.items, logs->last_ticks[lane].variables.items);
    }
    text_free(&logs->line);
    FREE_ALL(logs->files.items, logs->variable_texts.items);
}

void logs_write_headers(const Logs *logs) {
    for (size_t i = 0; i < logs->files.count; i++) {
        const LogFile *const file = &logs->files.items[i];
        if (file->stream) {
            fprintf(file->stream, "%s%s", text_string(&file->layout.header),
                    file->layout.line_ending);
        }
    }
}

static void add_number(Text *line, const char *number, char decimal_mark) {
    text_add(line, number);
    char *const point =
        decimal_mark == '.' ? NULL : strchr(line->bytes + line->length - strlen(number), '.');
    if (point) {
        *point = decimal_mark;
    }
}

static void add_cell(Logs *logs, const Lane *lane, const LogRow *row, LogColumn column, char mark) {
    Text *const line = &logs->line;
    switch (column.role) {
    case COLUMN_LANE:
        csv_add_text(line, lane->label);
        break;
    case COLUMN_COUNTER:
        text_add(line, number_exact((double)row->counter).text);
        break;
    case COLUMN_BODY:
        csv_add_text(line, row->body);
        break;
    case COLUMN_VALUE:
        add_number(line,
                   isnan(row->values[column.index]) ? ""
                                                    : number_exact(row->values[column.index]).text,
                   mark);
        break;
    case COLUMN_VARIABLE:
        add_number(line, logs->variable_texts.items[column.index].text, mark);
        break;
    case COLUMN_OTHER:
        break;
    }
}

static void send(Logs *logs, const LogFile *file, const Lane *lane, const LogRow *row) {
    if (!file->stream) {
        comparison_add_row(logs->comparison, row);
        return;
    }
    const LogLayout *const layout = &file->layout;
    text_clear(&logs->line);
    for (size_t i = 0; i < layout->columns.count; i++) {
        text_add_bytes(&logs->line, &layout->separator, i > 0);
        add_cell(logs, lane, row, layout->columns.items[i], layout->decimal_mark);
    }
    text_add(&logs->line, layout->line_ending);
    fwrite(logs->line.bytes, 1, logs->line.length, file->stream);
}

static bool is_wanted(const Logs *logs, LogKind kind) {
    bool wanted = false;
    for (size_t i = 0; i < logs->files.count; i++) {
        wanted = wanted || logs->files.items[i].layout.kind == kind;
    }
    return wanted;
}

static void copy_state(TickState *state, const Lane *lane) {
    const World *const world = lane->state.world;
    state->tick = lane->state.tick;
    state->time = span_seconds(lane->state.time.elapsed);
    ARRAY_ASSIGN(state->bodies, world_bodies(world), (size_t)world_body_count(world));
    ARRAY_ASSIGN(state->variables, world_variables(world), lane->scene->logic.variables.count);
}

/* Every row of a tick has the same variables, so they are formatted once. Returns false if the file
 * has no column for any. */
static bool format_variables(Logs *logs, const LogLayout *layout, const TickState *state) {
    bool has_any = false;
    ARRAY_RESERVE(logs->variable_texts, state->variables.count);
    for (size_t i = 0; i < layout->columns.count; i++) {
        const LogColumn column = layout->columns.items[i];
        if (column.role == COLUMN_VARIABLE) {
            logs->variable_texts.items[column.index] =
                number_exact(state->variables.items[column.index]);
            has_any = true;
        }
    }
    return has_any;
}

static void send_tick(Logs *logs, const LogFile *file, const Lane *lane, const TickState *state) {
    bool needs_row = file->stream ? format_variables(logs, &file->layout, state)
                                  : comparison_has_variables(logs->comparison);
    for (size_t i = 0; i < state->bodies.count; i++) {
        const Body *const body = &state->bodies.items[i];
        if (body->type != BODY_STATIC) {
            const NameText name = names_text(lane->scene->names, body->name);
            send(logs, file, lane,
                 &(LogRow){lane->index,
                           state->tick,
                           name.text,
                           {state->time, body->pose.pos.x, body->pose.pos.y, body->vel.x,
                            body->vel.y, body->pose.angle, body->spin},
                           state->variables.items});
            needs_row = false;
        }
    }
    if (needs_row) {
        LogRow row = {lane->index, state->tick, "", {state->time}, state->variables.items};
        for (int i = 1; i < LOG_MAX_VALUES; i++) {
            row.values[i] = (double)NAN;
        }
        send(logs, file, lane, &row);
    }
}

/* Whether it is a trace that --every makes skip this tick. */
static bool skips_tick(const LogFile *file, int64_t tick) {
    return file->layout.kind == LOG_TRACE && tick % file->layout.every != 0;
}

/* A trace always has the last tick, and any tick may turn out to be that. If the scene has frame
 * rules, they may change the world before the run ends, so then every tick is copied. */
void logs_after_tick(Logs *logs, const Lane *lane) {
    TickState *const state = &logs->last_ticks[lane->index];
    state->tick = lane->state.tick;
    for (size_t i = 0; i < logs->files.count; i++) {
        const LogFile *const file = &logs->files.items[i];
        const bool is_written = file->layout.kind == LOG_TRACE && !skips_tick(file, state->tick);
        if (is_written || (skips_tick(file, state->tick) && lane->has_rules[EACH_FRAME])) {
            copy_state(state, lane);
        }
        if (is_written) {
            send_tick(logs, file, lane, state);
        }
    }
}

static void send_to_all(Logs *logs, LogKind kind, const Lane *lane, const LogRow *row) {
    for (size_t i = 0; i < logs->files.count; i++) {
        if (logs->files.items[i].layout.kind == kind) {
            send(logs, &logs->files.items[i], lane, row);
        }
    }
}

static void send_drawn_bodies(Logs *logs, const Lane *lane, const Picture *picture) {
    const Body *const bodies = world_bodies(picture->world);
    for (BodyIndex i = 0; i < world_body_count(picture->world); i++) {
        if (bodies[i].type != BODY_STATIC) {
            const NameText name = names_text(lane->scene->names, bodies[i].name);
            const Pose pose = picture_pose(picture, &bodies[i]);
            send_to_all(logs, LOG_DRAWN, lane,
                        &(LogRow){lane->index, picture->number, name.text,
                                  .values = {real_seconds(picture->real), pose.pos.x, pose.pos.y,
                                             pose.angle, picture->camera.x, picture->camera.y}});
        }
    }
}

static void send_waiting_frame(Logs *logs, const Lane *lane, Timing timing) {
    if (logs->is_waiting[lane->index]) {
        logs->waiting[lane->index].values[SHOWN_VALUE] = real_seconds(timing.shown);
        send_to_all(logs, LOG_FRAMES, lane, &logs->waiting[lane->index]);
        logs->is_waiting[lane->index] = false;
    }
}

void logs_after_frame(Logs *logs, const Lane *lane) {
    const Picture picture = lane_picture(lane);
    const Frame *const frame = &picture.frame;
    send_waiting_frame(logs, lane, lane->machine.timing);
    logs->is_waiting[lane->index] = true;
    logs->waiting[lane->index] = (LogRow){
        .lane = lane->index,
        .counter = picture.number,
        .values = {real_seconds(picture.real), real_seconds(frame->delta), (double)frame->steps,
                   (double)lane->state.tick, frame->alpha, span_seconds(frame->dropped)},
    };
    if (is_wanted(logs, LOG_DRAWN)) {
        send_drawn_bodies(logs, lane, &picture);
    }
}

void logs_mark_presented(Logs *logs) {
    for (int lane = 0; lane < MAX_LANES; lane++) {
        logs->waiting[lane].values[PRESENTED_VALUE] = 1;
    }
}

void logs_finish(Logs *logs, const Lane *lane) {
    send_waiting_frame(logs, lane, lane_timing(lane));
    if (logs->comparison) {
        comparison_end_lane(logs->comparison, lane->index, lane->state.tick, lane->frame_number);
    }
    TickState *const last = &logs->last_ticks[lane->index];
    const int64_t last_tick = last->tick;
    if (!lane->has_rules[EACH_FRAME] && is_wanted(logs, LOG_TRACE)) {
        copy_state(last, lane);
    }
    for (size_t i = 0; i < logs->files.count; i++) {
        if (skips_tick(&logs->files.items[i], last_tick)) {
            send_tick(logs, &logs->files.items[i], lane, last);
        }
    }
}
