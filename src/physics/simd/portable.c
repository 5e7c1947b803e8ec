/* The kernels two lanes wide, which compilers turn into SSE2 or NEON. */
#include "kernels.h"
#include "physics/impact/impacts.h"

#define KERNELS portable_kernels
#define KERNELS_NAME "portable"
#define KERNEL static
#define KERNEL_PART static inline __attribute__((always_inline))

enum { LANES = 2 };
typedef double Lanes __attribute__((vector_size(16), aligned(8), may_alias));
typedef int64_t LaneMask __attribute__((vector_size(16)));

KERNEL_PART Lanes lanes_of(double value) {
    return (Lanes){value, value};
}

KERNEL_PART Lanes lanes_pick(LaneMask first, Lanes a, Lanes b) {
    return (Lanes)((first & (LaneMask)a) | (~first & (LaneMask)b));
}

KERNEL_PART Lanes lanes_max(Lanes a, Lanes b) {
    return lanes_pick((LaneMask)(a > b), a, b);
}

KERNEL_PART Lanes lanes_min(Lanes a, Lanes b) {
    return lanes_pick((LaneMask)(a < b), a, b);
}

KERNEL_PART Lanes lanes_sqrt(Lanes a) {
    return (Lanes){sqrt(a[0]), sqrt(a[1])};
}

/* Turns the Spatials at these slots into one vector for each field. */
KERNEL_PART void lanes_gather(const Spatial *all, const Slot *slots, Lanes fields[4]) {
    const Lanes *const p = (const Lanes *)&all[slots[0]];
    const Lanes *const q = (const Lanes *)&all[slots[1]];
    fields[0] = (Lanes){p[0][0], q[0][0]};
    fields[1] = (Lanes){p[0][1], q[0][1]};
    fields[2] = (Lanes){p[1][0], q[1][0]};
    fields[3] = (Lanes){p[1][1], q[1][1]};
}

KERNEL_PART void lanes_scatter(Spatial *all, const Slot *slots, const Lanes fields[4]) {
    Lanes *const p = (Lanes *)&all[slots[0]];
    Lanes *const q = (Lanes *)&all[slots[1]];
    p[0] = (Lanes){fields[0][0], fields[1][0]};
    p[1] = (Lanes){fields[2][0], fields[3][0]};
    q[0] = (Lanes){fields[0][1], fields[1][1]};
    q[1] = (Lanes){fields[2][1], fields[3][1]};
}

#include "template.h"
