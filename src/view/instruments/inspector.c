/* Draws the selected body's numbers and the world's totals, in a corner of the picture. */
#include "view/parts.h"

enum { INSPECTOR_COLS = 32, BODY_ROWS = 5, TOTAL_ROWS = 3 };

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

void inspector_draw(const Screen *screen, const Picture *picture) {
    const Rect pane = screen->layout.panes[picture->lane].viewport.rect;
    const bool hidden = screen->layout.overlaid && picture->lane != focused_lane(screen)->index;
    if (!view_shows(screen->view, INSTRUMENT_INSPECT) || hidden) {
        return;
    }
    const Body *const body = picture_selected_body(picture);
    const int totals = 1 + (body ? BODY_ROWS : 0);
    const int cols = int_min(INSPECTOR_COLS, pane.cols);
    const Rect rect = {pane.col + pane.cols - cols, pane.row, cols,
                       int_min(totals + TOTAL_ROWS, pane.rows)};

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
