/* What each tool does, at the toolbox's cursor. */
#ifndef UI_TOOLS_TOOL_STEPS_H
#define UI_TOOLS_TOOL_STEPS_H

#include "orders.h"

#define NO_BODY_THERE "There is no body under the cursor; e moves it to the next one."

/* tool_shapes.c */
void tool_circle(Ui *ui);
void tool_box(Ui *ui);
void tool_wall(Ui *ui);
void tool_corner(Ui *ui);
void tool_wheel(Ui *ui);
void tool_pour(Ui *ui);

/* tool_links.c */
void tool_spring(Ui *ui);
void tool_rod(Ui *ui);
void tool_rope(Ui *ui);
void tool_hinge(Ui *ui);
void tool_weld(Ui *ui);
void tool_slider(Ui *ui);

/* tool_hands.c */
void tool_hold(Ui *ui);
void tool_let_go(Ui *ui);
void tool_teleport(Ui *ui);
void tool_pin(Ui *ui);
void tool_delete(Ui *ui);
void tool_blast(Ui *ui);

/* tool_edits.c */
void tool_panel(Ui *ui);
void tool_rotate(Ui *ui);
void tool_resize(Ui *ui);
void tool_copy(Ui *ui);

/* Its place in the scene, while a gesture edits. */
static inline int32_t picked_index(const Ui *ui) {
    return scene_body_index(ui->sim->scene, ui->gesture.picked.body);
}

/* From where the gesture began to the cursor. */
static inline Motion dragged_motion(const Ui *ui) {
    return (Motion){.shift = vec_sub(aim_cursor(ui), aim_anchor(ui)), .grain = aim_grain(ui)};
}

#endif
