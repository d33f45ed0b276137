#include "plot/data/sweep_load.h"

#include "base/csv.h"
#include "base/memory.h"
#include "plot/data/load.h"
#include "series/columns.h"

struct sweep_loader {
    struct dataset *dataset;
    struct request *request;
};

/* Makes a key of the column with that name, in any case, or else with that number. Returns its
 * name, or fails the input. */
static const char *make_key(const struct series_reader *reader, const char *name)
{
    size_t found = series_find(reader, text_of(name));
    AUTO_FREE char *list = NULL;

    for (size_t i = 0; i < reader->count; i++) {
        if (found == reader->count && strcasecmp(name, reader->columns[i].name) == 0)
            found = i;
        memory_append(&list, " ", "%s", reader->columns[i].name);
    }
    if (found == reader->count && text_is_digits(text_of(name)))
        found = strtoul(name, NULL, 10) - 1;
    if (found >= reader->count) {
        input_fail(reader->input, "has no column '%s'; it has %s", name, list);
        return name;
    }
    reader->columns[found].kind = COLUMN_KEY;
    return reader->columns[found].name;
}

/* Filters pass over columns of values, so those that they name become keys. */
static void make_filtered_keys(const struct series_reader *reader, const struct choice *choice)
{
    FOR_EACH (filter, choice->filters, choice->filter_count) {
        size_t column = series_find(reader, filter->key);

        if (column < reader->count)
            reader->columns[column].kind = COLUMN_KEY;
    }
}

constexpr int MOST_SETTINGS = 8;

/* Whether a column of numbers is a second thing that was varied, as "threads" may be beside "n": it
 * has a few values, and each comes with more than one of x. */
static bool is_parameter(const struct series_reader *reader, size_t column, size_t x)
{
    enum { XS, VALUES, PAIRS, SETS };
    struct names sets[SETS] = {0};
    struct text line, fields[SERIES_MOST_COLUMNS];

    for (size_t offset = 0; sets[VALUES].count <= MOST_SETTINGS &&
                            input_peek(reader->input, &offset, &line, INPUT_FOREVER);) {
        if (csv_split(line, reader->separator, fields, COUNT(fields)) != reader->count)
            continue;
        AUTO_FREE char *pair =
            memory_format("%.*s\t%.*s", TEXT_SHOWN(fields[x]), TEXT_SHOWN(fields[column]));

        names_number(&sets[XS], fields[x]);
        names_number(&sets[VALUES], fields[column]);
        names_number_of_string(&sets[PAIRS], pair);
    }
    size_t values = sets[VALUES].count, xs = sets[XS].count;
    bool is_grid = values > 1 && values <= MOST_SETTINGS && xs > 1 &&
                   4 * sets[PAIRS].count >= 3 * values * xs && sets[PAIRS].count > xs &&
                   sets[PAIRS].count > values;

    for (int set = 0; set < SETS; set++)
        names_free(&sets[set]);
    return is_grid;
}

static bool is_chosen(const struct selection *selection, const char *column)
{
    FOR_EACH (choice, selection->choices, selection->count)
        FOR_EACH (formula, choice->formulas, choice->formula_count)
            for (size_t i = 0; i < formula->term_count; i++)
                if (text_is(formula->terms[i], column))
                    return true;
    return false;
}

/* Its rows must not be averaged as if they were repeats. */
static void make_parameters_keys(const struct series_reader *reader, const struct request *request)
{
    size_t x = series_find(reader, text_of(request->against));

    for (size_t i = 0; i < reader->count && x < reader->count; i++) {
        struct series_column *column = &reader->columns[i];

        if (column->kind == COLUMN_VALUE && !column_unit(text_of(column->name)) &&
            !text_among(text_of(column->name),
                        "time|status|slurm_job|seed|rep|repeat|trial|speedup") &&
            !text_starts(text_of(column->name), IDEAL_PREFIX) &&
            !is_chosen(&request->selection, column->name) && is_parameter(reader, i, x))
            column->kind = COLUMN_KEY;
    }
}

/* Adds a column to a choice, if it is the ideal of one that the choice has. */
static void add_if_ideal(struct choice *choice, const char *column, struct catalogue *catalogue)
{
    struct text name = text_of(column), of = name;
    bool is_wanted = false;

    if (!text_skip(&of, IDEAL_PREFIX))
        return;
    FOR_EACH (formula, choice->formulas, choice->formula_count) {
        if (text_equal(formula->name, name))
            return;
        is_wanted |= text_equal(formula->name, of);
    }
    name.at = catalogue_own(catalogue, text_copy(name));
    if (is_wanted)
        *APPEND(choice->formulas, choice->formula_count) =
            (struct formula){name, 1, .terms = {name}};
}

static void load_table(struct series_reader *reader, void *context)
{
    const struct sweep_loader *loader = context;
    struct catalogue *catalogue = &loader->dataset->catalogue;
    struct request *request = loader->request;
    struct selection *selection = &request->selection;

    request->against =
        catalogue_own(catalogue, text_copy(text_of(make_key(reader, request->against))));
    FOR_EACH (key, selection->keys, selection->key_count)
        *key = catalogue_own(catalogue, text_copy(text_of(make_key(reader, *key))));
    make_parameters_keys(reader, request);
    make_filtered_keys(reader, &selection->common);
    FOR_EACH (choice, selection->choices, selection->count)
        make_filtered_keys(reader, choice);
    for (size_t i = 0; i < reader->count; i++) {
        const char *name = reader->columns[i].name;

        /* With a text "name" beside "source" and "duration_s", it would be taken for marks. */
        if (reader->columns[i].kind == COLUMN_TEXT)
            reader->columns[i].kind = COLUMN_KEY;
        if (*name && series_find(reader, text_of(name)) != i)
            input_fail(reader->input, "has two columns named '%s'", name);
        FOR_EACH (choice, selection->choices, selection->count)
            if (reader->columns[i].kind == COLUMN_VALUE)
                add_if_ideal(choice, name, catalogue);
    }
    if (!reader->input->failed)
        load_series(reader, &(struct loader){.dataset = loader->dataset});
}

bool sweep_load_input(struct dataset *dataset, struct request *request, struct input *input)
{
    series_read_any_table(input, load_table, &(struct sweep_loader){dataset, request});
    return input_close(input) && !(request->strict && input->damaged);
}

bool sweep_load(struct dataset *dataset, struct request *request)
{
    FOR_EACH (file, request->files, request->file_count) {
        struct input input;

        input_open(&input, file->path);
        if (!sweep_load_input(dataset, request, &input))
            return false;
    }
    return dataset_finish(dataset);
}
