/* What the program prints about itself: --help, --version, --list and --print. All of it comes from
 * the tables that also drive the program. */
#include <string.h>

#include "app/run.h"
#include "completion.h"
#include "vocabulary.h"

#define TICKLAB_VERSION "2.0.0"

enum { LINE_COLS = 79, HELP_COLUMN = 28, LIST_NAME_COLS = 14 };

/* The width of the text's last line. */
static int last_line_width(const Text *out) {
    const char *const text = text_string(out);
    const char *const newline = strrchr(text, '\n');
    return text_width(newline ? newline + 1 : text);
}

/* Adds the words, and ends the line. They start at `column`, on a new line if the present one has
 * no room there, and wrap to that column. */
static void write_wrapped(Text *out, int column, const char *words) {
    int used = last_line_width(out);
    bool is_first = true;
    Text word = {0};
    while (*words) {
        text_clear(&word);
        text_add_bytes(&word, words, strcspn(words, " "));
        words += word.length + strspn(words + word.length, " ");
        const int width = text_width(text_string(&word));
        if (is_first ? used >= column : used + 1 + width > LINE_COLS) {
            text_add(out, "\n");
            used = 0;
        }
        const int gap = int_max(column - used, 1);
        text_format(out, "%*s%s", gap, "", text_string(&word));
        used += gap + width;
        is_first = false;
    }
    text_add(out, "\n");
    text_free(&word);
}

/* --help. */

static const char INTRODUCTION[] =
    "ticklab is a physics sandbox for the terminal that shows how a game loop works.\n"
    "\n"
    "Examples:\n"
    "  ticklab                   open the welcome scene; there, ? shows the keys\n"
    "  ticklab loop              start the first lesson; --list shows them all\n"
    "  ticklab --headless car    run a scene without drawing it, and print a summary\n"
    "\n"
    "Terms:\n"
    "  scene   a world of bodies, with its settings, as a text file describes it\n"
    "  tick    one step of the physics, usually 1/60 s of game time\n"
    "  frame   one pass of the game loop: it runs the ticks that are due, and draws\n"
    "  lane    one copy of the world with its own loop; lanes run side by side\n"
    "  rule    game code in a scene, which runs in each tick or each frame\n"
    "  check   a line in a scene that says what must be true, as in a test\n"
    "  hash    a checksum of the world, which shows whether two runs are the same\n"
    "\n"
    "Usage: ticklab [OPTIONS] [SCENE...]\n"
    "SCENE is a file, the name of a built-in scene, or - for standard input. It may\n"
    "also be a folder, whose scenes are then run as tests. An option's default is\n"
    "in parentheses.\n";

static const char ENDING[] =
    "\n"
    "Environment:\n"
    "  " LOOK_VARIABLE "              your own defaults on a terminal: ascii, blocks or\n"
    "                            braille; dark or light; no-color. Separate them\n"
    "                            with commas or spaces. Options override them.\n"
    "\n"
    "Exit status:\n"
    "  0   everything that was asked for was done, and every check passed\n"
    "  1   a check failed, a key or a timed action could not be carried out, runs\n"
    "      differed, or your game or loop has a mistake\n"
    "  2   an option or a file is wrong, or a file could not be read or written\n"
    "\n"
    "For the full manual, type: man ticklab\n";

static void write_names(Text *out, const char *heading, Vocabulary vocabulary,
                        const Catalog *catalog) {
    Terms names = {0};
    Text words = {0};
    vocabulary_add(&names, vocabulary, catalog);
    for (size_t i = 0; i < names.count; i++) {
        text_format(&words, "%s ", names.items[i].word);
    }
    text_format(out, "\n%s:\n", heading);
    write_wrapped(out, 2, text_string(&words));
    text_free(&words);
    free(names.items);
}

static void write_help(Text *out, const Catalog *catalog) {
    text_add(out, INTRODUCTION);
    Option option;
    for (size_t i = 0; option_at(i, &option); i++) {
        const SettingInfo *const info = &option.key.info;
        if (option.heading) {
            text_format(out, "\n%s:\n", option.heading);
        }
        text_format(out, "  --%s%s%s", info->name, info->values ? " " : "",
                    info->values ? info->values : "");
        write_wrapped(out, HELP_COLUMN, info->help);
    }
    write_names(out, "Bugs, for --bug", VOCABULARY_FAULTS, catalog);
    write_names(out, "Actions, for --keys", VOCABULARY_ACTIONS, catalog);
    write_names(out, "Mistakes, for --waive", VOCABULARY_MISTAKES, catalog);
    write_names(out, "Programs, for --print", VOCABULARY_PROGRAMS, catalog);
    text_add(out, ENDING);
}

/* --list. */

static void write_listing(Text *out, const Listing *listing) {
    int column = LIST_NAME_COLS + 3;
    text_format(out, "  %s", listing->name);
    if (listing->kind == LISTED_LESSON) {
        text_format(out, "%*s%s. ", int_max(column - last_line_width(out), 1), "", listing->number);
        column = last_line_width(out);
        text_format(out, "%s%s", listing->title, listing->is_essential ? " *" : "");
    }
    write_wrapped(out, column, listing->about);
}

static void write_list(Text *out, const Catalog *catalog) {
    const Listing *const listings = catalog->listings.items;
    text_add(out, "These scenes are built in. To open one, give its name, as in: ticklab loop\n"
                  "The lessons that are marked with * make a short course of 30 minutes.\n");
    for (size_t i = 0; i < catalog->listings.count; i++) {
        if (listing_starts_section(listings, i)) {
            text_format(out, "\n%s%s:\n", listings[i].kind == LISTED_LESSON ? "Lessons. " : "",
                        listings[i].section);
        }
        write_listing(out, &listings[i]);
    }
}

static void print_builtin(Report *report, const char *name) {
    Source source;
    if (builtin_read(name, &source, &report->messages)) {
        text_add_bytes(&report->out, source.bytes, source.length);
    } else {
        report_raise(report, STATUS_BAD_INPUT);
    }
}

void describe_main(App *app) {
    const Options *const options = &app->options;
    Text *const out = &app->report.out;
    if (options->help) {
        write_help(out, &app->catalog);
    } else if (options->version) {
        text_format(out, "ticklab %s (scene format %d, physics %d)\n", TICKLAB_VERSION,
                    SCENE_FORMAT, PHYSICS_REVISION);
    } else if (options->print) {
        print_builtin(&app->report, options->print);
    } else {
        catalog_add_builtins(&app->catalog);
        if (options->list) {
            write_list(out, &app->catalog);
        } else {
            completion_write(out, options->completion, &app->catalog);
        }
    }
}
