#include "formats/options.h"

static const char help[] =
	"Usage: mpstat2parsed [OPTION]... [FILE]...\n"
	"Turn CPU logs of mpstat or sar -u into PARSED_sys_util, or into a series.\n"
	"\n"
	"  -s, --series         write a series, with the date and every column\n"
	"  -a, --all-only       keep only the mean over all CPUs\n" FILTER_HELP "\n"
	"Example: mpstat -P ALL 1 60 | mpstat2parsed --series | tplot -o cpu.png\n";

static const struct option options[] = {
	{"series", no_argument, NULL, 's'},
	{"all-only", no_argument, NULL, 'a'},
	FILTER_OPTIONS,
};

int main(int argc, char **argv)
{
	struct filter_settings settings = {.family = FAMILY_CPU, .parsed = true};

	for (int option; (option = filter_option(argc, argv, options, help, &settings)) != -1;) {
		if (option == 's')
			settings.parsed = false;
		else
			settings.all_cpus_only = true;
	}
	return filter_run(&settings, command_files(argv));
}
