/* Reads turbostat. The row "-" is the machine's. What is of a core or a package stands only in the
 * row of its first CPU, and the other rows stop before that. */
#include "formats/dialect.h"
#include "formats/tables/rows.h"

static const struct term terms[] = {
    {"Busy%|%Busy", "busy_pct", 1},
    {"Busy%|%Busy", "idle_pct", 1},
    {"Avg_MHz", "mean_mhz", 1},
    {"Bzy_MHz", "busy_mhz", 1},
    {"TSC_MHz", "tsc_mhz", 1},
    {"IPC", "instructions_per_cycle", 1},
    {"IRQ", "interrupts_count", 1},
    {"SMI", "smi_count", 1},
    {"POLL%", "poll_pct", 1},
    {"C1%|C1ACPI%", "c1_pct", 1},
    {"C1E%", "c1e_pct", 1},
    {"C2%|C2ACPI%", "c2_pct", 1},
    {"C3%|C3ACPI%", "c3_pct", 1},
    {"C6%", "c6_pct", 1},
    {"CPU%c1", "core_c1_pct", 1},
    {"CPU%c6", "core_c6_pct", 1},
    {"CPU%c7", "core_c7_pct", 1},
    {"CoreTmp", "core_temp_c", 1},
    {"PkgTmp", "package_temp_c", 1},
    {"PkgWatt", "package_w", 1},
    {"CorWatt", "cores_w", 1},
    {"GFXWatt", "graphics_w", 1},
    {"RAMWatt", "dram_w", 1},
    {"SysWatt", "system_w", 1},
    {0},
};

static const struct vocabulary vocabularies[] = {
    {"Avg_MHz|Bzy_MHz|PkgWatt|PkgTmp|CorWatt|CoreTmp", FAMILY_CLOCKS | FAMILY_CPU, terms, "CPU",
     .may_lack_key = true},
    {0},
};

/* For the table of CPUs, Busy% was read into idle_pct, which is 100 minus that. */
static void complete(struct tool_sample *sample, struct row *row)
{
    if (sample->filter->settings.family == FAMILY_CPU) {
        double busy = row_get(sample, row, "idle_pct");

        row_set(sample, row, "idle_pct", busy > 100 ? 0 : 100 - busy);
    }
}

static const struct tool turbostat_tool = {.vocabularies = vocabularies,
                                           .quirks.complete = complete,
                                           .time = "Time_Of_Day_Seconds",
                                           .interval = 5,
                                           .heads_samples = true,
                                           .omits_fields = true};

ROWS_DIALECT(turbostat, "turbostat log", FAMILY_CLOCKS);
