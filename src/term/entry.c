#include "entry.h"

#include "ticklab/base/memory.h"

#include <stdlib.h>
#include <string.h>

#include <curses.h>
#include <term.h>

/* Presses, drags and their SGR encoding, which curses does not ask for; and marks around pastes. */
#define REPORTS_ON "\033[?1000h\033[?1002h\033[?1006h\033[?2004h"
#define REPORTS_OFF "\033[?2004l\033[?1006l\033[?1002l\033[?1000l"
#define WHOLE_REGION "\033[r"
#define ASK_BACKGROUND "\033]11;?\033\\"

/* Terminals that are too new for a server's database all imitate xterm. */
static const char *const STAND_INS[] = {"xterm-256color", "xterm", "vt100"};

typedef enum { ENTRY_UNKNOWN, ENTRY_UNUSABLE, ENTRY_USABLE } EntryStatus;

static EntryStatus look_up(const char *name, int fd) {
    int found = 0;
    if (setupterm(name, fd, &found) != OK) {
        return found == 1 ? ENTRY_UNUSABLE : ENTRY_UNKNOWN;
    }
    const bool usable = cursor_address && clear_screen;
    del_curterm(cur_term);
    return usable ? ENTRY_USABLE : ENTRY_UNUSABLE;
}

static const char *stand_in_for(const char *name, int fd, Text *notice, Diagnostics *diagnostics) {
    for (size_t i = 0; i < COUNT_OF(STAND_INS); i++) {
        if (look_up(STAND_INS[i], fd) == ENTRY_USABLE) {
            text_add(notice, "TERM=");
            text_add_printable(notice, name);
            text_format(notice, " is unknown here; using %s", STAND_INS[i]);
            return STAND_INS[i];
        }
    }
    diagnostics_error(diagnostics, NO_PLACE,
                      "neither TERM=%s nor xterm is in the terminfo database; install ncurses' "
                      "terminal descriptions, or use --headless",
                      name);
    return NULL;
}

const char *entry_choose(int fd, Text *notice, Diagnostics *diagnostics) {
    static const char advice[] = "set it to your terminal's type, such as xterm, or use --headless";
    const char *const name = getenv("TERM");
    if (!name || !*name) {
        diagnostics_error(diagnostics, NO_PLACE, "TERM is not set; %s", advice);
        return NULL;
    }
    const EntryStatus status = look_up(name, fd);
    if (status == ENTRY_UNUSABLE) {
        diagnostics_error(diagnostics, NO_PLACE, "TERM=%s cannot move the cursor; %s", name,
                          advice);
        return NULL;
    }
    return status == ENTRY_USABLE ? name : stand_in_for(name, fd, notice, diagnostics);
}

/* Leaves out delays, written $<5>, which only a terminal without flow control ever needed. */
static void add_capability(Text *text, const char *capability) {
    while (capability && *capability) {
        const char *const delay = strstr(capability, "$<");
        const char *const delay_end = delay ? strchr(delay, '>') : NULL;
        text_add_bytes(text, capability,
                       delay_end ? (size_t)(delay - capability) : strlen(capability));
        capability = delay_end ? delay_end + 1 : NULL;
    }
}

void entry_describe(RendererTraits *traits) {
    traits->ansi = strncmp(cursor_address, "\033[", 2) == 0;
    const bool reports = traits->ansi && key_mouse;

    add_capability(&traits->enter, enter_ca_mode);
    add_capability(&traits->enter, exit_attribute_mode);
    add_capability(&traits->enter, cursor_invisible);
    add_capability(&traits->enter, reports ? REPORTS_ON : NULL);
    /* screen would keep the question, and put it again whenever its window comes back. */
    const bool may_ask =
        reports && traits->depth == DEPTH_SHADES && strncmp(termname(), "screen", 6) != 0;
    add_capability(&traits->enter, may_ask ? ASK_BACKGROUND : NULL);

    add_capability(&traits->leave, exit_attribute_mode);
    add_capability(&traits->leave, reports ? REPORTS_OFF : NULL);
    add_capability(&traits->leave, enter_am_mode);
    add_capability(&traits->leave, traits->ansi && change_scroll_region ? WHOLE_REGION : NULL);
    /* An entry may promise a second screen that the terminal has switched off. */
    add_capability(&traits->leave, clear_screen);
    add_capability(&traits->leave, cursor_normal);
    add_capability(&traits->leave, exit_ca_mode);
}

void entry_add_scroll_region(Text *out, int rows) {
    add_capability(out, change_scroll_region ? tiparm(change_scroll_region, 0, rows - 1) : NULL);
}
