/* Makes an editor's changes in the text that its scene was read from.
 *
 * First, each line that makes bodies or links gets the smallest change that might be enough. The
 * new text is then parsed and compared with the edited scene. A line that gives the wrong parts is
 * replaced by one statement for each part, and the text is tried again. This catches indirect
 * effects, such as a chain that hangs from a body which has moved. */
#include <string.h>

#include "editor.h"
#include "scene/read/reader.h"

enum { MOST_ROUNDS = 20 };

typedef enum {
    KEEP_LINE,
    CHANGE_KEYS,
    WRITE_OUT, /* replace the line by one statement for each part that is left */
} Treatment;

/* A range in a list of bodies or links. */
typedef struct {
    size_t first, count;
} Parts;

/* What one line of the text made, and what is left of that in the edited scene. */
typedef struct {
    Parts old_bodies, old_links, bodies, links;
    Treatment treatment;
    bool has_outside_link; /* a link from another line ends on one of its bodies */
} Origin;

typedef struct {
    const Editor *editor;
    const Scene *scene;
    bool *is_deleted, *needs_name; /* by stem */
    Origin *origins;               /* by line number. Entry 0 has the parts that the editor added */
    uint32_t line_count;
    Text before, after; /* the statements of the two parts that were last compared */
    bool is_reshuffled;
} Saving;

static bool bodies_differ(Saving *saving, const BodyDef *before, const BodyDef *after) {
    text_clear(&saving->before);
    text_clear(&saving->after);
    write_body(&saving->before, saving->scene->names, before);
    write_body(&saving->after, saving->scene->names, after);
    return strcmp(text_string(&saving->before), text_string(&saving->after)) != 0;
}

static bool links_differ(Saving *saving, const LinkDef *before, const LinkDef *after) {
    text_clear(&saving->before);
    text_clear(&saving->after);
    write_link(&saving->before, saving->scene->names, before);
    write_link(&saving->after, saving->scene->names, after);
    return strcmp(text_string(&saving->before), text_string(&saving->after)) != 0;
}

/* Choosing the treatment of each line. */

static void extend(Parts *parts, size_t index) {
    parts->first = parts->count++ == 0 ? index : parts->first;
}

static void note_outside_link(Saving *saving, const LinkDef *link, LinkEnd end) {
    const uint32_t line =
        end_is_fixed(end) ? link->line : saving->scene->bodies.items[end.body.hint].line;
    saving->origins[line].has_outside_link |= line != link->line;
}

static void find_origins(Saving *saving) {
    const Backup *const original = &saving->editor->original;
    const Scene *const scene = saving->scene;
    for (size_t i = 0; i < original->bodies.count; i++) {
        extend(&saving->origins[original->bodies.items[i].line].old_bodies, i);
    }
    for (size_t i = 0; i < original->links.count; i++) {
        extend(&saving->origins[original->links.items[i].line].old_links, i);
    }
    for (size_t i = 0; i < scene->bodies.count; i++) {
        extend(&saving->origins[scene->bodies.items[i].line].bodies, i);
    }
    for (size_t i = 0; i < scene->links.count; i++) {
        const LinkDef *const link = &scene->links.items[i];
        extend(&saving->origins[link->line].links, i);
        note_outside_link(saving, link, link->a);
        note_outside_link(saving, link, link->b);
    }
}

/* It leaves the two statements of the first part that differs in `before` and `after`. */
static bool is_edited(Saving *saving, const Origin *origin) {
    const Backup *const original = &saving->editor->original;
    bool edited = false;
    for (size_t i = 0; i < origin->bodies.count && !edited; i++) {
        const BodyDef *const body = &saving->scene->bodies.items[origin->bodies.first + i];
        edited =
            bodies_differ(saving, &original->bodies.items[origin->old_bodies.first + i], body) ||
            saving->needs_name[body->name.stem];
    }
    for (size_t i = 0; i < origin->links.count && !edited; i++) {
        edited = links_differ(saving, &original->links.items[origin->old_links.first + i],
                              &saving->scene->links.items[origin->links.first + i]);
    }
    return edited;
}

static void plan(Saving *saving) {
    find_origins(saving);
    for (Origin *origin = saving->origins + 1; origin <= saving->origins + saving->line_count;
         origin++) {
        const size_t count = origin->old_bodies.count + origin->old_links.count;
        if (origin->bodies.count + origin->links.count < count) {
            origin->treatment = WRITE_OUT;
        } else if (is_edited(saving, origin)) {
            origin->treatment = count == 1 ? CHANGE_KEYS : WRITE_OUT;
        }
    }
    for (size_t i = 0; i < saving->scene->mentions.count; i++) {
        const Mention *const mention = &saving->scene->mentions.items[i];
        if (mention->makes_parts && saving->is_deleted[mention->number]) {
            saving->origins[mention->line].treatment = WRITE_OUT;
        }
    }
}

/* Changing the text. */

static void add_parts(Text *out, const Scene *scene, const Origin *origin) {
    for (size_t i = 0; i < origin->bodies.count; i++) {
        write_body(out, scene->names, &scene->bodies.items[origin->bodies.first + i]);
        text_add(out, "\n");
    }
    for (size_t i = 0; i < origin->links.count; i++) {
        write_link(out, scene->names, &scene->links.items[origin->links.first + i]);
        text_add(out, "\n");
    }
}

/* Sets `before` and `after`. A polygon's points and a segment's ends may be typed relative to any
 * point, but are written relative to the centre. So if one of these keys changes, all of them must
 * be written. Setting them to "?" in `before` makes them all differ. */
static void write_body_statements(Saving *saving, const BodyDef *before, const BodyDef *after) {
    static const char *const keys[] = {"pos", "from", "to", "points"};
    BodyDef placed = *before;
    placed.pose = after->pose;
    placed.shape = after->shape;
    const bool has_outline =
        after->shape.kind == SHAPE_POLYGON || after->shape.kind == SHAPE_SEGMENT;
    const bool has_moved = has_outline && bodies_differ(saving, before, &placed);
    bodies_differ(saving, before, after);
    for (size_t i = 0; i < COUNT_OF(keys) && has_moved; i++) {
        line_set_key(&saving->before, keys[i], "?");
    }
}

static void change_keys(Saving *saving, const Origin *origin, Text *line) {
    const Scene *const scene = saving->scene;
    if (origin->links.count > 0) {
        is_edited(saving, origin);
        line_change_keys(line, &LINK_KEYS, &saving->before, &saving->after);
        const LinkName name = scene->links.items[origin->links.first].name;
        if (name.number > saving->editor->own_link_names) {
            line_insert_name(line, name.text);
        }
        return;
    }
    const BodyDef *const body = &scene->bodies.items[origin->bodies.first];
    write_body_statements(saving, &saving->editor->original.bodies.items[origin->old_bodies.first],
                          body);
    if (body->mass > 0) {
        line_set_key(line, "density", NULL);
    }
    line_change_keys(line, &BODY_KEYS, &saving->before, &saving->after);
    if (saving->needs_name[body->name.stem]) {
        line_insert_name(line, names_text(scene->names, body->name).text);
    }
}

static void change_part_lines(Saving *saving, Document *document) {
    Text statements = {0};
    for (uint32_t number = 1; number <= saving->line_count; number++) {
        const Origin *const origin = &saving->origins[number];
        if (origin->treatment == CHANGE_KEYS) {
            change_keys(saving, origin, document_edit(document, number));
        } else if (origin->treatment == WRITE_OUT) {
            text_clear(&statements);
            add_parts(&statements, saving->scene, origin);
            line_replace_statement(document_edit(document, number), text_string(&statements));
        }
    }
    add_parts(document_tail(document), saving->scene, &saving->origins[0]);
    text_free(&statements);
}

/* A changed setting goes on the `world` line that has its key, or else on the first `world` line,
 * or else on a new one. */
static void change_world(const Editor *editor, Document *document) {
    const Scene *const scene = editor->scene;
    const Settings before = {scene->settings.loop, editor->original.world};
    const SettingSet changed = settings_differing(&before, &scene->settings);
    Text value = {0};
    Text added = {0};
    for (SettingId id = 0; id < SETTING_COUNT; id++) {
        const uint32_t line =
            scene->setting_lines[id] ? scene->setting_lines[id] : scene->world_line;
        if (!(changed & SETTING_BIT(id))) {
            continue;
        }
        text_clear(&value);
        setting_write(&value, &scene->settings, id);
        if (line > 0) {
            line_set_key(document_edit(document, line), setting_info(id)->name, value.bytes);
        } else {
            text_format(&added, " %s=%s", setting_info(id)->name, value.bytes);
        }
    }
    if (added.length > 0) {
        text_format(document_tail(document), "world%s\n", added.bytes);
    }
    text_free(&value);
    text_free(&added);
}

static void write_camera_statement(Text *out, const Scene *scene, const CameraDef *camera) {
    text_clear(out);
    text_add(out, "camera");
    write_camera(out, scene->names, camera);
}

static void change_camera(Saving *saving, Document *document) {
    const Scene *const scene = saving->scene;
    write_camera_statement(&saving->before, scene, &saving->editor->original.camera);
    write_camera_statement(&saving->after, scene, &scene->camera);
    if (strcmp(saving->before.bytes, saving->after.bytes) == 0) {
        return;
    }
    if (scene->camera_line > 0) {
        line_change_keys(document_edit(document, scene->camera_line), &CAMERA_KEYS, &saving->before,
                         &saving->after);
    } else {
        text_format(document_tail(document), "%s\n", saving->after.bytes);
    }
}

/* The editor only replaces a rule in its place, removes one, or adds one at the end. */
static void change_rules(const Editor *editor, Document *document) {
    const Rule *rule = editor->scene->logic.rules.items;
    size_t left = editor->scene->logic.rules.count;
    for (size_t i = 0; i < editor->original.rules.count; i++) {
        const Code *const old = &editor->original.rules.items[i].code;
        if (left == 0 || rule->code.line != old->line) {
            line_remove_rule(document_edit(document, old->line));
            continue;
        }
        if (rule->code.text != old->text) {
            line_replace_code(document_edit(document, old->line), rule->code.text);
        }
        rule++;
        left--;
    }
    for (size_t i = 0; i < left; i++) {
        text_format(document_tail(document), TICK_RULE "%s\n", rule[i].code.text);
    }
}

static bool has_statement(Document *document) {
    FirstWord word;
    bool found = false;
    for (uint32_t number = 1; number <= document_line_count(document) && !found; number++) {
        found = statement_first_word(document_line(document, number), &word);
    }
    return found;
}

static void write_text(Saving *saving, Text *bytes) {
    const Scene *const scene = saving->scene;
    Document *const document = document_open(scene->source);
    change_world(saving->editor, document);
    change_part_lines(saving, document);
    change_rules(saving->editor, document);
    write_names_of_spawns(scene, saving->needs_name, document);
    disable_broken_references(saving->editor, saving->is_deleted, document);
    change_camera(saving, document);
    if (scene->bodies.count == 0 && !has_statement(document)) {
        /* A file without any statement would be refused as no scene. */
        text_add(document_tail(document), "world\n");
    }
    text_clear(bytes);
    document_write(document, bytes);
    document_close(document);
}

/* Parsing the new text, and comparing it with the edited scene. */

typedef struct {
    bool has_failed; /* the text does not give the edited scene */
    bool can_retry;  /* a line's treatment has changed, so another round may succeed */
} ReadBack;

static void write_out_next_time(Saving *saving, uint32_t line, ReadBack *result) {
    result->has_failed = true;
    result->can_retry |= line > 0 && saving->origins[line].treatment != WRITE_OUT;
    saving->origins[line].treatment = WRITE_OUT;
}

/* Whether a line may give other places than before. Random places depend on the scene's other
 * bodies, and any are acceptable, unless another line links something to those bodies or the
 * world, which is the usual area for them, has been resized. */
static bool may_reshuffle(const Saving *saving, Document *document, uint32_t number) {
    const Origin *const origin = &saving->origins[number];
    if (number == 0 || origin->treatment != KEEP_LINE || origin->has_outside_link ||
        !vec_equal(saving->scene->settings.world.size, saving->editor->original.world.size)) {
        return false;
    }
    const char *const line = document_line(document, number);
    return line_has_key(line, "scatter") || line_has_key(line, "pos-spread") ||
           line_has_key(line, "vel-spread");
}

/* Matches bodies by index and ignores their names, since an automatic name may have changed. */
static void compare_bodies(Saving *saving, Document *document, const Scene *read,
                           ReadBack *result) {
    uint32_t judged_line = UINT32_MAX;
    for (size_t i = 0; i < read->bodies.count; i++) {
        const BodyDef *const wanted = &saving->scene->bodies.items[i];
        BodyDef found = read->bodies.items[i];
        found.name = wanted->name;
        if (wanted->line == judged_line || !bodies_differ(saving, &found, wanted)) {
            continue;
        }
        judged_line = wanted->line;
        if (may_reshuffle(saving, document, wanted->line)) {
            saving->is_reshuffled = true;
        } else {
            write_out_next_time(saving, wanted->line, result);
        }
    }
}

static bool take_same_body(LinkEnd *found, LinkEnd wanted) {
    const bool is_same = end_is_fixed(*found)
                             ? end_is_fixed(wanted)
                             : !end_is_fixed(wanted) && found->body.hint == wanted.body.hint;
    found->body = wanted.body;
    return is_same;
}

static void compare_links(Saving *saving, const Scene *read, ReadBack *result) {
    for (size_t i = 0; i < read->links.count; i++) {
        const LinkDef *const wanted = &saving->scene->links.items[i];
        LinkDef found = read->links.items[i];
        if (!take_same_body(&found.a, wanted->a) || !take_same_body(&found.b, wanted->b) ||
            links_differ(saving, &found, wanted)) {
            write_out_next_time(saving, wanted->line, result);
        }
    }
}

static ReadBack read_back(Saving *saving, Document *original, const SceneExtras *extras,
                          const Text *bytes) {
    const Scene *const scene = saving->scene;
    Diagnostics unused = {0};
    Scene *const read = scene_parse(&(Source){scene->file, text_string(bytes), bytes->length, NULL},
                                    extras, &unused);
    ReadBack result = {
        .has_failed = !read || read->bodies.count != scene->bodies.count ||
                      read->links.count != scene->links.count ||
                      read->camera.zoom != scene->camera.zoom ||
                      (settings_differing(&read->settings, &scene->settings) & EDITED_SETTINGS)};
    saving->is_reshuffled = false;
    for (uint32_t line = 1; line <= saving->line_count && result.has_failed; line++) {
        if (saving->origins[line].treatment == CHANGE_KEYS) {
            write_out_next_time(saving, line, &result);
        }
    }
    if (!result.has_failed) {
        compare_bodies(saving, original, read, &result);
        compare_links(saving, read, &result);
    }
    scene_destroy(read);
    diagnostics_free(&unused);
    return result;
}

SaveOutcome editor_write_text(const Editor *editor, const SceneExtras *extras, Text *bytes) {
    const Scene *const scene = editor->scene;
    if (editor->version == 0) {
        text_add_bytes(bytes, scene->source.bytes, scene->source.length);
        return SAVED_EXACTLY;
    }
    SceneExtras own = extras ? *extras : (SceneExtras){0};
    own.expect_file_count = 0;
    Document *const original = document_open(scene->source);
    Saving saving = {editor, scene, deleted_bodies(editor),
                     .line_count = document_line_count(original)};
    saving.needs_name = bodies_needing_names(editor, saving.is_deleted);
    saving.origins = memory_alloc((size_t)saving.line_count + 1, sizeof *saving.origins);
    plan(&saving);
    ReadBack result = {true, true};
    for (int round = 0; round < MOST_ROUNDS && result.has_failed && result.can_retry; round++) {
        write_text(&saving, bytes);
        result = read_back(&saving, original, &own, bytes);
    }
    document_close(original);
    text_free(&saving.before);
    text_free(&saving.after);
    FREE_ALL(saving.is_deleted, saving.needs_name, saving.origins);
    return result.has_failed      ? SAVED_NOTHING
           : saving.is_reshuffled ? SAVED_RESHUFFLED
                                  : SAVED_EXACTLY;
}
