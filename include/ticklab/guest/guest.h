/* Someone else's loop: a program that is told the time, line by line, and answers with its steps.
 * Whatever it does, no call here waits for more than a moment. */
#ifndef TICKLAB_GUEST_GUEST_H
#define TICKLAB_GUEST_GUEST_H

#include "ticklab/base/text.h"
#include "ticklab/loop/loop.h"

/* A step this near to a fixed dt is that dt, printed with few digits. */
#define GUEST_DT_TOLERANCE 1e-6

typedef struct Guest Guest;

/* `command` must outlive it. Nothing runs until guest_start. */
Guest *guest_create(const char *command);
/* NULL is allowed. */
void guest_destroy(Guest *guest);

/* Starts the program afresh, with the clock at the start. */
void guest_start(Guest *guest, RealTime now, double scale);
/* Gives it a frame. The line goes out once the one before has been answered. */
void guest_ask(Guest *guest, RealTime now, double scale);
/* It is ready when every line has been answered. */
StepperState guest_wait(Guest *guest);
/* Ends its input, gives it a moment to go, and kills it. It may turn out broken even now. */
void guest_stop(Guest *guest);

/* The oldest step that it has asked for and that is not taken yet, in seconds and above 0. */
bool guest_take_step(Guest *guest, double *dt);
double guest_alpha(const Guest *guest);
/* The oldest of its last few other lines, or NULL. It lasts until the guest is next used. */
const char *guest_take_remark(Guest *guest);
/* NULL, or what it did wrong and where, in words that can follow "the program". */
const char *guest_failure(const Guest *guest);

/* The guest as a lane's loop. */
Stepper guest_stepper(Guest *guest);

#endif
