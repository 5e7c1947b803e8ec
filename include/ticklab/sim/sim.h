/* A sim is a scene as it runs: up to four lanes on one timeline, with what is measured of them, the
 * playback clock and the editor. It knows of no viewer, so any number can watch it, or none. Time
 * comes in through sim_advance, and input through a Controller (controller.h). */
#ifndef TICKLAB_SIM_SIM_H
#define TICKLAB_SIM_SIM_H

#include "ticklab/guest/guest.h"
#include "ticklab/measure/logs.h"
#include "ticklab/measure/measurements.h"
#include "ticklab/scene/edit.h"
#include "ticklab/sim/debugger.h"
#include "ticklab/sim/divergence.h"
#include "ticklab/sim/ending.h"
#include "ticklab/sim/match.h"
#include "ticklab/sim/telemetry.h"

typedef struct {
    LaneOptions lanes; /* history_bytes is divided among the lanes */
    bool observed;     /* it will be drawn, so keep telemetry, readouts and events */
    RunRequest request;
    size_t max_backlog;        /* the most inputs that may wait for one tick, or 0 */
    Logs *logs;                /* may be NULL */
    const char *guest_command; /* the program that runs the guest's lane, if any */
    CheckPolicy checks;
    int32_t max_built;   /* the most bodies, and the most links, that tools may make */
    size_t editor_bytes; /* for undoing edits */
    /* If not NULL, it is shown each tick of a lane once no rollback can change that. */
    void (*watch_tick)(void *context, const Lane *lane);
    void *watch_context;
} SimOptions;

/* How far the user has taken the run from what the scene says. */
typedef enum {
    RUN_UNTOUCHED,         /* its checks should hold */
    RUN_PAUSED_OR_REWOUND, /* or stepped, or restarted: its true values still hold */
    RUN_CHANGED,           /* a change to the world or a setting is in force */
} Interference;

typedef enum { EVENT_NOTICE, EVENT_OVERLOAD, EVENT_FAILURE, EVENT_DIVERGENCE } EventKind;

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

/* What the sim measures and remembers about one lane. */
typedef struct {
    Ending ending;
    bool is_frame_held;           /* the debugger has held the frame that is running */
    bool has_quit_early;          /* before a stated end */
    ARRAY_OF(Omission) omissions; /* the first few, in the order of their ticks */
    Measurements measurements;
    Divergence divergence;
    bool compares_checksums;   /* it replays a recording whose checksums are up to date */
    bool must_show_divergence; /* on a terminal, the run has yet to go back to it and pause */
    Telemetry *telemetry;      /* NULL unless the sim is `observed` */
    int64_t branches;          /* Lane.branches, as last seen here */
    size_t former_links_seen;
    int64_t overloads_reported;
    RealTime last_overload_time;
} LaneMonitor;

/* How the real clock becomes the sim's time. */
typedef struct {
    RealTime slipped;              /* the clock minus the sim's time */
    RealTime until;                /* the time that the sim is catching up to */
    bool held;                     /* the sim is given no time: this is a lesson's pause */
    bool has_stopped;              /* at the scene's `stop` */
    int ticks_asked, frames_asked; /* single steps, while it is held */
    int stepped_lane;              /* whose ticks and frames those are */
    bool is_stepping;
    /* If above 0, it runs at full speed to a lesson's evidence, but no further than this. */
    RealTime hurries_until;
} Playback;

/* What follows from a lesson's lines; see lesson.h. A scene that is no lesson has only step 0. */
typedef struct {
    int first_step, last_step;
    bool has_verdict;
    int timekeeper; /* the lane whose time counts: the first right one, or else the first */
    When evidence;
} LessonPlan;

/* Where a lesson stands. */
typedef struct {
    int step; /* 0 is the question. The `intro` steps are below 0 */
    bool is_trying;
    bool is_led; /* a key has moved it, so it no longer goes on by itself in a headless run */
    bool was_interrupted; /* this run has been rewound, had its own pause, or left its `stop` */
    RealTime next_step_at;
} LessonProgress;

/* A change that was made in mid-run, and that will become an edit at the next restart. */
typedef struct {
    Command command;
    int64_t tick;
    Pose ends[2]; /* of a link's bodies, at that tick */
} PendingEdit;

/* The construction: what the user has built with the tools. */
typedef struct {
    bool is_on; /* the tools change how the scene starts, and a restart keeps what they did */
    Editor *editor;
    /* The editor's version at the last restart and the last save. 0 is the scene as written. */
    uint64_t shown_version, saved_version;
    ARRAY_OF(PendingEdit) pending;
    size_t saved_pending; /* how many of those a saved file has */
    Vec2 last_gravity;    /* to go back to when it is switched on again */
    bool has_added;       /* the user has built in mid-run, since the last restart */
    bool would_lose;      /* a restart would drop some of that, and it has not been saved */
    int32_t parts_added;
} Construction;

typedef enum {
    BUILDING_OFF,
    BUILDING_AT_START, /* the tools change how the scene starts */
    BUILDING_RUNS,
} Building;

struct Sim {
    const Scene *scene;
    SimOptions options;
    Lane lanes[MAX_LANES];
    LaneMonitor monitors[MAX_LANES];
    Seat seats[MAX_LANES];
    int lane_count;
    Guest *guest; /* or NULL */
    Stepper guest_stepper;
    size_t remarks_reported;
    RealTime now; /* of the run */
    Playback playback;
    LessonPlan lesson_plan;
    LessonProgress lesson;
    Debugger debugger;
    Construction construction;
    Interference interference;
    int64_t restarts;
    bool is_recording;
    bool abandoned;
    Diagnostics reports; /* for standard error */
    Event events[EVENTS_KEPT];
    size_t event_count;
};

/* `scene` must outlive the sim. */
Sim *sim_create(Scene *scene, const SimOptions *options);
void sim_destroy(Sim *sim);

/* playback.c and advance.c */

typedef struct {
    LaneNews kind; /* LANE_WAITS: every frame that ends in time has run */
    const Lane *lane;
    const Cue *cue;
} SimNews;

/* Catches up with that reading of the clock, which is 0 when the sim is created. It returns after
 * at most one tick, with what happened, which the caller passes on to each viewer. */
SimNews sim_advance(Sim *sim, RealTime clock);
/* The reading of the clock at which the next frame is due, or END_OF_TIME. It ignores a lane on the
 * real clock that has no wait, since that one runs a frame whenever the caller is ready. */
RealTime sim_next_due(const Sim *sim);
/* When the lane's next frame ends. On the real clock that is `now`, unless it must wait longer. */
RealTime sim_frame_end(const Lane *lane, RealTime now);
/* Whether it has reached the end of its run, other than by --seconds. */
bool sim_has_done_enough(const Sim *sim, const Lane *lane);
bool sim_is_over(const Sim *sim);
/* Whether no lane will move until it gets input. */
bool sim_is_idle(const Sim *sim);
/* Ends the lanes that still run: last rows are logged and `end` checks are made. */
void sim_finish(Sim *sim);
/* For when memory has run out, perhaps within a step: frees the histories. The only call allowed
 * after this is sim_write_recording, which then ends at the last hash in the journal. */
void sim_abandon(Sim *sim);

/* construction.c */

Building sim_building(const Sim *sim);
/* Whether a restart goes to the start of a construction, and so keeps what has been built. */
bool sim_restart_keeps_work(const Sim *sim);
bool sim_has_unsaved_edits(const Sim *sim);
/* Call it after a file has been saved. `has_the_start` is false for a saved moment, which is not a
 * scene that can be edited further. */
void sim_note_saved(Sim *sim, bool has_the_start);

/* Whether any lane is still running the ticks that lead up to a saved moment. */
static inline bool sim_is_resuming(const Sim *sim) {
    bool is_resuming = false;
    for (int i = 0; i < sim->lane_count; i++) {
        is_resuming = is_resuming || lane_is_resuming(&sim->lanes[i]);
    }
    return is_resuming;
}

/* Whether any of its lanes play a match with each other. */
static inline bool sim_has_network(const Sim *sim) {
    bool has = false;
    for (int i = 0; i < sim->lane_count; i++) {
        has = has || seat_has_peers(&sim->seats[i]);
    }
    return has;
}

/* The first lane that plays as that player in a match, or else EVERY_LANE. Players count from 0. */
static inline int sim_peer_of(const Sim *sim, int player) {
    for (int i = 0; i < sim->lane_count; i++) {
        if (seat_has_peers(&sim->seats[i]) && sim->lanes[i].loop.def.net.player == player + 1) {
            return i;
        }
    }
    return EVERY_LANE;
}

/* On a terminal, a run goes on until the user quits, unless an option states its length. */
static inline bool sim_has_an_end(const Sim *sim) {
    return !sim->options.lanes.has_real_clock || sim->monitors[0].ending.is_stated;
}

/* By the lane's own pause, or because the whole sim is held. */
static inline bool sim_is_paused(const Sim *sim, const Lane *lane) {
    return lane->loop.paused || sim->playback.held;
}

/* Whether the user has chosen other settings for a lane than the scene and the command line give.
 */
static inline bool sim_has_changed_settings(const Sim *sim) {
    bool has = false;
    for (int i = 0; i < sim->lane_count && !has; i++) {
        const Settings written = scene_lane_settings(sim->scene, i);
        has = settings_differing(&written, &sim->lanes[i].chosen) != 0;
    }
    return has;
}

/* Whether the next restart would run the scene with no edits and no settings of the user's. */
static inline bool sim_is_as_written(const Sim *sim) {
    return sim->construction.shown_version == 0 && !sim_has_changed_settings(sim);
}

/* A lesson on a terminal has a lecturer, who starts it and reveals its answer. */
static inline bool sim_has_lecturer(const Sim *sim) {
    return scene_is_lesson(sim->scene) && sim->options.lanes.has_real_clock;
}

static inline const Telemetry *sim_telemetry(const Sim *sim, const Lane *lane) {
    return sim->monitors[lane->index].telemetry;
}

/* The buttons that a rule or the guest asks about. The guest's lane is the last. */
static inline ButtonSet sim_buttons_in_use(const Sim *sim) {
    return lane_buttons_in_use(&sim->lanes[sim->lane_count - 1]);
}

/* Whether the second set of keys can do anything: its rules ask about player 2, or it has a match.
 */
static inline bool sim_has_second_player(const Sim *sim) {
    return sim_buttons_in_use(sim) & buttons_of_player(1) || sim_has_network(sim);
}

/* Whether an observed lane has drawn a frame since its last start. */
static inline bool sim_has_drawn(const Sim *sim, const Lane *lane) {
    return sim->options.observed && sim_telemetry(sim, lane)->frame_count > 0;
}

/* `target` is a lane's index, or EVERY_LANE. */
static inline bool is_target_lane(int target, const Lane *lane) {
    return lane->phase != LANE_FINISHED && (target == EVERY_LANE || target == lane->index);
}

/* The index of the lane that represents `target`. */
static inline int first_target_lane(int target) {
    return target == EVERY_LANE ? 0 : target;
}

/* events.c. Age 0 is the newest; NULL past the oldest that is kept. */
const Event *sim_event(const Sim *sim, size_t age);
void sim_note_event(Sim *sim, int lane, EventKind kind, const char *format, ...) PRINTF_LIKE(4);
void sim_note_omission(Sim *sim, const Lane *lane, uint32_t line, const char *format, ...)
    PRINTF_LIKE(4);

#endif
