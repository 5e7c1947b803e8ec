/* The kernels for attraction: a part of template.h. */

/* From mass i to those from j on. */
typedef struct {
    Wide x, y;
    Wide inverse; /* one over the softened distance; 0 from mass i on, and at no distance */
} Separation;

KERNEL_PART Separation separation(const Masses *masses, size_t i, size_t j) {
    static const double counting[QUAD] = {0, 1, 2, 3};
    const Wide x = *(const Wide *)&masses->x[j] - wide_of(masses->x[i]);
    const Wide y = *(const Wide *)&masses->y[j] - wide_of(masses->y[i]);
    Wide inverse = wide_inverse(wide_sqrt(x * x + y * y + wide_of(masses->softening)));
    if (j + SIMD_WIDTH > i) {
        const WideMask before =
            (WideMask)(*(const Wide *)counting < wide_of((double)i - (double)j));
        inverse = (Wide)(before & (WideMask)inverse);
    }
    return (Separation){x, y, inverse};
}

KERNEL_PART double sum_parts(const double parts[QUAD]) {
    return (parts[0] + parts[1]) + (parts[2] + parts[3]);
}

KERNEL void sum_pulls(const Masses *all) {
    const Masses masses = *all;
    for (size_t i = 0; i < masses.count; i++) {
        masses.pull_x[i] = masses.pull_y[i] = 0;
    }
    for (size_t i = masses.first_dynamic; i < masses.count; i++) {
        double sum_x[QUAD];
        double sum_y[QUAD];
        for (size_t elem = 0; elem < QUAD; elem += SIMD_WIDTH) {
            Wide x = wide_of(0);
            Wide y = wide_of(0);
            for (size_t j = elem; j < i; j += QUAD) {
                const Separation to = separation(&masses, i, j);
                const Wide cubed = to.inverse * to.inverse * to.inverse;
                x += to.x * cubed * *(const Wide *)&masses.mass[j];
                y += to.y * cubed * *(const Wide *)&masses.mass[j];
                *(Wide *)&masses.pull_x[j] -= to.x * cubed * wide_of(masses.mass[i]);
                *(Wide *)&masses.pull_y[j] -= to.y * cubed * wide_of(masses.mass[i]);
            }
            COLUMN(sum_x) = x;
            COLUMN(sum_y) = y;
        }
        masses.pull_x[i] = sum_parts(sum_x);
        masses.pull_y[i] = sum_parts(sum_y);
    }
}

KERNEL double sum_binding(const Masses *masses) {
    double binding = 0;
    for (size_t i = masses->first_dynamic; i < masses->count; i++) {
        double parts[QUAD];
        for (size_t elem = 0; elem < QUAD; elem += SIMD_WIDTH) {
            Wide sum = wide_of(0);
            for (size_t j = elem; j < i; j += QUAD) {
                sum += separation(masses, i, j).inverse * *(const Wide *)&masses->mass[j];
            }
            COLUMN(parts) = sum;
        }
        binding += masses->mass[i] * sum_parts(parts);
    }
    return binding;
}
