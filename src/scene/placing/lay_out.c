/* Lays out grids, pyramids and scatters. */
#include <stdlib.h>

#include "crowd.h"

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

bool crowd_lay_out(const Crowd *crowd, Random random, const BodyDefs *obstacles, int64_t *effort,
                   BodyDef *bodies) {
    Vec2 *const places = crowd->scatter ? memory_alloc((size_t)crowd->count, sizeof *places) : NULL;
    const bool has_room = !places || scatter_places(crowd, &random, obstacles, effort, places);
    for (int64_t i = 0; i < crowd->count; i++) {
        const BodyDef named = bodies[i];
        bodies[i] = crowd->body;
        bodies[i].name = named.name;
        bodies[i].line = named.line;
        bodies[i].pose.pos =
            varied(places ? places[i] : crowd->body.pose.pos, crowd->pos_spread, &random);
        bodies[i].vel = varied(crowd->body.vel, crowd->vel_spread, &random);
    }
    free(places);
    lay_out_rows(crowd, bodies);
    return has_room;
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
