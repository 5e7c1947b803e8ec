/* Draws the selected body's numbers and the world's totals, in a corner of the picture. */
#include "view/parts.h"

enum { INSPECTOR_COLS = 32, BODY_ROWS = 5, TOTAL_ROWS = 3 };
/* The table covers at most a quarter of its pane. */
enum { MOST_SHARE_DIVISOR = 4 };

static NumberText half_of_pair(double value) {
    return number_rounded(value, fabs(value) < 1000 ? 2 : 0);
}

static void write_pair(Pen pen, const char *label, Vec2 pair, const char *unit) {
    pen_format(&pen, INK_FAINT, " %-8s", label);
    pen_format(&pen, INK_PLAIN, " %7s %7s %s", half_of_pair(pair.x).text, half_of_pair(pair.y).text,
               unit);
}

static void write_value(Pen pen, const char *label, double value, const char *unit) {
    pen_format(&pen, INK_FAINT, " %-8s", label);
    pen_format(&pen, INK_PLAIN, "%16s %s", number_rounded(value, 2).text, unit);
}

static void write_heading(Pen pen, const char *name, const char *state) {
    pen_format(&pen, INK_HEADING, " %s%s", name, state);
    pen_fill_to(&pen, INK_HEADING, ' ', pen.end);
}

static const char *state_of(const Body *body) {
    if (body->type != BODY_DYNAMIC) {
        return body->type == BODY_STATIC ? ", static" : ", kinematic";
    }
    return body->asleep ? ", asleep" : "";
}

static void write_brief_pair(Pen *pen, const char *label, Vec2 pair) {
    Text text = {0};
    text_format(&text, " %s %s,%s ", label, half_of_pair(pair.x).text, half_of_pair(pair.y).text);
    pen_write_whole(pen, INK_PLAIN, text_string(&text));
    text_free(&text);
}

/* For a pane that the whole table would hide too much of. */
static void draw_in_one_row(const Screen *screen, const Picture *picture, Rect pane) {
    const Body *const body = picture_selected_body(picture);
    Pen pen = pen_at(screen->canvas, pane, 0);
    pen_format(&pen, INK_HEADING, " %s ",
               body ? names_text(screen->sim->scene->names, body->name).text : "no body");
    if (body) {
        write_brief_pair(&pen, "pos", body->pose.pos);
        write_brief_pair(&pen, "vel", body->vel);
    }
    Text energy = {0};
    text_format(&energy, " world's energy %s J ",
                number_rounded(world_energy(picture->world).total, 2).text);
    pen_write_whole(&pen, INK_PLAIN, text_string(&energy));
    text_free(&energy);
}

/* It is in the upper right corner, unless the body is there. */
static Rect rect_for(const Viewport *viewport, const Picture *picture, int rows) {
    const Rect pane = viewport->rect;
    const Body *const body = picture_selected_body(picture);
    Rect rect = {pane.col + pane.cols - INSPECTOR_COLS, pane.row, INSPECTOR_COLS, rows};
    if (body && rect_holds(rect, viewport_to_cell(viewport, picture_pose(picture, body).pos))) {
        rect.col = pane.col;
    }
    return rect;
}

void inspector_draw(const Screen *screen, const Picture *picture) {
    const Rect pane = screen->layout.panes[picture->lane].viewport.rect;
    const bool hidden = screen->layout.overlaid && picture->lane != focused_lane(screen)->index;
    if (!view_shows(screen->view, INSTRUMENT_INSPECT) || hidden) {
        return;
    }
    const Body *const body = picture_selected_body(picture);
    const int totals = 1 + (body ? BODY_ROWS : 0);
    const Rect rect =
        rect_for(&screen->layout.panes[picture->lane].viewport, picture, totals + TOTAL_ROWS);
    if (rect.cols > pane.cols || rect.rows > pane.rows ||
        rect.cols * rect.rows * MOST_SHARE_DIVISOR > pane.cols * pane.rows) {
        draw_in_one_row(screen, picture, pane);
        return;
    }
    Canvas *const canvas = screen->canvas;
    canvas_fill(canvas, rect, ' ', INK_PLAIN);
    write_heading(pen_at(canvas, rect, 0),
                  body ? names_text(screen->sim->scene->names, body->name).text
                       : "no body is selected",
                  body ? state_of(body) : "");
    if (body) {
        write_pair(pen_at(canvas, rect, 1), "pos", body->pose.pos, "m");
        write_pair(pen_at(canvas, rect, 2), "vel", body->vel, "m/s");
        write_value(pen_at(canvas, rect, 3), "angle", body->pose.angle, "deg");
        write_value(pen_at(canvas, rect, 4), "spin", body->spin, "deg/s");
        write_value(pen_at(canvas, rect, 5), "mass", body->mass, "kg");
    }
    write_heading(pen_at(canvas, rect, totals), "the whole world", "");
    write_value(pen_at(canvas, rect, totals + 1), "energy", world_energy(picture->world).total,
                "J");
    write_pair(pen_at(canvas, rect, totals + 2), "momentum", world_momentum(picture->world).linear,
               "N s");
}
