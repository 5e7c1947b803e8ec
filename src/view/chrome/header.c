/* The line over each of several lanes: its label, how it runs, and how far it has strayed. */
#include <stdio.h>

#include "ticklab/base/trig.h"
#include "ticklab/sim/lesson.h"
#include "view/parts.h"

enum { ROOM_BESIDE_LABEL = 20 };

/* In the world or on the screen, whichever is more, with what a turn adds at its far corner. */
static double distance_between(const Body *body, Pose a, Pose b, Vec2 between_cameras) {
    const Vec2 apart = vec_sub(a.pos, b.pos);
    const bool shows_angle = body->shape.kind != SHAPE_CIRCLE && a.angle != b.angle;
    const double turn =
        shows_angle ? 2 * body->reach * fabs(rotation_from_degrees((a.angle - b.angle) / 2).sin)
                    : 0;
    return max_of(vec_length(apart), vec_distance(apart, between_cameras)) + turn;
}

/* The farthest that any body is drawn from its twin in the first lane. */
static double distance_from_first(const Screen *screen, const Lane *lane) {
    const Picture *const own = &screen->pictures[lane->index];
    const Picture *const first = &screen->pictures[0];
    const Body *const bodies = world_bodies(own->world);
    const int32_t count = world_body_count(own->world);
    const Vec2 between_cameras = vec_sub(own->camera, first->camera);
    double farthest = 0;
    for (BodyIndex i = 0; i < count; i++) {
        const Body *const twin = picture_find_body(first, (BodyRef){bodies[i].name, i});
        if (twin) {
            farthest =
                max_of(farthest, distance_between(&bodies[i], picture_pose(own, &bodies[i]),
                                                  picture_pose(first, twin), between_cameras));
        }
    }
    return farthest;
}

void header_draw(const Screen *screen, const Lane *lane) {
    const Rect rect = screen->layout->panes[lane->index].header;
    if (rect.rows == 0) {
        return;
    }
    const bool focused = screen->view->focus == lane->index;
    const Ink label = ink_reversed(ink_for_lane(lane->index));
    const char *const name = lesson_lane_label(screen->sim, lane);
    Pen pen = pen_at(screen->canvas, rect, 0);
    char text[80];
    if (lane->index > 0) {
        const bool is_narrow = rect.cols < text_width(lane->label) + ROOM_BESIDE_LABEL;
        snprintf(text, sizeof text, is_narrow ? " %sm" : " %s m from 1 ",
                 number_rounded(distance_from_first(screen, lane), is_narrow ? 1 : 2).text);
        pen_write_right(&pen, INK_PLAIN, text);
    }
    pen_format(&pen, label, "%c%d)%s", focused ? '>' : ' ', lane->index + 1, name[0] ? " " : "");
    pen_write(&pen, label, name);
    pen_put(&pen, label, focused ? '<' : ' ');
    if (screen->layout->panes[lane->index].readouts_in_header) {
        readout_write(&pen, screen, lane, 0);
        pen_put(&pen, INK_PLAIN, ' ');
    }
    if (lane->phase == LANE_HALTED) {
        pen_write_whole(&pen, INK_ALARM, " HALTED ");
    } else if (lane->loop.paused) {
        pen_write_whole(&pen, INK_NOTICE, " paused ");
    } else if (sim_has_drawn(screen->sim, lane)) {
        if (telemetry_shows_spiral(telemetry_of(screen, lane), lane) &&
            !lesson_hides_verdict(screen->sim, lane)) {
            pen_write_whole(&pen, INK_ALARM, " SPIRAL ");
        }
        const Rates rates = telemetry_rates(telemetry_of(screen, lane), lane);
        snprintf(text, sizeof text, " %.*f fps, speed %.2fx ", rates.frames < 9.5, rates.frames,
                 rates.speed);
        pen_write_right(&pen, INK_FAINT, text);
    }
    if (lane->loop.def.engine != ENGINE_NONE) {
        Text words = {0};
        describe_engine(&words, pen_room(&pen), &lane->loop.def);
        pen_write(&pen, INK_PLAIN, text_string(&words));
        text_free(&words);
    }
    pen_fill_to(&pen, INK_RULE, focused ? '=' : level_rule(screen), pen.end);
}
