#include "tools.h"

#include "tool_steps.h"

typedef enum {
    GRAB,
    CIRCLE,
    BOX,
    POUR,
    WALL,
    SPRING,
    ROD,
    ROPE,
    HINGE,
    PIN,
    DELETE,
    TELEPORT,
    BLAST,
    /* Scripts count presses of the key to reach a tool, so the usual set ends here for good. */
    POLYGON,
    WHEEL,
    WELD,
    SLIDER,
    EDIT,
    ROTATE,
    RESIZE,
    COPY,
    TOOL_COUNT
} ToolId;

enum { USUAL_TOOL_COUNT = POLYGON };

static const char ON_AN_END[] = "Enter or click on a body or a point";
static const char JOINS[] = "move to another; Enter joins them";
static const char SIZES[] = "move to size it, or not; Enter places it";

static const Tool TOOLS[TOOL_COUNT] = {
    [GRAB] = {"grab", "Enter or click takes hold of a body", "move to drag; Enter lets go",
              .needs_body = true, .press = tool_hold, .drag = tool_hold, .release = tool_let_go,
              .click = tool_panel},
    [CIRCLE] = {"circle", "Enter or click sets its centre", SIZES, .release = tool_circle},
    [BOX] = {"box", "Enter or click sets a corner", SIZES, .release = tool_box},
    [POUR] = {"pour", "Enter or click starts a stream", "move to aim; Enter stops it", TOOL_PLAYS,
              .press = tool_pour, .hold = tool_pour},
    [WALL] = {"wall", "Enter or click sets one end", "move to the other end; Enter draws it",
              .release = tool_wall},
    [SPRING] = {"spring", ON_AN_END, JOINS, .release = tool_spring},
    [ROD] = {"rod", ON_AN_END, JOINS, .release = tool_rod},
    [ROPE] = {"rope", ON_AN_END, JOINS, .release = tool_rope},
    [HINGE] = {"hinge", "Enter twice, or a click, puts a pivot in a body",
               "move to the pivot, on another body or not; Enter", .release = tool_hinge},
    [PIN] = {"pin", "Enter or click pins a body, or frees it", .needs_body = true,
             .press = tool_pin},
    [DELETE] = {"delete", "Enter or click deletes what is there", .press = tool_delete},
    [TELEPORT] = {"teleport", "Enter or click on a body", "move to its new place; Enter sends it",
                  .release = tool_teleport},
    [BLAST] = {"blast", "Enter or click sets off a blast", .use = TOOL_PLAYS, .press = tool_blast},
    [POLYGON] = {"polygon", "Enter or click at each corner; Esc ends it", .use = TOOL_EDITS,
                 .press = tool_corner},
    [WHEEL] = {"wheel", "Enter or click on a body gives it a driven wheel", .needs_body = true,
               .press = tool_wheel},
    [WELD] = {"weld", "drag from a body to another; Enter at each end", JOINS, .needs_body = true,
              .release = tool_weld},
    [SLIDER] = {"slider", "drag a body along its way; Enter at each end",
                "move to as far as it may slide; Enter", .needs_body = true,
                .release = tool_slider},
    [EDIT] = {"edit", "Enter or click on a body or a link shows its keys", .use = TOOL_EDITS,
              .press = tool_panel},
    [ROTATE] = {"rotate", "drag a body's end round; Enter at each end",
                "move to turn it; Enter leaves it", TOOL_EDITS, true, .release = tool_rotate},
    [RESIZE] = {"resize", "drag from a body outwards; Enter at each end",
                "move to its new edge; Enter leaves it", TOOL_EDITS, true, .release = tool_resize},
    [COPY] = {"copy", "Enter or click copies a body, with all linked to it",
              "move to its place, or not; Enter leaves it", TOOL_EDITS, true, .release = tool_copy},
};

/* By families, each with the digit that leads to it. */
static const struct {
    ToolId tool;
    int digit;
} FOR_BUILDING[TOOL_COUNT] = {
    {GRAB, 1},   {TELEPORT, 1}, {BOX, 2},    {CIRCLE, 2}, {POLYGON, 2}, {WALL, 2},   {WHEEL, 3},
    {HINGE, 3},  {WELD, 3},     {SLIDER, 3}, {ROD, 4},    {ROPE, 4},    {SPRING, 4}, {EDIT, 5},
    {ROTATE, 6}, {RESIZE, 6},   {COPY, 6},   {DELETE, 7}, {PIN, 7},     {POUR, 8},   {BLAST, 8},
};

static const char *usual_name(int tool) {
    return TOOLS[tool].name;
}

static const char *building_name(int tool) {
    return TOOLS[FOR_BUILDING[tool].tool].name;
}

static int building_family(int tool) {
    return FOR_BUILDING[tool].digit;
}

static ToolId id_in_hand(const Toolbox *toolbox) {
    return toolbox->family_of ? FOR_BUILDING[toolbox->current].tool : (ToolId)toolbox->current;
}

const Tool *tool_in_hand(const Toolbox *toolbox) {
    return &TOOLS[id_in_hand(toolbox)];
}

/* The tool in hand stays there, if the set has it. */
void tools_offer(Toolbox *toolbox, bool for_building) {
    const ToolId held = id_in_hand(toolbox);
    toolbox->name_of = for_building ? building_name : usual_name;
    toolbox->family_of = for_building ? building_family : NULL;
    toolbox->count = for_building ? TOOL_COUNT : USUAL_TOOL_COUNT;
    toolbox->current = toolbox->count - 1;
    while (toolbox->current > 0 && id_in_hand(toolbox) != held) {
        toolbox->current--;
    }
}
