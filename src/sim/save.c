/* Writes a run as a recording: the scene, with the journal in place of its cues and checks. */

#include "ticklab/sim/save.h"
#include "internal.h"
#include "ticklab/scene/write.h"

/* Upper estimates of the text for each item, to keep the file within the size that can be read
 * back. */
enum {
    BYTES_PER_INPUT = 200,
    BYTES_PER_STEP = 48,
    BYTES_PER_FRAME = 16,
    BYTES_PER_TAPE_ITEM = 24,
    BYTES_PER_ANSWER = 32,
    JOURNAL_BYTES = SCENE_MAX_BYTES / 4 * 3
};

static bool fits(const Lane *lane, int64_t tick) {
    const Journal *const journal = &lane->journal;
    const bool is_external =
        journal->frames.count > 0 && journal->frames.items->kind == FRAME_EXTERNAL;
    return COUNT_BEFORE(journal->inputs, tick) * BYTES_PER_INPUT +
               COUNT_BEFORE(journal->steps, tick) * BYTES_PER_STEP +
               COUNT_BEFORE(journal->frames, tick) *
                   (size_t)(BYTES_PER_FRAME + is_external * BYTES_PER_ANSWER) +
               COUNT_BEFORE(journal->tape, tick) * BYTES_PER_TAPE_ITEM <=
           JOURNAL_BYTES / (size_t)lane->scene->lane_count;
}

/* A check at a tick comes before the frame rules that follow it. */
static uint64_t hash_after_tick(const Lane *lane) {
    return lane->state.tape_used > 0 ? lane->state.tick_hash : world_hash(lane->state.world);
}

/* Where a recording ends: at the present tick, unless that is past `last` or the run is too long
 * for a file. It then ends at the latest hash for which neither is so. */
static TickHash end_of_recording(const Lane *lane, bool abandoned, int64_t last) {
    const TickHash never = {INT64_MAX, 0};
    TickHash end = abandoned ? never : (TickHash){lane->state.tick, hash_after_tick(lane)};
    for (size_t i = lane->journal.hashes.count;
         i > 0 && (end.tick > int64_min(lane->state.tick, last) || !fits(lane, end.tick)); i--) {
        end = lane->journal.hashes.items[i - 1];
    }
    return end;
}

static int lane_key(const Lane *lane) {
    return lane->scene->lane_count > 1 ? lane->index : EVERY_LANE;
}

/* The frames up to `end` as a pattern for a simulated machine. Even frames at the end are left out,
 * so a run that never depended on its frames has none. */
static Pattern frames_up_to(Scene *recording, const Lane *lane, int64_t end) {
    const FrameRun *const runs = lane->journal.frames.items;
    size_t run_count = COUNT_BEFORE(lane->journal.frames, end + 1);
    run_count -= run_count > 0 && runs[run_count - 1].kind == FRAMES_EVEN;
    PatternItem *const items = arena_alloc(&recording->arena, run_count + 1, sizeof *items);
    size_t count = 0;
    for (size_t i = 0; i < run_count; i++) {
        if (count > 0 && span_compare(items[count - 1].length, runs[i].item.length) == 0) {
            items[count - 1].repeat += runs[i].item.repeat;
        } else {
            items[count++] = runs[i].item;
        }
    }
    /* On a display, the last picture is shown after the work that follows it. */
    if (count > 0 && has_display(&lane->loop.def) && span_is_positive(lane->machine.next_length)) {
        items[count++] = (PatternItem){lane->machine.next_length, 1};
    }
    return (Pattern){items, count};
}

/* The recording borrows the lane's lists, up to `end`. The tape has the frames after the last tick
 * too, so that a replay ends as the run did. A saved moment gets no recorded frames, since it goes
 * on with its own loop and machine. */
static void add_journal(Scene *recording, const Lane *lane, int64_t end, bool is_moment) {
    LaneDef *const def = &recording->lanes[lane->index];
    Journal *const journal = &def->recorded;
    *journal = lane->journal;
    journal->steps.count = COUNT_BEFORE(journal->steps, end);
    journal->frames.count = is_moment ? 0 : COUNT_BEFORE(journal->frames, end + 1);
    journal->tape.count =
        COUNT_BEFORE(journal->tape, end) + (end == lane->state.tick ? lane->state.tape_used : 0);
    def->taped_ticks = journal->tape.count > 0 || lane_tapes_frames(lane) ? end + 1 : 0;
}

/* The last state is added, so that a replay has values to compare wherever it parts. That cannot be
 * done once frame rules have changed it. */
static void add_states(Scene *recording, const Lane *lane, TickHash end) {
    LaneDef *const def = &recording->lanes[lane->index];
    Journal *const journal = &def->recorded;
    const bool has_last = end.tick == lane->state.tick && lane->state.tape_used == 0;
    def->checksums_hash = end.hash;
    journal->checksums.count = (size_t)int64_min((int64_t)journal->checksums.count, end.tick + 1);
    journal->states.count = COUNT_BEFORE(journal->states, end.tick + !has_last);
    if (has_last && state_value_count(lane->scene, lane->state.world) <= LARGEST_RECORDED_STATE) {
        StateValues states = journal->states;
        ARRAY_UNSHARE(states);
        state_add_values(&states, lane->scene, lane->state.world, end.tick);
        journal->states.items =
            arena_copy(&recording->arena, states.items, states.count, sizeof *states.items);
        journal->states.count = states.count;
        free(states.items);
    }
}

static void add_cue(Scene *recording, const Lane *lane, int64_t tick, const Input *input) {
    ARRAY_PUSH(recording->cues, (Cue){{.kind = WHEN_TICK, .tick = tick},
                                      lane_key(lane),
                                      input->command,
                                      .player = input->player});
}

/* Pending inputs are written too. They act after the last hash, if the run goes on. In a rewound
 * lane, the user's commands at the last tick belong to the later ticks, and are left out. */
static void add_cues(Scene *recording, const Lane *lane, int64_t end, bool is_moment) {
    for (size_t i = 0; i < COUNT_BEFORE(lane->journal.inputs, end + 1); i++) {
        const Input *const input = &lane->journal.inputs.items[i];
        if (input->tick < end || end == lane->journal.end_tick || input->source == FROM_SCENE) {
            add_cue(recording, lane, input->tick, input);
        }
    }
    if (end == lane->state.tick) {
        Inputs waiting = lane->pushes;
        ARRAY_UNSHARE(waiting);
        lane_list_last_buttons(lane, is_moment, &waiting);
        for (size_t i = 0; i < waiting.count; i++) {
            add_cue(recording, lane, end, &waiting.items[i]);
        }
        free(waiting.items);
    }
}

static void add_hash(Scene *recording, const Lane *lane, TickHash hash) {
    ARRAY_PUSH(recording->checks, (Check){.when = {.kind = WHEN_TICK, .tick = hash.tick},
                                          .lane = lane_key(lane),
                                          .probe.quantity = QUANTITY_HASH,
                                          .hash = hash.hash});
}

static void expect_at_end(Scene *recording, const Lane *lane, Quantity quantity) {
    ARRAY_PUSH(recording->checks, (Check){.when.kind = WHEN_END,
                                          .lane = lane_key(lane),
                                          .probe.quantity = quantity,
                                          .value = 1});
}

static void add_checks(Scene *recording, const Lane *lane, TickHash end) {
    const Journal *const journal = &lane->journal;
    for (size_t i = 0; i < journal->hashes.count && journal->hashes.items[i].tick < end.tick; i++) {
        add_hash(recording, lane, journal->hashes.items[i]);
    }
    add_hash(recording, lane, end);
    if (end.tick == lane->state.tick && lane->state.tape_used > 0) {
        ARRAY_PUSH(recording->checks, (Check){.when.kind = WHEN_TAPE,
                                              .lane = lane_key(lane),
                                              .probe.quantity = QUANTITY_HASH,
                                              .hash = world_hash(lane->state.world)});
    }
    if (end.tick == lane->state.tick &&
        world_status(lane->state.world).condition == WORLD_BLOWN_UP) {
        expect_at_end(recording, lane, QUANTITY_BLOWN_UP);
    }
    /* A sync test may need later ticks than the recording has to find its desync again. */
    if (lane->peer.desync_tick <= end.tick && loop_net_mode(&lane->loop.def) != NET_OFF) {
        expect_at_end(recording, lane, QUANTITY_DESYNCED);
    }
}

/* One lane's settings go on the `world` and `loop` lines, where options can still override them.
 * So does the network that several lanes share. */
static void add_settings(Scene *recording, const Lane *lane, int64_t end, bool has_frames) {
    const Pattern frames = has_frames ? frames_up_to(recording, lane, end) : (Pattern){0};
    Settings settings = lane->started_with;
    LaneDef *const def = &recording->lanes[lane->index];
    *def = (LaneDef){
        .label = lane->label, .frames = settings.loop.frames, .length = {WHEN_TICK, .tick = end}};
    settings.loop.frames = (Pattern){0};
    if (frames.count > 0) {
        def->frames = frames;
        /* The recorded frames include their jitter, unless they only hold each frame's work. */
        settings.loop.jitter = is_paced(&settings.loop) ? settings.loop.jitter : (Span){0};
    }
    if (lane->scene->lane_count == 1) {
        recording->settings = settings;
        return;
    }
    if (lane->index == 0) {
        Settings shared = lane->scene->settings;
        settings_apply(&shared, &lane->scene->options);
        recording->settings = (Settings){loop_def_default(), settings.world};
        recording->settings.loop.net = shared.loop.net;
    }
    def->changes = settings_changes(&recording->settings, &settings);
}

/* The scene's `at` lines that are still to come in this lane, in the order of the file. */
static void add_future_cues(Scene *recording, const Lane *lane) {
    const Scene *const scene = lane->scene;
    bool *const is_to_come = memory_alloc(scene->cues.count, sizeof *is_to_come);
    schedule_mark_to_come(&lane->cues, lane_instant(lane), is_to_come);
    for (size_t i = 0; i < scene->cues.count; i++) {
        Cue cue = scene->cues.items[i];
        if (is_to_come[i] && (!cue_is_players_input(&cue) || lane_has_player(lane, cue.player))) {
            cue.lane = lane_key(lane);
            ARRAY_PUSH(recording->cues, cue);
        }
    }
    free(is_to_come);
}

/* After a saved moment, the lane runs on its own loop and machine, and not on recorded frames. */
static void add_future(Scene *recording, const Lane *lane) {
    LaneDef *const def = &recording->lanes[lane->index];
    def->length = (When){.kind = WHEN_UNTIMED};
    def->resume =
        (Resume){true, lane->state.tick, lane_instant(lane).real, .frames = lane->totals.frames};
    if (span_is_positive(lane->loop.accumulator)) {
        def->resume.owed = (When){WHEN_GAME, .time = span_reduced(lane->loop.accumulator)};
    }
    if (lane->has_new_selection) {
        add_cue(recording, lane, lane->state.tick,
                &(Input){.command = {COMMAND_SELECT, .body = lane->new_selection}});
    }
    add_future_cues(recording, lane);
}

/* The peers of a match must end at the same tick, since each needs the input of the others. If
 * memory has run out, the match has not been settled, and ticks that are not final are left out. */
static TickHash common_end(const Sim *sim, const Lane *lane) {
    int64_t last = NEVER;
    for (const Lane *peer = sim->lanes; peer < sim->lanes + sim->lane_count; peer++) {
        if (seat_has_member(&sim->seats[lane->index], peer->index)) {
            last =
                end_of_recording(peer, sim->abandoned, int64_min(last, peer->peer.final_tick)).tick;
        }
    }
    return end_of_recording(lane, sim->abandoned, last);
}

/* `recording` starts as a copy of the sim's scene. */
static bool write_run(FILE *out, Sim *sim, Scene recording, bool is_moment) {
    recording.physics = PHYSICS_REVISION;
    recording.arena = (Arena){0};
    recording.sweep = (SweepDef){0};
    ARRAY_FORGET(recording.cues);
    ARRAY_FORGET(recording.checks);
    if (!sim->abandoned) {
        matches_settle(sim);
    }
    bool whole = true;
    for (int i = 0; i < sim->lane_count; i++) {
        const Lane *const lane = &sim->lanes[i];
        const TickHash end = common_end(sim, lane);
        whole = whole && end.tick == lane->state.tick;
        add_settings(&recording, lane, end.tick, !is_moment);
        add_journal(&recording, lane, end.tick, is_moment);
        add_states(&recording, lane, end);
        add_cues(&recording, lane, end.tick, is_moment);
        add_checks(&recording, lane, end);
        if (is_moment) {
            add_future(&recording, lane);
        }
    }
    scene_write(out, &recording);
    FREE_ALL(recording.cues.items, recording.checks.items);
    arena_free(&recording.arena);
    return whole;
}

bool sim_write_recording(FILE *out, Sim *sim) {
    return write_run(out, sim, *sim->scene, false);
}

/* A lesson would open on its question, and not at the moment. */
bool sim_write_moment(FILE *out, Sim *sim, double zoom) {
    Scene moment = *sim->scene;
    moment.lesson = (LessonDef){0};
    moment.camera.zoom = zoom;
    return write_run(out, sim, moment, true);
}
