/* Pictures to take away: screens and charts as SVG, asciicast or coloured text. */
#ifndef TICKLAB_EXPORT_EXPORT_H
#define TICKLAB_EXPORT_EXPORT_H

#include "ticklab/view/chart.h"

typedef struct {
    const char *title;
    bool is_light; /* its background */
    bool has_color;
} Theme;

/* The rows as lines for a terminal of 256 colours, whatever its background. */
void export_ansi(Text *out, const Canvas *canvas);
void export_svg(Text *out, const Canvas *canvas, Theme theme);
/* One below the other, each on as much room as a screen of that size. */
void export_charts(Text *out, const Charts *charts, int cols, int rows, Theme theme);

typedef enum { CLIP_ASCIICAST, CLIP_SVG } ClipFormat;

/* A moving picture that is written as it goes. It keeps only a few screens. */
typedef struct Clip Clip;

/* The first screen, at time 0, gives its size. Each call adds what it can to `out`. */
Clip *clip_begin(ClipFormat format, Theme theme, const Canvas *first, Text *out);
void clip_add(Clip *clip, const Canvas *canvas, RealTime time, Text *out);
/* Releases it. */
void clip_end(Clip *clip, RealTime time, Text *out);

#endif
