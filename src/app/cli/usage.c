/* What the program prints about itself: --help, --version, --list, --print and the completion
 * script. All of it comes from the tables that also drive the program. */
#include <string.h>

#include "app/builtin.h"
#include "app/run.h"

#define TICKLAB_VERSION "2.0.0"

enum { HELP_COLUMN = 28, LINE_COLS = 79, LIST_NAME_COLS = 14 };

static void write_option(Text *out, const char *name, const char *value, const char *help) {
    const size_t start = out->length;
    text_format(out, "  --%s%s%s", name, value ? " " : "", value ? value : "");
    const int used = (int)(out->length - start);
    if (used >= HELP_COLUMN - 1) {
        text_add(out, "\n");
    }
    text_format(out, "%*s%s\n", used >= HELP_COLUMN - 1 ? HELP_COLUMN : HELP_COLUMN - used, "",
                help);
}

/* Adds a word to a list that wraps, whose line began at `*line_start`. */
static void write_word(Text *out, size_t *line_start, const char *word) {
    if (out->length - *line_start + 1 + strlen(word) > LINE_COLS) {
        text_add(out, "\n");
        *line_start = out->length;
    }
    text_format(out, "%s%s", out->length == *line_start ? "  " : " ", word);
}

static void write_names(Text *out) {
    text_add(out, "\nFaults, for --bug:\n");
    size_t line_start = out->length;
    for (Fault fault = 0; fault < FAULT_COUNT; fault++) {
        write_word(out, &line_start, fault_name(fault));
    }
    text_add(out, "\n\nActions, for --keys:\n");
    line_start = out->length;
    for (Action action = 0; action < ACTION_COUNT; action++) {
        if (!(action_info(action)->flags & ACTION_TOUCHES_FILE)) {
            write_word(out, &line_start, action_info(action)->name);
        }
    }
}

static void write_help(Text *out) {
    text_add(out, "Usage: ticklab [OPTIONS] [SCENE...]\n"
                  "A physics sandbox for the terminal that shows how a game loop works.\n"
                  "SCENE is a file, - for standard input, the name of a built-in scene, or a\n"
                  "folder, whose scenes are run headless as a test suite.\n");
    Option option;
    for (size_t i = 0; option_at(i, &option); i++) {
        if (option.heading) {
            text_format(out, "\n%s:\n", option.heading);
        }
        write_option(out, option.key.info.name, option.key.info.values, option.key.info.help);
    }
    write_names(out);
    text_add(out,
             "\n\nExit status: 0 success; 1 a check failed, something was left undone, runs\n"
             "differed, or a game or loop has a mistake; 2 bad usage, bad input or failed I/O.\n"
             "In the program, ? shows the keys. The manual is ticklab(1).\n");
}

static void write_version(Text *out) {
    text_format(out, "ticklab %s (scene format %d, physics %d)\n", TICKLAB_VERSION, SCENE_FORMAT,
                PHYSICS_REVISION);
}

static void write_list(Text *out, const Catalog *catalog) {
    const Listing *const listings = catalog->listings.items;
    for (size_t i = 0; i < catalog->listings.count; i++) {
        const Listing *const listing = &listings[i];
        if (listing_starts_section(listings, i)) {
            text_format(out, "%s%s%s%s:\n", i > 0 ? "\n" : "",
                        listing->kind == LISTED_LESSON ? "Lessons. " : "", listing->section,
                        i == 0 ? " (* marks a short path of 30 minutes)" : "");
        }
        text_format(out, "  %-*s %s%s%s%s\n", LIST_NAME_COLS, listing->name, listing->number,
                    listing->kind == LISTED_LESSON ? ". " : "", listing->about,
                    listing->is_essential ? " *" : "");
    }
}

/* Writes one option's case in the completion script. In a description such as "N|off", the words in
 * lower case can be typed as they are, so those are offered. */
static void write_choices_of(Text *out, const char *name, const char *value) {
    if (strcmp(value, "FILE") == 0) {
        text_format(out, "    --%s) files=yes ;;\n", name);
        return;
    }
    text_format(out, "    --%s) %swords='%s", name, strstr(value, "@FILE") ? "at=@ " : "",
                strcmp(name, "print") == 0 ? "'$scenes$programs'" : "");
    for (Fault fault = 0; fault < FAULT_COUNT && strcmp(name, setting_info(SETTING_BUG)->name) == 0;
         fault++) {
        text_format(out, "%s ", fault_name(fault));
    }
    while (*value) {
        const size_t length = strcspn(value, "|");
        if (strspn(value, "abcdefghijklmnopqrstuvwxyz0123456789-") == length) {
            text_format(out, "%.*s ", (int)length, value);
        }
        value += length + (value[length] == '|');
    }
    text_add(out, "' ;;\n");
}

static void write_completion_head(Text *out) {
    text_add(out, "# bash completion for ticklab, from `ticklab --completion bash`\n"
                  "_ticklab() {\n"
                  "    local scenes='");
    for (size_t i = 0; i < BUILTIN_FILE_COUNT; i++) {
        text_format(out, "%s %s", i == BUILTIN_SCENE_COUNT ? "' programs='" : "",
                    BUILTIN_FILES[i].name);
    }
    text_add(out, "'\n"
                  "    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]}\n"
                  "    local words= files= at=\n"
                  "    if [[ $word == ?(=)@ || $before == ?(=)@ ]]; then before=--frames "
                  "word=@${word#*@}; fi\n"
                  "    if [[ $word == = ]]; then word=\n"
                  "    elif [[ $before == = ]]; then before=${COMP_WORDS[COMP_CWORD - 2]}; fi\n"
                  "    case $before in\n");
}

static void write_completion(Text *out) {
    Text names = {0};
    write_completion_head(out);
    Option option;
    for (size_t i = 0; option_at(i, &option); i++) {
        text_format(&names, " --%s", option.key.info.name);
        if (option.key.info.values) {
            write_choices_of(out, option.key.info.name, option.key.info.values);
        }
    }
    text_format(out, "    *) if [[ $word == -* ]]; then words='%s'\n", text_string(&names));
    text_add(out, "       else words=$scenes files=yes; fi ;;\n"
                  "    esac\n"
                  "    COMPREPLY=($(compgen -W \"$words\" -- \"$word\"))\n"
                  "    local IFS=$'\\n'\n"
                  "    if [[ $at && $word == @* ]]; then\n"
                  "        compopt -o nospace 2>/dev/null\n"
                  "        local path\n"
                  "        for path in $(compgen -f -- \"${word#@}\"); do\n"
                  "            if [[ -d $path ]]; then COMPREPLY+=(\"$(printf @%q/ \"$path\")\")\n"
                  "            else COMPREPLY+=(\"$(printf '@%q ' \"$path\")\"); fi\n"
                  "        done\n"
                  "    elif [[ $files ]]; then\n"
                  "        compopt -o filenames 2>/dev/null\n"
                  "        COMPREPLY+=($(compgen -f -- \"$word\"))\n"
                  "    fi\n"
                  "}\n"
                  "complete -F _ticklab ticklab\n");
    text_free(&names);
}

static void print_scene(App *app, const char *name) {
    Source source;
    if (builtin_read(name, &source, &app->report.messages)) {
        text_add_bytes(&app->report.out, source.bytes, source.length);
    } else {
        report_raise(&app->report, STATUS_BAD_INPUT);
    }
}

bool describe_program(App *app) {
    const Options *const options = &app->options;
    Text *const out = &app->report.out;
    if (options->help) {
        write_help(out);
    } else if (options->version) {
        write_version(out);
    } else if (options->completion) {
        write_completion(out);
    } else if (options->list) {
        catalog_add_builtins(&app->catalog);
        write_list(out, &app->catalog);
    } else if (options->print) {
        print_scene(app, options->print);
    } else {
        return false;
    }
    return true;
}
