/* The kernels that move bodies: a part of template.h. Here the lanes are the fields of one
 * Spatial. */

#define FIELDS(spatial) (*(Lanes *)((double *)&(spatial) + lane))

/* What the contacts did to a body in the last substep is known without going through them. */
KERNEL void accelerate(Scratch *scratch, double h, bool again) {
    const Spatial repeated = {again, again, again, {0}};
    const IndexList movers = scratch->movers;
    Spatial *const vels = scratch->vel;
    Flight *const flights = scratch->flights;
    for (size_t i = 0; i < movers.count; i++) {
        Spatial *const vel = &vels[movers.items[i]];
        Flight *const flight = &flights[movers.items[i]];
        for (int lane = 0; lane < BATCH_WIDTH; lane += LANES) {
            const Lanes kick = FIELDS(flight->accel) * lanes_of(h);
            const LaneMask kept =
                (LaneMask)(*(const Lanes *)((const double *)&repeated + lane) > lanes_of(0));
            const Lanes pressed =
                (Lanes)((LaneMask)(FIELDS(*vel) - FIELDS(flight->unpressed)) & kept);
            const Lanes unpressed = FIELDS(*vel) + kick;
            FIELDS(flight->unpressed) = unpressed;
            FIELDS(flight->lag) = kick * lanes_of(0.5);
            FIELDS(*vel) = unpressed + pressed;
        }
    }
}

/* A body that contacts only steer or brake follows a parabola, like a free one. If they have
 * stopped a blow, it goes straight at the velocity that the solver allowed. */
KERNEL_PART bool keeps_to_parabola(const Flight *flight, const Spatial *vel) {
    const double x = flight->lag.x + (vel->x - flight->unpressed.x) * 0.5;
    const double y = flight->lag.y + (vel->y - flight->unpressed.y) * 0.5;
    return x * x + y * y <=
           1.01 * (flight->lag.x * flight->lag.x + flight->lag.y * flight->lag.y) + 1e-24;
}

KERNEL void move(Scratch *scratch, double h, double elapsed) {
    const IndexList movers = scratch->movers;
    Spatial *const vels = scratch->vel;
    Spatial *const places = scratch->place;
    Flight *const flights = scratch->flights;
    for (size_t i = 0; i < movers.count; i++) {
        const Slot slot = movers.items[i];
        Flight *const flight = &flights[slot];
        const Lanes share = lanes_of(keeps_to_parabola(flight, &vels[slot]));
        Spatial stray;
        for (int lane = 0; lane < BATCH_WIDTH; lane += LANES) {
            const Lanes vel = FIELDS(vels[slot]);
            const Lanes lag =
                (FIELDS(flight->lag) + (vel - FIELDS(flight->unpressed)) * lanes_of(0.5)) * share;
            const Lanes place = FIELDS(places[slot]) + (vel - lag) * lanes_of(h);
            const Lanes off =
                place - (FIELDS(flight->origin) + FIELDS(flight->course) * lanes_of(elapsed));
            FIELDS(flight->lag) = lag;
            FIELDS(places[slot]) = place;
            FIELDS(stray) = lanes_max(off, -off);
        }
        if (flight_strays(flight, stray)) {
            impacts_set_loose(scratch, slot);
        }
    }
}
