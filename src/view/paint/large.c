/* The font of the large characters. */
#include "large.h"

#include <string.h>

typedef struct {
    char character;
    const char *rows[LARGE_ROWS];
} Letter;

/* clang-format off */
static const Letter FONT[] = {
    {' ', {" ",     " ",     " ",     " ",     " "}},
    {'0', {"###",   "# #",   "# #",   "# #",   "###"}},
    {'1', {" # ",   "## ",   " # ",   " # ",   "###"}},
    {'2', {"###",   "  #",   "###",   "#  ",   "###"}},
    {'3', {"###",   "  #",   "###",   "  #",   "###"}},
    {'4', {"# #",   "# #",   "###",   "  #",   "  #"}},
    {'5', {"###",   "#  ",   "###",   "  #",   "###"}},
    {'6', {"###",   "#  ",   "###",   "# #",   "###"}},
    {'7', {"###",   "  #",   "  #",   "  #",   "  #"}},
    {'8', {"###",   "# #",   "###",   "# #",   "###"}},
    {'9', {"###",   "# #",   "###",   "  #",   "###"}},
    {'-', {"  ",    "  ",    "##",    "  ",    "  "}},
    {'+', {"   ",   " # ",   "###",   " # ",   "   "}},
    {'.', {" ",     " ",     " ",     " ",     "#"}},
    {'e', {"###",   "#  ",   "## ",   "#  ",   "###"}},
    {'A', {" ## ",  "#  #",  "####",  "#  #",  "#  #"}},
    {'E', {"###",   "#  ",   "## ",   "#  ",   "###"}},
    {'G', {" ###",  "#   ",  "# ##",  "#  #",  " ###"}},
    {'H', {"# #",   "# #",   "###",   "# #",   "# #"}},
    {'I', {"#",     "#",     "#",     "#",     "#"}},
    {'L', {"#  ",   "#  ",   "#  ",   "#  ",   "###"}},
    {'N', {"#  #",  "## #",  "# ##",  "#  #",  "#  #"}},
    {'O', {" ## ",  "#  #",  "#  #",  "#  #",  " ## "}},
    {'R', {"## ",   "# #",   "## ",   "# #",   "# #"}},
    {'S', {" ##",   "#  ",   " # ",   "  #",   "## "}},
    {'T', {"###",   " # ",   " # ",   " # ",   " # "}},
    {'W', {"#   #", "#   #", "# # #", "## ##", "#   #"}},
};
/* clang-format on */

static const Letter *letter_for(char character) {
    const Letter *letter = FONT + COUNT_OF(FONT) - 1;
    while (letter > FONT && letter->character != character) {
        letter--;
    }
    return letter;
}

/* The columns of one dot, and of the gap between two characters. */
typedef struct {
    int dot, gap;
} Spacing;

static int width_of(const char *text, Spacing spacing) {
    int cols = -spacing.gap;
    for (const char *at = text; *at; at++) {
        cols += spacing.dot * (int)strlen(letter_for(*at)->rows[0]) + spacing.gap;
    }
    return cols;
}

static void write_row(Cell *cell, const char *text, int row, Spacing spacing, Cell pixel) {
    for (const char *at = text; *at; at++) {
        for (const char *dot = letter_for(*at)->rows[row]; *dot; dot++) {
            for (int i = 0; i < spacing.dot; i++, cell++) {
                *cell = *dot == ' ' ? *cell : pixel;
            }
        }
        cell += at[1] ? spacing.gap : 0;
    }
}

/* The widest that fits, or NULL. A cell is twice as tall as it is wide, so a dot of two columns is
 * square. */
static const Spacing *spacing_for(Rect rect, const char *text) {
    static const Spacing spacings[] = {{2, 2}, {2, 1}, {1, 1}};
    for (size_t i = 0; i < COUNT_OF(spacings) && rect.rows >= LARGE_ROWS; i++) {
        if (width_of(text, spacings[i]) <= rect.cols) {
            return &spacings[i];
        }
    }
    return NULL;
}

bool large_fits(Rect rect, const char *text) {
    return spacing_for(rect, text) != NULL;
}

void large_write(Canvas *canvas, Rect rect, const char *text, Cell pixel) {
    const Spacing *const spacing = spacing_for(rect, text);
    for (int row = 0; spacing && row < LARGE_ROWS; row++) {
        const int col = rect.col + (rect.cols - width_of(text, *spacing)) / 2;
        write_row(canvas_cell(canvas, col, rect.row + (rect.rows - LARGE_ROWS) / 2 + row), text,
                  row, *spacing, pixel);
    }
}
