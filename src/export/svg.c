#include "svg.h"

#include <inttypes.h>

void svg_add_character(Text *out, uint32_t code) {
    const bool is_forbidden = character_is_control(code) || code == 0xfffe || code == 0xffff;
    const char *const entity = code == '<' ? "&lt;" : code == '>' ? "&gt;" : "&amp;";
    if (code == '<' || code == '>' || code == '&') {
        text_add(out, entity);
    } else {
        text_add_character(out, is_forbidden ? '?' : code);
    }
}

void svg_add_text(Text *out, const char *text) {
    while (*text) {
        svg_add_character(out, utf8_next(&text));
    }
}

/* At this size the usual monospace fonts advance by one unit. The others are spaced out to it. */
void svg_begin(Text *out, int cols, int rows, Theme theme) {
    const int width = cols + 2;
    const int height = 2 * rows + 2;
    text_format(out,
                "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
                "viewBox=\"-1 -1 %d %d\" role=\"img\" xml:space=\"preserve\" "
                "font-family=\"'DejaVu Sans Mono',Menlo,Consolas,monospace\" font-size=\"1.66\" "
                "text-anchor=\"middle\" text-rendering=\"geometricPrecision\">\n<title>",
                width * FIGURE_CELL_PIXELS, height * FIGURE_CELL_PIXELS, width, height);
    svg_add_text(out, theme.title);
    text_format(out,
                "</title>\n<style>text{white-space:pre;font-variant-ligatures:none;"
                "unicode-bidi:bidi-override}.b{font-weight:bold}.r{shape-rendering:crispEdges}"
                ".d{stroke-width:3;stroke-linecap:round}</style>\n"
                "<rect x=\"-1\" y=\"-1\" width=\"%d\" height=\"%d\" rx=\".6\" fill=\"#%06" PRIx32
                "\"/>\n",
                width, height, theme_paper(theme));
}

void svg_end(Text *out) {
    text_add(out, "</svg>\n");
}
