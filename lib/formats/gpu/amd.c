/* Reads AMD's rocm-smi, amd-smi monitor and amd-smi metric, as CSV and as JSON. */
#include "formats/dialect.h"
#include "formats/tables/json_rows.h"
#include "formats/tables/rows.h"

static const struct term rocm[] = {
    {"GPU use (%)", "util_pct", 1},
    {"GPU memory use (%)|GPU Memory Read/Write Activity (%)", "mem_util_pct", 1},
    {"VRAM Total Used Memory (B)", "mem_used_mib", BYTES},
    {"VRAM Total Memory (B)", "mem_total_mib", BYTES},
    {"Average Graphics Package Power (W)", "power_w", 1},
    {"Current Socket Graphics Package Power (W)", "power_w", 1},
    {"Max Graphics Package Power (W)", "power_limit_w", 1},
    {"Temperature (Sensor edge) (C)", "temp_c", 1},
    {"Temperature (Sensor junction) (C)", "hotspot_temp_c", 1},
    {"Temperature (Sensor memory) (C)", "mem_temp_c", 1},
    {"sclk clock speed:", "sm_clock_mhz", 1},
    {"mclk clock speed:", "mem_clock_mhz", 1},
    {"Fan speed (%)", "fan_pct", 1},
    {0},
};

/* The MB of amd-smi are MiB. Its "mem" is a share in one mode, and a temperature in the other. */
static const struct term monitor[] = {
    {"gfx|gfx_util", "util_pct", 1},
    {"mem|mem_util", "mem_util_pct", 1},
    {"vram_used", "mem_used_mib", 1},
    {"vram_total", "mem_total_mib", 1},
    {"power_usage", "power_w", 1},
    {"max_power", "power_limit_w", 1},
    {"hotspot_temperature", "hotspot_temp_c", 1},
    {"memory_temperature", "mem_temp_c", 1},
    {"gfx_clk|gfx_clock", "sm_clock_mhz", 1},
    {"mem_clock", "mem_clock_mhz", 1},
    {"encoder", "encoder_pct", 1},
    {"decoder", "decoder_pct", 1},
    {0},
};

static const struct term metric[] = {
    {"gfx_activity|gfx_usage", "util_pct", 1},
    {"umc_activity|mem_usage", "mem_util_pct", 1},
    {"used_vram|fb_used", "mem_used_mib", 1},
    {"total_vram|fb_total", "mem_total_mib", 1},
    {"average_socket_power", "power_w", 1},
    {"socket_power|current_socket_power", "power_w", 1},
    {"power_limit|power_cap", "power_limit_w", 1},
    {"edge", "temp_c", 1},
    {"hotspot", "hotspot_temp_c", 1},
    {"mem|temperature/mem", "mem_temp_c", 1},
    {"gfx_0_clk|gfx_0/clk|gfx_cur_clk|gfx/cur_clk", "sm_clock_mhz", 1},
    {"mem_0_clk|mem_0/clk|mem_cur_clk|mem/cur_clk", "mem_clock_mhz", 1},
    {0},
};

static const struct vocabulary vocabularies[] = {
    {"GPU use (%)|VRAM Total Used Memory (B)|Average Graphics Package Power (W)|"
     "Current Socket Graphics Package Power (W)|Temperature (Sensor edge) (C)|"
     "Temperature (Sensor junction) (C)|GPU memory use (%)|sclk clock speed:",
     FAMILY_GPU, rocm, "device", .name = "Card series|Card Series|Device Name"},
    {"gfx|gfx_util|hotspot_temperature|gfx_clk|vram_free", FAMILY_GPU, monitor, .key = "gpu"},
    {"gfx_activity|gfx_usage|used_vram|socket_power|average_socket_power|hotspot|gfx_0_clk",
     FAMILY_GPU, metric, "gpu", .name = "market_name"},
    {0},
};

/* Since ROCm 7, amd-smi monitor has GB under the same names. No GPU has under 256 MiB. */
static void complete(struct tool_sample *sample, struct row *row)
{
    double total = row_get(sample, row, "mem_total_mib");

    if (total < 400) {
        row_set(sample, row, "mem_total_mib", 1024 * total);
        row_set(sample, row, "mem_used_mib", 1024 * row_get(sample, row, "mem_used_mib"));
    }
}

static const struct tool amd_csv_tool = {.vocabularies = vocabularies,
                                         .quirks.complete = complete,
                                         .time = "timestamp|Timestamp|time|Time|date"};

ROWS_DIALECT(amd_csv, "CSV of rocm-smi or amd-smi", FAMILY_GPU);

static const struct json_tool amd_json_tool = {vocabularies, .quirks.complete = complete,
                                               .nests = true};

JSON_DIALECT(amd_json, "JSON of rocm-smi or amd-smi");
