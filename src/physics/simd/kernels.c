/* Chooses the set of kernels for this processor. */
#include "batches.h"

static const Kernels *chosen;

const Kernels *kernels_available(size_t index) {
#ifdef __x86_64__
    if (index == 1 && __builtin_cpu_supports("avx2")) {
        return &avx2_kernels;
    }
    if (index == 2 && __builtin_cpu_supports("avx512f")) {
        return &avx512_kernels;
    }
#endif
    return index == 0 ? &portable_kernels : NULL;
}

const Kernels *kernels_in_use(void) {
    for (size_t index = 0; !chosen; index++) {
        chosen = kernels_available(index + 1) ? NULL : kernels_available(index);
    }
    return chosen;
}

void kernels_force(const Kernels *kernels) {
    chosen = kernels;
}
