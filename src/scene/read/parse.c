/* Reads a scene, phase by phase. */
#include <stdlib.h>
#include <string.h>

#include "reader.h"

/* What one line added to the diagnostics' text. */
typedef struct {
    size_t line, start, end;
} Remark;

typedef ARRAY_OF(Remark) Remarks;

static int compare_remarks(const void *left, const void *right) {
    const Remark *const a = left;
    const Remark *const b = right;
    return a->line != b->line ? ORDER_OF(a->line, b->line) : ORDER_OF(a->start, b->start);
}

/* Credits the text since the last remark to `line`. The word that there are more stays last. */
static void add_remark(Remarks *remarks, const Diagnostics *diagnostics, size_t line) {
    const size_t start = remarks->items[remarks->count - 1].end;
    if (diagnostics->text.length > start) {
        const bool is_last = diagnostics->errors > DIAGNOSTICS_MAX_SHOWN;
        ARRAY_PUSH(*remarks, (Remark){is_last ? SIZE_MAX : line, start, diagnostics->text.length});
    }
}

/* People mend a file from the top, whatever the order in which its mistakes were found. */
static void sort_remarks(Remarks *remarks, Text *text) {
    if (remarks->count <= 2) {
        return;
    }
    ARRAY_SORT(*remarks, compare_remarks);
    Text sorted = {0};
    for (const Remark *remark = remarks->items; remark < remarks->items + remarks->count;
         remark++) {
        text_add_bytes(&sorted, text->bytes + remark->start, remark->end - remark->start);
    }
    text_free(text);
    *text = sorted;
}

/* Returns true if a line asked to be resumed in the same phase. Every second round runs backwards,
 * so that two are enough where each line waits for the next. */
static bool read_round(Reader *reader, Phase phase, Remarks *remarks) {
    bool again = false;
    for (size_t turn = 0; turn < reader->lines.count && !reader->stopped; turn++) {
        const size_t i = reader->round % 2 ? turn : reader->lines.count - 1 - turn;
        Line *const line = &reader->lines.items[i];
        if (line->phase != phase) {
            continue;
        }
        if (reader_begin(reader, line, NULL)) {
            line->read(reader);
        }
        if (reader_failed(reader) && phase <= PHASE_PLACES) {
            reader_doubt_words(reader);
        }
        again |= line->phase == phase;
        reader->stopped |= reader->diagnostics->errors > DIAGNOSTICS_MAX_SHOWN;
        add_remark(remarks, reader->diagnostics, i);
    }
    return again;
}

static void read_phases(Reader *reader) {
    static void (*const after[PHASE_DONE])(Reader *) = {
        [PHASE_SETTINGS] = reader_complete_lanes,
        [PHASE_SPAWNS] = reader_complete_names,
        [PHASE_REST] = reader_complete_patterns,
        [PHASE_QUANTITIES] = reader_complete_recorded,
    };
    Remarks remarks = {0};
    ARRAY_PUSH(remarks, (Remark){.end = reader->diagnostics->text.length});
    for (Phase phase = 0; phase < PHASE_DONE; phase++) {
        reader->round = 1;
        while (read_round(reader, phase, &remarks)) {
            reader->round++;
        }
        if (after[phase] && !reader->stopped) {
            after[phase](reader);
            add_remark(&remarks, reader->diagnostics, reader->lines.count);
        }
    }
    sort_remarks(&remarks, &reader->diagnostics->text);
    free(remarks.items);
}

static Scene *scene_create(const char *file, const SceneExtras *extras) {
    Scene *const scene = memory_alloc(1, sizeof *scene);
    scene->names = names_create();
    scene->group_names = names_create();
    scene->logic = (Logic){names_create(), names_create(), .crowd_names = names_create()};
    scene->file = arena_string(&scene->arena, file, strlen(file));
    scene->title = scene->about = "";
    scene->settings = settings_default();
    scene->options = extras->options;
    scene->camera.zoom = 1;
    scene->view.plot.quantity = QUANTITY_ENERGY;
    return scene;
}

static void reader_free(Reader *reader) {
    arena_free(&reader->scratch);
    statement_free(&reader->statement);
    for (int lane = 0; lane < MAX_LANES; lane++) {
        free(reader->lane_frames[lane].items);
    }
    names_destroy(reader->doubtful);
    FREE_ALL(reader->lines.items, reader->spawned.items, reader->step_lists.items);
}

Scene *scene_parse(const Source *source, const SceneExtras *extras, Diagnostics *diagnostics) {
    static const SceneExtras no_extras;
    extras = extras ? extras : &no_extras;
    const size_t errors_before = diagnostics->errors;
    Scene *const scene = scene_create(source->name, extras);
    Reader reader = {.scene = scene, .extras = extras, .diagnostics = diagnostics};
    reader_collect(&reader, source, 0);
    for (size_t i = 0; i < extras->expect_file_count && !reader.stopped; i++) {
        reader_collect(&reader, &extras->expect_files[i], (int)i + 1);
    }
    read_phases(&reader);
    reader_free(&reader);
    if (diagnostics->errors > errors_before) {
        scene_destroy(scene);
        return NULL;
    }
    return scene;
}
