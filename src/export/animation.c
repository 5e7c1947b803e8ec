#include "animation.h"

#include "svg_tiles.h"

enum { LEAST_RUN = 10 };

/* The last screen stays for a while before it all starts again. */
#define LAST_LOOK SECOND

Animation animation_begin(Text *out, const Layer *first, Theme theme) {
    svg_begin(out, first->cols, first->rows, theme);
    text_add(out, "<g " TILE_FRAME ">\n");
    return (Animation){theme, first->cols, .rows = first->rows};
}

/* In whole milliseconds, so that one group ends exactly where the next begins. */
static double seconds_of(RealTime from, RealTime to) {
    const int64_t milliseconds = to / MILLISECOND - from / MILLISECOND;
    return (double)milliseconds / 1000;
}

/* A screen that has grown since the start is shrunk to fit. */
static void open_group(const Animation *animation, const Shot *shot, Text *out) {
    const double scale = min_of((double)animation->cols / shot->layer.cols,
                                (double)animation->rows / shot->layer.rows);
    text_add(out, shot->begin > 0 ? "<g display=\"none\"" : "<g");
    if (scale < 1) {
        text_format(out, " transform=\"scale(%.4f)\"", scale);
    }
    text_add(out, ">");
}

/* The first screen is there without SMIL, for viewers that do not play it. */
static void add_timing(const Shot *shot, Text *out) {
    text_add(out, shot->begin == 0 ? "<set attributeName=\"display\" to=\"none\"/>" : "");
    text_format(
        out, "<set attributeName=\"display\" to=\"inline\" begin=\"t.begin+%.10g\" dur=\"%.10g\"/>",
        seconds_of(0, shot->begin), seconds_of(shot->begin, shot->end));
}

static void write_shot(const Animation *animation, const Shot *shot, Text *out) {
    Text cells = {0};
    if (seconds_of(shot->begin, shot->end) > 0) {
        svg_add_layer(&cells, &shot->layer, animation->theme, shot->begin > 0 ? LEAST_RUN : 1);
    }
    if (cells.length > 0) {
        open_group(animation, shot, out);
        add_timing(shot, out);
        text_add(out, text_string(&cells));
        text_add(out, "</g>\n");
    }
    text_free(&cells);
    free(shot->layer.tiles);
}

/* Both halves of a wide character go together. */
static Layer take_shared(const Layer *a, const Layer *b) {
    const int count = b->cols * b->rows;
    const Layer shared = {memory_alloc((size_t)count, sizeof(Tile)), b->cols, b->rows};
    bool is_shared = false;
    for (int i = 0; i < count; i++) {
        if (b->tiles[i].glyph != GLYPH_COVERED) {
            is_shared = same_size(a, b) && same_tile(a->tiles[i], b->tiles[i]);
        }
        shared.tiles[i] = is_shared ? b->tiles[i] : BLANK_TILE;
        if (is_shared) {
            a->tiles[i] = b->tiles[i] = BLANK_TILE;
        }
    }
    return shared;
}

static void merge_last_two(Animation *animation, Text *out) {
    const Shot later = animation->open.items[--animation->open.count];
    Shot *const earlier = &animation->open.items[animation->open.count - 1];
    const Shot both = {take_shared(&earlier->layer, &later.layer), earlier->begin, later.end,
                       earlier->screens + later.screens};
    write_shot(animation, earlier, out);
    write_shot(animation, &later, out);
    *earlier = both;
}

static bool last_two_match(const Animation *animation) {
    const size_t count = animation->open.count;
    return count > 1 &&
           animation->open.items[count - 1].screens == animation->open.items[count - 2].screens;
}

void animation_add(Animation *animation, Layer screen, RealTime begin, RealTime end, Text *out) {
    while (last_two_match(animation)) {
        merge_last_two(animation, out);
    }
    ARRAY_PUSH(animation->open, (Shot){screen, begin, end, 1});
}

/* `t` is the clock that all groups go by. Only now is its length known. */
void animation_end(Animation *animation, RealTime time, Text *out) {
    animation->open.items[animation->open.count - 1].end += LAST_LOOK;
    while (animation->open.count > 1) {
        merge_last_two(animation, out);
    }
    write_shot(animation, animation->open.items, out);
    text_format(out,
                "<set id=\"t\" attributeName=\"opacity\" to=\"1\" begin=\"0;t.end\" "
                "dur=\"%.10g\"/>\n</g>\n",
                seconds_of(0, time + LAST_LOOK));
    svg_end(out);
    free(animation->open.items);
}
