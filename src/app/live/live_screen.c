/* What a live run draws: for the terminal, for a clip, and for the key that saves a picture. */
#include "session.h"

void live_fit_terminal(Live *live) {
    const TerminalTraits traits = terminal_traits(live->terminal);
    ui_resize(live->ui, traits.cols, traits.rows);
}

void live_draw(Live *live, bool with_instruments) {
    const TerminalTraits traits = terminal_traits(live->terminal);
    const LinkReport link = terminal_link(live->terminal);
    const Display display = {
        .clock = live->last_pass - live->epoch,
        .is_live = true,
        .unicode = traits.unicode,
        .depth = traits.depth,
        .low_bandwidth = link.low_bandwidth,
        .presented_rate = live->schedule.draw_rate,
        .round_trip = link.round_trip,
        .keep_instruments = !with_instruments,
    };
    ui_draw(live->ui, &display, &live->canvas);
}

bool live_present(Live *live, RealTime now) {
    if (!schedule_wants_draw(&live->schedule, now, sim_is_still(live->run.sim)) ||
        !terminal_ready(live->terminal)) {
        return false;
    }
    const bool with_instruments = schedule_wants_instruments(
        &live->schedule, now, terminal_link(live->terminal).low_bandwidth);
    live_draw(live, with_instruments);
    terminal_present(live->terminal, &live->canvas);
    if (now - live->opened >= figures_next_due(&live->figures)) {
        live->is_ending = !figures_add(&live->figures, &live->canvas, now - live->opened);
    }
    logs_mark_presented(&live->run.logs);
    schedule_note_draw(&live->schedule, now, with_instruments);
    return true;
}

void live_keep_picture_for(Live *live, const InputEvent *event) {
    if (event->kind == INPUT_KEY && action_for_key(event->key) == ACTION_SAVE_PICTURE &&
        !ui_is_asking(live->ui)) {
        live_draw(live, true);
        text_clear(&live->picture);
        figure_write_svg(&live->picture, &live->canvas,
                         figures_theme(&live->app->options, live->run.scene));
    }
}
