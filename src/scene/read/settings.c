/* Reads the statements world, loop and lane, labels the lanes, and finds them by their labels. */
#include <string.h>

#include "reader.h"

enum { LONGEST_MADE_LABEL = 60 };

static KeySet read_settings(Reader *reader, SettingSet allowed) {
    const KeySet given = reader_take_keys(reader, &SETTING_KEYS, allowed, &reader->scene->settings);
    reader_finish(reader);
    reader_forbid(reader, &SETTING_KEYS, given, reader->settings_given,
                  "already given on an earlier line; keep one");
    reader->settings_given |= given;
    return given;
}

void read_world(Reader *reader) {
    Scene *const scene = reader->scene;
    const KeySet given = read_settings(reader, WORLD_SETTINGS);
    scene->world_line = scene->world_line ? scene->world_line : reader->line->number;
    for (SettingId id = 0; id < SETTING_COUNT; id++) {
        if (given & SETTING_BIT(id)) {
            scene->setting_lines[id] = reader->line->number;
        }
    }
}

void read_loop(Reader *reader) {
    read_settings(reader, LOOP_SETTINGS);
}

static int lane_labelled(const Scene *scene, const char *label) {
    for (int lane = 0; lane < scene->lane_count; lane++) {
        if (names_compare(scene->lanes[lane].label, label) == 0) {
            return lane;
        }
    }
    return -1;
}

void read_lane(Reader *reader) {
    Scene *const scene = reader->scene;
    LaneDef lane = {.label = ""};
    const Item *const label = reader_peek_word(reader);
    /* An unquoted word that names a setting is taken for a key that lacks its value, and not for
     * the label. The network's settings are an exception, since `player` is a likely label. */
    if (label && (label->quoted || key_find(&SETTING_KEYS, ~NET_SETTINGS, label->value) < 0)) {
        lane.label = keep_printable(&scene->arena, reader_take_word(reader, "a label")->value);
        if (*lane.label && lane_labelled(scene, lane.label) >= 0) {
            const ValueContext context = reader_item_context(reader, label);
            value_error(&context, "the label '%.60s' is already used; each lane needs its own",
                        lane.label);
        }
    }
    lane.changes.given =
        reader_take_keys(reader, &SETTING_KEYS, LANE_SETTINGS, &lane.changes.values);
    if (!reader_finish(reader)) {
        lane.changes.given = 0;
    }
    reader->lane_lines[scene->lane_count] = reader->line->number;
    scene->lanes[scene->lane_count++] = lane;
}

/* A lane without a label is labelled with its settings. */
static void describe_lane(Text *label, const SettingChanges *changes) {
    Text keys = {0};
    keys_write(&keys, &SETTING_KEYS, changes->given, &changes->values);
    text_add(label, keys.length > 0 ? keys.bytes + strlen(" ") : "default");
    text_free(&keys);
    if (label->length > LONGEST_MADE_LABEL) {
        label->length = LONGEST_MADE_LABEL;
        text_add(label, "...");
    }
}

/* Adds a number if another lane has that label. */
static const char *keep_unique(Scene *scene, Text *label) {
    const size_t length = label->length;
    for (int copy = 2; lane_labelled(scene, label->bytes) >= 0; copy++) {
        label->length = length;
        text_format(label, " (%d)", copy);
    }
    return arena_string(&scene->arena, label->bytes, label->length);
}

static void label_lanes(Scene *scene) {
    Text label = {0};
    for (LaneDef *lane = scene->lanes; lane < scene->lanes + scene->lane_count; lane++) {
        if (*lane->label) {
            continue;
        }
        text_clear(&label);
        describe_lane(&label, &lane->changes);
        lane->label = keep_unique(scene, &label);
    }
    text_free(&label);
}

static void replace_lanes(Reader *reader) {
    Scene *const scene = reader->scene;
    for (int lane = 0; lane < scene->lane_count; lane++) {
        reader->replaced_lanes[reader->replaced_count++] = scene->lanes[lane].label;
    }
    memset(scene->lanes, 0, sizeof scene->lanes);
    scene->lane_count = 0;
    for (int lane = 0; lane < reader->extras->lane_count; lane++) {
        Line line = {.text = reader->extras->lanes[lane], .file = "--lane"};
        if (reader_begin(reader, &line, "lane")) {
            read_lane(reader);
        }
    }
    reader->line = NULL;
    label_lanes(scene);
}

static void add_guest_lane(Reader *reader) {
    Scene *const scene = reader->scene;
    if (scene->lane_count == MAX_LANES) {
        diagnostics_error(reader->diagnostics, (Place){.file = scene->file},
                          "--loop needs a lane of its own, but the limit of %d lanes is already "
                          "reached; replace them with fewer, as in: --lane right",
                          MAX_LANES);
        return;
    }
    Text label = {0};
    text_add(&label, "yours");
    /* Its program decides when it ticks, so it cannot wait for a peer. */
    const SettingChanges alone = {SETTING_BIT(SETTING_NET), settings_default()};
    scene->lanes[scene->lane_count] =
        (LaneDef){keep_unique(scene, &label), alone, .is_guest = true};
    scene->lane_count++;
    text_free(&label);
}

void reader_complete_lanes(Reader *reader) {
    Scene *const scene = reader->scene;
    /* Apply the engine's preset last, when it is known which settings the scene gives itself. */
    settings_apply(&scene->settings, &(SettingChanges){reader->settings_given, scene->settings});
    label_lanes(scene);
    if (reader->extras->lane_count > 0) {
        replace_lanes(reader);
    }
    if (scene->lane_count == 0) {
        scene->lanes[scene->lane_count++] =
            (LaneDef){.label = reader->extras->has_guest ? "right" : ""};
    }
    if (reader->extras->has_guest) {
        add_guest_lane(reader);
    }
    const SettingSet swept = reader->extras->swept;
    settings_apply(&scene->settings,
                   &(SettingChanges){swept & WORLD_SETTINGS, scene->options.values});
    for (int lane = 0; lane < scene->lane_count; lane++) {
        SettingChanges *const own = &scene->lanes[lane].changes;
        own->given &= ~swept | settings_kept_in_sweeps(own);
    }
    reader_check_matches(reader, NULL);
}

static bool was_replaced(const Field *field, const char *label) {
    Reader *const reader = field->reader;
    for (int lane = 0; lane < reader->replaced_count; lane++) {
        if (names_compare(reader->replaced_lanes[lane], label) != 0) {
            continue;
        }
        if (!reader->warned_of_replaced[lane]) {
            diagnostics_warning(reader->diagnostics, field->context.place,
                                "--lane has replaced the lane '%.60s', so its lines are left out",
                                label);
        }
        reader->warned_of_replaced[lane] = true;
        reader->last_replaced = lane;
        return true;
    }
    return false;
}

static bool report_unknown_lane(const Field *field, const char *label) {
    const Scene *const scene = field->reader->scene;
    Advice advice = {.word = label};
    for (int lane = 0; lane < scene->lane_count && *scene->lanes[lane].label; lane++) {
        advice_list(&advice, scene->lanes[lane].label);
    }
    return value_error(
        &field->context, "no lane is labelled '%.60s'; %s", label,
        advice_text(&advice, *advice.list ? "the labels are" : "the lanes have none"));
}

bool field_lane(const Field *field, void *out) {
    Text printable = {0};
    text_add_printable(&printable, field->text);
    const char *const label = text_string(&printable);
    const int lane = lane_labelled(field->reader->scene, label);
    *(int *)out = lane >= 0 ? lane : LANE_GONE;
    const bool good =
        lane >= 0 || was_replaced(field, label) ||
        (!reader_is_failed_word(field->reader, label) && report_unknown_lane(field, label));
    text_free(&printable);
    return good;
}

static const Key LANE_KEY = {.info.name = "lane", .read = field_lane};
const KeyTable LANE_KEYS = {&LANE_KEY, 1};

int reader_take_lane(Reader *reader) {
    int lane = EVERY_LANE;
    reader_take_keys(reader, &LANE_KEYS, ALL_KEYS, &lane);
    return lane;
}
