/* Opens the terminal as the options say, and decides when and how it is drawn on. */
#include "screen.h"

#include <time.h>

bool screen_open(LiveScreen *screen, App *app, int max_cols, int max_rows) {
    const Options *const options = &app->options;
    const TerminalOptions wanted = {
        .color = !options->no_color,
        .background = options->background,
        .stdout_taken = options->takes_stdout,
        .kiosk = options->kiosk,
        .max_cols = max_cols,
        .max_rows = max_rows,
    };
    *screen = (LiveScreen){options, .terminal = terminal_open(&wanted, &app->report.messages)};
    screen->timer = draw_timer_start(options->max_fps, clock_now());
    return screen->terminal != NULL;
}

void screen_add_notices(const LiveScreen *screen, Text *out) {
    const TerminalTraits traits = terminal_traits(screen->terminal);
    text_add(out, traits.notice ? traits.notice : "");
    if (screen->options->glyphs != GLYPHS_ASCII && !traits.unicode) {
        text_add(out, traits.notice ? "\n" : "");
        text_add(out,
                 "Drawn in ASCII: blocks and braille need a UTF-8 locale, such as LANG=C.UTF-8.");
    }
}

bool screen_is_ready(const LiveScreen *screen, RealTime now, bool is_still) {
    return draw_timer_wants_draw(&screen->timer, now, is_still) && terminal_ready(screen->terminal);
}

bool screen_wants_instruments(const LiveScreen *screen, RealTime now) {
    return draw_timer_wants_instruments(&screen->timer, now,
                                        terminal_link(screen->terminal).low_bandwidth);
}

Display screen_display(const LiveScreen *screen, bool with_instruments) {
    const TerminalTraits traits = terminal_traits(screen->terminal);
    const LinkReport link = terminal_link(screen->terminal);
    return (Display){
        .is_live = true,
        .unicode = traits.unicode,
        .depth = traits.depth,
        .low_bandwidth = link.low_bandwidth,
        .presented_rate = screen->timer.draw_rate,
        .round_trip = link.round_trip,
        .keep_instruments = !with_instruments,
    };
}

/* Input does not interrupt this sleep, or a stream of keys would defeat the limit. */
void screen_throttle(LiveScreen *screen) {
    struct timespec used;
    if (screen->options->kiosk && clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used) == 0) {
        const RealTime rest =
            throttle_rest(&screen->throttle, clock_now(), used.tv_sec * SECOND + used.tv_nsec);
        if (rest > 0) {
            nanosleep(&(struct timespec){(time_t)(rest / SECOND), (long)(rest % SECOND)}, NULL);
        }
    }
}

void screen_report_idle(App *app) {
    text_format(&app->report.messages.text, "ticklab: ended after %s s without a key\n",
                number_exact(real_seconds(app->options.idle)).text);
}
