#include "ticklab/measure/logs.h"

#include "ticklab/text/csv.h"

enum { PRESENTED_VALUE = 6, SHOWN_VALUE = 7 };

static void write_row(FILE *out, Text *line, const Lane *lane, LogKind kind, const LogRow *row) {
    text_clear(line);
    if (lane->scene->lane_count > 1) {
        csv_add_text(line, lane->label);
        text_add(line, ",");
    }
    text_add(line, number_exact((double)row->counter).text);
    for (int i = 0; i < log_format(kind)->value_count; i++) {
        text_add(line, ",");
        text_add(line, number_exact(row->values[i]).text);
        if (i == 0 && row->body) {
            text_add(line, ",");
            csv_add_text(line, row->body);
        }
    }
    text_add(line, "\n");
    fwrite(line->bytes, 1, line->length, out);
}

void logs_write_headers(const Logs *logs, const Scene *scene) {
    for (LogKind kind = 0; kind < LOG_KIND_COUNT; kind++) {
        FILE *const out = logs->streams[kind];
        const LogFormat *const format = log_format(kind);
        if (!out) {
            continue;
        }
        fprintf(out, "%s%s", scene->lane_count > 1 ? "lane," : "", format->counter);
        for (int i = 0; i < format->value_count; i++) {
            fprintf(out, ",%s%s", format->values[i], i == 0 && format->has_body ? ",body" : "");
        }
        fputc('\n', out);
    }
}

/* Where rows go; the first two may be NULL. */
typedef struct {
    FILE *stream;
    Comparison *comparison;
    Text *line;
} Sink;

static Sink sink_for(Logs *logs, LogKind kind) {
    const bool compared = logs->comparison && comparison_kind(logs->comparison) == kind;
    return (Sink){logs->streams[kind], compared ? logs->comparison : NULL, &logs->line};
}

static void send(Sink sink, const Lane *lane, LogKind kind, const LogRow *row) {
    if (sink.stream) {
        write_row(sink.stream, sink.line, lane, kind, row);
    }
    if (sink.comparison) {
        comparison_add_row(sink.comparison, row);
    }
}

static LogRow trace_row(const Lane *lane, const Body *body) {
    return (LogRow){.counter = lane->state.tick,
                    .values = {span_seconds(lane->state.time.elapsed), body->pose.pos.x,
                               body->pose.pos.y, body->vel.x, body->vel.y, body->pose.angle,
                               body->spin}};
}

static LogRow drawn_row(const Picture *picture, const Body *body) {
    const Pose pose = picture_pose(picture, body);
    return (LogRow){.counter = picture->number,
                    .values = {real_seconds(picture->real), pose.pos.x, pose.pos.y, pose.angle,
                               picture->camera.x, picture->camera.y}};
}

static void send_bodies(Sink sink, const Lane *lane, LogKind kind) {
    if (!sink.stream && !sink.comparison) {
        return;
    }
    const Picture picture = lane_picture(lane);
    const Body *const bodies = world_bodies(lane->state.world);
    for (BodyIndex i = 0; i < world_body_count(lane->state.world); i++) {
        if (bodies[i].type != BODY_STATIC) {
            const NameText name = names_text(lane->scene->names, bodies[i].name);
            LogRow row =
                kind == LOG_TRACE ? trace_row(lane, &bodies[i]) : drawn_row(&picture, &bodies[i]);
            row.lane = lane->index;
            row.body = name.text;
            send(sink, lane, kind, &row);
        }
    }
}

void logs_after_tick(Logs *logs, const Lane *lane) {
    Sink sink = sink_for(logs, LOG_TRACE);
    logs->tick_written[lane->index] = lane->state.tick % logs->every == 0;
    if (!logs->tick_written[lane->index]) {
        sink.stream = NULL;
    }
    send_bodies(sink, lane, LOG_TRACE);
}

static void send_waiting_frame(Logs *logs, const Lane *lane, Timing timing) {
    if (logs->is_waiting[lane->index]) {
        logs->waiting[lane->index].values[SHOWN_VALUE] = real_seconds(timing.shown);
        send(sink_for(logs, LOG_FRAMES), lane, LOG_FRAMES, &logs->waiting[lane->index]);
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
    send_bodies(sink_for(logs, LOG_DRAWN), lane, LOG_DRAWN);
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
    if (!logs->tick_written[lane->index]) {
        send_bodies((Sink){logs->streams[LOG_TRACE], NULL, &logs->line}, lane, LOG_TRACE);
    }
}
