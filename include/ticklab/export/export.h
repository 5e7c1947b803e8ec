/* Writes screens and charts as SVG, asciicast or coloured text. */
#ifndef TICKLAB_EXPORT_EXPORT_H
#define TICKLAB_EXPORT_EXPORT_H

#include "ticklab/view/chart.h"

typedef struct {
    const char *title;
    bool is_light; /* the background is light */
    bool has_color;
} Theme;

/* Writes the rows as text with escape sequences for 256 colours, legible on any background. */
void export_ansi(Text *out, const Canvas *canvas);
void export_svg(Text *out, const Canvas *canvas, Theme theme);
/* Writes the charts one below the other, each as large as a screen of that size. */
void export_charts(Text *out, const Charts *charts, int cols, int rows, Theme theme);

typedef enum { CLIP_ASCIICAST, CLIP_SVG } ClipFormat;

/* An animation that is written while it is recorded, so it keeps only a few screens in memory. */
typedef struct Clip Clip;

/* The first screen is at time 0, and sets the clip's size. Each of these three calls appends to
 * `out` whatever is ready to be written. */
Clip *clip_begin(ClipFormat format, Theme theme, const Canvas *first, Text *out);
void clip_add(Clip *clip, const Canvas *canvas, RealTime time, Text *out);
/* Finishes the clip and frees it. */
void clip_end(Clip *clip, RealTime time, Text *out);

#endif
