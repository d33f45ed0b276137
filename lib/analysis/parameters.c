#include "analysis/parameters.h"

#include "base/memory.h"
#include "base/pattern.h"
#include "base/shell_words.h"
#include "runs/run_gpus.h"

constexpr int MOST_PARAMETERS = 24;

/* No label can have this name. */
#define WHOLE_COMMAND "the command"

/* Of a command. More are a list of files. */
constexpr int MOST_WORDS = 200;

static const char launchers[] = "env|mpirun|mpiexec|srun|mpirun.openmpi|mpirun.mpich|mpiexec.hydra";
static const char shells[] = "sh|bash|dash|zsh";

static const char pair_pattern[] =
    "([A-Za-z_][\\w.-]*)=(?|\"([^\"]*)\"|'([^']*)'|((?:[^\\s,;]|,(?=\\d))*))";

/* A value that is given twice, as of -I, is the list of both. */
static void add_value(struct facts *values, struct text name, const char *value)
{
    AUTO_FREE char *field = text_copy(name);
    const char *old = facts_text(values, field);
    AUTO_FREE char *both = memory_format("%s%s%s", old ? old : "", old ? " " : "", value);

    facts_set(values, field, both);
}

/* Adds a word such as "n=6", and returns whether it is one. */
static bool add_pair(struct facts *values, const char *word)
{
    size_t length =
        strspn(word, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-");
    bool is_pair = length && word[length] == '=' && !is_digit(*word);

    if (is_pair)
        add_value(values, (struct text){word, length}, word + length + 1);
    return is_pair;
}

static bool is_option(const char *word)
{
    return word[0] == '-' && is_letter(word[1 + (word[1] == '-')]);
}

static bool is_value(const char *word)
{
    return word && !is_option(word) && strcmp(word, "--") != 0;
}

/* Returns how many of the words after an option it has taken. */
static int add_option(struct facts *values, char *const *words, bool of_launcher)
{
    const char *name = *words + strspn(*words, "-");
    bool is_glued = name == *words + 1 && text_is_digits(text_of(name + 1)); /* -j4 */

    if (add_pair(values, name))
        return 0;
    /* LAMMPS: -var NAME VALUE */
    if (text_among(text_of(name), "var") && words[1] && is_value(words[1]) && words[2]) {
        add_value(values, text_of(words[1]), words[2]);
        return 2;
    }
    if (is_glued || !is_value(words[1])) {
        add_value(values, (struct text){name, is_glued ? 1 : strlen(name)},
                  is_glued ? name + 1 : "yes");
        return 0;
    }
    if (of_launcher && *name == 'n' && text_among(text_of(name), "n|np|ntasks") &&
        !facts_text(values, "ranks"))
        name = "ranks";
    if (!add_pair(values, words[1]))
        add_value(values, text_of(name), words[1]);
    return 1;
}

/* NOLINTNEXTLINE(misc-no-recursion): the command may be a shell's with -c. */
static void add_command(struct facts *values, const char *command)
{
    AUTO_FREE char **words = shell_split(command);
    bool of_launcher = false;
    int place = 0;

    for (char **word = words; *word && word - words < MOST_WORDS; word++) {
        struct text program = text_of(basename(*word));

        if (!place && text_among(program, launchers)) {
            of_launcher = true;
        } else if (text_among(program, shells) && word[1] && strcmp(word[1], "-c") == 0 &&
                   word[2]) {
            add_command(values, word[2]);
            word += 2;
        } else if (is_option(*word)) {
            word += add_option(values, word, of_launcher && !place);
        } else if (!add_pair(values, *word)) {
            AUTO_FREE char *name = memory_format(place ? "arg%d" : "program", place);

            add_value(values, text_of(name), *word);
            place++;
        }
    }
}

/* A value may have commas in it, as "1,000" has, and blanks if it is in quotes. */
static void add_label(struct facts *values, struct pattern *pair, const char *label)
{
    for (struct text rest = text_of(label); pattern_match(pair, rest);) {
        AUTO_FREE char *value = text_copy(pattern_capture(pair, 2));

        add_value(values, pattern_capture(pair, 1), value);
        rest = text_between(text_end(pattern_capture(pair, 0)), text_end(rest));
    }
}

static struct facts find_values(const struct facts *facts)
{
    struct facts found = {0};
    AUTO_FREE char *command = memory_format(facts_text(facts, "command") ? "%s" : "program %s",
                                            facts_command(facts) ? facts_command(facts) : "");

    add_command(&found, command);
    if (facts_text(facts, "ranks") || !facts_text(&found, "ranks"))
        facts_set(&found, "ranks", facts_text(facts, "ranks") ? facts_text(facts, "ranks") : "1");
    if (facts_text(facts, "threads") && !facts_text(&found, "threads") &&
        !facts_text(&found, "OMP_NUM_THREADS"))
        facts_set(&found, "threads", facts_text(facts, "threads"));
    if (facts_text(facts, "visible_gpus") && !facts_text(&found, "gpus"))
        facts_set_number(&found, "gpus",
                         (double)run_gpus_count(text_of(facts_text(facts, "visible_gpus"))), 0);
    return found;
}

static bool is_same(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

static bool differs(const struct parameters *parameters, const char *name)
{
    FOR_EACH (values, parameters->runs, parameters->run_count)
        if (!is_same(facts_text(values, name), facts_text(parameters->runs, name)))
            return true;
    return false;
}

static void add_names(struct parameters *parameters, bool must_differ)
{
    FOR_EACH (values, parameters->runs, parameters->run_count)
        FOR_EACH (name, values->fields.texts, values->fields.count)
            if (parameters->names.count < MOST_PARAMETERS &&
                !names_has(&parameters->names, *name) &&
                (!must_differ || differs(parameters, name->at)))
                names_number(&parameters->names, *name);
}

/* What a label says goes before what is found. The arguments of one program say nothing against
 * those of another. */
static void add_found(struct parameters *parameters, const struct trials *trials)
{
    AUTO_FREE struct facts *found = memory_new(trials->count + 1, sizeof *found);
    bool is_one_program = true;

    for (size_t run = 0; run < trials->count; run++) {
        found[run] = find_values(&trials->all[run].facts);
        is_one_program &= is_same(facts_text(&found[run], "program"), facts_text(found, "program"));
        parameters->lacks_commands |= !facts_command(&trials->all[run].facts);
    }
    for (size_t run = 0; run < trials->count; run++) {
        struct facts *values = &parameters->runs[run];

        for (size_t i = 0; i < found[run].fields.count && is_one_program; i++)
            if (!facts_text(values, found[run].fields.texts[i].at))
                facts_set(values, found[run].fields.texts[i].at, found[run].values[i]);
        if (!is_one_program)
            facts_set(values, WHOLE_COMMAND, facts_command(&trials->all[run].facts));
        facts_free(&found[run]);
    }
    parameters->ends_in_command = !is_one_program;
}

void parameters_find(struct parameters *parameters, const struct trials *trials)
{
    struct pattern *pair = pattern_compile("a pair", pair_pattern);

    *parameters = (struct parameters){.runs = memory_new(trials->count + 1, sizeof(struct facts)),
                                      .run_count = trials->count};
    for (size_t i = 0; i < trials->count; i++)
        if (facts_text(&trials->all[i].facts, "label"))
            add_label(&parameters->runs[i], pair, facts_text(&trials->all[i].facts, "label"));
    pattern_free(pair);
    add_names(parameters, false);
    add_found(parameters, trials);
    if (parameters->ends_in_command)
        names_number_of_string(&parameters->names, WHOLE_COMMAND);
    else
        add_names(parameters, true);
}

double parameters_number(const char *value)
{
    const char *digits = value ? value + (*value == '-') : "", *point = strchr(digits, '.');
    char *end;

    if (!is_digit(*digits) || (*digits == '0' && digits[1] && !strchr(".eE", digits[1])) ||
        (point && !is_digit(point[1])))
        return NAN;
    double number = strtod(value, &end);

    return !*end && fabs(number) < 1e30 ? number : NAN;
}

void parameters_add_cell(struct table *table, const char *value)
{
    (isnan(parameters_number(value)) ? table_add_text : table_add_figure)(table, value);
}

bool parameters_agree(const struct parameters *parameters, size_t a, size_t b, size_t number)
{
    return is_same(parameters_value(parameters, a, number),
                   parameters_value(parameters, b, number));
}

void parameters_free(struct parameters *parameters)
{
    FOR_EACH (values, parameters->runs, parameters->run_count)
        facts_free(values);
    free(parameters->runs);
    names_free(&parameters->names);
}
