#include "ticklab/base/action.h"

#include "ticklab/base/input.h"
#include "ticklab/base/memory.h"

#define LOOP ACTION_GROUP_LOOP
#define TIME ACTION_GROUP_TIME
#define PROGRAM ACTION_GROUP_PROGRAM
#define INSTRUMENTS ACTION_GROUP_INSTRUMENTS
#define VIEW ACTION_GROUP_VIEW
#define PLAY ACTION_GROUP_PLAY
#define BUILD ACTION_GROUP_BUILD
#define LANES ACTION_FOR_LANES
#define CUTS ACTION_CUTS_WAIT
#define SHOWS ACTION_SHOWS_SELECTION
#define FILES ACTION_TOUCHES_FILE

static const ActionInfo ACTIONS[ACTION_COUNT] = {
    [ACTION_PAUSE] = {"pause", {' ', 'p'}, LOOP, LANES | CUTS, "pause and resume"},
    [ACTION_FASTER] = {"faster", {'+', '='}, LOOP, LANES | CUTS, "double the timescale"},
    [ACTION_SLOWER] = {"slower", {'-'}, LOOP, LANES | CUTS, "halve the timescale"},
    [ACTION_NORMAL] = {"normal", {'0'}, LOOP, LANES | CUTS, "normal speed"},
    [ACTION_OVERLOAD] = {"overload", {'o'}, LOOP, LANES | CUTS, "overload the machine"},
    [ACTION_INTERP] = {"interp", {'i'}, LOOP, LANES | CUTS, "interpolation on, off"},
    [ACTION_CAP] = {"cap", {'c'}, LOOP, LANES | CUTS, "cap on ticks a frame on, off"},
    [ACTION_HITCH] = {"hitch", {'h'}, LOOP, LANES, "hitch: one 250 ms frame"},
    [ACTION_HZ_DOWN] = {"hz-down", {'['}, LOOP, LANES | CUTS, "lower tick rate"},
    [ACTION_HZ_UP] = {"hz-up", {']'}, LOOP, LANES | CUTS, "higher tick rate"},
    [ACTION_CLOCK_BACK] = {"clock-back", {'{'}, LOOP, LANES, "wall clock 2 s back"},
    [ACTION_CLOCK_FORWARD] = {"clock-forward", {'}'}, LOOP, LANES, "wall clock 2 s forward"},
    [ACTION_FAULTS] = {"faults", {'m'}, LOOP, 0, "menu: faults, vsync, engines"},

    [ACTION_TICK] = {"tick", {'.'}, TIME, LANES | CUTS, "one tick"},
    [ACTION_FRAME] = {"frame", {'f'}, TIME, LANES | CUTS, "one frame"},
    [ACTION_BACK] = {"back", {','}, TIME, CUTS, "one tick back"},
    [ACTION_SCRUB_BACK] = {"scrub-back", {'<'}, TIME, CUTS, "a second back"},
    [ACTION_SCRUB_FORWARD] = {"scrub-forward", {'>'}, TIME, CUTS, "a second forward again"},
    [ACTION_UNDO] = {"undo", {'u'}, TIME, CUTS, "undo your last change"},
    [ACTION_RESTART] = {"restart", {'r'}, TIME, CUTS, "restart"},

    [ACTION_HELP] = {"help", {'?'}, PROGRAM, 0, "this help"},
    [ACTION_SCENES] = {"scenes", {'l'}, PROGRAM, 0, "list of lessons and scenes"},
    [ACTION_NEXT] = {"next", {'n', INPUT_KEY_PAGE_DOWN}, PROGRAM, CUTS, "next lesson or scene"},
    [ACTION_PREVIOUS] = {"previous", {'b', INPUT_KEY_PAGE_UP}, PROGRAM, CUTS, "the one before"},
    [ACTION_SAVE] = {"save", {'k'}, PROGRAM, FILES, "keep: save as a scene"},
    [ACTION_SAVE_MOMENT] = {"save-moment", {'M'}, PROGRAM, FILES, "save this very moment"},
    [ACTION_SAVE_RECORDING] = {"save-recording", {'K'}, PROGRAM, FILES, "save the run so far"},
    [ACTION_SAVE_PICTURE] = {"save-picture", {'P'}, PROGRAM, FILES, "save the screen as SVG"},
    [ACTION_QUIT] = {"quit", {'q'}, PROGRAM, CUTS, "quit"},

    [ACTION_TIMELINE] = {"timeline", {'1'}, INSTRUMENTS, 0, "timeline of frames and ticks"},
    [ACTION_ALPHA] = {"alpha", {'2'}, INSTRUMENTS, 0, "accumulator and alpha"},
    [ACTION_MARKERS] = {"markers", {'3'}, INSTRUMENTS, 0, "mark prev, curr and drawn"},
    [ACTION_TRAILS] = {"trails", {'4'}, INSTRUMENTS, 0, "trails"},
    [ACTION_STROBE] = {"strobe", {'5'}, INSTRUMENTS, 0, "strobe: a mark each frame"},
    [ACTION_PLOT] = {"plot", {'6'}, INSTRUMENTS, 0, "plot; again for the next"},
    [ACTION_LOG] = {"log", {'7'}, INSTRUMENTS, 0, "event log"},
    [ACTION_INSPECT] = {"inspect", {'8'}, INSTRUMENTS, 0, "the selected body's numbers"},
    [ACTION_LAG] = {"lag", {'L'}, INSTRUMENTS, 0, "input lag of the arrow keys"},
    [ACTION_NOTES] = {"notes", {'9'}, INSTRUMENTS, 0, "the scene's notes"},
    [ACTION_CODE] = {"code", {'C'}, INSTRUMENTS, 0, "its rules: large, off, on"},

    [ACTION_FOCUS] = {"focus", {INPUT_KEY_TAB}, VIEW, 0, "keys to one lane, or all"},
    [ACTION_LAYOUT] = {"layout", {'v'}, VIEW, 0, "tile or overlay the lanes"},
    [ACTION_GLYPHS] = {"glyphs", {'g'}, VIEW, 0, "ASCII, blocks or braille"},
    [ACTION_ZOOM_IN] = {"zoom-in", {'z'}, VIEW, 0, "zoom in"},
    [ACTION_ZOOM_OUT] = {"zoom-out", {'Z'}, VIEW, 0, "zoom out"},
    [ACTION_PAN_LEFT] = {"pan-left", {'A', INPUT_KEY_SHIFT_LEFT}, VIEW, 0, "pan left"},
    [ACTION_PAN_RIGHT] = {"pan-right", {'D', INPUT_KEY_SHIFT_RIGHT}, VIEW, 0, "pan right"},
    [ACTION_PAN_UP] = {"pan-up", {'W', INPUT_KEY_SHIFT_UP}, VIEW, 0, "pan up"},
    [ACTION_PAN_DOWN] = {"pan-down", {'S', INPUT_KEY_SHIFT_DOWN}, VIEW, 0, "pan down"},
    [ACTION_FOLLOW] = {"follow", {'F'}, VIEW, 0, "follow the selected body"},
    [ACTION_FIT] = {"fit", {'V', INPUT_KEY_HOME}, VIEW, 0, "fit the world"},

    [ACTION_LEFT] = {"left", {INPUT_KEY_LEFT}, PLAY, LANES, "push the selected body left"},
    [ACTION_RIGHT] = {"right", {INPUT_KEY_RIGHT}, PLAY, LANES, "push it right"},
    [ACTION_UP] = {"up", {INPUT_KEY_UP}, PLAY, LANES, "push it up"},
    [ACTION_DOWN] = {"down", {INPUT_KEY_DOWN}, PLAY, LANES, "push it down"},
    [ACTION_SELECT_NEXT] = {"select-next", {'e'}, PLAY, LANES | SHOWS, "select the next body"},
    [ACTION_SELECT_PREVIOUS] =
        {"select-previous", {'E'}, PLAY, LANES | SHOWS, "select the one before"},
    [ACTION_CURSOR_LEFT] = {"cursor-left", {'a'}, PLAY, 0, "cursor left"},
    [ACTION_CURSOR_RIGHT] = {"cursor-right", {'d'}, PLAY, 0, "cursor right"},
    [ACTION_CURSOR_UP] = {"cursor-up", {'w'}, PLAY, 0, "cursor up"},
    [ACTION_CURSOR_DOWN] = {"cursor-down", {'s'}, PLAY, 0, "cursor down"},
    [ACTION_TOOL_NEXT] = {"tool-next", {'t'}, PLAY, 0, "tools; again for the next"},
    [ACTION_TOOL_PREVIOUS] = {"tool-previous", {'T'}, PLAY, 0, "the tool before"},
    [ACTION_USE] = {"use", {INPUT_KEY_ENTER}, PLAY, 0, "use the tool; tell an answer"},
    [ACTION_CANCEL] = {"cancel", {INPUT_KEY_ESCAPE}, PLAY, 0, "put the tools away"},
    [ACTION_DELETE] = {"delete", {'x', INPUT_KEY_DELETE}, PLAY, LANES, "delete the selected body"},
    [ACTION_GRAVITY] = {"gravity", {'G'}, PLAY, LANES, "gravity off, on"},
    [ACTION_GRAVITY_TURN] = {"gravity-turn", {'R'}, PLAY, LANES, "turn gravity by a quarter"},

    [ACTION_SANDBOX] = {"sandbox", {'N'}, BUILD, CUTS, "a new, empty world"},
    [ACTION_BUILD] = {"build", {'B'}, BUILD, 0, "to the start, to build there"},
    [ACTION_REDO] = {"redo", {'U'}, BUILD, 0, "redo an edit; u undoes"},
};

const ActionInfo *action_info(Action action) {
    return &ACTIONS[action];
}

bool action_is_move(Action action) {
    return action >= ACTION_BACK && action <= ACTION_RESTART;
}

bool action_is_arrow(Action action) {
    return action >= ACTION_LEFT && action <= ACTION_DOWN;
}

const char *action_group_title(ActionGroup group) {
    static const char *const titles[ACTION_GROUP_COUNT] = {
        [LOOP] = "The loop",       [TIME] = "Step and rewind",
        [PROGRAM] = "Scenes",      [INSTRUMENTS] = "Instruments",
        [VIEW] = "Lanes and view", [PLAY] = "Play",
        [BUILD] = "Build",
    };
    return titles[group];
}

Action action_for_key(uint32_t key) {
    for (Action action = 0; action < ACTION_COUNT && key != 0; action++) {
        if (ACTIONS[action].keys[0] == key || ACTIONS[action].keys[1] == key) {
            return action;
        }
    }
    return ACTION_NONE;
}

KeyName key_name(uint32_t key) {
    static const struct {
        uint32_t key;
        KeyName name;
    } names[] = {
        {' ', {"space"}},
        {INPUT_KEY_TAB, {"Tab"}},
        {INPUT_KEY_ENTER, {"Enter"}},
        {INPUT_KEY_ESCAPE, {"Esc"}},
        {INPUT_KEY_LEFT, {"Left"}},
        {INPUT_KEY_RIGHT, {"Right"}},
        {INPUT_KEY_UP, {"Up"}},
        {INPUT_KEY_DOWN, {"Down"}},
        {INPUT_KEY_SHIFT_LEFT, {"Shift-Left"}},
        {INPUT_KEY_SHIFT_RIGHT, {"Shift-Right"}},
        {INPUT_KEY_SHIFT_UP, {"Shift-Up"}},
        {INPUT_KEY_SHIFT_DOWN, {"Shift-Down"}},
        {INPUT_KEY_HOME, {"Home"}},
        {INPUT_KEY_PAGE_UP, {"PgUp"}},
        {INPUT_KEY_PAGE_DOWN, {"PgDn"}},
        {INPUT_KEY_DELETE, {"Del"}},
    };
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (names[i].key == key) {
            return names[i].name;
        }
    }
    return (KeyName){{(char)key}};
}
