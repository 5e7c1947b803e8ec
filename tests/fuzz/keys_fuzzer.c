/* --keys gives presses in the order of time, and none that touches a file. */
#include <string.h>

#include "fuzz.h"
#include "ticklab/scene/key.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *const text = strndup((const char *)data, size);
    Diagnostics diagnostics = {0};
    TimedPresses presses = {0};
    const bool good =
        key_parse(&(Key){.read = field_presses}, (ValueContext){"--keys", NO_PLACE, &diagnostics},
                  text, NULL, &presses);
    require_fair_messages(&diagnostics, good);
    RealTime last = 0;
    for (size_t i = 0; i < presses.count; i++) {
        const TimedPress press = presses.items[i];
        require(press.time >= last && press.time <= 2 * LONGEST_DURATION, "times are in order");
        require(!(action_info(press.action)->flags & ACTION_TOUCHES_FILE), "no file is touched");
        last = press.time;
    }
    free(presses.items);
    free(text);
    return 0;
}
