/* What the fuzz targets share. Beyond not crashing, each checks one property of its parser. */
#ifndef TESTS_FUZZ_H
#define TESTS_FUZZ_H

#include <stdio.h>
#include <stdlib.h>

#include "ticklab/scene/scene.h"

/* NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static inline void require(bool holds, const char *promise) {
    if (!holds) {
        fprintf(stderr, "broken promise: %s\n", promise);
        abort();
    }
}

static inline Source source_of(const uint8_t *data, size_t size) {
    return (Source){"fuzzed", (const char *)data, size, NULL};
}

/* Frees the diagnostics. */
static inline void require_fair_messages(Diagnostics *diagnostics, bool succeeded) {
    require(succeeded == (diagnostics->errors == 0), "a failure, and only a failure, has an error");
    for (const char *rest = text_string(&diagnostics->text); *rest;) {
        const uint32_t code = utf8_next(&rest);
        require(code == '\n' || !character_is_control(code), "messages hold no control character");
    }
    diagnostics_free(diagnostics);
}

#endif
