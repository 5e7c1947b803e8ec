/* Lays out grids, pyramids and scatters. */
#include "crowd.h"

#include <stdlib.h>

static bool is_held(const Crowd *crowd, int64_t column, int64_t row) {
    const bool at_first = column == 0;
    const bool at_last = column == crowd->grid.columns - 1;
    const int64_t top = crowd->spacing.y < 0 ? 0 : crowd->grid.rows - 1;
    const bool edges[] = {
        [HOLD_TOP] = row == top,
        [HOLD_CORNERS] = row == top && (at_first || at_last),
        [HOLD_BOTTOM] = row == crowd->grid.rows - 1 - top,
        [HOLD_LEFT] = crowd->spacing.x < 0 ? at_last : at_first,
        [HOLD_RIGHT] = crowd->spacing.x < 0 ? at_first : at_last,
    };
    for (size_t hold = 0; hold < COUNT_OF(edges); hold++) {
        if (edges[hold] && (crowd->held >> hold & 1)) {
            return true;
        }
    }
    return false;
}

static void lay_out_rows(const Crowd *crowd, BodyDef *body) {
    for (int64_t row = 0; row < crowd->grid.rows; row++) {
        const int64_t half_steps = crowd->pyramid ? row : row % 2 * crowd->stagger;
        const int64_t columns = crowd->grid.columns - (crowd->pyramid ? row : 0);
        for (int64_t column = 0; column < columns; column++, body++) {
            body->pose.pos.x += ((double)column + (double)half_steps / 2) * crowd->spacing.x;
            body->pose.pos.y += (double)row * crowd->spacing.y;
            body->type = is_held(crowd, column, row) ? BODY_STATIC : body->type;
        }
    }
}

static Vec2 varied(Vec2 value, Vec2 spread, Random *random) {
    if (spread.x > 0 || spread.y > 0) {
        value.x += random_between(random, -spread.x, spread.x);
        value.y += random_between(random, -spread.y, spread.y);
    }
    return value;
}

static Vec2 *find_places(Reader *reader, const Crowd *crowd, Random *random,
                         const BodyDefs *obstacles) {
    Vec2 *const places = memory_alloc((size_t)crowd->count, sizeof *places);
    if (!scatter_places(crowd, random, obstacles, &reader->scatter_effort, places)) {
        diagnostics_warning(reader->diagnostics, reader_key_context(reader, "scatter").place,
                            "scatter: the area has no room for so many, and some overlap");
    }
    return places;
}

void crowd_lay_out(Reader *reader, const Crowd *crowd, Random random, const BodyDefs *obstacles,
                   BodyDef *bodies) {
    Vec2 *const places = crowd->scatter ? find_places(reader, crowd, &random, obstacles) : NULL;
    for (int64_t i = 0; i < crowd->count; i++) {
        const BodyName name = bodies[i].name;
        bodies[i] = crowd->body;
        bodies[i].name = name;
        bodies[i].pose.pos =
            varied(places ? places[i] : crowd->body.pose.pos, crowd->pos_spread, &random);
        bodies[i].vel = varied(crowd->body.vel, crowd->vel_spread, &random);
    }
    free(places);
    lay_out_rows(crowd, bodies);
    bodies_are_in_range(reader, bodies, (size_t)crowd->count);
}

void crowd_link(const Crowd *crowd, const BodyDef *bodies, int32_t first, LinkDefs *links) {
    const int32_t columns = (int32_t)crowd->grid.columns;
    for (int32_t b = 0; crowd->is_linked && b < crowd->count; b++) {
        const int32_t neighbours[] = {b % columns > 0 ? b - 1 : -1, b - columns};
        for (size_t i = 0; i < COUNT_OF(neighbours); i++) {
            const int32_t a = neighbours[i];
            if (a >= 0 && (bodies[a].type == BODY_DYNAMIC || bodies[b].type == BODY_DYNAMIC)) {
                LinkDef link = crowd->link;
                link.a.body = (BodyRef){bodies[a].name, first == NOT_INITIAL ? first : first + a};
                link.b.body = (BodyRef){bodies[b].name, first == NOT_INITIAL ? first : first + b};
                ARRAY_PUSH(*links, link);
            }
        }
    }
}
