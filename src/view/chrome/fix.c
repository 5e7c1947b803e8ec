/* Draws a lesson's fix: the difference between the code of a wrong lane and of a right one. */
#include "view/parts.h"

static void write_loop_lines(RowWriter *writer, char sign, const LoopListing *listing,
                             LineSet lines) {
    for (LineRole role = 0; role < LINE_ROLE_COUNT; role++) {
        if (lines & LINE_BIT(role) && listing_has(listing, role)) {
            fix_write_line(writer, sign, listing->lines[role].is_indented,
                           listing->lines[role].text);
        }
    }
}

static int last_line_of(LineSet lines) {
    return 63 - __builtin_clzll(lines);
}

/* The frame's lines from just before the first change to the last. A `while` is shown whole or not
 * at all, since a part of one may look as if it never ended. */
static LineSet context_of(LineSet changed, LineSet shown, const LoopListing *right) {
    const LineSet whole_while = LINE_BIT(LAST_TICK_LINE + 1) - LINE_BIT(LINE_WHILE);
    const LineSet in_frame = changed & ~SETUP_LINES;
    if (in_frame == 0) {
        return 0;
    }
    const LineSet above = shown & ~SETUP_LINES & (LINE_BIT(__builtin_ctzll(in_frame)) - 1);
    const int first = above ? last_line_of(above) : __builtin_ctzll(in_frame);
    const LineSet range = LINE_BIT(last_line_of(in_frame) + 1) - LINE_BIT(first);
    return shown &
           (range | (range & whole_while && listing_has(right, LINE_WHILE) ? whole_while : 0));
}

static void write_loop_fix(RowWriter *writer, const Scene *scene, int wrong_lane, int right_lane) {
    SceneListings listings;
    listings_as_written(&listings, scene);
    const LoopListing *const wrong = &listings.lanes[wrong_lane];
    const LoopListing *const right = &listings.lanes[right_lane];
    const LineSet changed = listing_differences(wrong, right) & listings.shown;
    const LineSet context = context_of(changed, listings.shown, right);
    LineSet run = 0; /* changed lines that follow each other, and are not written yet */
    for (LineRole role = 0; role <= LINE_ROLE_COUNT; role++) {
        run |= changed & LINE_BIT(role);
        if (role == LINE_ROLE_COUNT || context & ~changed & LINE_BIT(role)) {
            write_loop_lines(writer, '-', wrong, run);
            write_loop_lines(writer, '+', right, run);
            write_loop_lines(writer, ' ', right, LINE_BIT(role));
            run = 0;
        }
    }
}

int fix_write(Canvas *canvas, Rect rect, int first_row, const Scene *scene) {
    const unsigned wrong = lesson_lanes_judged(scene, JUDGED_WRONG);
    const unsigned right = lesson_lanes_judged(scene, JUDGED_RIGHT);
    if (!wrong || !right) {
        return 0;
    }
    const int from = __builtin_ctz(wrong);
    const int to = __builtin_ctz(right);
    RowWriter writer = {canvas, rect, first_row + 2};
    write_loop_fix(&writer, scene, from, to);
    rules_write_fix(&writer, scene, from, to);
    if (writer.row == first_row + 2) {
        return 0;
    }
    Pen pen = pen_at(canvas, rect, first_row + 1);
    pen_format(&pen, INK_FAINT,
               "%*sFrom the code of lane %d (-) to that of lane %d (+):", FIX_INDENT, "", from + 1,
               to + 1);
    return writer.row + 1 - first_row;
}

bool fix_exists(const Scene *scene) {
    return fix_write(NULL, (Rect){0}, 0, scene) > 0;
}
