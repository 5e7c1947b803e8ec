/* Finds and changes the rules by which buttons drive or release links. The editor writes such a
 * rule as a user would, and later recognises it by its text. So a saved scene has only ordinary
 * rules. */
#include "controls.h"

#include <string.h>

#include "scene/read/reader.h"

const Word DRIVE_WORDS[] = {{"off", DRIVE_OFF},
                            {"left/right", DRIVE_LEFT_RIGHT},
                            {"down/up", DRIVE_DOWN_UP},
                            {"fire", DRIVE_FIRE},
                            {0}};
const Word RELEASE_WORDS[] = {{"off", RELEASE_OFF},
                              {"fire", RELEASE_FIRE},
                              {"up", RELEASE_UP},
                              {"down", RELEASE_DOWN},
                              {"left", RELEASE_LEFT},
                              {"right", RELEASE_RIGHT},
                              {0}};

/* What the motor's speed is multiplied by. */
static const char *const DRIVE_FACTORS[DRIVE_COUNT] = {[DRIVE_LEFT_RIGHT] =
                                                           "(held(right) - held(left))",
                                                       [DRIVE_DOWN_UP] = "(held(up) - held(down))",
                                                       [DRIVE_FIRE] = "held(fire)"};

/* About what one compiled control takes. */
enum { CONTROL_BYTES = 512 };

static void add_drive(Text *out, const char *link, DriveKeys keys, double speed) {
    text_format(out, "%s.motor = %s * %s", link, number_exact(speed).text, DRIVE_FACTORS[keys]);
}

static void add_release(Text *out, const char *link, ReleaseKey key) {
    text_format(out, "if pressed(%s): remove %s", word_for(RELEASE_WORDS, (int)key), link);
}

/* Finding a scene's controls. */

/* Whether `code` is that text, with at most a comment after it. It clears the text. */
static bool reads_as(const char *code, Text *text) {
    const char *const rest = text_after_prefix(code, text_string(text));
    const char next = rest[strspn(rest, " ")];
    text_clear(text);
    return rest > code && (next == '\0' || next == '#');
}

static DriveKeys drive_of(const Rule *rule, const char *link, double *speed) {
    Text text = {0};
    text_format(&text, "%s.motor = ", link);
    const char *const number = text_after_prefix(rule->code.text, text.bytes);
    char *rest = NULL;
    *speed = strtod(number, &rest);
    DriveKeys found = DRIVE_OFF;
    text_clear(&text);
    for (DriveKeys keys = DRIVE_LEFT_RIGHT; keys < DRIVE_COUNT && rest > number; keys++) {
        text_format(&text, " * %s", DRIVE_FACTORS[keys]);
        found = number > rule->code.text && reads_as(rest, &text) ? keys : found;
    }
    text_free(&text);
    return found;
}

static ReleaseKey release_of(const Rule *rule, const char *link) {
    ReleaseKey found = RELEASE_OFF;
    Text text = {0};
    for (ReleaseKey key = RELEASE_FIRE; key < RELEASE_COUNT && found == RELEASE_OFF; key++) {
        add_release(&text, link, key);
        found = reads_as(rule->code.text, &text) ? key : found;
    }
    text_free(&text);
    return found;
}

/* Indices into the scene's rules, in order. */
typedef ARRAY_OF(size_t) RuleList;

/* What the scene has under one link name. A file may have several rules of each kind for it. */
typedef struct {
    RuleList drives, releases;
    Controls controls; /* what the last rule of each list says */
    int32_t motor_count;
    double motor_speed; /* of one of the motors */
    bool has_mixed_speeds;
} NameUse;

struct ControlIndex {
    ARRAY_OF(NameUse) names;
    bool *is_taken;                  /* by link name: whether a link had it at first */
    uint32_t last_drive, last_latch; /* the numbers in the names that were last tried */
    Logic *with_gaps; /* set once a rule is removed; its text is NULL until controls_close */
};

static void index_rule(ControlIndex *index, const Logic *logic, size_t place) {
    const Rule *const rule = &logic->rules.items[place];
    const uint32_t motor = rule_link(rule, SUBJECT_MOTOR);
    const uint32_t link = rule_link(rule, SUBJECT_LINK);
    double speed = 0;
    const DriveKeys drive =
        motor ? drive_of(rule, names_entry(logic->link_names, motor)->text, &speed) : DRIVE_OFF;
    const ReleaseKey release =
        link ? release_of(rule, names_entry(logic->link_names, link)->text) : RELEASE_OFF;
    if (drive != DRIVE_OFF) {
        NameUse *const use = &index->names.items[motor];
        use->controls.drive = drive;
        use->controls.speed = speed;
        ARRAY_PUSH(use->drives, place);
    } else if (release != RELEASE_OFF) {
        NameUse *const use = &index->names.items[link];
        use->controls.release = release;
        ARRAY_PUSH(use->releases, place);
    }
}

ControlIndex *controls_open(const Scene *scene) {
    ControlIndex *const index = memory_alloc(1, sizeof *index);
    ARRAY_EXTEND(index->names, (size_t)names_count(scene->logic.link_names) + 1);
    index->is_taken = defined_links(scene, false);
    for (size_t i = 0; i < scene->logic.rules.count; i++) {
        index_rule(index, &scene->logic, i);
    }
    for (size_t i = 0; i < scene->links.count; i++) {
        const LinkDef *const link = &scene->links.items[i];
        NameUse *const use = &index->names.items[link->name.number];
        if (link->name.number != 0 && link->has_motor) {
            use->has_mixed_speeds |=
                use->motor_count++ > 0 && use->motor_speed != link->motor_speed;
            use->motor_speed = link->motor_speed;
        }
    }
    return index;
}

void controls_close(ControlIndex *index) {
    Logic *const logic = index->with_gaps;
    if (logic) {
        ARRAY_KEEP_IF(logic->rules, i, logic->rules.items[i].code.text != NULL);
    }
    for (size_t i = 0; i < index->names.count; i++) {
        FREE_ALL(index->names.items[i].drives.items, index->names.items[i].releases.items);
    }
    FREE_ALL(index->names.items, index->is_taken, index);
}

Controls controls_of(const ControlIndex *index, const LinkDef *link) {
    const Controls controls = index->names.items[link->name.number].controls;
    return link->has_motor ? controls : (Controls){.release = controls.release};
}

void link_write_controls(Text *out, const Scene *scene, int32_t link) {
    ControlIndex *const index = controls_open(scene);
    const LinkDef *const def = &scene->links.items[link];
    const NameUse *const use = &index->names.items[def->name.number];
    const Controls controls = controls_of(index, def);
    const Rule *const rules = scene->logic.rules.items;
    if (controls.drive != DRIVE_OFF) {
        text_format(out, TICK_RULE "%s", rules[use->drives.items[use->drives.count - 1]].code.text);
    }
    if (controls.release != RELEASE_OFF) {
        text_format(out, "%s" TICK_RULE "%s", out->length > 0 ? "\n" : "",
                    rules[use->releases.items[use->releases.count - 1]].code.text);
    }
    controls_close(index);
}

/* Changing a scene's controls. */

int32_t controls_count_motor(ControlIndex *index, const LinkDef *link, bool will_have_motor) {
    NameUse *const use = &index->names.items[link->name.number];
    use->motor_count += link->name.number != 0 ? will_have_motor - link->has_motor : 0;
    return use->motor_count;
}

/* Replaces the last rule of the list, or adds one to the scene if the list is empty. Empty code
 * removes all rules of the list. */
static void put_rule(ControlIndex *index, Scene *scene, RuleList *list, const Text *code) {
    Logic *const logic = &scene->logic;
    Rule rule;
    if (code->length > 0 && scene_compile_tick_rule(scene, code->bytes, &rule)) {
        const size_t place = list->count > 0 ? list->items[--list->count] : logic->rules.count;
        ARRAY_EXTEND(logic->rules, place + 1);
        rule.code.line = logic->rules.items[place].code.line;
        logic->rules.items[place] = rule;
        index_rule(index, logic, place);
        return;
    }
    while (list->count > 0) {
        logic->rules.items[list->items[--list->count]].code.text = NULL;
        index->with_gaps = logic;
    }
}

static void set_drive(ControlIndex *index, Scene *scene, LinkName link, Controls controls) {
    NameUse *const use = &index->names.items[link.number];
    Text code = {0};
    if (controls.drive != DRIVE_OFF) {
        names_intern(scene->logic.motor_names, link.text);
        add_drive(&code, link.text, controls.drive, controls.speed);
    }
    use->controls.drive = DRIVE_OFF;
    use->controls.speed = 0;
    put_rule(index, scene, &use->drives, &code);
    text_free(&code);
}

static void set_release(ControlIndex *index, Scene *scene, LinkName link, ReleaseKey key) {
    NameUse *const use = &index->names.items[link.number];
    Text code = {0};
    if (key != RELEASE_OFF) {
        add_release(&code, link.text, key);
    }
    use->controls.release = RELEASE_OFF;
    put_rule(index, scene, &use->releases, &code);
    text_free(&code);
}

static bool is_editors_name(const Editor *editor, uint32_t number) {
    return number > editor->own_link_names;
}

/* Returns the next unused name of the form drive_1 or latch_1. It avoids the names of bodies too,
 * since `remove` would find the body and not the link. */
static LinkName free_link_name(ControlIndex *index, const Editor *editor, bool is_drive) {
    const Scene *const scene = editor->scene;
    uint32_t *const count = is_drive ? &index->last_drive : &index->last_latch;
    Text stem = {0};
    /* An emitter called drive would own all the names drive_1, drive_2 and so on. */
    for (text_add(&stem, is_drive ? "drive" : "latch"); names_find(scene->names, stem.bytes);) {
        text_add(&stem, "_link");
    }
    Names *const names = scene->logic.link_names;
    NameText name;
    for (bool is_free = false; !is_free;) {
        name = name_numbered(stem.bytes, ++*count);
        const uint32_t number = names_find(names, name.text);
        BodyRef body;
        is_free = (number == 0 || (is_editors_name(editor, number) && !index->is_taken[number])) &&
                  !scene_find_body(scene, name.text, &body) && !names_find(scene->names, name.text);
    }
    text_free(&stem);
    const uint32_t number = names_intern(names, name.text);
    ARRAY_EXTEND(index->names, (size_t)number + 1);
    return (LinkName){number, names_entry(names, number)->text};
}

const char *controls_set(ControlIndex *index, Editor *editor, LinkDef *link, Controls controls) {
    Scene *const scene = editor->scene;
    const Controls old = controls_of(index, link);
    const bool changes_drive =
        controls.drive != old.drive || (controls.drive != DRIVE_OFF && controls.speed != old.speed);
    if (!changes_drive && controls.release == old.release) {
        return NULL;
    }
    if (changes_drive && old.drive == DRIVE_OFF &&
        index->names.items[link->name.number].has_mixed_speeds) {
        return "a motor with another speed has this link's name; rename one of them in the file";
    }
    const bool adds_rule = (old.drive == DRIVE_OFF && controls.drive != DRIVE_OFF) ||
                           (old.release == RELEASE_OFF && controls.release != RELEASE_OFF);
    const bool keeps_rule = controls.drive != DRIVE_OFF || controls.release != RELEASE_OFF;
    if ((adds_rule && scene->logic.rules.count + scene->logic.functions.count + 2 > MAX_RULES) ||
        (keeps_rule && !editor_may_keep(editor, CONTROL_BYTES))) {
        return "the scene has reached its limit on rules";
    }
    if (link->name.number == 0) {
        link->name = free_link_name(index, editor, controls.drive != DRIVE_OFF);
    }
    if (changes_drive) {
        set_drive(index, scene, link->name, controls);
    }
    if (controls.release != old.release) {
        set_release(index, scene, link->name, controls.release);
    }
    if (!keeps_rule && is_editors_name(editor, link->name.number)) {
        link->name = (LinkName){0};
    }
    editor_note_change(editor);
    return controls_of(index, link).release == controls.release
               ? NULL
               : "a body has this link's name; rename one of them in the file";
}

bool controls_copy(ControlIndex *index, Editor *editor, const LinkDef *original, LinkDef *copy) {
    const RuleList releases = index->names.items[original->name.number].releases;
    Controls controls = controls_of(index, original);
    controls.release = RELEASE_OFF;
    bool good = !controls_set(index, editor, copy, controls);
    for (size_t i = 0; i < releases.count && good; i++) {
        /* Forget the copy's last release rule, so that the next one does not replace it. */
        NameUse *const use = &index->names.items[copy->name.number];
        use->releases.count = 0;
        use->controls.release = RELEASE_OFF;
        controls.release =
            release_of(&editor->scene->logic.rules.items[releases.items[i]], original->name.text);
        good = !controls_set(index, editor, copy, controls);
    }
    return good;
}
