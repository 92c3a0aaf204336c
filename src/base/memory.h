/* Allocation that never returns NULL (running out ends the program with status 3), and arenas. */
#ifndef PARTSIM_BASE_MEMORY_H
#define PARTSIM_BASE_MEMORY_H

#include "base/error.h"

#include <stddef.h>

#define LENGTH_OF(array) ((int32_t)(sizeof(array) / sizeof((array)[0])))

/* Zeroed; release with free(). */
void *memory_new(size_t count, size_t item_bytes) __attribute__((returns_nonnull));
void *memory_resize(void *items, size_t count, size_t item_bytes) __attribute__((returns_nonnull));
char *memory_string(const char *string) __attribute__((returns_nonnull));
#define NEW(type, count) ((type *)memory_new((size_t)(count), sizeof(type)))

/* Makes room for `needed` items in a heap array, by doubling. New items are zeroed. */
void *memory_reserve(void *items, int32_t *capacity, int32_t needed, size_t item_bytes)
    __attribute__((returns_nonnull));
#define RESERVE(items, capacity, needed)                                                           \
    ((items) = (needed) <= (capacity) && (items) != NULL                                           \
                   ? (items)                                                                       \
                   : memory_reserve(items, &(capacity), needed, sizeof(__typeof__(*(items)))))

/* Memory that is released all at once. `Arena arena = {0}` is empty. */
typedef struct ArenaBlock ArenaBlock;
typedef struct {
    ArenaBlock *newest;
} Arena;

/* Zeroed. */
void *arena_new(Arena *arena, size_t count, size_t item_bytes) __attribute__((returns_nonnull));
void *arena_copy(Arena *arena, const void *items, size_t count, size_t item_bytes)
    __attribute__((returns_nonnull));
char *arena_string(Arena *arena, const char *string) __attribute__((returns_nonnull));
char *arena_substring(Arena *arena, const char *start, size_t length)
    __attribute__((returns_nonnull));
char *arena_printf(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);
void arena_free(Arena *arena);
#define ARENA_NEW(arena, type, count) ((type *)arena_new(arena, (size_t)(count), sizeof(type)))

/* A pointer to one more zeroed item of an array that began as NULL and only grew this way. */
void *arena_grow(Arena *arena, void *items, int32_t count, size_t item_bytes)
    __attribute__((returns_nonnull));
#define ARENA_PUSH(arena, items, count)                                                            \
    ((items) = arena_grow(arena, items, count, sizeof(__typeof__(*(items)))), &(items)[(count)++])

#endif
