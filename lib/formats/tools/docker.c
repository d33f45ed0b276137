/* Reads docker stats and podman stats, as a table or with --format json. */
#include "formats/dialect.h"
#include "formats/tables/json_rows.h"
#include "formats/tables/rows.h"

static const struct term terms[] = {
    {"CPU %|CPUPerc|CPU", "cpu_pct", 1},
    {"MEM USAGE / LIMIT|MemUsage", "used_mib", BYTES},
    {"MEM USAGE / LIMIT|MemUsage", "limit_mib", BYTES},
    {"MEM %|MemPerc", "mem_pct", 1},
    {"NET I/O|NET IO|NetIO", "received_mib", BYTES},
    {"NET I/O|NET IO|NetIO", "sent_mib", BYTES},
    {"BLOCK I/O|BLOCK IO|BlockIO", "read_mib", BYTES},
    {"BLOCK I/O|BLOCK IO|BlockIO", "written_mib", BYTES},
    {"PIDS|PIDs", "pids_count", 1},
    {0},
};

static const struct vocabulary vocabularies[] = {
    {"CPU %|MEM USAGE / LIMIT|CPUPerc|MemUsage", FAMILY_CONTAINERS, terms,
     "NAME|Name|CONTAINER|CONTAINER ID|Container|ID", .has_pairs = true},
    {0},
};

static const struct tool docker_tool = {
    "M",
    vocabularies,
    .time = "timestamp|Timestamp|TIMESTAMP|time|Time|TIME|date|Date|DATE",
    .quirks.has_si_sizes = true,
    .heads_samples = true,
    .has_gaps_in_header = true,
    .has_gaps_in_rows = true};

ROWS_DIALECT(docker, "docker stats log", FAMILY_CONTAINERS);

static const struct json_tool docker_json_tool = {vocabularies, .quirks.has_si_sizes = true};

JSON_DIALECT(docker_json, "docker stats log in JSON");
