/* A guest is someone else's program that acts as a game loop. For each frame we send it a line with
 * the time and the timescale, and it answers with `update DT` lines and one `render ALPHA` line.
 * Any other line that it writes is called a remark. No function here blocks for long, whatever the
 * program does. */
#ifndef TICKLAB_GUEST_GUEST_H
#define TICKLAB_GUEST_GUEST_H

#include "ticklab/base/text.h"
#include "ticklab/loop/loop.h"

/* A step this close to the lane's dt is taken to be that dt, printed with few digits. */
#define GUEST_DT_TOLERANCE 1e-6

typedef struct Guest Guest;

/* `command` must outlive it. Nothing runs until guest_start. */
Guest *guest_create(const char *command);
/* NULL is allowed. */
void guest_destroy(Guest *guest);

/* Starts or restarts the program, and sends it the clock's first reading. */
void guest_start(Guest *guest, RealTime now, double scale);
/* Queues a frame. Its line is sent once the previous one has been answered. */
void guest_ask(Guest *guest, RealTime now, double scale);
/* Sends and reads lines for about 10 ms at most. Returns STEPPER_READY once every line has been
 * answered. */
StepperState guest_wait(Guest *guest);
/* Closes the program's input, gives it a moment to exit, and kills it. Its last output may still
 * break the protocol. */
void guest_stop(Guest *guest);

/* Takes the oldest step that the program has asked for, in seconds and above 0. Returns false if
 * there is none. */
bool guest_take_step(Guest *guest, double *dt);
double guest_alpha(const Guest *guest);
/* Takes the oldest of the last few remarks, or returns NULL. The string lasts until the guest is
 * next used. */
const char *guest_take_remark(Guest *guest);
/* NULL, or what it did wrong and where, in words that can follow "the program". */
const char *guest_failure(const Guest *guest);

/* The guest as a lane's loop. */
Stepper guest_stepper(Guest *guest);

#endif
