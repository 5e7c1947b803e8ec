#include "events.h"

#include <inttypes.h>
#include <stdio.h>

enum { MOST_OVERLOAD_REPORTS = 5 };

const Event *sim_event(const Sim *sim, size_t age) {
    if (age >= sim->event_count || age >= EVENTS_KEPT) {
        return NULL;
    }
    return &sim->events[(sim->event_count - 1 - age) % EVENTS_KEPT];
}

void sim_note_event(Sim *sim, int lane, EventKind kind, const char *format, ...) {
    Event *const event = &sim->events[sim->event_count++ % EVENTS_KEPT];
    *event =
        (Event){.time = sim->now, .clock = sim->now + sim->slipped, .lane = lane, .kind = kind};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(event->text, sizeof event->text, format, arguments);
    va_end(arguments);
}

/* Not a warning: there is no limit on these, and none may crowd out a halt. */
static void report(const Lane *lane, const char *message) {
    Text *const out = &lane->sim->reports.text;
    text_add_printable(out, lane->sim->scene->file);
    if (lane->sim->lane_count > 1) {
        text_add(out, ": lane \"");
        text_add_printable(out, lane->label);
        text_add(out, "\"");
    }
    text_format(out, ": %s\n", message);
}

void events_report_overload(Lane *lane) {
    OverloadLog *const log = &lane->overload_log;
    const Frame *const frame = &lane->loop.frame;
    if (log->count > 0 && lane->machine.last_end - log->time < SECOND) {
        return;
    }
    const char *const what = frame->capped ? "cap hit" : "frame cut short";
    char message[EVENT_TEXT_BYTES];
    snprintf(message, sizeof message,
             "%s at %.2f s: ran %" PRId64 " ticks, dropped %.3f s of game time", what,
             real_seconds(lane->machine.last_end), frame->steps, span_seconds(frame->dropped));
    sim_note_event(lane->sim, lane->index, EVENT_OVERLOAD, "%s: dropped %.3f s", what,
                   span_seconds(frame->dropped));
    if (log->count < MOST_OVERLOAD_REPORTS) {
        report(lane, message);
    }
    log->count++;
    log->time = lane->machine.last_end;
}

static void describe_halt(Text *out, const Lane *lane) {
    const WorldStatus status = world_status(lane->state.world);
    if (status.condition == WORLD_BLOWN_UP) {
        text_format(out, "%s blew up at tick %" PRId64 ": its position or velocity passed %g",
                    names_text(lane->sim->scene->names, status.culprit).text, lane->state.tick,
                    BLOW_UP_SIZE);
        return;
    }
    text_format(out, "stopped at tick %" PRId64 ": ", lane->state.tick);
    if (status.condition == WORLD_TOO_MANY_BODIES) {
        text_format(out, "past the limit of %d bodies", MAX_BODIES);
    } else if (status.condition == WORLD_TOO_MANY_LINKS) {
        text_format(out, "past the limit of %d links", MAX_LINKS);
    } else {
        text_format(out, "the bodies overlap past the limit of %d contacts", MAX_CONTACTS);
    }
}

void events_report_halt(const Lane *lane) {
    Text text = {0};
    describe_halt(&text, lane);
    sim_note_event(lane->sim, lane->index, EVENT_FAILURE, "%s", text_string(&text));
    text_free(&text);
}

void events_report_end(const Lane *lane) {
    Text text = {0};
    if (lane->totals.cap_hits > 1) {
        text_format(&text, "the cap was hit in %" PRId64 " frames, and %.3f s were dropped in all",
                    lane->totals.cap_hits, span_seconds(lane->totals.dropped));
        report(lane, text_string(&text));
    }
    if (world_status(lane->state.world).condition != WORLD_SOUND) {
        text_clear(&text);
        describe_halt(&text, lane);
        report(lane, text_string(&text));
    }
    text_free(&text);
}
