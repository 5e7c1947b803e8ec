/* Draws the event log, and the short messages that lie over the picture. */
#include <string.h>

#include "ticklab/scene/write.h"
#include "view/parts.h"

#define EVENT_SHOWN_FOR (2 * SECOND)
#define NOTICEABLE_STALL (SECOND / 2)
enum { MOST_PENDING_COUNTED = 100 };

static void write_event(Pen *pen, const Sim *sim, const Event *event) {
    if (event->lane != EVERY_LANE && sim->lane_count > 1) {
        pen_format(pen, ink_for_lane(event->lane), " %d:", event->lane + 1);
    }
    pen_format(pen, event->kind != EVENT_NOTICE ? INK_ALARM : INK_PLAIN, " %s ", event->text);
}

void log_draw(const Screen *screen) {
    const Rect rect = screen->layout.log;
    Pen heading = pen_at(screen->canvas, rect, 0);
    pen_write(&heading, INK_FAINT, " events ");
    pen_fill_to(&heading, INK_RULE, line_glyph(screen), heading.end);
    const Event *event = NULL;
    for (int age = 0; age < rect.rows - 1 && (event = sim_event(screen->sim, (size_t)age)); age++) {
        Pen pen = pen_at(screen->canvas, rect, rect.rows - 1 - age);
        pen_format(&pen, INK_FAINT, "%8.2fs", real_seconds(event->time));
        write_event(&pen, screen->sim, event);
    }
}

/* The failure that halted a lane stays on the screen. Other events show for EVENT_SHOWN_FOR. */
static const Event *event_to_show(const Screen *screen, const Lane *lane) {
    const Sim *const sim = screen->sim;
    const Event *event = NULL;
    for (size_t age = 0; (event = sim_event(sim, age)); age++) {
        if (event->lane == lane->index && lane->phase != LANE_RUNNING &&
            event->kind == EVENT_FAILURE &&
            (world_status(lane->state.world).condition != WORLD_SOUND ||
             lane_passed_a_limit(lane))) {
            return event;
        }
        const bool is_recent =
            screen->view->display.clock - screen->view->event_clocks[event->number % EVENTS_KEPT] <
            EVENT_SHOWN_FOR;
        const bool is_ours =
            event->lane == lane->index || (event->lane == EVERY_LANE && lane->index == 0);
        if (is_recent && is_ours && event->kind != EVENT_DIVERGENCE) {
            /* In a lesson, an overload is what the picture is there to show. */
            const bool is_shown_elsewhere = screen->layout.log.rows > 0 ||
                                            (event->kind == EVENT_OVERLOAD &&
                                             (screen->layout.panes[lane->index].timeline.rows > 0 ||
                                              scene_is_lesson(sim->scene)));
            return is_shown_elsewhere ? NULL : event;
        }
    }
    return NULL;
}

/* Draws the text at the top of `rect`, over as many rows as it needs. */
static void draw_paragraph(Canvas *canvas, Rect rect, Ink ink, const char *text) {
    const Rect inner = rect_without_margins(rect);
    rect.rows = int_min(rect.rows, canvas_write_wrapped(NULL, inner, 0, ink, text));
    canvas_fill(canvas, rect, ' ', INK_PLAIN);
    canvas_write_wrapped(canvas, inner, 0, ink, text);
}

void view_draw_notice(Canvas *canvas, const char *text) {
    draw_paragraph(canvas, (Rect){0, 0, canvas->cols, canvas->rows}, INK_NOTICE, text);
    canvas_clear_split_wide(canvas);
}

static void draw_event(const Screen *screen, const Lane *lane) {
    const Event *const event = event_to_show(screen, lane);
    if (!event) {
        return;
    }
    const Ink ink = event->kind != EVENT_NOTICE ? INK_ALARM : INK_NOTICE;
    const Rect rect = world_rect(screen, lane);
    if (lane->has_lost_stepper) {
        draw_paragraph(screen->canvas, rect, ink, event->text);
    } else {
        Pen pen = pen_at(screen->canvas, rect, screen->layout.overlaid ? lane->index : 0);
        pen_format(&pen, ink, " %s ", event->text);
    }
}

/* While the loop runs, a command is pending for too short a time to read. */
static void draw_pending(const Screen *screen, const Lane *lane) {
    Command pending[MOST_PENDING_COUNTED];
    const size_t count =
        sim_is_paused(screen->sim, lane) ? lane_pending(lane, pending, COUNT_OF(pending)) : 0;
    if (count == 0) {
        return;
    }
    const Rect rect = world_rect(screen, lane);
    Pen pen = pen_at(screen->canvas, rect, rect.rows - 1);
    Text text = {0};
    scene_write_command(&text, screen->sim->scene->names, &pending[count - 1]);
    pen_format(&pen, INK_NOTICE, " %zu%s pending: %s ", count,
               count == COUNT_OF(pending) ? "+" : "", text_string(&text));
    text_free(&text);
}

static void draw_waiting(const Screen *screen, const Lane *lane) {
    const Sim *const sim = screen->sim;
    const Seat *const seat = &sim->seats[lane->index];
    if (lane->peer.is_active && lane->peer.has_sampled && lane->loop.frame.is_stalled &&
        seat_has_peers(seat) && sim->now - seat->last_tick_time > NOTICEABLE_STALL) {
        Pen pen = pen_at(screen->canvas, world_rect(screen, lane), 0);
        pen_format(&pen, ink_reversed(INK_ALARM), " waiting for player %d ",
                   (int)sim->lanes[seat->awaited].loop.def.net.player);
    }
}

static void draw_message(const Screen *screen) {
    Rect rect = screen->layout.stage;
    const int first = first_target_lane(view_only_lane(screen->view, screen->sim));
    rect_take_top(&rect, int_max(0, screen->layout.panes[first].viewport.rect.row - rect.row));
    draw_paragraph(screen->canvas, panel_leaves(screen, rect), INK_NOTICE, screen->view->message);
}

static void draw_building_hint(const Screen *screen) {
    static const char text[] =
        "A car: press 2 and drag out a box; press 3 and click its lower corners.\n"
        "Space runs it, and r comes back here. 5 changes a mass or a motor.\n"
        "Without a mouse, the arrows move the cursor and Enter is its button.";
    const int lane = focused_lane(screen)->index;
    const Viewport *const viewport = &screen->layout.panes[lane].viewport;
    const Rect pane = viewport->rect;
    const Vec2 wall = viewport_to_cell(viewport, world_def(screen->pictures[lane].world)->origin);
    const int margin = int_max((int)clamp(wall.x - pane.col, 0, pane.cols / 4.0) + 1,
                               (pane.cols - (int)strcspn(text, "\n")) / 2);
    canvas_write_wrapped(screen->canvas,
                         (Rect){pane.col + margin, pane.row, pane.cols - 2 * margin, pane.rows - 1},
                         2, INK_FAINT, text);
}

void messages_draw(const Screen *screen) {
    for (int i = 0; i < screen->sim->lane_count; i++) {
        draw_waiting(screen, &screen->sim->lanes[i]);
        draw_event(screen, &screen->sim->lanes[i]);
        draw_pending(screen, &screen->sim->lanes[i]);
    }
    if (sim_building(screen->sim) == BUILDING_AT_START && screen->view->role != ROLE_FOLLOWER &&
        screen->sim->scene->bodies.count == 0 && !screen->view->panel) {
        draw_building_hint(screen);
    }
    if (screen->view->message) {
        draw_message(screen);
    }
}
