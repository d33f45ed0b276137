#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/command.h"
#include "base/instant.h"
#include "base/stamp.h"
#include "runs/run_facts.h"
#include "runs/run_gpus.h"

static const char help[] =
    "Usage: runinfo [OPTION]... RUN\n"
    "   or: runinfo [OPTION]... FILE...\n"
    "Tell a run's name, format, time zone, start, end, state, allocation and logs.\n"
    "\n"
    "      --last DURATION  add 'from': the time so long before its end, such as 1h\n"
    "      --redact         leave out the command, the host and all paths\n"
    "      --shell          write assignments for eval: run_start='1580930973.194286'\n" COMMAND_HELP
    "\n"
    "Example: runinfo ~/telemetry_stats/2020-02-05_20-29-31\n";

enum { OPTION_LAST = 256, OPTION_REDACT, OPTION_SHELL };

static const struct option options[] = {
    {"last", required_argument, NULL, OPTION_LAST},
    {"redact", no_argument, NULL, OPTION_REDACT},
    {"shell", no_argument, NULL, OPTION_SHELL},
    COMMAND_OPTIONS,
};

static double last = NAN;
static bool redact, shell;

static void write_assignments(const struct facts *facts, struct output *output)
{
    for (size_t i = 0; i < facts->fields.count; i++) {
        const char *field = facts->fields.texts[i].at;

        if (!facts->values[i] || field[strspn(field, "abcdefghijklmnopqrstuvwxyz_")])
            continue;
        output_format(output, "run_%s='", field);
        for (const char *at = facts->values[i]; *at; at++)
            output_text(output, *at == '\'' ? text_of("'\\''") : (struct text){at, 1});
        output_text(output, text_of("'\n"));
    }
}

/* A log of the CPUs opens with a banner, and one of counters with the sample that rates start from.
 */
static bool has_stamp_after_opening(const char *path)
{
    struct input input;
    struct stamp stamp;
    bool found = false;

    if (!input_open(&input, path))
        return false;
    for (struct text line; !found && input_line(&input, &line);)
        found = input.line > 1 && stamp_take(&line, &stamp).length;
    input_close(&input);
    return found || input.failed;
}

/* A fine log takes the place of its twin only if it covers the whole run. And as the job waits for
 * no sample, a run that was cut short may have logs with nothing to tell yet. */
static bool is_of_use(const struct facts *facts, const struct run_files *files, enum run_file kind)
{
    bool has_opening =
        kind == RUN_SYS_UTIL || kind == RUN_CPU_FINE || kind == RUN_IO || kind == RUN_INTERRUPTS;

    if (!files->paths[kind] || (kind == RUN_CPU_FINE && facts_text(facts, "cpu_fine_cut_at")) ||
        (kind == RUN_MEMORY_FINE && facts_text(facts, "memory_fine_cut_at")))
        return false;
    return !has_opening || facts_number(facts, "format") < 3 ||
           has_stamp_after_opening(files->paths[kind]);
}

static bool describe(struct facts *facts, const struct run_files *files)
{
    double from = facts_latest(facts) - last;
    struct output output;

    run_gpus_find(facts, files);
    facts_set_number(facts, "from", from <= facts_number(facts, "start") ? NAN : from, 6);
    for (enum run_file kind = RUN_FIRST_LOG; kind < RUN_FILES; kind++)
        facts_set(facts, run_file_kinds[kind],
                  !redact && is_of_use(facts, files, kind) ? files->paths[kind] : NULL);
    if (redact)
        run_facts_redact(facts);
    output_open(&output, STDOUT_FILENO);
    (shell ? write_assignments : facts_write)(facts, &output);
    return output_finish(&output);
}

int main(int argc, char **argv)
{
    struct run_files files;
    struct facts facts = {0};

    for (int option; (option = command_option(argc, argv, options, help)) != -1;) {
        redact |= option == OPTION_REDACT;
        shell |= option == OPTION_SHELL;
        if (option == OPTION_LAST)
            last = instant_seconds_of_option("--last", optarg);
    }
    if (optind == argc)
        command_misuse("name a run's folder, or its files");
    bool ok = run_files_find(&files, command_files(argv));

    ok &= files.name && run_facts_read(&facts, &files) && describe(&facts, &files);
    facts_free(&facts);
    run_files_free(&files);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
