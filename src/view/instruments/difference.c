#include "difference.h"

#include <string.h>

static size_t length_without_comment(const char *text) {
    size_t length = strcspn(text, "#");
    while (length > 0 && text[length - 1] == ' ') {
        length--;
    }
    return length;
}

/* What is left of the rule between the start and the end that it shares with the other. */
static RuleDiff compare(const Rule *rule, const Rule *other) {
    const char *const a = rule->code.text;
    const char *const b = other->code.text;
    size_t from = 0;
    size_t to = length_without_comment(a);
    size_t other_to = length_without_comment(b);
    while (from < to && from < other_to && a[from] == b[from]) {
        from++;
    }
    while (to > from && other_to > from && a[to - 1] == b[other_to - 1]) {
        to--;
        other_to--;
    }
    const bool in_text = to > from || other_to > from;
    const bool in_callback = rule->callback != other->callback;
    return (RuleDiff){in_text || in_callback, in_callback, in_text ? from : 0, in_text ? to : 0};
}

static bool lane_has(const Scene *scene, int lane, const Rule *rule) {
    bool found = is_for_lane(rule->lane, lane);
    for (size_t i = 0; i < rules_listed(scene) && !found; i++) {
        const Rule *const other = &scene->logic.rules.items[i];
        found = other->lane == lane && !compare(rule, other).differs;
    }
    return found;
}

static RuleDiff widened_to_words(RuleDiff difference, const char *text) {
    if (difference.to == 0 && difference.from == 0) {
        return difference;
    }
    while (difference.from > 0 && text[difference.from - 1] != ' ') {
        difference.from--;
    }
    difference.to += strcspn(text + difference.to, " ;");
    return difference;
}

RuleDiff difference_of(const Scene *scene, int lane, const Rule *rule) {
    RuleDiff least = {.to = length_without_comment(rule->code.text)};
    bool lacks[MAX_LANES] = {false};
    for (int i = 0; i < scene->lane_count; i++) {
        lacks[i] = i != lane && !lane_has(scene, i, rule);
        least.differs = least.differs || lacks[i];
    }
    if (!least.differs) {
        return (RuleDiff){0};
    }
    for (size_t i = 0; i < rules_listed(scene); i++) {
        const Rule *const other = &scene->logic.rules.items[i];
        if (other->lane != EVERY_LANE && lacks[other->lane]) {
            const RuleDiff difference = compare(rule, other);
            least = difference.to - difference.from < least.to - least.from ? difference : least;
        }
    }
    return widened_to_words(least, rule->code.text);
}
