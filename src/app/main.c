#include <signal.h>
#include <stdlib.h>

#include "run.h"

static volatile sig_atomic_t pipe_was_closed;

static void note_closed_pipe(int number) {
    (void)number;
    pipe_was_closed = 1;
}

/* A write then fails like any other, and the other outputs can still be made whole. */
static void survive_failed_writes(void) {
    sigaction(SIGPIPE, &(struct sigaction){.sa_handler = note_closed_pipe}, NULL);
    sigaction(SIGXFSZ, &(struct sigaction){.sa_handler = SIG_IGN}, NULL);
}

static void run_program(App *app) {
    if (!app_read_inputs(app)) {
        report_bad_scene(&app->report, "an input file");
    } else if (app->options.marked.count > 0) {
        marking_main(app);
    } else if (app->options.headless) {
        batch_main(app);
    } else {
        live_main(app);
    }
    report_end(&app->report, signals_ending() != 0);
    report_flush(&app->report); /* Its failure is one more reason to replace no file. */
    update_finish(&app->update, &app->report);
    outputs_place(&app->report, outputs_are_whole(&app->report));
}

int main(int argc, char **argv) {
    App app = {.report.options = &app.options};
    survive_failed_writes();
    if (!options_parse(&app.options, argc, argv, &app.report.messages)) {
        report_raise(&app.report, STATUS_BAD_INPUT);
    } else if (!describe_program(&app)) {
        run_program(&app);
    }
    report_flush(&app.report);
    catalog_free(&app.catalog);
    free(app.expect_sources.items);
    options_free(&app.options);
    /* Ending by the signal itself tells a shell why, so that it stops a loop or stays quiet. */
    const int ending_signal = signals_ending() != 0 ? signals_ending()
                              : pipe_was_closed     ? SIGPIPE
                                                    : 0;
    if (ending_signal != 0) {
        sigaction(ending_signal, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
        raise(ending_signal);
    }
    return (int)app.report.status;
}
