/* A finished lane's figures, as a plain value that outlives its sim. */
#ifndef TICKLAB_SIM_SUMMARY_H
#define TICKLAB_SIM_SUMMARY_H

#include "ticklab/sim/sim.h"

typedef enum {
    SUMMARY_TICKS,
    SUMMARY_FRAMES,
    SUMMARY_GAME_TIME,
    SUMMARY_REAL_TIME,
    SUMMARY_CAP_HITS,
    SUMMARY_DROPPED,
    SUMMARY_BODIES,
    SUMMARY_ENERGY_START,
    SUMMARY_ENERGY,
    SUMMARY_MOMENTUM_X,
    SUMMARY_MOMENTUM_Y,
    SUMMARY_ANGULAR_MOMENTUM,
    SUMMARY_PHYSICS,
    SUMMARY_PASSED,
    SUMMARY_FAILED,
    SUMMARY_SKIPPED,
    SUMMARY_STALLS,
    SUMMARY_ROLLBACKS,
    SUMMARY_ROLLBACK_DEPTH,
    SUMMARY_DESYNC_TICK,
    SUMMARY_NUMBER_COUNT
} SummaryNumber;

typedef struct {
    double numbers[SUMMARY_NUMBER_COUNT];
    bool blown_up;
    bool has_match; /* any lane of the run is a peer, or has a sync test */
    double pace;
    NumberText hash;
    double readouts[MAX_READOUTS];          /* NaN where there is none */
    NumberText readout_texts[MAX_READOUTS]; /* as readout_text gives them */
} Summary;

Summary sim_summary(const Sim *sim, int index);
/* Its name in the printed summary and in JSON. */
const char *summary_number_name(SummaryNumber number);

#endif
