/* The table of tools. */
#include "tools.h"

/* The first wheel may lift the frame, and the second click must still find its corner. */
#define WHEEL_REACH 6.0

static const char ON_AN_END[] = "Enter or click on a body or a point";
static const char JOINS[] = "move to another; Enter joins them";
static const char SPANS[] = "move to its other end; Enter builds it";
static const char SIZES[] = "move to size it, or not; Enter places it";

/* The mouse uses the first tool while the toolbox is closed. */
static const Tool TOOLS[] = {
    {{"grab", 1, "move it, or click to edit"},
     "Enter or click takes hold of a body",
     "move to drag; Enter lets go",
     .needs_body = true,
     .press = tool_hold,
     .drag = tool_hold,
     .release = tool_let_go,
     .finish = tool_show_clicked},
    {{"teleport", 1, "move one body alone"},
     "Enter or click on a body",
     "move to its new place; Enter sends it",
     .release = tool_teleport},
    {{"box", 2, "add a box"}, "Enter or click sets a corner", SIZES, .release = tool_box},
    {{"circle", 2, "add a ball"}, "Enter or click sets its centre", SIZES, .release = tool_circle},
    {{"polygon", 2, "add a convex shape"},
     "Enter or click at each corner; Esc ends it",
     .use = TOOL_EDITS,
     .press = tool_corner},
    {{"wall", 2, "add fixed ground or a ramp"},
     "Enter or click sets one end",
     "move to the other end; Enter draws it",
     .release = tool_wall},
    {{"wheel", 3, "add a wheel with a motor"},
     "Enter or click on a body gives it a driven wheel",
     .needs_body = true,
     .reach = WHEEL_REACH,
     .press = tool_wheel},
    {{"hinge", 3, "join at a pivot"},
     "Enter twice, or a click, puts a pivot in a body",
     "move to the pivot, on another body or not; Enter",
     .release = tool_hinge},
    {{"weld", 3, "join rigidly"},
     "drag from a body to another; Enter at each end",
     JOINS,
     .needs_body = true,
     .release = tool_weld},
    {{"slider", 3, "slide along a rail"},
     "drag from a body to the end of its rail",
     "move to as far as it may slide; Enter",
     .needs_body = true,
     .release = tool_slider},
    {{"rod", 4, "keep a distance"}, ON_AN_END, JOINS, .release = tool_rod},
    {{"rope", 4, "keep within a distance"}, ON_AN_END, JOINS, .release = tool_rope},
    {{"spring", 4, "pull back to a distance"}, ON_AN_END, JOINS, .release = tool_spring},
    {{"chain", 4, "a row of beads and rods"}, ON_AN_END, SPANS, TOOL_EDITS, .release = tool_chain},
    {{"bridge", 4, "a row of hinged planks"},
     "drag across the gap, or Enter at each end",
     SPANS,
     TOOL_EDITS,
     .reach = BRIDGE_REACH,
     .release = tool_bridge},
    {{"edit", 5, "mass, motor, keys, break"},
     "Enter or click on a body or a link opens its panel",
     .use = TOOL_EDITS,
     .press = tool_panel},
    {{"select", 5, "mark several bodies"},
     "drag a frame round bodies, or click each one",
     "move to the other corner, or not; Enter",
     TOOL_EDITS,
     .release = tool_select,
     .finish = tool_select_clicked},
    {{"world", 5, "size, walls and gravity"},
     "Enter or click shows size, walls and gravity",
     .use = TOOL_EDITS,
     .press = tool_world},
    {{"rotate", 6, "turn a body"},
     "drag a body's end round; Enter at each end",
     "move to turn it; Enter leaves it",
     TOOL_EDITS,
     true,
     .release = tool_rotate},
    {{"resize", 6, "change a body's size"},
     "drag from a body outwards; Enter at each end",
     "move to its new edge; Enter leaves it",
     TOOL_EDITS,
     true,
     .release = tool_resize},
    {{"copy", 6, "copy a machine"},
     "drag out a copy of a body and all linked to it",
     "move to its place, or not; Enter leaves it",
     TOOL_EDITS,
     true,
     .release = tool_copy,
     .finish = tool_select_copies},
    {{"delete", 7, "delete a body or link"},
     "Enter or click deletes what is there",
     .press = tool_delete},
    {{"pin", 7, "fix a body, or free it"},
     "Enter or click pins a body, or frees it",
     .needs_body = true,
     .press = tool_pin},
    {{"pour", 8, "a stream of small balls"},
     "Enter or click starts a stream",
     "move to aim; Enter stops it",
     TOOL_PLAYS,
     .press = tool_pour,
     .hold = tool_pour},
    {{"blast", 8, "an explosion"},
     "Enter or click sets off a blast",
     .use = TOOL_PLAYS,
     .press = tool_blast},
};

static ToolLabel label_of(int tool) {
    return TOOLS[tool].label;
}

Toolbox toolbox_create(void) {
    return (Toolbox){.label_of = label_of, .count = COUNT_OF(TOOLS), .hint = TOOLS->starting};
}

const Tool *current_tool(const Toolbox *toolbox) {
    return &TOOLS[toolbox->current];
}
