/* A scene as text, for the tests and the fuzzer. */
#ifndef TESTS_SCENE_WRITTEN_H
#define TESTS_SCENE_WRITTEN_H

#include "ticklab/scene/write.h"

/* The caller frees it. */
static inline char *written(const Scene *scene) {
    char *text = NULL;
    size_t length = 0;
    FILE *const out = open_memstream(&text, &length);
    scene_write(out, scene);
    fclose(out);
    return text;
}

#endif
