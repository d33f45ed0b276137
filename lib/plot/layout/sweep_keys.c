#include "plot/layout/sweep_keys.h"

#include "base/memory.h"
#include "plot/layout/panels.h"

/* Columns that tell of a single run, and not of what was tried in it. The first differ as a matter
 * of course. */
#define SERIAL_COLUMNS "|time|run|slurm_job"
#define CIRCUMSTANCES SERIAL_COLUMNS "|host|name|label|pid"

/* Columns are numbered as the catalogue's keys. After them comes the file, as if it were one. */
static const char *name_of(const struct names *columns, size_t column)
{
    return column < columns->count ? columns->texts[column].at : "file";
}

static const char *word_of(const struct line *line, const struct names *columns, size_t column)
{
    if (column == columns->count)
        return line->quantity->file;
    const char *word = column < line->entity->value_count ? line->entity->values[column] : NULL;

    return word ? word : "unknown";
}

/* What a column would do as a further key. */
struct effect {
    bool splits;   /* rows that are repeats without it */
    size_t curves; /* in a panel */
    bool is_id;    /* no curve would have more than one point */
};

static struct effect find_effect(const struct sweep_point *points, size_t count,
                                 const struct names *columns, size_t column)
{
    enum { CURVES, PLACES, OLD_POINTS, NEW_POINTS, SETS };
    struct names sets[SETS] = {0};

    FOR_EACH (point, points, count) {
        const char *word = word_of(point->line, columns, column);
        const char *name = point->line->quantity->name;

        for (int set = 0; set < SETS; set++) {
            AUTO_FREE char *member = memory_format(
                "%s\n%s\n%a\n%s", point->key ? point->key : "", set == OLD_POINTS ? "" : word,
                set == CURVES ? 0 : point->place, set >= OLD_POINTS ? name : "");

            names_number_of_string(&sets[set], member);
        }
    }
    struct effect effect = {sets[NEW_POINTS].count > sets[OLD_POINTS].count, sets[CURVES].count,
                            sets[CURVES].count == sets[PLACES].count};

    for (int set = 0; set < SETS; set++)
        names_free(&sets[set]);
    return effect;
}

static void add_key(struct sweep_point *points, size_t count, const struct names *columns,
                    size_t column)
{
    const char *name = name_of(columns, column);
    bool says_what = text_among(text_of(name), "source|file");

    FOR_EACH (point, points, count)
        memory_append(&point->key, ", ", "%s%s%.200s", says_what ? "" : name, says_what ? "" : " ",
                      word_of(point->line, columns, column));
}

static bool is_asked_for(const struct request *request, const char *name)
{
    FOR_EACH (key, request->selection.keys, request->selection.key_count)
        if (strcmp(*key, name) == 0)
            return true;
    return strcmp(name, "source") == 0;
}

/* A few curves can be told apart even if each is a single point. */
static bool would_be_key(const char *name, struct effect effect)
{
    return effect.splits && effect.curves <= (effect.is_id ? 3 : MOST_CURVES) &&
           !text_among(text_of(name), CIRCUMSTANCES);
}

char *sweep_keys_assign(struct sweep_point *points, size_t count, const struct dataset *dataset)
{
    const struct names *columns = &dataset->catalogue.keys;
    char *others = NULL;
    size_t x = 0;

    while (x < columns->count && !text_is(columns->texts[x], dataset->request->against))
        x++;
    for (size_t i = 0; i < columns->count; i++)
        if (i != x && is_asked_for(dataset->request, name_of(columns, i)))
            add_key(points, count, columns, i);
    for (size_t i = 0; i <= columns->count; i++)
        if (i != x && would_be_key(name_of(columns, i), find_effect(points, count, columns, i)))
            add_key(points, count, columns, i);
    for (size_t i = 0; i <= columns->count; i++)
        if (i != x && !text_among(text_of(name_of(columns, i)), SERIAL_COLUMNS) &&
            find_effect(points, count, columns, i).splits)
            memory_append(&others, ", ", "%s", name_of(columns, i));
    return others;
}
