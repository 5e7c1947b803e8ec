/* Writes the lines of a loop from its settings. They must do what loop/loop.c and loop/deltas.c do:
 * tests/cli/test_listing.py runs them and compares. */
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "ticklab/listing/listing.h"

typedef struct {
    LoopListing *listing;
    const LoopDef *def;
    const WorldDef *world;
} Author;

/* A piece of a line. */
typedef struct {
    char text[LOOP_LINE_BYTES];
} Phrase;

PRINTF_LIKE(1)
static Phrase phrase(const char *format, ...) {
    Phrase result;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

static void put(const Author *author, LineRole role, const char *text) {
    LoopLine *const line = &author->listing->lines[role];
    snprintf(line->text, sizeof line->text, "%s", text);
    line->is_indented = role >= FIRST_TICK_LINE && role <= LAST_TICK_LINE &&
                        listing_has(author->listing, LINE_WHILE);
}

static void put_if(const Author *author, bool is_wanted, LineRole role, const char *text) {
    put(author, role, is_wanted ? text : "");
}

/* A line that matters only in some scenes. */
static void put_detail(const Author *author, bool matters, LineRole role, const char *text) {
    put(author, role, text);
    author->listing->lines[role].is_detail = !matters;
}

static bool has(const Author *author, Fault fault) {
    return has_fault(author->def->faults, fault);
}

/* An exact number of seconds. A setting is either whole nanoseconds or a ratio of small terms, so
 * the terms fit 64 bits. */
static Phrase seconds(Span span) {
    const Int128 parts = span.part > 0 ? (Int128)span.parts : 1;
    const Int128 num = span.ns * parts + (Int128)span.part;
    const Int128 divisor = common_divisor(num, parts * SECOND);
    return phrase("Fraction(%" PRId64 ", %" PRId64 ")", (int64_t)(num / divisor),
                  (int64_t)(parts * SECOND / divisor));
}

/* Whether the accumulator may hold whole ticks between frames. */
static bool keeps_debt(const Author *author) {
    return has(author, FAULT_KEEP_DEBT) && loop_cap(author->def) != INT64_MAX;
}

/* Whether a frame can take time away: if its clock is set back, or if the jitter fix takes back
 * time that the timescale has multiplied. */
static bool may_go_back(const Author *author) {
    const LoopDef *const def = author->def;
    return has(author, FAULT_WALL_CLOCK) ||
           (def->step == STEP_FIXED && def->jitter_fix > 0 && !loop_scales_dt(def));
}

/* Whether the remainder needs a variable of its own, since `accumulator % dt` cannot find it: a
 * pause adds parts of a tick, and % changes a negative number. */
static bool keeps_rest(const Author *author) {
    const LoopDef *const def = author->def;
    const bool is_read_early = def->jitter_fix > 0 || (def->clamp_on == CLAMP_ACCUMULATOR &&
                                                       span_is_positive(def->max_delta));
    return (has(author, FAULT_SKIP_PAUSE) && is_read_early) ||
           (keeps_debt(author) && may_go_back(author));
}

/* What the last frame's ticks have left in the accumulator, without any time that is owed. */
static const char *rest_of_tick(const Author *author) {
    return keeps_rest(author) ? "rest" : keeps_debt(author) ? "accumulator % dt" : "accumulator";
}

static void write_clock(const Author *author) {
    put(author, LINE_CLOCK,
        phrase(has(author, FAULT_FLOAT_TIME) ? "now = float32(%s())" : "now = %s()",
               has(author, FAULT_WALL_CLOCK) ? "wall_clock" : "monotonic")
            .text);
    put(author, LINE_DELTA, "delta, last = now - last, now");
    put_if(author, has(author, FAULT_WHOLE_MS), LINE_WHOLE_MS, "delta = int(delta * 1000) * MS");
}

static void write_clamps(const Author *author) {
    const LoopDef *const def = author->def;
    if (span_is_positive(def->delta_range.longest)) {
        put_detail(author, false, LINE_DELTA_LIMITS,
                   phrase("low, high = %s, %s", seconds(def->delta_range.shortest).text,
                          seconds(def->delta_range.longest).text)
                       .text);
        put(author, LINE_RANGE, "delta = min(max(delta, low), high)");
    }
    if (!span_is_positive(def->max_delta)) {
        return;
    }
    const bool is_raised =
        def->clamp_on == CLAMP_FRAME_OR_STEP || def->clamp_on == CLAMP_ACCUMULATOR;
    const Span limit = is_raised ? span_max(def->max_delta, span_period(def->hz)) : def->max_delta;
    put_detail(author, false, LINE_MAX_DELTA, phrase("max_delta = %s", seconds(limit).text).text);
    if (def->clamp_on == CLAMP_ACCUMULATOR && def->step == STEP_FIXED) {
        put(author, LINE_CLAMP,
            phrase("delta = min(delta, max_delta - %s)", rest_of_tick(author)).text);
    } else if (def->clamp_on != CLAMP_FEED) {
        put(author, LINE_CLAMP, "delta = min(delta, max_delta)");
    }
}

static void write_filters(const Author *author) {
    const LoopDef *const def = author->def;
    const Deltas deltas = loop_deltas(def);
    if (deltas == DELTAS_SNAP || deltas == DELTAS_REFRESHES) {
        put_detail(author, false, LINE_REFRESH,
                   phrase("refresh = %s", seconds(display_period(def)).text).text);
        put(author, LINE_ALIGN,
            deltas == DELTAS_SNAP ? "delta = snap(delta, refresh)"
                                  : "delta = in_refreshes(delta, refresh)");
    }
    put_if(author, deltas == DELTAS_GUARDED_MEAN, LINE_GUARD, "delta = guard(delta)");
    put_if(author, deltas == DELTAS_GUARDED_MEAN || deltas == DELTAS_MEAN, LINE_MEAN,
           "delta = mean_of_last_ten(delta)");
    if (def->jitter_fix > 0 && def->step == STEP_FIXED) {
        put_detail(author, false, LINE_JITTER_STATE,
                   phrase("even_out = JitterFix(dt, leeway=%s)",
                          number_exact(def->interp == INTERP_OFF ? def->jitter_fix : 0).text)
                       .text);
        put(author, LINE_JITTER_FIX,
            phrase("delta = even_out(delta, %s)", rest_of_tick(author)).text);
    }
}

/* The frame's time as the ticks get it: after the timescale, unless that stretches each step. */
static Phrase feed(const Author *author, bool is_scaled) {
    const LoopDef *const def = author->def;
    const bool is_clamped = def->clamp_on == CLAMP_FEED && span_is_positive(def->max_delta);
    return phrase("%s", !is_clamped ? (is_scaled ? "delta * scale" : "delta")
                        : is_scaled ? "min(delta * scale, max_delta)"
                                    : "min(delta, max_delta / scale)");
}

/* Whether the timescale acts at all on the ticks. */
static bool follows_timescale(const LoopDef *def) {
    return def->timescale_on != SCALE_ACCUMULATOR || def->step == STEP_FIXED;
}

static bool counts_steps(const Author *author) {
    return loop_cap(author->def) != INT64_MAX || author->def->frame_dt == FRAME_DT_STEPS;
}

static void write_cap(const Author *author) {
    const LoopDef *const def = author->def;
    LoopDef unscaled = *def;
    unscaled.timescale = (Ratio){1, 1};
    put(author, LINE_CAP,
        phrase("if steps == %" PRId64 "%s: break", loop_cap(&unscaled),
               def->max_steps == MAX_STEPS_AUTO ? " * ceil(scale)" : "")
            .text);
    /* % would change a negative accumulator. */
    put_if(author, !keeps_debt(author), LINE_DROP,
           may_go_back(author) ? "if accumulator > 0: accumulator %= dt" : "accumulator %= dt");
}

/* These three write how a frame's time is cut into steps. Each returns the length of a step. */

static Phrase write_fixed_steps(const Author *author, Phrase fed) {
    put(author, LINE_FEED, phrase("accumulator += %s", fed.text).text);
    put(author, LINE_WHILE, "while accumulator >= dt:");
    put(author, LINE_SUBTRACT, "accumulator -= dt");
    put_if(author, counts_steps(author), LINE_NO_STEPS, "steps = 0");
    put_if(author, counts_steps(author), LINE_COUNT_STEP, "steps += 1");
    if (loop_cap(author->def) != INT64_MAX) {
        write_cap(author);
    }
    put_if(author, keeps_rest(author), LINE_REST,
           keeps_debt(author) ? "rest = min(accumulator, accumulator % dt)" : "rest = accumulator");
    return phrase("dt");
}

static Phrase write_semi_fixed_steps(const Author *author, Phrase fed) {
    put(author, LINE_FEED,
        phrase("left %s %s", has(author, FAULT_SKIP_PAUSE) ? "+=" : "=", fed.text).text);
    put(author, LINE_WHILE, "while left > 0:");
    put(author, LINE_LENGTH, "length = at_most(dt, left)");
    put(author, LINE_SUBTRACT, "left -= length");
    put_if(author, has(author, FAULT_SKIP_PAUSE) && may_go_back(author), LINE_REST, "left = 0");
    return phrase("length");
}

static Phrase write_variable_step(const Author *author, Phrase fed) {
    if (!has(author, FAULT_SKIP_PAUSE)) {
        return fed;
    }
    put(author, LINE_FEED, phrase("left += %s", fed.text).text);
    put(author, LINE_SUBTRACT, "left = 0");
    return phrase("left");
}

static void write_steps(const Author *author) {
    const LoopDef *const def = author->def;
    const Phrase fed = feed(author, follows_timescale(def) && !loop_scales_dt(def));
    const Phrase length = def->step == STEP_FIXED        ? write_fixed_steps(author, fed)
                          : def->step == STEP_SEMI_FIXED ? write_semi_fixed_steps(author, fed)
                          : def->step == STEP_VARIABLE   ? write_variable_step(author, fed)
                                                         : phrase("dt");
    put(author, has(author, FAULT_SKIP_PAUSE) ? LINE_LATE_PAUSE : LINE_EARLY_PAUSE,
        "if paused: continue");
    put(author, LINE_PREV, "prev = curr");
    put(author, LINE_STEP,
        phrase("curr = step(curr, %s%s)", length.text, loop_scales_dt(def) ? " * scale" : "").text);
}

static void write_world(const Author *author) {
    static const char *const integrators[] = {[INTEGRATOR_EULER] = "euler",
                                              [INTEGRATOR_SEMI_IMPLICIT] = "semi_implicit",
                                              [INTEGRATOR_VERLET] = "verlet",
                                              [INTEGRATOR_RK4] = "rk4"};
    const bool polls = loop_polls_input(author->def);
    const bool has_ghosts = has(author, FAULT_NO_SNAP);
    put_detail(author, false, LINE_INTEGRATOR,
               phrase("integrate = %s", integrators[author->world->integrator]).text);
    put_detail(author, polls, LINE_POLL, polls ? "keys = new_keys()" : "keys += new_keys()");
    put_detail(author, polls, LINE_PUSH, "curr = push(curr, keys)");
    put_detail(author, false, LINE_CLEAR_KEYS, polls ? "" : "keys.clear()");
    put_detail(author, has_ghosts, has_ghosts ? LINE_LATE_TELEPORT : LINE_EARLY_TELEPORT,
               "curr = teleport(curr)");
    put_if(author, has(author, FAULT_ROUND_VELOCITY), LINE_ROUND, "curr.speed = round(curr.speed)");
    put_if(author, has(author, FAULT_ANGLE_WRAP), LINE_WRAP, "curr.angle %= 360");
}

/* The dt that the frame's rules get. Rules that run first know nothing yet of the frame's ticks. */
static Phrase write_frame_dt(const Author *author, bool runs_first) {
    const LoopDef *const def = author->def;
    const char *const stretch = loop_scales_dt(def) ? " * scale" : "";
    const char *const delta = def->timescale_on == SCALE_ACCUMULATOR ? "delta" : "delta * scale";
    if (def->frame_dt == FRAME_DT_STEPS) {
        return runs_first || def->step == STEP_VARIABLE || def->step == STEP_SEMI_FIXED
                   ? feed(author, follows_timescale(def))
                   : phrase("%sdt%s", def->step == STEP_FIXED ? "steps * " : "", stretch);
    }
    if (def->frame_dt == FRAME_DT_DELTA || runs_first || !listing_has(author->listing, LINE_DROP)) {
        return phrase("%s", delta);
    }
    put(author, LINE_DROPPED, phrase("lost = int(accumulator / dt) * dt%s", stretch).text);
    return may_go_back(author) ? phrase("max(0, %s - lost) if lost > 0 else %s", delta, delta)
                               : phrase("max(0, %s - lost)", delta);
}

static void write_frame_rules(const Author *author) {
    const bool runs_first = author->world->rule_order == RULES_FRAME_FIRST;
    put(author, runs_first ? LINE_EARLY_RULES : LINE_LATE_RULES,
        phrase("each_frame(%s)", write_frame_dt(author, runs_first).text).text);
}

static void write_drawing(const Author *author) {
    const LoopDef *const def = author->def;
    const Interp interp = def->step == STEP_FIXED ? def->interp : INTERP_OFF;
    const char *const drawn = interp == INTERP_OFF  ? "curr"
                              : interp == INTERP_ON ? "blend(prev, curr, alpha)"
                              : loop_scales_dt(def) ? "guess(curr, alpha, dt * scale)"
                                                    : "guess(curr, alpha, dt)";
    const bool is_early = has(author, FAULT_EARLY_CAMERA);
    put_if(author, interp != INTERP_OFF, LINE_ALPHA,
           phrase("alpha = %s / dt", rest_of_tick(author)).text);
    put_detail(author, is_early, LINE_CAMERA,
               phrase("look_at(%s)", is_early ? "curr" : drawn).text);
    put(author, LINE_DRAW, phrase("draw(%s)", drawn).text);
}

static void write_waits(const Author *author) {
    const LoopDef *const def = author->def;
    put_if(author, def->waits_for_tick && def->step == STEP_FIXED, LINE_WAIT_FOR_TICK,
           phrase("pad_frame((dt - %s) / scale)", rest_of_tick(author)).text);
    if (def->limit.num > 0) {
        const bool is_cut = has(author, FAULT_WHOLE_MS_SLEEP);
        const Phrase period = seconds(span_period(def->limit));
        put_detail(author, is_cut, LINE_PERIOD,
                   phrase(is_cut ? "period = %s // MS * MS" : "period = %s", period.text).text);
        put(author, LINE_DEADLINE, "due = max(due + period, monotonic())");
        put(author, LINE_SLEEP, "sleep(due - monotonic())");
    }
    put_if(author, def->vsync != VSYNC_OFF, LINE_PRESENT,
           def->vsync == VSYNC_ON ? "wait_for_next_refresh()" : "refresh_display_now()");
}

void listing_make(LoopListing *out, const LoopDef *loop, const WorldDef *world,
                  bool has_frame_rules) {
    const Author author = {out, loop, world};
    *out = (LoopListing){0};
    put_detail(&author, false, LINE_DT,
               phrase("dt = %s", seconds(span_period(loop->hz)).text).text);
    write_clock(&author);
    write_clamps(&author);
    write_filters(&author);
    write_steps(&author);
    write_world(&author);
    if (has_frame_rules) {
        write_frame_rules(&author);
    }
    write_drawing(&author);
    write_waits(&author);
}

LineSet listing_lines(const LoopListing *listing) {
    LineSet lines = 0;
    for (LineRole role = 0; role < LINE_ROLE_COUNT; role++) {
        lines |= listing_has(listing, role) ? LINE_BIT(role) : 0;
    }
    return lines;
}

LineSet listing_differences(const LoopListing *a, const LoopListing *b) {
    LineSet differing = 0;
    for (LineRole role = 0; role < LINE_ROLE_COUNT; role++) {
        differing |= strcmp(a->lines[role].text, b->lines[role].text) != 0 ? LINE_BIT(role) : 0;
    }
    return differing;
}

/* The camera's line repeats what is drawn, so a difference there alone says nothing new. */
LineSet listing_lines_to_show(const LoopListing *listings, int count) {
    LineSet shown = 0;
    for (const LoopListing *listing = listings; listing < listings + count; listing++) {
        shown |= listing_differences(listings, listing) & ~LINE_BIT(LINE_CAMERA);
        for (LineRole role = 0; role < LINE_ROLE_COUNT; role++) {
            shown |=
                listing_has(listing, role) && !listing->lines[role].is_detail ? LINE_BIT(role) : 0;
        }
    }
    return shown;
}

LineEffect line_effect(LineRole role) {
    static const LineSet on_world =
        LINE_BIT(LINE_INTEGRATOR) | LINE_BIT(LINE_POLL) | LINE_BIT(LINE_EARLY_RULES) |
        LINE_BIT(LINE_EARLY_TELEPORT) | LINE_BIT(LINE_PREV) | LINE_BIT(LINE_LATE_TELEPORT) |
        LINE_BIT(LINE_PUSH) | LINE_BIT(LINE_CLEAR_KEYS) | LINE_BIT(LINE_ROUND) |
        LINE_BIT(LINE_WRAP) | LINE_BIT(LINE_LATE_RULES) | LINE_BIT(LINE_CAMERA) |
        LINE_BIT(LINE_DRAW);
    return role > LINE_DRAW || role == LINE_PERIOD ? ACTS_ON_MACHINE
           : on_world & LINE_BIT(role)             ? ACTS_ON_WORLD
                                                   : ACTS_ON_TIME;
}

/* The value that belongs beside each line, in a running loop. */

static LineValue time_value(const char *name, Span time) {
    return (LineValue){name, span_seconds(time) * 1000, VALUE_MILLISECONDS};
}

LineValue line_value(const LoopListing *listing, LineRole role, const Loop *loop, Span step) {
    const Frame *const frame = &loop->frame;
    const bool is_fixed = loop->def.step == STEP_FIXED;
    /* In a pause, a fault may keep time in `debt`. The listing counts that as accumulator. */
    const Span owed = loop->paused ? span_add(frame->owed, loop->debt) : frame->owed;
    const char *const store = is_fixed ? "accumulator" : "left";
    const LineValue steps = {"", (double)frame->steps, VALUE_STEPS};
    switch (role) {
    case LINE_CLOCK:
        return (LineValue){"now", real_seconds(loop_clock_reading(loop)), VALUE_SECONDS};
    case LINE_DELTA:
        return time_value("delta", span_from_ns(frame->delta));
    case LINE_FEED:
        return time_value(store, owed);
    case LINE_WHILE:
        return listing_has(listing, LINE_COUNT_STEP) ? (LineValue){0} : steps;
    case LINE_STEP:
        return time_value("dt", step);
    case LINE_SUBTRACT:
        return time_value(store, is_fixed ? span_sub(owed, span_times(loop->dt, frame->steps))
                                          : frame->unspent);
    case LINE_COUNT_STEP:
        return steps;
    case LINE_DROP:
        return time_value(store, span_add(loop->accumulator, loop->debt));
    case LINE_ALPHA:
        return (LineValue){"alpha", frame->alpha, VALUE_FRACTION};
    default:
        return (LineValue){0};
    }
}
