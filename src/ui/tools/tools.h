/* The table of tools. */
#ifndef UI_TOOLS_TOOLS_H
#define UI_TOOLS_TOOLS_H

#include "aim.h"
#include "ui/state.h"

typedef enum {
    TOOL_BUILDS, /* at the start of a construction it edits, and anywhere else it commands */
    TOOL_PLAYS,  /* it only commands */
    TOOL_EDITS,  /* it only edits, and so goes back to the start first */
} ToolUse;

typedef void ToolStep(Viewer *viewer);

/* A tool without `ending` acts at once. Any of the steps may be NULL. While it edits, `release` is
 * tried at each move and taken back at the next, so the picture shows what it will do. */
typedef struct {
    ToolLabel label;
    const char *starting, *ending; /* hints */
    ToolUse use;
    bool needs_body; /* under the cursor, when it is pressed */
    ToolStep *press, *drag, *hold, *release;
    ToolStep *click; /* after an edit that went nowhere */
} Tool;

const Tool *tool_in_hand(const Toolbox *toolbox);

#define NO_BODY_THERE "There is no body under the cursor; e moves it to the next one."

void tool_delete(Viewer *viewer);

#endif
