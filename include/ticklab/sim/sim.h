/* A scene as it runs: up to four lanes on one timeline, and what is measured of them. Time and
 * input come in through this one door, so a headless run and an interactive one are the same code.
 * It calls nobody back: each sim_advance does a little, and returns what happened. */
#ifndef TICKLAB_SIM_SIM_H
#define TICKLAB_SIM_SIM_H

#include "ticklab/guest/guest.h"
#include "ticklab/measure/checks.h"
#include "ticklab/measure/logs.h"
#include "ticklab/measure/readouts.h"
#include "ticklab/sim/ending.h"

typedef struct {
    LaneOptions lanes; /* its history is shared among them */
    bool observed;     /* keep the readouts up to date, and note failed checks as events */
    RunRequest request;
    size_t max_backlog;        /* of the user's commands, while time stands still; 0: no limit */
    Logs *logs;                /* may be NULL */
    const char *guest_command; /* for the lane that the scene has for it, if it has one */
    CheckPolicy checks;
} SimOptions;

/* How far the user has taken the run from what the scene says. */
typedef enum {
    HANDS_OFF,     /* its checks should hold */
    HANDS_PACED,   /* paused, stepped, rewound or restarted: its true values still hold */
    HANDS_CHANGED, /* a change to the world or a setting is in force */
} Handling;

typedef enum { EVENT_NOTICE, EVENT_OVERLOAD, EVENT_FAILURE } EventKind;

enum { EVENTS_KEPT = 64, EVENT_TEXT_BYTES = 240 };

typedef struct {
    size_t number; /* from 0 */
    RealTime time; /* of the run */
    int lane;      /* or EVERY_LANE */
    EventKind kind;
    char text[EVENT_TEXT_BYTES];
} Event;

/* Something that the run was asked to do and did not. It fails the run, as a check does. */
typedef struct {
    int64_t tick;
    uint32_t line; /* in the scene, or 0 */
    char text[EVENT_TEXT_BYTES];
} Omission;

/* What is kept about a lane, beside it. */
typedef struct {
    Ending ending;
    bool has_quit_early;          /* before a stated end */
    ARRAY_OF(Omission) omissions; /* the first few, in the order of their ticks */
    Checks checks;
    Readouts readouts;
    int64_t branches; /* the lane's count of them, when the measures last caught up */
    int64_t overloads_told;
    RealTime last_told;
} Measures;

typedef struct {
    Scene *scene;
    SimOptions options;
    Lane lanes[MAX_LANES];
    Measures measures[MAX_LANES];
    int lane_count;
    Guest *guest; /* or NULL */
    Stepper guest_stepper;
    size_t remarks_told;
    RealTime now; /* of the run */
    Handling handling;
    bool is_recording;
    bool is_edited; /* the scene no longer starts as it was written */
    bool abandoned;
    Diagnostics reports; /* for standard error */
    Event events[EVENTS_KEPT];
    size_t event_count;
} Sim;

/* `scene` must outlive the sim. */
Sim *sim_create(Scene *scene, const SimOptions *options);
void sim_destroy(Sim *sim);

/* advance.c */

typedef struct {
    LaneNews kind; /* LANE_WAITS: every frame that ends in time has run */
    Lane *lane;
    const Cue *cue;
} SimNews;

/* Works towards the time `until` of the run, and returns after at most one tick. */
SimNews sim_advance(Sim *sim, RealTime until);
/* When the lane's next frame ends. On the real clock, one that may end does so `now`. */
RealTime sim_frame_end(const Lane *lane, RealTime now);
/* Whether it has reached the end of its run, other than by --seconds. */
bool sim_has_done_enough(const Sim *sim, const Lane *lane);
bool sim_is_over(const Sim *sim);
/* Whether no lane will move until it gets input. */
bool sim_is_still(const Sim *sim);
/* Whether a lane that is watched is still on its way to a saved moment. */
bool sim_is_resuming(const Sim *sim);
/* Ends the lanes that still run: last rows are logged and `end` checks are made. */
void sim_finish(Sim *sim);
/* When memory has run out, perhaps within a step: gives back what it can. The only call allowed
 * after this is sim_write_recording, which then ends at the last hash in the journal. */
void sim_abandon(Sim *sim);

/* input.c and moves.c. `to` is a lane's index, or EVERY_LANE. */

/* The user's. `continues` makes it part of the same gesture as the command before, for undo. */
void sim_command(Sim *sim, int to, const Command *command, bool continues);
/* The user's key: one with ACTION_FOR_LANES, or one for sim_move. */
void sim_press(Sim *sim, int to, Action action);
/* For an arrow key: when it was pressed, which is where its lag counts from. */
void sim_time_press(Sim *sim, int to, RealTime now);
/* For a key with ACTION_CUTS_WAIT: ends a frame that is running, and a step-cost wait at `now`. */
void sim_cut_short(Sim *sim, int to, RealTime now);
/* A restart, a rewind or an undo, at once. The other lanes follow the game time of `to`. */
void sim_move(Sim *sim, int to, Action action);
/* A restart that stays paused, with the bodies, links and gravity that the scene has now. */
void sim_stop_at_start(Sim *sim, bool is_edited);

static inline bool sim_addresses(int to, const Lane *lane) {
    return lane->phase != LANE_FINISHED && (to == EVERY_LANE || to == lane->index);
}

/* The index of the lane that stands for those addressed. */
static inline int sim_leader(int to) {
    return to == EVERY_LANE ? 0 : to;
}

/* events.c. Age 0 is the newest; NULL past the oldest that is kept. */
const Event *sim_event(const Sim *sim, size_t age);
void sim_note_event(Sim *sim, int lane, EventKind kind, const char *format, ...) PRINTF_LIKE(4);
void sim_note_omission(Sim *sim, const Lane *lane, uint32_t line, const char *format, ...)
    PRINTF_LIKE(4);

#endif
