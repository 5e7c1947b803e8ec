/* Allocation. These calls never return NULL: when memory runs out they call the failure handler,
 * which must not return. The default one prints a message and exits with status 2. */
#ifndef TICKLAB_BASE_MEMORY_H
#define TICKLAB_BASE_MEMORY_H

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#define UNUSED __attribute__((unused))

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Reads a ring buffer to which `count` items have been added so far. An `age` of 0 gives a pointer
 * to the newest item. The result is NULL if no item of that age is kept. */
#define RING_ITEM(ring, count, age)                                                            \
    ((age) < (count) && (age) < COUNT_OF(ring) ? &(ring)[((count)-1 - (age)) % COUNT_OF(ring)] \
                                               : NULL)

typedef void MemoryFailureHandler(void *context);

/* NULL restores the default. */
void memory_on_failure(MemoryFailureHandler *handler, void *context);

/* Zeroed. Release with free(). */
void *memory_alloc(size_t count, size_t size);
void *memory_resize(void *block, size_t count, size_t size);
void *memory_duplicate(const void *block, size_t count, size_t size);

/* free() for each of several blocks. */
#define FREE_ALL(...) memory_free_all((void *[]){__VA_ARGS__}, COUNT_OF(((void *[]){__VA_ARGS__})))
void memory_free_all(void *const *blocks, size_t count);

/* The slow path of memory_reserve. */
void *memory_grow(void *block, size_t *capacity, size_t needed, size_t size);

/* Returns `block`, grown by doubling if `*capacity` is below `needed`. */
static inline void *memory_reserve(void *block, size_t *capacity, size_t needed, size_t size) {
    return needed <= *capacity ? block : memory_grow(block, capacity, needed, size);
}

/* A growing array. All zeros is empty; release with free(array.items). */
#define ARRAY_OF(Type)                                                                    \
    struct {                                                                              \
        Type *items; /* NOLINT(bugprone-macro-parentheses): a type cannot be bracketed */ \
        size_t count, capacity;                                                           \
    }

/* NOLINTBEGIN(bugprone-sizeof-expression): the items may be pointers */
#define ARRAY_RESERVE(array, needed) \
    ((array).items =                 \
         memory_reserve((array).items, &(array).capacity, (needed), sizeof *(array).items))
/* NOLINTEND(bugprone-sizeof-expression) */

/* The value must not be read from `array` itself, which may move. */
#define ARRAY_PUSH(array, ...) \
    (ARRAY_RESERVE(array, (array).count + 1), (array).items[(array).count++] = (__VA_ARGS__))

/* Adds items of all zeros, if there are fewer than `needed`. */
#define ARRAY_EXTEND(array, needed)                                                          \
    ((array).count < (needed) ? (memset(ARRAY_RESERVE(array, needed) + (array).count, 0,     \
                                        ((needed) - (array).count) * sizeof *(array).items), \
                                 (void)((array).count = (needed)))                           \
                              : (void)0)

/* Moves the items from `index` on up by one. The value must not be read from `array` either. */
#define ARRAY_INSERT(array, index, ...)                            \
    (ARRAY_RESERVE(array, (array).count + 1),                      \
     memmove((array).items + (index) + 1, (array).items + (index), \
             ((array).count++ - (index)) * sizeof *(array).items), \
     (array).items[index] = (__VA_ARGS__))

/* A pointer to the last item, or NULL if there is none. */
#define ARRAY_LAST(array) ((array).count > 0 ? &(array).items[(array).count - 1] : NULL)

/* Replaces the array's items with a copy of the `number` items at `others`. */
#define ARRAY_ASSIGN(array, others, number)                                             \
    ((array).count = (number), ARRAY_RESERVE(array, (array).count),                     \
     (array).count > 0                                                                  \
         ? (void)memcpy((array).items, (others), (array).count * sizeof *(array).items) \
         : (void)0)

/* Drops the items for which `condition` is false, and keeps the order of the others. The condition
 * finds its item at the index that is named `i`. */
#define ARRAY_KEEP_IF(array, i, condition)                      \
    do {                                                        \
        size_t kept_count = 0;                                  \
        for (size_t i = 0; (i) < (array).count; (i)++) {        \
            if (condition) {                                    \
                (array).items[kept_count++] = (array).items[i]; \
            }                                                   \
        }                                                       \
        (array).count = kept_count;                             \
    } while (0)

/* Sorts the array. An empty one is skipped, because qsort must not be given NULL. */
#define ARRAY_SORT(array, compare)                                                           \
    ((array).count > 1 ? qsort((array).items, (array).count, sizeof *(array).items, compare) \
                       : (void)0)
/* -1, 0 or 1, for comparators. */
#define ORDER_OF(a, b) (((a) > (b)) - ((a) < (b)))

/* Empties the array without freeing its items. Use it on a copy that must not share them. */
#define ARRAY_FORGET(array) ((array).items = NULL, (array).count = (array).capacity = 0)

/* Call this after copying an array by assignment, to give the copy items of its own. */
#define ARRAY_UNSHARE(array)                                                                \
    ((array).items = memory_duplicate((array).items, (array).count, sizeof *(array).items), \
     (array).capacity = (array).count)

/* An arena allocator: its blocks never move, and are all freed together. All zeros is empty. */
typedef struct {
    struct ArenaChunk *newest;
} Arena;

/* Zeroed, and aligned for any type. */
void *arena_alloc(Arena *arena, size_t count, size_t size);
void *arena_copy(Arena *arena, const void *items, size_t count, size_t size);
/* Copies `length` bytes and adds a terminating NUL. */
char *arena_string(Arena *arena, const char *text, size_t length);
void arena_free(Arena *arena);

#endif
