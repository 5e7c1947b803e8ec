#include "figures.h"

static Theme theme_with(const Options *options, const char *title) {
    return (Theme){title, options->background == BACKGROUND_LIGHT, !options->no_color};
}

Theme figures_theme(const Options *options, const Scene *scene) {
    return theme_with(options, *scene->title ? scene->title : scene->file);
}

bool figures_open(Figures *figures, const Options *options, const Scene *scene,
                  Diagnostics *diagnostics) {
    *figures = (Figures){.options = options};
    text_add(&figures->title, figures_theme(options, scene).title);
    return !options->clip ||
           replacement_begin_stream(&figures->clip_file, options->clip, diagnostics);
}

RealTime figures_next_due(const Figures *figures) {
    return figures->clip_file.stream ? figures->next : END_OF_TIME;
}

static Theme theme_of(const Figures *figures) {
    return theme_with(figures->options, text_string(&figures->title));
}

static void write_to_clip(const Figures *figures, Text *bytes) {
    fputs(text_string(bytes), figures->clip_file.stream);
    fflush(figures->clip_file.stream);
    text_free(bytes);
}

/* Times are rounded up, like the ends of frames, so that a screen has the frame that ends then. */
bool figures_add(Figures *figures, const Canvas *canvas, RealTime time) {
    const double rate = figures->options->clip_fps;
    Text bytes = {0};
    if (figures->clip) {
        clip_add(figures->clip, canvas, time, &bytes);
    } else {
        figures->clip =
            clip_begin(figures->options->clip_format, theme_of(figures), canvas, &bytes);
    }
    write_to_clip(figures, &bytes);
    figures->screens = int64_max(figures->screens + 1, (int64_t)(real_seconds(time) * rate) + 1);
    figures->next = (RealTime)ceil((double)figures->screens * (double)SECOND / rate);
    return !ferror(figures->clip_file.stream);
}

static void end_clip(Figures *figures, const Canvas *last, RealTime time) {
    Text bytes = {0};
    if (last) {
        figures_add(figures, last, time);
    }
    if (figures->clip) {
        clip_end(figures->clip, time, &bytes);
    }
    write_to_clip(figures, &bytes);
}

void figures_close(Figures *figures, const Canvas *last, RealTime time, Report *report) {
    if (figures->clip_file.stream) {
        end_clip(figures, last, time);
    }
    if (last) {
        outputs_hold(report, &figures->clip_file, false);
    }
    if (last && figures->options->svg) {
        Text bytes = {0};
        figure_write_svg(&bytes, last, theme_of(figures));
        outputs_hold_bytes(report, figures->options->svg, &bytes);
    }
    replacement_discard(&figures->clip_file);
    text_free(&figures->title);
    *figures = (Figures){0};
}

void figures_abandon(Figures *figures) {
    if (figures->clip_file.temporary.length > 0) {
        replacement_discard(&figures->clip_file);
    }
}
