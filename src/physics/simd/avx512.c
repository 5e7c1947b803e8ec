/* The kernels of the soft solver, eight elements wide. The others would gain little, and are those
 * of AVX2. */
#include "batches.h"

#ifdef __x86_64__
#include <immintrin.h>

#define KERNEL static __attribute__((target("avx512f")))
#define KERNEL_PART HOT __attribute__((target("avx512f")))

enum { SIMD_WIDTH = 8 };
typedef double Wide __attribute__((vector_size(64), aligned(8), may_alias));
typedef int64_t WideMask __attribute__((vector_size(64)));

KERNEL_PART Wide wide_of(double value) {
    return _mm512_set1_pd(value);
}

KERNEL_PART Wide wide_max(Wide a, Wide b) {
    return _mm512_max_pd(a, b);
}

KERNEL_PART Wide wide_min(Wide a, Wide b) {
    return _mm512_min_pd(a, b);
}

KERNEL_PART Wide wide_pick(WideMask first, Wide a, Wide b) {
    return (Wide)((first & (WideMask)a) | (~first & (WideMask)b));
}

KERNEL_PART Wide wide_sqrt(Wide a) {
    return _mm512_sqrt_pd(a);
}

/* Of the four by four matrix in each half. */
KERNEL_PART void transpose(const Wide in[4], Wide out[4]) {
    const __m512i firsts = _mm512_setr_epi64(0, 1, 8, 9, 4, 5, 12, 13);
    const __m512i seconds = _mm512_setr_epi64(2, 3, 10, 11, 6, 7, 14, 15);
    const Wide even[2] = {_mm512_unpacklo_pd(in[0], in[1]), _mm512_unpacklo_pd(in[2], in[3])};
    const Wide odd[2] = {_mm512_unpackhi_pd(in[0], in[1]), _mm512_unpackhi_pd(in[2], in[3])};
    out[0] = _mm512_permutex2var_pd(even[0], firsts, even[1]);
    out[1] = _mm512_permutex2var_pd(odd[0], firsts, odd[1]);
    out[2] = _mm512_permutex2var_pd(even[0], seconds, even[1]);
    out[3] = _mm512_permutex2var_pd(odd[0], seconds, odd[1]);
}

KERNEL_PART void wide_gather(const Spatial *all, const SpatialOffset *offsets, Wide fields[4]) {
    Wide rows[4];
#pragma GCC unroll 4
    for (int i = 0; i < QUAD; i++) {
        const __m256d low = _mm256_loadu_pd((const double *)((const char *)all + offsets[i]));
        const __m256d high =
            _mm256_loadu_pd((const double *)((const char *)all + offsets[QUAD + i]));
        rows[i] = _mm512_insertf64x4(_mm512_castpd256_pd512(low), high, 1);
    }
    transpose(rows, fields);
}

KERNEL_PART void wide_scatter(Spatial *all, const SpatialOffset *offsets, const Wide fields[4]) {
    Wide rows[4];
    transpose(fields, rows);
#pragma GCC unroll 4
    for (int i = 0; i < QUAD; i++) {
        _mm256_storeu_pd((double *)((char *)all + offsets[i]), _mm512_castpd512_pd256(rows[i]));
        _mm256_storeu_pd((double *)((char *)all + offsets[QUAD + i]),
                         _mm512_extractf64x4_pd(rows[i], 1));
    }
}

#include "template_ends.h"
/* This needs that one. */
#include "template_contacts.h"
#include "template_joints.h"

const SolverKernels avx512_solver_kernels = SOLVER_KERNELS;
#endif
