/* A scene as it runs: up to four lanes on one timeline. Time and input come in through this one
 * door, so a headless run and an interactive one are the same code. */
#ifndef TICKLAB_SIM_SIM_H
#define TICKLAB_SIM_SIM_H

#include "ticklab/lane/lane.h"

enum { NO_LIMIT = -1 };

typedef struct {
    void *context;
    /* Called between ticks and frames; it may read the sim and give it input. Returning false ends
     * the frame and sim_advance early. */
    bool (*keep_going)(void *context);
    /* A scene has pressed a key that is not the sim's to handle. */
    void (*press)(void *context, Action action);
} SimHooks;

typedef struct {
    bool has_real_clock; /* false: headless */
    bool observed;       /* keep what the instruments need */
    bool recordable;     /* keep every command, so that sim_write_recording can be called */
    bool start_paused;
    size_t history_bytes; /* for rewinding, among all lanes; 0: none */
    int64_t stop_tick;    /* or NO_LIMIT. Headless with neither, the checks set the end */
    RealTime stop_time;   /* or NO_LIMIT */
    struct Logs *logs;    /* may be NULL */
    SimHooks hooks;       /* either may be NULL */
} SimOptions;

typedef enum { EVENT_NOTICE, EVENT_OVERLOAD, EVENT_FAILURE } EventKind;

enum { EVENTS_KEPT = 64, EVENT_TEXT_BYTES = 120 };

typedef struct {
    RealTime time;  /* of the run */
    RealTime clock; /* the caller's */
    int lane;       /* or EVERY_LANE */
    EventKind kind;
    char text[EVENT_TEXT_BYTES];
} Event;

struct Sim {
    Scene *scene;
    SimOptions options;
    Lane lanes[MAX_LANES];
    int lane_count;

    /* The interface sets these. None of them changes a result by itself. */
    int focus; /* the lane that input goes to, or EVERY_LANE */
    BodyRef selected;
    CameraDef camera;
    bool all_trails, plotting;

    Probe plot;   /* set with sim_plot */
    RealTime now; /* of the run; it stands still while held */
    bool held;    /* a lesson's pause: the machines stop too, so its numbers stay the same */
    bool touched; /* the user has changed something, so the scene's checks may not hold */
    int64_t user_changes; /* to the world or the loop's settings, ever */
    bool as_written;      /* none of them is in force, so the scene's true values are */
    Diagnostics reports;  /* for standard error */

    RealTime slipped; /* the caller's clock less `now` */
    bool interrupted; /* by the hook, or by a key that changes the loop */
    bool abandoned;
    int scripted_restarts;
    bool has_stopped;            /* at the scene's `stop` */
    int held_ticks, held_frames; /* single steps that are asked for */
    ARRAY_OF(Action) requests;   /* those that wait for the end of a frame, such as a rewind */
    ARRAY_OF(Action) passed_on;  /* the scene's presses that are for the interface */
    Event events[EVENTS_KEPT];
    size_t event_count;
};

/* `scene` must outlive the sim. */
Sim *sim_create(Scene *scene, const SimOptions *options);
void sim_destroy(Sim *sim);

/* Runs each frame that ends by `clock`, which counts from 0 at the start and never goes back. */
void sim_advance(Sim *sim, RealTime clock);
/* Headless, after the last key: runs to the end. Reports and returns false if there is none. */
bool sim_run_out(Sim *sim);
/* The reading of the caller's clock at which a waiting lane's frame ends, or END_OF_TIME. A lane on
 * the real clock that is not waiting wants a frame whenever the caller is ready, and is left out.
 */
RealTime sim_next_due(const Sim *sim);
bool sim_is_over(const Sim *sim);
/* Whether no lane will move until a key is pressed. */
bool sim_is_still(const Sim *sim);
/* Ends the lanes that still run: last rows are logged and `end` checks are made. */
void sim_finish(Sim *sim);
/* When memory has run out, perhaps within a step: gives back what it can. The only call allowed
 * after this is sim_write_recording, which then ends at the last checkpoint. */
void sim_abandon(Sim *sim);

/* Input, for the focused lane or all. Returns false if the action is not the sim's. */
bool sim_press(Sim *sim, Action action, RealTime clock);
/* `continues` makes it part of the same gesture as the command before, for undo. */
void sim_command(Sim *sim, const Command *command, bool continues);
void sim_plot(Sim *sim, Probe probe);

/* The focused lane, or the first. */
const Lane *sim_focused_lane(const Sim *sim);
/* The selected body in a lane; until one is chosen, the first dynamic one. May be NULL. */
const Body *sim_selected_body(const Lane *lane);
/* The same for a command; without a name if there is none. */
BodyRef sim_selected_ref(const Lane *lane);
/* Age 0 is the newest; NULL past the oldest that is kept. */
const Event *sim_event(const Sim *sim, size_t age);
void sim_note_event(Sim *sim, int lane, EventKind kind, const char *format, ...) PRINTF_LIKE(4);

#endif
