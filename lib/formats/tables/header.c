#include "formats/tables/header.h"

#include "base/csv.h"
#include "base/memory.h"

/* pidstat -h has "# Time" where the others have the time. */
static bool skip_time(struct text *line)
{
    if (stamp_take(line, &(struct stamp){0}).length)
        return true;
    return text_is(text_word(line), "#") && text_is(text_word(line), "Time");
}

size_t header_split(const struct tool *tool, struct text line, struct text *names, char *separator)
{
    if ((tool->hint && !text_find(line, tool->hint)) ||
        (tool->starts_with_time && !skip_time(&line)))
        return 0;
    line = text_trim(line);
    text_skip(&line, tool->title ? tool->title : "#");
    *separator = csv_separator(line);
    if (tool->starts_with_time || !memchr(line.at, *separator, line.length))
        *separator = tool->has_gaps_in_header ? SEPARATOR_GAPS : SEPARATOR_BLANKS;
    size_t count = fields_split(line, *separator, names, ROWS_MOST_FIELDS);

    if (*separator == SEPARATOR_GAPS && !tool->has_gaps_in_rows)
        *separator = SEPARATOR_BLANKS;
    while (count && count <= ROWS_MOST_FIELDS && !names[count - 1].length)
        count--;
    return count <= ROWS_MOST_FIELDS ? count : 0;
}

const struct vocabulary *header_vocabulary(const struct tool *tool, const struct text *names,
                                           size_t count)
{
    for (const struct vocabulary *vocabulary = tool->vocabularies; vocabulary->terms && count > 1;
         vocabulary++)
        if (vocabulary_fits(vocabulary, names, count))
            return vocabulary;
    return NULL;
}

static size_t find_time(const struct tool *tool, const struct vocabulary *vocabulary,
                        const struct text *names, size_t count)
{
    if (!tool->time || *tool->time)
        return vocabulary_find(tool->time, names, count);
    return vocabulary_families(vocabulary, names + count - 1, 1) ? count : count - 1;
}

struct header *header_bind(const struct tool *tool, enum family family, const struct text *names,
                           const struct text *keys, size_t count)
{
    const struct vocabulary *vocabulary = header_vocabulary(tool, names, count);
    struct header *header =
        memory_new(1, sizeof *header + MOST_BINDINGS_OF_A_NAME * count * sizeof *header->feeds);

    header->count = count;
    if (!vocabulary)
        return header;
    header->families = vocabulary_families(vocabulary, names, count);
    header->key = vocabulary_find(vocabulary->key, names, count);
    header->name = vocabulary_find(vocabulary->name, names, count);
    header->host = vocabulary_find(tool->host, names, count);
    header->time = find_time(tool, vocabulary, names, count);
    for (size_t field = 0; field < count; field++) {
        struct binding bindings[MOST_BINDINGS_OF_A_NAME];
        struct text key = keys ? keys[field] : (struct text){0};
        size_t found = key.length && !family_kind(family)->key
                           ? 0
                           : vocabulary_bind(vocabulary, family, names[field], bindings);

        for (size_t i = 0; i < found; i++)
            header->feeds[header->feed_count++] = (struct feed_of_field){bindings[i], field, key};
    }
    return header;
}
