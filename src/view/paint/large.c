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
    {'G', {" ###",  "#   ",  "# ##",  "#  #",  " ###"}},
    {'H', {"# #",   "# #",   "###",   "# #",   "# #"}},
    {'I', {"#",     "#",     "#",     "#",     "#"}},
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

/* A cell is twice as tall as it is wide, so a dot of two columns is square. */
bool large_write(Canvas *canvas, Rect rect, const char *text, Cell pixel) {
    static const Spacing spacings[] = {{2, 2}, {2, 1}, {1, 1}};
    for (size_t i = 0; i < COUNT_OF(spacings) && rect.rows >= LARGE_ROWS; i++) {
        const int spare = rect.cols - width_of(text, spacings[i]);
        for (int row = 0; row < LARGE_ROWS && spare >= 0; row++) {
            write_row(canvas_cell(canvas, rect.col + spare / 2,
                                  rect.row + (rect.rows - LARGE_ROWS) / 2 + row),
                      text, row, spacings[i], pixel);
        }
        if (spare >= 0) {
            return true;
        }
    }
    return false;
}
