/* Reads vmstat. Its first row has means since boot, and it does not name the unit of memory. */
#include "base/memory.h"
#include "formats/dialect.h"
#include "formats/tables/rows.h"

/* Into a file or pipe, vmstat prints its header again after so many rows. */
constexpr int ROWS_OF_A_SCREEN = 21;
constexpr int LINES_WEIGHED = 2000;

#define UNKNOWN_UNIT                                                                               \
    "does not prove to be in KiB, and vmstat does not name the unit of its -S; give that with --unit"

/* -S changes the unit of the first eight, but not that of bi and bo. */
static const struct term terms[] = {
    {"swpd", "swap_used_mib", KIB},
    {"free", "free_mib", KIB},
    {"buff", "buffers_mib", KIB},
    {"cache", "cached_mib", KIB},
    {"inact", "inactive_mib", KIB},
    {"active", "active_mib", KIB},
    {"si", "swapped_in_mib_per_s", KIB},
    {"so", "swapped_out_mib_per_s", KIB},
    {"bi", "read_mib_per_s", KIB},
    {"bo", "written_mib_per_s", KIB},
    {"r", "running_count", 1},
    {"b", "blocked_count", 1},
    {"in", "interrupts_per_s", 1},
    {"cs", "switches_per_s", 1},
    {"us", "usr_pct", 1},
    {"sy", "sys_pct", 1},
    {"id", "idle_pct", 1},
    {"wa", "iowait_pct", 1},
    {"st", "steal_pct", 1},
    {"gu", "guest_pct", 1},
    {0},
};

constexpr int SCALED_TERMS = 8;
constexpr int FIRST_AMOUNT = 2;
constexpr int AMOUNTS = 4;
constexpr int INTERRUPTS = 10;
constexpr int SWITCHES = 11;
constexpr int MOST_WORDS = 24;

static const struct vocabulary vocabularies[] = {
    {"swpd",
     FAMILY_MACHINE | FAMILY_CPU | FAMILY_MEMORY | FAMILY_DISKS | FAMILY_LOAD | FAMILY_SWITCHES |
         FAMILY_SWAPPING,
     .terms = terms},
    {0},
};

/* What tells the first row of a run from one under a header that is only printed again. */
struct runs {
    double interrupts, switches; /* of the last first row */
    size_t rows_above;           /* under the header before this one */
};

static bool is_near(double a, double b)
{
    return fabs(a - b) <= 0.05 * b + 1;
}

/* Means since boot change slowly, so the first row of one run looks like that of the last. */
static void see_row(struct rows *rows, struct text *fields, size_t count)
{
    struct runs *runs = rows->state;

    if (rows->since_header || count <= SWITCHES || rows->filter->settings.keeps_first)
        return;
    double interrupts = strtod(fields[INTERRUPTS].at, NULL),
           switches = strtod(fields[SWITCHES].at, NULL);

    if (runs->rows_above == ROWS_OF_A_SCREEN ||
        (runs->rows_above > 2 &&
         !(is_near(interrupts, runs->interrupts) && is_near(switches, runs->switches))))
        return;
    rows->sample->next_is_since_boot = true;
    *runs = (struct runs){interrupts, switches, 0};
}

static bool is_title(struct text line)
{
    return text_find(line, "procs") && text_find(line, "memory") && text_find(line, "swap");
}

static bool take_aside(struct rows *rows, struct text line)
{
    struct text rest = line;

    if (text_find(line, "swpd")) {
        ((struct runs *)rows->state)->rows_above = rows->since_header;
        timeline_set_zone(&rows->filter->timeline, text_last_word(&rest));
    }
    return is_title(line);
}

/* Returns the bytes in the unit of -S, or 0 if the numbers do not prove it. The kernel counts
 * pages, so in KiB every amount is a multiple of four. */
static double find_unit(struct input *input)
{
    struct text line, words[MOST_WORDS];
    size_t offset = 0;
    int64_t most = 0;

    for (int i = 0; i < LINES_WEIGHED &&
                    input_peek(input, &offset, &line, most ? INPUT_BRIEFLY : INPUT_FOREVER);
         i++) {
        stamp_take(&line, &(struct stamp){0});
        const char *mark = text_find(line, ";") ? ";" : text_find(line, ",") ? "," : " ";
        size_t count = fields_split(line, *mark, words, MOST_WORDS);
        int64_t sum = 0, rest = 0;
        size_t numbers = 0;

        while (numbers <= SWITCHES && numbers < count && text_is_digits(words[numbers]) &&
               words[numbers].length < 16)
            numbers++;
        for (size_t at = FIRST_AMOUNT; at < FIRST_AMOUNT + AMOUNTS && numbers > SWITCHES; at++) {
            sum += number_of_digits(words[at]);
            rest |= number_of_digits(words[at]) % 4;
        }
        /* It is not KiB. If it were m or M, so large a sum would be 16 TB, so it is k. */
        if (rest)
            return sum > 1 << 24 ? 1000 : 0;
        most = sum > most ? sum : most;
    }
    return most > 1 << 16 ? 1024 : 0;
}

static const struct tool tool = {"swpd", vocabularies, .time = "", .take_aside = take_aside,
                                 .see_row = see_row};

static unsigned recognise(struct text line)
{
    if (!text_find(line, "swpd"))
        return text_find(line, "-memory-") && is_title(line) && !is_digit(*line.at) ? FAMILY_UNTOLD
                                                                                    : 0;
    return text_starts(text_trim_start(line), "r") && text_find(line, "cs")
               ? rows_recognise(&tool, line)
               : 0;
}

static void read_log(struct filter *filter, struct text sign)
{
    struct term scaled[COUNT(terms)];
    struct vocabulary with_unit[] = {vocabularies[0], {0}};
    struct tool reading = tool;
    bool has_amounts = filter->settings.family & (FAMILY_MACHINE | FAMILY_MEMORY | FAMILY_SWAPPING);
    double unit = filter->settings.memory_unit > 0 || !has_amounts ? filter->settings.memory_unit
                                                                   : find_unit(&filter->input);

    (void)sign;
    memcpy(scaled, terms, sizeof terms);
    for (int i = 0; i < SCALED_TERMS; i++)
        scaled[i].unit = unit * BYTES;
    if (unit <= 0 && filter->settings.family == FAMILY_MACHINE)
        input_note(&filter->input, "memory is left out, as it " UNKNOWN_UNIT);
    else if (unit <= 0 && has_amounts)
        input_fail(&filter->input, "its memory " UNKNOWN_UNIT);
    with_unit->terms = scaled + (unit > 0 ? 0 : SCALED_TERMS);

    reading.vocabularies = with_unit;
    rows_read(filter, &reading, &(struct runs){0});
}

const struct dialect vmstat_dialect = {"vmstat log", recognise, read_log, .main = FAMILY_MACHINE};
