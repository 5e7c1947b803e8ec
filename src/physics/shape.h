/* The geometry of a shape in its own frame. */
#ifndef PHYSICS_SHAPE_H
#define PHYSICS_SHAPE_H

#include "state.h"

typedef struct {
    double extent;   /* what density multiplies: the area, or a line's length */
    double gyration; /* moment of inertia over mass, m^2; 0 for a particle */
    double radius;   /* around the core */
    double arm;      /* from the centre to the farthest corner */
    double size;     /* the length that tolerances follow; see tuning.h */
} ShapeMeasures;

ShapeMeasures shape_measure(const Shape *shape);
/* The corners of the core, counter-clockwise, and how many: none for a circle or a particle. */
int32_t shape_outline(const Shape *shape, Corner outline[MAX_POLYGON_POINTS]);

#endif
