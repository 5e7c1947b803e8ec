/* A lane: one copy of a scene's world, with its own loop, machine and commands. It knows of no
 * other lane and of no viewer, and calls nothing but its stepper. */
#ifndef TICKLAB_LANE_LANE_H
#define TICKLAB_LANE_LANE_H

#include "ticklab/lane/buttons.h"
#include "ticklab/lane/peer.h"
#include "ticklab/lane/picture.h"
#include "ticklab/lane/schedule.h"
#include "ticklab/loop/machine.h"

typedef struct Lane Lane;

/* All zeros gives a headless lane that cannot be rewound. */
typedef struct {
    bool has_real_clock;
    bool recordable; /* keep the whole journal, so that it can be saved */
    bool start_paused;
    size_t history_bytes;   /* the most that snapshots may take */
    size_t max_contacts;    /* 0: MAX_CONTACTS */
    int64_t max_rule_work;  /* 0: MAX_WORK */
    bool gauges_links;      /* see world_gauge_links */
    const Stepper *stepper; /* NULL: as the `step` setting says */
} LaneOptions;

typedef enum {
    LANE_RUNNING,
    LANE_HALTED,   /* it blew up or passed a limit; a restart or a rewind revives it */
    LANE_FINISHED, /* it has reached the end of the run */
} LanePhase;

/* How far a lane is through its frame, so that lane_advance can continue there. */
typedef enum {
    STAGE_WAITING, /* for the next call of lane_begin_frame */
    STAGE_TICKING, /* the frame's ticks are running */
    STAGE_DRAWN,   /* the picture is done; cues with a real time are taken now */
    STAGE_PLANNED, /* the next frame is planned; cues at tick 0, or deferred ones, remain */
} LaneStage;

typedef enum {
    TICKS_GO_ON, /* run all ticks that are due */
    TICKS_STOP,  /* run no more in this frame; their time stays in the accumulator */
    TICKS_CUT,   /* drop their time, and draw at once */
} TickControl;

/* Counted since the last restart. A rewind does not lower them. */
typedef struct {
    int64_t frames;
    int64_t cap_hits;
    Span dropped;
    int64_t stalls, rollbacks, deepest_rollback;
} LaneTotals;

/* Input lag is the time from a press of an arrow key until its effect is on the screen. It has four
 * stages: waiting for a frame, for a tick, for interpolation to reach that tick, and for the
 * display. */
typedef enum { LAG_FRAME, LAG_TICK, LAG_INTERP, LAG_DISPLAY, LAG_STAGES } LagStage;

/* The measurement of input lag, for one press at a time. All zeros has no result yet. */
typedef struct {
    bool is_following, has_result;
    LagStage stage;
    RealTime since; /* when that stage began */
    int64_t tick;   /* the tick that acts on the press; NEVER until one has sampled it */
    RealTime stages[LAG_STAGES], result[LAG_STAGES];
} Lag;

enum { NO_RESUME = -1 };

struct Lane {
    const Scene *scene;
    const char *label;
    LaneOptions options;
    int index; /* among the scene's lanes */
    LanePhase phase;
    bool has_rules[EACH_FRAME + 1];

    /* The state that a rewind restores, and the records from which it does so. */
    LaneState state;
    Journal journal;
    History history;
    Schedule cues;
    int64_t branches;    /* how often new input after a rewind has discarded later ticks */
    Instant last_branch; /* the moment at which that last happened */
    Players players;
    Peer peer;

    /* The game loop and its clock. */
    Loop loop;
    Machine machine;
    RealTime origin;     /* the time of the last restart, which is `real:0s` in the scene */
    int64_t resume_tick; /* where a saved moment pauses; NO_RESUME once that is reached */
    uint64_t tape_hash;  /* the world's hash when `has_played_tape` became true */
    LaneStage stage;
    TickControl tick_control;
    bool ran_frame_rules;  /* they ran before the ticks of the present frame */
    bool has_played_tape;  /* the last frame of a recording's tape has been played */
    bool has_lost_stepper; /* its guest has failed, and only a restart starts it again */
    bool has_lost_match;   /* it waits for input that will never come */
    bool was_rewound;      /* since it last ran a new tick */
    bool rejoins_tape;     /* since a rewind, no new frame has been added to the tape */
    bool ticked_paused;    /* the last tick was a single step during a pause */
    bool shows_tick;       /* after a rewind, draw the tick itself without interpolating */
    LaneTotals totals;
    int64_t frame_number; /* of the last frame; a restart does not reset it */

    /* Input on its way to the journal. */
    Inputs inbox;  /* not sampled yet */
    Inputs pushes; /* commands, such as those of the arrow keys, that wait for a tick */
    ButtonBoard buttons;
    /* A body that the user has just selected. It enters the journal with the next new tick. Until
     * then a rewind does not undo it, so the user can watch one body while going back and forth. */
    bool has_new_selection;
    BodyRef new_selection;
    ARRAY_OF(size_t) waiting_cues; /* cues such as `restart`, which wait for the frame to end */
    size_t waiting_taken;
    ARRAY_OF(size_t) button_cues; /* those that have held or released a button, as they came */
    /* Inputs that could not act; the caller removes them. The tick is NEXT_FRAME if the reason is
     * that the player belongs to another lane. */
    Inputs missed;
    Lag lag;

    /* The user's settings, and the values that the `overload` and `cap` keys switch back to. */
    Settings chosen; /* for the next restart: the scene's, with the user's changes */
    Settings started_with;
    Span usual_step_cost;
    int64_t usual_max_steps;
    bool overloaded;

    /* The picture. */
    CameraDef camera;   /* the game's, which only the scene moves */
    double blend;       /* 0 draws the previous tick, and 1 the current one */
    double drawn_alpha; /* the loop's alpha when `blend` was set */
    int64_t jumps;      /* see Picture */
    /* It rises whenever the bodies or the links may have changed, and never falls. */
    int64_t world_version;
    double energy_start;
};

/* start.c. The scene must outlive the lane. */

void lane_init(Lane *lane, const Scene *scene, int index, const LaneOptions *options);
void lane_free(Lane *lane);
/* Call it between frames, with the sim's time. It keeps the settings that the user chose. */
void lane_restart(Lane *lane, RealTime now);

/* Starts its machine anew, with the chosen settings. A restart does that only on a terminal. */
void lane_start_machine(Lane *lane, RealTime now);

/* lane.c */

typedef enum {
    LANE_WAITS,   /* for its next frame */
    LANE_TICKED,  /* a tick has run; the cues for that tick come next */
    LANE_DREW,    /* a frame's picture is ready */
    LANE_CUED,    /* a cue is due that the sim or a viewer must carry out */
    LANE_BLOCKED, /* its stepper has not answered yet */
} LaneNews;

/* Reads the clock and the inbox for the frame that ends at `end`: machine.next_end, or on the real
 * clock any time since. */
void lane_begin_frame(Lane *lane, RealTime end);
/* Continues until something happens, running at most one tick. Sets `*cue` for LANE_CUED. */
LaneNews lane_advance(Lane *lane, const Cue **cue);
/* Call it right after a frame has drawn. The next frame then starts at `now`, if that is later. */
void lane_skip_time(Lane *lane, RealTime now);
/* Ends the ticks of the frame that is running, if there is one. */
void lane_end_ticks(Lane *lane, TickControl how);

/* rules.c: as the run ends, plays the frames that a recording has after the present tick. */
void lane_finish_frames(Lane *lane);

/* input.c: the way in for every command and key, whether a user's or a scene's. */

/* An input whose tick is NEXT_FRAME waits in the inbox. One with the lane's present tick is carried
 * out now. In a rewound lane, an input that changes the result starts a branch: the ticks after
 * this one are discarded. If the input is a key, its action must have ACTION_FOR_LANES. */
void lane_submit(Lane *lane, const Input *input);
/* Carries out all inputs in the inbox, as each frame does first. With `clock_stopped`, as in a
 * pause, a repeated push counts only once. */
void lane_sample_input(Lane *lane, bool clock_stopped);
/* lag.c: starts to measure the lag of an arrow key that was pressed at that time of the run. */
void lane_time_press(Lane *lane, RealTime pressed);

/* buttons.c: adds the inputs that leave the buttons right at the end of a recording. The user lets
 * go of all. So does the scene, unless the run `goes_on` from there. */
void lane_list_last_buttons(const Lane *lane, bool goes_on, Inputs *out);

/* rewind.c. These are for between frames. Going forward again replays the journal, until a command
 * starts a new branch. */

/* Goes to the last known tick at or before `target`, or as far back as is kept. */
void lane_seek(Lane *lane, GameTime target);
/* Goes back to a tick. Returns false, and stays, if that is no longer kept. */
bool lane_seek_tick(Lane *lane, int64_t tick);
/* Goes back to before the user's last change, and discards it. Returns false if the history has
 * none. */
bool lane_undo(Lane *lane);
/* The tick of that change: NEVER if it still waits for one, and -1 if there is none. */
int64_t lane_tick_to_undo(const Lane *lane);
/* Pauses after a seek, and draws the present tick without interpolating. */
void lane_pause_at_tick(Lane *lane);

/* peer.c: the calls with which a match or a sync test drives a lane. They are for between ticks. */

void lane_set_players(Lane *lane, const Players *players);
/* Makes the present tick final, and keeps checkpoints from it on. */
void lane_become_peer(Lane *lane);
/* Goes back to that checkpoint, discards all that came after it, and keeps no more checkpoints. */
void lane_stop_being_peer(Lane *lane, int64_t tick);
/* Saves the present tick as a checkpoint, in memory that is reused. */
void lane_save(Lane *lane);
/* Goes back to a checkpoint, to run the ticks since then again with lane_repeat_tick. As in a game,
 * unsaved variables keep their values, and the frames' rules do not run again. */
void lane_load(Lane *lane, int64_t tick);
void lane_repeat_tick(Lane *lane);
/* Makes the next tick final, and lets go of the checkpoint before it. */
void lane_finalise_tick(Lane *lane);
/* NULL if there is none. */
const LaneState *lane_checkpoint(const Lane *lane, int64_t tick);
/* The lane as it was at its newest tick that no rollback can change, for reading only. The result
 * is `view`, which shares the lane's memory, or the lane itself if it is no peer or has been
 * rewound before that tick. */
const Lane *lane_final(const Lane *lane, Lane *view);

/* query.c and picture.c. Pointers to bodies last until the lane next changes. */

/* The last frame's picture. In the middle of a frame, it shows the last tick at an alpha of 0. */
Picture lane_picture(const Lane *lane);
/* When that frame's picture is ready and shown. */
Timing lane_timing(const Lane *lane);
Instant lane_instant(const Lane *lane);
/* The earliest tick that a rewind can reach. */
int64_t lane_oldest_tick(const Lane *lane);
/* NULL if it is not there. */
const Body *lane_find_body(const Lane *lane, BodyRef body);
const Body *lane_selected_body(const Lane *lane);
/* The selected body as a command names it, or NO_BODY_REF. */
BodyRef lane_selected_ref(const Lane *lane);
/* The next (1) or previous (-1) body after the selected one that is not static, or NO_BODY_REF. */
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
/* Whether a limit, a broken stepper or a lost match, rather than a blow-up, has halted it. */
bool lane_passed_a_limit(const Lane *lane);
/* Whether it will not move until it gets input. */
bool lane_is_idle(const Lane *lane);

/* The numbers that a scene can name. Each gives NaN where there is no value. */

/* Not for drawn-speed and drawn-spin, which need the frame before. */
double lane_body_value(const Lane *lane, BodyIndex index, Quantity quantity);
double lane_value(const Lane *lane, Quantity quantity);
/* The value of that name that its guest has reported, or NULL. `name` may be NULL. */
const ReportedValue *lane_reported_value(const Lane *lane, const char *name);
/* Returns NaN if something that it reads has no value, and infinity if its own arithmetic fails. */
double lane_evaluate(const Lane *lane, const Code *formula);

/* The gravity after the key `gravity` or `gravity-turn`. `last` is the last gravity that was not
 * zero. */
static inline Vec2 gravity_after_key(Action key, Vec2 gravity, Vec2 last) {
    return key == ACTION_GRAVITY_TURN ? vec_perp(gravity)
           : vec_is_zero(gravity)     ? last
                                      : (Vec2){0, 0};
}

/* Whether it is on a terminal, and still running the ticks that lead up to a saved moment. */
static inline bool lane_is_resuming(const Lane *lane) {
    return lane->resume_tick != NO_RESUME && lane->options.has_real_clock &&
           lane->phase == LANE_RUNNING;
}

/* Whether that player's input is sampled in this lane. */
static inline bool lane_has_player(const Lane *lane, int player) {
    return !(lane->players.remote >> player & 1);
}

/* Whether the journal's input is delayed, and sent to the other peers. */
static inline bool is_players_input(const Lane *lane, const Input *input) {
    return lane->players.is_by_player && input->command.is_players;
}

/* Whether the forces that its rules add last to the end of the frame. */
static inline bool lane_keeps_forces(const Lane *lane) {
    return (lane->has_rules[EACH_TICK] || lane->has_rules[EACH_FRAME]) &&
           world_def(lane->state.world)->force_lasts == LASTS_FRAME;
}

/* Whether its frames matter to its rules, so that a replay needs them on the tape (see journal.h).
 */
static inline bool lane_tapes_frames(const Lane *lane) {
    return lane->has_rules[EACH_FRAME] || lane_keeps_forces(lane) ||
           lane->scene->logic.sets_timescale;
}

/* NULL if its loop is not a guest. */
static inline const GuestReport *lane_guest_report(const Lane *lane) {
    return lane->options.stepper ? lane->options.stepper->report : NULL;
}

/* The buttons that its rules or its guest ask about. */
static inline ButtonSet lane_buttons_in_use(const Lane *lane) {
    const GuestReport *const report = lane_guest_report(lane);
    return lane->scene->logic.buttons | (report && report->wants_keys ? buttons_of_player(0) : 0);
}

/* What the scene has for this lane, such as a recorded journal. */
static inline const LaneDef *lane_def(const Lane *lane) {
    return &lane->scene->lanes[lane->index];
}

/* No name stands for the first dynamic body. */
static inline BodyRef lane_selection(const Lane *lane) {
    return lane->has_new_selection ? lane->new_selection : lane->state.settings.selected;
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
