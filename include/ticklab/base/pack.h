/* Packs values into bytes, for another process of this same program to unpack in the same order. */
#ifndef TICKLAB_BASE_PACK_H
#define TICKLAB_BASE_PACK_H

#include "ticklab/base/text.h"

static inline void pack_bytes(Text *out, const void *bytes, size_t size) {
    text_add_bytes(out, bytes, size);
}

static inline void pack_string(Text *out, const char *string) {
    text_add_bytes(out, string, strlen(string) + 1);
}

/* These two move `*packed` past what they read. */

static inline void unpack_bytes(const char **packed, void *out, size_t size) {
    memcpy(out, *packed, size);
    *packed += size;
}

/* The result points into the packed bytes. */
static inline const char *unpack_string(const char **packed) {
    const char *const string = *packed;
    *packed += strlen(string) + 1;
    return string;
}

#endif
