#include "base/json.h"

#include "base/memory.h"
#include "base/utf8.h"

/* yajl does not check for a failed malloc(), so it allocates through memory.h. */
static void *resize(void *, void *block, size_t size)
{
    return memory_resize(block, size, 1);
}

static void *allocate(void *context, size_t size)
{
    return resize(context, NULL, size);
}

static void release(void *, void *block)
{
    free(block);
}

yajl_handle json_open(const yajl_callbacks *callbacks, void *context)
{
    yajl_handle parser =
        yajl_alloc(callbacks, &(yajl_alloc_funcs){allocate, resize, release, NULL}, context);

    yajl_config(parser, yajl_dont_validate_strings, 1);
    yajl_config(parser, yajl_allow_multiple_values, 1);
    return parser;
}

void json_write_string(struct output *output, const char *text)
{
    AUTO_FREE char *clean = utf8_clean(text);
    char *to = output_reserve(output, 2 * strlen(clean) + 2);

    *to++ = '"';
    for (const char *at = clean; *at; *to++ = *at++)
        if (*at == '"' || *at == '\\')
            *to++ = '\\';
    *to++ = '"';
    output->at = to;
}
