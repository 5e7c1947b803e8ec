/* Lays out reports for people: aligned tables, and paragraphs with a label. */
#ifndef TICKLAB_TEXT_LAYOUT_H
#define TICKLAB_TEXT_LAYOUT_H

#include "ticklab/base/text.h"

/* Add a table's rows twice: first with `out` NULL to measure the columns, and then to write them.
 * Start with all zeros. */
typedef struct {
    Text *out;
    ARRAY_OF(int) widths;
    size_t column;
} Table;

/* These add a cell that is aligned to the right, or to the left. Its text is made printable. */
void table_add(Table *table, const char *format, ...) PRINTF_LIKE(2);
void table_add_left(Table *table, const char *text);
/* The remark, which may be empty, follows the last cell. */
void table_end_row(Table *table, const char *remark);
void table_free(Table *table);

/* Starts a line with `margin`, and then an indented label in a column of its own. */
void layout_add_label(Text *out, const char *margin, const char *label);
/* Wraps the text at spaces. Only the first line has the label. */
void layout_add_paragraph(Text *out, const char *margin, const char *label, const char *text);

#endif
