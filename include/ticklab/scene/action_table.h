/* Everything that a key can do, one row each. A file defines the macro ACTION to pick the columns
 * that it needs, and then includes this one. The columns are:
 *
 *   id          ACTION_ and this is its constant
 *   name        as --keys and `at` lines spell it
 *   two keys    the second may be 0
 *   group       ACTION_GROUP_ and this is its section in the help
 *   flags       LANES, CUTS, FILES and SHOWS are short for the flags in action.h
 *   handler     the viewer's function for it; send_to_sim hands it on to the sim
 *   help        at most 28 characters
 *
 * The order matters within these runs of rows: the jumps from BACK to RESTART, the instruments, the
 * votes, and each set of four directions, with FIRE after the arrows and the second player's
 * buttons after FIRE. The votes share their keys with instruments, and must come after those. */

/* clang-format off */
ACTION(PAUSE, "pause", ' ', 'p', LOOP, LANES | CUTS, send_to_sim, "pause and resume")
ACTION(FASTER, "faster", '+', '=', LOOP, LANES | CUTS, send_to_sim, "double the timescale")
ACTION(SLOWER, "slower", '-', 0, LOOP, LANES | CUTS, send_to_sim, "halve the timescale")
ACTION(NORMAL, "normal", '0', 0, LOOP, LANES | CUTS, send_to_sim, "normal speed")
ACTION(OVERLOAD, "overload", 'o', 0, LOOP, LANES | CUTS, send_to_sim, "overload the machine")
ACTION(INTERP, "interp", 'i', 0, LOOP, LANES | CUTS, send_to_sim, "interpolation on, off")
ACTION(CAP, "cap", 'c', 0, LOOP, LANES | CUTS, send_to_sim, "tick limit per frame on, off")
ACTION(HITCH, "hitch", 'h', 0, LOOP, LANES, send_to_sim, "hitch: one 250 ms frame")
ACTION(HZ_DOWN, "hz-down", '[', 0, LOOP, LANES | CUTS, send_to_sim, "lower tick rate")
ACTION(HZ_UP, "hz-up", ']', 0, LOOP, LANES | CUTS, send_to_sim, "higher tick rate")
ACTION(CLOCK_BACK, "clock-back", '{', 0, LOOP, LANES, send_to_sim, "set the time of day 2 s back")
ACTION(CLOCK_FORWARD, "clock-forward", '}', 0, LOOP, LANES, send_to_sim, "set it 2 s forward")
ACTION(FAULTS, "faults", 'm', 0, LOOP, 0, open_menu, "menu: bugs, vsync, engines")

ACTION(TICK, "tick", '.', 0, TIME, LANES | CUTS, send_to_sim, "run one tick")
ACTION(FRAME, "frame", 'f', 0, TIME, LANES | CUTS, send_to_sim, "run one frame")
ACTION(LINE, "line", ';', 0, TIME, 0, run_line, "run a line of the loop code")
ACTION(BACK, "back", ',', 0, TIME, CUTS, send_to_sim, "go back one tick")
ACTION(SCRUB_BACK, "scrub-back", '<', 0, TIME, CUTS, send_to_sim, "go back one second")
ACTION(SCRUB_FORWARD, "scrub-forward", '>', 0, TIME, CUTS, send_to_sim, "go forward one second")
ACTION(UNDO, "undo", 'u', 0, TIME, CUTS, send_to_sim, "undo your last change")
ACTION(RESTART, "restart", 'r', 0, TIME, CUTS, leave, "restart")

ACTION(HELP, "help", '?', 0, PROGRAM, 0, show_help, "this help")
ACTION(SCENES, "scenes", 'l', 0, PROGRAM, 0, open_menu, "list of lessons and scenes")
ACTION(NEXT_STEP, "next-step", INPUT_KEY_PAGE_DOWN, 0, PROGRAM, 0, turn_page, "a lesson's next step")
ACTION(PREVIOUS_STEP, "previous-step", INPUT_KEY_PAGE_UP, 0, PROGRAM, 0, turn_page,
       "a lesson's previous step")
ACTION(NEXT, "next", 'n', 0, PROGRAM, CUTS, leave, "next lesson or scene")
ACTION(PREVIOUS, "previous", 'b', 0, PROGRAM, CUTS, leave, "previous lesson or scene")
ACTION(SAVE, "save", 'k', 0, PROGRAM, FILES, save, "save as a scene file")
ACTION(SAVE_MOMENT, "save-moment", 'M', 0, PROGRAM, FILES, save, "save the world as it is now")
ACTION(SAVE_RECORDING, "save-recording", 'K', 0, PROGRAM, FILES, save, "save a recording of the run")
ACTION(SAVE_PICTURE, "save-picture", 'P', 0, PROGRAM, FILES, save, "save the screen as SVG")
ACTION(QUIT, "quit", 'q', 0, PROGRAM, CUTS, leave, "quit")

ACTION(TIMELINE, "timeline", '1', '!', INSTRUMENTS, 0, instruments_toggle,
       "timeline of frames and ticks")
ACTION(ALPHA, "alpha", '2', '@', INSTRUMENTS, 0, instruments_toggle, "accumulator and alpha")
ACTION(MARKERS, "markers", '3', '#', INSTRUMENTS, 0, instruments_toggle,
       "mark the last two ticks")
ACTION(TRAILS, "trails", '4', '$', INSTRUMENTS, 0, instruments_toggle, "trails")
ACTION(STROBE, "strobe", '5', 0, INSTRUMENTS, 0, instruments_toggle, "strobe: a mark each frame")
ACTION(PLOT, "plot", '6', 0, INSTRUMENTS, 0, instruments_next_plot, "plot; again for the next")
ACTION(LOG, "log", '7', 0, INSTRUMENTS, 0, instruments_toggle, "event log")
ACTION(INSPECT, "inspect", '8', 0, INSTRUMENTS, 0, instruments_toggle,
       "the selected body's numbers")
ACTION(LAG, "lag", 'L', 0, INSTRUMENTS, 0, instruments_toggle, "input lag of the arrow keys")
ACTION(LOADS, "loads", 'O', 0, INSTRUMENTS, 0, instruments_toggle, "colour links by their load")
ACTION(NOTES, "notes", '9', 0, INSTRUMENTS, 0, toggle_notes, "the scene's notes")
ACTION(CODE, "code", 'C', 0, INSTRUMENTS, 0, change_code, "the loop's code, then rules")

ACTION(FOCUS, "focus", INPUT_KEY_TAB, 0, VIEW, 0, focus_next, "send keys to one lane or all")
ACTION(LAYOUT, "layout", 'v', 0, VIEW, 0, change_layout, "tile or overlay the lanes")
ACTION(GLYPHS, "glyphs", 'g', 0, VIEW, 0, change_glyphs, "ASCII, blocks or braille")
ACTION(ZOOM_IN, "zoom-in", 'z', 0, VIEW, 0, camera_zoom_a_step, "zoom in")
ACTION(ZOOM_OUT, "zoom-out", 'Z', 0, VIEW, 0, camera_zoom_a_step, "zoom out")
ACTION(PAN_LEFT, "pan-left", 'A', INPUT_KEY_SHIFT_LEFT, VIEW, 0, camera_pan_a_step, "pan left")
ACTION(PAN_RIGHT, "pan-right", 'D', INPUT_KEY_SHIFT_RIGHT, VIEW, 0, camera_pan_a_step, "pan right")
ACTION(PAN_UP, "pan-up", 'W', INPUT_KEY_SHIFT_UP, VIEW, 0, camera_pan_a_step, "pan up")
ACTION(PAN_DOWN, "pan-down", 'S', INPUT_KEY_SHIFT_DOWN, VIEW, 0, camera_pan_a_step, "pan down")
ACTION(FOLLOW, "follow", 'F', 0, VIEW, 0, camera_toggle_follow, "follow the selected body")
ACTION(FIT, "fit", 'V', INPUT_KEY_HOME, VIEW, 0, camera_fit, "show the whole world")

ACTION(LEFT, "left", INPUT_KEY_LEFT, 0, PLAY, LANES, press_arrow, "push the selected body left")
ACTION(RIGHT, "right", INPUT_KEY_RIGHT, 0, PLAY, LANES, press_arrow, "push it right")
ACTION(UP, "up", INPUT_KEY_UP, 0, PLAY, LANES, press_arrow, "push it up")
ACTION(DOWN, "down", INPUT_KEY_DOWN, 0, PLAY, LANES, press_arrow, "push it down")
ACTION(FIRE, "fire", 'j', 0, PLAY, LANES, send_to_sim, "a game's fire button")
ACTION(LEFT_2, "left-2", 'a', 0, MATCH, 0, send_to_sim, "player 2's left")
ACTION(RIGHT_2, "right-2", 'd', 0, MATCH, 0, send_to_sim, "player 2's right")
ACTION(UP_2, "up-2", 'w', 0, MATCH, 0, send_to_sim, "player 2's up")
ACTION(DOWN_2, "down-2", 's', 0, MATCH, 0, send_to_sim, "player 2's down")
ACTION(FIRE_2, "fire-2", 'e', 0, MATCH, 0, send_to_sim, "player 2's fire")
ACTION(SELECT_NEXT, "select-next", 'e', 0, PLAY, LANES | SHOWS, select_neighbour,
       "select the next body")
ACTION(SELECT_PREVIOUS, "select-previous", 'E', 0, PLAY, LANES | SHOWS, select_neighbour,
       "select the previous body")
ACTION(CURSOR_LEFT, "cursor-left", 'a', 0, PLAY, 0, cursor_move, "cursor left")
ACTION(CURSOR_RIGHT, "cursor-right", 'd', 0, PLAY, 0, cursor_move, "cursor right")
ACTION(CURSOR_UP, "cursor-up", 'w', 0, PLAY, 0, cursor_move, "cursor up")
ACTION(CURSOR_DOWN, "cursor-down", 's', 0, PLAY, 0, cursor_move, "cursor down")
ACTION(TOOL_NEXT, "tool-next", 't', 0, PLAY, 0, cursor_change_tool, "tools; again for the next")
ACTION(TOOL_PREVIOUS, "tool-previous", 'T', 0, PLAY, 0, cursor_change_tool, "the previous tool")
ACTION(USE, "use", INPUT_KEY_ENTER, 0, PLAY, 0, use, "use the tool; lesson: go on")
ACTION(CANCEL, "cancel", INPUT_KEY_ESCAPE, 0, PLAY, 0, cursor_cancel, "put the tools away")
ACTION(DELETE, "delete", 'x', INPUT_KEY_DELETE, PLAY, LANES, delete_part,
       "delete the selected body")
ACTION(GRAVITY, "gravity", 'G', 0, PLAY, LANES, send_to_sim, "gravity off, on")
ACTION(GRAVITY_TURN, "gravity-turn", 'R', 0, PLAY, LANES, send_to_sim,
       "turn gravity by a quarter")

ACTION(LATENCY_DOWN, "latency-down", '(', 0, MATCH, LANES, change_network, "less latency")
ACTION(LATENCY_UP, "latency-up", ')', 0, MATCH, LANES, change_network, "more latency")
ACTION(LOSS_DOWN, "loss-down", 'Y', 0, MATCH, LANES, change_network, "lose fewer packets")
ACTION(LOSS_UP, "loss-up", 'y', 0, MATCH, LANES, change_network, "lose more packets")
ACTION(NETCODE, "netcode", 'X', 0, MATCH, CUTS, change_network, "swap lockstep and rollback")

ACTION(SANDBOX, "sandbox", 'N', 0, BUILD, CUTS, leave, "a new, empty world")
ACTION(BUILD, "build", 'B', 0, BUILD, 0, leave, "restart, and edit the scene")
ACTION(REDO, "redo", 'U', 0, BUILD, 0, redo, "redo an edit; u undoes")

ACTION(VOTE_1, "vote-1", '1', 0, CLASS, 0, votes_cast, "at a question: vote for 1")
ACTION(VOTE_2, "vote-2", '2', 0, CLASS, 0, votes_cast, "vote for lane 2")
ACTION(VOTE_3, "vote-3", '3', 0, CLASS, 0, votes_cast, "vote for lane 3")
ACTION(VOTE_4, "vote-4", '4', 0, CLASS, 0, votes_cast, "vote for lane 4")
ACTION(NAME, "name", 'I', 0, CLASS, 0, ask_name, "give your name")
ACTION(VIEWERS, "viewers", 'H', 0, CLASS, 0, open_viewers, "list viewers; let them play")
/* clang-format on */

#undef ACTION
