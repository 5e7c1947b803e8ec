/* Commands that wait for the next tick. What they build shows as it will; the rest get a mark. */
#include "parts.h"

enum { MOST_PENDING_SHOWN = 256 };

static bool changes_the_picture(CommandKind kind) {
    return kind == COMMAND_SPAWN || kind == COMMAND_LINK || kind == COMMAND_TELEPORT ||
           kind == COMMAND_REMOVE || kind == COMMAND_PIN || kind == COMMAND_UNPIN;
}

/* While the loop runs, the wait is too short to be worth a copy of the world. */
World *pending_world(const View *view, const Lane *lane) {
    Command pending[MOST_PENDING_SHOWN];
    const size_t count =
        view_is_paused(view, lane) ? lane_pending(lane, pending, COUNT_OF(pending)) : 0;
    for (size_t i = 0; i < count; i++) {
        if (changes_the_picture(pending[i].kind)) {
            return lane_world_with_pending(lane);
        }
    }
    return NULL;
}

static void draw_mark(const Screen *screen, const Lane *lane, const Command *command) {
    const Brush brush = world_brush(screen, lane, INK_NOTICE);
    const Body *const pushed =
        command->kind == COMMAND_PUSH ? lane_find_body(lane, command->body) : NULL;
    if (pushed) {
        brush_put(&brush, body_cell(screen, lane, pushed), arrow_along(command->vector));
    } else if (command->kind == COMMAND_BLAST) {
        brush_circle(&brush, world_cell(screen, lane, command->blast.centre),
                     command->blast.radius * viewport_of(screen, lane)->scale);
    }
}

void pending_draw(const Screen *screen, const Lane *lane) {
    Command pending[MOST_PENDING_SHOWN];
    const size_t count = lane_pending(lane, pending, COUNT_OF(pending));
    for (size_t i = 0; i < count; i++) {
        draw_mark(screen, lane, &pending[i]);
    }
}
