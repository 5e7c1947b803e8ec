/* Building a scene with the tools. At the start of a run, an edit changes the scene itself. What is
 * built in mid-run acts on the lanes at once, and the next restart turns it into edits. */
#include "internal.h"
#include "ticklab/sim/loads.h"

Building sim_building(const Sim *sim) {
    bool is_at_start = true;
    for (int i = 0; i < sim->lane_count; i++) {
        is_at_start =
            is_at_start && sim->lanes[i].state.tick == 0 && sim_is_paused(sim, &sim->lanes[i]);
    }
    return !sim->construction.is_on ? BUILDING_OFF
           : is_at_start            ? BUILDING_AT_START
                                    : BUILDING_RUNS;
}

bool sim_restart_keeps_work(const Sim *sim) {
    return sim->construction.is_on || sim->construction.pending.count > 0;
}

bool sim_has_unsaved_edits(const Sim *sim) {
    const Construction *const construction = &sim->construction;
    return construction->pending.count > construction->saved_pending ||
           editor_version(construction->editor) != construction->saved_version;
}

void sim_note_saved(Sim *sim, bool has_the_start) {
    Construction *const construction = &sim->construction;
    if (has_the_start) {
        construction->saved_version = editor_version(construction->editor);
    }
    construction->saved_pending = construction->pending.count;
    construction->would_lose = false;
}

static bool was_added_in_run(const Construction *construction, BodyRef body) {
    bool found = false;
    for (size_t i = 0; i < construction->pending.count; i++) {
        const Command *const command = &construction->pending.items[i].command;
        found = found ||
                (command->kind == COMMAND_SPAWN && body_name_equal(command->spawn.name, body.name));
    }
    return found;
}

/* Changes to bodies that existed at the start are not kept as edits. */
static bool becomes_edit(const Sim *sim, const Lane *lane, const Command *command) {
    const bool builds =
        command->kind == COMMAND_SPAWN || command->kind == COMMAND_LINK ||
        (command_names_body(command->kind) && was_added_in_run(&sim->construction, command->body));
    return builds && (sim_is_paused(sim, lane) || sim_restart_keeps_work(sim)) &&
           sim->construction.pending.count < 2 * (size_t)sim->options.max_built;
}

static Pose pose_in(const World *world, BodyRef body) {
    const Body *const found = world_find_body(world, body);
    return found ? found->pose : (Pose){{0, 0}, 0};
}

static void add_pending_edit(Construction *construction, const Lane *lane, const Command *command) {
    PendingEdit edit = {*command, .tick = lane->state.tick};
    if (command->kind == COMMAND_LINK) {
        World *const world = lane_world_with_pending(lane);
        edit.ends[0] = pose_in(world, command->link.a.body);
        edit.ends[1] = pose_in(world, command->link.b.body);
        world_destroy(world);
    }
    ARRAY_PUSH(construction->pending, edit);
}

void construction_note(Sim *sim, const Lane *lane, const Command *command, bool only_plays) {
    Construction *const construction = &sim->construction;
    const CommandKind kind = command->kind;
    const bool adds_part = kind == COMMAND_SPAWN || kind == COMMAND_LINK;
    const bool builds =
        adds_part || kind == COMMAND_REMOVE || kind == COMMAND_PIN || kind == COMMAND_UNPIN;
    const bool is_kept =
        (builds || kind == COMMAND_TELEPORT) && !only_plays && becomes_edit(sim, lane, command);
    if (is_kept) {
        add_pending_edit(construction, lane, command);
    }
    construction->parts_added += adds_part;
    construction->has_added |= builds;
    construction->would_lose |= builds && !is_kept && !construction->is_on;
}

static bool are_alike(const Command *a, const Command *b) {
    if (a->kind != b->kind || a->kind == COMMAND_LINK) {
        return a->kind == b->kind && a->link.kind == b->link.kind &&
               body_name_equal(a->link.a.body.name, b->link.a.body.name) &&
               body_name_equal(a->link.b.body.name, b->link.b.body.name);
    }
    return a->kind == COMMAND_SPAWN ? body_name_equal(a->spawn.name, b->spawn.name)
                                    : body_name_equal(a->body.name, b->body.name);
}

void construction_follow_undo(Sim *sim, const Lane *lane) {
    Command *const pending = memory_alloc(lane_backlog(lane), sizeof *pending);
    const size_t count = lane_pending(lane, pending, lane_backlog(lane));
    for (bool stands = false; sim->construction.pending.count > 0 && !stands;) {
        const PendingEdit *const last =
            &sim->construction.pending.items[sim->construction.pending.count - 1];
        stands = last->tick < lane->state.tick;
        for (size_t i = 0; i < count; i++) {
            stands = stands || are_alike(&last->command, &pending[i]);
        }
        sim->construction.pending.count -= !stands;
    }
    if (sim->construction.saved_pending > sim->construction.pending.count) {
        sim->construction.saved_pending = sim->construction.pending.count;
    }
    free(pending);
}

static Motion motion_between(Pose from, Pose to, double grain) {
    return (Motion){from.pos, to.angle - from.angle, vec_sub(to.pos, from.pos), grain};
}

/* The index of the oldest body that is linked to this one, however indirectly. The world is -1. */
static int32_t oldest_with(const Scene *scene, int32_t body) {
    return body < 0 ? -1 : scene_assembly_size(scene, body).first;
}

/* If a new body was linked to an older one, it is moved to keep its place beside the older one's
 * starting position. */
static void apply_link(Sim *sim, PendingEdit edit, int32_t first_new, double grain) {
    const Scene *const scene = sim->scene;
    LinkDef *const link = &edit.command.link;
    const int32_t bodies[2] = {scene_body_index(scene, link->a.body),
                               scene_body_index(scene, link->b.body)};
    const int32_t oldest[2] = {oldest_with(scene, bodies[0]), oldest_with(scene, bodies[1])};
    const int newer = oldest[1] > oldest[0];
    const int base = bodies[!newer] < 0 && oldest[newer] < first_new ? newer : !newer;
    const Pose then = edit.ends[base];
    const Motion back = motion_between(
        then, bodies[base] < 0 ? then : scene->bodies.items[bodies[base]].pose, grain);
    if (oldest[newer] >= first_new && oldest[0] != oldest[1]) {
        const Pose to = {motion_of_point(&back, edit.ends[newer].pos),
                         edit.ends[newer].angle + back.turn};
        const Motion along = motion_between(scene->bodies.items[bodies[newer]].pose, to, grain);
        edit_move_assembly(sim->construction.editor, bodies[newer], &along);
    }
    link->pivot = link->has_pivot ? motion_of_point(&back, link->pivot) : link->pivot;
    link->axis = motion_of_direction(&back, link->axis);
    edit_apply(sim->construction.editor, &edit.command);
}

static void apply_teleport(Sim *sim, const Command *command, double grain) {
    const int32_t body = scene_body_index(sim->scene, command->body);
    if (body >= 0) {
        const Pose from = sim->scene->bodies.items[body].pose;
        const Motion motion = motion_between(from, (Pose){command->vector, from.angle}, grain);
        edit_move_alone(sim->construction.editor, body, &motion);
    }
}

static void apply_pending_edits(Sim *sim, double grain) {
    Construction *const construction = &sim->construction;
    const int32_t first_new = (int32_t)sim->scene->bodies.count;
    editor_begin(construction->editor);
    for (size_t i = 0; i < construction->pending.count; i++) {
        const PendingEdit *const edit = &construction->pending.items[i];
        if (edit->command.kind == COMMAND_LINK) {
            apply_link(sim, *edit, first_new, grain);
        } else if (edit->command.kind == COMMAND_TELEPORT) {
            apply_teleport(sim, &edit->command, grain);
        } else {
            edit_apply(construction->editor, &edit->command);
        }
    }
    editor_end(construction->editor);
    construction->pending.count = construction->saved_pending = 0;
}

/* The body that the user has selected stays selected. */
static void show_start(Sim *sim) {
    const BodyRef selected = lane_selection(&sim->lanes[0]);
    sim->construction.shown_version = editor_version(sim->construction.editor);
    jump_to_paused_start(sim);
    for (int i = 0; i < sim->lane_count && lane_find_body(&sim->lanes[0], selected); i++) {
        lane_submit(&sim->lanes[i], &(Input){0, 0, FROM_USER, {COMMAND_SELECT, .body = selected}});
    }
}

void construction_go_to_start(Sim *sim, double grain) {
    sim->construction.is_on = true;
    loads_note_run(editor_scene(sim->construction.editor), &sim->lanes[0]);
    apply_pending_edits(sim, grain);
    show_start(sim);
}

void construction_show_edits(Sim *sim) {
    if (sim->construction.shown_version != editor_version(sim->construction.editor)) {
        show_start(sim);
    }
}

static void change_gravity(Sim *sim, Action action) {
    Construction *const construction = &sim->construction;
    const Vec2 old = sim->scene->settings.world.gravity;
    const Vec2 gravity = gravity_after_key(action, old, construction->last_gravity);
    construction->last_gravity = vec_is_zero(old) ? construction->last_gravity : old;
    WorldDef world = sim->scene->settings.world;
    world.gravity = gravity;
    editor_begin(construction->editor);
    edit_set_world(construction->editor, &world);
    editor_end(construction->editor);
    sim_note_event(sim, EVERY_LANE, EVENT_NOTICE, "gravity=%s,%s", number_exact(gravity.x).text,
                   number_exact(gravity.y).text);
}

bool construction_press(Sim *sim, Action action) {
    Editor *const editor = sim->construction.editor;
    const bool is_for_gravity = action == ACTION_GRAVITY || action == ACTION_GRAVITY_TURN;
    if (sim_building(sim) != BUILDING_AT_START ||
        !(is_for_gravity || action == ACTION_UNDO || action == ACTION_REDO)) {
        return false;
    }
    if (is_for_gravity) {
        change_gravity(sim, action);
    } else if (!(action == ACTION_UNDO ? editor_undo(editor) : editor_redo(editor))) {
        sim_note_event(sim, EVERY_LANE, EVENT_NOTICE, "nothing to %s", action_info(action)->name);
    }
    construction_show_edits(sim);
    return true;
}
