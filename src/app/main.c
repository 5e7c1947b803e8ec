/* The program's entry point: reads the command line, starts the kind of run that it asks for, and
 * sets the exit status. */
#include <signal.h>
#include <stdlib.h>

#include "run.h"

static volatile sig_atomic_t pipe_was_closed;

static void note_closed_pipe(int number) {
    (void)number;
    pipe_was_closed = 1;
}

/* A closed pipe or a file size limit would kill the process. With these handlers the write just
 * fails, so the other outputs can still be finished. */
static void survive_failed_writes(void) {
    sigaction(SIGPIPE, &(struct sigaction){.sa_handler = note_closed_pipe}, NULL);
    sigaction(SIGXFSZ, &(struct sigaction){.sa_handler = SIG_IGN}, NULL);
}

static void run_as_asked(App *app) {
    if (app->options.marked.count > 0) {
        marking_main(app);
    } else if (app->options.game) {
        game_main(app);
    } else if (app->options.headless) {
        batch_main(app);
    } else if (app->options.join) {
        join_main(app);
    } else {
        live_main(app);
    }
}

static void run_program(App *app) {
    Report *const report = &app->report;
    const bool has_inputs = app_read_inputs(app);
    const bool may_write = outputs_can_be_written(&app->options, &report->messages);
    if (has_inputs && may_write) {
        run_as_asked(app);
    } else {
        report_bad_scene(report, has_inputs ? "an output file" : "an input file");
    }
    if (may_write) {
        outputs_write_junit(report);
    }
    report_end(report, signals_ending() != 0);
    report_flush(report); /* If printing fails, no file is replaced either. */
    update_finish(&app->update, report);
    outputs_commit(report, outputs_are_complete(report));
}

int main(int argc, char **argv) {
    App app = {.report.options = &app.options};
    survive_failed_writes();
    if (!options_parse(&app.options, argc, argv, &app.report.messages)) {
        report_raise(&app.report, STATUS_BAD_INPUT);
    } else if (app.options.describes) {
        describe_main(&app);
    } else if (app.options.print_loop) {
        print_loop_main(&app);
    } else {
        run_program(&app);
    }
    report_flush(&app.report);
    report_free(&app.report);
    catalog_free(&app.catalog);
    free(app.expect_sources.items);
    options_free(&app.options);
    /* Dying of the signal itself tells the shell what happened, so that it stops a loop after
     * Ctrl-C and stays quiet about a closed pipe. */
    const int ending_signal = signals_ending() != 0 ? signals_ending()
                              : pipe_was_closed     ? SIGPIPE
                                                    : 0;
    if (ending_signal != 0) {
        sigaction(ending_signal, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
        raise(ending_signal);
    }
    return (int)app.report.status;
}
