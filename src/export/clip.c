/* Writes a clip, which is a series of screens, as an animated SVG or as asciicast. */
#include <inttypes.h>

#include "ticklab/text/json.h"
#include "tiles.h"

#define BLANK_TILE ((Tile){' ', PLAIN_STYLE})

static bool same_size(const TileGrid *a, const TileGrid *b) {
    return a->cols == b->cols && a->rows == b->rows;
}

static bool same_tile(Tile a, Tile b) {
    return a.glyph == b.glyph && same_style(a.style, b.style);
}

/* A clip as SVG consists of groups of cells. SMIL, which is SVG's animation, shows each group for
 * an interval of time.
 *
 * Screens are merged in pairs, the pairs in pairs, and so on, like the carries of a binary counter.
 * The cells that two halves share go on to the next round, and the rest of each half is written. So
 * a cell that does not change is written only a few times, and there are at most two groups for
 * each screen. */

/* The tiles that stay the same during a series of consecutive screens. The others are blank. */
typedef struct {
    TileGrid grid;
    RealTime begin, end;
    int64_t screens;
} Shot;

typedef struct {
    Theme theme;
    int cols, rows;
    ARRAY_OF(Shot) open; /* not yet written, from the oldest and longest to the newest */
} Animation;

enum { LEAST_RUN = 10 };

/* The last screen stays this long before the animation repeats. */
#define FINAL_HOLD SECOND

static Animation animation_begin(Text *out, const TileGrid *first, Theme theme) {
    svg_begin(out, first->cols, first->rows, theme);
    text_add(out, "<g " TILE_TRANSFORM ">\n");
    return (Animation){theme, first->cols, .rows = first->rows};
}

/* In whole milliseconds, so that one group ends exactly where the next begins. */
static double seconds_of(RealTime from, RealTime to) {
    const int64_t milliseconds = to / MILLISECOND - from / MILLISECOND;
    return (double)milliseconds / 1000;
}

/* A screen that has grown since the start is shrunk to fit. */
static void open_group(const Animation *animation, const Shot *shot, Text *out) {
    const double scale = min_of((double)animation->cols / shot->grid.cols,
                                (double)animation->rows / shot->grid.rows);
    text_add(out, shot->begin > 0 ? "<g display=\"none\"" : "<g");
    if (scale < 1) {
        text_format(out, " transform=\"scale(%.4f)\"", scale);
    }
    /* The first screen is visible by default, for viewers that do not play SMIL. */
    text_add(out, shot->begin == 0 ? "><set attributeName=\"display\" to=\"none\"/>" : ">");
    text_format(
        out, "<set attributeName=\"display\" to=\"inline\" begin=\"t.begin+%.10g\" dur=\"%.10g\"/>",
        seconds_of(0, shot->begin), seconds_of(shot->begin, shot->end));
}

/* Also frees the shot's tiles. */
static void write_shot(const Animation *animation, const Shot *shot, Text *out) {
    Text cells = {0};
    if (seconds_of(shot->begin, shot->end) > 0) {
        svg_add_grid(&cells, &shot->grid, animation->theme, shot->begin > 0 ? LEAST_RUN : 1);
    }
    if (cells.length > 0) {
        open_group(animation, shot, out);
        text_format(out, "%s</g>\n", text_string(&cells));
    }
    text_free(&cells);
    free(shot->grid.tiles);
}

/* Moves the tiles that a and b share into a new grid. A wide character's cells stay together. */
static TileGrid take_shared(const TileGrid *a, const TileGrid *b) {
    const int count = b->cols * b->rows;
    const TileGrid shared = {memory_alloc((size_t)count, sizeof(Tile)), b->cols, b->rows};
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
    const Shot both = {take_shared(&earlier->grid, &later.grid), earlier->begin, later.end,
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

/* Takes ownership of the screen's tiles. */
static void animation_add(Animation *animation, TileGrid screen, RealTime begin, RealTime end,
                          Text *out) {
    while (last_two_match(animation)) {
        merge_last_two(animation, out);
    }
    ARRAY_PUSH(animation->open, (Shot){screen, begin, end, 1});
}

/* All groups are timed from the element `t`. It is written last, when its duration is known. */
static void animation_end(Animation *animation, RealTime time, Text *out) {
    animation->open.items[animation->open.count - 1].end += FINAL_HOLD;
    while (animation->open.count > 1) {
        merge_last_two(animation, out);
    }
    write_shot(animation, animation->open.items, out);
    text_format(out,
                "<set id=\"t\" attributeName=\"opacity\" to=\"1\" begin=\"0;t.end\" "
                "dur=\"%.10g\"/>\n</g>\n",
                seconds_of(0, time + FINAL_HOLD));
    svg_end(out);
    free(animation->open.items);
}

/* A clip as asciicast v2: a JSON line about the terminal, then one for each piece of output. */

/* The state of the terminal that plays the clip. */
typedef struct {
    Style style;
    int col, row; /* of the cursor */
} Cast;

/* Rewriting up to this many unchanged cells takes fewer bytes than moving the cursor past them. */
enum { SHORT_GAP = 8 };

static void add_event(Text *out, RealTime time, const char *kind, const char *data) {
    text_format(out, "[%.3f,\"%s\",", real_seconds(time), kind);
    json_add_quoted(out, data);
    text_add(out, "]\n");
}

/* The format requires a theme to have a palette, though no cell uses these eight colours. */
static Cast cast_begin(Text *out, const TileGrid *first, Theme theme) {
    text_add(out, "{");
    json_add_count(out, "version", 2);
    json_add_count(out, "width", first->cols);
    json_add_count(out, "height", first->rows);
    json_add_string(out, "title", theme.title);
    text_format(out,
                "\"env\":{\"TERM\":\"xterm-256color\"},\"theme\":{\"fg\":\"#%06" PRIx32
                "\",\"bg\":\"#%06" PRIx32 "\",\"palette\":\"#000000:#cd0000:#00cd00:#cdcd00:"
                "#0000ee:#cd00cd:#00cdcd:#e5e5e5\"}}\n",
                theme_color(theme, PALETTE_DEFAULT), theme_background_rgb(theme));
    return (Cast){PLAIN_STYLE, 0, 0};
}

static bool can_write_gap(const Cast *cast, const Tile *tiles, int col) {
    bool can = col - cast->col <= SHORT_GAP;
    for (int i = cast->col; can && i < col; i++) {
        const bool is_blank = tiles[i].glyph == ' ' && !cast->style.is_reversed &&
                              !tiles[i].style.is_reversed &&
                              tiles[i].style.back == cast->style.back;
        can = is_blank || (tiles[i].glyph > ' ' && tiles[i].glyph <= '~' &&
                           same_style(tiles[i].style, cast->style));
    }
    return can;
}

static void move_cursor(Cast *cast, const Tile *tiles, int col, int row, Text *data) {
    if (row != cast->row || col < cast->col) {
        text_format(data, "\x1b[%d;%dH", row + 1, col + 1);
    } else if (can_write_gap(cast, tiles, col)) {
        for (int i = cast->col; i < col; i++) {
            text_add_character(data, tiles[i].glyph);
        }
    } else {
        text_format(data, "\x1b[%dG", col + 1);
    }
    cast->col = col;
    cast->row = row;
}

static void update_row(Cast *cast, const Tile *before, const TileGrid *screen, int row,
                       Text *data) {
    const Tile *const tiles = row_of(screen, row);
    for (int col = 0; col < screen->cols; col++) {
        if (tiles[col].glyph != GLYPH_COVERED &&
            !same_tile(tiles[col], before ? before[col] : BLANK_TILE)) {
            move_cursor(cast, tiles, col, row, data);
            ansi_add_tile(data, &cast->style, tiles[col]);
            cast->col += character_width(tiles[col].glyph);
        }
    }
}

/* For the first screen, `before` has no tiles. */
static void cast_add(Cast *cast, const TileGrid *before, const TileGrid *screen, RealTime time,
                     Text *out) {
    const bool redraws_all = !same_size(before, screen);
    Text data = {0};
    if (redraws_all && before->tiles) {
        text_format(&data, "%dx%d", screen->cols, screen->rows);
        add_event(out, time, "r", text_string(&data));
        text_clear(&data);
    }
    if (redraws_all) {
        text_add(&data, "\x1b[m\x1b[?25l\x1b[H\x1b[2J");
        *cast = (Cast){PLAIN_STYLE, 0, 0};
    }
    for (int row = 0; row < screen->rows; row++) {
        update_row(cast, redraws_all ? NULL : row_of(before, row), screen, row, &data);
    }
    add_event(out, time, "o", text_string(&data));
    text_free(&data);
}

/* The public functions pass each screen that differs from the one before to the clip's format. */

struct Clip {
    ClipFormat format;
    Theme theme;
    TileGrid shown;
    RealTime shown_since;
    Cast cast;
    Animation animation;
};

Clip *clip_begin(ClipFormat format, Theme theme, const Canvas *first, Text *out) {
    Clip *const clip = memory_alloc(1, sizeof *clip);
    *clip = (Clip){format, theme, .shown = grid_of(first, theme)};
    if (format == CLIP_SVG) {
        clip->animation = animation_begin(out, &clip->shown, theme);
    } else {
        clip->cast = cast_begin(out, &clip->shown, theme);
        cast_add(&clip->cast, &(TileGrid){0}, &clip->shown, 0, out);
    }
    return clip;
}

static bool same_screen(const TileGrid *a, const TileGrid *b) {
    bool same = same_size(a, b);
    for (int i = 0; same && i < a->cols * a->rows; i++) {
        same = same_tile(a->tiles[i], b->tiles[i]);
    }
    return same;
}

void clip_add(Clip *clip, const Canvas *canvas, RealTime time, Text *out) {
    const TileGrid screen = grid_of(canvas, clip->theme);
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
        /* Show the cursor again on the last row, for the shell prompt of whoever plays the clip. */
        add_event(out, time, "o", "\x1b[m\x1b[?25h\x1b[9999;9999H");
        free(clip->shown.tiles);
    }
    free(clip);
}
