/* For memfd_create. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): the C library asks for this name */
#define NCURSES_WIDECHAR 1

#include "renderer.h"

#include "ticklab/base/memory.h"

#include <errno.h>
#include <langinfo.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <wchar.h>

#include <curses.h>

struct Renderer {
    SCREEN *curses;
    FILE *spool; /* what curses takes for the terminal */
    RendererTraits traits;
    chtype looks[COLOR_COUNT];
    Canvas shown;
    bool stale; /* the terminal may show anything */
};

typedef struct {
    short of_256, of_8;
    bool bold_of_8;
} Shade;

enum { DEFAULT_SHADE = -1 };

/* Each of the 256-colour shades has a contrast of 3.3 or more against both black and white. Of the
 * eight, blue is too dark on black unless it is bold. */
static const Shade SHADES[COLOR_COUNT] = {
    [COLOR_HUE_RED] = {196, COLOR_RED, false},
    [COLOR_HUE_ORANGE] = {166, COLOR_YELLOW, false},
    [COLOR_HUE_YELLOW] = {136, COLOR_YELLOW, false},
    [COLOR_HUE_GREEN] = {28, COLOR_GREEN, false},
    [COLOR_HUE_CYAN] = {30, COLOR_CYAN, false},
    [COLOR_HUE_BLUE] = {33, COLOR_BLUE, true},
    [COLOR_HUE_MAGENTA] = {164, COLOR_MAGENTA, false},
    [COLOR_HUE_GREY] = {244, DEFAULT_SHADE, false},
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

/* Moves what curses has written to `out`, or drops it if that is NULL. */
static void empty_spool(Renderer *renderer, Text *out) {
    const int fd = fileno(renderer->spool);
    const off_t length = lseek(fd, 0, SEEK_CUR);
    char block[16384];
    for (off_t at = 0; out && at < length; at += (off_t)sizeof block) {
        const size_t rest = (size_t)(length - at);
        const ssize_t got = pread(fd, block, rest < sizeof block ? rest : sizeof block, at);
        text_add_bytes(out, block, got > 0 ? (size_t)got : 0);
    }
    lseek(fd, 0, SEEK_SET);
}

/* The background stays the user's own, which is also the cheapest to send. */
static void choose_looks(Renderer *renderer) {
    if (!has_colors() || start_color() == ERR || COLORS < 8 || use_default_colors() == ERR) {
        return;
    }
    for (int color = COLOR_PLAIN + 1; color < COLOR_COUNT; color++) {
        const Shade *const shade = &SHADES[color];
        const bool rich = COLORS == 256;
        const int number = rich ? shade->of_256 : shade->of_8;
        if (number != DEFAULT_SHADE &&
            init_pair((short)color, (short)number, DEFAULT_SHADE) == OK) {
            renderer->looks[color] =
                (chtype)COLOR_PAIR(color) | (!rich && shade->bold_of_8 ? A_BOLD : 0);
        }
    }
}

static bool start_curses(Renderer *renderer, Diagnostics *diagnostics) {
    renderer->spool = open_spool();
    if (!renderer->spool) {
        return diagnostics_error(diagnostics, NO_PLACE, "cannot make a buffer for the screen: %s",
                                 strerror(errno));
    }
    /* Exported, these go stale at the first resize. use_env(FALSE) would ignore them too, but since
     * ncurses 6.5 it leaves an entry that states no size, such as linux, without one. */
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
    entry_describe(&renderer->traits);
    if (color) {
        choose_looks(renderer);
    }
    typeahead(-1);
    leaveok(stdscr, TRUE);
    idcok(stdscr, FALSE);
    /* Until it has once been ended and resumed, ncurses makes a write of every cursor movement. */
    refresh();
    endwin();
    refresh();
    empty_spool(renderer, NULL);
    return renderer;
}

void renderer_close(Renderer *renderer) {
    if (renderer->curses) {
        delscreen(renderer->curses);
    }
    if (renderer->spool) {
        fclose(renderer->spool);
    }
    text_free(&renderer->traits.notice);
    text_free(&renderer->traits.enter);
    text_free(&renderer->traits.leave);
    FREE_ALL(renderer->shown.cells, renderer);
}

const RendererTraits *renderer_traits(const Renderer *renderer) {
    return &renderer->traits;
}

void renderer_resize(Renderer *renderer, int cols, int rows, bool cropped) {
    const size_t count = (size_t)cols * (size_t)rows;
    renderer->shown =
        (Canvas){memory_resize(renderer->shown.cells, count, sizeof(Cell)), cols, rows};
    for (size_t i = 0; i < count; i++) {
        renderer->shown.cells[i] = BLANK;
    }
    /* A spare column keeps curses from counting on a wrap that will not happen. */
    resize_term(rows, cropped ? cols + 1 : cols);
    erase();
    clearok(curscr, TRUE);
    renderer->stale = true;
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
    /* Where the C library disagrees about a width, the rest of the row would slip. */
    if (!renderer->traits.unicode || character_is_control(glyph) ||
        wcwidth((wchar_t)glyph) != width) {
        cell.glyph = covered ? ' ' : '?';
    }
    return cell;
}

/* Bold costs as many bytes as a colour. Reverse stays, because it is what marks a choice. */
static Cell plainly(Cell cell) {
    return (Cell){.glyph = cell.glyph, .style = cell.style & STYLE_REVERSE};
}

static bool is_blank(Cell cell) {
    return cell.glyph == ' ' && !(cell.style & STYLE_REVERSE);
}

static bool same_cell(Cell a, Cell b) {
    return a.glyph == b.glyph && a.color == b.color && a.style == b.style;
}

static chtype look_of(const Renderer *renderer, Cell cell) {
    return renderer->looks[cell.color < COLOR_COUNT ? cell.color : COLOR_PLAIN] |
           (cell.style & STYLE_BOLD ? A_BOLD : 0) | (cell.style & STYLE_REVERSE ? A_REVERSE : 0);
}

static void put_glyph(int row, int col, uint32_t glyph, chtype look) {
    if (glyph > '~') {
        const wchar_t text[] = {(wchar_t)glyph, 0};
        cchar_t wide;
        setcchar(&wide, text, look & ~A_COLOR, (short)PAIR_NUMBER((int)(look & A_COLOR)), NULL);
        mvadd_wch(row, col, &wide);
    } else if (glyph != GLYPH_COVERED) {
        mvaddch(row, col, glyph | look);
    }
}

/* Returns whether the cell changed. */
static bool update_cell(Renderer *renderer, int row, int col, Cell cell) {
    Cell *const shown = &renderer->shown.cells[(ptrdiff_t)row * renderer->shown.cols + col];
    if (same_cell(cell, *shown)) {
        return false;
    }
    put_glyph(row, col, cell.glyph, look_of(renderer, cell));
    *shown = cell;
    return true;
}

static bool update_row(Renderer *renderer, const Canvas *canvas, int row, bool plain) {
    const int cols = renderer->shown.cols;
    const int fitting = canvas->cols < cols ? canvas->cols : cols;
    const int drawn = row < canvas->rows ? fitting : 0;
    const Cell *const wanted = drawn > 0 ? &canvas->cells[(ptrdiff_t)row * canvas->cols] : NULL;
    const Cell *const shown = &renderer->shown.cells[(ptrdiff_t)row * cols];
    bool changed = false;
    for (int col = 0; col < cols; col++) {
        if (col < drawn && !is_blank(wanted[col])) {
            const Cell cell = showable(renderer, wanted, col, drawn);
            changed = update_cell(renderer, row, col, plain ? plainly(cell) : cell) || changed;
        } else if (!is_blank(shown[col])) {
            changed = update_cell(renderer, row, col, BLANK) || changed;
        }
    }
    return changed;
}

void renderer_render(Renderer *renderer, const Canvas *canvas, bool plain, Text *out) {
    bool changed = renderer->stale;
    for (int row = 0; row < renderer->shown.rows; row++) {
        changed = update_row(renderer, canvas, row, plain) || changed;
    }
    if (renderer->stale) {
        /* Curses scrolls at what it takes for the last row, and the terminal may have more. */
        entry_add_scroll_region(out, renderer->shown.rows);
    }
    if (changed) {
        refresh();
        empty_spool(renderer, out);
        renderer->stale = false;
    }
}
