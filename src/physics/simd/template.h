/* The one source of the kernels. The file that includes it defines Wide, of SIMD_WIDTH doubles, and
 * the few wide_ functions that differ between instruction sets. No element depends on another, and
 * sums are kept in QUAD parts at any width, so the bits are the same everywhere. */

#include "template_ends.h"
/* The others need that one. */
#include "template_attraction.h"
#include "template_bodies.h"
#include "template_boxes.h"
#include "template_contacts.h"
#include "template_joints.h"

static const SolverKernels solver_kernels = SOLVER_KERNELS;

#define KERNEL_SET(name, solver) \
    { name, solver, accelerate, move, collide_boxes, sum_pulls, sum_binding }
