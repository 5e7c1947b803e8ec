/* Line charts, and the axis that they share with the plot. */
#ifndef TICKLAB_VIEW_CHART_H
#define TICKLAB_VIEW_CHART_H

#include "ticklab/view/view.h"

/* Round values on whole rows. On a logarithmic axis, heights are the values' logarithms. */
typedef struct {
    int rows;
    bool logarithmic;
    double low;    /* the height at the middle of the lowest row */
    double step;   /* from one label to the next */
    int step_rows; /* likewise */
} ValueAxis;

typedef struct {
    /* So that noise does not fill the picture: a share of the values, and an amount. */
    double least_spread, least_span;
    bool may_be_logarithmic;
} AxisStyle;

/* `values` may be empty, with its low above its high. */
ValueAxis axis_fit(Range values, int rows, AxisStyle style);
/* In rows above the middle of the lowest. */
double axis_height(const ValueAxis *axis, double value);
/* Of the row that is so many above the lowest, in at most 8 characters; empty for most. */
NumberText axis_label(const ValueAxis *axis, int row);
/* The least of 1, 2 and 5 times a power of ten that is not below `least`. */
double axis_round_step(double least);

/* Places across a chart go from 0 to 1. */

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
    const double *places; /* rising */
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
} Chart;

typedef struct {
    Arena arena;
    Chart items[MAX_READOUTS];
    int count;
} Charts;

ValueAxis chart_value_axis(const Chart *chart, int rows);
/* A logarithmic axis has no place for a true value of 0. */
bool chart_draws_truth(const Chart *chart, const ValueAxis *axis);
Color chart_series_color(int series);
/* Makes a canvas of `cols` columns, with `rows` rows for the lines and more for the labels. */
void chart_draw(const Chart *chart, Glyphs glyphs, int cols, int rows, Canvas *canvas);

#endif
