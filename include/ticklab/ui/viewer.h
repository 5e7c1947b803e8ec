/* A viewer is one person's screen onto a sim: its size, camera, instruments, menus and tools. It
 * reads the sim, and changes it only through a Controller. It touches no file and no terminal: what
 * needs one is handed to the caller as a request. */
#ifndef TICKLAB_UI_VIEWER_H
#define TICKLAB_UI_VIEWER_H

#include "ticklab/base/input.h"
#include "ticklab/scene/key.h"
#include "ticklab/sim/controller.h"
#include "ticklab/ui/poll.h"

typedef struct Viewer Viewer;

/* In the order of the menu. */
typedef enum {
    LISTED_GIVEN, /* on the command line */
    LISTED_OWN,   /* found in the current folder, or saved during this run */
    LISTED_LESSON,
    LISTED_GALLERY,
    LISTING_KIND_COUNT
} ListingKind;

/* One entry in the list of scenes that the user can open. */
typedef struct {
    const char *name, *about, *title;
    const char *section; /* its heading: for a lesson, the chapter */
    ListingKind kind;
    char number[6];        /* of a lesson, or empty */
    bool is_file, is_gone; /* a file that is gone keeps its index, but is not shown */
    bool is_essential;     /* on the short path through the lessons */
} Listing;

static inline bool listing_starts_section(const Listing *listings, size_t index) {
    return index == 0 || strcmp(listings[index].section, listings[index - 1].section) != 0;
}

typedef struct {
    const Listing *listings; /* must outlive the viewer */
    int listing_count;
    int tour_count; /* the tour cycles through this many listings; 0: no tour */
    int opening;    /* the listing with which the tour demonstrates the loop; or -1 */
    int sandbox;    /* the listing of the empty world; or -1 */
    Glyphs glyphs;
    bool kiosk;
    bool lists_folder; /* it makes REQUEST_LIST_FOLDER */
    ViewerRole role;
} ViewerOptions;

typedef enum {
    REQUEST_NONE,
    REQUEST_QUIT,
    REQUEST_OPEN,        /* the scene at `listing` */
    REQUEST_LIST_FOLDER, /* look for scenes in the current folder, and call viewer_relist */
    REQUEST_SPLIT,       /* this scene again, with the right loop beside the present settings */
    REQUEST_SAVE_START,  /* of a construction */
    REQUEST_SAVE_MOMENT,
    REQUEST_SAVE_RECORDING,
    REQUEST_SAVE_PICTURE, /* of the screen as it was before the question for its name */
} RequestKind;

typedef struct {
    RequestKind kind;
    int listing;
    const char *path; /* lasts until the next key */
    bool may_overwrite;
} Request;

Viewer *viewer_create(const ViewerOptions *options);
/* Creates a viewer that follows a host from scene to scene. The host attaches it and tells it the
 * sim's news, and must outlive it. `name` may be any bytes, or empty. */
Viewer *viewer_add_follower(Viewer *host, Glyphs glyphs, const char *name);
void viewer_destroy(Viewer *viewer);
/* Starts to show the controller's sim. Both must stay valid until another is attached. */
void viewer_attach(Viewer *viewer, Controller *controller, int listing);
/* Replaces the listings. `listing` is the index of the scene that is being shown. */
void viewer_relist(Viewer *viewer, const Listing *listings, int count, int listing);
void viewer_resize(Viewer *viewer, int cols, int rows);

/* Tells it what a call of sim_advance has returned. */
void viewer_observe(Viewer *viewer, SimNews news);

/* These may be called between any two calls of sim_advance, and take the same clock. */
void viewer_handle(Viewer *viewer, const InputEvent *event, RealTime clock);
void viewer_act(Viewer *viewer, Action action, RealTime clock);
/* A key of --keys, at its own time. */
void viewer_press(Viewer *viewer, const TimedPress *press);
/* Advances what happens without input: held keys, the tour, the pouring tool, and the expiry of
 * messages. */
void viewer_update(Viewer *viewer, RealTime clock);

bool viewer_has_request(const Viewer *viewer);
Request viewer_take_request(Viewer *viewer);
/* The caller uses these two if it could not save as requested. */
void viewer_ask_to_overwrite(Viewer *viewer, const Request *request);
/* `suggestion` is NULL to leave the path as it was typed. */
void viewer_ask_for_another_path(Viewer *viewer, const char *why, const char *suggestion);

/* Shows lines of text for a while, or until viewer_clear_message. */
void viewer_say(Viewer *viewer, const char *format, ...) PRINTF_LIKE(2);
void viewer_say_until_cleared(Viewer *viewer, const char *text);
void viewer_clear_message(Viewer *viewer);

View *viewer_view(Viewer *viewer);
/* The votes of its class, or its own. */
const Poll *viewer_poll(const Viewer *viewer);
/* Adds a sentence that gives its user's score, if there is one. */
void viewer_add_score(const Viewer *viewer, Text *out);
bool viewer_has_unsaved_work(const Viewer *viewer);
/* Turns pending edits into edits if nothing is lost by that, and returns the kind of save that
 * keeps the user's work. */
RequestKind viewer_prepare_to_save(Viewer *viewer);
/* Whether its scene is a game, whose keys can be held. */
bool viewer_has_buttons(const Viewer *viewer);
bool viewer_is_asking(const Viewer *viewer);
bool viewer_is_touring(const Viewer *viewer);
void viewer_resume_tour(Viewer *viewer);
void viewer_draw(Viewer *viewer, const Display *display, Canvas *canvas);

#endif
