/* Rules of one line that are about one link, as controls are. */
#ifndef SCENE_EDIT_LINK_RULES_H
#define SCENE_EDIT_LINK_RULES_H

#include "ticklab/scene/scene.h"

/* The number of the name of the link or motor that the rule is about, or 0 for any other rule. */
uint32_t rule_link(const Rule *rule, SubjectKind kind);
/* Drops the editor's rules whose links are gone, and finds the buttons that the rules now read. */
void rules_follow_links(Scene *scene);

#endif
