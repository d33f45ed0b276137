#include "base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <sys/mman.h>

#include "base/message.h"

static void *checked(void *allocation)
{
    if (!allocation)
        report_fatal("out of memory");
    return allocation;
}

void *memory_new(size_t count, size_t size)
{
    return checked(calloc(count ? count : 1, size));
}

void *memory_resize(void *array, size_t count, size_t size)
{
    return checked(reallocarray(array, count ? count : 1, size));
}

void *memory_extend(void *array, size_t count, size_t size)
{
    /* The capacity is always a power of two, so it need not be stored. */
    if ((count & (count - 1)) == 0)
        array = memory_resize(array, 2 * count, size);
    memset((char *)array + count * size, 0, size);
    return array;
}

[[gnu::format(printf, 1, 0)]] static char *format_anew(const char *format, va_list arguments)
{
    va_list again;

    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    size_t size = length < 0 ? 1 : (size_t)length + 1;
    char *text = memory_new(size, 1);

    vsnprintf(text, size, format, arguments);
    return text;
}

char *memory_format(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    char *text = format_anew(format, arguments);
    va_end(arguments);
    return text;
}

void memory_append(char **list, const char *separator, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    AUTO_FREE char *item = format_anew(format, arguments);
    va_end(arguments);
    char *longer = memory_format("%s%s%s", *list ? *list : "", *list ? separator : "", item);

    free(*list);
    *list = longer;
}

void *memory_new_huge(size_t size)
{
    const size_t page = 2 << 20;
    void *allocation = checked(aligned_alloc(page, (size + page - 1) / page * page));

    madvise(allocation, size, MADV_HUGEPAGE);
    return allocation;
}
