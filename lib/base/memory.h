/* Allocation, which free() undoes, and which never returns NULL: to be out of memory is fatal, as
 * report_fatal has it. Other libraries are made to allocate here too, where they allow that. */
#pragma once

#include <stdlib.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* The size of the largest buffers. The fuzzers are much faster with less. */
#ifndef LARGE_BUFFER
#define LARGE_BUFFER (2 << 20)
#endif

/* Stands before the declaration of a pointer, which is then freed when it goes out of scope. */
#define AUTO_FREE __attribute__((cleanup(memory_free_variable)))

static inline void memory_free_variable(void *variable)
{
    void *pointer;

    memcpy(&pointer, variable, sizeof pointer);
    free(pointer);
}

/* Returns `count` zeroed elements. */
void *memory_new(size_t count, size_t size);

/* Returns `array` with room for exactly `count` elements. For NULL, that is a new one which is not
 * cleared, as suits a large buffer of which little may be used. */
void *memory_resize(void *array, size_t count, size_t size);

/* Returns `array`, which holds `count` elements, with a zeroed one after them. The array must have
 * been allocated by this function alone, or be NULL. */
void *memory_extend(void *array, size_t count, size_t size);

/* Adds a zeroed element to an array that grows by memory_extend, and gives its address. */
#define APPEND(array, count)                                                                       \
    ((array) = memory_extend((array), (count), sizeof(typeof(*(array)))), &(array)[(count)++])

/* A loop with a pointer to each item of an array, which may be NULL while it is empty. */
#define FOR_EACH(item, array, count)                                                               \
    for (typeof(*(array)) *(item) = (array); (item) && (item) < (array) + (count); (item)++)

/* qsort for an array that may be NULL while it is empty. */
#define SORT(array, count, compare)                                                                \
    ((count) ? qsort(array, count, sizeof(typeof(*(array))), compare) : (void)0)

/* For SORT on doubles. */
static inline int compare_numbers(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;

    return (a > b) - (a < b);
}

/* Returns a new string, formatted as by printf. */
[[gnu::format(printf, 1, 2)]] char *memory_format(const char *format, ...);

/* Adds an item, formatted as by printf, to a list in a string that starts as NULL. */
[[gnu::format(printf, 3, 4)]] void memory_append(char **list, const char *separator,
                                                 const char *format, ...);

/* Returns megabytes that will all be written, in huge pages if the kernel has any to spare. */
void *memory_new_huge(size_t size);
