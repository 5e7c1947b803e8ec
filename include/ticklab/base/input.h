/* Events from a terminal: keys, the mouse, and changes of state. They use no types from curses. */
#ifndef TICKLAB_BASE_INPUT_H
#define TICKLAB_BASE_INPUT_H

#include <stdbool.h>
#include <stdint.h>

/* A key is its Unicode character, or one of these. */
enum {
    INPUT_KEY_TAB = '\t',
    INPUT_KEY_ENTER = '\n',
    INPUT_KEY_ESCAPE = 0x1b,
    INPUT_KEY_BACKSPACE = 0x7f,
    INPUT_KEY_LEFT = 0x110000,
    INPUT_KEY_RIGHT,
    INPUT_KEY_UP,
    INPUT_KEY_DOWN,
    INPUT_KEY_SHIFT_LEFT,
    INPUT_KEY_SHIFT_RIGHT,
    INPUT_KEY_SHIFT_UP,
    INPUT_KEY_SHIFT_DOWN,
    INPUT_KEY_HOME,
    INPUT_KEY_END,
    INPUT_KEY_PAGE_UP,
    INPUT_KEY_PAGE_DOWN,
    INPUT_KEY_DELETE,
};

typedef enum {
    INPUT_KEY,          /* a press, or a repeat */
    INPUT_KEY_RELEASE,  /* `key` is the unshifted character */
    INPUT_ALL_RELEASED, /* releases may have been missed, as when the window loses the focus */
    INPUT_MOUSE_PRESS,
    INPUT_MOUSE_DRAG,
    INPUT_MOUSE_RELEASE,
    INPUT_WHEEL_UP,
    INPUT_WHEEL_DOWN,
    INPUT_RESIZE, /* the size changed, or the whole screen must be redrawn */
    INPUT_RESUME, /* the process was suspended, and that time must not count */
    INPUT_END,    /* a signal or a dropped connection asks the program to end now */
} InputKind;

typedef enum { MOUSE_LEFT, MOUSE_MIDDLE, MOUSE_RIGHT } MouseButton;

typedef struct {
    InputKind kind;
    uint32_t key;
    MouseButton button;
    int col, row;      /* of the mouse, from 0 at the top left */
    bool will_release; /* an INPUT_KEY_RELEASE will follow this key */
} InputEvent;

#endif
