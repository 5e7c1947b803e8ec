/* The table of tools. */
#ifndef UI_TOOLS_TOOLS_H
#define UI_TOOLS_TOOLS_H

#include "aim.h"
#include "ui/state.h"

typedef enum {
    TOOL_BUILDS, /* it edits at the start of a construction, and else sends commands */
    TOOL_PLAYS,  /* it only sends commands */
    TOOL_EDITS,  /* it only edits, and so goes back to the start first */
} ToolUse;

typedef void ToolStep(Viewer *viewer);

/* A tool without an `ending` hint acts at once, and any step may be NULL. During an edit, `release`
 * is called at each move and reverted at the next, so the picture previews the result. */
typedef struct {
    ToolLabel label;
    const char *starting, *ending; /* the hints before and during a gesture */
    ToolUse use;
    bool needs_body; /* under the cursor, when it is pressed */
    ToolStep *press, *drag, *hold, *release;
    ToolStep *click; /* after an edit in which the cursor did not move */
} Tool;

const Tool *current_tool(const Toolbox *toolbox);

#define NO_BODY_THERE "There is no body under the cursor; e moves it to the next one."

void tool_delete(Viewer *viewer);

#endif
