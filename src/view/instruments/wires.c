/* Draws the packets that are in flight between two neighbouring panes of a match. */
#include <inttypes.h>
#include <stdio.h>

#include "view/parts.h"

/* Between panes that stand side by side, each direction has several wires, which the packets take
 * in turn. On one short wire they would seem to stand still. */
enum {
    MOST_WIRES = 3,
    ROWS_OF_LABELS = 2,
    COLS_FOR_NUMBERS = 30,
    COLS_A_NUMBER = 4,
    LABEL_COLS = 20
};

/* One direction across the gap that follows the lane `before`. */
typedef struct {
    const Screen *screen;
    int before;
    bool is_forward; /* towards the later lanes */
    Rect wires;
} Crossing;

/* Where there is room, a packet shows the last two digits of its sender's tick. */
static void draw_packet(const Crossing *crossing, const Packet *packet, int sender, double share,
                        bool has_room) {
    const Rect wires = crossing->wires;
    const char *const head = packet->is_lost         ? "x"
                             : packet->has_new_input ? "O"
                             : crossing->is_forward  ? ">"
                                                     : "<";
    char text[8];
    if (!has_room || packet->is_lost) {
        snprintf(text, sizeof text, "%s", head);
    } else if (crossing->is_forward) {
        snprintf(text, sizeof text, "%02d%s", (int)(packet->tick % 100), head);
    } else {
        snprintf(text, sizeof text, "%s%02d", head, (int)(packet->tick % 100));
    }
    const int room = wires.cols - text_width(text) + 1;
    const int along = int_min((int)(share * room), room - 1);
    Pen pen = pen_at(crossing->screen->canvas, wires, (int)(packet->number % wires.rows));
    pen.col += int_max(0, crossing->is_forward ? along : room - 1 - along);
    pen_write(&pen,
              packet->is_lost         ? INK_ALARM
              : packet->has_new_input ? ink_reversed(ink_for_lane(sender))
                                      : ink_for_lane(sender),
              text);
}

/* A packet for a pane further on crosses each gap on its way. Those with a new input are drawn
 * last, so that no other hides them. */
static void draw_link(const Crossing *crossing, int sender, const Remote *remote, bool with_input) {
    const int gaps = abs(remote->id - sender);
    const int gaps_before =
        crossing->is_forward ? crossing->before - sender : sender - 1 - crossing->before;
    if ((remote->id > sender) != crossing->is_forward) {
        return;
    }
    const bool has_room = crossing->wires.cols >= COLS_FOR_NUMBERS &&
                          remote->out.packets.count * COLS_A_NUMBER <= (size_t)crossing->wires.cols;
    for (size_t i = 0; i < remote->out.packets.count; i++) {
        const Packet *const packet = &remote->out.packets.items[i];
        const double flown = (double)(crossing->screen->sim->now - packet->sent) /
                             (double)int64_max(1, packet->arrives - packet->sent);
        const double share = clamp_below_one(flown) * gaps - gaps_before;
        const bool is_over =
            flown >= 1 && crossing->screen->sim->lanes[sender].phase == LANE_HALTED;
        if (share >= 0 && share < 1 && !is_over && packet->has_new_input == with_input) {
            draw_packet(crossing, packet, sender, share, has_room);
        }
    }
}

static void draw_wires(const Crossing *crossing) {
    const Sim *const sim = crossing->screen->sim;
    canvas_fill(crossing->screen->canvas, crossing->wires, line_glyph(crossing->screen), INK_RULE);
    for (int pass = 0; pass < 2 && crossing->wires.rows > 0; pass++) {
        for (int sender = 0; sender < sim->lane_count; sender++) {
            const Session *const session = &sim->seats[sender].session;
            for (int i = 0; i < session->remote_count &&
                            seat_has_member(&sim->seats[crossing->before], sender);
                 i++) {
                draw_link(crossing, sender, &session->remotes[i], pass == 1);
            }
        }
    }
}

static const NetDef *net_of_sender(const Crossing *crossing) {
    return &crossing->screen->sim->lanes[crossing->before + !crossing->is_forward].loop.def.net;
}

static void write_latency(Pen *pen, const NetDef *net) {
    pen_format(pen, INK_PLAIN, "%.4g ms", span_seconds(net->latency) * 1000);
}

static void write_loss(Pen *pen, const NetDef *net) {
    if (net->loss > 0) {
        pen_format(pen, INK_NOTICE, "%.3g%% lost", net->loss);
    }
}

/* Between panes that are one above the other: "1 to 2 --12>--11>--  100 ms 20% lost". */
static void draw_long_crossing(Crossing *crossing, Rect rect) {
    const int from = crossing->before + !crossing->is_forward;
    Pen pen = pen_at(crossing->screen->canvas, rect, 0);
    pen_format(&pen, ink_for_lane(from), " %d to %d ", from + 1,
               crossing->before + crossing->is_forward + 1);
    crossing->wires = (Rect){pen.col, rect.row, int_max(0, pen_room(&pen) - LABEL_COLS), rect.rows};
    pen.col += crossing->wires.cols + 1;
    write_latency(&pen, net_of_sender(crossing));
    pen_put(&pen, INK_PLAIN, ' ');
    write_loss(&pen, net_of_sender(crossing));
}

static void draw_short_crossing(Crossing *crossing, Rect rect) {
    Canvas *const canvas = crossing->screen->canvas;
    const int wires = (int)clamp(rect.rows - ROWS_OF_LABELS, 1, MOST_WIRES);
    rect_take_top(&rect, int_max(0, rect.rows - ROWS_OF_LABELS - wires) / 2);
    Pen pen = pen_at(canvas, rect_take_top(&rect, rect.rows > 1), 0);
    write_latency(&pen, net_of_sender(crossing));
    crossing->wires = rect_take_top(&rect, wires);
    pen = pen_at(canvas, rect, 0);
    write_loss(&pen, net_of_sender(crossing));
}

void wires_draw(const Screen *screen, const Lane *lane, Rect rect) {
    const bool is_long = rect.rows <= WIRE_ROWS;
    if (!is_long) {
        divider_draw(screen, rect);
        Pen pen = pen_at(screen->canvas, rect_take_top(&rect, 1), 0);
        pen_write(&pen, INK_FAINT, " packets");
    }
    const Rect first = rect_take_top(&rect, (rect.rows + 1) / 2);
    for (int half = 0; half < 2; half++) {
        Crossing crossing = {screen, lane->index, .is_forward = half == 0};
        (is_long ? draw_long_crossing : draw_short_crossing)(&crossing, half == 0 ? first : rect);
        draw_wires(&crossing);
    }
}
