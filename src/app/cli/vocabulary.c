/* Collects each kind of name from the table that defines it. */
#include "vocabulary.h"

#include "app/builtin.h"
#include "ticklab/grade/grade.h"

static void add_scenes(Terms *names, const Catalog *catalog) {
    for (size_t i = 0; i < catalog->listings.count; i++) {
        const Listing *const scene = &catalog->listings.items[i];
        ARRAY_PUSH(*names,
                   (Term){scene->name, scene->kind == LISTED_LESSON ? scene->title : scene->about});
    }
}

static void add_programs(Terms *names) {
    for (size_t i = BUILTIN_SCENE_COUNT; i < BUILTIN_FILE_COUNT; i++) {
        ARRAY_PUSH(*names, (Term){BUILTIN_FILES[i].name, "a program"});
    }
}

static void add_faults(Terms *names) {
    for (Fault fault = 0; fault < FAULT_COUNT; fault++) {
        ARRAY_PUSH(*names, (Term){fault_name(fault), fault_summary(fault)});
    }
}

static void add_mistakes(Terms *names) {
    for (Mistake mistake = 0; mistake < MISTAKE_COUNT; mistake++) {
        const MistakeInfo *const info = mistake_info(mistake);
        ARRAY_PUSH(*names, (Term){info->name, info->summary});
    }
}

/* --keys refuses the actions that read or write a file. */
static void add_actions(Terms *names) {
    for (Action action = 0; action < ACTION_COUNT; action++) {
        const ActionInfo *const info = action_info(action);
        if (!(info->flags & ACTION_TOUCHES_FILE)) {
            ARRAY_PUSH(*names, (Term){info->name, info->help ? info->help : ""});
        }
    }
}

void vocabulary_add(Terms *names, Vocabulary vocabulary, const Catalog *catalog) {
    switch (vocabulary) {
    case VOCABULARY_NONE:
        break;
    case VOCABULARY_SCENES:
        add_scenes(names, catalog);
        break;
    case VOCABULARY_PROGRAMS:
        add_programs(names);
        break;
    case VOCABULARY_SCENES_AND_PROGRAMS:
        add_scenes(names, catalog);
        add_programs(names);
        break;
    case VOCABULARY_FAULTS:
        add_faults(names);
        break;
    case VOCABULARY_MISTAKES:
        add_mistakes(names);
        break;
    case VOCABULARY_ACTIONS:
        add_actions(names);
        break;
    }
}
