/* Commands that wait for the next tick. What they build shows as it will; the rest get a mark. */
#include "view/parts.h"

enum { MOST_PENDING_SHOWN = 256 };

static bool changes_the_picture(CommandKind kind) {
    return kind == COMMAND_SPAWN || kind == COMMAND_LINK || kind == COMMAND_TELEPORT ||
           kind == COMMAND_REMOVE || kind == COMMAND_PIN || kind == COMMAND_UNPIN;
}

/* While the loop runs, the wait is too short to be worth a copy of the world. */
World *pending_world(const Sim *sim, const Lane *lane) {
    Command pending[MOST_PENDING_SHOWN];
    const size_t count =
        sim_is_paused(sim, lane) ? lane_pending(lane, pending, COUNT_OF(pending)) : 0;
    for (size_t i = 0; i < count; i++) {
        if (changes_the_picture(pending[i].kind)) {
            return lane_world_with_pending(lane);
        }
    }
    return NULL;
}

static void draw_mark(const Screen *screen, const Picture *picture, const Command *command) {
    const Brush brush = world_brush(screen, picture, INK_NOTICE);
    const Body *const pushed =
        command->kind == COMMAND_PUSH ? picture_find_body(picture, command->body) : NULL;
    if (pushed) {
        brush_put(&brush, body_cell(screen, picture, pushed), arrow_along(command->vector));
    } else if (command->kind == COMMAND_BLAST) {
        brush_circle(&brush, world_cell(screen, picture, command->blast.centre),
                     command->blast.radius * viewport_of(screen, picture)->scale);
    }
}

void pending_draw(const Screen *screen, const Picture *picture) {
    Command pending[MOST_PENDING_SHOWN];
    const size_t count =
        lane_pending(&screen->sim->lanes[picture->lane], pending, COUNT_OF(pending));
    for (size_t i = 0; i < count; i++) {
        draw_mark(screen, picture, &pending[i]);
    }
}
