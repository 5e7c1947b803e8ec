/* Packs constraints into batches, by giving each a colour that no other constraint of its dynamic
 * bodies has. The batches of one colour are independent of each other. */
#ifndef PHYSICS_SIMD_COLOURING_H
#define PHYSICS_SIMD_COLOURING_H

#include "kernels.h"

/* The first colours are tracked exactly. A body with more constraints takes ever later ones. */
enum { TRACKED_COLOURS = 32 };

typedef struct {
    uint32_t tracked; /* a bit for each colour that it has */
    int32_t beyond;   /* how many of the later colours it has passed */
} Palette;

typedef struct {
    int32_t batch;  /* its newest, or END_OF_LIST */
    int32_t filled; /* lanes of that batch */
} Colour;

/* All zeros is ready for timetable_clear. */
typedef struct {
    ARRAY_OF(Palette) palettes; /* by slot */
    ARRAY_OF(Colour) colours;
    IndexList colour_of; /* by batch */
} Timetable;

typedef struct {
    int32_t batch; /* numbered in the order in which they were first needed */
    int lane;
} Seat;

void timetable_free(Timetable *table);
void timetable_clear(Timetable *table, const World *world);
/* Starts again, for bodies that it has not seen since it was cleared. */
void timetable_restart(Timetable *table);
/* Lists the batches colour by colour. If `in_twos`, END_OF_LIST makes each colour's number even. */
void timetable_order(const Timetable *table, bool in_twos, IndexList *order);

/* The rare parts of timetable_book. */
int32_t timetable_late_colour(Palette *a, Palette *b);
void timetable_open_batch(Timetable *table, int32_t colour);

static inline Seat timetable_book(Timetable *table, const World *world, Slot a, Slot b) {
    Palette shared = {0, 0};
    Palette *const of_a =
        solid_is_dynamic(&world->solids.items[a]) ? &table->palettes.items[a] : &shared;
    Palette *const of_b =
        solid_is_dynamic(&world->solids.items[b]) ? &table->palettes.items[b] : &shared;
    const uint32_t taken = of_a->tracked | of_b->tracked;
    const int32_t index =
        taken != UINT32_MAX ? __builtin_ctz(~taken) : timetable_late_colour(of_a, of_b);
    const uint32_t bit = ~taken & (taken + 1);
    of_a->tracked |= bit;
    of_b->tracked |= bit;
    if ((size_t)index >= table->colours.count ||
        table->colours.items[index].filled == BATCH_WIDTH) {
        timetable_open_batch(table, index);
    }
    Colour *const colour = &table->colours.items[index];
    return (Seat){colour->batch, colour->filled++};
}

#endif
