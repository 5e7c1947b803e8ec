/* Commands that wait for the next tick, drawn where they will act. */
#include "parts.h"
#include "ticklab/base/trig.h"
#include "view/paint/shapes.h"

enum { MOST_PENDING_SHOWN = 256 };

/* Where a body is, or will be when it is spawned. */
static bool find_pose(const Screen *screen, const Lane *lane, const Command *pending, size_t count,
                      BodyRef ref, Pose *pose) {
    const Body *const body = lane_find_body(lane, ref);
    if (body) {
        *pose = picture_pose(picture_of(screen, lane), body);
        return true;
    }
    for (size_t i = 0; i < count; i++) {
        if (pending[i].kind == COMMAND_SPAWN && body_name_equal(pending[i].spawn.name, ref.name)) {
            *pose = pending[i].spawn.pose;
            return true;
        }
    }
    return false;
}

static void draw_pending_link(const Screen *screen, const Lane *lane, const Command *pending,
                              size_t index) {
    const LinkDef *const link = &pending[index].link;
    const Brush brush = world_brush(screen, lane, INK_NOTICE);
    Pose a = {0};
    Pose b = {0};
    find_pose(screen, lane, pending, index, link->a.body, &a);
    find_pose(screen, lane, pending, index, link->b.body, &b);
    if (link->has_pivot) {
        brush_put(&brush, world_cell(screen, lane, link->pivot), '@');
    } else {
        brush_line(&brush, world_cell(screen, lane, pose_place(a, link->a.point)),
                   world_cell(screen, lane, pose_place(b, link->b.point)));
    }
}

static uint32_t pending_glyph(const Command *command) {
    switch (command->kind) {
    case COMMAND_PUSH:
        return arrow_along(command->vector);
    case COMMAND_REMOVE:
        return 'X';
    case COMMAND_PIN:
    case COMMAND_UNPIN:
        return '!';
    default:
        return '?';
    }
}

static void draw_pending_command(const Screen *screen, const Lane *lane, const Command *pending,
                                 size_t index) {
    const Command *const command = &pending[index];
    const Viewport *const viewport = &screen->layout->panes[lane->index].viewport;
    const Brush brush = world_brush(screen, lane, INK_NOTICE);
    Pose pose = {0};
    if (command->kind == COMMAND_LINK) {
        draw_pending_link(screen, lane, pending, index);
    } else if (command->kind == COMMAND_BLAST) {
        brush_circle(&brush, world_cell(screen, lane, command->blast.centre),
                     command->blast.radius * viewport->scale);
    } else if (command->kind != COMMAND_SPAWN &&
               find_pose(screen, lane, pending, index, command->body, &pose)) {
        brush_put(&brush, world_cell(screen, lane, pose.pos), pending_glyph(command));
    }
}

/* What will be spawned, and where a body will be teleported to. */
void pending_paint(const Screen *screen, const Lane *lane) {
    Command pending[MOST_PENDING_SHOWN];
    const size_t count = lane_pending(lane, pending, COUNT_OF(pending));
    for (size_t i = 0; i < count; i++) {
        const Command *const command = &pending[i];
        const Body *const body =
            command->kind == COMMAND_TELEPORT ? lane_find_body(lane, command->body) : NULL;
        const Finish finish = {COLOR_HUE_ORANGE, .number = UINT32_MAX - (uint32_t)i};
        if (command->kind == COMMAND_SPAWN || body) {
            shape_paint(&screen->rasters[lane->index], viewport_of(screen, lane),
                        body ? &body->shape : &command->spawn.shape,
                        body ? (Pose){command->vector, body->pose.angle} : command->spawn.pose,
                        finish);
        }
    }
}

void pending_draw(const Screen *screen, const Lane *lane) {
    Command pending[MOST_PENDING_SHOWN];
    const size_t count = lane_pending(lane, pending, COUNT_OF(pending));
    for (size_t i = 0; i < count; i++) {
        draw_pending_command(screen, lane, pending, i);
    }
}
