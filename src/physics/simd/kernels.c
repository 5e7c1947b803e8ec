#include "kernels.h"

static const Kernels *forced;

const Kernels *kernels_available(size_t index) {
#ifdef __x86_64__
    if (index == 1 && __builtin_cpu_supports("avx2")) {
        return &avx2_kernels;
    }
#endif
    return index == 0 ? &portable_kernels : NULL;
}

const Kernels *kernels_in_use(void) {
    if (forced) {
        return forced;
    }
    const Kernels *const wide = kernels_available(1);
    return wide ? wide : &portable_kernels;
}

void kernels_force(const Kernels *kernels) {
    forced = kernels;
}
