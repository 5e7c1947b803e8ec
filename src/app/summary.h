/* A finished lane's figures, as JSON and for people. */
#ifndef APP_SUMMARY_H
#define APP_SUMMARY_H

#include "ticklab/measure/compare.h"
#include "ticklab/sweep/sweep.h"

/* `agreement` is NULL without a comparison, and `point` without a sweep. */
void summary_write_json(Text *out, const Sim *sim, int lane, const Agreement *agreement,
                        const SweepPoint *point);
void summary_write_text(Text *out, const Sim *sim, int lane, const Agreement *agreement);

#endif
