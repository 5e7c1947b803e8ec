/* A sim is a scene as it runs: up to four lanes on one timeline, with what is measured of them, the
 * playback clock and the editor. It knows of no viewer, so any number can watch it, or none. Time
 * comes in through sim_advance, and input through a Controller (controller.h). */
#ifndef TICKLAB_SIM_SIM_H
#define TICKLAB_SIM_SIM_H

#include "ticklab/guest/guest.h"
#include "ticklab/measure/logs.h"
#include "ticklab/measure/measurements.h"
#include "ticklab/scene/edit.h"
#include "ticklab/sim/ending.h"
#include "ticklab/sim/telemetry.h"

typedef struct {
    LaneOptions lanes; /* its history is shared among them */
    bool observed;     /* it will be drawn: keep telemetry and readouts, and note failed checks as
                          events */
    RunRequest request;
    size_t max_backlog;        /* of the user's commands, while time stands still; 0: no limit */
    Logs *logs;                /* may be NULL */
    const char *guest_command; /* for the lane that the scene has for it, if it has one */
    CheckPolicy checks;
    int32_t max_built;   /* the most bodies, and the most links, that tools may make */
    size_t editor_bytes; /* for undoing edits */
} SimOptions;

/* How far the user has taken the run from what the scene says. */
typedef enum {
    RUN_UNTOUCHED,         /* its checks should hold */
    RUN_PAUSED_OR_REWOUND, /* or stepped, or restarted: its true values still hold */
    RUN_CHANGED,           /* a change to the world or a setting is in force */
} Interference;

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
    Measurements measurements;
    Telemetry *telemetry; /* NULL unless the sim is `observed` */
    int64_t branches;     /* the lane's count of them, when the measures last caught up */
    int64_t overloads_told;
    RealTime last_told;
} Measures;

/* How the real clock becomes the sim's time, and how far a lesson has been told. */
typedef struct {
    RealTime slipped;              /* the clock less the sim's time */
    RealTime until;                /* what the sim is working towards */
    bool held;                     /* the sim is given no time: this is a lesson's pause */
    bool has_stopped;              /* at the scene's `stop` */
    int ticks_asked, frames_asked; /* single steps, while it is held */
    int stepped_lane;              /* whose ticks and frames those are */
    bool is_stepping;
    bool is_led; /* a lesson's answer waits for a key; see lesson.h */
    int steps_told;
} Playback;

/* A change that was made in mid-run, and that will become an edit at the next restart. */
typedef struct {
    Command command;
    int64_t tick;
    Pose ends[2]; /* of a link's bodies, at that tick */
} Carried;

/* What the user has built. */
typedef struct {
    bool is_on; /* the tools change how the scene starts, and a restart keeps what they did */
    Editor *editor;
    uint64_t
        shown_version; /* the editor's, when the lanes last started: 0 is the scene as written */
    uint64_t saved_version;
    ARRAY_OF(Carried) carried;
    size_t saved_carried;
    Vec2 last_gravity; /* to go back to when it is switched on again */
    bool has_added;    /* something in mid-run, since the last restart */
    bool would_lose;   /* a restart would drop some of that, and it has not been saved */
    int32_t parts_added;
} Construction;

typedef enum {
    BUILDING_OFF,
    BUILDING_AT_START, /* the tools change how the scene starts */
    BUILDING_RUNS,
} Building;

typedef struct {
    const Scene *scene;
    SimOptions options;
    Lane lanes[MAX_LANES];
    Measures measures[MAX_LANES];
    int lane_count;
    Guest *guest; /* or NULL */
    Stepper guest_stepper;
    size_t remarks_told;
    RealTime now; /* of the run */
    Playback playback;
    Construction construction;
    Interference interference;
    int64_t restarts;
    bool is_recording;
    bool abandoned;
    Diagnostics reports; /* for standard error */
    Event events[EVENTS_KEPT];
    size_t event_count;
} Sim;

/* `scene` must outlive the sim. */
Sim *sim_create(Scene *scene, const SimOptions *options);
void sim_destroy(Sim *sim);

/* playback.c and advance.c */

typedef struct {
    LaneNews kind; /* LANE_WAITS: every frame that ends in time has run */
    const Lane *lane;
    const Cue *cue;
} SimNews;

/* Works towards that reading of the clock, which is 0 when the sim is created. It returns after at
 * most one tick, with what happened, which the caller passes on to each viewer. */
SimNews sim_advance(Sim *sim, RealTime clock);
/* The reading of the clock at which a waiting lane's frame ends, or END_OF_TIME. A lane on the real
 * clock that is not waiting wants a frame whenever the caller is ready, and is left out. */
RealTime sim_next_due(const Sim *sim);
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

/* construction.c */

Building sim_building(const Sim *sim);
/* Whether a restart goes to the start of a construction, and so keeps what has been built. */
bool sim_restart_keeps_work(const Sim *sim);
bool sim_has_unsaved_edits(const Sim *sim);
/* After a file has been saved. A saved moment does not have the edits as a scene to build on. */
void sim_note_saved(Sim *sim, bool has_the_start);

/* By the lane's own pause, or because the whole sim is held. */
static inline bool sim_is_paused(const Sim *sim, const Lane *lane) {
    return lane->loop.paused || sim->playback.held;
}

static inline const Telemetry *sim_telemetry(const Sim *sim, const Lane *lane) {
    return sim->measures[lane->index].telemetry;
}

/* Whether an observed lane has drawn a frame since its last start. */
static inline bool sim_has_drawn(const Sim *sim, const Lane *lane) {
    return sim->options.observed && sim_telemetry(sim, lane)->frame_count > 0;
}

/* `to` is a lane's index, or EVERY_LANE. */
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
