/* Aligns the cells of tables, and wraps paragraphs. */
#include "ticklab/text/layout.h"

enum { LINE_COLS = 79, LABEL_COLS = 12 };

static void add_cell(Table *table, const char *text, bool is_left) {
    ARRAY_EXTEND(table->widths, table->column + 1);
    const int width = text_width(text);
    int *const widest = &table->widths.items[table->column++];
    *widest = width > *widest ? width : *widest;
    if (table->out) {
        text_format(table->out, "  %*s", is_left ? 0 : *widest - width, "");
        text_add_printable(table->out, text);
        text_format(table->out, "%*s", is_left ? *widest - width : 0, "");
    }
}

void table_add(Table *table, const char *format, ...) {
    Text cell = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vformat(&cell, format, arguments);
    va_end(arguments);
    add_cell(table, text_string(&cell), false);
    text_free(&cell);
}

void table_add_left(Table *table, const char *text) {
    add_cell(table, text, true);
}

void table_end_row(Table *table, const char *remark) {
    table->column = 0;
    if (table->out) {
        text_format(table->out, "%s%s\n", *remark ? "  " : "", remark);
    }
}

void table_free(Table *table) {
    free(table->widths.items);
}

void layout_add_label(Text *out, const char *margin, const char *label) {
    text_format(out, "%s  %-*s", margin, LABEL_COLS - 2, label);
}

void layout_add_paragraph(Text *out, const char *margin, const char *label, const char *text) {
    for (; *text; label = "") {
        size_t length = strlen(text);
        if (length > LINE_COLS - LABEL_COLS) {
            length = LINE_COLS - LABEL_COLS;
            while (length > 0 && text[length] != ' ') {
                length--;
            }
            length = length > 0 ? length : strcspn(text, " ");
        }
        layout_add_label(out, margin, label);
        text_format(out, "%.*s\n", (int)length, text);
        text += length + (text[length] == ' ');
    }
}
