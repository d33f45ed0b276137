#include <stdlib.h>
#include <unistd.h>

#include "base/command.h"
#include "base/output.h"
#include "base/stamp.h"
#include "formats/run_facts.h"

static const char help[] = "Usage: runinfo FILE...\n"
                           "Tell a run's format, time zone, start and end from its files.\n"
                           "\n" COMMAND_HELP "\n"
                           "Example: runinfo 2020-02-05_20-29-31/*.dat\n";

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

int main(int argc, char **argv)
{
	struct run_facts facts;
	struct output output;

	command_option(argc, argv, options, help);
	if (optind == argc)
		command_misuse("name the files of a run");
	bool sound = run_facts_read(&facts, argv + optind);

	output_open(&output, STDOUT_FILENO);
	if (sound) {
		output_format(&output, "field\tvalue\nformat\t%ld\n", facts.format);
		write_text(&output, "zone", facts.zone);
		write_time(&output, "start", facts.start);
		write_time(&output, "end", facts.end);
		write_text(&output, "host", facts.host);
		write_text(&output, "pname", facts.pname);
	}
	run_facts_free(&facts);
	return output_finish(&output) && sound ? EXIT_SUCCESS : EXIT_FAILURE;
}
