/* Shows the charts of a sweep or a game, on the terminal and as SVG. */
#include <sys/ioctl.h>
#include <unistd.h>

#include "internal.h"
#include "ticklab/term/terminal.h"

/* A chart's title and labels take about CHART_LABEL_ROWS of the screen's rows. */
enum { CHART_LABEL_ROWS = 9, LEAST_CHART_ROWS = 9 };

static int chart_cols(const Options *options) {
    struct winsize size;
    const bool is_narrow = options->screen[0] == 0 &&
                           ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 &&
                           size.ws_col < USUAL_COLS;
    return is_narrow ? size.ws_col : options->cols;
}

static bool prints_color(const Options *options) {
    return !options->no_color && !terminal_color_is_unwanted() &&
           isatty(options->takes_stdout ? STDERR_FILENO : STDOUT_FILENO);
}

void charts_print(Report *report, const Charts *charts) {
    const Options *const options = report->options;
    const int rows = (options->rows - CHART_LABEL_ROWS) / charts->count;
    for (const Chart *chart = charts->items; chart < charts->items + charts->count; chart++) {
        Canvas canvas;
        chart_draw(chart, options->glyphs, chart_cols(options),
                   rows > LEAST_CHART_ROWS ? rows : LEAST_CHART_ROWS, &canvas);
        text_add(&report->out, "\n");
        if (prints_color(options)) {
            export_ansi(&report->out, &canvas);
        } else {
            canvas_to_text(&canvas, &report->out);
        }
        canvas_free(&canvas);
    }
}

void charts_write_svg(Report *report, const Charts *charts, const char *title) {
    const Options *const options = report->options;
    Text svg = {0};
    export_charts(&svg, charts, options->cols, options->rows, figures_theme(options, title));
    outputs_write_pending(report, options->svg, &svg);
}
