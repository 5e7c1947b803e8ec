/* The questions on the bottom line: a file's name, whether to overwrite, whether to discard, and a
 * follower's own name. */
#include "state.h"

enum { LONGEST_PATH = 1000, PROMPT_MARGIN = 44 };

static const struct {
    const char *what, *suggestion;
} SAVES[] = {
    [REQUEST_SAVE_START] = {"the start", "saved.scene"},
    [REQUEST_SAVE_MOMENT] = {"this moment", "saved.scene"},
    [REQUEST_SAVE_RECORDING] = {"recording", "recording.scene"},
    [REQUEST_SAVE_PICTURE] = {"picture", "picture.svg"},
};

/* NULL if the scene is not from a file. */
static const char *open_file(const Viewer *viewer) {
    const ViewerOptions *const options = &viewer->options;
    return viewer->listing < options->listing_count && options->listings[viewer->listing].is_file
               ? options->listings[viewer->listing].name
               : NULL;
}

void prompts_ask_path(Viewer *viewer, RequestKind kind) {
    Prompt *const prompt = &viewer->prompt;
    prompt->kind = PROMPT_PATH;
    prompt->request = (Request){.kind = kind};
    prompt->path_is_suggested = true;
    text_clear(&prompt->path);
    const bool is_in_place = kind == REQUEST_SAVE_START && open_file(viewer);
    text_add(&prompt->path, is_in_place ? open_file(viewer) : SAVES[kind].suggestion);
}

void prompts_ask_name(Viewer *viewer) {
    viewer->prompt.kind = PROMPT_NAME;
    text_clear(&viewer->prompt.path);
}

/* If going to the start would lose something, the present moment is saved instead. */
RequestKind viewer_prepare_to_save(Viewer *viewer) {
    if (viewer->sim->construction.pending.count > 0 && !viewer->sim->construction.would_lose) {
        building_begin(viewer);
    }
    return viewer->sim->construction.is_on ? REQUEST_SAVE_START : REQUEST_SAVE_MOMENT;
}

void prompts_ask_to_save(Viewer *viewer) {
    prompts_ask_path(viewer, viewer_prepare_to_save(viewer));
}

bool viewer_is_asking(const Viewer *viewer) {
    return viewer->prompt.kind != PROMPT_NONE;
}

/* A kiosk saves nothing, so there only a construction is worth a question. */
bool viewer_has_unsaved_work(const Viewer *viewer) {
    const bool has_work =
        viewer->options.kiosk
            ? viewer->sim->construction.is_on && sim_has_unsaved_edits(viewer->sim)
            : viewer->sim->construction.would_lose || sim_has_unsaved_edits(viewer->sim);
    return has_work && !viewer->host && viewer->sim->options.lanes.has_real_clock;
}

static void carry_out(Viewer *viewer, Action action, Request request) {
    const bool restarts = action == ACTION_RESTART || action == ACTION_NETCODE;
    const bool keeps_work = restarts && sim_restart_keeps_work(viewer->sim);
    if (action == ACTION_BUILD || keeps_work) {
        building_begin(viewer);
    } else if (restarts) {
        tools_cancel(viewer);
    } else {
        viewer->request = request;
    }
    if (action == ACTION_NETCODE || (restarts && !keeps_work)) {
        send_to_sim(viewer, action);
    }
}

void prompts_leave(Viewer *viewer, Action action, Request request) {
    const bool keeps_construction =
        action == ACTION_RESTART || action == ACTION_NETCODE || action == ACTION_BUILD;
    if (viewer_has_unsaved_work(viewer) &&
        (!keeps_construction || (viewer->sim->construction.would_lose && !viewer->options.kiosk))) {
        viewer->prompt.kind = PROMPT_DISCARD;
        viewer->prompt.action = action;
        viewer->prompt.request = request;
    } else {
        carry_out(viewer, action, request);
    }
}

void viewer_ask_to_overwrite(Viewer *viewer, const Request *request) {
    viewer->prompt.kind = PROMPT_OVERWRITE;
    viewer->prompt.request = *request;
    viewer->prompt.request.may_overwrite = true;
}

void viewer_ask_for_another_path(Viewer *viewer, const char *why, const char *suggestion) {
    viewer_say(viewer, "%s", why);
    viewer->prompt.kind = PROMPT_PATH;
    if (suggestion) {
        text_clear(&viewer->prompt.path);
        text_add(&viewer->prompt.path, suggestion);
        viewer->prompt.path_is_suggested = true;
    }
}

static bool has_room_to_type(const Prompt *prompt) {
    return prompt->path.length < LONGEST_PATH &&
           (prompt->kind != PROMPT_NAME || text_width(text_string(&prompt->path)) < NAME_MOST_COLS);
}

/* An extension is a dot and then only letters, so "car v1.2" has none. */
static bool has_extension(const char *path) {
    const char *const dot = strrchr(path, '.');
    const char *end = dot ? dot + 1 : path;
    while (ascii_lower(*end) >= 'a' && ascii_lower(*end) <= 'z') {
        end++;
    }
    return dot && dot > path && end > dot + 1 && *end == '\0';
}

/* The open file keeps its name, and a folder's name is left for the error message. */
static void add_extension(Viewer *viewer) {
    Text *const path = &viewer->prompt.path;
    const bool is_open_file = open_file(viewer) && strcmp(open_file(viewer), path->bytes) == 0;
    if (!has_extension(path->bytes) && !is_open_file && path->bytes[path->length - 1] != '/') {
        text_add(path, strrchr(SAVES[viewer->prompt.request.kind].suggestion, '.'));
    }
}

static void edit_text(Viewer *viewer, uint32_t key) {
    Prompt *const prompt = &viewer->prompt;
    if (key == INPUT_KEY_ESCAPE) {
        prompt->kind = PROMPT_NONE;
    } else if (key == INPUT_KEY_ENTER && prompt->kind == PROMPT_NAME) {
        prompt->kind = PROMPT_NONE;
        poll_name(&viewer->host->poll, viewer->voter, text_string(&prompt->path));
    } else if (key == INPUT_KEY_ENTER && prompt->path.length > 0) {
        prompt->kind = PROMPT_NONE;
        add_extension(viewer);
        viewer->request =
            (Request){.kind = prompt->request.kind, .path = text_string(&prompt->path)};
    } else {
        if (prompt->path_is_suggested && key_is_character(key)) {
            text_clear(&prompt->path);
        }
        edit_typed(&prompt->path, key, has_room_to_type(prompt));
    }
    prompt->path_is_suggested = false;
}

static bool is_yes(uint32_t key) {
    return key == 'y' || key == 'Y';
}

static void answer_discard(Viewer *viewer, uint32_t key) {
    Prompt *const prompt = &viewer->prompt;
    const Action action = action_for_key(key);
    prompt->kind = PROMPT_NONE;
    /* `n` is also the key for the next scene, but here it must mean no. */
    if (is_yes(key) || (action == prompt->action && action != ACTION_NONE && key != 'n')) {
        carry_out(viewer, prompt->action, prompt->request);
    } else if (action == ACTION_SAVE && !viewer->options.kiosk) {
        prompts_ask_to_save(viewer);
    }
}

void prompts_handle(Viewer *viewer, uint32_t key) {
    Prompt *const prompt = &viewer->prompt;
    if (prompt->kind == PROMPT_PATH || prompt->kind == PROMPT_NAME) {
        edit_text(viewer, key);
    } else if (prompt->kind == PROMPT_DISCARD) {
        answer_discard(viewer, key);
    } else if (is_yes(key)) {
        prompt->kind = PROMPT_NONE;
        viewer->request = prompt->request;
    } else {
        prompt->kind = PROMPT_PATH;
    }
}

/* The end of a long path is the part being typed. */
static const char *visible_path(const Viewer *viewer) {
    const char *path = text_string(&viewer->prompt.path);
    const int room = viewer->cols > PROMPT_MARGIN + 16 ? viewer->cols - PROMPT_MARGIN : 16;
    while (text_width(path) > room) {
        utf8_next(&path);
    }
    return path;
}

const char *prompts_line(Viewer *viewer) {
    Prompt *const prompt = &viewer->prompt;
    Text *const line = &prompt->line;
    text_clear(line);
    switch (prompt->kind) {
    case PROMPT_NONE:
        return NULL;
    case PROMPT_PATH:
        text_format(line, "Save %s as: %s_  (Enter, or Esc)", SAVES[prompt->request.kind].what,
                    visible_path(viewer));
        break;
    case PROMPT_NAME:
        text_format(line, "Your name: %s_  (Enter, or Esc)", text_string(&prompt->path));
        break;
    case PROMPT_OVERWRITE:
        text_format(line, "%s exists. Overwrite it? (y or n)", visible_path(viewer));
        break;
    case PROMPT_DISCARD:
        text_format(line, "What you built is not saved. %s anyway? (y or n%s)",
                    prompt->action == ACTION_QUIT                                        ? "Quit"
                    : prompt->action == ACTION_RESTART || prompt->action == ACTION_BUILD ? "Restart"
                                                                                         : "Leave",
                    viewer->options.kiosk ? "" : "; k saves");
        break;
    }
    return text_string(line);
}
