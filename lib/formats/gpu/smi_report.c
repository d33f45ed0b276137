/* Reads nvidia-smi -q, whole or with -d: a "Timestamp", and for each GPU lines of "Name : value",
 * indented under the titles of their sections. */
#include "formats/dialect.h"
#include "formats/tables/glossary.h"
#include "formats/tables/sample.h"

/* The indents of a GPU's sections, and of their lines. What lies deeper is of MIG instances. */
constexpr int SECTION = 4;
constexpr int ITEM = 8;
constexpr int LONGEST_NAME = 56;

static const struct term terms[] = {
    {"Utilization/Gpu", "util_pct", 1},
    {"Utilization/Memory", "mem_util_pct", 1},
    {"Utilization/Encoder", "encoder_pct", 1},
    {"Utilization/Decoder", "decoder_pct", 1},
    {"Utilization/JPEG", "jpeg_pct", 1},
    {"Utilization/OFA", "ofa_pct", 1},
    {"FB Memory Usage/Used|Memory Usage/Used", "mem_used_mib", 1},
    {"FB Memory Usage/Total|Memory Usage/Total", "mem_total_mib", 1},
    {"FB Memory Usage/Free|Memory Usage/Free", "mem_free_mib", 1},
    {"FB Memory Usage/Reserved", "mem_reserved_mib", 1},
    {"BAR1 Memory Usage/Used", "bar1_used_mib", 1},
    {"Power Readings/Power Draw|GPU Power Readings/Power Draw", "power_w", 1},
    {"GPU Power Readings/Average Power Draw", "power_w", 1},
    {"GPU Power Readings/Instantaneous Power Draw", "power_w", 1},
    {"Power Readings/Enforced Power Limit|GPU Power Readings/Current Power Limit", "power_limit_w",
     1},
    {"Power Readings/Power Limit", "power_limit_w", 1},
    {"Temperature/GPU Current Temp|Temperature/Gpu", "temp_c", 1},
    {"Temperature/Memory Current Temp", "mem_temp_c", 1},
    {"Clocks/SM", "sm_clock_mhz", 1},
    {"Clocks/Memory", "mem_clock_mhz", 1},
    {"Clocks/Graphics", "graphics_clock_mhz", 1},
    {"Clocks/Video", "video_clock_mhz", 1},
    {"PCI/Rx Throughput", "pcie_rx_mb_per_s", 1e-3},
    {"PCI/Tx Throughput", "pcie_tx_mb_per_s", 1e-3},
    {"Fan Speed", "fan_pct", 1},
    {"Clocks Event Reasons/SW Power Cap|Clocks Throttle Reasons/SW Power Cap", "power_capped_pct",
     1},
    {"Clocks Event Reasons/HW Slowdown|Clocks Throttle Reasons/HW Slowdown", "hw_slowdown_pct", 1},
    {"Clocks Event Reasons/SW Thermal Slowdown|Clocks Throttle Reasons/SW Thermal Slowdown|"
     "Clocks Event Reasons/HW Thermal Slowdown|Clocks Throttle Reasons/HW Thermal Slowdown",
     "thermal_slowdown_pct", 1},
    {0},
};

static const struct vocabulary vocabularies[] = {
    {"", FAMILY_GPU, terms, .name = "Product Name"},
    {0},
};

/* The sections that have such lines. */
static const char sections[] =
    "Utilization|FB Memory Usage|Memory Usage|BAR1 Memory Usage|Power Readings|GPU Power Readings|"
    "Temperature|Clocks|PCI|Clocks Event Reasons|Clocks Throttle Reasons";

struct reader {
    struct tool_sample *sample;
    struct glossary glossary;
    struct names buses; /* numbered as the GPUs are */
    struct row *row;
    char name[2 * LONGEST_NAME + TEXT_PADDING];
    size_t section_length; /* with its slash; 0 in a section that is not wanted */
};

static unsigned recognise(struct text line)
{
    return text_starts(line, "=====") && text_find(line, "NVSMI LOG") ? FAMILY_GPU : 0;
}

static void take_value(struct reader *reader, struct text name, struct text value)
{
    const struct entry *entry = glossary_find(&reader->glossary, name);
    struct row *row = reader->row;
    unsigned column = entry->bindings->column;

    value = text_trim(value);
    if (entry->is_name)
        row_take_name(reader->sample, row, value);
    else if (entry->count && text_ends(value, "Active"))
        row_set_value(row, column,
                      fmax(row_value(reader->sample, row, column), *value.at == 'A' ? 100 : 0));
    else if (entry->count && is_digit(*value.at))
        row_take(reader->sample, row, entry->bindings, value);
    else if (entry->count)
        row->named |= 1U << column;
}

static void take_indented(struct reader *reader, struct text line, size_t indent)
{
    if (indent > SECTION && !reader->section_length)
        return;
    struct text value = text_after(line, indent), name;

    text_split(&value, ':', &name);
    name = text_trim(name);
    if (indent == SECTION) {
        reader->section_length = 0;
        if (value.at && (*name.at == 'F' || *name.at == 'P'))
            take_value(reader, name, value);
        else if (!value.at && text_among(name, sections))
            reader->section_length =
                (size_t)(stpcpy(mempcpy(reader->name, name.at, name.length), "/") - reader->name);
    } else if (value.at && name.length < LONGEST_NAME && (indent == ITEM || *name.at == 'H')) {
        memcpy(reader->name + reader->section_length, name.at, name.length);
        take_value(reader, (struct text){reader->name, reader->section_length + name.length},
                   value);
    }
}

static void take_title(struct reader *reader, struct text line)
{
    struct filter *filter = reader->sample->filter;
    char number[NUMBER_ROOM + TEXT_PADDING] = "";
    struct text rest = text_trim(line);

    reader->row = NULL;
    if (text_skip(&rest, "Timestamp")) {
        rest = text_trim(rest);
        text_skip(&rest, ":");
        sample_end(reader->sample, false);
        if (timeline_read(&filter->timeline, text_trim(rest)))
            sample_begin(reader->sample, true);
        else
            input_skip(&filter->input, "no such time", line);
    } else if (text_skip(&rest, "GPU ") && reader->sample->is_open &&
               reader->buses.count < MOST_GPUS) {
        char *end = number_put_integer(number, names_number(&reader->buses, rest));

        reader->row = sample_row(reader->sample, text_between(number, end));
    }
}

static void read_log(struct filter *filter, struct text sign)
{
    struct reader reader = {sample_open(filter, (struct quirks){0}),
                            .glossary = {vocabularies, .family = FAMILY_GPU}};

    (void)sign;
    for (struct text line; input_line(&filter->input, &line) && !filter->input.cut;) {
        size_t indent = bytes16_first((bytes16)(bytes16_load(line.at) != ' '));

        if (indent >= line.length)
            continue;
        if (!indent)
            take_title(&reader, line);
        else if (reader.row)
            take_indented(&reader, line, indent);
    }
    sample_close(reader.sample, true);
    glossary_free(&reader.glossary);
    names_free(&reader.buses);
}

const struct dialect smi_report_dialect = {"nvidia-smi -q report", recognise, .read = read_log};
