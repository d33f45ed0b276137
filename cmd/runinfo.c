#include <stdlib.h>
#include <unistd.h>

#include "base/command.h"
#include "base/output.h"
#include "base/stamp.h"
#include "formats/run_facts.h"

static const char help[] = "Usage: runinfo RUN\n"
                           "   or: runinfo FILE...\n"
                           "Tell a run's name, format, time zone, start, end and logs.\n"
                           "\n" COMMAND_HELP "\n"
                           "Example: runinfo ~/telemetry_stats/2020-02-05_20-29-31\n";

static const struct option options[] = {COMMAND_OPTIONS};

static void write_time(struct output *output, const char *field, int64_t time)
{
    if (time > 0)
        output_format(output, "%s\t%lld.%06d\n", field, (long long)(time / MICROS),
                      (int)(time % MICROS));
}

static void write_text(struct output *output, const char *field, const char *text)
{
    if (text)
        output_format(output, "%s\t%.*s\n", field, (int)strcspn(text, "\n"), text);
}

static bool describe(const struct run_files *files)
{
    struct run_facts facts;
    struct output output;
    bool known = run_facts_read(&facts, files);

    output_open(&output, STDOUT_FILENO);
    if (known) {
        output_format(&output, "field\tvalue\nformat\t%ld\n", facts.format);
        write_text(&output, "name", files->name);
        write_text(&output, "folder", files->folder);
        write_text(&output, "zone", facts.zone);
        write_time(&output, "start", facts.start);
        write_time(&output, "end", facts.end);
        write_text(&output, "host", facts.host);
        write_text(&output, "pname", facts.pname);
        for (int kind = RUN_FIRST_LOG; kind < RUN_FILES; kind++)
            write_text(&output, run_file_kinds[kind], files->paths[kind]);
    }
    run_facts_free(&facts);
    return output_finish(&output) && known;
}

int main(int argc, char **argv)
{
    struct run_files files;

    command_option(argc, argv, options, help);
    if (optind == argc)
        command_misuse("name a run's folder, or its files");
    bool sound = run_files_find(&files, argv + optind);

    sound &= files.name && describe(&files);
    run_files_free(&files);
    return sound ? EXIT_SUCCESS : EXIT_FAILURE;
}
