/* Compounds: bodies that are welded together. Those that are welded for good take forces as the one
 * body that they are. Otherwise a spring on a light part would be stepped as if it had only that
 * part's mass, and blow up. */
#ifndef PHYSICS_FORCE_COMPOUNDS_H
#define PHYSICS_FORCE_COMPOUNDS_H

#include "physics/scratch.h"

typedef struct {
    Slot compound; /* its first member, or the ground if it is welded to what cannot give way */
    Slot slot;
} Welded;

/* Compound by compound. */
typedef ARRAY_OF(Welded) Compounds;

typedef bool WeldTest(const World *world, const LinkState *weld);

/* By slot, the first member of its compound, by the welds that `counts` accepts. Here the ground
 * stands for every body that is not dynamic. Release with free(). */
Slot *compounds_find(const World *world, WeldTest *counts);
/* It depends on the links and on which bodies are dynamic. */
void compounds_plan(Compounds *compounds, const World *world);
/* Replaces the members' accelerations by those of their compounds. */
void compounds_share(const Compounds *compounds, const World *world, const Spatial *place,
                     Spatial *field);

#endif
