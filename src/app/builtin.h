/* The files of scenes/, as embed-scenes.sh builds them into the program. */
#ifndef APP_BUILTIN_H
#define APP_BUILTIN_H

#include <stddef.h>

typedef struct {
    const char *name; /* the file's name without its folder; for a scene, also without .scene */
    const unsigned char *bytes;
    size_t length;
} BuiltinFile;

/* The scenes come first, and then the programs of scenes/loops. */
extern const BuiltinFile BUILTIN_FILES[];
extern const size_t BUILTIN_SCENE_COUNT, BUILTIN_FILE_COUNT;

#endif
