/* The kernels four elements wide. Only these functions use AVX2, so the program runs without it. */
#include "batches.h"

#ifdef __x86_64__
#include <immintrin.h>

#define KERNEL static __attribute__((target("avx2")))
#define KERNEL_PART HOT __attribute__((target("avx2")))

enum { SIMD_WIDTH = 4 };
typedef double Wide __attribute__((vector_size(32), aligned(8), may_alias));
typedef int64_t WideMask __attribute__((vector_size(32)));

KERNEL_PART Wide wide_of(double value) {
    return _mm256_set1_pd(value);
}

KERNEL_PART Wide wide_max(Wide a, Wide b) {
    return _mm256_max_pd(a, b);
}

KERNEL_PART Wide wide_min(Wide a, Wide b) {
    return _mm256_min_pd(a, b);
}

KERNEL_PART Wide wide_pick(WideMask first, Wide a, Wide b) {
    return _mm256_blendv_pd(b, a, (Wide)first);
}

KERNEL_PART Wide wide_sqrt(Wide a) {
    return _mm256_sqrt_pd(a);
}

/* Half of the transposing is done by loading and storing halves, which costs less than shuffles
 * across the middle of a register. */
KERNEL_PART void wide_gather(const Spatial *all, const SpatialOffset *offsets, Wide fields[4]) {
    const Spatial *from[SIMD_WIDTH];
#pragma GCC unroll 4
    for (int i = 0; i < SIMD_WIDTH; i++) {
        from[i] = (const Spatial *)((const char *)all + offsets[i]);
    }
    const Wide even_xy = _mm256_loadu2_m128d(&from[2]->x, &from[0]->x);
    const Wide odd_xy = _mm256_loadu2_m128d(&from[3]->x, &from[1]->x);
    const Wide even_rest = _mm256_loadu2_m128d(&from[2]->angle, &from[0]->angle);
    const Wide odd_rest = _mm256_loadu2_m128d(&from[3]->angle, &from[1]->angle);
    fields[0] = _mm256_unpacklo_pd(even_xy, odd_xy);
    fields[1] = _mm256_unpackhi_pd(even_xy, odd_xy);
    fields[2] = _mm256_unpacklo_pd(even_rest, odd_rest);
    fields[3] = _mm256_unpackhi_pd(even_rest, odd_rest);
}

KERNEL_PART void wide_scatter(Spatial *all, const SpatialOffset *offsets, const Wide fields[4]) {
    Spatial *to[SIMD_WIDTH];
#pragma GCC unroll 4
    for (int i = 0; i < SIMD_WIDTH; i++) {
        to[i] = (Spatial *)((char *)all + offsets[i]);
    }
    _mm256_storeu2_m128d(&to[2]->x, &to[0]->x, _mm256_unpacklo_pd(fields[0], fields[1]));
    _mm256_storeu2_m128d(&to[3]->x, &to[1]->x, _mm256_unpackhi_pd(fields[0], fields[1]));
    _mm256_storeu2_m128d(&to[2]->angle, &to[0]->angle, _mm256_unpacklo_pd(fields[2], fields[3]));
    _mm256_storeu2_m128d(&to[3]->angle, &to[1]->angle, _mm256_unpackhi_pd(fields[2], fields[3]));
}

#include "template.h"

const Kernels avx2_kernels = KERNEL_SET("avx2", &solver_kernels);
const Kernels avx512_kernels = KERNEL_SET("avx512", &avx512_solver_kernels);
#endif
