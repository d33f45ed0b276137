#define PCRE2_CODE_UNIT_WIDTH 8

#include "base/pattern.h"

#include <pcre2.h>

#include "base/command.h"
#include "base/memory.h"

struct pattern {
    pcre2_code *code;
    pcre2_match_data *match;
    bool has_jit;
    const char *subject; /* of the last match */
    const char **group_names;
};

/* An entry of PCRE2's table is the group's number in two bytes, and then its name. */
static const char **list_group_names(const struct pattern *pattern)
{
    const char **names = memory_new(pattern_captures(pattern) + 1, sizeof *names);
    uint32_t count, size;
    PCRE2_SPTR entry;

    pcre2_pattern_info(pattern->code, PCRE2_INFO_NAMECOUNT, &count);
    pcre2_pattern_info(pattern->code, PCRE2_INFO_NAMEENTRYSIZE, &size);
    pcre2_pattern_info(pattern->code, PCRE2_INFO_NAMETABLE, (void *)&entry);
    for (; count; count--, entry += size)
        names[entry[0] << 8 | entry[1]] = (const char *)entry + 2;
    return names;
}

struct pattern *pattern_compile(const char *option, const char *source)
{
    int error;
    PCRE2_SIZE offset;
    PCRE2_UCHAR message[256];
    pcre2_code *code = pcre2_compile((PCRE2_SPTR)source, PCRE2_ZERO_TERMINATED,
                                     PCRE2_UTF | PCRE2_MATCH_INVALID_UTF, &error, &offset, NULL);

    if (!code) {
        pcre2_get_error_message(error, message, sizeof message);
        command_misuse("%s '%s': %s at offset %zu", option, source, message, offset);
    }
    struct pattern *pattern = memory_new(1, sizeof *pattern);
    size_t jit_size = 0;

    pcre2_jit_compile(code, PCRE2_JIT_COMPLETE);
    pcre2_pattern_info(code, PCRE2_INFO_JITSIZE, &jit_size);
    *pattern = (struct pattern){.code = code,
                                .match = pcre2_match_data_create_from_pattern(code, NULL),
                                .has_jit = jit_size > 0};
    pattern->group_names = list_group_names(pattern);
    return pattern;
}

void pattern_free(struct pattern *pattern)
{
    pcre2_match_data_free(pattern->match);
    pcre2_code_free(pattern->code);
    free(pattern->group_names);
    free(pattern);
}

bool pattern_match(struct pattern *pattern, struct text text)
{
    PCRE2_SPTR subject = (PCRE2_SPTR)text.at;
    int result = PCRE2_ERROR_JIT_STACKLIMIT;

    pattern->subject = text.at;
    if (pattern->has_jit)
        result = pcre2_jit_match(pattern->code, subject, text.length, 0, 0, pattern->match, NULL);
    /* The interpreter keeps on the heap what does not fit the small stack of the JIT's code. */
    if (result == PCRE2_ERROR_JIT_STACKLIMIT)
        result =
            pcre2_match(pattern->code, subject, text.length, 0, PCRE2_NO_JIT, pattern->match, NULL);
    return result >= 0;
}

unsigned pattern_captures(const struct pattern *pattern)
{
    return pcre2_get_ovector_count(pattern->match) - 1;
}

struct text pattern_capture(const struct pattern *pattern, unsigned group)
{
    const PCRE2_SIZE *ends = pcre2_get_ovector_pointer(pattern->match) + (size_t)2 * group;

    if (ends[0] >= ends[1])
        return (struct text){pattern->subject, 0};
    return (struct text){pattern->subject + ends[0], ends[1] - ends[0]};
}

const char *pattern_group_name(const struct pattern *pattern, unsigned group)
{
    return pattern->group_names[group];
}
