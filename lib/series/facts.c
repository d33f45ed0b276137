#include "series/facts.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "series/columns.h"

bool facts_recognise(struct input *input)
{
    struct text line;

    return input_peek(input, &(size_t){0}, &line, INPUT_FOREVER) &&
           text_is(text_trim(line), "field\tvalue");
}

static void keep(struct facts *facts, struct text field, char *value)
{
    size_t count = facts->fields.count, number = names_number(&facts->fields, field);

    if (number == count)
        (void)APPEND(facts->values, count);
    free(facts->values[number]);
    facts->values[number] = value;
}

void facts_read(struct facts *facts, struct input *input)
{
    for (struct text line, field; input_line(input, &line) && !input->cut;)
        if ((field = text_word(&line)).length && (line = text_trim(line)).length &&
            !text_is(field, "field"))
            keep(facts, field, column_unescape(line));
}

void facts_set(struct facts *facts, const char *field, const char *value)
{
    AUTO_FREE char *padded = text_copy(text_of(field));

    keep(facts, text_of(padded), value ? text_copy(text_of(value)) : NULL);
}

void facts_set_number(struct facts *facts, const char *field, double number, int decimals)
{
    AUTO_FREE char *text = isfinite(number) ? memory_format("%.*f", decimals, number) : NULL;

    facts_set(facts, field, text);
}

void facts_write(const struct facts *facts, struct output *output)
{
    output_text(output, text_of("field\tvalue\n"));
    for (size_t i = 0; i < facts->fields.count; i++) {
        AUTO_FREE char *escaped =
            facts->values[i] ? column_escape(text_of(facts->values[i])) : NULL;

        if (escaped)
            output_format(output, "%s\t%s\n", facts->fields.texts[i].at, escaped);
    }
}

const char *facts_text(const struct facts *facts, const char *field)
{
    for (size_t i = 0; i < facts->fields.count; i++)
        if (text_is(facts->fields.texts[i], field))
            return facts->values[i];
    return NULL;
}

double facts_number(const struct facts *facts, const char *field)
{
    const char *text = facts_text(facts, field);
    char *end;
    double number = text ? strtod(text, &end) : NAN;

    return text && end > text && fabs(number) < 1e11 ? number : NAN;
}

double facts_latest(const struct facts *facts)
{
    return fmax(facts_number(facts, "end"), facts_number(facts, "last"));
}

bool facts_is(const struct facts *facts, const char *field, const char *value)
{
    const char *text = facts_text(facts, field);

    return text && strcmp(text, value) == 0;
}

void facts_free(struct facts *facts)
{
    for (size_t i = 0; i < facts->fields.count; i++)
        free(facts->values[i]);
    free(facts->values);
    names_free(&facts->fields);
}
