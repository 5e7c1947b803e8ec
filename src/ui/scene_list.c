/* The menu of lessons and scenes, and the filter that the user types into it. */
#include <strings.h>

#include "state.h"

enum { LONGEST_FILTER = 40 };

static bool begins_with(const char *text, const Text *filter) {
    return strncasecmp(text, text_string(filter), filter->length) == 0;
}

static bool contains(const char *text, const Text *filter) {
    while (*text && !begins_with(text, filter)) {
        text++;
    }
    return begins_with(text, filter);
}

static const char *number_of(const Listing *listing) {
    return listing->number + strspn(listing->number, " ");
}

static bool is_shown(const Listing *listing, const Text *filter) {
    return !listing->is_gone &&
           (contains(listing->name, filter) || contains(listing->title, filter) ||
            contains(listing->about, filter) || begins_with(number_of(listing), filter));
}

static void add_listing(MenuState *state, const Listing *listing, int index) {
    const bool has_title = !listing->is_file && listing->title[0];
    Text mark = {0};
    text_format(&mark, "%2s%c", listing->number, listing->is_essential ? '*' : ' ');
    menu_add(state,
             (MenuItem){has_title ? listing->title : listing->name, listing->about,
                        text_keep(&state->texts, &mark), has_title ? listing->name : ""},
             index);
}

void scene_list_fill(Viewer *viewer) {
    MenuState *const state = &viewer->menu;
    const char *section = "";
    for (ListingKind kind = 0; kind < LISTING_KIND_COUNT; kind++) {
        for (int i = 0; i < viewer->options.listing_count; i++) {
            const Listing *const listing = &viewer->options.listings[i];
            if (listing->kind != kind || !is_shown(listing, &state->filter)) {
                continue;
            }
            if (strcmp(listing->section, section) != 0) {
                section = listing->section;
                menu_add(state, (MenuItem){section, NULL, "", NULL}, -1);
            }
            add_listing(state, listing, i);
        }
    }
    if (state->items.count == 0 && state->filter.length > 0) {
        menu_add(state, (MenuItem){"Nothing matches.", NULL, "", NULL}, -1);
    }
    Text title = {0};
    text_add(&title, "Lessons and scenes");
    if (state->filter.length > 0) {
        text_format(&title, " with: %s_", state->filter.bytes);
    }
    state->menu.title = text_keep(&state->texts, &title);
    state->menu.footer = state->filter.length > 0
                             ? "Arrows choose, Enter opens, Esc shows all again"
                             : "Type to search. Enter opens, Esc closes. * start with these";
}

bool scene_list_is_likely(const Viewer *viewer, int index) {
    const Text *const filter = &viewer->menu.filter;
    if (index < 0) {
        return false;
    }
    const Listing *const listing = &viewer->options.listings[index];
    if (filter->length == 0) {
        /* The opening scene leads to the first lesson, and the sandbox to the user's files. */
        const ViewerOptions *const options = &viewer->options;
        return index == viewer->listing ||
               (viewer->listing == options->opening && listing->kind == LISTED_LESSON) ||
               (viewer->listing == options->sandbox && listing->kind == LISTED_OWN);
    }
    return begins_with(listing->name, filter) || begins_with(number_of(listing), filter);
}

bool scene_list_type(Viewer *viewer, uint32_t key) {
    Text *const filter = &viewer->menu.filter;
    if (key == INPUT_KEY_ESCAPE && filter->length > 0) {
        key = KEY_CLEAR;
    }
    const bool is_shortcut = filter->length == 0 && (key == ' ' || key == '?');
    return !is_shortcut && edit_typed(filter, key, filter->length < LONGEST_FILTER);
}
