#include "formats/gpu/processes.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/names.h"
#include "formats/gpu/parsed_processes.h"
#include "formats/gpu/process_names.h"

constexpr int MOST_IN_SAMPLE = 1024;
/* GPUs are asked one after the other, so the stamps of one sample can differ: by this many
 * microseconds from row to row, and in all. */
constexpr int ROW_SPREAD = 9000;
constexpr int SAMPLE_SPREAD = 70000;

/* The values of a process. Only pmon logs the two utilizations. */
static const enum smi_column value_columns[] = {SMI_MEM_USED, SMI_UTIL, SMI_MEM_UTIL};
static const char *const value_names[] = {"mem_used_mib", "util_pct", "mem_util_pct"};

/* A row of the current sample. */
struct entry {
    const struct process_name *name;
    int64_t pid; /* or -1 */
    size_t gpu;  /* its number among the names of GPUs */
    double memory;
    int64_t time;
    bool idle; /* it is pmon's row of dashes for a GPU on which nothing runs */
    bool held; /* it is written when the sample ends */
};

struct processes {
    struct process_names names;
    struct names gpu_names;
    unsigned instance_count;
    bool stamped;
    bool by_gpu, by_pid; /* the keys of the series */
    bool matched;
    bool repeats, said_repeats; /* the sample's first row has come again */
    bool has_separators;        /* headers or date lines stand between the samples */
    bool after_header, in_sample, has_time;
    struct moment sample_time;
    size_t count;
    struct entry sample[MOST_IN_SAMPLE];
    struct parsed_processes parsed;
};

static void write_held(struct filter *filter)
{
    struct processes *state = filter->processes;

    for (const struct entry *entry = state->sample; entry < state->sample + state->count; entry++) {
        if (!entry->held)
            continue;
        char *to =
            series_begin_row(&filter->series, &state->sample_time, entry->name->escaped.length);

        *to++ = '\t';
        to = number_put_integer(to, (uint64_t)entry->pid);
        *to++ = '\t';
        to = number_put(to, entry->memory);
        series_end_row(&filter->series, series_put_text(to, entry->name->escaped));
    }
    state->count = 0;
    state->repeats = false;
}

static void end_sample(struct filter *filter)
{
    write_held(filter);
    filter->processes->in_sample = false;
}

/* Notes a header, or a date line with its stamp. */
static void take_separator(struct filter *filter, struct text stamp)
{
    struct processes *state = filter->processes;

    /* Two headers in a row enclose a sample in which no process ran; it takes an interval too. */
    if (!stamp.length && state->after_header && !state->in_sample && !state->stamped &&
        !filter->date_lines)
        timeline_advance(&filter->timeline);
    state->after_header = !stamp.length;
    state->has_separators |= state->in_sample;
    end_sample(filter);
    if (stamp.length && !state->stamped)
        timeline_mark(&filter->timeline, stamp);
}

static void declare_series(struct filter *filter, const struct smi_header *header)
{
    static const struct series_values values = {value_names, COUNT(value_names)};
    static const char *const keys[2][2] = {{"\tinstance", "\tpid"},
                                           {"\tgpu\tinstance", "\tgpu\tpid"}};
    struct processes *state = filter->processes;
    uint32_t present = 1;

    for (size_t i = 0; i < COUNT(value_columns); i++)
        present |= (uint32_t)smi_header_has(header, value_columns[i]) << i;
    series_declare(&filter->series, &filter->input, keys[state->by_gpu][state->by_pid], &values,
                   present, "\tname");
    if (filter->settings.side)
        series_declare(&filter->side, &filter->input, keys[state->by_gpu][state->by_pid], &values,
                       present, "\tname");
}

/* Writes what is left, and fails the filter if no row was selected. */
static void end(struct filter *filter)
{
    AUTO_FREE struct processes *state = filter->processes;

    write_held(filter);
    /* With --others, an empty result is no failure: nobody else used the GPUs. */
    if (filter->samples && !state->matched && !filter->settings.may_be_empty &&
        filter->settings.belonging != BELONGING_OTHERS) {
        process_names_report_no_match(&state->names);
        filter->failed = true;
    }
    process_names_free(&state->names);
    names_free(&state->gpu_names);
}

void processes_declare(struct filter *filter, const struct smi_header *header)
{
    const struct filter_settings *settings = &filter->settings;
    struct input *input = &filter->input;

    if (!filter->processes) {
        struct processes *state = filter->processes = memory_new(1, sizeof *filter->processes);

        state->by_gpu = smi_header_has(header, SMI_INDEX) || smi_header_has(header, SMI_IDENTITY);
        state->by_pid = smi_header_has(header, SMI_PID);
        filter->end = end;
        if (settings->parsed || settings->parsed_copy)
            parsed_processes_open(&state->parsed,
                                  settings->parsed ? &filter->output : &filter->parsed_copy);
    }
    end_sample(filter);
    filter->processes->after_header = false;
    filter->processes->has_separators = filter->date_lines;
    filter->processes->stamped = smi_header_has(header, SMI_TIME);
    if (settings->select_name && !smi_header_has(header, SMI_NAME))
        input_fail(input, "has no process names to select by");
    else if (settings->pid && !smi_header_has(header, SMI_PID))
        input_fail(input, "has no pids to select by");
    else if (settings->belonging && !smi_header_has(header, SMI_OWNER))
        input_fail(input, "does not say which processes are the job's; gpu_apps_* of a run does");
    else if (!settings->parsed)
        declare_series(filter, header);
    if (!smi_header_has(header, SMI_MEM_USED) && !input->failed &&
        first_time(&filter->said.no_memory))
        input_note(input,
                   "the log has no memory column, so memory is nan; pmon writes it with -s um");
}

RARE static void look_up_name(struct filter *filter, struct text name, struct smi_row *row)
{
    row->known_name = process_names_find(&filter->processes->names, filter, name, row->name_quoted);
    row->unwanted = row->stamp.length && !row->known_name->selected && row->known_name->digitless;
}

static void write_parsed(struct filter *filter, const char *line, const struct smi_row *row)
{
    parsed_processes_add(&filter->processes->parsed, &filter->timeline.now, row->known_name->plain,
                         line, row->values[SMI_MEM_USED]);
}

static bool is_same_process(const struct entry *a, const struct entry *b)
{
    return a->name == b->name && a->pid == b->pid && a->gpu == b->gpu;
}

static bool is_same_row(const struct entry *a, const struct entry *b)
{
    return is_same_process(a, b) && a->time == b->time && !islessgreater(a->memory, b->memory);
}

static struct entry *find_process(struct processes *state, const struct entry *entry)
{
    for (size_t i = 0; i < state->count; i++)
        if (is_same_process(&state->sample[i], entry))
            return &state->sample[i];
    return NULL;
}

/* A GPU is not both idle and in use in one sample. */
static bool contradicts_idle(const struct processes *state, const struct entry *entry)
{
    for (size_t i = 0; i < state->count; i++)
        if (state->sample[i].gpu == entry->gpu && (state->sample[i].idle || entry->idle))
            return true;
    return false;
}

static bool begins_sample(struct processes *state, const struct entry *entry, bool stamped)
{
    if (!state->in_sample || state->count == MOST_IN_SAMPLE)
        return true;
    if (!stamped)
        return !state->has_separators &&
               (find_process(state, entry) || contradicts_idle(state, entry));
    int64_t step = llabs(entry->time - state->sample[state->count - 1].time);

    return step > ROW_SPREAD || entry->time - state->sample[0].time > SAMPLE_SPREAD;
}

/* Numbers processes that have no pid by their name and their order within the sample. Returns 0 for
 * a row that may only repeat another, as some logs have their whole list several times over. */
static unsigned instance_of(struct processes *state, const struct entry *entry,
                            struct process_name *name)
{
    size_t order = 0;

    for (const struct entry *other = state->sample; other < state->sample + state->count; other++) {
        if (state->repeats && is_same_row(other, entry))
            return 0;
        order += is_same_process(other, entry);
    }
    while (order >= name->instance_count)
        *APPEND(name->instances, name->instance_count) = ++state->instance_count;
    return name->instances[order];
}

static bool goes_to_side(const struct filter *filter, const struct smi_row *row)
{
    return filter->settings.side && row->belonging == BELONGING_OTHERS;
}

static void write_series_row(struct filter *filter, const char *line, const struct smi_row *row,
                             const struct entry *entry, unsigned instance)
{
    struct processes *state = filter->processes;
    struct series_writer *series = goes_to_side(filter, row) ? &filter->side : &filter->series;
    struct cell values[COUNT(value_columns)];
    char *to = series_begin_row(series, &filter->timeline.now,
                                entry->name->escaped.length + GPU_LONGEST_NAME);

    if (state->by_gpu)
        to = series_put_text(to, state->gpu_names.texts[entry->gpu]);
    *to++ = '\t';
    to = state->by_pid ? cell_put(to, line, row->pid) : number_put_integer(to, instance);
    for (size_t i = 0; i < COUNT(value_columns); i++)
        values[i] = row->values[value_columns[i]];
    to = series_put_cells(series, to, line, values);
    series_end_row(series, series_put_text(to, entry->name->escaped));
}

static void add_to_sample(struct filter *filter, const char *line, const struct smi_row *row,
                          struct entry *entry)
{
    struct processes *state = filter->processes;
    struct entry *earlier = entry->pid >= 0 ? find_process(state, entry) : NULL;
    unsigned instance = entry->pid >= 0 ? 1 : instance_of(state, entry, row->known_name);

    /* A run's log may be empty. It lacks pids only in a run of 2020, where no figure uses it. */
    if (!instance && !filter->settings.may_be_empty && first_time(&state->said_repeats))
        input_note(&filter->input, "equal rows of one sample count once, but may be several "
                                   "processes; only a log with pids tells");
    /* Where the log names no GPU, a pid comes once for each GPU that it uses, and those rows add
     * up. But with stamps in whole seconds they may be two samples. */
    entry->held = entry->pid >= 0 && !state->by_gpu && filter->series.count == 1 &&
                  (!row->stamp.length || filter->timeline.now.digits);
    if (earlier && earlier->held)
        earlier->memory += entry->memory;
    if ((earlier && earlier->held) || !instance)
        return;
    if (!entry->held)
        write_series_row(filter, line, row, entry, instance);
    state->sample[state->count++] = *entry;
}

static bool is_idle(const char *line, const struct smi_row *row)
{
    return !row->pid.form && row->name.length == 1 && line[row->name.at] == '-';
}

RARE static void add_row(struct filter *filter, const char *line, const struct smi_row *row,
                         bool selected)
{
    static const char no_gpu[TEXT_PADDING] = "nan";
    struct processes *state = filter->processes;
    struct text gpu = text_at(line, row->gpu);
    bool stamped = row->stamp.length;
    struct entry entry = {
        .name = row->known_name,
        .idle = is_idle(line, row),
        .pid = state->by_pid && row->pid.form ? cell_integer(line, row->pid) : -1,
        .memory = cell_value(line, row->values[SMI_MEM_USED]),
        .time = stamped ? moment_micros(&filter->timeline.now) : 0,
    };

    if (state->by_gpu) {
        entry.gpu = names_number(
            &state->gpu_names,
            gpu.length && (is_digit(*gpu.at) || is_letter(*gpu.at)) ? gpu : text_of(no_gpu));
        if (entry.gpu == MOST_GPUS)
            input_fail(&filter->input, "has more than the limit of %d GPUs", MOST_GPUS);
    }
    if (begins_sample(state, &entry, stamped)) {
        write_held(filter);
        state->in_sample = true;
        state->has_time = stamped || timeline_advance(&filter->timeline);
        state->sample_time = filter->timeline.now;
    }
    state->repeats |= entry.pid < 0 && state->count && is_same_row(state->sample, &entry);
    if (selected && state->has_time && state->parsed.output && !goes_to_side(filter, row))
        write_parsed(filter, line, row);
    if (selected && state->has_time && !filter->settings.parsed)
        add_to_sample(filter, line, row, &entry);
    else if (state->count < MOST_IN_SAMPLE)
        state->sample[state->count++] = entry;
}

static void select_row(struct filter *filter, const char *line, struct smi_row *row)
{
    const struct filter_settings *settings = &filter->settings;
    struct text name = text_at(line, row->name);

    if (!row->known_name || !padded_equal(row->known_name->logged, name))
        look_up_name(filter, name, row);
    bool is_process = !is_idle(line, row);
    bool selected =
        row->known_name->selected && is_process &&
        (!settings->belonging || row->belonging == settings->belonging ||
         goes_to_side(filter, row)) &&
        (!settings->pid || (row->pid.form && cell_integer(line, row->pid) == settings->pid));

    filter->samples += is_process;
    filter->processes->matched |= selected;
    /* Rows that are not wanted matter only where they tell the samples apart. */
    if (!row->stamp.length || (selected && !settings->parsed))
        add_row(filter, line, row, selected);
    else if (selected)
        write_parsed(filter, line, row);
}

static void note_user(uint8_t *users, struct text gpu, enum belonging belonging)
{
    int64_t index = text_is_digits(gpu) && gpu.length <= 8 ? number_of_digits(gpu) : MOST_GPUS;

    if (index < MOST_GPUS)
        users[index] |= (uint8_t)(1 << belonging);
}

void processes_add_all(struct filter *filter, struct layouts *layouts)
{
    struct text line;

    for (struct smi_row *row; (row = layouts_next(layouts, &line));) {
        if (smi_begin_row(filter, line, row)) {
            if (filter->settings.gpu_users)
                note_user(filter->settings.gpu_users, text_at(line.at, row->gpu), row->belonging);
            if (!row->unwanted)
                select_row(filter, line.at, row);
        } else if (smi_parts_samples(row)) {
            take_separator(filter, text_at(line.at, row->stamp));
        }
    }
}
