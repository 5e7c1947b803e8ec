/* The kernels for attraction: a part of template.h. */

/* From mass i to those from j on. */
typedef struct {
    Lanes x, y;
    Lanes inverse; /* one over the softened distance; 0 from mass i on, and at no distance */
} Separation;

KERNEL_PART Separation separation(const Masses *masses, size_t i, size_t j) {
    static const double counting[BATCH_WIDTH] = {0, 1, 2, 3};
    const Lanes x = *(const Lanes *)&masses->x[j] - lanes_of(masses->x[i]);
    const Lanes y = *(const Lanes *)&masses->y[j] - lanes_of(masses->y[i]);
    Lanes inverse = inverse_or_zero(lanes_sqrt(x * x + y * y + lanes_of(masses->softening)));
    if (j + LANES > i) {
        const LaneMask before =
            (LaneMask)(*(const Lanes *)counting < lanes_of((double)i - (double)j));
        inverse = (Lanes)(before & (LaneMask)inverse);
    }
    return (Separation){x, y, inverse};
}

KERNEL_PART double sum_parts(const BatchColumn parts) {
    return (parts[0] + parts[1]) + (parts[2] + parts[3]);
}

KERNEL void sum_pulls(const Masses *all) {
    const Masses masses = *all;
    for (size_t i = 0; i < masses.count; i++) {
        masses.pull_x[i] = masses.pull_y[i] = 0;
    }
    for (size_t i = masses.first_dynamic; i < masses.count; i++) {
        BatchColumn sum_x;
        BatchColumn sum_y;
        for (size_t lane = 0; lane < BATCH_WIDTH; lane += LANES) {
            Lanes x = lanes_of(0);
            Lanes y = lanes_of(0);
            for (size_t j = lane; j < i; j += BATCH_WIDTH) {
                const Separation to = separation(&masses, i, j);
                const Lanes cubed = to.inverse * to.inverse * to.inverse;
                x += to.x * cubed * *(const Lanes *)&masses.mass[j];
                y += to.y * cubed * *(const Lanes *)&masses.mass[j];
                *(Lanes *)&masses.pull_x[j] -= to.x * cubed * lanes_of(masses.mass[i]);
                *(Lanes *)&masses.pull_y[j] -= to.y * cubed * lanes_of(masses.mass[i]);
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
        BatchColumn parts;
        for (size_t lane = 0; lane < BATCH_WIDTH; lane += LANES) {
            Lanes sum = lanes_of(0);
            for (size_t j = lane; j < i; j += BATCH_WIDTH) {
                sum += separation(masses, i, j).inverse * *(const Lanes *)&masses->mass[j];
            }
            COLUMN(parts) = sum;
        }
        binding += masses->mass[i] * sum_parts(parts);
    }
    return binding;
}
