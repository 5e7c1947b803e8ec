/* What a lane's files call of one another. */
#ifndef LANE_INTERNAL_H
#define LANE_INTERNAL_H

#include "ticklab/lane/lane.h"
#include "ticklab/physics/world.h"
#include "ticklab/scene/command.h"

/* Makes one state a copy of another, in the memory of its own world. */
static inline void state_assign(LaneState *state, const LaneState *from) {
    World *const world = state->world;
    world_assign(world, from->world);
    *state = *from;
    state->world = world;
}

/* Takes the lane back to a snapshot or a checkpoint. */
static inline void lane_restore_state(Lane *lane, const LaneState *saved) {
    state_assign(&lane->state, saved);
    lane->world_version++;
}

/* A peer's blow-up may come from a wrong guess, so it counts only once its tick is final. */
static inline void lane_halt_if_unsound(Lane *lane) {
    if (world_status(lane->state.world).condition != WORLD_SOUND && !lane->peer.is_active) {
        lane->phase = LANE_HALTED;
    }
}

/* Whether a scene's key acts on all lanes, as `restart` does, and so waits for the frame's end. */
static inline bool ends_frame(const Command *command) {
    return command->kind == COMMAND_PRESS &&
           (action_is_jump(command->action) || command->action == ACTION_QUIT);
}

/* The input that a key turns into. */
static inline Input with_command(const Input *key, Command command) {
    command.line = key->command.line;
    command.is_players = key->command.is_players;
    return (Input){key->tick, key->player, key->source, command};
}

/* Makes the changes of the `set` commands among these inputs. */
static inline void apply_set_commands(Settings *settings, InputRange inputs) {
    for (size_t i = 0; i < inputs.count; i++) {
        if (inputs.items[i].command.kind == COMMAND_SET) {
            settings_apply(settings, &inputs.items[i].command.set);
        }
    }
}

/* peer.c */

/* Makes it inactive. Its memory is kept for reuse. */
void peer_reset(Peer *peer);
void peer_free(Peer *peer);

/* branch.c */

/* Makes the present tick the newest; see journal_branch for `keep_below`. */
void input_branch(Lane *lane, size_t keep_below);
/* Puts the input into the journal, at the present tick. In a rewound lane, one that changes the
 * result starts a branch, and any other is left out. */
void input_add_to_journal(Lane *lane, const Input *input);
/* The same for a button or a waiting command, as a tick samples it. */
void input_add_sampled(Lane *lane, const Input *input);
/* Sets the scene's holds to what its cues have made of them up to the present tick. */
void count_scenes_holds(const Lane *lane, ButtonBoard *board);

/* input.c */

/* Carries out a scene's `at` line that is due. */
void input_take_cue(Lane *lane, const Cue *cue);
/* As a tick starts: moves the pushes and buttons that wait, and the user's selection, into the
 * journal. */
void input_begin_tick(Lane *lane);
/* After a frame's ticks: a loop that polls its input forgets that frame's presses. */
void input_end_frame(Lane *lane);

/* settings.c */

/* Copies the loop's present settings into the lane's RewoundSettings. */
void lane_keep_settings(Lane *lane);
/* In a replay: repeats what this tick's inputs did to the RewoundSettings, and gives those to the
 * loop. */
void lane_replay_settings(Lane *lane);
/* Carries out a `set`. Its loop settings act at once, and its world settings with the next tick. */
void lane_take_set(Lane *lane, const Input *input);
/* Turns a key such as `faster` or `gravity` into a `set`. It ignores a key that changes none. */
void lane_take_setting_key(Lane *lane, const Input *key);
/* For a rule. Returns false if the value is out of range. */
bool lane_set_timescale(Lane *lane, double value);
/* Settings such as the timescale do not rewind, but a branch drops the inputs that changed them.
 * A recording needs those changes, so this enters them in the journal again. */
void lane_enter_lost_settings(Lane *lane);

/* buttons.c */

/* Takes a press, a hold, a release or a `button` command. */
void buttons_take(Lane *lane, const Input *input);
/* As a tick starts: enters what it sees of the buttons in the journal. */
void buttons_begin_tick(Lane *lane);
/* Adds a `button` command from the journal to what a tick sees. */
void buttons_apply(Buttons *buttons, const Input *input);
/* The buttons that are held once the `button` commands among these inputs have acted. */
ButtonSet buttons_held_after(ButtonSet held, InputRange inputs);
Buttons buttons_of_frame(const Lane *lane);
/* Gives the loop the buttons that are down in this frame. */
void buttons_tell_loop(Lane *lane);
void buttons_forget_sampled(Lane *lane);
/* Before a rewind: drops the user's edges that wait, and enters the scene's in the journal, since
 * their cues will not come again. */
void buttons_leave_tick(Lane *lane);

/* lag.c */

void lag_begin_frame(Lane *lane);
void lag_sample(Lane *lane);
void lag_begin_tick(Lane *lane);
void lag_draw(Lane *lane);

/* step.c */

/* Runs the next tick as the journal has it. A new tick is first entered there, with the length `dt`
 * unless a recording gives another. */
void lane_step(Lane *lane, Span dt);
/* Before a rollback repeats a tick: gives the steps from it on the length that is now right. */
void lane_correct_steps(Lane *lane);
/* Takes a snapshot of the present tick, and what a recording needs of it, if they are due and not
 * yet taken. */
void lane_keep_tick(Lane *lane);

/* rules.c */

/* After the tick's commands, and before or after its step. */
void rules_run_tick(Lane *lane, double dt, const Buttons *buttons);
/* A frame's rules run in one of these two: before the frame's ticks, or after them. In a replay
 * they run for the next frame on the tape. */
void rules_begin_frame(Lane *lane);
void rules_end_frame(Lane *lane);
/* Runs the frames that are left on the tape before the next tick. */
void rules_catch_up(Lane *lane);

/* interpreter.c */

enum { CONSTANTS_OF_A_RUN = QUANTITY_COUNT + ASK_COUNT * BUTTON_COUNT };

/* The running of all of a lane's rules for one tick or frame. Set the first five members, and zero
 * the rest. */
typedef struct {
    Lane *lane;
    Callback callback;
    double dt;
    const Buttons *buttons;
    double *constants; /* room for CONSTANTS_OF_A_RUN values from the tape */
    bool remembers_constants;
    bool energy_is_stale; /* a body has changed since a rule read the energy */
    int64_t work, reads;  /* operations, and values from the tape */
    int depth;            /* of the rule and the functions that are running */
    uint32_t failed_line;
    RuleFailure failure;
} RuleRun;

/* Returns false, and goes no further, at a value that is not finite or past a limit. The run then
 * has the line and the reason. */
bool interpret(RuleRun *run, const Code *code);

/* subjects.c */

enum { SUBJECT_MISSING = NO_BODY };

/* A subject with its index, if it is a body or an emitter. */
typedef struct {
    const Subject *subject;
    int32_t index;
} Found;

/* Returns that index, or SUBJECT_MISSING. */
int32_t subject_find(const World *world, const Subject *subject);
/* These two are for a body or an emitter. With `at_once`, a body is drawn at its new position
 * without interpolation. */
double subject_get(const Lane *lane, Found found, Quantity quantity);
void subject_set(World *world, Found found, Quantity quantity, double value, bool at_once);
bool subject_touches(const Lane *lane, BodyIndex body, Found other);
void subject_remove(World *world, const Subject *subject);

/* tape.c */

/* Whether new frames are added to the tape: the lane is at its newest tick, past any recording. */
bool tape_is_open(const Lane *lane);
/* Whether the lane stands at the last tick of a recording's tape. */
bool tape_is_at_last_tick(const Lane *lane);
/* Whether it is also past all of the frames that follow that tick. */
bool tape_is_used_up(const Lane *lane);
/* Whether it has to repeat a later tick, and the tape has no more frames before that. */
bool tape_awaits_tick(const Lane *lane);
void tape_add_frame(Lane *lane, double dt);
/* Moves past the next frame that came after the present tick. Returns false if there is none. */
bool tape_next_frame(Lane *lane, double *dt);
/* In a replay, returns the value on the tape. Otherwise records `present` and returns it. */
double tape_read_or_record(Lane *lane, TapeKind kind, double present);
/* Gives the loop the next frame of an external loop, if a recording has one. */
void tape_offer_frame(Lane *lane);
/* At a new tick: copies a recording's items for that tick into the lane's journal. */
void tape_fill(Lane *lane);
/* As a tick starts. What a rollback leaves in the unsaved variables depends on the network, so
 * their values go through the tape. */
void tape_pass_unsaved(Lane *lane);
/* Discards the rest of the tape, except what a recording has for this tick. */
void tape_cut(Lane *lane);

/* apply.c */

/* Returns false if it could not act: its body is not there, or is of a type that it cannot move. */
bool command_apply(const Command *command, World *world);

#endif
