/* Edits to the world's settings, and to the scene's camera. */
#include "editor.h"
#include "scene/geometry.h"

/* A pane is about this many times as wide as it is high. */
#define PANE_ASPECT 2.3
/* A camera that begins to follow a machine shows as much as the file's world, but at most
 * WIDEST_USUAL_VIEW metres. It shows more only if MACHINES_ACROSS machines would not fit. */
#define MACHINES_ACROSS 3.0
#define WIDEST_USUAL_VIEW 40.0
#define ZOOM_GRAIN 0.01

/* The width that a pane shows at a zoom of 1. */
static double fitted_width(const WorldDef *world) {
    return max_of(world->size.x, world->size.y * PANE_ASPECT);
}

static void show_width(Scene *scene, double width) {
    const Range zooms = RANGE_ZOOM;
    const double zoom = number_on_grain(fitted_width(&scene->settings.world) / width, ZOOM_GRAIN);
    scene->camera.zoom = clamp(zoom, ZOOM_GRAIN, zooms.high);
}

void edit_set_world(Editor *editor, const WorldDef *world) {
    Scene *const scene = editor->scene;
    const double shown = fitted_width(&scene->settings.world) / scene->camera.zoom;
    const bool is_resized = !vec_equal(world->size, scene->settings.world.size);
    scene->settings.world = *world;
    if (is_resized && scene->camera.follow.name.stem != 0) {
        show_width(scene, shown);
    }
    editor_note_change(editor);
}

void edit_follow(Editor *editor, int32_t body) {
    Scene *const scene = editor->scene;
    const bool keeps_zoom = body >= 0 && scene->camera.zoom != 1;
    if (body < 0) {
        scene->camera = editor->original.camera;
        scene->camera.follow = NO_BODY_REF;
    } else {
        scene->camera = (CameraDef){.zoom = scene->camera.zoom};
        scene->camera.follow = (BodyRef){scene->bodies.items[body].name, body};
    }
    if (body >= 0 && !keeps_zoom) {
        const Range machine = scene_assembly_size(scene, body).across;
        show_width(scene, max_of(MACHINES_ACROSS * (machine.high - machine.low),
                                 min_of(fitted_width(&editor->original.world), WIDEST_USUAL_VIEW)));
    }
    editor_note_change(editor);
}
