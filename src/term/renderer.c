/* Chooses a terminfo entry and colour pairs, and has curses encode the cells that changed. */

/* For memfd_create. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): the C library asks for this name */
#define NCURSES_WIDECHAR 1

#include <errno.h>
#include <langinfo.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <wchar.h>

#include <curses.h>
#include <term.h>

#include "attributes.h"
#include "renderer.h"
#include "ticklab/base/vec.h"

/* Maps a cell's two colours to a curses colour pair. Each pair is defined when first needed. */
typedef struct {
    Depth depth;
    Background background;
    bool paints_background;
    short pairs[TINT_COUNT][TINT_COUNT]; /* by foreground and background; 0 if not yet defined */
    short pair_count;
} Colors;

enum { DIRECT_COLORS = 1 << 24 };

static const short BASIC_COLORS[COLOR_COUNT] = {
    [COLOR_PLAIN] = PALETTE_DEFAULT,    [COLOR_HUE_RED] = COLOR_RED,
    [COLOR_HUE_ORANGE] = COLOR_YELLOW,  [COLOR_HUE_YELLOW] = COLOR_YELLOW,
    [COLOR_HUE_GREEN] = COLOR_GREEN,    [COLOR_HUE_CYAN] = COLOR_CYAN,
    [COLOR_HUE_BLUE] = COLOR_BLUE,      [COLOR_HUE_MAGENTA] = COLOR_MAGENTA,
    [COLOR_HUE_GREY] = PALETTE_DEFAULT, [COLOR_HUE_INK] = PALETTE_DEFAULT,
};

/* Call this after curses has started. Unless colours are `wanted`, the depth stays DEPTH_MONO. */
static void colors_start(Colors *colors, bool wanted) {
    if (wanted && has_colors() && start_color() == OK && COLORS >= 8 &&
        use_default_colors() == OK) {
        const bool has_shades = COLORS == PALETTE_SIZE || COLORS == DIRECT_COLORS;
        colors->depth =
            has_shades && COLOR_PAIRS > TINT_COUNT * TINT_COUNT ? DEPTH_SHADES : DEPTH_HUES;
    }
}

/* Converts a number of our palette to the terminal's. A direct-colour terminal takes 0xRRGGBB, but
 * may read the lowest 256 values as its own palette, so those get the least possible red. */
static int terminal_color(int number) {
    if (COLORS != DIRECT_COLORS || number == PALETTE_DEFAULT) {
        return number;
    }
    const int rgb = (int)palette_rgb(number);
    return rgb < PALETTE_SIZE ? rgb | 0x010000 : rgb;
}

/* Sets the background. Returns true if that changes the colours, so the screen must be redrawn. */
static bool colors_choose(Colors *colors, Background background, bool needs_shades) {
    const bool paints = needs_shades && background == BACKGROUND_UNKNOWN;
    background = paints ? BACKGROUND_DARK : background;
    if (colors->depth != DEPTH_SHADES ||
        (background == colors->background && paints == colors->paints_background)) {
        return false;
    }
    *colors = (Colors){DEPTH_SHADES, background, paints, .pair_count = 0};
    reset_color_pairs(); /* Curses leaks a pair that is defined a second time. */
    assume_default_colors(
        terminal_color(paints ? palette_number(COLOR_HUE_INK, background) : PALETTE_DEFAULT),
        terminal_color(paints ? PALETTE_BLACK : PALETTE_DEFAULT));
    return true;
}

static short make_pair(Colors *colors, Tint color, Tint back) {
    int front = BASIC_COLORS[tint_color(color)];
    int behind = PALETTE_DEFAULT;
    if (colors->depth == DEPTH_SHADES) {
        const bool paints = colors->paints_background;
        front = terminal_color(palette_number(
            paints && color == COLOR_PLAIN ? COLOR_HUE_INK : color, colors->background));
        behind = terminal_color(paints && back == COLOR_PLAIN
                                    ? PALETTE_BLACK
                                    : palette_number(back, colors->background));
    }
    init_extended_pair(++colors->pair_count, front, behind);
    return colors->pair_count;
}

static short colors_pair(Colors *colors, Cell cell) {
    const bool has_shades = colors->background != BACKGROUND_UNKNOWN;
    const Tint color = has_shades ? cell.color : (Tint)tint_color(cell.color);
    const Tint back = has_shades ? cell.back : COLOR_PLAIN;
    if (colors->depth == DEPTH_MONO || (color == COLOR_PLAIN && back == COLOR_PLAIN)) {
        return 0;
    }
    short *const pair = &colors->pairs[color][back];
    if (*pair == 0) {
        *pair = make_pair(colors, color, back);
    }
    return *pair;
}

/* Mouse presses and drags in SGR encoding, which curses does not ask for, and bracketed paste. */
#define REPORTS_ON "\033[?1000h\033[?1002h\033[?1006h\033[?2004h"
#define REPORTS_OFF "\033[?2004l\033[?1006l\033[?1002l\033[?1000l"
#define WHOLE_REGION "\033[r"
#define QUERY_BACKGROUND "\033]11;?\033\\"
/* Some terminals print the last letter of this query. The first frame clears it away. */
#define QUERY_SYNCHRONIZED "\033[?2026$p"

/* Terminals that are too new for a server's database all imitate xterm. */
static const char *const FALLBACK_TERMS[] = {"xterm-256color", "xterm", "vt100"};

typedef enum { ENTRY_UNKNOWN, ENTRY_UNUSABLE, ENTRY_USABLE } EntryStatus;

static EntryStatus look_up(const char *name, int fd) {
    int found = 0;
    if (setupterm(name, fd, &found) != OK) {
        return found == 1 ? ENTRY_UNUSABLE : ENTRY_UNKNOWN;
    }
    const bool usable = cursor_address && clear_screen;
    del_curterm(cur_term);
    return usable ? ENTRY_USABLE : ENTRY_UNUSABLE;
}

static const char *fallback_for(const char *name, int fd, Text *notice, Diagnostics *diagnostics) {
    for (size_t i = 0; i < COUNT_OF(FALLBACK_TERMS); i++) {
        if (look_up(FALLBACK_TERMS[i], fd) == ENTRY_USABLE) {
            text_add(notice, "TERM=");
            text_add_printable(notice, name);
            text_format(notice, " is unknown here; using %s", FALLBACK_TERMS[i]);
            return FALLBACK_TERMS[i];
        }
    }
    diagnostics_error(diagnostics, NO_PLACE,
                      "neither TERM=%s nor xterm is in the terminfo database; install ncurses' "
                      "terminal descriptions, or use --headless",
                      name);
    return NULL;
}

/* Returns the name of the terminfo entry to use: TERM, or a fallback that it explains in `notice`.
 * If there is none, it reports an error and returns NULL. `fd` is any open file. */
static const char *entry_choose(int fd, Text *notice, Diagnostics *diagnostics) {
    static const char advice[] = "set it to your terminal's type, such as xterm, or use --headless";
    const char *const name = getenv("TERM");
    if (!name || !*name) {
        diagnostics_error(diagnostics, NO_PLACE, "TERM is not set; %s", advice);
        return NULL;
    }
    const EntryStatus status = look_up(name, fd);
    if (status == ENTRY_UNUSABLE) {
        diagnostics_error(diagnostics, NO_PLACE, "TERM=%s cannot move the cursor; %s", name,
                          advice);
        return NULL;
    }
    return status == ENTRY_USABLE ? name : fallback_for(name, fd, notice, diagnostics);
}

/* Leaves out delays, written $<5>, which only a terminal without flow control ever needed. */
static void add_capability(Text *text, const char *capability) {
    while (capability && *capability) {
        const char *const delay = strstr(capability, "$<");
        const char *const delay_end = delay ? strchr(delay, '>') : NULL;
        text_add_bytes(text, capability,
                       delay_end ? (size_t)(delay - capability) : strlen(capability));
        capability = delay_end ? delay_end + 1 : NULL;
    }
}

/* Fills in the traits from the entry that curses has loaded. `depth` must be set already. */
static void entry_describe(RendererTraits *traits) {
    traits->ansi = strncmp(cursor_address, "\033[", 2) == 0;
    const bool reports = traits->ansi && key_mouse;

    add_capability(&traits->enter, enter_ca_mode);
    add_capability(&traits->enter, exit_attribute_mode);
    add_capability(&traits->enter, cursor_invisible);
    add_capability(&traits->enter, reports ? REPORTS_ON : NULL);
    /* GNU screen would store the query, and repeat it whenever its window is shown again. */
    const bool may_ask =
        reports && traits->depth == DEPTH_SHADES && strncmp(termname(), "screen", 6) != 0;
    add_capability(&traits->enter, may_ask ? QUERY_BACKGROUND : NULL);
    add_capability(&traits->enter, reports ? QUERY_KEYBOARD QUERY_SYNCHRONIZED : NULL);

    add_capability(&traits->leave, reports ? SYNCHRONIZED_END : NULL);
    add_capability(&traits->leave, exit_attribute_mode);
    add_capability(&traits->leave, reports ? REPORTS_OFF : NULL);
    add_capability(&traits->leave, enter_am_mode);
    add_capability(&traits->leave, traits->ansi && change_scroll_region ? WHOLE_REGION : NULL);
    /* Clear, because the terminal may have disabled the alternate screen that its entry lists. */
    add_capability(&traits->leave, clear_screen);
    add_capability(&traits->leave, cursor_normal);
    add_capability(&traits->leave, exit_ca_mode);
}

struct Renderer {
    SCREEN *curses;
    FILE *spool; /* the file that curses writes to, as if it were the terminal */
    Text frame;  /* what it has written there */
    RendererTraits traits;
    Colors colors;
    AttributeFilter attributes;
    Canvas shown;
    bool stale; /* we do not know what the terminal shows */
};

static const Cell BLANK = {.glyph = ' '};

static FILE *open_spool(void) {
#ifdef MFD_CLOEXEC
    const int fd = memfd_create("ticklab", MFD_CLOEXEC);
    if (fd >= 0) {
        return fdopen(fd, "w+");
    }
#endif
    return tmpfile();
}

/* Moves what curses has written to `frame`. */
static void empty_spool(Renderer *renderer) {
    const int fd = fileno(renderer->spool);
    const off_t length = lseek(fd, 0, SEEK_CUR);
    char block[16384];
    text_clear(&renderer->frame);
    for (off_t at = 0; at < length; at += (off_t)sizeof block) {
        const size_t rest = (size_t)(length - at);
        const ssize_t got = pread(fd, block, rest < sizeof block ? rest : sizeof block, at);
        text_add_bytes(&renderer->frame, block, got > 0 ? (size_t)got : 0);
    }
    lseek(fd, 0, SEEK_SET);
}

static bool start_curses(Renderer *renderer, Diagnostics *diagnostics) {
    renderer->spool = open_spool();
    if (!renderer->spool) {
        return diagnostics_error(diagnostics, NO_PLACE, "cannot make a buffer for the screen: %s",
                                 strerror(errno));
    }
    /* If these are exported, they are wrong after the first resize. use_env(FALSE) would ignore
     * them too, but since ncurses 6.5 it leaves no size at all for an entry that states none, such
     * as linux. */
    unsetenv("LINES");
    unsetenv("COLUMNS");
    const char *const name =
        entry_choose(fileno(renderer->spool), &renderer->traits.notice, diagnostics);
    if (!name) {
        return false;
    }
    renderer->curses = newterm(name, renderer->spool, renderer->spool);
    return renderer->curses || diagnostics_error(diagnostics, NO_PLACE, "cannot use TERM=%s", name);
}

Renderer *renderer_open(bool color, Diagnostics *diagnostics) {
    Renderer *const renderer = memory_alloc(1, sizeof *renderer);
    setlocale(LC_CTYPE, "");
    renderer->traits.unicode = strcmp(nl_langinfo(CODESET), "UTF-8") == 0;
    if (!start_curses(renderer, diagnostics)) {
        renderer_close(renderer);
        return NULL;
    }
    colors_start(&renderer->colors, color);
    renderer->traits.depth = renderer->colors.depth;
    entry_describe(&renderer->traits);
    typeahead(-1);
    leaveok(stdscr, TRUE);
    idcok(stdscr, FALSE);
    /* Until ncurses has been ended and resumed once, it calls write for every cursor movement. */
    refresh();
    endwin();
    refresh();
    empty_spool(renderer);
    return renderer;
}

void renderer_close(Renderer *renderer) {
    if (renderer->curses) {
        delscreen(renderer->curses);
    }
    if (renderer->spool) {
        fclose(renderer->spool);
    }
    text_free(&renderer->frame);
    text_free(&renderer->traits.notice);
    text_free(&renderer->traits.enter);
    text_free(&renderer->traits.leave);
    FREE_ALL(renderer->shown.cells, renderer);
}

const RendererTraits *renderer_traits(const Renderer *renderer) {
    return &renderer->traits;
}

static void forget_screen(Renderer *renderer) {
    for (size_t i = 0; i < (size_t)renderer->shown.cols * (size_t)renderer->shown.rows; i++) {
        renderer->shown.cells[i] = BLANK;
    }
    erase();
    clearok(curscr, TRUE);
    renderer->stale = true;
}

void renderer_resize(Renderer *renderer, int cols, int rows, bool cropped) {
    const size_t count = (size_t)cols * (size_t)rows;
    renderer->shown = (Canvas){memory_resize(renderer->shown.cells, count, sizeof(Cell)), cols,
                               rows, false, NULL};
    /* A spare column keeps curses from counting on a wrap that will not happen. */
    resize_term(rows, cropped ? cols + 1 : cols);
    forget_screen(renderer);
}

/* The cell as this terminal can show it. */
static Cell showable(const Renderer *renderer, const Cell *row, int col, int cols) {
    Cell cell = row[col];
    if (cell.glyph >= ' ' && cell.glyph <= '~') {
        return cell;
    }
    const bool covered = cell.glyph == GLYPH_COVERED;
    const int start = covered && col > 0 ? col - 1 : col;
    const int width = start + 1 < cols && row[start + 1].glyph == GLYPH_COVERED ? 2 : 1;
    const uint32_t glyph = row[start].glyph;
    /* If the C library disagrees with us about a width, the rest of the row would be shifted. */
    if (!renderer->traits.unicode || character_is_control(glyph) ||
        wcwidth((wchar_t)glyph) != width) {
        cell.glyph = covered ? ' ' : '?';
    }
    return cell;
}

/* Bold goes too, since it costs as many bytes as a colour. Reverse stays, to mark selections. */
static Cell without_color(Cell cell) {
    return (Cell){.glyph = cell.glyph, .style = cell.style & STYLE_REVERSE};
}

static bool is_blank(Cell cell) {
    return cell.glyph == ' ' && !(cell.style & STYLE_REVERSE) && cell.back == COLOR_PLAIN;
}

static void put_cell(Colors *colors, int row, int col, Cell cell) {
    /* Draw a full block as a coloured space, which takes a third of the bytes and has no gaps in
     * any font. */
    if (cell.glyph == GLYPH_FULL_BLOCK) {
        const bool can_be_behind =
            colors->background != BACKGROUND_UNKNOWN && cell.color != COLOR_PLAIN;
        cell = can_be_behind ? (Cell){' ', cell.color, 0, cell.color}
                             : (Cell){' ', cell.color, STYLE_REVERSE, COLOR_PLAIN};
    }
    /* On a terminal with eight colours, blue is too dark on black unless it is bold. */
    const bool is_dim = colors->depth == DEPTH_HUES && tint_color(cell.color) == COLOR_HUE_BLUE;
    const bool bold = cell.style & STYLE_BOLD || is_dim;
    const attr_t style = (bold ? A_BOLD : 0) | (cell.style & STYLE_REVERSE ? A_REVERSE : 0);
    if (cell.glyph != GLYPH_COVERED) {
        cchar_t wide;
        setcchar(&wide, (const wchar_t[]){(wchar_t)cell.glyph, 0}, style, colors_pair(colors, cell),
                 NULL);
        mvadd_wch(row, col, &wide);
    }
}

/* Returns whether the cell changed. */
static bool update_cell(Renderer *renderer, int row, int col, Cell cell) {
    Cell *const shown = canvas_cell(&renderer->shown, col, row);
    if (cell_equal(cell, *shown)) {
        return false;
    }
    put_cell(&renderer->colors, row, col, cell);
    *shown = cell;
    return true;
}

static bool update_row(Renderer *renderer, const Canvas *canvas, int row, bool plain) {
    const int cols = renderer->shown.cols;
    const int drawn = row < canvas->rows ? int_min(canvas->cols, cols) : 0;
    const Cell *const wanted = drawn > 0 ? canvas_cell(canvas, 0, row) : NULL;
    const Cell *const shown = canvas_cell(&renderer->shown, 0, row);
    bool changed = false;
    for (int col = 0; col < cols; col++) {
        if (col < drawn && !is_blank(wanted[col])) {
            const Cell cell = showable(renderer, wanted, col, drawn);
            changed =
                update_cell(renderer, row, col, plain ? without_color(cell) : cell) || changed;
        } else if (!is_blank(shown[col])) {
            changed = update_cell(renderer, row, col, BLANK) || changed;
        }
    }
    return changed;
}

static void start_afresh(Renderer *renderer, Text *out) {
    add_capability(out, exit_attribute_mode);
    renderer->attributes.sent = (Attributes){0};
    if (change_scroll_region) {
        /* Limit scrolling to our rows, because the terminal may have more than curses knows. */
        add_capability(out, tiparm(change_scroll_region, 0, renderer->shown.rows - 1));
    }
}

void renderer_render(Renderer *renderer, const Canvas *canvas, Background background, bool plain,
                     Text *out) {
    if (colors_choose(&renderer->colors, background, canvas->needs_shades && !plain)) {
        forget_screen(renderer);
    }
    bool changed = renderer->stale;
    for (int row = 0; row < renderer->shown.rows; row++) {
        changed = update_row(renderer, canvas, row, plain) || changed;
    }
    if (renderer->stale) {
        start_afresh(renderer, out);
    }
    if (changed) {
        refresh();
        empty_spool(renderer);
        if (renderer->traits.ansi && move_standout_mode) {
            attribute_filter_run(&renderer->attributes, &renderer->frame, out);
        } else {
            text_add_bytes(out, renderer->frame.bytes, renderer->frame.length);
        }
        renderer->stale = false;
    }
}
