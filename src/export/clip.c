/* Hands each screen that differs from the one before to the clip's format. */
#include "animation.h"
#include "cast.h"

struct Clip {
    ClipFormat format;
    Theme theme;
    Layer shown;
    RealTime shown_since;
    Cast cast;
    Animation animation;
};

Clip *clip_begin(ClipFormat format, Theme theme, const Canvas *first, Text *out) {
    Clip *const clip = memory_alloc(1, sizeof *clip);
    *clip = (Clip){format, theme, .shown = layer_of(first, theme)};
    if (format == CLIP_SVG) {
        clip->animation = animation_begin(out, &clip->shown, theme);
    } else {
        clip->cast = cast_begin(out, &clip->shown, theme);
        cast_add(&clip->cast, &(Layer){0}, &clip->shown, 0, out);
    }
    return clip;
}

static bool same_screen(const Layer *a, const Layer *b) {
    bool same = same_size(a, b);
    for (int i = 0; same && i < a->cols * a->rows; i++) {
        same = same_tile(a->tiles[i], b->tiles[i]);
    }
    return same;
}

void clip_add(Clip *clip, const Canvas *canvas, RealTime time, Text *out) {
    const Layer screen = layer_of(canvas, clip->theme);
    if (same_screen(&screen, &clip->shown)) {
        free(screen.tiles);
        return;
    }
    if (clip->format == CLIP_SVG) {
        animation_add(&clip->animation, clip->shown, clip->shown_since, time, out);
    } else {
        cast_add(&clip->cast, &clip->shown, &screen, time, out);
        free(clip->shown.tiles);
    }
    clip->shown = screen;
    clip->shown_since = time;
}

void clip_end(Clip *clip, RealTime time, Text *out) {
    if (clip->format == CLIP_SVG) {
        animation_add(&clip->animation, clip->shown, clip->shown_since, time, out);
        animation_end(&clip->animation, time, out);
    } else {
        cast_end(time, out);
        free(clip->shown.tiles);
    }
    free(clip);
}
