/* Reads iostat: for each sample perhaps a date line, then the CPUs' table and the disks'. */
#include "formats/dialect.h"
#include "formats/tools/sysstat_banner.h"
#include "formats/tools/sysstat_tables.h"

static const struct vocabulary vocabularies[] = {
    {"%idle", FAMILY_CPU, .terms = sysstat_cpu_terms},
    {SYSSTAT_DISK_SIGNS, FAMILY_DISKS, sysstat_disk_terms, .key = "Device|Device:"},
    {0},
};

static bool take_aside(struct rows *rows, struct text line)
{
    bool is_banner = text_find(line, "Linux ") && sysstat_take_aside(rows, line);

    rows->after_banner = false;
    rows->sample->next_is_since_boot |= is_banner && !rows->filter->settings.keeps_first;
    return is_banner;
}

static const struct tool tool = {.vocabularies = vocabularies,
                                 .title = "avg-cpu:",
                                 .heads_samples = true,
                                 .begins_since_boot = true,
                                 .take_aside = take_aside};

static unsigned recognise(struct text line)
{
    if (sysstat_banner_parse(line, &(struct sysstat_banner){0}))
        return FAMILY_UNTOLD;
    return text_starts(text_trim_start(line), "avg-cpu:") ||
                   (text_find(line, "Device") && !is_digit(*line.at))
               ? rows_recognise(&tool, line)
               : 0;
}

static void read_log(struct filter *filter, struct text sign)
{
    sysstat_banner_weigh_date(filter, sign);
    rows_read(filter, &tool, NULL);
}

const struct dialect iostat_dialect = {"iostat report", recognise, read_log, .main = FAMILY_DISKS};
