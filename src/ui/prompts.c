/* The questions on the bottom line: a file's name, whether to overwrite, whether to discard. */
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

void prompts_ask_path(Ui *ui, RequestKind kind) {
    Prompt *const prompt = &ui->prompt;
    prompt->kind = PROMPT_PATH;
    prompt->request = (Request){.kind = kind};
    prompt->path_is_suggested = true;
    text_clear(&prompt->path);
    const bool is_in_place = kind == REQUEST_SAVE_START &&
                             ui->listing < ui->options.listing_count &&
                             ui->options.listings[ui->listing].is_file;
    text_add(&prompt->path,
             is_in_place ? ui->options.listings[ui->listing].name : SAVES[kind].suggestion);
}

/* Going to the start would drop what is not carried there, so then the moment is saved. */
RequestKind ui_prepare_to_save(Ui *ui) {
    if (ui->sim->construction.carried.count > 0 && !ui->sim->construction.would_lose) {
        building_begin(ui);
    }
    return ui->sim->construction.is_on ? REQUEST_SAVE_START : REQUEST_SAVE_MOMENT;
}

void prompts_ask_to_save(Ui *ui) {
    prompts_ask_path(ui, ui_prepare_to_save(ui));
}

bool ui_is_asking(const Ui *ui) {
    return ui->prompt.kind != PROMPT_NONE;
}

/* A kiosk saves nothing, so there only a construction is worth a question. */
bool ui_has_unsaved_work(const Ui *ui) {
    const bool has_work = ui->options.kiosk
                              ? ui->sim->construction.is_on && sim_has_unsaved_edits(ui->sim)
                              : ui->sim->construction.would_lose || sim_has_unsaved_edits(ui->sim);
    return has_work && ui->sim->options.lanes.has_real_clock;
}

static void go_ahead(Ui *ui, Action action, Request request) {
    if (action == ACTION_BUILD || (action == ACTION_RESTART && sim_restart_keeps_work(ui->sim))) {
        building_begin(ui);
    } else if (action == ACTION_RESTART) {
        tools_cancel(ui);
        control_press(ui, action);
    } else {
        ui->request = request;
    }
}

void prompts_leave(Ui *ui, Action action, Request request) {
    const bool keeps_construction = action == ACTION_RESTART || action == ACTION_BUILD;
    if (ui_has_unsaved_work(ui) &&
        (!keeps_construction || (ui->sim->construction.would_lose && !ui->options.kiosk))) {
        ui->prompt.kind = PROMPT_DISCARD;
        ui->prompt.action = action;
        ui->prompt.request = request;
    } else {
        go_ahead(ui, action, request);
    }
}

void ui_ask_to_overwrite(Ui *ui, const Request *request) {
    ui->prompt.kind = PROMPT_OVERWRITE;
    ui->prompt.request = *request;
    ui->prompt.request.may_overwrite = true;
}

void ui_ask_for_another_path(Ui *ui, const char *why, const char *suggestion) {
    ui_say(ui, "%s", why);
    ui->prompt.kind = PROMPT_PATH;
    if (suggestion) {
        text_clear(&ui->prompt.path);
        text_add(&ui->prompt.path, suggestion);
        ui->prompt.path_is_suggested = true;
    }
}

static void edit_path(Ui *ui, uint32_t key) {
    Prompt *const prompt = &ui->prompt;
    if (key == INPUT_KEY_ESCAPE) {
        prompt->kind = PROMPT_NONE;
    } else if (key == INPUT_KEY_ENTER && prompt->path.length > 0) {
        prompt->kind = PROMPT_NONE;
        ui->request = (Request){.kind = prompt->request.kind, .path = text_string(&prompt->path)};
    } else if (key == INPUT_KEY_BACKSPACE) {
        text_erase_last(&prompt->path);
    } else if (key < INPUT_KEY_LEFT && !character_is_control(key) &&
               prompt->path.length < LONGEST_PATH) {
        if (prompt->path_is_suggested) {
            text_clear(&prompt->path);
        }
        text_add_character(&prompt->path, key);
    }
    prompt->path_is_suggested = false;
}

static bool is_yes(uint32_t key) {
    return key == 'y' || key == 'Y';
}

static void answer_discard(Ui *ui, uint32_t key) {
    Prompt *const prompt = &ui->prompt;
    const Action action = action_for_key(key);
    prompt->kind = PROMPT_NONE;
    /* `n` is also the key for the next scene, but here it must mean no. */
    if (is_yes(key) || (action == prompt->action && action != ACTION_NONE && key != 'n')) {
        go_ahead(ui, prompt->action, prompt->request);
    } else if (action == ACTION_SAVE && !ui->options.kiosk) {
        prompts_ask_to_save(ui);
    }
}

void prompts_handle(Ui *ui, uint32_t key) {
    Prompt *const prompt = &ui->prompt;
    if (prompt->kind == PROMPT_PATH) {
        edit_path(ui, key);
    } else if (prompt->kind == PROMPT_DISCARD) {
        answer_discard(ui, key);
    } else if (is_yes(key)) {
        prompt->kind = PROMPT_NONE;
        ui->request = prompt->request;
    } else {
        prompt->kind = PROMPT_PATH;
    }
}

/* The end of a long path is the part being typed. */
static const char *visible_path(const Ui *ui) {
    const char *path = text_string(&ui->prompt.path);
    const int room = ui->cols > PROMPT_MARGIN + 16 ? ui->cols - PROMPT_MARGIN : 16;
    while (text_width(path) > room) {
        utf8_next(&path);
    }
    return path;
}

const char *prompts_line(Ui *ui) {
    Prompt *const prompt = &ui->prompt;
    Text *const line = &prompt->line;
    text_clear(line);
    switch (prompt->kind) {
    case PROMPT_NONE:
        return NULL;
    case PROMPT_PATH:
        text_format(line, "Save %s as: %s_  (Enter, or Esc)", SAVES[prompt->request.kind].what,
                    visible_path(ui));
        break;
    case PROMPT_OVERWRITE:
        text_format(line, "%s exists. Overwrite it? (y or n)", visible_path(ui));
        break;
    case PROMPT_DISCARD:
        text_format(line, "What you built is not saved. %s anyway? (y or n%s)",
                    prompt->action == ACTION_QUIT                                        ? "Quit"
                    : prompt->action == ACTION_RESTART || prompt->action == ACTION_BUILD ? "Restart"
                                                                                         : "Leave",
                    ui->options.kiosk ? "" : "; k saves");
        break;
    }
    return text_string(line);
}
