#include "multiplexer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Prints a digit each: whether our pane has the keyboard, and whether several clients watch. */
#define QUESTION                                      \
    "exec tmux display-message -p -t \"$TMUX_PANE\" " \
    "'#{&&:#{pane_active},#{window_active}}#{e|>:#{window_active_clients},1}' </dev/null 2>&1"

static bool is_set(const char *variable) {
    const char *const value = getenv(variable);
    return value && *value;
}

/* TERM alone would not do: it also comes over SSH from a multiplexer at the viewer's end, whose own
 * answers are just what is wanted. */
static bool is_in_tmux(void) {
    const char *const term = getenv("TERM");
    return is_set("TMUX") && (!is_set("STY") || (term && strncmp(term, "tmux", 4) == 0));
}

Wrapping multiplexer_wrapping(void) {
    if (is_in_tmux()) {
        return (Wrapping){"\033Ptmux;\033", "\033\\"};
    }
    return is_set("STY") ? (Wrapping){"\033P", "\033\\"} : (Wrapping){"", ""};
}

Route multiplexer_route(bool may_start) {
    if (!is_in_tmux()) {
        return is_set("STY") ? ROUTE_RELAYED : ROUTE_DIRECT;
    }
    char answer[4] = "00";
    FILE *const tmux = may_start ? popen(QUESTION, "r") : NULL; /* NOLINT(cert-env33-c): fixed */
    if (tmux) {
        answer[fread(answer, 1, 2, tmux)] = '\0';
        pclose(tmux);
    }
    return answer[1] == '1' ? ROUTE_SHARED : answer[0] == '0' ? ROUTE_ASIDE : ROUTE_RELAYED;
}
