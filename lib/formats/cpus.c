#include "formats/cpus.h"

#include "formats/parsed_cpus.h"

const char *const cpu_value_names[CPU_VALUES] = {
	"usr|user", "nice", "sys|system", "iowait", "irq", "soft", "steal", "guest", "gnice", "idle",
};

static const char *const column_names[CPU_VALUES] = {
	"usr_pct",  "nice_pct",  "sys_pct",   "iowait_pct", "irq_pct",
	"soft_pct", "steal_pct", "guest_pct", "gnice_pct",  "idle_pct",
};

bool cpus_is_label(struct text word)
{
	return text_is(word, "all") || (text_is_digits(word) && word.length <= 8);
}

static bool may_be_zero(const char *line, struct cell cell)
{
	return (cell.form == CELL_MISSING) | (line[cell.at] == '0');
}

/* Before version 11.7.3, sysstat wrote zeros for an offline CPU, for its idle time too. */
static bool is_offline(const char *line, const struct cell *values)
{
	if (!(may_be_zero(line, values[CPU_USR]) & may_be_zero(line, values[CPU_IDLE])))
		return false;
	for (int i = 0; i < CPU_VALUES; i++)
		if (cell_value(line, values[i]) > 0)
			return false;
	return true;
}

static void write_series_row(struct filter *filter, struct text label, const char *line,
                             const struct cell *values)
{
	static const struct series_values columns = {column_names, CPU_VALUES};
	struct series_writer *series = &filter->series;

	if (!series->started)
		series_declare(series, &filter->input, "\tcpu", &columns, (1 << CPU_VALUES) - 1, "");
	char *to = series_begin_row(series, &filter->timeline.now, 0);

	series_end_row(series, series_put_cells(series, series_put_text(to, label), line, values));
}

void cpus_add(struct filter *filter, struct text label, const char *line,
              const struct cell values[CPU_VALUES])
{
	static const struct cell missing[CPU_VALUES];
	int cpu = *label.at == 'a' ? CPU_ALL : (int)number_of_word(word_load(label.at), label.length);

	if (cpu >= MOST_CPUS) {
		input_fail(&filter->input, "CPU %d is beyond the limit of %d CPUs", cpu, MOST_CPUS);
		return;
	}
	if (filter->settings.all_cpus_only && cpu != CPU_ALL)
		return;
	filter->samples++;
	if (is_offline(line, values))
		values = missing;
	if (filter->settings.parsed)
		parsed_cpus_add(filter, cpu, line, values[CPU_USR], values[CPU_IDLE]);
	else
		write_series_row(filter, label, line, values);
}
