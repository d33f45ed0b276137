#include "formats/survey.h"

#include "base/memory.h"

/* One screen of top(1) can have a thousand lines, before the next tool has its turn. */
constexpr int LINES_SURVEYED = 3000;
constexpr int BYTES_SURVEYED = 400000;
constexpr int PREFIX_SEARCH = 300;
constexpr int DATE_LINE_SEARCH = 300;

constexpr int OUTLINE_ROOM = 120;

#define DIALECT_ADDRESS(name) &name##_dialect,
static const struct dialect *const dialects[] = {DIALECTS(DIALECT_ADDRESS)};

static const struct dialect *dialect_of(struct text line, unsigned *families)
{
    *families = 0;
    for (size_t i = 0; line.length && i < COUNT(dialects); i++)
        if ((*families = dialects[i]->recognise(line)))
            return dialects[i];
    return NULL;
}

/* Many a line starts with a word and a colon. A host's name stands before the next one too. */
static bool is_label(struct input *input, size_t offset, const char *label)
{
    struct text next, other;

    if (text_is_digits(text_of(label)))
        return true;
    /* The lines of other hosts may come between. */
    for (int i = 0; i < PREFIX_SEARCH && input_peek(input, &offset, &next, INPUT_FOREVER) &&
                    (other = sieve_take_label(&next)).length;
         i++)
        if (text_is(other, label))
            return true;
    return false;
}

static bool is_stamped(struct input *input, size_t offset)
{
    struct text next;

    return input_peek(input, &offset, &next, INPUT_FOREVER) && sieve_take_stamp(&next).length;
}

/* A line that may as well be someone's own header is no proof of a prefix. */
static const struct dialect *dialect_after_prefix(struct text rest, unsigned *families)
{
    const struct dialect *dialect = dialect_of(rest, families);

    return *families & FAMILY_DATA ? NULL : dialect;
}

const struct dialect *survey_line(struct input *input, size_t offset, long number, struct text line,
                                  unsigned *families)
{
    unsigned plain_families;
    const struct dialect *plain = dialect_of(line, &plain_families), *found = NULL;
    bool searches = !input->sift && number < PREFIX_SEARCH;
    struct text label = searches ? sieve_take_label(&line) : (struct text){0};
    bool has_stamp = false;

    if (label.length)
        found = dialect_after_prefix(line, families);
    /* A banner is known whatever stands before it. */
    if (searches && !found && (!plain || plain_families & FAMILY_UNTOLD) &&
        (has_stamp = sieve_take_stamp(&line).length))
        found = dialect_after_prefix(line, families);
    AUTO_FREE char *name = found ? text_copy(label) : NULL;

    if (found &&
        (label.length ? is_label(input, offset, name) : !plain || is_stamped(input, offset))) {
        sieve_set_prefix(input, text_of(name), has_stamp);
        return found;
    }
    *families = plain_families;
    return plain;
}

/* Lines that differ only in digits and blanks show the same, so only the first is looked at. */
static bool is_new(struct names *outlines, struct text line)
{
    char outline[OUTLINE_ROOM + TEXT_PADDING] = "";
    size_t length = 0, known = outlines->count;

    for (size_t i = 0; i < line.length && length < OUTLINE_ROOM; i++) {
        outline[length] = line.at[i];
        length += !is_digit(line.at[i]) && line.at[i] != ' ';
    }
    return names_number(outlines, (struct text){outline, length}) == known;
}

static void add_sighting(struct survey *survey, const struct dialect *dialect, unsigned families)
{
    size_t at = 0;

    while (at < survey->count && survey->sightings[at].dialect != dialect)
        at++;
    /* After the first table, a line that only looks like a header of GPUs shows nothing. */
    if (at == COUNT(survey->sightings) || (families & FAMILY_DATA && survey->families))
        return;
    struct sighting *sighting = &survey->sightings[at];

    survey->count += at == survey->count;
    sighting->dialect = dialect;
    if (!sighting->first && !(families & FAMILY_UNTOLD))
        sighting->first = family_first(families);
    sighting->families |= families & FAMILIES;
    survey->families |= families & FAMILIES;
}

void survey_take(struct survey *survey, struct input *input, bool needs_one)
{
    struct names outlines = {0};
    struct text line;
    size_t offset = 0;
    int date_lines = 0;

    *survey = (struct survey){0};
    for (long number = 0;
         (needs_one || (number < LINES_SURVEYED && offset < BYTES_SURVEYED)) &&
         input_peek(input, &offset, &line, needs_one ? INPUT_FOREVER : INPUT_BRIEFLY);
         number++) {
        unsigned families;
        const struct dialect *dialect =
            is_new(&outlines, line) ? dialect_of(line, &families) : NULL;

        if (dialect)
            add_sighting(survey, dialect, families);
        needs_one &= !survey->families;
        if (number < DATE_LINE_SEARCH && date_lines < 2)
            date_lines += stamp_alone(line).length > 0;
    }
    survey->has_date_lines = date_lines == 2;
    names_free(&outlines);
}

const struct sighting *survey_find(const struct survey *survey, enum family family)
{
    const struct sighting *found = NULL;

    /* vmstat and top say less of memory and CPUs than the tools that are made for those. */
    FOR_EACH (sighting, survey->sightings, survey->count)
        if (sighting->families & family &&
            !(sighting->dialect->main & (FAMILY_MACHINE | FAMILY_TASKS)))
            return sighting;
    FOR_EACH (sighting, survey->sightings, survey->count) {
        if (sighting->families & family)
            return sighting;
        /* The banner of sar is also that of iostat, whose tables then follow. */
        if (sighting->dialect->may_follow & family && (sighting->families || !survey->families))
            found = sighting;
    }
    return found;
}

enum family survey_main(const struct survey *survey)
{
    FOR_EACH (sighting, survey->sightings, survey->count)
        if (sighting->families)
            return sighting->families & sighting->dialect->main ? sighting->dialect->main
                   : sighting->first                            ? sighting->first
                                                                : family_first(sighting->families);
    return 0;
}
