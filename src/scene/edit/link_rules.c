/* Finds the rules that are about one link, and keeps them in step with the scene's links. */
#include "link_rules.h"

#include "ticklab/scene/write.h"

uint32_t rule_link(const Rule *rule, SubjectKind kind) {
    const Code *const code = &rule->code;
    const bool is_simple = rule->callback == EACH_TICK && rule->lane == EVERY_LANE &&
                           code->line_count == 0 && code->subject_count == 1;
    return is_simple && code->subjects->kind == kind ? code->subjects->number : 0;
}

static ButtonSet buttons_of(const Code *code) {
    ButtonSet buttons = 0;
    for (int32_t i = 0; i < code->op_count; i++) {
        buttons |= code->ops[i].kind == OP_BUTTON ? (ButtonSet)1 << code->ops[i].index : 0;
    }
    return buttons;
}

static bool has_its_link(const Rule *rule, const bool *has_link, const bool *has_motor) {
    return has_link[rule_link(rule, SUBJECT_LINK)] && has_motor[rule_link(rule, SUBJECT_MOTOR)];
}

void rules_follow_links(Scene *scene) {
    Logic *const logic = &scene->logic;
    bool *const has_link = defined_links(scene, false);
    bool *const has_motor = defined_links(scene, true);
    has_link[0] = has_motor[0] = true;
    ARRAY_KEEP_IF(logic->rules, i,
                  logic->rules.items[i].code.line != 0 ||
                      has_its_link(&logic->rules.items[i], has_link, has_motor));
    logic->buttons = 0;
    for (const Rule *rule = logic->rules.items;
         rule && rule < logic->rules.items + logic->rules.count; rule++) {
        logic->buttons |= has_its_link(rule, has_link, has_motor) ? buttons_of(&rule->code) : 0;
    }
    FREE_ALL(has_link, has_motor);
    for (size_t i = 0; i < logic->functions.count; i++) {
        logic->buttons |= buttons_of(&logic->functions.items[i].code);
    }
}
