/* The one source of the kernels. The file that includes it defines Wide, of SIMD_WIDTH doubles, and
 * the few wide_ functions that differ between instruction sets. No element depends on another, and
 * sums are kept in QUAD parts at any width, so the bits are the same everywhere. */

KERNEL_PART Wide wide_abs(Wide value) {
    return (Wide)((WideMask)value & ~(WideMask)wide_of(-0.0));
}

#include "template_ends.h"
/* The others need that one. */
#include "template_attraction.h"
#include "template_bodies.h"
#include "template_boxes.h"
#include "template_contacts.h"
#include "template_joints.h"

static const ContactKernels contact_kernels = {start_contacts, push_contacts, relax_contacts};

#define KERNEL_SET(name, contacts)                                                       \
    {                                                                                    \
        name, contacts, accelerate, move, meet_boxes, start_rows, pull_rows, relax_rows, \
            sum_pulls, sum_binding                                                       \
    }
