/* Reads top -b: for each sample some lines on the machine, then a table of its processes. */
#include "formats/dialect.h"
#include "formats/tables/glossary.h"
#include "formats/tables/rows.h"

static const struct term process_terms[] = {
    {"%CPU", "cpu_pct", 1},
    {"%MEM", "mem_pct", 1},
    {"VIRT", "virtual_mib", KIB},
    {"RES", "rss_mib", KIB},
    {"SHR", "shared_mib", KIB},
    {"nTH", "threads_count", 1},
    {0},
};

static const struct vocabulary vocabularies[] = {
    {"RES|TIME+", FAMILY_TASKS, process_terms, "PID", .name = "COMMAND"},
    {0},
};

/* A name is what letter_of gives for a line, then the word after a number in that line, in English,
 * French, Spanish or German. */
static const struct term machine_terms[] = {
    {"Cus|Cut", "usr_pct", 1},
    {"Csy", "sys_pct", 1},
    {"Cni", "nice_pct", 1},
    {"Cid", "idle_pct", 1},
    {"Cwa", "iowait_pct", 1},
    {"Chi", "irq_pct", 1},
    {"Csi", "soft_pct", 1},
    {"Cst", "steal_pct", 1},
    {"Mtotal|Mgesamt", "total_mib", 1},
    {"Mfree|Mlibr|Mlibre|Mfrei", "free_mib", 1},
    {"Mused|Mutil|Musado|Mbelegt", "used_mib", 1},
    {"Mbuffers", "buffers_mib", 1},
    {"Mbuff/cache|Scached|Mtamp/cache|MPuffer/Cache", "cached_mib", 1},
    {"Savail|Sdispo|Sdispon|Sverf", "available_mib", 1},
    {"Stotal|Sgesamt", "swap_total_mib", 1},
    {"Sused|Sutil|Susado|Sbelegt", "swap_used_mib", 1},
    {"Ttotal|Tgesamt", "tasks_count", 1},
    {"Trunning|Tlaufend|Tejecutar", "running_count", 1},
    {0},
};

static const struct vocabulary machine[] = {
    {"", FAMILY_CPU | FAMILY_MEMORY | FAMILY_LOAD, .terms = machine_terms},
    {0},
};

static bool is_start(struct text line)
{
    return text_starts(line, "top - ") && text_find(line, " up ");
}

/* The letter of a line such as "%Cpu(s): ...", "MiB Mem : ...", "Swap: ..." or "Tasks: ...", whose
 * label may be translated; 0 for any other. */
static char letter_of(struct text line)
{
    bool has_unit = line.length > 4 && text_starts(text_after(line, 1), "iB ");
    struct text label = has_unit ? text_after(line, 4) : line;

    if (text_starts(line, "%Cpu") || text_starts(line, "%CPU") || text_starts(line, "Cpu"))
        return text_find(line, "sy,") ? 'C' : 0;
    if (!text_find(line, "total,") && !text_find(line, "gesamt,"))
        return 0;
    if (text_starts(label, "Swap") || text_starts(label, "Éch") || text_starts(label, "Inter"))
        return 'S';
    if (has_unit || text_starts(label, "Mem"))
        return 'M';
    return text_starts(line, "Tasks:") || text_find(line, "ombie") ? 'T' : 0;
}

static unsigned family_of(struct text line)
{
    char letter = letter_of(line);

    return letter == 'C' ? FAMILY_CPU : letter == 'T' ? FAMILY_LOAD : letter ? FAMILY_MEMORY : 0;
}

static void take_loads(struct tool_sample *sample, struct text line)
{
    static const char *const columns[] = {"load1_count", "load5_count", "load15_count"};
    const char *loads = memrchr(line.at, ':', line.length);
    struct text rest = loads ? text_between(loads + 1, text_end(line)) : text_of("");
    struct row *row = sample_row(sample, (struct text){0});
    struct cell cell;

    for (int i = 0;
         i < 3 && row && (rest = text_trim_start(rest), cell_take(line.at, &rest, &cell)); i++) {
        row_set(sample, row, columns[i], cell_value(line.at, cell));
        text_skip(&rest, ",");
    }
}

static void begin(struct rows *rows, struct text line)
{
    struct filter *filter = rows->filter;
    struct text rest = text_after(line, strlen("top - "));

    sample_end(rows->sample, false);
    if (!timeline_read(&filter->timeline, text_word(&rest))) {
        input_skip(&filter->input, "no such time", line);
        filter->timeline.awaits_mark = true;
        return;
    }
    sample_begin(rows->sample, true);
    if (filter->settings.family == FAMILY_LOAD)
        take_loads(rows->sample, line);
}

/* Takes "5.9 us,", "1.6%us," and "62.8G total,". Where a number has not fitted, "26395108+total".
 */
static void take_figures(struct rows *rows, struct text line)
{
    struct tool_sample *sample = rows->sample;
    bool has_unit = text_starts(text_after(line, 1), "iB ");
    double unit = has_unit ? KIB * exp2(10 * (double)strcspn("KMGTPE", (char[]){*line.at, 0})) : 1;
    struct text rest = text_after(line, has_unit ? 4 : *line.at == '%'), key = {0};
    char name[2 * TEXT_PADDING] = {letter_of(line)};
    struct row *row = NULL;

    while (rest.length) {
        struct text number = rest;
        struct cell cell;

        /* With a line for each CPU, a wide screen has two in one. */
        if (text_skip(&rest, "Cpu") || text_skip(&rest, "CPU")) {
            key = (struct text){rest.at, text_count_digits(rest)};
            rest = text_after(rest, key.length);
            row = NULL;
        } else if (!is_digit(*rest.at) || !cell_take(line.at, &rest, &cell)) {
            rest = text_after(rest, 1);
        } else {
            bool is_cut = text_skip(&rest, "+");

            rest = text_after(rest, rest.length > 1 && (*rest.at == '%' || (is_letter(*rest.at) &&
                                                                            rest.at[1] == ' ')));
            number.length -= rest.length;
            size_t length = 0;

            rest = text_trim_start(rest);
            for (; length < rest.length && length < 16 &&
                   (is_letter(rest.at[length]) || rest.at[length] == '/');
                 length++)
                name[1 + length] = rest.at[length];
            const struct entry *entry = glossary_find(rows->state, (struct text){name, 1 + length});
            struct binding binding = entry->bindings[0];

            binding.unit = unit;
            row = row ? row : sample_row(sample, key);
            if (entry->count && row && !is_cut)
                row_take(sample, row, &binding, number);
            else if (entry->count && row)
                row->named |= 1U << binding.column;
        }
    }
}

/* With a line for each CPU, version 4 puts swap beside memory, as far as the screen is wide. */
static void take_line_of_figures(struct rows *rows, struct text line)
{
    const char *second = text_find(text_after(line, strlen("MiB ")), "iB ");

    take_figures(rows, second ? text_between(line.at, second - 1) : line);
    if (second && letter_of(text_between(second - 1, text_end(line))))
        take_figures(rows, text_between(second - 1, text_end(line)));
}

static bool take_aside(struct rows *rows, struct text line)
{
    if (!is_letter(*line.at) && *line.at != '%')
        return false;
    unsigned family = family_of(line);

    if (is_start(line) && !rows->filter->input.cut) {
        begin(rows, line);
    } else if (family == rows->filter->settings.family && !rows->filter->input.cut) {
        if (!rows->sample->is_open)
            sample_begin(rows->sample, false);
        /* Up to version 3.2, which has no "%" there, the first shares are means since boot. */
        if (family == FAMILY_CPU && *line.at != '%' && isnan(rows->sample->memo[0])) {
            rows->sample->is_since_boot = true;
            rows->sample->memo[0] = 0;
        }
        take_line_of_figures(rows, line);
    }
    return family || is_start(line);
}

/* Where buffers have a figure of their own, "used" has them and the cache in it. */
static void complete(struct tool_sample *sample, struct row *row)
{
    if (sample->filter->settings.family == FAMILY_MEMORY &&
        !isnan(row_get(sample, row, "buffers_mib")))
        row_set(sample, row, "used_mib",
                row_get(sample, row, "used_mib") - row_get(sample, row, "buffers_mib") -
                    row_get(sample, row, "cached_mib"));
}

static const struct tool tool = {"PID", vocabularies, .quirks.complete = complete,
                                 .take_aside = take_aside};

static unsigned recognise(struct text line)
{
    if (is_start(line))
        return FAMILY_LOAD;
    return family_of(line) | (is_digit(*line.at) ? 0 : rows_recognise(&tool, line));
}

static void read_log(struct filter *filter, struct text sign)
{
    struct glossary glossary = {machine, .family = filter->settings.family};

    (void)sign;
    rows_read(filter, &tool, &glossary);
    glossary_free(&glossary);
}

const struct dialect top_dialect = {"top log", recognise, read_log, .main = FAMILY_TASKS};
