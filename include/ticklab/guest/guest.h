/* A guest is someone else's program that acts as a game loop. For each frame we send it a line with
 * the time and the timescale, and it answers with `update DT` lines and one `render ALPHA` line.
 * It may also report values, and ask to be told which buttons are down. Any other line that it
 * writes is called a remark. Only guest_await blocks for long, whatever the program does. */
#ifndef TICKLAB_GUEST_GUEST_H
#define TICKLAB_GUEST_GUEST_H

#include "ticklab/base/text.h"
#include "ticklab/loop/loop.h"

/* A step this close to the lane's dt is taken to be that dt, printed with few digits. */
#define GUEST_DT_TOLERANCE 1e-6

enum { MAX_REPORTED_VALUES = 1000 };

typedef struct Guest Guest;

/* What the program is told about one frame. */
typedef struct {
    RealTime now;
    double scale;
    uint32_t buttons; /* those that are down: bits 0 to 4 are left, right, up, down and fire */
} GuestFrame;

/* Returns other than 0 once the work should stop, as after Ctrl-C. */
typedef int Interruption(void);

/* `command` must outlive it. Nothing runs until guest_start. */
Guest *guest_create(const char *command);
/* Makes a `value` line without a name and a number a failure. Otherwise it is a remark, since a
 * program may start a sentence of its own with that word. */
void guest_expect_values(Guest *guest);
/* NULL is allowed. */
void guest_destroy(Guest *guest);

/* Starts or restarts the program, and sends it the clock's first reading. */
void guest_start(Guest *guest, RealTime now, double scale);
/* Queues a frame. Its line is sent once the previous one has been answered. */
void guest_ask(Guest *guest, GuestFrame frame);
/* Sends and reads lines for about 10 ms at most. Returns STEPPER_READY once every line has been
 * answered. */
StepperState guest_wait(Guest *guest);
/* Waits until every line has been answered. Returns false after a failure or an interruption. */
bool guest_await(Guest *guest, Interruption *interruption);
/* Closes the program's input, gives it a moment to exit, and kills it. Its last output may still
 * break the protocol. */
void guest_stop(Guest *guest);

/* Takes the oldest step that the program has asked for, in seconds and above 0. Returns false if
 * there is none. */
bool guest_take_step(Guest *guest, double *dt);
double guest_alpha(const Guest *guest);
const GuestReport *guest_report(const Guest *guest);
/* Takes the oldest of the last few remarks, or returns NULL. The string lasts until the guest is
 * next used. */
const char *guest_take_remark(Guest *guest);
/* Takes all of those, and adds them as indented lines that can follow a message. */
void guest_quote_remarks(Guest *guest, Text *out);
/* NULL, or what it did wrong and where, in words that can follow "the program". */
const char *guest_failure(const Guest *guest);

/* The guest as a lane's loop. */
Stepper guest_stepper(Guest *guest);

#endif
