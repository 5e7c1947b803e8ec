/* --mark: grades each program, and writes the results as one loop's report, a class's table, JSON
 * or CSV. --reports also puts each loop's report in a file. */
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "app/run.h"
#include "jobs.h"
#include "ticklab/base/pack.h"
#include "ticklab/grade/grade.h"
#include "ticklab/text/csv.h"
#include "ticklab/text/json.h"
#include "ticklab/text/layout.h"
#include "ticklab/text/spelling.h"

/* The scene for a report's "watch it" command: a steady runner and a jumper, with the timeline
 * shown. */
static const char WATCHING_SCENE[] = "track";

/* Lists mistakes for a script to read, with `quote` around each name. */
static void add_names(Text *out, MistakeSet mistakes, const char *between, const char *quote) {
    const char *separator = "";
    for (Mistake mistake = 0; mistake < MISTAKE_COUNT; mistake++) {
        if (mistakes & MISTAKE_BIT(mistake)) {
            text_format(out, "%s%s%s%s", separator, quote, mistake_info(mistake)->name, quote);
            separator = between;
        }
    }
}

static const char *waiver_note(const Marks *marks, Mistake mistake) {
    return marks->waived & MISTAKE_BIT(mistake) ? " (waived)" : "";
}

/* Lists for people the mistakes that were found in one part, or in all if `part` is PART_COUNT. */
static void add_found(Text *out, const Marks *marks, LoopPart part) {
    const char *separator = "";
    for (Mistake mistake = 0; mistake < MISTAKE_COUNT; mistake++) {
        if ((marks->found & MISTAKE_BIT(mistake)) &&
            (part == PART_COUNT || marks->findings[mistake].part == part)) {
            text_format(out, "%s%s%s", separator, mistake_info(mistake)->name,
                        waiver_note(marks, mistake));
            separator = ", ";
        }
    }
}

/* The limits of the range in which a loop kept time, as JSON and CSV name them. */
static const char *const LIMITS[] = {"min_fps", "max_fps", "min_timescale", "max_timescale"};

/* NaN if there is no such range. */
static double limit_of(const Marks *marks, size_t index) {
    const KeptTime kept = marks->kept;
    const double limits[] = {kept.min_fps, kept.max_fps, kept.min_timescale, kept.max_timescale};
    return limits[index] > 0 ? limits[index] : (double)NAN;
}

static void add_for_shell(Text *out, const char *command) {
    Text printable = {0};
    text_add_printable(&printable, command);
    text_add(out, "'");
    for (const char *rest = text_string(&printable); *rest; rest++) {
        text_format(out, *rest == '\'' ? "'\\'%c" : "%c", *rest);
    }
    text_add(out, "'");
    text_free(&printable);
}

static void add_finding(Text *out, const Marks *marks, Mistake mistake, const char *margin) {
    const MistakeInfo *const info = mistake_info(mistake);
    const Finding *const finding = &marks->findings[mistake];
    text_format(out, "%s\n%s%s%s: the loop %s\n", margin, margin, info->name,
                waiver_note(marks, mistake), info->summary);
    layout_add_paragraph(out, margin, "evidence", text_string(&finding->evidence));
    layout_add_paragraph(out, margin, "look for", finding->likely_line);
    layout_add_paragraph(out, margin, "fix", finding->fix);
    layout_add_label(out, margin, "lesson");
    text_format(out, "%s\n", info->lesson);
    if (finding->options.length == 0) {
        return;
    }
    layout_add_label(out, margin, "watch it");
    text_format(out, "ticklab %s%s --loop ", WATCHING_SCENE, text_string(&finding->options));
    add_for_shell(out, marks->command);
    text_add(out, "\n");
}

/* The line that says at which frame rates and timescales the loop kept time. */
static void write_range(Text *out, const Marks *marks, const char *margin) {
    const KeptTime *const kept = &marks->kept;
    if (kept->min_fps == 0) {
        text_format(out,
                    "%sThere is no range of frame rates or timescales in which it kept time.\n",
                    margin);
        return;
    }
    text_format(out, "%sIt kept time from %g to %g fps, and ", margin, kept->min_fps,
                kept->max_fps);
    if (kept->min_timescale == kept->max_timescale) {
        text_add(out, "only at timescale 1.\n");
    } else {
        text_format(out, "at timescales %g to %g at %g fps.\n", kept->min_timescale,
                    kept->max_timescale, kept->timescale_fps);
    }
}

/* Each line begins with `margin`. */
static void write_report(Text *out, const Marks *marks, const char *margin) {
    static const char *const grades[] = {
        [GRADE_HIDDEN] = "-", [GRADE_RIGHT] = "ok", [GRADE_WRONG] = "WRONG"};
    text_add(out, margin);
    text_add_printable(out, marks->command);
    text_format(out, ": %d of 100\n", marks_score(marks));
    for (LoopPart part = 0; part < PART_COUNT; part++) {
        text_format(out, "%s  %-5s %-13s %s", margin, grades[marks->grades[part]],
                    loop_part_info(part)->name, text_string(&marks->remarks[part]));
        add_found(out, marks, part);
        text_add(out, "\n");
    }
    write_range(out, marks, margin);
    for (Mistake mistake = 0; mistake < MISTAKE_COUNT; mistake++) {
        if (marks->found & MISTAKE_BIT(mistake)) {
            add_finding(out, marks, mistake, margin);
        }
    }
}

static void add_class_row(Text *out, const Marks *marks, int cols) {
    const size_t start = out->length;
    text_add_printable(out, marks->command);
    const int width = text_width(text_string(out) + start);
    text_format(out, "%*s", width < cols ? cols - width : 0, "");
    const KeptTime *const kept = &marks->kept;
    char rates[32] = "-";
    char scales[32] = "-";
    if (kept->min_fps > 0) {
        snprintf(rates, sizeof rates, "%g-%g", kept->min_fps, kept->max_fps);
        snprintf(scales, sizeof scales, "%g-%g", kept->min_timescale, kept->max_timescale);
    }
    text_format(out, "  %-9s  %-9s", rates, scales);
    if (marks_are_given(marks)) {
        text_format(out, "  %5d  %s", marks_score(marks), marks->found == 0 ? "-" : "");
        add_found(out, marks, PART_COUNT);
    } else {
        text_add(out, "      -  could not be marked");
    }
    text_add(out, "\n");
}

/* How many loops made each mistake, the commonest first. */
static void add_tally(Text *out, const Marks *all, size_t count) {
    size_t loops[MISTAKE_COUNT] = {0};
    for (size_t i = 0; i < count; i++) {
        for (Mistake mistake = 0; mistake < MISTAKE_COUNT; mistake++) {
            loops[mistake] += (all[i].found & MISTAKE_BIT(mistake)) != 0;
        }
    }
    for (size_t wanted = count; wanted > 0; wanted--) {
        for (Mistake mistake = 0; mistake < MISTAKE_COUNT; mistake++) {
            if (loops[mistake] == wanted) {
                text_format(out, "%4zu  %-17s see: %s\n", wanted, mistake_info(mistake)->name,
                            mistake_info(mistake)->lesson);
            }
        }
    }
}

/* `folder` is that of --reports, or NULL. */
static void write_class_table(Text *out, const Marks *all, size_t count, const char *folder) {
    int cols = (int)strlen("loop");
    size_t right = 0;
    for (size_t i = 0; i < count; i++) {
        const int width = text_width(all[i].command);
        cols = width > cols ? width : cols;
        right += marks_pass(&all[i]);
    }
    text_format(out, "%-*s  kept time at\n%-*s  fps        timescale  score  findings\n", cols, "",
                cols, "loop");
    for (size_t i = 0; i < count; i++) {
        add_class_row(out, &all[i], cols);
    }
    text_format(out, "\n%zu of %zu pass. ", right, count);
    text_add(out,
             folder ? "Each one's report is in " : "--reports FOLDER writes each one's report.");
    text_add_printable(out, folder ? folder : "");
    text_add(out, "\n");
    add_tally(out, all, count);
}

static void write_json(Text *out, const Marks *marks) {
    text_add(out, "{");
    json_add_string(out, "loop", marks->command);
    json_add_number(out, "score", marks_are_given(marks) ? marks_score(marks) : (double)NAN);
    text_add(out, "\"findings\":[");
    add_names(out, marks->found, ",", "\"");
    text_add(out, "],\"waived\":[");
    add_names(out, marks->waived, ",", "\"");
    text_add(out, "],");
    for (size_t i = 0; i < COUNT_OF(LIMITS); i++) {
        json_add_number(out, LIMITS[i], limit_of(marks, i));
    }
    json_add_string(out, "error", marks_are_given(marks) ? NULL : text_string(&marks->error));
    json_end_object(out);
    text_add(out, "\n");
}

static void add_csv_row(Text *out, const Marks *marks) {
    csv_add_text(out, marks->command);
    text_format(out, ",%s,", marks_are_given(marks) ? number_exact(marks_score(marks)).text : "");
    add_names(out, marks->found, " ", "");
    for (LoopPart part = 0; part < PART_COUNT; part++) {
        const int points = marks_points(marks, part);
        text_format(out, ",%s",
                    marks->grades[part] != GRADE_HIDDEN ? number_exact(points).text : "");
    }
    text_add(out, ",");
    csv_add_text(out, text_string(&marks->error));
    text_add(out, ",");
    add_names(out, marks->waived, " ", "");
    for (size_t i = 0; i < COUNT_OF(LIMITS); i++) {
        text_format(out, ",%s",
                    isnan(limit_of(marks, i)) ? "" : number_exact(limit_of(marks, i)).text);
    }
    text_add(out, "\n");
}

static void write_csv(Text *out, const Marks *all, size_t count) {
    text_add(out, "loop,score,findings");
    for (LoopPart part = 0; part < PART_COUNT; part++) {
        text_format(out, ",%s", loop_part_info(part)->name);
    }
    text_add(out, ",error,waived");
    for (size_t i = 0; i < COUNT_OF(LIMITS); i++) {
        text_format(out, ",%s", LIMITS[i]);
    }
    text_add(out, "\n");
    for (size_t i = 0; i < count; i++) {
        add_csv_row(out, &all[i]);
    }
}

/* Naming the files of --reports. */

/* File systems allow 255 bytes. */
enum { LONGEST_STEM = 200 };
enum { LARGEST_REPORT = 1 << 20 };

static bool belongs_in_name(uint32_t code) {
    const bool is_letter = (code | 0x20) >= 'a' && (code | 0x20) <= 'z';
    return code < 0x80 ? is_letter || is_digit(code) || code == '.' || code == '-'
                       : code != REPLACEMENT_CHARACTER && !character_is_control(code);
}

/* The name comes from the command alone, so that marking one loop again gives the same file. A long
 * command keeps its end, where the student's name usually is. */
static void add_stem(Text *out, const char *command) {
    const size_t start = out->length;
    const char *rest = command;
    for (size_t length = strlen(command); length - (size_t)(rest - command) > LONGEST_STEM;) {
        utf8_next(&rest);
    }
    bool has_gap = false;
    for (uint32_t code; (code = utf8_next(&rest)) != 0;) {
        const bool is_first = out->length == start;
        const bool starts_word = is_first || has_gap;
        if (!belongs_in_name(code) || (starts_word && (code == '.' || code == '-'))) {
            has_gap = !is_first;
        } else {
            text_add(out, has_gap ? "_" : "");
            text_add_character(out, code);
            has_gap = false;
        }
    }
    text_add(out, out->length == start ? "loop" : "");
}

/* Some file systems ignore letter case. */
static bool is_among(const char *path, const char *const *paths, size_t count) {
    bool found = false;
    for (size_t i = 0; i < count && !found; i++) {
        found = text_same_word(paths[i], path);
    }
    return found;
}

/* A report starts with its command. Any other file of that name must stay. */
static bool holds_something_else(const char *path, const char *command) {
    if (file_fingerprint(path) == 0) {
        return false;
    }
    Text start = {0};
    Text bytes = {0};
    Diagnostics unused = {0};
    text_add_printable(&start, command);
    text_add(&start, ": ");
    const bool is_its_report = file_read(path, LARGEST_REPORT, "a report", &bytes, &unused) &&
                               strncmp(text_string(&bytes), start.bytes, start.length) == 0;
    diagnostics_free(&unused);
    text_free(&bytes);
    text_free(&start);
    return !is_its_report;
}

static const char *choose_path(const Options *options, const char *const *earlier, size_t index,
                               Arena *arena) {
    Text path = {0};
    text_format(&path, "%s%s", options->reports, file_has_suffix(options->reports, "/") ? "" : "/");
    add_stem(&path, options->marked.items[index]);
    const size_t length = path.length;
    text_add(&path, ".txt");
    for (int copy = 2; is_among(text_string(&path), earlier, index) ||
                       holds_something_else(text_string(&path), options->marked.items[index]);
         copy++) {
        text_cut(&path, length);
        text_format(&path, "-%d.txt", copy);
    }
    return text_keep(arena, &path);
}

/* Creates the folder if it is missing, and returns the path of each command's report, which `arena`
 * keeps. Reports an error and returns NULL if one of them could not be written. */
static const char **prepare_report_files(const Options *options, Arena *arena,
                                         Diagnostics *diagnostics) {
    if (mkdir(options->reports, S_IRWXU | S_IRWXG | S_IRWXO) != 0 && errno != EEXIST) {
        diagnostics_error(diagnostics, (Place){.file = options->reports},
                          "cannot make this folder: %s", strerror(errno));
        return NULL;
    }
    const char **const paths = arena_alloc(arena, options->marked.count, sizeof *paths);
    for (size_t i = 0; i < options->marked.count; i++) {
        paths[i] = choose_path(options, paths, i, arena);
        if (!replacement_is_possible(paths[i], diagnostics)) {
            return NULL;
        }
    }
    return paths;
}

/* Running the programs. */

typedef struct {
    Report *report;
    Marks *all;         /* one for each program; of their texts, only `error` is filled in */
    const char **paths; /* of their reports; NULL without --reports */
} Class;

/* A report is whole by itself, so it replaces an older one whatever becomes of the other loops. An
 * interrupted program has no result, so its older report stays. */
static void write_report_file(const Class *class, size_t index, const Marks *marks) {
    Text text = {0};
    if (marks_are_given(marks)) {
        write_report(&text, marks, "");
    } else {
        text_add_printable(&text, marks->command);
        text_add(&text, ": could not be marked: ");
        text_add_printable(&text, text_string(&marks->error));
        text_format(&text, "\n%s", text_string(&marks->last_output));
    }
    Diagnostics *const messages = &class->report->messages;
    Replacement file;
    if (signals_ending() == 0 && !(replacement_write(&file, class->paths[index], &text, messages) &&
                                   replacement_commit(&file, messages))) {
        report_raise(class->report, STATUS_BAD_INPUT);
    }
    text_free(&text);
}

static void report_marks(const Class *class, size_t index, const Marks *marks) {
    Report *const report = class->report;
    if (class->paths) {
        write_report_file(class, index, marks);
    }
    const Options *const options = report->options;
    const bool is_marked = marks_are_given(marks);
    const bool is_right = marks_pass(marks);
    const Status status = is_right ? STATUS_OK : is_marked ? STATUS_FAILED : STATUS_BAD_INPUT;
    report_raise(report, status);
    report_tap_point(report, is_right, marks->command, is_marked ? "" : " could not be marked",
                     NULL);
    if (!is_marked) {
        diagnostics_error(&report->messages, (Place){.file = marks->command}, "%s",
                          text_string(&marks->error));
        text_add(&report->messages.text, text_string(&marks->last_output));
    }
    Text details = {0};
    if (is_marked) {
        write_report(&details, marks, "");
    }
    report_add_case(report, marks->command, "", status,
                    text_string(is_marked ? &details : &marks->error), 0);
    text_free(&details);
    if (options->json) {
        text_add(&report->out, options->tap ? "# " : "");
        write_json(&report->out, marks);
    } else if (is_marked && options->tap && marks->found == 0) {
        write_range(&report->out, marks, "# ");
    } else if (is_marked && (options->tap || options->marked.count == 1)) {
        write_report(&report->out, marks, options->tap ? "# " : "");
    }
}

static void mark_one(void *context, size_t index, Text *result) {
    Report *const report = ((const Class *)context)->report;
    const Options *const options = report->options;
    const bool has_rate = options->settings.given & SETTING_BIT(SETTING_HZ);
    const Exercise exercise = {.hz = has_rate ? ratio_value(options->settings.values.loop.hz) : 0,
                               .min_fps = options->min_fps > 0 ? options->min_fps : USUAL_MIN_FPS,
                               .waived = options->waived};
    Marks marks = mark_loop(options->marked.items[index], &exercise, signals_ending);
    report_marks(context, index, &marks);
    /* The class's table needs only the members that hold no pointer, and the error's text. */
    Marks plain = {.found = marks.found, .waived = marks.waived, .kept = marks.kept};
    memcpy(plain.grades, marks.grades, sizeof plain.grades);
    pack_bytes(result, &plain, sizeof plain);
    pack_string(result, text_string(&marks.error));
    marks_free(&marks);
}

static void take_marks(void *context, size_t index, const Text *result, const char *cause) {
    const Class *const class = context;
    Marks *const marks = &class->all[index];
    const char *packed = result ? result->bytes : NULL;
    if (result) {
        unpack_bytes(&packed, marks, sizeof *marks);
    }
    marks->command = class->report->options->marked.items[index];
    text_add(&marks->error, result ? unpack_string(&packed) : cause);
    if (!result) {
        report_marks(class, index, marks);
    }
}

static void report_class(Report *report, const Marks *all) {
    const Options *const options = report->options;
    const size_t count = options->marked.count;
    if (count > 1 && options->is_for_people) {
        write_class_table(&report->out, all, count, options->reports);
    }
    if (options->table) {
        Text csv = {0};
        write_csv(&csv, all, count);
        outputs_write_pending(report, options->table, &csv);
    }
}

void marking_main(App *app) {
    const size_t count = app->options.marked.count;
    Class class = {.report = &app->report};
    if (app->options.reports) {
        class.paths =
            prepare_report_files(&app->options, &app->options.arena, &app->report.messages);
        if (!class.paths) {
            report_bad_scene(&app->report, "an output file");
            return;
        }
    }
    signals_catch_endings();
    class.all = memory_alloc(count, sizeof(Marks));
    jobs_run(&(Jobs){count, "loops", &class, mark_one, take_marks}, &app->report);
    if (signals_ending() == 0 && !ferror(stdout)) {
        report_class(&app->report, class.all);
    }
    for (size_t i = 0; i < count; i++) {
        marks_free(&class.all[i]);
    }
    free(class.all);
}
