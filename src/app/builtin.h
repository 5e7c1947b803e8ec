/* The files of scenes/, as embed-scenes.sh builds them into the program. */
#ifndef APP_BUILTIN_H
#define APP_BUILTIN_H

#include <stddef.h>

typedef struct {
    const char *name; /* the file's, without folder and ending */
    const unsigned char *bytes;
    size_t length;
} BuiltinScene;

extern const BuiltinScene BUILTIN_SCENES[];
extern const size_t BUILTIN_SCENE_COUNT;

#endif
