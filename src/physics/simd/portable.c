/* The kernels two elements wide, which compilers turn into SSE2 or NEON. */
#include "batches.h"

#define KERNEL static
#define KERNEL_PART HOT

enum { SIMD_WIDTH = 2 };
typedef double Wide __attribute__((vector_size(16), aligned(8), may_alias));
typedef int64_t WideMask __attribute__((vector_size(16)));

KERNEL_PART Wide wide_of(double value) {
    return (Wide){value, value};
}

KERNEL_PART Wide wide_pick(WideMask first, Wide a, Wide b) {
    return (Wide)((first & (WideMask)a) | (~first & (WideMask)b));
}

KERNEL_PART Wide wide_max(Wide a, Wide b) {
    return wide_pick((WideMask)(a > b), a, b);
}

KERNEL_PART Wide wide_min(Wide a, Wide b) {
    return wide_pick((WideMask)(a < b), a, b);
}

KERNEL_PART Wide wide_sqrt(Wide a) {
    return (Wide){sqrt(a[0]), sqrt(a[1])};
}

/* Turns the Spatials at these offsets into one vector for each field. */
KERNEL_PART void wide_gather(const Spatial *all, const SpatialOffset *offsets, Wide fields[4]) {
    const Wide *const p = (const Wide *)((const char *)all + offsets[0]);
    const Wide *const q = (const Wide *)((const char *)all + offsets[1]);
    fields[0] = (Wide){p[0][0], q[0][0]};
    fields[1] = (Wide){p[0][1], q[0][1]};
    fields[2] = (Wide){p[1][0], q[1][0]};
    fields[3] = (Wide){p[1][1], q[1][1]};
}

KERNEL_PART void wide_scatter(Spatial *all, const SpatialOffset *offsets, const Wide fields[4]) {
    Wide *const p = (Wide *)((char *)all + offsets[0]);
    Wide *const q = (Wide *)((char *)all + offsets[1]);
    p[0] = (Wide){fields[0][0], fields[1][0]};
    p[1] = (Wide){fields[2][0], fields[3][0]};
    q[0] = (Wide){fields[0][1], fields[1][1]};
    q[1] = (Wide){fields[2][1], fields[3][1]};
}

#include "template.h"

const Kernels portable_kernels = KERNEL_SET("portable", &solver_kernels);
