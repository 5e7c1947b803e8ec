/* Controls: the rules by which buttons drive a motor or release a link. */
#ifndef SCENE_EDIT_CONTROLS_H
#define SCENE_EDIT_CONTROLS_H

#include "editor.h"

typedef enum { DRIVE_OFF, DRIVE_LEFT_RIGHT, DRIVE_DOWN_UP, DRIVE_FIRE, DRIVE_COUNT } DriveKeys;
typedef enum {
    RELEASE_OFF,
    RELEASE_FIRE,
    RELEASE_UP,
    RELEASE_DOWN,
    RELEASE_LEFT,
    RELEASE_RIGHT,
    RELEASE_COUNT
} ReleaseKey;

extern const Word DRIVE_WORDS[], RELEASE_WORDS[];

/* What buttons do to a link, and to all others of its name. */
typedef struct {
    DriveKeys drive;
    double speed; /* of its motor, while the button for forwards is down */
    ReleaseKey release;
} Controls;

/* The scene's controls by the name of their link, so that an edit of many links takes linear time.
 * While one is open, only controls_set may change the scene's rules. It updates only the
 * index that it is given, so a second index still has the controls from before the edit. */
typedef struct ControlIndex ControlIndex;

ControlIndex *controls_open(const Scene *scene);
void controls_close(ControlIndex *index);
Controls controls_of(const ControlIndex *index, const LinkDef *link);
/* `link` is in the scene's list. It is given a name if it needs one. Returns NULL, or else the
 * cause of a failure, after which the edit must be reverted. */
const char *controls_set(ControlIndex *index, Editor *editor, LinkDef *link, Controls controls);
/* Gives `copy`, which is in the scene's list, rules like those of `original`. Returns false if
 * there is no room for them, after which the edit must be reverted. */
bool controls_copy(ControlIndex *index, Editor *editor, const LinkDef *original, LinkDef *copy);
/* Call this before `link` gains or loses its motor. Returns how many motors then have its name. */
int32_t controls_count_motor(ControlIndex *index, const LinkDef *link, bool will_have_motor);

#endif
