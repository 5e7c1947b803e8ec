/* Tells the user what happens in a run, in events on the screen and lines on standard error. */
#include <inttypes.h>
#include <stdio.h>

#include "internal.h"
#include "ticklab/scene/write.h"
#include "ticklab/sim/loads.h"

enum { MOST_OVERLOAD_REPORTS = 5, MOST_REMARK_REPORTS = 20 };

const Event *sim_event(const Sim *sim, size_t age) {
    return RING_ITEM(sim->events, sim->event_count, age);
}

void sim_note_event(Sim *sim, int lane, EventKind kind, const char *format, ...) {
    Event *const event = &sim->events[sim->event_count % EVENTS_KEPT];
    *event = (Event){.number = sim->event_count++, .time = sim->now, .lane = lane, .kind = kind};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(event->text, sizeof event->text, format, arguments);
    va_end(arguments);
}

/* Adds a line for standard error. It is not added as a warning, since only the first few of those
 * are shown, and this may be the reason for a halt. `lane` is NULL for a line about several. */
static void report(Sim *sim, const Lane *lane, uint32_t line, const char *message) {
    Text *const out = &sim->reports.text;
    text_add_printable(out, sim->scene->file);
    if (line != 0) {
        text_format(out, ":%" PRIu32, line);
    }
    if (lane && sim->lane_count > 1) {
        text_add(out, ": lane \"");
        text_add_printable(out, lane->label);
        text_add(out, "\"");
    }
    text_format(out, ": %s\n", message);
}

static void note_overload(Sim *sim, const Lane *lane) {
    LaneMonitor *const monitor = &sim->monitors[lane->index];
    const Frame *const frame = &lane->loop.frame;
    const bool is_too_soon = monitor->overloads_reported > 0 &&
                             lane->machine.last_end - monitor->last_overload_time < SECOND;
    if (is_too_soon || !(frame->capped || span_is_positive(frame->dropped))) {
        return;
    }
    const char *const what = frame->capped    ? "cap hit"
                             : frame->clamped ? "frame clamped"
                                              : "frame cut short";
    char message[EVENT_TEXT_BYTES];
    snprintf(message, sizeof message,
             "%s at %.2f s: ran %" PRId64 " tick%s, dropped %.3f s of game time", what,
             real_seconds(lane->machine.last_end), frame->steps, frame->steps == 1 ? "" : "s",
             span_seconds(frame->dropped));
    sim_note_event(sim, lane->index, EVENT_OVERLOAD, "%s: %.3f s lost",
                   frame->capped ? "tick limit reached" : what, span_seconds(frame->dropped));
    if (monitor->overloads_reported < MOST_OVERLOAD_REPORTS) {
        report(sim, lane, 0, message);
    }
    monitor->overloads_reported++;
    monitor->last_overload_time = lane->machine.last_end;
}

/* A failed guest's last lines always reach standard error, since they may be a traceback. */
static void note_remarks(Sim *sim, const Lane *lane) {
    for (const char *remark = NULL; (remark = guest_take_remark(sim->guest));) {
        sim_note_event(sim, lane->index, EVENT_NOTICE, "%s", remark);
        if (sim->remarks_reported++ < MOST_REMARK_REPORTS || lane->has_lost_stepper) {
            report(sim, lane, 0, remark);
        } else if (sim->remarks_reported == MOST_REMARK_REPORTS + 1) {
            report(sim, lane, 0, "the program's later lines go only to the event log");
        }
    }
}

static void note_other_rate(Sim *sim, const Lane *lane) {
    const Span step = lane->state.last_step;
    if (lane->state.tick == 1 && span_compare(step, lane->loop.dt) != 0) {
        sim_note_event(sim, lane->index, EVENT_NOTICE, "its first step is %.5g ms, not %.5g ms",
                       span_seconds(step) * 1000, span_seconds(lane->loop.dt) * 1000);
    }
}

static bool is_guest(const Lane *lane) {
    return lane_def(lane)->is_guest;
}

static void describe_failure(Text *out, const Lane *lane, RuleFailure failure) {
    switch (failure) {
    case RULE_NOT_FINITE:
        text_format(out, "a value is not finite, or past %g for a body", BLOW_UP_SIZE);
        break;
    case RULE_DIVIDES_BY_ZERO:
        text_add(out, "it divides by 0");
        break;
    case RULE_TOO_MANY_READS:
        text_add(out,
                 "past the limit on values that are read from a frame; read each once, with let");
        break;
    case RULE_BAD_TIMESCALE:
        text_format(out, "the timescale must be from 0 to %g", ratio_value(TIMESCALE_MAX));
        break;
    case RULE_ENDLESS_LOOP:
        text_format(out, "a while loop reached the limit of %d passes", MAX_PASSES);
        break;
    case RULE_TOO_DEEP:
        text_format(out, "past the limit of %d calls within each other", MAX_CALL_DEPTH);
        break;
    case RULE_TOO_MUCH_WORK:
        text_format(out, "past the limit of %" PRId64 " operations in one tick or frame",
                    lane->options.max_rule_work);
        break;
    }
}

static void describe_halt(Text *out, const Sim *sim, const Lane *lane) {
    const WorldStatus status = world_status(lane->state.world);
    if (lane->has_lost_stepper) {
        text_format(out, "the program %s", guest_failure(sim->guest));
        return;
    }
    if (lane->has_lost_match) {
        const NetDef *const awaited = &sim->lanes[sim->seats[lane->index].awaited].loop.def.net;
        text_format(out,
                    "the match can never finish: at tick %" PRId64 " it waits for player %d, %s",
                    lane->state.tick, (int)awaited->player,
                    awaited->loss == 100 ? "whose packets are all lost (loss=100%)"
                                         : "from whom no input has come for 10 minutes");
        return;
    }
    if (status.rule_line != 0) {
        text_format(out, "the rule on line %" PRIu32 " blew up at tick %" PRId64 ": ",
                    status.rule_line, lane->state.tick);
        describe_failure(out, lane, status.rule_failure);
        return;
    }
    if (status.condition == WORLD_BLOWN_UP) {
        text_format(out, "%s blew up at tick %" PRId64 ": its position or velocity passed %g",
                    names_text(lane->scene->names, status.culprit).text, lane->state.tick,
                    BLOW_UP_SIZE);
        return;
    }
    text_format(out, "stopped at tick %" PRId64 ": ", lane->state.tick);
    if (status.condition == WORLD_TOO_MANY_BODIES) {
        text_format(out, "past the limit of %d bodies", MAX_BODIES);
    } else if (status.condition == WORLD_TOO_MANY_LINKS) {
        text_format(out, "past the limit of %d links", MAX_LINKS);
    } else if (status.condition == WORLD_TOO_MANY_CONTACTS) {
        text_format(out, "the bodies overlap past the limit of %zu contacts",
                    lane->options.max_contacts > 0 ? lane->options.max_contacts : MAX_CONTACTS);
    } else if (status.condition == WORLD_ENTANGLED) {
        text_add(out, "too many bodies have overlapped for too long, past the limit on contacts");
    } else {
        text_format(out, "past the limit of %d frames a second", MAX_FRAMES_A_SECOND);
    }
}

/* A peer also halts when another peer of its match does, and then has no cause of its own. */
static bool has_cause_to_halt(const Lane *lane) {
    return world_status(lane->state.world).condition == WORLD_BLOWN_UP || lane_passed_a_limit(lane);
}

void events_note_halt(Sim *sim, const Lane *lane) {
    if (has_cause_to_halt(lane)) {
        Text text = {0};
        describe_halt(&text, sim, lane);
        sim_note_event(sim, lane->index, EVENT_FAILURE, "%s", text_string(&text));
        text_free(&text);
    }
}

void events_after_frame(Sim *sim, const Lane *lane) {
    note_overload(sim, lane);
    if (is_guest(lane)) {
        note_remarks(sim, lane);
    }
    if (lane->phase == LANE_HALTED) {
        events_note_halt(sim, lane);
    }
}

void sim_note_omission(Sim *sim, const Lane *lane, uint32_t line, const char *format, ...) {
    LaneMonitor *const monitor = &sim->monitors[lane->index];
    Omission omission = {lane->state.tick, line, ""};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(omission.text, sizeof omission.text, format, arguments);
    va_end(arguments);
    if (monitor->omissions.count < DIAGNOSTICS_MAX_SHOWN) {
        ARRAY_PUSH(monitor->omissions, omission);
    }
}

static bool is_key(const Command *command) {
    return command->kind == COMMAND_PRESS || command->kind == COMMAND_HOLD;
}

static const char *why_missed(const Lane *lane, const Input *input) {
    const Command *const command = &input->command;
    if (input->tick == NEXT_FRAME) {
        return "its player belongs to another lane";
    }
    if (command->kind == COMMAND_DRAG) {
        return "no body is held";
    }
    if (command->kind == COMMAND_UNLINK) {
        return "its link is not there";
    }
    if (is_key(command) && command->action == ACTION_FIRE) {
        return "no rule asks about that button";
    }
    return lane_find_body(lane, command->body) ? "its body is not dynamic"
                                               : "its body is not there";
}

/* A recording repeats what a user did, even where that did nothing. After a saved moment, its lines
 * are the scene's own again. */
static bool is_recorded(const Sim *sim, const Lane *lane, int64_t tick) {
    const Resume *const resume = &lane_def(lane)->resume;
    return sim->is_recording && (!resume->is_given || tick <= resume->tick);
}

static void note_missed(Sim *sim, const Lane *lane, const Input *input) {
    const Command *const command = &input->command;
    const int64_t tick = input->tick == NEXT_FRAME ? lane->state.tick : input->tick;
    const bool is_for_guest =
        is_key(command) && action_is_button(command->action) &&
        (sim_buttons_in_use(sim) & button_of(0, command->action) & ~sim->scene->logic.buttons);
    if (command->line == 0 || is_for_guest || is_recorded(sim, lane, tick)) {
        return;
    }
    Text text = {0};
    scene_write_command(&text, sim->scene->names, command);
    sim_note_omission(sim, lane, command->line, "at tick %" PRId64 ", '%s' did nothing: %s", tick,
                      text_string(&text), why_missed(lane, input));
    if (sim->interference == RUN_UNTOUCHED) {
        sim_note_event(sim, lane->index, EVENT_FAILURE, "line %" PRIu32 " did nothing: %s",
                       command->line, why_missed(lane, input));
    }
    text_free(&text);
}

void events_note_missed(Sim *sim, Lane *lane) {
    for (size_t i = 0; i < lane->missed.count; i++) {
        if (lane->missed.items[i].tick < lane->peer.final_tick) {
            note_missed(sim, lane, &lane->missed.items[i]);
        }
    }
    ARRAY_KEEP_IF(lane->missed, i, lane->missed.items[i].tick >= lane->peer.final_tick);
}

void events_note_frozen(Sim *sim, const Lane *lane) {
    const InputRange pending = lane_pending_inputs(lane);
    for (size_t i = 0; i < pending.count && loop_is_frozen(&lane->loop); i++) {
        const Command *const command = &pending.items[i].command;
        if (command->line != 0 && command_changes_world(command) &&
            !is_recorded(sim, lane, lane->state.tick)) {
            sim_note_omission(sim, lane, command->line,
                              "this line never acted: it waits for the next tick, and a rule has "
                              "set timescale to 0");
        }
    }
}

/* Only the first link that breaks in a tick is named, since a net may lose hundreds. */
static void note_break(Sim *sim, const Lane *lane) {
    size_t *const seen = &sim->monitors[lane->index].former_links_seen;
    size_t count = 0;
    const FormerLink *const links = world_former_links(lane->state.world, &count);
    while (*seen < count && !links[*seen].has_broken) {
        ++*seen;
    }
    if (*seen < count) {
        const FormerLink *const link = &links[*seen];
        Text text = {0};
        write_link_title(&text, sim->scene->names, link->kind, link->a, link->b);
        text_add(&text, " broke at ");
        load_write_critical(&text, link->gauge.latest, link->gauge.strength);
        sim_note_event(sim, lane->index, EVENT_NOTICE, "%s", text_string(&text));
        text_free(&text);
    }
    *seen = count;
}

void events_after_jump(Sim *sim, const Lane *lane) {
    world_former_links(lane->state.world, &sim->monitors[lane->index].former_links_seen);
}

void events_after_tick(Sim *sim, const Lane *lane) {
    note_break(sim, lane);
    if (is_guest(lane)) {
        note_other_rate(sim, lane);
    }
}

void events_note_failure(Sim *sim, const Lane *lane, const Measurement *result) {
    if (sim->options.observed && sim->interference == RUN_UNTOUCHED) {
        Text text = {0};
        check_explain(&text, lane, result);
        sim_note_event(sim, lane->index, EVENT_FAILURE, "line %" PRIu32 ": %s",
                       result->check->place.line, text_string(&text));
        text_free(&text);
    }
}

/* A misspelt quantity is taken for a value that the guest will report. Only at the end of the run
 * is it known that the guest never did. */
static void note_unreported(Sim *sim, const Lane *lane) {
    const Names *const names = sim->scene->logic.guest_names;
    const GuestReport *const reported = lane_guest_report(lane);
    for (uint32_t stem = 1; stem <= names_count(names) && !lane->has_lost_stepper; stem++) {
        const NameEntry *const entry = names_entry(names, stem);
        if (lane_reported_value(lane, entry->text)) {
            continue;
        }
        Advice advice = {.word = entry->text};
        for (size_t i = 0; i < reported->values.count; i++) {
            advice_offer(&advice, reported->values.items[i].name);
        }
        sim_note_omission(
            sim, lane, entry->line,
            "the scene has no quantity '%.60s', and the program reported no such value; %s",
            entry->text, advice_text(&advice, "it must write: value NAME NUMBER"));
    }
}

/* A lesson shows no such event, since that would give its answer away. */
void events_note_divergence(Sim *sim, const Lane *lane) {
    if (!scene_is_lesson(sim->scene)) {
        Text text = {0};
        divergence_write(&text, sim->scene, &sim->monitors[lane->index].divergence, false);
        sim_note_event(sim, lane->index, EVENT_DIVERGENCE, "%s", text_string(&text));
        text_free(&text);
    }
}

void events_finish(Sim *sim, const Lane *lane) {
    const Divergence *const divergence = &sim->monitors[lane->index].divergence;
    Text text = {0};
    if (divergence->is_certain && divergence_is_reported_by(divergence, lane->index)) {
        divergence_write(&text, sim->scene, divergence, true);
        if (checks_expect_desync(&sim->monitors[lane->index].measurements)) {
            text_add(&text, " (as the scene expects)");
        }
        report(sim, divergence->kind == DIVERGENCE_OF_PEERS ? NULL : lane, 0, text_string(&text));
        text_clear(&text);
    }
    if (is_guest(lane) && !sim->options.checks.ignores_own) {
        note_unreported(sim, lane);
    }
    if (lane->totals.cap_hits > 1) {
        text_format(&text, "the cap was hit in %" PRId64 " frames, and %.3f s were dropped in all",
                    lane->totals.cap_hits, span_seconds(lane->totals.dropped));
        report(sim, lane, 0, text_string(&text));
    }
    if (has_cause_to_halt(lane)) {
        text_clear(&text);
        describe_halt(&text, sim, lane);
        report(sim, lane, world_status(lane->state.world).rule_line, text_string(&text));
    }
    text_free(&text);
}
