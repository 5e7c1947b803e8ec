/* Line charts of a sweep's results or a game's values, and the vertical axis that they share with
 * the live plot. */
#ifndef TICKLAB_VIEW_CHART_H
#define TICKLAB_VIEW_CHART_H

#include "ticklab/view/view.h"

/* A vertical axis whose labels are round numbers that fall on whole rows. A value's "height" is the
 * value itself, or on a logarithmic axis its logarithm. */
typedef struct {
    int rows;
    bool logarithmic;
    double low;    /* the height at the middle of the lowest row */
    double step;   /* the height from one label to the next */
    int step_rows; /* the rows from one label to the next */
} ValueAxis;

typedef struct {
    /* The axis spans at least `least_spread` times the top value, and at least `least_span`, so
     * that noise is not magnified to fill the picture. */
    double least_spread, least_span;
    bool may_be_logarithmic;
} AxisStyle;

/* Chooses an axis that covers `values`. That range may be empty, with its low above its high. */
ValueAxis axis_fit(Range values, int rows, AxisStyle style);
/* How many rows above the middle of the lowest row a value is drawn. */
double axis_height(const ValueAxis *axis, double value);
/* The label of a row, counted from the lowest: at most 8 characters, and empty for most rows. */
NumberText axis_label(const ValueAxis *axis, int row);
/* Rounds up to 1, 2 or 5 times a power of ten. */
double axis_round_step(double least);

/* A "place" is a horizontal position in a chart, from 0 at the left to 1 at the right. */

enum { MAX_SERIES = 8, MAX_CHART_TICKS = 24 };

typedef struct {
    const char *label;
    const double *values; /* one for each place; NaN leaves a gap */
} Series;

typedef struct {
    double place;
    const char *label;
} ChartTick;

typedef struct {
    const char *label;
    const double *places; /* in ascending order */
    size_t count;
    ChartTick ticks[MAX_CHART_TICKS];
    int tick_count;
} PlaceAxis;

typedef struct {
    const char *title;
    PlaceAxis across;
    Series series[MAX_SERIES];
    int series_count;
    const char *truth_label; /* NULL: there is no true value */
    bool is_reference;
    double truth;
    const char *remark; /* or NULL */
    bool is_linear;     /* its values never get a logarithmic axis */
} Chart;

typedef struct {
    Arena arena;
    Chart *items; /* in the arena */
    int count;
} Charts;

/* Labels a linear axis that spans `values` with round numbers, each followed by `unit`. */
void place_axis_add_round_ticks(PlaceAxis *axis, Range values, const char *unit, Arena *arena);
ValueAxis chart_value_axis(const Chart *chart, int rows);
/* A logarithmic axis has no place for a true value of 0. */
bool chart_draws_truth(const Chart *chart, const ValueAxis *axis);
Color chart_series_color(int series);
/* Makes a canvas of `cols` columns, with `rows` rows for the lines and more for the labels. */
void chart_draw(const Chart *chart, Glyphs glyphs, int cols, int rows, Canvas *canvas);

#endif
