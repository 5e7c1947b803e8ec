/* The steps of the tools, and what their files call of one another. */
#ifndef UI_TOOLS_STEPS_H
#define UI_TOOLS_STEPS_H

#include "aim.h"

/* In columns. A bridge's end that just misses its bank would leave a gap, or jam against the bank.
 */
#define BRIDGE_REACH 2.5

typedef void ToolStep(Viewer *viewer);

#define NO_BODY_THERE "There is no body under the cursor; e moves it to the next one."

/* making.c, linking.c, spans.c, changing.c and selection.c, in that order. */
ToolStep tool_circle, tool_box, tool_wall, tool_corner, tool_wheel, tool_pour;
ToolStep tool_spring, tool_rod, tool_rope, tool_hinge, tool_weld, tool_slider;
ToolStep tool_chain, tool_bridge;
ToolStep tool_teleport, tool_hold, tool_let_go, tool_show_clicked, tool_pin, tool_delete,
    tool_blast, tool_panel, tool_world, tool_rotate, tool_resize, tool_copy, tool_select_copies;
ToolStep tool_select, tool_select_clicked;

/* selection.c. The selection is the bodies that the select tool has marked. */
bool selection_has(const Viewer *viewer, BodyName body);
/* `bodies` is a group of the scene, or NULL for none. */
void selection_set(Viewer *viewer, const bool *bodies);
/* Drops the bodies that a deletion or an undo has taken away, since new ones may get their names.
 */
void selection_forget_missing(Viewer *viewer);
/* The selection if the body is in it, or else the body's assembly. Release it with free(). */
bool *selection_or_assembly(const Viewer *viewer, int32_t body);
/* Moves those bodies, for the picked one, as far as the gesture has gone. */
void selection_drag(Viewer *viewer);
/* Deletes the selection if the body is in it, or else that body, as part of an edit. */
void selection_delete(Viewer *viewer, int32_t body);

/* gesture.c */
/* The index in the scene of the picked body, during an edit. */
int32_t gesture_body(const Viewer *viewer);
/* From where the gesture began to the cursor. */
Motion gesture_motion(const Viewer *viewer);
/* Sends a command whose effect a restart does not keep. */
void gesture_play(Viewer *viewer, Command command);
void gesture_apply(Viewer *viewer, Command command);
/* Whether that many more bodies and links are within the limit. If not, it tells the user. */
bool gesture_has_room(Viewer *viewer, int32_t bodies, int32_t links);
/* Returns the new body, or NO_BODY_REF at the limit. */
BodyRef gesture_add_body(Viewer *viewer, BodyDef body);
void gesture_add_link(Viewer *viewer, LinkDef link);
/* Either body may be NO_BODY_REF, for the world. */
void gesture_add_hinge(Viewer *viewer, BodyRef a, BodyRef b, Vec2 pivot);

#endif
