/* One pass of the loop on the real clock: read the clock, take input, advance, present, sleep. */
#include <time.h>

#include "session.h"

/* How long a pass may keep the keys and the screen waiting. A longer frame goes on in the next. */
#define PASS_BUDGET (40 * MILLISECOND)
#define BUSY_LINK_NAP MILLISECOND

static void handle_event(Live *live, const InputEvent *event, RealTime now) {
    schedule_note_input(&live->schedule, now);
    if (event->kind == INPUT_END) {
        live->is_ending = true;
    } else if (event->kind == INPUT_RESIZE || event->kind == INPUT_RESUME) {
        live_fit_terminal(live);
    } else {
        live->last_key = now;
        live->has_had_keys = true;
        live_keep_picture_for(live, event);
        ui_handle(live->ui, event, now - live->epoch);
    }
}

/* The clock is read first, so that a suspension is never in the reading without its event.
 * Keys after one that makes a request wait for it: they are meant for what it opens. A burst of
 * costly ones, such as rewinds, is spread over several passes. */
static void read_clock_and_input(Live *live) {
    RealTime now = clock_now();
    InputEvent event;
    while (!ui_has_request(live->ui) && terminal_next_event(live->terminal, &event)) {
        if (event.kind == INPUT_RESUME) {
            /* The scene's clock goes on from its last reading, as if no time had passed. */
            now = live->last_key = clock_now();
            live->epoch += now - live->last_pass;
            live->opened += now - live->last_pass;
            live->last_pass = now;
        }
        handle_event(live, &event, now);
        if (clock_now() - now >= PASS_BUDGET) {
            break;
        }
    }
    live->last_pass = now;
}

static bool must_yield(Live *live) {
    return ui_has_request(live->ui) || !run_outputs_are_sound(&live->run) ||
           clock_now() - live->last_pass >= PASS_BUDGET;
}

/* Returns false if it had to yield before it got there, and so does catch_up. */
static bool advance(Live *live, RealTime clock) {
    for (SimNews news; (news = sim_advance(live->run.sim, clock)).kind != LANE_WAITS;) {
        ui_observe(live->ui, news);
        if (news.kind == LANE_CUED) {
            schedule_note_input(&live->schedule, live->last_pass);
        }
        if (news.kind == LANE_BLOCKED) {
            live->target = live->last_pass - live->epoch;
        }
        if (news.kind == LANE_BLOCKED || must_yield(live)) {
            return false;
        }
    }
    return true;
}

/* A simulated machine's frames up to the time of one of --keys must not see it, so they run first.
 * The target stays until it is reached, or a slow lane on the real clock would starve the rest. */
static bool catch_up(Live *live, RealTime clock) {
    Run *const run = &live->run;
    const bool is_simulated = machine_is_simulated(&run->sim->lanes[0].machine);
    live->target = live->is_behind ? live->target : clock;
    const TimedPress *press = NULL;
    while (run->has_outputs && (press = run_due_press(run, is_simulated ? live->target : clock))) {
        if (is_simulated && !advance(live, int64_max(0, press->time - 1))) {
            return false;
        }
        run->next_press++;
        ui_act(live->ui, press->action, press->time);
        schedule_note_input(&live->schedule, live->last_pass);
        if (must_yield(live)) {
            return false;
        }
    }
    return advance(live, live->target);
}

/* Input does not wake it, or a stream of keys would lift the limit. */
static void keep_to_kiosk_share(Live *live) {
    struct timespec used;
    if (live->app->options.kiosk && clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used) == 0) {
        const RealTime rest =
            throttle_rest(&live->throttle, clock_now(), used.tv_sec * SECOND + used.tv_nsec);
        if (rest > 0) {
            nanosleep(&(struct timespec){(time_t)(rest / SECOND), (long)(rest % SECOND)}, NULL);
        }
    }
}

static void mind_idleness(Live *live, RealTime now) {
    const Options *const options = &live->app->options;
    if (now - live->last_key < options->idle || ui_is_touring(live->ui)) {
        return;
    }
    if (options->tour) {
        live_rescue_work(live);
        ui_resume_tour(live->ui);
    } else {
        text_format(&live->app->report.messages.text, "ticklab: ended after %s s without a key\n",
                    number_exact(real_seconds(options->idle)).text);
        live->is_ending = true;
    }
}

static void sleep_until_next_pass(Live *live, bool has_presented) {
    const RealTime now = clock_now();
    const RealTime due = sim_next_due(live->run.sim);
    RealTime deadline =
        schedule_next_pass(&live->schedule, live->last_pass, sim_is_still(live->run.sim));
    if (live->schedule.pass_period == 0 && !has_presented && deadline < now + BUSY_LINK_NAP) {
        deadline = now + BUSY_LINK_NAP;
    }
    terminal_wait(live->terminal, due < deadline - live->epoch ? due + live->epoch : deadline);
}

void live_run_pass(Live *live) {
    read_clock_and_input(live);
    const RealTime now = live->last_pass;
    const RealTime clock = now - live->epoch;
    ui_update(live->ui, clock);
    if (!live->is_ending && !ui_has_request(live->ui)) {
        live->is_behind = !catch_up(live, clock);
    }
    mind_idleness(live, now);
    live->is_ending =
        live->is_ending || sim_is_over(live->run.sim) || !run_outputs_are_sound(&live->run);
    if (ui_has_request(live->ui)) {
        live_serve(live, ui_take_request(live->ui));
    } else if (!live->is_ending) {
        live_follow_file(live, now);
        const bool has_presented = live_present(live, now);
        keep_to_kiosk_share(live);
        if (!live->is_behind) {
            sleep_until_next_pass(live, has_presented);
        }
    }
}
