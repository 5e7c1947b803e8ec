/* Allocation that checks for overflow and failure, growing arrays, and arenas. */
#include "ticklab/base/memory.h"

#include <stdalign.h>
#include <stdint.h>
#include <stdio.h>

enum { FIRST_CAPACITY = 8, ARENA_CHUNK_BYTES = 32 << 10 };

struct ArenaChunk {
    struct ArenaChunk *older;
    size_t used, size;
    alignas(max_align_t) unsigned char bytes[];
};

static MemoryFailureHandler *failure_handler;
static void *failure_context;

void memory_on_failure(MemoryFailureHandler *handler, void *context) {
    failure_handler = handler;
    failure_context = context;
}

static _Noreturn void fail(void) {
    MemoryFailureHandler *const handler = failure_handler;
    failure_handler = NULL; /* The handler may run out of memory too. */
    if (handler) {
        handler(failure_context);
    }
    fputs("ticklab: out of memory\n", stderr);
    exit(2);
}

/* Returns at least 1, so that NULL from the C library always means failure. */
static size_t bytes_for(size_t count, size_t size) {
    if (size != 0 && count > SIZE_MAX / 2 / size) {
        fail();
    }
    return count * size > 0 ? count * size : 1;
}

static void *checked(void *block) {
    if (!block) {
        fail();
    }
    return block;
}

void *memory_alloc(size_t count, size_t size) {
    return checked(calloc(1, bytes_for(count, size)));
}

void *memory_resize(void *block, size_t count, size_t size) {
    return checked(realloc(block, bytes_for(count, size)));
}

void *memory_duplicate(const void *block, size_t count, size_t size) {
    void *const copy = memory_resize(NULL, count, size);
    return count > 0 ? memcpy(copy, block, count * size) : copy;
}

void *memory_grow(void *block, size_t *capacity, size_t needed, size_t size) {
    const size_t doubled = *capacity > 0 ? 2 * *capacity : FIRST_CAPACITY;
    const size_t grown = doubled > needed ? doubled : needed;
    block = memory_resize(block, grown, size);
    *capacity = grown;
    return block;
}

void memory_free_all(void *const *blocks, size_t count) {
    for (size_t i = 0; i < count; i++) {
        free(blocks[i]);
    }
}

void *arena_alloc(Arena *arena, size_t count, size_t size) {
    const size_t unit = alignof(max_align_t);
    const size_t bytes = (bytes_for(count, size) + unit - 1) / unit * unit;
    struct ArenaChunk *chunk = arena->newest;
    if (!chunk || chunk->size - chunk->used < bytes) {
        const size_t room = bytes > ARENA_CHUNK_BYTES ? bytes : ARENA_CHUNK_BYTES;
        chunk = memory_alloc(1, sizeof *chunk + room);
        chunk->older = arena->newest;
        chunk->size = room;
        arena->newest = chunk;
    }
    chunk->used += bytes;
    return chunk->bytes + chunk->used - bytes;
}

void *arena_copy(Arena *arena, const void *items, size_t count, size_t size) {
    return count > 0 ? memcpy(arena_alloc(arena, count, size), items, count * size) : NULL;
}

char *arena_string(Arena *arena, const char *text, size_t length) {
    char *const copy = arena_alloc(arena, length + 1, 1);
    return length > 0 ? memcpy(copy, text, length) : copy;
}

void arena_free(Arena *arena) {
    while (arena->newest) {
        struct ArenaChunk *const chunk = arena->newest;
        arena->newest = chunk->older;
        free(chunk);
    }
}
