#include "formats/gpu/smi_columns.h"

#include <ctype.h>

/* Names are in lower case, letters and digits only, and the best comes first. After nvidia-smi's
 * own come those of the 2020 package's comments, and what people type. */
static const struct {
    const char *units;
    const char *names[3]; /* by mode */
} meanings[SMI_COLUMNS] = {
    [SMI_UTIL] = {"%",
                  {"utilizationgpu|gpuutil|gpuutilization|utilgpu|utilpct|utilization|util", "sm",
                   "gpuutil"}},
    [SMI_MEM_UTIL] = {"%",
                      {"utilizationmemory|memutil|memoryutil|memoryutilization|utilmem|"
                       "memutilpct",
                       "mem", "memutil"}},
    [SMI_MEM_USED] = {"MiB|MB",
                      {"usedgpumemory|usedmemory|memoryused|memused|memusedmib|"
                       "memoryusedmib|memusedmb|memoryusedmb|gpumemoryused",
                       "fb"}},
    [SMI_MEM_TOTAL] = {"MiB|MB",
                       {"memorytotal|memtotal|memtotalmib|memorytotalmib|memtotalmb|totalmemory|"
                        "memorytotalmb"}},
    [SMI_POWER] = {"W",
                   {"powerdraw|powerdrawaverage|powerdrawinstant|power|powerw|powerdraww|gpupower",
                    "pwr", "pwrdraw"}},
    [SMI_TEMP] = {"C|°C",
                  {"temperaturegpu|temperature|temp|gputemp|gputemperature|tempc", "gtemp|temp",
                   "temp"}},
    [SMI_SM_CLOCK] = {"MHz", {"clockscurrentsm|clockssm|smclockmhz", "pclk", "procclk"}},
    [SMI_MEM_CLOCK] = {"MHz", {"clockscurrentmemory|clocksmem|memclockmhz", "mclk", "memclk"}},
    [SMI_GRAPHICS_CLOCK] = {"MHz", {"clockscurrentgraphics|clocksgr"}},
    [SMI_VIDEO_CLOCK] = {"MHz", {"clockscurrentvideo|clocksvideo"}},
    [SMI_MEM_FREE] = {"MiB|MB", {"memoryfree|memfree|memfreemib"}},
    [SMI_MEM_RESERVED] = {"MiB|MB", {"memoryreserved"}},
    [SMI_BAR1_USED] = {"MiB|MB", {NULL, "bar1"}},
    [SMI_MEM_TEMP] = {"C|°C", {"temperaturememory", "mtemp"}},
    [SMI_POWER_LIMIT] = {"W", {"enforcedpowerlimit|powerlimit"}},
    [SMI_FAN] = {"%", {"fanspeed"}},
    [SMI_ENCODER] = {"%", {"utilizationencoder", "enc", "encutil"}},
    [SMI_DECODER] = {"%", {"utilizationdecoder", "dec", "decutil"}},
    [SMI_JPEG] = {"%", {"utilizationjpeg", "jpg"}},
    [SMI_OFA] = {"%", {"utilizationofa", "ofa"}},
    [SMI_PCIE_RX] = {"MB/s", {"trafficpcierx", "rxpci"}},
    [SMI_PCIE_TX] = {"MB/s", {"trafficpcietx", "txpci"}},
    [SMI_SM_ACTIVE] = {"%", {"activitysm"}},
    [SMI_SM_OCCUPANCY] = {"%", {"activityoccupancy"}},
    [SMI_TENSOR_ACTIVE] = {"%", {"activitytensor"}},
    [SMI_DRAM_ACTIVE] = {"%", {"activitydram"}},
    [SMI_NVLINK] = {"MB/s", {"trafficnvlink"}},
    [SMI_TIME] = {NULL, {"timestamp|yyyymmddhhmmssmmm|time|datetime|ts", "time"}},
    [SMI_DATE] = {NULL, {"date", "date"}},
    [SMI_INDEX] = {NULL, {"index|gpuindex|gpuid|idx", "gpu"}},
    [SMI_IDENTITY] = {NULL, {"pcibusid|gpubusid|uuid|gpuuuid|serial|gpuserial|pcibus"}},
    [SMI_GPU_COUNT] = {NULL, {"count"}},
    [SMI_PID] = {NULL, {"pid", "pid"}},
    [SMI_NAME] = {NULL, {"processname|pname|name", "command"}},
    [SMI_OWNER] = {NULL, {"owner"}},
    [SMI_HOST] = {NULL, {"hostname|host|node"}},
    [SMI_REASONS] = {NULL, {"clockseventreasonsactive|clocksthrottlereasonsactive"}},
};

/* Returns the column of a name, and gives its rank among that column's names; 0 is best. */
static enum smi_column find_name(enum smi_mode mode, struct text name, int *rank)
{
    char letters[48], symbols[48];
    struct text plain = {letters, 0}, unit = {symbols, 0};
    bool in_brackets = false;

    for (size_t i = 0; i < name.length && i < sizeof letters; i++) {
        unsigned char c = (unsigned char)name.at[i];

        if (c == '[' || c == '(')
            in_brackets = true;
        else if (in_brackets && !strchr("]) _", c))
            symbols[unit.length++] = (char)c;
        else if (isalnum(c))
            letters[plain.length++] = (char)tolower(c);
    }
    for (enum smi_column column = 0; column < SMI_COLUMNS; column++) {
        const char *list = meanings[column].names[mode], *units = meanings[column].units;
        struct text rest = list ? text_of(list) : (struct text){0}, candidate;

        for (*rank = 0; text_split(&rest, '|', &candidate); ++*rank)
            if (text_equal(candidate, plain))
                return !unit.length || !units || text_among(unit, units) ? column : SMI_OTHER_UNIT;
    }
    return SMI_UNKNOWN;
}

enum smi_column smi_column_named(enum smi_mode mode, struct text name)
{
    int rank;
    enum smi_column column = find_name(mode, name, &rank);

    return column < SMI_UNKNOWN ? column : SMI_UNKNOWN;
}

static void drop(struct smi_header *header, enum smi_column column)
{
    for (size_t i = 0; i < header->count; i++)
        if (header->columns[i] == column)
            header->columns[i] = SMI_UNKNOWN;
    header->present &= ~SMI_BIT(column);
}

static void rename_column(struct smi_header *header, size_t field, enum smi_column column)
{
    header->present = (header->present & ~SMI_BIT(header->columns[field])) | SMI_BIT(column);
    header->columns[field] = (uint8_t)column;
}

/* Resolves the names whose meaning depends on the other columns. */
static void resolve_ambiguous(struct smi_header *header, enum smi_mode mode,
                              const struct text *names, const int *ranks)
{
    /* A bare "name" is the GPU's model. Only the first two names of SMI_NAME and of SMI_MEM_USED
     * show a query of processes. */
    header->of_processes =
        smi_header_has(header, SMI_PID) ||
        (mode == SMI_QUERY &&
         ((smi_header_has(header, SMI_NAME) && ranks[SMI_NAME] < 2) ||
          (smi_header_values(header) == 1 << SMI_MEM_USED && ranks[SMI_MEM_USED] < 2)));
    for (size_t i = 0; i < header->count && mode == SMI_QUERY; i++) {
        bool has_util = smi_header_has(header, SMI_UTIL);

        if (header->columns[i] == SMI_DATE && !smi_header_has(header, SMI_TIME))
            rename_column(header, i, SMI_TIME);
        else if (text_among(names[i], "gpu") && (has_util || header->of_processes) &&
                 !smi_header_has(header, SMI_INDEX))
            rename_column(header, i, SMI_INDEX);
        else if (text_among(names[i], "gpu (%)|gpu [%]|gpu %|gpu%") && !has_util)
            rename_column(header, i, SMI_UTIL);
    }
}

void smi_header_parse(struct smi_header *header, enum smi_mode mode, const struct text *names,
                      size_t count)
{
    int ranks[SMI_COLUMNS] = {0}, rank;

    memset(header, 0, sizeof *header);
    for (; header->count < count; header->count++) {
        enum smi_column column = find_name(mode, names[header->count], &rank);

        header->columns[header->count] = SMI_UNKNOWN;
        header->twins[header->count] = (uint8_t)(column < SMI_VALUES ? column : SMI_UNKNOWN);
        header->has_twins |= column < SMI_VALUES && smi_header_has(header, column);
        header->is_native |= column < SMI_VALUES && (text_find(names[header->count], ".") ||
                                                     text_starts(names[header->count], "used_"));
        if (column == SMI_NAME)
            header->model = (uint16_t)(header->count + 1);
        if (column == SMI_OTHER_UNIT)
            header->other_unit = (uint16_t)(header->count + 1);
        if (column >= SMI_UNKNOWN || (smi_header_has(header, column) && ranks[column] <= rank))
            continue;
        drop(header, column);
        header->columns[header->count] = (uint8_t)column;
        header->present |= SMI_BIT(column);
        ranks[column] = rank;
    }
    resolve_ambiguous(header, mode, names, ranks);
    if (!header->of_processes)
        drop(header, SMI_NAME);
    if (smi_header_has(header, SMI_INDEX))
        drop(header, SMI_IDENTITY);
}

bool smi_header_equal(const struct smi_header *a, const struct smi_header *b)
{
    return a->count == b->count && a->of_processes == b->of_processes &&
           memcmp(a->columns, b->columns, a->count) == 0;
}

const char *smi_value_parse(enum smi_column column, const char *line, struct text field,
                            struct cell *cell, bool *whole)
{
    struct text unit = field;

    if (!cell_take(line, &unit, cell)) {
        bool is_placeholder = cell_parse(line, field, cell);

        *whole = is_placeholder && field.length > 1 && !text_among(field, "na");
        return is_placeholder ? NULL : "a value is not a number";
    }
    unit = text_trim(unit);
    text_skip(&unit, "\u00a0");
    *whole = unit.length || (cell->decimals == 2 && !text_find(field, "e"));
    if (unit.length && !text_among(unit, meanings[column].units))
        return "a value is not a number in its column's unit";
    /* nvidia-smi writes two decimals or none. Three are what a spreadsheet makes of thousands. */
    if (cell->decimals == 3 && cell->point <= 3 && line[cell->at] != '0' &&
        (line[cell->at + cell->point] == ',' || strchr(meanings[column].units, 'M')))
        return "a mark in a number may be a decimal mark or separate thousands";
    return NULL;
}
