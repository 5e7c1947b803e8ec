/* Writes a whole scene as a file, one paragraph for each kind of statement. */
#include <inttypes.h>
#include <stdlib.h>

#include "ticklab/scene/key.h"
#include "ticklab/scene/write.h"

/* A list goes on to a new line at this column. */
enum { LIST_WIDTH = 88 };
enum { BLOCK_INDENT = 4 };

typedef struct {
    FILE *out;
    const Scene *scene;
    bool has_lanes; /* false for a single lane without a label, which needs no `lane` line */
    bool *defined;  /* by stem */
    bool *has_link, *has_motor; /* by the stem of a link's name */
    Text line;
    bool wants_gap; /* an empty line goes before the next one */
} Writer;

/* A recording that stops early lacks the later spawns, and must not mention their bodies. */
static bool is_defined(const Writer *writer, BodyRef body) {
    return writer->defined[body.name.stem];
}

static bool is_made(const Writer *writer, const Subject *subject) {
    return subject->kind == SUBJECT_LINK    ? writer->has_link[subject->number]
           : subject->kind == SUBJECT_MOTOR ? writer->has_motor[subject->number]
                                            : is_defined(writer, subject->body);
}

/* A formula that names a body or a link which never comes would never have a value. Nor would one
 * that needs a guest, since a recording is played without it. */
static bool can_run(const Writer *writer, const Code *code) {
    for (int32_t i = 0; i < code->subject_count; i++) {
        if (!is_made(writer, &code->subjects[i])) {
            return false;
        }
    }
    return !code->needs_guest;
}

static bool can_measure(const Writer *writer, Probe probe) {
    return probe.formula ? can_run(writer, probe.formula)
                         : !probe_needs_guest(probe) && is_defined(writer, probe.body);
}

static void end_line(Writer *writer) {
    fputs(writer->wants_gap ? "\n" : "", writer->out);
    fputs(text_string(&writer->line), writer->out);
    fputc('\n', writer->out);
    text_clear(&writer->line);
    writer->wants_gap = false;
}

/* Drops the line if nothing has been added to its keyword. */
static void end_line_if_longer(Writer *writer, size_t bare_length) {
    if (writer->line.length > bare_length) {
        end_line(writer);
    }
    text_clear(&writer->line);
}

static size_t start_line(Writer *writer, const char *keyword) {
    text_add(&writer->line, keyword);
    return writer->line.length;
}

static void add_label(Writer *writer, int lane) {
    const char *const label = writer->scene->lanes[lane].label;
    if (*label) {
        write_quoted(&writer->line, label);
    } else {
        text_format(&writer->line, "\"lane %d\"", lane + 1);
    }
}

static void add_lane_key(Writer *writer, int lane) {
    if (lane != EVERY_LANE && writer->has_lanes) {
        text_add(&writer->line, " lane=");
        add_label(writer, lane);
    }
}

static void end_line_for_lane(Writer *writer, int lane) {
    add_lane_key(writer, lane);
    end_line(writer);
}

/* Variables and rules. */

static void write_variables(Writer *writer) {
    const Logic *const logic = &writer->scene->logic;
    for (uint32_t i = 0; i < logic->variables.count; i++) {
        text_format(&writer->line, "%s %s=%s", writer->line.length == 0 ? "var" : "",
                    scene_variable_name(writer->scene, i),
                    number_exact(logic->variables.items[i]).text);
        const bool is_unsaved = scene_variable_is_unsaved(writer->scene, i);
        if (writer->line.length >= LIST_WIDTH || i + 1 == logic->variables.count ||
            is_unsaved != scene_variable_is_unsaved(writer->scene, i + 1)) {
            text_add(&writer->line, is_unsaved ? " unsaved" : "");
            end_line(writer);
        }
    }
}

static void write_empty_crowds(Writer *writer) {
    bool *const is_empty = empty_crowds(writer->scene, writer->defined);
    for (uint32_t crowd = 1; crowd <= names_count(writer->scene->logic.crowd_names); crowd++) {
        if (is_empty[crowd]) {
            write_empty_crowd(&writer->line, writer->scene, crowd);
            end_line(writer);
        }
    }
    free(is_empty);
}

/* Writes what follows the start of a rule or a function, and then declares the parts that it names
 * and that the scene never makes. `absent` has the declarations that are already written. */
static void write_code(Writer *writer, const Code *code, Names *absent) {
    text_format(&writer->line, *code->text ? ": %s" : ":%s", code->text);
    end_line(writer);
    for (int32_t i = 0; i < code->line_count; i++) {
        text_format(&writer->line, "%*s%s", BLOCK_INDENT * code->lines[i].depth, "",
                    code->lines[i].text);
        end_line(writer);
    }
    for (int32_t i = 0; i < code->subject_count; i++) {
        const Subject *const subject = &code->subjects[i];
        if (!is_made(writer, subject)) {
            write_absent(&writer->line, writer->scene, subject->kind,
                         subject->kind == SUBJECT_BODY ? subject->body.name.stem : subject->number);
            if (!names_find(absent, text_string(&writer->line))) {
                names_intern(absent, text_string(&writer->line));
                end_line(writer);
            }
            text_clear(&writer->line);
        }
    }
}

static void write_logic(Writer *writer) {
    const Logic *const logic = &writer->scene->logic;
    Names *const absent = names_create();
    write_empty_crowds(writer);
    write_variables(writer);
    for (size_t i = 0; i < logic->functions.count; i++) {
        text_format(&writer->line, "def %s", logic->functions.items[i].signature);
        write_code(writer, &logic->functions.items[i].code, absent);
    }
    for (size_t i = 0; i < logic->rules.count; i++) {
        const Rule *const rule = &logic->rules.items[i];
        text_format(&writer->line, "each %s", word_for(CALLBACK_WORDS, (int)rule->callback));
        add_lane_key(writer, rule->lane);
        write_code(writer, &rule->code, absent);
    }
    names_destroy(absent);
}

/* The lists that only recordings hold: `steps`, `tape`, `answers`, `checksums` and `state`. */

static void begin_item(Writer *writer, const char *keyword, int lane) {
    if (writer->line.length >= LIST_WIDTH) {
        end_line_for_lane(writer, lane);
    }
    text_add(&writer->line, writer->line.length == 0 ? keyword : ",");
}

static void end_list(Writer *writer, int lane) {
    if (writer->line.length > 0) {
        end_line_for_lane(writer, lane);
    }
}

static void add_ticks(Writer *writer, int lane, int64_t count) {
    if (count > 0) {
        begin_item(writer, "tape ", lane);
        text_format(&writer->line, count > 1 ? "t%" PRId64 : "t", count);
    }
}

static void write_tape(Writer *writer, int lane) {
    const LaneDef *const def = &writer->scene->lanes[lane];
    int64_t ticks = 0;
    for (size_t i = 0; i < def->recorded.tape.count; i++) {
        const TapeItem *const item = &def->recorded.tape.items[i];
        const int64_t begun = item->tick + (item->kind == TAPE_TICK_VALUE);
        add_ticks(writer, lane, begun - ticks);
        ticks = begun;
        begin_item(writer, "tape ", lane);
        text_add(&writer->line, item->kind == TAPE_FRAME ? "f" : "");
        text_add(&writer->line, number_exact(item->value).text);
    }
    add_ticks(writer, lane, def->taped_ticks - 1 - ticks);
    end_list(writer, lane);
}

static void write_answers(Writer *writer, int lane) {
    const Journal *const journal = &writer->scene->lanes[lane].recorded;
    int64_t tick = 0;
    for (size_t i = 0; i < journal->frames.count; i++) {
        const FrameRun *const frame = &journal->frames.items[i];
        if (frame->kind == FRAME_EXTERNAL) {
            begin_item(writer, "answers ", lane);
            text_format(&writer->line, "%" PRId64 ":%s", frame->tick - tick,
                        number_exact(frame->alpha).text);
            tick = frame->tick;
        }
    }
    end_list(writer, lane);
}

/* A `steps` line starts at a tick, and lists steps until one is regular or the line is full. */
static void write_steps(Writer *writer, int lane) {
    const Journal *const journal = &writer->scene->lanes[lane].recorded;
    const StepRun *before = NULL;
    const char *separator = "";
    for (size_t i = 0; i < journal->steps.count; i++) {
        const StepRun *const run = &journal->steps.items[i];
        if (!run->irregular) {
            continue;
        }
        if (before && writer->line.length < LIST_WIDTH &&
            run->tick - before->tick == before->item.repeat) {
            text_add(&writer->line, separator);
        } else {
            end_list(writer, lane);
            text_format(&writer->line, "steps %" PRId64 "t ", run->tick);
        }
        separator = write_pattern_item(&writer->line, run->item);
        before = run;
    }
    end_list(writer, lane);
}

static void write_checksums(Writer *writer, int lane) {
    const LaneDef *const def = &writer->scene->lanes[lane];
    for (size_t i = 0; i < def->recorded.checksums.count; i++) {
        const ShortChecksum checksum = def->recorded.checksums.items[i];
        if (i == 0) {
            text_format(&writer->line, "checksums h%016" PRIx64, def->checksums_hash);
        }
        begin_item(writer, "checksums ", lane);
        text_format(&writer->line, "%0*" PRIx32 "%0*" PRIx32, CHECKSUM_DIGITS, checksum.sum,
                    CHECKSUM_DIGITS, checksum.weighted_sum);
    }
    end_list(writer, lane);
}

static void write_states(Writer *writer, int lane) {
    const StateValues states = writer->scene->lanes[lane].recorded.states;
    for (size_t i = 0; i < states.count; i++) {
        if (i == 0 || states.items[i].tick != states.items[i - 1].tick) {
            begin_item(writer, "state ", lane);
            text_format(&writer->line, "t%" PRId64, states.items[i].tick);
        }
        begin_item(writer, "state ", lane);
        text_add(&writer->line, number_exact(states.items[i].value).text);
    }
    end_list(writer, lane);
}

static void write_recorded(Writer *writer) {
    for (int lane = 0; lane < writer->scene->lane_count; lane++) {
        write_steps(writer, lane);
        write_tape(writer, lane);
        write_answers(writer, lane);
        write_checksums(writer, lane);
        write_states(writer, lane);
    }
}

/* All other statements. */

/* A pattern with more items is written on `frames` lines, and not as the key frames=. */
enum { MOST_ITEMS_IN_KEY = 100 };

#define FRAMES SETTING_BIT(SETTING_FRAMES)

static BodyRef if_defined(const Writer *writer, BodyRef body) {
    return is_defined(writer, body) ? body : (BodyRef){0};
}

static bool can_act(const Writer *writer, const Command *command) {
    if (command->kind == COMMAND_LINK) {
        return is_defined(writer, command->link.a.body) && is_defined(writer, command->link.b.body);
    }
    if (command->kind == COMMAND_UNLINK) {
        return writer->has_link[command->link_name.number];
    }
    return !command_names_body(command->kind) || is_defined(writer, command->body);
}

static void write_text_line(Writer *writer, const char *keyword, const char *text) {
    if (text && *text) {
        text_format(&writer->line, "%s ", keyword);
        write_quoted(&writer->line, text);
        end_line(writer);
    }
}

static void write_lesson(Writer *writer, const LessonDef *lesson) {
    if (lesson->number == 0) {
        return;
    }
    text_format(&writer->line, "lesson %d", lesson->number);
    if (lesson->chapter) {
        text_add(&writer->line, " chapter=");
        write_quoted(&writer->line, lesson->chapter);
    }
    text_add(&writer->line, lesson->is_essential ? " essential=on" : "");
    if (lesson->asks != ASKS_UNSTATED) {
        text_format(&writer->line, " asks=%s", lesson->asks == ASKS_RIGHT ? "right" : "wrong");
    }
    end_line(writer);
}

static void write_heading(Writer *writer) {
    const Scene *const scene = writer->scene;
    fprintf(writer->out, "format %d\n", SCENE_FORMAT);
    if (scene->physics != 0) {
        fprintf(writer->out, "physics %d\n", scene->physics);
    }
    write_text_line(writer, "title", scene->title);
    write_text_line(writer, "about", scene->about);
    write_lesson(writer, &scene->lesson);
    for (size_t i = 0; i < scene->notes.count; i++) {
        const Note *const note = &scene->notes.items[i];
        if (note->condition && !can_run(writer, note->condition)) {
            continue;
        }
        start_line(writer, note->is_reveal ? "reveal " : "note ");
        scene_write_when(&writer->line, note->when);
        text_add(&writer->line, note->when.kind == WHEN_UNTIMED ? "" : " ");
        write_quoted(&writer->line, note->text);
        if (note->condition) {
            text_add(&writer->line, " if=");
            write_formula(&writer->line, note->condition->text, false);
        }
        end_line(writer);
    }
}

static bool is_long(Pattern pattern) {
    return pattern.count > MOST_ITEMS_IN_KEY;
}

static void write_settings_line(Writer *writer, const Settings *settings, SettingSet which) {
    const SettingSet left_out = is_long(settings->loop.frames) ? FRAMES : 0;
    keys_write(&writer->line, &SETTING_KEYS, which & ~left_out, settings);
}

static void write_setup(Writer *writer) {
    const Scene *const scene = writer->scene;
    const Settings usual = settings_default();
    Settings settings = scene->settings;
    if (!writer->has_lanes) {
        settings_apply(&settings, &scene->lanes[0].changes);
    }
    const SettingSet differing = settings_changes(&usual, &settings).given;
    size_t bare = start_line(writer, "world");
    write_settings_line(writer, &settings, differing & WORLD_SETTINGS);
    end_line_if_longer(writer, bare);
    bare = start_line(writer, "loop");
    write_settings_line(writer, &settings, differing & LOOP_SETTINGS);
    end_line_if_longer(writer, bare);
    for (int lane = 0; writer->has_lanes && lane < scene->lane_count; lane++) {
        const SettingChanges *const changes = &scene->lanes[lane].changes;
        start_line(writer, "lane ");
        add_label(writer, lane);
        write_settings_line(writer, &changes->values, changes->given);
        end_line(writer);
    }
}

static void write_view(Writer *writer) {
    const Scene *const scene = writer->scene;
    const ViewDef *const view = &scene->view;
    const size_t bare = start_line(writer, "view");
    if (view->layout != LAYOUT_AUTO) {
        text_format(&writer->line, " layout=%s", word_for(LAYOUT_WORDS, (int)view->layout));
    }
    if (view->shown != 0) {
        text_add(&writer->line, " show=");
        write_choices(&writer->line, INSTRUMENT_WORDS, view->shown);
    }
    if ((view->shown >> INSTRUMENT_PLOT & 1) && view->plot.quantity != QUANTITY_ENERGY &&
        can_measure(writer, view->plot)) {
        text_add(&writer->line, " plot=");
        scene_write_probe(&writer->line, scene->names, view->plot);
    }
    write_body_key(&writer->line, "select", scene->names, if_defined(writer, view->select));
    write_when_key(&writer->line, "stop", view->stop);
    if (view->has_close_up) {
        write_point_key(&writer->line, "close-up", view->close_up);
    }
    if (view->has_finish_x) {
        text_format(&writer->line, " finish-x=%s", number_exact(view->finish.x).text);
    }
    if (view->has_finish_y) {
        text_format(&writer->line, " finish-y=%s", number_exact(view->finish.y).text);
    }
    text_add(&writer->line, view->hides_code ? " hide-code=on" : "");
    text_add(&writer->line, view->has_small_readouts ? " small-readouts=on" : "");
    end_line_if_longer(writer, bare);
}

static void write_readout(Writer *writer, const Readout *readout) {
    Text *const line = &writer->line;
    start_line(writer, "readout ");
    write_quoted(line, readout->label);
    text_add(line, " ");
    scene_write_probe(line, writer->scene->names, readout->probe);
    if (readout->has_truth) {
        text_format(line, " %s=%s", readout_truth_word(readout), number_exact(readout->truth).text);
    }
    if (readout->unit) {
        text_add(line, " unit=");
        write_quoted(line, readout->unit);
    }
    write_number_key(line, "decimals", readout->decimals, DEFAULT_DECIMALS);
    write_when_key(line, "from", readout->from);
    write_when_key(line, "until", readout->until);
    end_line(writer);
}

static void write_lesson_steps(Writer *writer) {
    const LessonDef *const lesson = &writer->scene->lesson;
    for (size_t i = 0; i < lesson->intros.count; i++) {
        start_line(writer, "intro ");
        write_quoted(&writer->line, lesson->intros.items[i].text);
        add_lane_key(writer, lesson->intros.items[i].lane);
        end_line(writer);
    }
    if (lesson->trial.text) {
        start_line(writer, "try ");
        write_quoted(&writer->line, lesson->trial.text);
        add_lane_key(writer, lesson->trial.lane);
        keys_write(&writer->line, &SETTING_KEYS, lesson->trial.changes.given,
                   &lesson->trial.changes.values);
        end_line(writer);
    }
}

static void write_display(Writer *writer) {
    const Scene *const scene = writer->scene;
    const size_t bare = start_line(writer, "camera");
    CameraDef camera = scene->camera;
    camera.follow = if_defined(writer, camera.follow);
    write_camera(&writer->line, scene->names, &camera);
    end_line_if_longer(writer, bare);
    write_view(writer);
    for (size_t i = 0; i < scene->decor.count; i++) {
        start_line(writer, "decor ");
        write_body(&writer->line, scene->names, &scene->decor.items[i]);
        end_line(writer);
    }
    for (int i = 0; i < scene->readout_count; i++) {
        if (can_measure(writer, scene->readouts[i].probe)) {
            write_readout(writer, &scene->readouts[i]);
        }
    }
}

static void write_bodies(Writer *writer) {
    const Scene *const scene = writer->scene;
    for (size_t i = 0; i < scene->bodies.count; i++) {
        write_body(&writer->line, scene->names, &scene->bodies.items[i]);
        end_line(writer);
    }
    for (size_t i = 0; i < scene->emitters.count; i++) {
        write_emitter(&writer->line, scene->names, &scene->emitters.items[i]);
        end_line(writer);
    }
}

static void write_links(Writer *writer) {
    for (size_t i = 0; i < writer->scene->links.count; i++) {
        write_link(&writer->line, writer->scene->names, &writer->scene->links.items[i]);
        end_line(writer);
    }
}

static void write_cues(Writer *writer) {
    for (size_t i = 0; i < writer->scene->cues.count; i++) {
        Cue cue = writer->scene->cues.items[i];
        if (!can_act(writer, &cue.command)) {
            continue;
        }
        if (cue.command.kind == COMMAND_CAMERA) {
            cue.command.camera.follow = if_defined(writer, cue.command.camera.follow);
        }
        write_cue(&writer->line, writer->scene->names, &cue);
        end_line_for_lane(writer, cue.lane);
    }
}

static void write_lengths(Writer *writer) {
    for (int lane = 0; lane < writer->scene->lane_count; lane++) {
        const LaneDef *const def = &writer->scene->lanes[lane];
        const int key = writer->scene->lane_count > 1 ? lane : EVERY_LANE;
        if (def->length.kind != WHEN_UNTIMED) {
            start_line(writer, "run ");
            scene_write_when(&writer->line, def->length);
            end_line_for_lane(writer, key);
        }
        if (def->resume.is_given) {
            start_line(writer, "resume ");
            scene_write_when(&writer->line, (When){WHEN_TICK, .tick = def->resume.tick});
            write_when_key(&writer->line, "real",
                           (When){WHEN_GAME, .time = span_from_ns(def->resume.real)});
            write_number_key(&writer->line, "frames", (double)def->resume.frames, 0);
            write_when_key(&writer->line, "owed", def->resume.owed);
            end_line_for_lane(writer, key);
        }
    }
}

static void write_sweeps(Writer *writer) {
    const SweepDef *const sweep = &writer->scene->sweep;
    for (int i = 0; i < sweep->key_count; i++) {
        write_text_line(writer, "sweep", sweep->keys[i].text);
    }
    if (sweep->agree_line != 0) {
        start_line(writer, "agree");
        if (tolerance_is_given(sweep->within)) {
            text_format(&writer->line, " within=%s", tolerance_text(sweep->within).text);
        }
        end_line(writer);
    }
}

static void write_checks(Writer *writer) {
    write_lengths(writer);
    write_sweeps(writer);
    for (size_t i = 0; i < writer->scene->checks.count; i++) {
        const Check *const check = &writer->scene->checks.items[i];
        if (check->lane == LANE_GONE || !can_measure(writer, check->probe)) {
            continue;
        }
        start_line(writer, "expect ");
        scene_write_check(&writer->line, writer->scene->names, check);
        end_line_for_lane(writer, check->lane);
    }
}

/* What the lane's `frames` lines must say for it to get the frames that it has. */
static Pattern listed_frames(const Writer *writer, const LaneDef *lane) {
    const Pattern own = lane->changes.values.loop.frames;
    const Pattern common = writer->scene->settings.loop.frames;
    if (lane->changes.given & FRAMES) {
        return is_long(own) ? own : writer->has_lanes ? lane->frames : (Pattern){0};
    }
    return lane->frames.count == 0 && is_long(common) ? common : lane->frames;
}

static void write_frames(Writer *writer) {
    for (int lane = 0; lane < writer->scene->lane_count; lane++) {
        for (Pattern rest = listed_frames(writer, &writer->scene->lanes[lane]); rest.count > 0;) {
            start_line(writer, "frames ");
            rest = write_pattern(&writer->line, rest, LIST_WIDTH);
            end_line_for_lane(writer, lane);
        }
    }
}

void scene_write(FILE *out, const Scene *scene) {
    static void (*const paragraphs[])(Writer *) = {
        write_setup, write_lesson_steps, write_display, write_bodies, write_links,
        write_logic, write_cues,         write_checks,  write_frames, write_recorded,
    };
    Writer writer = {.out = out,
                     .scene = scene,
                     .defined = defined_stems(scene),
                     .has_link = defined_links(scene, false),
                     .has_motor = defined_links(scene, true),
                     .has_lanes = scene->lane_count > 1 || *scene->lanes[0].label};
    write_heading(&writer);
    for (size_t i = 0; i < COUNT_OF(paragraphs); i++) {
        writer.wants_gap = true;
        paragraphs[i](&writer);
    }
    text_free(&writer.line);
    FREE_ALL(writer.defined, writer.has_link, writer.has_motor);
}
