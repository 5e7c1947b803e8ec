/* A finished lane's figures. */
#ifndef APP_SUMMARY_H
#define APP_SUMMARY_H

#include "ticklab/measure/compare.h"
#include "ticklab/sim/sim.h"

/* `agreement` is NULL without a comparison. */
void summary_write_json(Text *out, const Lane *lane, const Measures *measures,
                        const Agreement *agreement);
void summary_write_text(Text *out, const Lane *lane, const Measures *measures,
                        const Agreement *agreement);

#endif
