#ifndef UI_TOOLS_H
#define UI_TOOLS_H

#include "state.h"

enum { TOOL_COUNT = 13 };

/* A tool without `ending` acts at once. Any of the functions may be NULL. */
typedef struct {
    const char *name;
    const char *starting, *ending; /* hints */
    bool needs_body;               /* under the cursor, when it is pressed */
    LinkKind link;                 /* of a tool that joins */
    void (*press)(Ui *ui);
    void (*drag)(Ui *ui);
    void (*hold)(Ui *ui);
    void (*release)(Ui *ui);
} Tool;

/* The first is the one that the mouse has while the tools are put away. */
extern const Tool TOOLS[TOOL_COUNT];

/* Begins a gesture with what is under the cursor, and selects that. */
void tools_pick(Ui *ui);

#endif
