#include "tools.h"

#include "tool_steps.h"

static const char ON_AN_END[] = "Enter or click on a body or a point";
static const char JOINS[] = "move to another; Enter joins them";
static const char SIZES[] = "move to size it, or not; Enter places it";

/* The first is the one that the mouse has while the tools are put away. */
static const Tool TOOLS[] = {
    {{"grab", 1},
     "Enter or click takes hold of a body",
     "move to drag; Enter lets go",
     .needs_body = true,
     .press = tool_hold,
     .drag = tool_hold,
     .release = tool_let_go,
     .click = tool_panel},
    {{"teleport", 1},
     "Enter or click on a body",
     "move to its new place; Enter sends it",
     .release = tool_teleport},
    {{"box", 2}, "Enter or click sets a corner", SIZES, .release = tool_box},
    {{"circle", 2}, "Enter or click sets its centre", SIZES, .release = tool_circle},
    {{"polygon", 2},
     "Enter or click at each corner; Esc ends it",
     .use = TOOL_EDITS,
     .press = tool_corner},
    {{"wall", 2},
     "Enter or click sets one end",
     "move to the other end; Enter draws it",
     .release = tool_wall},
    {{"wheel", 3},
     "Enter or click on a body gives it a driven wheel",
     .needs_body = true,
     .press = tool_wheel},
    {{"hinge", 3},
     "Enter twice, or a click, puts a pivot in a body",
     "move to the pivot, on another body or not; Enter",
     .release = tool_hinge},
    {{"weld", 3},
     "drag from a body to another; Enter at each end",
     JOINS,
     .needs_body = true,
     .release = tool_weld},
    {{"slider", 3},
     "drag a body along its way; Enter at each end",
     "move to as far as it may slide; Enter",
     .needs_body = true,
     .release = tool_slider},
    {{"rod", 4}, ON_AN_END, JOINS, .release = tool_rod},
    {{"rope", 4}, ON_AN_END, JOINS, .release = tool_rope},
    {{"spring", 4}, ON_AN_END, JOINS, .release = tool_spring},
    {{"edit", 5},
     "Enter or click on a body or a link shows its keys",
     .use = TOOL_EDITS,
     .press = tool_panel},
    {{"rotate", 6},
     "drag a body's end round; Enter at each end",
     "move to turn it; Enter leaves it",
     TOOL_EDITS,
     true,
     .release = tool_rotate},
    {{"resize", 6},
     "drag from a body outwards; Enter at each end",
     "move to its new edge; Enter leaves it",
     TOOL_EDITS,
     true,
     .release = tool_resize},
    {{"copy", 6},
     "Enter or click copies a body, with all linked to it",
     "move to its place, or not; Enter leaves it",
     TOOL_EDITS,
     true,
     .release = tool_copy},
    {{"delete", 7}, "Enter or click deletes what is there", .press = tool_delete},
    {{"pin", 7}, "Enter or click pins a body, or frees it", .needs_body = true, .press = tool_pin},
    {{"pour", 8},
     "Enter or click starts a stream",
     "move to aim; Enter stops it",
     TOOL_PLAYS,
     .press = tool_pour,
     .hold = tool_pour},
    {{"blast", 8}, "Enter or click sets off a blast", .use = TOOL_PLAYS, .press = tool_blast},
};

static ToolLabel label_of(int tool) {
    return TOOLS[tool].label;
}

Toolbox toolbox_create(void) {
    return (Toolbox){.label_of = label_of, .count = COUNT_OF(TOOLS), .hint = TOOLS->starting};
}

const Tool *tool_in_hand(const Toolbox *toolbox) {
    return &TOOLS[toolbox->current];
}
