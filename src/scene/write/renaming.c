#include "renaming.h"

#include "scene/name_table.h"

static bool is_claimed(const Scene *scene, BodyName name) {
    const NameEntry *const entry = name.stem ? names_entry(scene->names, name.stem) : NULL;
    return entry && entry->kind == NAME_EMITTER &&
           (name.number >= scene->emitters.items[entry->index].body.name.number ||
            names_find(scene->names, names_text(scene->names, name).text));
}

bool needs_renaming(const Scene *scene) {
    bool found = false;
    for (size_t i = 0; i < scene->bodies.count && !found; i++) {
        found = is_claimed(scene, scene->bodies.items[i].name);
    }
    return found;
}

static void rename_end(const Scene *scene, const Scene *copy, LinkEnd *end) {
    if (is_claimed(scene, end->body.name)) {
        end->body.name = copy->bodies.items[end->body.hint].name;
    }
}

Scene renamed_copy(const Scene *scene) {
    Scene copy = *scene;
    ARRAY_UNSHARE(copy.bodies);
    ARRAY_UNSHARE(copy.links);
    /* A name added to the scene's own table would change those that the run goes on to give. */
    copy.names = names_create();
    for (uint32_t stem = 1; stem <= names_count(scene->names); stem++) {
        names_intern(copy.names, names_entry(scene->names, stem)->text);
    }
    for (size_t i = 0; i < copy.bodies.count; i++) {
        BodyDef *const body = &copy.bodies.items[i];
        if (is_claimed(scene, body->name)) {
            const bool is_followed = body_name_equal(body->name, scene->camera.follow.name);
            body->name = names_add_unnamed(copy.names, body->shape.kind, NULL);
            copy.camera.follow.name = is_followed ? body->name : copy.camera.follow.name;
        }
    }
    for (size_t i = 0; i < copy.links.count; i++) {
        rename_end(scene, &copy, &copy.links.items[i].a);
        rename_end(scene, &copy, &copy.links.items[i].b);
    }
    return copy;
}

void renamed_free(Scene *copy) {
    names_destroy(copy->names);
    FREE_ALL(copy->bodies.items, copy->links.items);
}
