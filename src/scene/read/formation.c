/* Lays out grids, pyramids and scatters. */
#include <stdlib.h>

#include "formation.h"
#include "scene/geometry.h"

/* A scatter needs random places without overlap, in linear time. Its area is cut into a lattice of
 * cells that can each hold one body, and each cell gets one random spot. Cells whose spot touches
 * another body are blocked, and the places are drawn from the rest. This can fill every cell, while
 * trying random points until one is free would stall at about half of the area. */

/* With several cells for each body, the lattice does not show. */
enum { CELLS_PER_BODY = 4, REFINEMENTS = 4, MOST_CELLS = 4 * MAX_BODIES };

typedef struct {
    Vec2 corner, cell;
    Vec2 slack; /* how far a spot may be from its cell's middle */
    int64_t columns, rows;
    uint64_t seed;
} Lattice;

/* How many cells of at least `least` fit in `length`: 1 or more, and at most `most` rounded up. */
static int64_t cells_along(double length, double least, double most) {
    const double fitting = least > 0 ? floor(length / least * (1 + 4 * DBL_EPSILON)) : most;
    return length > 0 ? (int64_t)clamp(min_of(fitting, ceil(most)), 1, MOST_CELLS) : 1;
}

static Lattice lattice_of(const Formation *formation, double cells, uint64_t seed) {
    const Vec2 area = formation->area;
    const Vec2 size = vec_scale(body_half_extent(&formation->body), 2);
    const double if_square = area.y > 0 ? min_of(sqrt(cells * area.x / area.y), cells) : cells;
    const int64_t rows =
        cells_along(area.y, size.y, cells / (double)cells_along(area.x, size.x, if_square));
    const int64_t columns = cells_along(area.x, size.x, cells / (double)rows);
    const Vec2 cell = {area.x / (double)columns, area.y / (double)rows};
    return (Lattice){
        .corner = vec_add_scaled(formation->body.pose.pos, area, -0.5),
        .cell = cell,
        .slack = {max_of(0, (cell.x - size.x) / 2), max_of(0, (cell.y - size.y) / 2)},
        .columns = columns,
        .rows = rows,
        .seed = seed,
    };
}

static Vec2 spot_in(const Lattice *lattice, int64_t cell, Random *random) {
    const int64_t row = cell / lattice->columns;
    Vec2 spot = {((double)(cell % lattice->columns) + 0.5) * lattice->cell.x,
                 ((double)row + 0.5) * lattice->cell.y};
    spot.x += random_between(random, -lattice->slack.x, lattice->slack.x);
    spot.y += random_between(random, -lattice->slack.y, lattice->slack.y);
    return vec_add(lattice->corner, spot);
}

static Vec2 spot_of(const Lattice *lattice, int64_t cell) {
    Random random = {lattice->seed + (uint64_t)cell};
    return spot_in(lattice, cell, &random);
}

static int64_t cell_at(double offset, double size, int64_t count) {
    return size > 0 ? (int64_t)clamp(offset / size, 0, (double)(count - 1)) : 0;
}

/* A cell in which a body of that reach might be placed. */
typedef struct {
    const Lattice *lattice;
    int64_t column, row;
    double reach;
} Candidate;

/* Whether the obstacle's bounding box, widened by the reach, extends into the cell. */
static bool extends_into_cell(const BodyDef *obstacle, const void *context) {
    const Candidate *const cell = context;
    const Lattice *const lattice = cell->lattice;
    const Vec2 half = vec_add(body_half_extent(obstacle), (Vec2){cell->reach, cell->reach});
    const Vec2 centre = vec_sub(obstacle->pose.pos, lattice->corner);
    return cell->column >= cell_at(centre.x - half.x, lattice->cell.x, lattice->columns) &&
           cell->column <= cell_at(centre.x + half.x, lattice->cell.x, lattice->columns) &&
           cell->row >= cell_at(centre.y - half.y, lattice->cell.y, lattice->rows) &&
           cell->row <= cell_at(centre.y + half.y, lattice->cell.y, lattice->rows);
}

typedef ARRAY_OF(int32_t) Cells;

static void list_free_cells(const Formation *formation, const Lattice *lattice,
                            Obstacles *obstacles, Cells *cells) {
    const double reach = body_reach(&formation->body);
    cells->count = 0;
    for (int32_t cell = 0; cell < lattice->columns * lattice->rows; cell++) {
        const Candidate candidate = {lattice, cell % lattice->columns, cell / lattice->columns,
                                     reach};
        if (!obstacles || reach == 0 ||
            !obstacles_any_near(obstacles, spot_of(lattice, cell), reach, extends_into_cell,
                                &candidate)) {
            ARRAY_PUSH(*cells, cell);
        }
    }
}

/* Where other bodies take most of the area, a finer lattice finds the gaps between them. */
static Lattice find_room(const Formation *formation, uint64_t seed, Obstacles *obstacles,
                         Cells *cells) {
    double wanted = (double)(CELLS_PER_BODY * formation->count);
    for (int refinement = 0;; refinement++) {
        const Lattice lattice = lattice_of(formation, wanted, seed);
        list_free_cells(formation, &lattice, obstacles, cells);
        const bool is_finest = (double)(lattice.columns * lattice.rows) < wanted ||
                               wanted >= MOST_CELLS || refinement == REFINEMENTS;
        if ((int64_t)cells->count >= formation->count || is_finest) {
            return lattice;
        }
        wanted = min_of(wanted * CELLS_PER_BODY, MOST_CELLS);
    }
}

/* Writes `count` places, and returns false if there was no room to keep them apart. */
static bool scatter_places(const Formation *formation, Random *random, Obstacles *obstacles,
                           Vec2 *places) {
    Cells cells = {0};
    const Lattice lattice = find_room(formation, random_next(random), obstacles, &cells);
    const bool has_room = (int64_t)cells.count >= formation->count;
    const Lattice whole = lattice_of(formation, 1, 0);
    for (int64_t i = 0; i < formation->count; i++) {
        if (cells.count > 0) {
            const size_t drawn = random_next(random) % cells.count;
            places[i] = spot_of(&lattice, cells.items[drawn]);
            cells.items[drawn] = cells.items[--cells.count];
        } else {
            places[i] = spot_in(&whole, 0, random);
        }
    }
    free(cells.items);
    return has_room || formation->body.shape.kind == SHAPE_PARTICLE;
}

/* Whether `hold=` makes the body at this place of a grid static. */
static bool is_held(const Formation *formation, int64_t column, int64_t row) {
    const bool at_first = column == 0;
    const bool at_last = column == formation->grid.columns - 1;
    const int64_t top = formation->spacing.y < 0 ? 0 : formation->grid.rows - 1;
    const bool edges[] = {
        [HOLD_TOP] = row == top,
        [HOLD_CORNERS] = row == top && (at_first || at_last),
        [HOLD_BOTTOM] = row == formation->grid.rows - 1 - top,
        [HOLD_LEFT] = formation->spacing.x < 0 ? at_last : at_first,
        [HOLD_RIGHT] = formation->spacing.x < 0 ? at_first : at_last,
    };
    for (size_t hold = 0; hold < COUNT_OF(edges); hold++) {
        if (edges[hold] && (formation->held >> hold & 1)) {
            return true;
        }
    }
    return false;
}

static void lay_out_rows(const Formation *formation, BodyDef *body) {
    for (int64_t row = 0; row < formation->grid.rows; row++) {
        const int64_t half_steps = formation->pyramid ? row : row % 2 * formation->stagger;
        const int64_t columns = formation->grid.columns - (formation->pyramid ? row : 0);
        for (int64_t column = 0; column < columns; column++, body++) {
            body->pose.pos.x += ((double)column + (double)half_steps / 2) * formation->spacing.x;
            body->pose.pos.y += (double)row * formation->spacing.y;
            body->type = is_held(formation, column, row) ? BODY_STATIC : body->type;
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

bool formation_lay_out(const Formation *formation, Random random, Obstacles *obstacles,
                       BodyDef *bodies) {
    Vec2 *const places =
        formation->scatter ? memory_alloc((size_t)formation->count, sizeof *places) : NULL;
    const bool has_room = !places || scatter_places(formation, &random, obstacles, places);
    for (int64_t i = 0; i < formation->count; i++) {
        const BodyDef named = bodies[i];
        bodies[i] = formation->body;
        bodies[i].name = named.name;
        bodies[i].line = named.line;
        bodies[i].pose.pos =
            varied(places ? places[i] : formation->body.pose.pos, formation->pos_spread, &random);
        bodies[i].vel = varied(formation->body.vel, formation->vel_spread, &random);
    }
    free(places);
    lay_out_rows(formation, bodies);
    return has_room;
}

void formation_link(const Formation *formation, const BodyDef *bodies, int32_t first,
                    LinkDefs *links) {
    const int32_t columns = (int32_t)formation->grid.columns;
    for (int32_t b = 0; formation->is_linked && b < formation->count; b++) {
        const int32_t neighbours[] = {b % columns > 0 ? b - 1 : -1, b - columns};
        for (size_t i = 0; i < COUNT_OF(neighbours); i++) {
            const int32_t a = neighbours[i];
            if (a >= 0 && (bodies[a].type == BODY_DYNAMIC || bodies[b].type == BODY_DYNAMIC)) {
                LinkDef link = formation->link;
                link.a.body = (BodyRef){bodies[a].name, first == NOT_INITIAL ? first : first + a};
                link.b.body = (BodyRef){bodies[b].name, first == NOT_INITIAL ? first : first + b};
                ARRAY_PUSH(*links, link);
            }
        }
    }
}
