#include "analysis/parameters.h"

#include "base/memory.h"
#include "base/shell_words.h"

constexpr int MOST_PARAMETERS = 24;

/* Of a command. More are a list of files. */
constexpr int MOST_WORDS = 200;

static const char launchers[] = "mpirun|mpiexec|srun|mpirun.openmpi|mpirun.mpich|mpiexec.hydra";
static const char shells[] = "sh|bash|dash|zsh";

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

    if (length && word[length] == '=' && !is_digit(*word))
        add_value(values, (struct text){word, length}, word + length + 1);
    return length && word[length] == '=' && !is_digit(*word);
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
    if (text_among(text_of(name), "var") && is_value(words[1]) && words[2]) {
        add_value(values, text_of(words[1]), words[2]);
        return 2;
    }
    if (is_glued || !is_value(words[1])) {
        add_value(values, (struct text){name, is_glued ? 1 : strlen(name)},
                  is_glued ? name + 1 : "yes");
        return 0;
    }
    if (of_launcher && text_among(text_of(name), "n|np|ntasks") && !facts_text(values, "ranks"))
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

        of_launcher |= text_among(program, launchers);
        if (text_among(program, shells) && word[1] && strcmp(word[1], "-c") == 0 && word[2]) {
            add_command(values, word[2]);
            word += 2;
        } else if (is_option(*word)) {
            word += add_option(values, word, of_launcher);
        } else if (!add_pair(values, *word)) {
            AUTO_FREE char *name = memory_format(place ? "arg%d" : "program", place);

            add_value(values, text_of(name), *word);
            place++;
        }
    }
}

static void add_label(struct facts *values, const char *label)
{
    AUTO_FREE char *copy = memory_format("%s", label);

    for (char *rest = copy, *word; (word = strsep(&rest, " \t,;"));)
        add_pair(values, word);
}

static double count_items(const char *list)
{
    double count = 0;

    for (struct text rest = text_of(list), item; text_split(&rest, ',', &item);)
        count += item.length > 0;
    return count;
}

/* What a label says goes before what is found. */
static void add_found(struct facts *values, const struct facts *facts)
{
    struct facts found = {0};

    add_command(&found, facts_text(facts, "command"));
    if (facts_text(facts, "ranks") || !facts_text(&found, "ranks"))
        facts_set(&found, "ranks", facts_text(facts, "ranks") ? facts_text(facts, "ranks") : "1");
    if (facts_text(facts, "threads") && !facts_text(&found, "threads") &&
        !facts_text(&found, "OMP_NUM_THREADS"))
        facts_set(&found, "threads", facts_text(facts, "threads"));
    if (facts_text(facts, "visible_gpus") && !facts_text(&found, "gpus"))
        facts_set_number(&found, "gpus", count_items(facts_text(facts, "visible_gpus")), 0);
    for (size_t i = 0; i < found.fields.count; i++)
        if (!facts_text(values, found.fields.texts[i].at))
            facts_set(values, found.fields.texts[i].at, found.values[i]);
    facts_free(&found);
}

/* The arguments of one program say nothing against those of another. */
static bool run_one_program(const struct trials *trials)
{
    const char *first = facts_text(&trials->all->facts, "command");

    FOR_EACH (trial, trials->all, trials->count) {
        const char *command = facts_text(&trial->facts, "command");

        if (!first || !command || strcspn(command, " ") != strcspn(first, " ") ||
            strncmp(command, first, strcspn(first, " ")) != 0)
            return false;
    }
    return true;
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

void parameters_find(struct parameters *parameters, const struct trials *trials)
{
    bool with_commands = trials->count && run_one_program(trials);

    *parameters = (struct parameters){.runs = memory_new(trials->count + 1, sizeof(struct facts)),
                                      .run_count = trials->count};
    for (size_t i = 0; i < trials->count; i++)
        if (facts_text(&trials->all[i].facts, "label"))
            add_label(&parameters->runs[i], facts_text(&trials->all[i].facts, "label"));
    add_names(parameters, false);

    for (size_t i = 0; i < trials->count && with_commands; i++)
        add_found(&parameters->runs[i], &trials->all[i].facts);
    add_names(parameters, true);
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
