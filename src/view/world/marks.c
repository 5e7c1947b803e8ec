/* Draws the marks around bodies: trails, finish lines, pending commands, markers, the selection and
 * the tool. */
#include "layers.h"
#include "ticklab/base/trig.h"
#include "view/paint/large.h"

/* `direction` has y up. */
static uint32_t arrow_along(Vec2 direction) {
    if (fabs(direction.x) > fabs(direction.y)) {
        return direction.x > 0 ? '>' : '<';
    }
    return direction.y > 0 ? '^' : 'v';
}

/* Trails and the strobe, which show where earlier frames drew the bodies. */

#define DEFAULT_TRAIL_SECONDS 3.0
#define STROBE_SECONDS 2.0
enum { MOST_STROBE_ROWS_ASIDE = 3 };

static Vec2 cell_of_point(const Screen *screen, const Picture *picture, const TrailPoint *point) {
    return world_cell(screen, picture, (Vec2){(double)point->x, (double)point->y});
}

static void draw_trails(const Screen *screen, const Picture *picture) {
    const Tracks *const tracks = &screen->view->tracks[picture->lane];
    const double now = span_seconds(picture->time.elapsed);
    const double least = view_shows(screen->view, INSTRUMENT_TRAILS) ? DEFAULT_TRAIL_SECONDS : 0;
    const double longest = max_of(least, tracks->longest_trail);
    Brush brush = world_brush(screen, picture, INK_FAINT);
    const TrailPoint *point = NULL;
    for (size_t age = 0;
         (point = tracks_trail_point(tracks, age)) && now - point->game_time < longest; age++) {
        const Body *const body = world_find_body(picture->world, point->body);
        const double lifetime = body ? max_of(least, (double)body->look.trail) : 0;
        if (body && now - point->game_time < lifetime && point->frame <= picture->number) {
            /* A dot is too small to show in a lighter shade, so only its weight tells its age. */
            brush.ink = (Ink){(Tint)world_body_color(screen, picture, body),
                              2 * (now - point->game_time) > lifetime ? 0 : STYLE_BOLD};
            brush_dot(&brush, cell_of_point(screen, picture, point));
        }
    }
}

/* A bar as tall as the body. Its middle shows the number of frames, if several drew it there. */
static void draw_strobe_mark(Brush brush, Vec2 at, int rows_aside, int frames) {
    for (int row = -rows_aside; row <= rows_aside; row++) {
        brush_put(&brush, (Vec2){at.x, at.y + row}, '|');
    }
    brush_put(&brush, at, frames == 1 ? '|' : frames <= 9 ? (uint32_t)('0' + frames) : '#');
}

/* Draws a bar where each recent frame drew the selected body. So a still picture can tell stutter
 * from slow, even motion. */
static void draw_strobe(const Screen *screen, const Picture *picture, const Body *body) {
    const Tracks *const tracks = &screen->view->tracks[picture->lane];
    const double now = span_seconds(picture->time.elapsed);
    const double lifetime = body->look.trail > 0 ? (double)body->look.trail : STROBE_SECONDS;
    const Brush brush = world_brush(
        screen, picture, (Ink){(Tint)world_body_color(screen, picture, body), STYLE_BOLD});
    const int rows_aside =
        (int)min_of(body->reach * viewport_of(screen, picture)->scale / 2, MOST_STROBE_ROWS_ASIDE);
    const TrailPoint *newer = NULL;
    const TrailPoint *point = NULL;
    int frames = 0;
    for (size_t age = 0;
         (point = tracks_trail_point(tracks, age)) && now - point->game_time < lifetime; age++) {
        if (body_name_equal(point->body.name, body->name) && point->frame <= picture->number) {
            frames = newer && newer->x == point->x && newer->y == point->y ? frames + 1 : 1;
            draw_strobe_mark(brush, cell_of_point(screen, picture, point), rows_aside, frames);
            newer = point;
        }
    }
}

void trails_draw(const Screen *screen, const Picture *picture) {
    const Body *const selected = picture_selected_body(picture);
    draw_trails(screen, picture);
    if (view_shows(screen->view, INSTRUMENT_STROBE) && selected) {
        draw_strobe(screen, picture, selected);
    }
}

/* Fills every other square of a chequered band. A square is one row by `square_cols`. */
static void draw_chequers(const Screen *screen, Rect clip, Rect band, int square_cols) {
    for (int row = band.row; row < band.row + band.rows; row++) {
        for (int col = band.col; col < band.col + band.cols; col++) {
            if ((row + col / square_cols) % 2 == 0 && rect_holds(clip, (Vec2){col, row})) {
                *canvas_cell(screen->canvas, col, row) = solid_cell(screen->glyphs, COLOR_HUE_INK);
            }
        }
    }
}

/* Draws the part of the finish lines that is inside `clip`. */
static void draw_finish_lines(const Screen *screen, const Picture *picture, Rect clip) {
    const ViewDef *const view = &screen->sim->scene->view;
    const Vec2 at = world_cell(screen, picture, view->finish);
    if (view->has_finish_x && rect_holds(clip, (Vec2){at.x, clip.row})) {
        draw_chequers(screen, clip, (Rect){(int)lround(at.x) - 1, clip.row, 2, clip.rows}, 1);
    }
    if (view->has_finish_y && rect_holds(clip, (Vec2){clip.col, at.y})) {
        draw_chequers(screen, clip, (Rect){clip.col, (int)at.y, clip.cols, 1}, 2);
    }
}

void finish_lines_draw(const Screen *screen, const Picture *picture) {
    draw_finish_lines(screen, picture, viewport_of(screen, picture)->rect);
}

void finish_ends_draw(const Screen *screen, const Picture *picture) {
    Rect rect = viewport_of(screen, picture)->rect;
    draw_finish_lines(screen, picture, rect_take_top(&rect, 1));
    draw_finish_lines(screen, picture, rect_take_bottom(&rect, 1));
}

/* Pending commands, which wait for the next tick. Those that change the bodies are shown as if they
 * had run, and pushes and blasts get a mark. */

enum { MOST_PENDING_SHOWN = 256 };

static bool changes_the_picture(CommandKind kind) {
    return kind == COMMAND_SPAWN || kind == COMMAND_LINK || kind == COMMAND_TELEPORT ||
           kind == COMMAND_REMOVE || kind == COMMAND_PIN || kind == COMMAND_UNPIN;
}

/* While the loop runs, the wait is too short to be worth a copy of the world. */
World *pending_world(const Sim *sim, const Lane *lane) {
    Command pending[MOST_PENDING_SHOWN];
    const size_t count =
        sim_is_paused(sim, lane) ? lane_pending(lane, pending, COUNT_OF(pending)) : 0;
    for (size_t i = 0; i < count; i++) {
        if (changes_the_picture(pending[i].kind)) {
            return lane_world_with_pending(lane);
        }
    }
    return NULL;
}

void pending_draw(const Screen *screen, const Picture *picture) {
    const Brush brush = world_brush(screen, picture, INK_NOTICE);
    Command pending[MOST_PENDING_SHOWN];
    const size_t count =
        lane_pending(&screen->sim->lanes[picture->lane], pending, COUNT_OF(pending));
    for (const Command *command = pending; command < pending + count; command++) {
        const Body *const pushed =
            command->kind == COMMAND_PUSH ? world_find_body(picture->world, command->body) : NULL;
        if (pushed) {
            brush_put(&brush, body_cell(screen, picture, pushed), arrow_along(command->vector));
        } else if (command->kind == COMMAND_BLAST) {
            brush_circle(&brush, world_cell(screen, picture, command->blast.centre),
                         command->blast.radius * viewport_of(screen, picture)->scale);
        }
    }
}

/* The markers, the selection and the tool. */

enum { MOST_MARKED_BODIES = 8, ROWS_FOR_LEGEND = 5 };

static void draw_markers_of(const Screen *screen, const Picture *picture, const Body *body) {
    const Brush brush = world_brush(screen, picture, INK_BAR);
    brush_put(&brush, world_cell(screen, picture, picture_blend_origin(picture, body)), 'P');
    brush_put(&brush, world_cell(screen, picture, body->pose.pos), 'C');
    brush_put(&brush, body_cell(screen, picture, body), 'D');
}

static void draw_markers(const Screen *screen, const Picture *picture) {
    const Body *const bodies = world_bodies(picture->world);
    const Body *const selected = picture_selected_body(picture);
    const int32_t count = world_body_count(picture->world);
    for (BodyIndex i = 0; i < count; i++) {
        if (&bodies[i] == selected ||
            (count <= MOST_MARKED_BODIES && bodies[i].type != BODY_STATIC)) {
            draw_markers_of(screen, picture, &bodies[i]);
        }
    }
    const Rect rect = viewport_of(screen, picture)->rect;
    Pen pen = pen_at(screen->canvas, rect, rect.rows - 1);
    pen_write_right(&pen, INK_FAINT,
                    rect.rows >= ROWS_FOR_LEGEND ? " P previous tick  C current  D drawn " : "");
}

static void draw_selection(const Screen *screen, const Picture *picture) {
    const Body *const body = picture_selected_body(picture);
    const bool is_for_tools =
        screen->view->toolbox.is_open && sim_building(screen->sim) == BUILDING_OFF;
    if (!body || !(is_for_tools || view_shows(screen->view, INSTRUMENT_INSPECT))) {
        return;
    }
    const Brush brush = world_brush(screen, picture, INK_STRONG);
    const Vec2 centre = body_cell(screen, picture, body);
    const Vec2 aside = {body->reach * viewport_of(screen, picture)->scale + 1.2, 0};
    brush_put(&brush, vec_sub(centre, aside), '>');
    brush_put(&brush, vec_add(centre, aside), '<');
}

/* If the selected body has left the picture, an arrow at the edge points towards it. */
static void draw_offscreen_arrow(const Screen *screen, const Picture *picture) {
    const Body *const body = picture_selected_body(picture);
    if (!body) {
        return;
    }
    const Viewport *const viewport = viewport_of(screen, picture);
    const Rect rect = viewport->rect;
    const Vec2 at = body_cell(screen, picture, body);
    const Vec2 edge = {clamp(at.x, rect.col, rect.col + rect.cols - 0.5),
                       clamp(at.y, rect.row, rect.row + rect.rows - 0.5)};
    const Vec2 beyond = {at.x - edge.x, 2 * (edge.y - at.y)};
    if (vec_length(beyond) > body->reach * viewport->scale + 2) {
        const Brush brush = world_brush(
            screen, picture, (Ink){(Tint)world_body_color(screen, picture, body), STYLE_REVERSE});
        brush_put(&brush, edge, arrow_along(beyond));
    }
}

/* What the select tool has marked, and the frame that it is drawing. */
static void draw_marked_bodies(const Screen *screen, const Picture *picture) {
    const Toolbox *const toolbox = &screen->view->toolbox;
    Brush brush = world_brush(screen, picture, INK_NOTICE);
    const Vec2 from = toolbox->anchor;
    const Vec2 to = toolbox->cursor;
    const Vec2 corners[] = {from, {to.x, from.y}, to, {from.x, to.y}, from};
    for (size_t i = 1; i < COUNT_OF(corners) && toolbox->shows_rectangle; i++) {
        brush_line(&brush, world_cell(screen, picture, corners[i - 1]),
                   world_cell(screen, picture, corners[i]));
    }
    brush.ink = INK_BAR;
    for (size_t i = 0; i < toolbox->selection.count; i++) {
        const Body *const body = world_find_body(picture->world, toolbox->selection.items[i]);
        if (body) {
            brush_put(&brush, body_cell(screen, picture, body), 'S');
        }
    }
}

static void draw_tool(const Screen *screen, const Picture *picture) {
    const Toolbox *const toolbox = &screen->view->toolbox;
    const Grab grab = world_grabbed(picture->world);
    Brush brush = world_brush(screen, picture, INK_NOTICE);
    if (grab.body != NO_BODY) {
        const Pose pose = picture_pose(picture, &world_bodies(picture->world)[grab.body]);
        brush_line(&brush, world_cell(screen, picture, pose_place(pose, grab.point)),
                   world_cell(screen, picture, grab.target));
    }
    /* While building, the new part is itself the preview, so it needs no line. */
    if (toolbox->is_open && toolbox->has_anchor && sim_building(screen->sim) != BUILDING_AT_START) {
        brush_line(&brush, world_cell(screen, picture, toolbox->anchor),
                   world_cell(screen, picture, toolbox->cursor));
        brush_put(&brush, world_cell(screen, picture, toolbox->anchor), 'x');
    }
    if (sim_building(screen->sim) == BUILDING_AT_START) {
        draw_marked_bodies(screen, picture);
    }
    for (int i = 0; i < toolbox->corner_count; i++) {
        brush_put(&brush, world_cell(screen, picture, toolbox->corners[i]), 'x');
    }
    if (toolbox->is_open &&
        (screen->view->focus == EVERY_LANE || screen->view->focus == picture->lane)) {
        brush.ink = INK_BAR;
        brush_put(&brush, world_cell(screen, picture, toolbox->cursor), '+');
    }
}

/* Brackets round a body that differs between two runs, and its name above them. */
static void draw_divergent_body(const Screen *screen, const Picture *picture) {
    const Divergence *const divergence =
        divergence_on_show(screen->sim, &screen->sim->lanes[picture->lane]);
    const Body *const body =
        divergence ? world_find_body(picture->world, divergence->difference.body) : NULL;
    if (!body) {
        return;
    }
    const Rect rect = viewport_of(screen, picture)->rect;
    const Brush brush = world_brush(screen, picture, ink_reversed(INK_ALARM));
    const Vec2 centre = body_cell(screen, picture, body);
    const double reach = body->reach * viewport_of(screen, picture)->scale;
    brush_put(&brush, (Vec2){centre.x - reach - 1.2, centre.y}, '[');
    brush_put(&brush, (Vec2){centre.x + reach + 1.2, centre.y}, ']');
    if (rect_holds(rect, centre)) {
        const NameText name = names_text(screen->sim->scene->names, body->name);
        const int row = (int)max_of(centre.y - reach / 2 - 1 - rect.row, 0);
        Pen pen = pen_at(screen->canvas, rect, row);
        pen.col = int_max(pen.col, (int)centre.x - text_width(name.text) / 2);
        pen_write(&pen, ink_reversed(INK_ALARM), name.text);
    }
}

void marks_draw(const Screen *screen, const Picture *picture) {
    draw_divergent_body(screen, picture);
    if (view_shows(screen->view, INSTRUMENT_MARKERS) ||
        debugger_is_at_line(&screen->sim->debugger, &screen->sim->lanes[picture->lane])) {
        draw_markers(screen, picture);
    }
    draw_selection(screen, picture);
    draw_offscreen_arrow(screen, picture);
    draw_tool(screen, picture);
}
