/* For memfd_create. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): the C library asks for this name */
#define NCURSES_WIDECHAR 1

#include "renderer.h"

#include "colors.h"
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
    Colors colors;
    Canvas shown;
    bool stale; /* the terminal may show anything */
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
    colors_start(&renderer->colors, color);
    renderer->traits.depth = renderer->colors.depth;
    entry_describe(&renderer->traits);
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
    return cell.glyph == ' ' && !(cell.style & STYLE_REVERSE) && cell.back == COLOR_PLAIN;
}

static bool same_cell(Cell a, Cell b) {
    return a.glyph == b.glyph && a.color == b.color && a.style == b.style && a.back == b.back;
}

static void put_cell(Colors *colors, int row, int col, Cell cell) {
    /* A space on that colour takes a third of the bytes, and no font leaves seams in it. */
    if (cell.glyph == GLYPH_FULL_BLOCK) {
        const bool can_be_behind =
            colors->background != BACKGROUND_UNKNOWN && cell.color != COLOR_PLAIN;
        cell = can_be_behind ? (Cell){' ', cell.color, 0, cell.color}
                             : (Cell){' ', cell.color, STYLE_REVERSE, COLOR_PLAIN};
    }
    const bool bold = cell.style & STYLE_BOLD || colors_need_bold(colors, cell);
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
    Cell *const shown = &renderer->shown.cells[(ptrdiff_t)row * renderer->shown.cols + col];
    if (same_cell(cell, *shown)) {
        return false;
    }
    put_cell(&renderer->colors, row, col, cell);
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
        /* Curses scrolls at what it takes for the last row, and the terminal may have more. */
        entry_add_scroll_region(out, renderer->shown.rows);
    }
    if (changed) {
        refresh();
        empty_spool(renderer, out);
        renderer->stale = false;
    }
}
