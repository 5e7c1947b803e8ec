/* Draws a lane's rules and variables, and marks how the rules differ from those of other lanes. */
#include <string.h>

#include "ticklab/scene/engine.h"
#include "ticklab/sim/lesson.h"
#include "view/parts.h"

/* Later lines would take too many pages, and comparing them would be slow. */
enum { MOST_LINES_LISTED = 120 };

/* The lines stand under headings: one for each Callback, and then one for each function. */
enum { FIRST_FUNCTION = EACH_FRAME + 1 };

typedef struct {
    const char *text;
    int depth;
    int section;
    unsigned lanes; /* bit n is set if lane n runs it */
} ListedLine;

/* The lines of all lanes, in the order of their sections. */
typedef struct {
    const Scene *scene;
    ListedLine lines[MOST_LINES_LISTED];
    size_t count;
} CodeListing;

typedef struct {
    bool differs;     /* another lane lacks the line */
    bool in_callback; /* the most similar line of that lane runs in the other callback */
    size_t from, to;  /* the bytes of its text that differ from that line's */
} LineDiff;

static void add_code(CodeListing *listing, const Code *code, int section, unsigned lanes) {
    const bool starts_below = *code->text == '\0' || *code->text == '#';
    if (*code->text && listing->count < MOST_LINES_LISTED) {
        listing->lines[listing->count++] = (ListedLine){code->text, 0, section, lanes};
    }
    for (int32_t i = 0; i < code->line_count && listing->count < MOST_LINES_LISTED; i++) {
        listing->lines[listing->count++] =
            (ListedLine){code->lines[i].text, code->lines[i].depth - starts_below, section, lanes};
    }
}

static CodeListing list_code(const Scene *scene) {
    const Logic *const logic = &scene->logic;
    CodeListing listing = {.scene = scene};
    for (Callback callback = EACH_TICK; callback <= EACH_FRAME; callback++) {
        for (size_t i = 0; i < logic->rules.count && i < MOST_LINES_LISTED; i++) {
            const Rule *const rule = &logic->rules.items[i];
            if (rule->callback == callback) {
                add_code(&listing, &rule->code, (int)callback,
                         rule->lane == EVERY_LANE ? ~0U : 1U << rule->lane);
            }
        }
    }
    for (size_t i = 0; i < logic->functions.count && i < MOST_LINES_LISTED; i++) {
        const Function *const function = &logic->functions.items[i];
        add_code(&listing, &function->code, FIRST_FUNCTION + (int)i, function->lanes);
    }
    return listing;
}

static bool runs_in(const ListedLine *line, int lane) {
    return line->lanes >> lane & 1;
}

/* How a line differs from what the other lanes run. */

static size_t length_without_comment(const char *text) {
    size_t length = strcspn(text, "#");
    while (length > 0 && text[length - 1] == ' ') {
        length--;
    }
    return length;
}

/* Finds what is left of the line's text without the prefix and suffix that the other shares. */
static LineDiff compare(const ListedLine *line, const ListedLine *other) {
    const char *const a = line->text;
    const char *const b = other->text;
    size_t from = 0;
    size_t to = length_without_comment(a);
    size_t other_to = length_without_comment(b);
    while (from < to && from < other_to && a[from] == b[from]) {
        from++;
    }
    while (to > from && other_to > from && a[to - 1] == b[other_to - 1]) {
        to--;
        other_to--;
    }
    const bool in_text = to > from || other_to > from;
    const bool in_callback =
        int_min(line->section, FIRST_FUNCTION) != int_min(other->section, FIRST_FUNCTION);
    return (LineDiff){in_text || in_callback, in_callback, in_text ? from : 0, in_text ? to : 0};
}

static bool lane_has(const CodeListing *listing, int lane, const ListedLine *line) {
    bool found = runs_in(line, lane);
    for (size_t i = 0; i < listing->count && !found; i++) {
        const ListedLine *const other = &listing->lines[i];
        found = other->lanes != ~0U && runs_in(other, lane) && !compare(line, other).differs;
    }
    return found;
}

static LineDiff widened_to_words(LineDiff difference, const char *text) {
    if (difference.to == 0 && difference.from == 0) {
        return difference;
    }
    while (difference.from > 0 && text[difference.from - 1] != ' ') {
        difference.from--;
    }
    difference.to += strcspn(text + difference.to, " ;");
    return difference;
}

static LineDiff difference_of(const CodeListing *listing, const ListedLine *line) {
    LineDiff least = {true, .to = length_without_comment(line->text)};
    unsigned lacking = 0;
    for (int lane = 0; lane < listing->scene->lane_count; lane++) {
        lacking |= (unsigned)!lane_has(listing, lane, line) << lane;
    }
    if (lacking == 0) {
        return (LineDiff){0};
    }
    for (size_t i = 0; i < listing->count; i++) {
        const ListedLine *const other = &listing->lines[i];
        if (other->lanes & lacking && !(other->lanes & line->lanes)) {
            const LineDiff difference = compare(line, other);
            least = difference.to - difference.from < least.to - least.from ? difference : least;
        }
    }
    return widened_to_words(least, line->text);
}

/* The listing. */

enum {
    GUTTER = 3,
    BLOCK_INDENT = 4,
    WRAP_INDENT = 2,
    MOST_INDENT = 16,
    MOST_ROWS = 600,
    VALUE_COLS = 7,
    MOST_VARIABLES_LISTED = 60
};

#define INK_MARKED ink_reversed(INK_NOTICE)

/* Where a row of that width ends: after a statement if it can, or else after a word. */
static const char *end_of_row(const char *text, int cols) {
    const char *const end = wrapped_row_end(text, cols);
    for (const char *at = end; *end && at > text; at--) {
        if (*at == ' ' && strchr(";:", at[-1])) {
            return at;
        }
    }
    return end;
}

static int indent_of(const ListedLine *line) {
    return GUTTER + int_min(line->depth * BLOCK_INDENT, MOST_INDENT);
}

static void write_line(RowWriter *writer, const ListedLine *line, LineDiff difference) {
    const char *const text = line->text;
    const size_t comment = strcspn(text, "#");
    for (const char *at = text; *at && writer->row <= writer->rect.rows; at += strspn(at, " ")) {
        const int indent = indent_of(line) + (at > text) * WRAP_INDENT;
        const char *const end = end_of_row(at, writer->rect.cols - indent);
        Pen pen = next_row(writer);
        pen_write(&pen, INK_NOTICE, difference.differs && at == text ? " >" : "");
        pen_fill_to(&pen, INK_PLAIN, ' ', writer->rect.col + indent);
        while (at < end) {
            const size_t byte = (size_t)(at - text);
            const bool is_marked = byte >= difference.from && byte < difference.to;
            pen_put(&pen,
                    byte >= comment ? INK_FAINT
                    : is_marked     ? INK_MARKED
                                    : INK_CODE,
                    utf8_next(&at));
        }
    }
}

static void write_heading(RowWriter *writer, const Lane *lane, int section, bool is_marked) {
    const EngineWords *const words = &engine_info(lane->loop.def.engine)->words;
    Pen pen = next_row(writer);
    if (section >= FIRST_FUNCTION) {
        pen_format(&pen, INK_KEY, " def %s:",
                   lane->scene->logic.functions.items[section - FIRST_FUNCTION].signature);
        return;
    }
    pen_write(&pen, INK_KEY, " each ");
    pen_write(&pen, is_marked ? INK_MARKED : INK_KEY, section == EACH_TICK ? "tick" : "frame");
    pen_write(&pen, INK_KEY, ":");
    if (words->tick) {
        pen_format(&pen, INK_FAINT, " %s", section == EACH_TICK ? words->tick : words->frame);
    }
}

typedef enum { ALL_UNMARKED, ALL_MARKED, ONLY_DIFFERING } Marking;

/* Unmarked, it skips the slow comparison of lanes. */
static void write_rules(RowWriter *writer, const Lane *lane, Marking marking) {
    const CodeListing listing = list_code(lane->scene);
    LineDiff differences[MOST_LINES_LISTED];
    bool has_moved[FIRST_FUNCTION] = {false};
    for (size_t i = 0; i < listing.count; i++) {
        const ListedLine *const line = &listing.lines[i];
        differences[i] = runs_in(line, lane->index) && marking != ALL_UNMARKED
                             ? difference_of(&listing, line)
                             : (LineDiff){0};
        if (line->section < FIRST_FUNCTION) {
            has_moved[line->section] |= differences[i].in_callback;
        }
    }
    int section = -1;
    for (size_t i = 0; i < listing.count; i++) {
        const ListedLine *const line = &listing.lines[i];
        if (marking == ONLY_DIFFERING ? !differences[i].differs : !runs_in(line, lane->index)) {
            continue;
        }
        if (line->section != section) {
            section = line->section;
            write_heading(writer, lane, section, section < FIRST_FUNCTION && has_moved[section]);
        }
        write_line(writer, line, differences[i]);
    }
}

/* Each variable has a fixed width, so that a changing number does not move those after it. */
static void write_variables(RowWriter *writer, const Lane *lane) {
    const Logic *const logic = &lane->scene->logic;
    Pen pen = {0};
    int room = 0;
    for (uint32_t i = 0; i < logic->variables.count && i < MOST_VARIABLES_LISTED; i++) {
        const NameText name = names_text(logic->variable_names, (BodyName){i + 1, 0});
        const double value = world_variables(lane->state.world)[i];
        const int width = text_width(name.text) + VALUE_COLS + 2;
        if (width > room) {
            pen = next_row(writer);
            room = writer->rect.cols;
        }
        room -= width;
        pen_format(&pen, INK_FAINT, " %s ", name.text);
        pen_format(&pen, INK_STRONG, "%-*s", VALUE_COLS,
                   number_rounded(value, value == floor(value) ? 0
                                         : fabs(value) < 100   ? 3
                                                               : 1)
                       .text);
    }
}

int rules_listing_cols(const Lane *lane) {
    const CodeListing listing = list_code(lane->scene);
    int cols = LEAST_CODE_COLS;
    for (const ListedLine *line = listing.lines; line < listing.lines + listing.count; line++) {
        if (runs_in(line, lane->index)) {
            cols = int_max(cols, indent_of(line) + text_width(line->text) + 1);
        }
    }
    return cols;
}

static int rows_of_rules(const Lane *lane, int cols) {
    RowWriter writer = {NULL, {.cols = cols, .rows = MOST_ROWS}, 0};
    write_rules(&writer, lane, ALL_UNMARKED);
    return writer.row;
}

static int rows_of_variables(const Lane *lane, int cols) {
    RowWriter writer = {NULL, {.cols = cols}, 0};
    write_variables(&writer, lane);
    return writer.row;
}

int rules_listing_rows(const Lane *lane, int cols) {
    return rows_of_rules(lane, cols) + rows_of_variables(lane, cols);
}

/* Where not all fits, the variables keep a place at the bottom. */
static Rect take_variables(Rect *rect, const Lane *lane) {
    return rect_take_bottom(rect, int_min(rows_of_variables(lane, rect->cols), rect->rows / 3));
}

/* Pages have a row at the top for their number. */
int rules_listing_pages(const Lane *lane, Rect rect) {
    if (rules_listing_rows(lane, rect.cols) <= rect.rows) {
        return 1;
    }
    take_variables(&rect, lane);
    return rect.rows < 2 ? 1 : (rows_of_rules(lane, rect.cols) - 1) / (rect.rows - 1) + 1;
}

static void draw_page(Canvas *canvas, Rect rect, const Lane *lane, int wanted, Marking marking) {
    const int pages = rules_listing_pages(lane, rect);
    const int page = int_min(wanted, pages - 1);
    write_variables(&(RowWriter){canvas, take_variables(&rect, lane), 0}, lane);
    Pen heading = pen_at(canvas, rect_take_top(&rect, 1), 0);
    pen_format(&heading, INK_FAINT, " page %d of %d; ", page + 1, pages);
    pen_write(&heading, INK_KEY, "C");
    pen_write(&heading, INK_FAINT, page + 1 < pages ? " for the next" : " hides the code");
    write_rules(&(RowWriter){canvas, rect, -page * rect.rows}, lane, marking);
}

static void draw_abridged(Canvas *canvas, Rect rect, const Lane *lane, Marking marking) {
    write_variables(&(RowWriter){canvas, take_variables(&rect, lane), 0}, lane);
    RowWriter writer = {canvas, rect, 0};
    if (marking == ALL_MARKED) {
        write_rules(&writer, lane, ONLY_DIFFERING);
    }
    if (writer.row == 0) {
        write_rules(&writer, lane, marking);
    }
    Pen heading = pen_at(canvas, rect, 0);
    pen_write_right(&heading, INK_FAINT, " twice for more ");
    pen_write_right(&heading, INK_KEY, " C");
}

/* While a lesson's question is open, a mark would point at the answer. */
void rules_listing_draw(const Screen *screen, const Lane *lane, Rect rect) {
    const Marking marking = lesson_hides_verdict(screen->sim) ? ALL_UNMARKED : ALL_MARKED;
    if (rules_listing_rows(lane, rect.cols) <= rect.rows) {
        RowWriter writer = {screen->canvas, rect, 0};
        write_rules(&writer, lane, marking);
        write_variables(&writer, lane);
    } else if (screen->view->code == CODE_RULES_LARGE) {
        draw_page(screen->canvas, rect, lane, screen->view->code_page, marking);
    } else {
        draw_abridged(screen->canvas, rect, lane, marking);
    }
}

/* Single lines, for the fix of a lesson and for below the loops. */

/* Whether `lane` runs the line, and one of the `others` does not. Bit n stands for lane n. */
static bool is_own_line(const CodeListing *listing, const ListedLine *line, int lane,
                        unsigned others) {
    bool is_own = false;
    for (int other = 0; other < listing->scene->lane_count && runs_in(line, lane); other++) {
        is_own = is_own || (others >> other & 1 && !lane_has(listing, other, line));
    }
    return is_own;
}

/* With a `sign` of 0, the lines are marked as those of a listing, and not of a fix. */
static void write_own_lines(RowWriter *writer, const Scene *scene, int lane, unsigned others,
                            char sign) {
    static const char *const headings[] = {
        [EACH_TICK] = "each tick: ", [EACH_FRAME] = "each frame: "};
    const CodeListing listing = list_code(scene);
    Text text = {0};
    for (const ListedLine *line = listing.lines; line < listing.lines + listing.count; line++) {
        if (!is_own_line(&listing, line, lane, others)) {
            continue;
        }
        const bool has_heading = line->section < FIRST_FUNCTION && line->depth == 0;
        text_clear(&text);
        text_format(&text, "%s%s%s", sign ? "" : "* ", has_heading ? headings[line->section] : "",
                    line->text);
        if (sign) {
            fix_write_line(writer, sign, line->depth, text_string(&text));
        } else {
            write_paragraph(writer, INK_NOTICE, text_string(&text));
        }
    }
    text_free(&text);
}

void rules_write_fix(RowWriter *writer, const Scene *scene, int wrong, int right) {
    write_own_lines(writer, scene, wrong, 1U << right, '-');
    write_own_lines(writer, scene, right, 1U << wrong, '+');
}

void rules_write_differing(RowWriter *writer, const Scene *scene, int lane) {
    write_own_lines(writer, scene, lane, ~0U, 0);
}

bool rules_differ(const Scene *scene, int lane, int other) {
    const CodeListing listing = list_code(scene);
    for (const ListedLine *line = listing.lines; line < listing.lines + listing.count; line++) {
        if (is_own_line(&listing, line, lane, 1U << other) ||
            is_own_line(&listing, line, other, 1U << lane)) {
            return true;
        }
    }
    return false;
}
