#include "chains.h"

#include <string.h>

#include "ticklab/scene/names.h"

/* The main chain has this many times the rows of all others together, and none of those presents
 * as often as a slow game would. */
enum { MAIN_CHAIN_LEAD = 5, SLOW_GAME_FPS = 20 };
enum { CHAINS_LISTED = 12 };

Chains chains_start(Csv *csv, const Format *format, const char *asked) {
    return (Chains){.asked = asked,
                    .columns = {[APPLICATION] = csv_column(csv, "Application"),
                                [PROCESS] = csv_column(csv, "ProcessID"),
                                [ADDRESS] = csv_column(csv, "SwapChainAddress")},
                    .no_gaps = gaps_start(csv, format),
                    .labels = names_create()};
}

void chains_free(Chains *chains) {
    for (size_t i = 0; i < chains->list.count; i++) {
        free(chains->list.items[i].rows.items);
    }
    free(chains->list.items);
    names_destroy(chains->labels);
    text_free(&chains->label);
}

/* PresentMon's versions pad addresses with zeros differently. */
static const char *address_digits(const char *address) {
    address = text_after_prefix(address, "0x");
    while (address[0] == '0' && address[1]) {
        address++;
    }
    return address;
}

static bool is_asked_for(const Chains *chains, const char *const cells[CHAIN_PARTS]) {
    const char *const asked = chains->asked;
    NameText program = name_numbered(cells[APPLICATION], 0);
    char *const extension = strrchr(program.text, '.');
    if (extension) {
        *extension = '\0';
    }
    return !asked || names_compare(asked, chains->label.bytes) == 0 ||
           names_compare(asked, cells[APPLICATION]) == 0 ||
           names_compare(asked, program.text) == 0 || strcmp(asked, cells[PROCESS]) == 0 ||
           (*cells[ADDRESS] &&
            text_same_word(address_digits(asked), address_digits(cells[ADDRESS])));
}

SwapChain *chains_find(Chains *chains, const Csv *csv, size_t table) {
    const char *cells[CHAIN_PARTS];
    for (int part = 0; part < CHAIN_PARTS; part++) {
        cells[part] = csv_text(csv, chains->columns[part]);
    }
    NumberText number;
    if (table > 0) {
        number = number_exact((double)table);
        cells[APPLICATION] = "table";
        cells[PROCESS] = number.text;
    }
    Text *const label = &chains->label;
    text_clear(label);
    for (int part = 0; part < CHAIN_PARTS; part++) {
        text_add(label, *cells[part] && label->length > 0 ? " " : "");
        text_add(label, cells[part]);
    }
    const uint32_t stem = names_intern(chains->labels, label->bytes);
    if (stem > chains->list.count) {
        ARRAY_PUSH(chains->list,
                   (SwapChain){.label = names_entry(chains->labels, stem)->text,
                               .is_asked_for = is_asked_for(chains, cells),
                               .is_compositor = text_same_word(cells[APPLICATION], "dwm.exe"),
                               .gaps = chains->no_gaps});
    }
    return &chains->list.items[stem - 1];
}

/* The likeliest game comes first: one that was asked for, is not the compositor, and has most rows.
 */
static int compare_chains(const void *first, const void *second) {
    const SwapChain *const a = *(const SwapChain *const *)first;
    const SwapChain *const b = *(const SwapChain *const *)second;
    if (a->is_asked_for != b->is_asked_for) {
        return a->is_asked_for ? -1 : 1;
    }
    if (a->is_compositor != b->is_compositor) {
        return a->is_compositor ? 1 : -1;
    }
    if (a->rows.count != b->rows.count) {
        return a->rows.count > b->rows.count ? -1 : 1;
    }
    return (a > b) - (a < b);
}

/* The time from its first frame to its last. */
static double seconds_of(const SwapChain *chain, const Format *format) {
    const Rows *const rows = &chain->rows;
    if (format->kind == TIMES_STAMPS) {
        return span_seconds(span_sub(rows->items[rows->count - 1].time, rows->items[0].time));
    }
    double sum = 0;
    for (size_t i = 0; i < rows->count; i++) {
        sum += span_seconds(rows->items[i].time);
    }
    return sum;
}

static bool first_is_main(const SwapChain *const *ranked, size_t count, const Format *format) {
    size_t rival_rows = 0;
    for (size_t i = 1; i < count; i++) {
        const bool is_rival =
            ranked[i]->is_asked_for && ranked[i]->is_compositor == ranked[0]->is_compositor;
        rival_rows += is_rival ? ranked[i]->rows.count : 0;
    }
    return rival_rows == 0 ||
           (ranked[0]->rows.count >= MAIN_CHAIN_LEAD * rival_rows &&
            (double)ranked[1]->rows.count < SLOW_GAME_FPS * seconds_of(ranked[0], format));
}

static Text list_of(const SwapChain *const *ranked, size_t count) {
    Text list = {0};
    for (size_t i = 0; i < count && i < CHAINS_LISTED; i++) {
        text_format(&list, "%s%.100s (%zu%s)", i > 0 ? ", " : "", ranked[i]->label,
                    ranked[i]->rows.count, ranked[i]->is_compositor ? ", Windows' compositor" : "");
    }
    text_add(&list, count > CHAINS_LISTED ? ", ..." : "");
    return list;
}

const SwapChain *chains_choose(const Chains *chains, const Format *format, Place place,
                               Diagnostics *diagnostics) {
    const size_t count = chains->list.count;
    const SwapChain **const ranked = memory_alloc(count, sizeof(const SwapChain *));
    for (size_t i = 0; i < count; i++) {
        ranked[i] = &chains->list.items[i];
    }
    qsort(ranked, count, sizeof(const SwapChain *), compare_chains);
    const SwapChain *chosen = NULL;
    Text list = list_of(ranked, count);
    if (!ranked[0]->is_asked_for) {
        diagnostics_error(diagnostics, place, "no swap chain matches '%.100s'; %s%s", chains->asked,
                          *ranked[0]->label ? "there are " : "the file names none",
                          *ranked[0]->label ? list.bytes : "");
    } else if (!first_is_main(ranked, count, format)) {
        diagnostics_error(
            diagnostics, place,
            "there are several swap chains, and none is plainly the game's; give --swap-chain a "
            "name, number or address from this list, which has their counts of rows: %s",
            list.bytes);
    } else {
        chosen = ranked[0];
    }
    if (chosen && count > 1 && ranked[1]->is_asked_for) {
        diagnostics_warning(diagnostics, place,
                            "using the first of these swap chains; --swap-chain picks another: %s",
                            list.bytes);
    }
    text_free(&list);
    free(ranked);
    return chosen;
}
