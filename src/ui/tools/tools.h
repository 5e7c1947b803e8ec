/* The table of tools. */
#ifndef UI_TOOLS_TOOLS_H
#define UI_TOOLS_TOOLS_H

#include "steps.h"

typedef enum {
    TOOL_BUILDS, /* it edits at the start of a construction, and else sends commands */
    TOOL_PLAYS,  /* it only sends commands */
    TOOL_EDITS,  /* it only edits, and so goes back to the start first */
} ToolUse;

/* A tool without an `ending` hint acts at once, and any step may be NULL. During an edit, `release`
 * is called at each move and reverted at the next, so the picture previews the result. */
typedef struct {
    ToolLabel label;
    const char *starting, *ending; /* the hints before and during a gesture */
    ToolUse use;
    bool needs_body; /* under the cursor, when it is pressed */
    double reach;    /* in columns: a press that misses all bodies goes to a corner this near */
    ToolStep *press, *drag, *hold, *release;
    ToolStep *finish; /* once, after the last `release` of an edit */
} Tool;

const Tool *current_tool(const Toolbox *toolbox);

#endif
