/* Compares two states, number by number. */
#include "ticklab/lane/difference.h"

#include <inttypes.h>
#include <stdio.h>

size_t state_value_count(const Scene *scene, const World *world) {
    return (size_t)world_body_count(world) * BODY_VALUES + scene->logic.variables.count + 1;
}

void state_add_values(StateValues *out, const Scene *scene, const World *world, int64_t tick) {
    for (BodyIndex i = 0; i < world_body_count(world); i++) {
        const Body *const body = &world_bodies(world)[i];
        const double values[BODY_VALUES] = {body->pose.pos.x, body->pose.pos.y, body->vel.x,
                                            body->vel.y,      body->pose.angle, body->spin};
        for (int value = 0; value < BODY_VALUES; value++) {
            ARRAY_PUSH(*out, (StateValue){tick, values[value]});
        }
    }
    for (size_t i = 0; i < scene->logic.variables.count; i++) {
        ARRAY_PUSH(*out, (StateValue){tick, world_variables(world)[i]});
    }
    ARRAY_PUSH(*out, (StateValue){tick, (double)world_random_draws(world)});
}

static BodyRef ref_at(const World *world, size_t index) {
    return (BodyRef){world_bodies(world)[index].name, (int32_t)index};
}

Difference difference_in_item(const Scene *scene, const World *world, size_t item) {
    const size_t bodies = (size_t)world_body_count(world);
    const size_t variable = item - 1 - bodies;
    const bool is_variable = item > bodies && variable < scene->logic.variables.count;
    Difference difference = {.body = item <= bodies ? ref_at(world, item - 1) : NO_BODY_REF,
                             .is_unsaved =
                                 is_variable && scene_variable_is_unsaved(scene, variable)};
    snprintf(difference.what, sizeof difference.what, "%s",
             item <= bodies ? names_text(scene->names, difference.body.name).text
             : is_variable  ? scene_variable_name(scene, variable)
                            : "the number of calls of random()");
    return difference;
}

/* Two states with as many numbers. */
typedef struct {
    const StateValue *a, *b;
    size_t count, body_values;
} StatePair;

static size_t item_of(const StatePair *pair, size_t value) {
    return 1 + (value < pair->body_values
                    ? value / BODY_VALUES
                    : pair->body_values / BODY_VALUES + value - pair->body_values);
}

/* An unsaved variable is likely to be the cause of the other differences, so it goes first. Of a
 * body's numbers, the first is taken. Returns `count` if none differs. */
static size_t value_to_name(const Scene *scene, const StatePair *pair, size_t suspect) {
    size_t first = pair->count;
    for (size_t i = 0; i < pair->count; i++) {
        if (pair->a[i].value == pair->b[i].value) {
            continue;
        }
        if (item_of(pair, i) == suspect ||
            (suspect == 0 && i >= pair->body_values &&
             scene_variable_is_unsaved(scene, i - pair->body_values))) {
            return i;
        }
        first = first < i ? first : i;
    }
    return first;
}

static Difference compare_pair(const Scene *scene, const World *world, const StatePair *pair,
                               size_t suspect) {
    const size_t value = value_to_name(scene, pair, suspect);
    if (value == pair->count) {
        return (Difference){0};
    }
    Difference difference = difference_in_item(scene, world, item_of(pair, value));
    if (value < pair->body_values) {
        const size_t length = strlen(difference.what);
        snprintf(difference.what + length, sizeof difference.what - length, ".%s",
                 quantity_info((Quantity)(value % BODY_VALUES))->name);
    }
    for (size_t i = 0; i < pair->body_values && difference.body.name.stem == 0; i++) {
        difference.body =
            pair->a[i].value != pair->b[i].value ? ref_at(world, i / BODY_VALUES) : NO_BODY_REF;
    }
    difference.values[0] = number_exact(pair->a[value].value);
    difference.values[1] = number_exact(pair->b[value].value);
    if (value + 1 < pair->count) {
        difference.draws[0] = world_random_draws(world);
        difference.draws[1] = (int64_t)clamp(pair->b[pair->count - 1].value, 0, 1e18);
    }
    return difference;
}

/* A file may have been given other variables since its states were written. */
static Difference compare_sizes(const Scene *scene, const World *world, size_t count) {
    const size_t others = scene->logic.variables.count + 1;
    if (count < others || (count - others) % BODY_VALUES != 0) {
        return (Difference){0};
    }
    const size_t bodies = (count - others) / BODY_VALUES;
    return (Difference){"the number of bodies", .values = {number_exact(world_body_count(world)),
                                                           number_exact((double)bodies)}};
}

Difference difference_from_values(const Scene *scene, const World *world, const StateValue *values,
                                  size_t count, size_t suspect) {
    if (count != state_value_count(scene, world)) {
        return compare_sizes(scene, world, count);
    }
    StateValues own = {0};
    state_add_values(&own, scene, world, 0);
    const StatePair pair = {own.items, values, count,
                            (size_t)world_body_count(world) * BODY_VALUES};
    const Difference difference = compare_pair(scene, world, &pair, suspect);
    free(own.items);
    return difference;
}

/* The number of the first body that only `world` has, from 1; or 0. */
static size_t first_extra_body(const World *world, const World *other) {
    for (size_t i = 0; i < (size_t)world_body_count(world); i++) {
        if (!world_find_body(other, ref_at(world, i))) {
            return i + 1;
        }
    }
    return 0;
}

Difference difference_of_worlds(const Scene *scene, const World *a, const World *b) {
    const World *const worlds[] = {a, b};
    for (int side = 0; side < 2; side++) {
        const size_t item = first_extra_body(worlds[side], worlds[!side]);
        if (item > 0) {
            Difference difference = difference_in_item(scene, worlds[side], item);
            difference.values[side] = (NumberText){"there"};
            difference.values[!side] = (NumberText){"missing"};
            return difference;
        }
    }
    StateValues values = {0};
    state_add_values(&values, scene, b, 0);
    const Difference difference = difference_from_values(scene, a, values.items, values.count, 0);
    free(values.items);
    return difference;
}

void difference_write(Text *out, const Difference *difference, const char *first,
                      const char *second) {
    text_format(out, "%s is %s %s, but %s %s", difference->what, difference->values[0].text, first,
                difference->values[1].text, second);
    if (difference->is_unsaved) {
        text_add(out, "; it is unsaved, so a rollback left a later tick's value in it");
    } else if (difference->draws[0] != difference->draws[1]) {
        text_format(out,
                    "; the first has called random() %" PRId64 " times, and the second %" PRId64,
                    difference->draws[0], difference->draws[1]);
    }
}
