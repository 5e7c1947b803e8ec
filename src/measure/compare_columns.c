#include "compare_columns.h"

#include <ctype.h>
#include <string.h>

#include "ticklab/text/spelling.h"

/* What other programs call the same things. */
static const struct {
    const char *name, *others[5];
} SYNONYMS[] = {
    {"x", {"posx", "xpos", "positionx", "xposition"}},
    {"y", {"posy", "ypos", "positiony", "yposition"}},
    {"vx", {"velx", "xvel", "velocityx", "xvelocity", "speedx"}},
    {"vy", {"vely", "yvel", "velocityy", "yvelocity", "speedy"}},
    {"angle", {"rotation", "rot", "theta", "orientation"}},
    {"spin", {"omega", "angularvelocity", "angvel"}},
    {"steps", {"ticks", "updates", "substeps", "stepcount", "tickcount"}},
    {"delta", {"dt", "deltatime", "frametime"}},
    {"alpha", {"alfa", "blend", "interpolation"}},
    {"camera_x", {"camx"}},
    {"camera_y", {"camy"}},
};

/* Other things, whose names only look like those of a log's columns. */
static const char *const UNRELATED[] = {"z", "vz", "ax", "ay", "az", "fx", "fy", "fz", "id"};

static bool format_has(const LogFormat *format, const char *heading) {
    for (int i = 0; i < format->value_count; i++) {
        if (csv_heading_is(heading, format->values[i])) {
            return true;
        }
    }
    return csv_heading_is(heading, format->counter) || csv_heading_is(heading, "lane") ||
           (format->has_body && csv_heading_is(heading, "body"));
}

bool columns_want(const char *heading) {
    LogKind kind = 0;
    while (kind < LOG_KIND_COUNT && !format_has(log_format(kind), heading)) {
        kind++;
    }
    return kind < LOG_KIND_COUNT;
}

/* The first kind that has the most of the file's columns. */
static LogKind kind_of(const Csv *csv) {
    LogKind best = 0;
    int best_count = 0;
    for (LogKind kind = 0; kind < LOG_KIND_COUNT; kind++) {
        int count = 0;
        for (int column = 0; column < csv_column_count(csv); column++) {
            count += format_has(log_format(kind), csv_heading(csv, column));
        }
        if (count > best_count) {
            best = kind;
            best_count = count;
        }
    }
    return best;
}

static bool is_synonym(const char *heading, const char *name) {
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(SYNONYMS); i++) {
        for (size_t j = 0; j < COUNT_OF(SYNONYMS[i].others) && SYNONYMS[i].others[j]; j++) {
            found = found || (strcmp(SYNONYMS[i].name, name) == 0 &&
                              csv_heading_is(heading, SYNONYMS[i].others[j]));
        }
    }
    return found;
}

static size_t word_length(const char *text) {
    const size_t most = strcspn(text, " _.-:/");
    size_t length = most > 0;
    while (length < most &&
           !(isupper(first_byte(text + length)) && islower(first_byte(text + length - 1)))) {
        length++;
    }
    return length;
}

/* As `y` is in ball_y and ballY, and not in energy. */
static bool has_word(const char *heading, const char *name) {
    bool found = false;
    Text word = {0};
    for (const char *at = heading; *at && !found;) {
        const size_t length = word_length(at);
        text_clear(&word);
        text_add_bytes(&word, at, length);
        found = text_same_word(text_string(&word), name) || is_synonym(text_string(&word), name);
        at += length > 0 ? length : 1;
    }
    text_free(&word);
    return found;
}

/* Two slips make another word of a short one: `type` is no misspelt `time`. */
static bool is_misspelling(const char *heading, const char *name) {
    Advice advice = {.word = heading};
    advice_offer(&advice, name);
    return advice.best && advice.distance <= 1 + strlen(heading) / 6;
}

/* The column that the file lacks and that an unknown heading seems to mean, or NULL. */
static const char *meaning_of(Csv *csv, const LogFormat *format, const char *heading) {
    for (size_t i = 0; i < COUNT_OF(UNRELATED); i++) {
        if (csv_heading_is(heading, UNRELATED[i])) {
            return NULL;
        }
    }
    for (int i = 0; i <= format->value_count; i++) {
        const char *const name = i < format->value_count ? format->values[i] : format->counter;
        /* Many things are times, and the counter already says which row is which. */
        const bool is_clock = i == 0;
        if (csv_column(csv, name) == CSV_NO_COLUMN &&
            (is_synonym(heading, name) || (!is_clock && has_word(heading, name)) ||
             is_misspelling(heading, name))) {
            return name;
        }
    }
    return NULL;
}

/* Returns how many there are. */
static int report_unknown_columns(Csv *csv, const LogFormat *format) {
    int count = 0;
    for (int column = 0; column < csv_column_count(csv) && !csv->failed; column++) {
        const char *const heading = csv_heading(csv, column);
        if (!*heading || format_has(format, heading)) {
            continue;
        }
        const char *const meant = meaning_of(csv, format, heading);
        if (meant) {
            csv_error(csv,
                      "a %s has no column '%.60s'; did you mean '%s'? If not, take the column out",
                      format->title, heading, meant);
        } else {
            diagnostics_warning(
                csv->diagnostics, (Place){csv->lines.source.name, .line = csv->header_line},
                "a %s has no column '%.60s', so it is not compared", format->title, heading);
        }
        count++;
    }
    return count;
}

static void locate(Columns *columns, Csv *csv) {
    columns->kind = kind_of(csv);
    const LogFormat *const format = log_format(columns->kind);
    columns->lane = csv_column(csv, "lane");
    columns->counter = csv_column(csv, format->counter);
    columns->body = format->has_body ? csv_column(csv, "body") : CSV_NO_COLUMN;
    for (int i = 0; i < LOG_MAX_VALUES; i++) {
        /* Whether a frame reached a terminal is up to the link, not to the loop. */
        const bool counts = i < format->value_count && strcmp(format->values[i], "presented") != 0;
        columns->values[i] = counts ? csv_column(csv, format->values[i]) : CSV_NO_COLUMN;
    }
}

static bool has_value_from(const Columns *columns, int first) {
    while (first < LOG_MAX_VALUES && columns->values[first] == CSV_NO_COLUMN) {
        first++;
    }
    return first < LOG_MAX_VALUES;
}

bool columns_find(Columns *columns, Csv *csv, int lane_count) {
    if (csv->header_line == 0) {
        return !csv->failed && csv_error(csv, "there is no header that names a log's columns, such "
                                              "as tick,body,x,y or frame,steps,alpha");
    }
    locate(columns, csv);
    const LogFormat *const format = log_format(columns->kind);
    /* The first value is the clock, which is not what a file with other columns is about. */
    const int first_telling = report_unknown_columns(csv, format) > 0 ? 1 : 0;
    if (!csv->failed && !has_value_from(columns, first_telling)) {
        csv_error(csv, "there is no column to compare, such as a %s's %s or %s", format->title,
                  format->values[1], format->values[2]);
    }
    if (!csv->failed && columns->lane == CSV_NO_COLUMN && lane_count > 1) {
        csv_error(csv,
                  "there is no column 'lane', but the run has %d lanes; add it, or run one lane "
                  "with --lane",
                  lane_count);
    }
    return !csv->failed;
}
