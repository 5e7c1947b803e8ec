/* Keeps outputs from overwriting the run's other files, commits them once the outcome is known, and
 * writes the picture and the clip. */
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "outputs.h"
#include "ticklab/term/signals.h"

/* Reports and returns false if writing `path` would overwrite that file. */
static bool leaves_intact(const char *path, const NamedFile *file, Diagnostics *diagnostics) {
    const Place place = {.file = path};
    const bool is_output = file->use == USE_OUTPUT;
    if ((file->use == USE_PROGRAM && access(file->path, F_OK) != 0) ||
        !file_is_same(path, file->path, is_output ? STDOUT_FILENO : STDIN_FILENO)) {
        return true;
    }
    return diagnostics_error(diagnostics, place,
                             is_output
                                 ? "the %s goes to this file too; give another"
                                 : "writing it would overwrite %s of this run; give another file",
                             file->title);
}

bool outputs_allow_saving(const char *path, const Options *options, bool is_scene,
                          Diagnostics *diagnostics) {
    bool good = true;
    for (size_t i = 0; i < options->files.count && good; i++) {
        const NamedFile *const file = &options->files.items[i];
        good = (is_scene && file->use == USE_SCENE) || leaves_intact(path, file, diagnostics);
    }
    return good;
}

bool outputs_can_be_written(const Options *options, Diagnostics *diagnostics) {
    const NamedFile *const files = options->files.items;
    bool good = true;
    for (size_t i = 0; i < options->files.count; i++) {
        for (size_t j = 0; files[i].use == USE_OUTPUT && j < options->files.count && good; j++) {
            /* Two outputs are compared once, when `i` is the later of them. */
            good = (files[j].use == USE_OUTPUT && j >= i) ||
                   leaves_intact(files[i].path, &files[j], diagnostics);
        }
    }
    const char *const written_last[] = {options->record, options->table,  options->svg,
                                        options->junit,  options->shrink, options->votes};
    for (size_t i = 0; good && i < COUNT_OF(written_last); i++) {
        good = !written_last[i] || replacement_is_possible(written_last[i], diagnostics);
    }
    return good;
}

bool outputs_add_pending(Report *report, Replacement *file, bool is_reported) {
    const bool written = replacement_close(file, is_reported ? NULL : &report->messages);
    if (written && file->path) {
        ARRAY_PUSH(report->pending_files, *file);
        *file = (Replacement){0};
    }
    replacement_discard(file);
    report_raise(report, written ? STATUS_OK : STATUS_BAD_INPUT);
    return written;
}

void outputs_write_pending(Report *report, const char *path, Text *bytes) {
    Replacement file;
    if (replacement_write(&file, path, bytes, &report->messages)) {
        outputs_add_pending(report, &file, false);
    } else {
        report_raise(report, STATUS_BAD_INPUT);
    }
    text_free(bytes);
}

/* Changes the file's target to NAME.partial. Returns false if the command line names that file. A
 * NAME.scene.partial may hold someone's unsaved work, so a scene gets a name that is not in
 * use. */
static bool redirect_to_partial(Report *report, Replacement *file) {
    if (file->path == report->options->record || file->path == report->options->shrink) {
        Text target = file->target;
        file->target = file_unused_path(text_string(&target), PARTIAL_SUFFIX);
        text_free(&target);
    } else {
        text_add(&file->target, PARTIAL_SUFFIX);
    }
    const char *const partial = text_string(&file->target);
    if (!outputs_allow_saving(partial, report->options, false, &report->messages)) {
        return false;
    }
    diagnostics_error(&report->messages, (Place){.file = file->path},
                      "not replaced, since the run did not finish; what it wrote is in %s",
                      partial);
    return true;
}

void outputs_commit(Report *report, bool is_complete) {
    for (size_t i = 0; i < report->pending_files.count; i++) {
        Replacement *const file = &report->pending_files.items[i];
        /* A JUnit report is replaced after an error too, or CI would read the older one. */
        const bool is_whole =
            is_complete || (file->path == report->options->junit && signals_ending() == 0);
        if (!is_whole && replacement_has_old_file(file) && !redirect_to_partial(report, file)) {
            replacement_discard(file);
        } else if (!replacement_commit(file, &report->messages)) {
            report_raise(report, STATUS_BAD_INPUT);
        }
    }
    free(report->pending_files.items);
    ARRAY_FORGET(report->pending_files);
}

bool outputs_are_complete(const Report *report) {
    const bool is_usual_end = signals_ending() == SIGINT && !report->options->has_end;
    return report->status != STATUS_BAD_INPUT && (signals_ending() == 0 || is_usual_end);
}

Theme figures_theme(const Options *options, const char *title) {
    return (Theme){title, options->background == BACKGROUND_LIGHT, !options->no_color};
}

bool figures_open(Figures *figures, const Options *options, const Scene *scene,
                  Diagnostics *diagnostics) {
    *figures = (Figures){.options = options};
    text_add(&figures->title, scene_caption(scene));
    return !options->clip ||
           replacement_begin(&figures->clip_file, options->clip, WRITE_STREAMED, diagnostics);
}

RealTime figures_next_due(const Figures *figures) {
    return figures->clip_file.stream ? figures->next : END_OF_TIME;
}

static Theme theme_of(const Figures *figures) {
    return figures_theme(figures->options, text_string(&figures->title));
}

static void write_to_clip(const Figures *figures, Text *bytes) {
    fputs(text_string(bytes), figures->clip_file.stream);
    fflush(figures->clip_file.stream);
    text_free(bytes);
}

/* The next screen's time is rounded up, as the ends of frames are, so that the screen shows the
 * frame that ends at that moment. */
bool figures_add(Figures *figures, const Canvas *canvas, RealTime time) {
    const double rate = figures->options->clip_fps;
    Text bytes = {0};
    if (figures->clip) {
        clip_add(figures->clip, canvas, time, &bytes);
    } else {
        figures->clip =
            clip_begin(figures->options->clip_format, theme_of(figures), canvas, &bytes);
    }
    write_to_clip(figures, &bytes);
    figures->screens = int64_max(figures->screens + 1, (int64_t)(real_seconds(time) * rate) + 1);
    figures->next = (RealTime)ceil((double)figures->screens * (double)SECOND / rate);
    return !ferror(figures->clip_file.stream);
}

void figures_close(Figures *figures, const Canvas *last, RealTime time, Report *report) {
    if (last && figures->clip_file.stream) {
        figures_add(figures, last, time);
    }
    if (figures->clip) {
        Text bytes = {0};
        clip_end(figures->clip, time, &bytes);
        write_to_clip(figures, &bytes);
    }
    if (last) {
        outputs_add_pending(report, &figures->clip_file, false);
    }
    if (last && figures->options->svg) {
        Text bytes = {0};
        export_svg(&bytes, last, theme_of(figures));
        outputs_write_pending(report, figures->options->svg, &bytes);
    }
    replacement_discard(&figures->clip_file);
    text_free(&figures->title);
    *figures = (Figures){0};
}

void figures_abandon(Figures *figures) {
    if (figures->clip_file.temporary.length > 0) {
        replacement_discard(&figures->clip_file);
    }
}
