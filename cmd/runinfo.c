#include <unistd.h>

#include "base/command.h"
#include "runs/logs.h"

static const char help[] =
    "Usage: runinfo [OPTION]... RUN\n"
    "   or: runinfo [OPTION]... FILE...\n"
    "Tell a run's name, format, time zone, start, end, state, allocation and logs.\n"
    "\n"
    "      --last DURATION  add 'from': the time so long before its end, such as 1h\n"
    "      --redact         leave out the command, the host and all paths\n"
    "      --shell          write assignments for sh: run_start='1580930973.194286'\n" COMMAND_HELP
    "\n"
    "Example: runinfo ~/telemetry_stats/2020-02-05_20-29-31\n";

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

static void pass_over(struct series_reader *, void *)
{
}

/* Which GPUs are the job's shows when their logs are opened. */
static void find_gpus(struct operand *run)
{
    for (const struct log *log = run->logs; log < run->logs + run->log_count; log++) {
        struct filter_settings settings = log_settings(run, log);

        if (log->owner || (log->kind && strcmp(log->kind, "gpu_detail") == 0))
            log_read(run, log, &settings, pass_over, NULL);
    }
}

int main(int argc, char **argv)
{
    char **operands = command_parse(argc, argv, help);
    struct operand_options opening = operand_options_of_command();
    struct operand run;
    struct output output;

    if (!*operands)
        command_misuse("name a run's folder, or its files");
    bool ok = operand_open_run(&run, operands, &opening);

    if (ok) {
        find_gpus(&run);
        operand_describe(&run, option_value("--redact"));
        output_open(&output, STDOUT_FILENO);
        (option_value("--shell") ? write_assignments : facts_write)(&run.facts, &output);
        ok = output_finish(&output) && !run.is_partial;
    }
    operand_close(&run);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
