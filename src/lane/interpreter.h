/* The stack machine that runs a rule or an expression. It has no jump backwards, so it always ends.
 */
#ifndef LANE_INTERPRETER_H
#define LANE_INTERPRETER_H

#include "ticklab/lane/lane.h"

/* One call of a lane's rules. */
typedef struct {
    Lane *lane;
    Callback callback;
    double dt;
    ButtonSet buttons; /* those that were pressed */
} Call;

/* Does nothing if a body or a motor that it names is not there. Returns false, and goes no further,
 * at a value that is not finite or too large for a body. */
bool interpret(const Call *call, const Code *code);

#endif
