#include "partition.h"

#include "physics/tuning.h"
#include "ticklab/base/vec.h"

static int widest_axis(const Spot *spots, size_t count) {
    Vec2 low = {HUGE_VAL, HUGE_VAL};
    Vec2 high = {-HUGE_VAL, -HUGE_VAL};
    const size_t stride = (count / SPREAD_SAMPLES) | 1;
    for (size_t i = 0; i < count; i += stride) {
        low = (Vec2){min_of(low.x, spots[i].at[0]), min_of(low.y, spots[i].at[1])};
        high = (Vec2){max_of(high.x, spots[i].at[0]), max_of(high.y, spots[i].at[1])};
    }
    return high.y - low.y > high.x - low.x;
}

/* Moves the spots below `limit` to the front and returns how many they are. It has no branch on
 * the data, which a processor could not foresee. */
static size_t gather_below(Spot *spots, size_t count, int axis, double limit) {
    size_t below = 0;
    for (size_t i = 0; i < count; i++) {
        const Spot spot = spots[i];
        spots[i] = spots[below];
        spots[below] = spot;
        below += spot.at[axis] < limit;
    }
    return below;
}

static double median_of(double a, double b, double c) {
    return clamp(c, min_of(a, b), max_of(a, b));
}

void partition_spots(Spot *spots, size_t count, size_t rank) {
    const int axis = widest_axis(spots, count);
    while (rank > 0 && rank < count) {
        const double pivot = median_of(spots[count / 4].at[axis], spots[rank].at[axis],
                                       spots[count - 1 - count / 4].at[axis]);
        size_t split = gather_below(spots, count, axis, pivot);
        if (split == 0) {
            /* The pivot is the least, so set aside all that equal it. */
            split = gather_below(spots, count, axis, nextafter(pivot, HUGE_VAL));
            if (split >= rank) {
                return;
            }
        }
        if (rank < split) {
            count = split;
        } else {
            spots += split;
            count -= split;
            rank -= split;
        }
    }
}
