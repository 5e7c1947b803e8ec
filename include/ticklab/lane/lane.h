/* A lane: one copy of a scene's world, with its own loop, machine and commands. It knows of no
 * other lane and of no viewer, and calls nothing but its stepper. */
#ifndef TICKLAB_LANE_LANE_H
#define TICKLAB_LANE_LANE_H

#include "ticklab/lane/history.h"
#include "ticklab/lane/picture.h"
#include "ticklab/lane/schedule.h"
#include "ticklab/loop/machine.h"

typedef struct Lane Lane;

/* All zeros is a headless lane that keeps no past. */
typedef struct {
    bool has_real_clock;
    bool recordable; /* keep every command */
    bool start_paused;
    size_t history_bytes;   /* for rewinding */
    size_t max_contacts;    /* 0: MAX_CONTACTS */
    const Stepper *stepper; /* NULL: as the `step` setting says */
} LaneOptions;

typedef enum {
    LANE_RUNNING,
    LANE_HALTED,   /* it blew up or passed a limit; a restart or a rewind revives it */
    LANE_FINISHED, /* it has reached the end of the run */
} LanePhase;

/* Where lane_advance goes on. */
typedef enum {
    STAGE_WAITING, /* for lane_begin_frame */
    STAGE_TICKING,
    STAGE_DRAWN,   /* the cues in real time are due, and the next frame is not planned */
    STAGE_PLANNED, /* it is, but cues may be due: those of tick 0, or that waited for the frame */
} LaneStage;

typedef enum {
    TICKS_GO_ON,
    TICKS_STOP, /* what the frame still owes stays owed */
    TICKS_CUT,  /* it is dropped, and the picture comes at once */
} TickOrder;

/* Since the last restart. No rewind lowers them. */
typedef struct {
    int64_t frames;
    int64_t cap_hits;
    Span dropped;
} LaneTotals;

/* The way of a press of an arrow key to the screen, leg by leg. */
typedef enum { LAG_FRAME, LAG_TICK, LAG_INTERP, LAG_DISPLAY, LAG_LEGS } LagLeg;

/* One press is followed at a time. All zeros has measured none. */
typedef struct {
    bool is_following, has_result;
    LagLeg leg;
    RealTime since; /* when that leg began */
    int64_t tick;   /* that took the press */
    RealTime legs[LAG_LEGS], result[LAG_LEGS];
} Lag;

enum { NO_RESUME = -1 };

struct Lane {
    const Scene *scene;
    const char *label;
    LaneOptions options;
    int index; /* among the scene's lanes */
    LanePhase phase;
    bool has_rules[EACH_FRAME + 1];

    /* What a rewind takes back, and what it does that with. */
    LaneState state;
    Journal journal;
    History history;
    Schedule cues;
    int64_t branches;    /* how often a future has been forgotten */
    Instant last_branch; /* and where that last was */

    /* How time comes in. */
    Loop loop;
    Machine machine;
    RealTime origin;     /* where the scene's real times count from: the last restart */
    int64_t resume_tick; /* of a saved moment that is still to be reached, or NO_RESUME */
    uint64_t tape_hash;  /* of the world, once it `has_played_tape` */
    LaneStage stage;
    TickOrder tick_order;
    bool ran_frame_rules;  /* in the frame that is running, before its ticks */
    bool has_played_tape;  /* a recording's, to its last frame */
    bool has_lost_stepper; /* it broke, and only a restart brings it back */
    bool was_rewound;      /* since the last new tick */
    bool ticked_paused;    /* it was paused already as the last tick ran */
    bool shows_tick;       /* after a rewind the picture is the tick itself, until the next one */
    LaneTotals totals;
    int64_t frame_number; /* of the last frame. It counts on through restarts, as real time does */

    /* Input on its way to the journal. */
    ARRAY_OF(Input) inbox;   /* not sampled yet */
    ARRAY_OF(Input) arrows;  /* sampled presses of the arrow keys, which wait for a tick */
    ButtonSet frame_buttons; /* the same presses, for the frame rules */
    /* The user's selection. It enters the journal with the next new tick, and until then outlasts a
     * rewind, so that one body can be watched while scrubbing. */
    bool has_choice;
    BodyRef choice;
    ARRAY_OF(size_t) waiting_cues; /* those that end the frame, such as `restart` */
    size_t waiting_taken;
    ARRAY_OF(Command) missed; /* those that could not act, until the caller empties the list */
    Lag lag;

    /* The user's settings, and what their toggles go back to. */
    Settings chosen; /* the scene's, with the user's changes: what a restart begins with */
    Settings started_with;
    Span usual_step_cost;
    int64_t usual_max_steps;
    bool overloaded;

    /* The picture. */
    CameraDef camera;   /* the game's, which only the scene moves */
    double blend;       /* from prev to curr */
    double drawn_alpha; /* the loop's alpha when `blend` was set */
    int64_t cuts;       /* see Picture */
    double energy_start;
};

/* lane.c. The scene must outlive the lane. */

void lane_init(Lane *lane, const Scene *scene, int index, const LaneOptions *options);
/* The copy has the original's past too, and goes on as it would. */
void lane_copy(Lane *copy, const Lane *lane);
void lane_free(Lane *lane);
/* Between frames, at the time `now` of the run. It keeps the settings that the user chose. */
void lane_restart(Lane *lane, RealTime now);

typedef enum {
    LANE_WAITS,   /* for its next frame */
    LANE_TICKED,  /* a tick has run, and the cues at that tick have not */
    LANE_DREW,    /* a frame's picture is ready */
    LANE_CUED,    /* a cue concerns the viewer */
    LANE_BLOCKED, /* its stepper has not answered yet */
} LaneNews;

/* Reads the clock and the inbox for the frame that ends at `end`: machine.next_end, or on the real
 * clock any time since. */
void lane_begin_frame(Lane *lane, RealTime end);
/* Goes on until there is news, which is at most one tick away. Sets `*cue` for LANE_CUED. */
LaneNews lane_advance(Lane *lane, const Cue **cue);
/* Ends the ticks of the frame that is running, if there is one. */
void lane_end_ticks(Lane *lane, TickOrder how);

/* rules.c: as the run ends, plays the frames that a recording has after the present tick. */
void lane_finish_frames(Lane *lane);

/* input.c: the way in for every command and key, whether a user's or a scene's. */

/* With NEXT_FRAME for its tick, the input waits in the inbox. With the lane's present tick, it is
 * taken now. In a rewound lane, an input that changes the result starts a branch: the old future is
 * forgotten. A key's action must have ACTION_FOR_LANES. */
void lane_submit(Lane *lane, const Input *input);
/* Takes all that is in the inbox. Each frame begins with this. While time is `held`, as in a pause,
 * a repeated push counts once. */
void lane_sample_input(Lane *lane, bool held);
/* lag.c: an arrow key was pressed at that time of the run. */
void lane_time_press(Lane *lane, RealTime pressed);

/* rewind.c. These are for between frames. Going forward again replays the journal, until a command
 * starts a new branch. */

/* Goes to the last known tick at or before `target`, or as far back as is kept. */
void lane_seek(Lane *lane, GameTime target);
/* Goes back to a tick. Returns false, and stays, if that is no longer kept. */
bool lane_seek_tick(Lane *lane, int64_t tick);
/* Goes back to before the user's last gesture, and forgets it. Returns false if none is kept. */
bool lane_undo(Lane *lane);
/* Adds an input at its own tick, past or future, and keeps all later ones. For a past tick, the
 * lane is simulated again from there to the present. Returns false, and changes nothing, if that
 * tick is no longer kept, or if the command is not one for the world alone. */
bool lane_insert(Lane *lane, const Input *input);
/* After seeking: pauses, with the picture on the tick itself. */
void lane_settle(Lane *lane);

/* query.c and picture.c. Pointers to bodies last until the lane next changes. */

/* Its last frame. Between the ticks of one, that of the last tick at an alpha of 0. */
Picture lane_picture(const Lane *lane);
/* When that frame's picture is ready and shown. */
Timing lane_timing(const Lane *lane);
Instant lane_instant(const Lane *lane);
/* The earliest tick that a rewind can reach. */
int64_t lane_oldest_tick(const Lane *lane);
/* NULL if it is not there. */
const Body *lane_find_body(const Lane *lane, BodyRef body);
const Body *lane_selected_body(const Lane *lane);
/* The same for a command; without a name if there is none. */
BodyRef lane_selected_ref(const Lane *lane);
/* The next body that is not static, 1 or -1 from the selected one; nameless if there is none. */
BodyRef lane_neighbour(const Lane *lane, int direction);
/* The inputs in its journal that wait for the next tick. A rewound lane has none. */
InputRange lane_pending_inputs(const Lane *lane);
/* Its settings, with those that are still pending. */
Settings lane_settings(const Lane *lane);
/* Writes up to `most` of the user's commands that wait for the next tick, and returns how many. */
size_t lane_pending(const Lane *lane, Command *commands, size_t most);
/* A copy of its world, as those commands will leave it. */
World *lane_world_with_pending(const Lane *lane);
/* How many commands wait for the next tick, of any kind. */
size_t lane_backlog(const Lane *lane);
/* Whether a limit or a broken stepper, rather than a blow-up, has halted it. */
bool lane_passed_a_limit(const Lane *lane);
/* Whether it will not move until it gets input. */
bool lane_is_still(const Lane *lane);

/* The numbers that a scene can name. Each gives NaN where there is no value. */

/* Not for drawn-speed and drawn-spin, which need the frame before. */
double lane_body_value(const Lane *lane, BodyIndex index, Quantity quantity);
double lane_value(const Lane *lane, Quantity quantity);
/* Infinite if all that it reads has a value, and its own arithmetic is not finite. */
double lane_evaluate(const Lane *lane, const Code *formula);

/* Whether it is watched, and still on its way to a saved moment. */
static inline bool lane_is_resuming(const Lane *lane) {
    return lane->resume_tick != NO_RESUME && lane->options.has_real_clock &&
           lane->phase == LANE_RUNNING;
}

/* Whether the forces that its rules add last to the end of the frame. */
static inline bool lane_keeps_forces(const Lane *lane) {
    return (lane->has_rules[EACH_TICK] || lane->has_rules[EACH_FRAME]) &&
           world_def(lane->state.world)->force_lasts == LASTS_FRAME;
}

/* Whether its frames change its world, so that they must go on the tape. */
static inline bool lane_tapes_frames(const Lane *lane) {
    return lane->has_rules[EACH_FRAME] || lane_keeps_forces(lane);
}

/* What the scene has for this lane, such as a recorded journal. */
static inline const LaneDef *lane_def(const Lane *lane) {
    return &lane->scene->lanes[lane->index];
}

/* No name stands for the first dynamic body. */
static inline BodyRef lane_selection(const Lane *lane) {
    return lane->has_choice ? lane->choice : lane->state.controls.selected;
}

/* Whether it is selected by name, and not for being the first dynamic one. */
static inline bool lane_has_selected(const Lane *lane, BodyName name) {
    return body_name_equal(lane_selection(lane).name, name);
}

/* How many ticks it has been rewound by. */
static inline int64_t lane_ticks_behind(const Lane *lane) {
    return lane->journal.end_tick - lane->state.tick;
}

static inline bool lane_has_reached(const Lane *lane, When when) {
    return when_has_come(when, lane_instant(lane));
}

#endif
