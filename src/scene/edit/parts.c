/* Adding, removing and copying bodies and links. */
#include "parts.h"

#include <string.h>

#include "scene/placing/geometry.h"
#include "ticklab/base/sets.h"

int32_t scene_body_index(const Scene *scene, BodyRef body) {
    const int32_t count = (int32_t)scene->bodies.count;
    for (int32_t i = count - 1; i >= 0; i--) {
        if (body_name_equal(scene->bodies.items[i].name, body.name)) {
            return i;
        }
    }
    return -1;
}

bool *linked_bodies(const Scene *scene, int32_t body, bool by_welds) {
    const int32_t count = (int32_t)scene->bodies.count;
    int32_t *const parents = sets_create(count);
    for (size_t i = 0; i < scene->links.count; i++) {
        const LinkDef *const link = &scene->links.items[i];
        if (!end_is_fixed(link->a) && !end_is_fixed(link->b) &&
            (!by_welds || link->kind == LINK_WELD)) {
            sets_join(parents, link->a.body.hint, link->b.body.hint);
        }
    }
    bool *const linked = memory_alloc(scene->bodies.count, sizeof *linked);
    for (int32_t i = 0; i < count; i++) {
        linked[i] = sets_find(parents, i) == sets_find(parents, body);
    }
    free(parents);
    return linked;
}

static bool find_end(const Scene *scene, LinkEnd *end) {
    end->body.hint = end_is_fixed(*end) ? 0 : scene_body_index(scene, end->body);
    return end->body.hint >= 0;
}

static void add_link(Editor *editor, LinkDef link) {
    if (find_end(editor->scene, &link.a) && find_end(editor->scene, &link.b)) {
        ARRAY_PUSH(editor->scene->links, link);
        editor_note_change(editor);
    }
}

/* Returns false if it was on that body. */
static bool close_gap(LinkEnd *end, int32_t body) {
    const bool stays = end_is_fixed(*end) || end->body.hint != body;
    end->body.hint -= end->body.hint > body;
    return stays;
}

static void remove_body(Scene *scene, int32_t body) {
    BodyDef *const gap = &scene->bodies.items[body];
    memmove(gap, gap + 1, (--scene->bodies.count - (size_t)body) * sizeof *gap);
    size_t kept = 0;
    for (size_t i = 0; i < scene->links.count; i++) {
        LinkDef link = scene->links.items[i];
        if (close_gap(&link.a, body) && close_gap(&link.b, body)) {
            scene->links.items[kept++] = link;
        }
    }
    scene->links.count = kept;
}

void edit_apply(Editor *editor, const Command *command) {
    Scene *const scene = editor->scene;
    const int32_t body =
        command_names_body(command->kind) ? scene_body_index(scene, command->body) : -1;
    if (command->kind == COMMAND_LINK) {
        add_link(editor, command->link);
    } else if (command->kind == COMMAND_SPAWN) {
        ARRAY_PUSH(scene->bodies, command->spawn);
        editor_name_bodies(editor);
        editor_note_change(editor);
    } else if (body >= 0 && command->kind == COMMAND_REMOVE) {
        remove_body(scene, body);
        editor_note_change(editor);
    } else if (body >= 0) {
        scene->bodies.items[body].type = command->kind == COMMAND_PIN ? BODY_STATIC : BODY_DYNAMIC;
        editor_note_change(editor);
    }
}

void edit_remove_link(Editor *editor, int32_t link) {
    LinkDef *const gap = &editor->scene->links.items[link];
    memmove(gap, gap + 1, (--editor->scene->links.count - (size_t)link) * sizeof *gap);
    editor_note_change(editor);
}

void edit_set_gravity(Editor *editor, Vec2 gravity) {
    editor->scene->settings.world.gravity = gravity;
    editor_note_change(editor);
}

size_t scene_lines_naming(const Scene *scene, BodyName body) {
    size_t count = 0;
    uint32_t last_line = 0;
    for (size_t i = 0; i < scene->mentions.count; i++) {
        const Mention *const mention = &scene->mentions.items[i];
        if (mention->kind == SUBJECT_BODY && mention->number == body.stem &&
            !mention->makes_parts && !mention->key && mention->line != last_line) {
            last_line = mention->line;
            count++;
        }
    }
    return count;
}

AssemblySize scene_assembly_size(const Scene *scene, int32_t body) {
    bool *const linked = linked_bodies(scene, body, false);
    AssemblySize size = {.low = HUGE_VAL, .high = -HUGE_VAL};
    for (int32_t i = (int32_t)scene->bodies.count - 1; i >= 0; i--) {
        if (linked[i]) {
            const BodyDef *const def = &scene->bodies.items[i];
            const double half = body_half_extent(def).x;
            size = (AssemblySize){size.bodies + 1, 0, i, min_of(size.low, def->pose.pos.x - half),
                                  max_of(size.high, def->pose.pos.x + half)};
        }
    }
    for (size_t i = 0; i < scene->links.count; i++) {
        const LinkDef *const link = &scene->links.items[i];
        size.links += end_is_among(link->a, linked) || end_is_among(link->b, linked);
    }
    free(linked);
    return size;
}

static LinkEnd end_on_copy(const Scene *scene, LinkEnd end, const int32_t *copies) {
    if (!end_is_fixed(end)) {
        end.body =
            (BodyRef){scene->bodies.items[copies[end.body.hint]].name, copies[end.body.hint]};
    }
    return end;
}

int32_t edit_duplicate(Editor *editor, int32_t body) {
    Scene *const scene = editor->scene;
    const size_t body_count = scene->bodies.count;
    const size_t link_count = scene->links.count;
    bool *const linked = linked_bodies(scene, body, false);
    int32_t *const copies = memory_alloc(body_count, sizeof *copies);
    for (size_t i = 0; i < body_count; i++) {
        BodyDef copy = scene->bodies.items[i];
        copy.name = (BodyName){0, 0};
        copy.line = 0;
        copies[i] = (int32_t)scene->bodies.count;
        if (linked[i]) {
            ARRAY_PUSH(scene->bodies, copy);
        }
    }
    editor_name_bodies(editor);
    for (size_t i = 0; i < link_count; i++) {
        LinkDef copy = scene->links.items[i];
        if (end_is_among(copy.a, linked) || end_is_among(copy.b, linked)) {
            copy.line = 0;
            copy.a = end_on_copy(scene, copy.a, copies);
            copy.b = end_on_copy(scene, copy.b, copies);
            ARRAY_PUSH(scene->links, copy);
        }
    }
    const int32_t copy = copies[body];
    FREE_ALL(linked, copies);
    editor_note_change(editor);
    return copy;
}
