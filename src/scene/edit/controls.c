/* Controls: the rules by which buttons drive a motor or release a link. The editor writes them as a
 * user would, and knows them again by their text. So a saved scene has nothing but plain rules. */
#include <string.h>

#include "editor.h"
#include "link_rules.h"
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

/* Finding them. */

/* Whether `code` is that text, with at most a comment after it. It clears the text. */
static bool reads_as(const char *code, Text *text) {
    const char *const rest = text_after_prefix(code, text_string(text));
    const char next = rest[strspn(rest, " ")];
    text_clear(text);
    return rest > code && (next == '\0' || next == '#');
}

static DriveKeys drive_of(const Rule *rule, LinkName link, double *speed) {
    if (rule_link(rule, SUBJECT_MOTOR) != link.number) {
        return DRIVE_OFF;
    }
    Text text = {0};
    text_format(&text, "%s.motor = ", link.text);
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

static ReleaseKey release_of(const Rule *rule, LinkName link) {
    ReleaseKey found = RELEASE_OFF;
    Text text = {0};
    for (ReleaseKey key = RELEASE_FIRE;
         key < RELEASE_COUNT && rule_link(rule, SUBJECT_LINK) == link.number; key++) {
        add_release(&text, link.text, key);
        found = reads_as(rule->code.text, &text) ? key : found;
    }
    text_free(&text);
    return found;
}

/* A link's controls, and the indices of their rules. Of several, the last counts. */
typedef struct {
    Controls controls;
    size_t drive_rule, release_rule; /* the number of rules if there is none */
} FoundControls;

static FoundControls find_controls(const Scene *scene, const LinkDef *link) {
    const Logic *const logic = &scene->logic;
    FoundControls found = {.drive_rule = logic->rules.count, .release_rule = logic->rules.count};
    for (size_t i = 0; i < logic->rules.count && link->name.number != 0; i++) {
        double speed = 0;
        const DriveKeys drive =
            link->has_motor ? drive_of(&logic->rules.items[i], link->name, &speed) : DRIVE_OFF;
        const ReleaseKey release = release_of(&logic->rules.items[i], link->name);
        if (drive != DRIVE_OFF) {
            found.controls.drive = drive;
            found.controls.speed = speed;
            found.drive_rule = i;
        } else if (release != RELEASE_OFF) {
            found.controls.release = release;
            found.release_rule = i;
        }
    }
    return found;
}

Controls link_controls(const Scene *scene, const LinkDef *link) {
    return find_controls(scene, link).controls;
}

void link_write_controls(Text *out, const Scene *scene, int32_t link) {
    const FoundControls found = find_controls(scene, &scene->links.items[link]);
    const size_t rules[] = {found.drive_rule, found.release_rule};
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        if (rules[i] < scene->logic.rules.count) {
            text_format(out, "%s" TICK_RULE "%s", out->length > 0 ? "\n" : "",
                        scene->logic.rules.items[rules[i]].code.text);
        }
    }
}

/* Changing them. */

static void remove_rule(Logic *logic, size_t index) {
    ARRAY_KEEP_IF(logic->rules, i, i != index);
}

/* Replaces the rule at that index, which may be the end of the list. Empty code removes it. */
static void put_rule(Editor *editor, size_t index, const Text *code) {
    Logic *const logic = &editor->scene->logic;
    const bool exists = index < logic->rules.count;
    Rule rule;
    if (code->length == 0 || !scene_compile_tick_rule(editor->scene, text_string(code), &rule)) {
        remove_rule(logic, index);
    } else if (exists) {
        rule.code.line = logic->rules.items[index].code.line;
        logic->rules.items[index] = rule;
    } else {
        ARRAY_PUSH(logic->rules, rule);
    }
}

static bool is_editors_name(const Editor *editor, uint32_t number) {
    return number > editor->own_link_names;
}

/* The first of drive_1, drive_2 and so on that nothing has. In `remove`, a body of that name would
 * hide the link. */
static LinkName free_link_name(const Editor *editor, const char *wanted) {
    const Scene *const scene = editor->scene;
    Text stem = {0};
    /* An emitter of that name would have every number. */
    for (text_add(&stem, wanted); names_find(scene->names, stem.bytes);) {
        text_add(&stem, "_link");
    }
    Names *const names = scene->logic.link_names;
    bool *const is_taken = defined_links(scene, false);
    NameText name;
    for (uint32_t count = 1;; count++) {
        name = name_numbered(stem.bytes, count);
        const uint32_t number = names_find(names, name.text);
        BodyRef body;
        if ((number == 0 || (is_editors_name(editor, number) && !is_taken[number])) &&
            !scene_find_body(scene, name.text, &body) && !names_find(scene->names, name.text)) {
            break;
        }
    }
    free(is_taken);
    text_free(&stem);
    const uint32_t number = names_intern(names, name.text);
    return (LinkName){number, names_entry(names, number)->text};
}

const char *edit_set_controls(Editor *editor, LinkDef *link, Controls controls) {
    Scene *const scene = editor->scene;
    const Controls old = link_controls(scene, link);
    const bool changes_drive =
        controls.drive != old.drive || (controls.drive != DRIVE_OFF && controls.speed != old.speed);
    if (!changes_drive && controls.release == old.release) {
        return NULL;
    }
    if (scene->logic.rules.count + scene->logic.functions.count + 2 > MAX_RULES ||
        !editor_may_keep(editor, CONTROL_BYTES)) {
        return "there is no room for more rules";
    }
    if (link->name.number == 0) {
        link->name = free_link_name(editor, controls.drive != DRIVE_OFF ? "drive" : "latch");
    }
    Text code = {0};
    if (changes_drive && controls.drive != DRIVE_OFF) {
        names_intern(scene->logic.motor_names, link->name.text);
        add_drive(&code, link->name.text, controls.drive, controls.speed);
    }
    if (changes_drive) {
        put_rule(editor, find_controls(scene, link).drive_rule, &code);
    }
    text_clear(&code);
    if (controls.release != old.release && controls.release != RELEASE_OFF) {
        add_release(&code, link->name.text, controls.release);
    }
    if (controls.release != old.release) {
        put_rule(editor, find_controls(scene, link).release_rule, &code);
    }
    text_free(&code);
    if (controls.drive == DRIVE_OFF && controls.release == RELEASE_OFF &&
        is_editors_name(editor, link->name.number)) {
        link->name = (LinkName){0};
    }
    editor_note_change(editor);
    return link_controls(scene, link).release == controls.release
               ? NULL
               : "a body has this link's name; rename one of them in the file";
}
