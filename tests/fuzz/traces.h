/* The targets for traces and profiles, which readers.c includes. */
#pragma once

#include "../unit/unit.h"
#include "profiles/mpip.h"
#include "profiles/profile_table.h"
#include "traces/proj_load.h"
#include "traces/proj_profile.h"
#include "traces/proj_views.h"

constexpr int FUZZ_MOST_LOGS = 3;

static void check_table(struct table *table)
{
    if (table->column_count && table->cell_count % table->column_count)
        abort();
    table_free(table);
}

/* Takes all up to the next header of a log. */
static struct text take_file(struct text *rest)
{
    const char *next = rest->length ? text_find(text_after(*rest, 1), "PROJECTIONS-RECORD") : NULL;
    struct text file = text_between(rest->at, next ? next : text_end(*rest));

    *rest = text_after(*rest, file.length);
    return file;
}

static void use_trace(struct proj_trace *trace, enum proj_grouping grouping)
{
    struct table profile = {0}, edges = {0};
    struct proj_graph graph;
    struct output output;

    output_open(&output, memfd_create("output", 0));
    proj_profile(trace, grouping, &profile);
    proj_load_write(trace, &(struct timeline_settings){0}, &output);
    if (proj_graph_read(&graph, trace)) {
        proj_write_messages(&graph, 0, &output);
        proj_write_path(&graph, 0, &output);
        proj_write_dot(&graph, &output);
        proj_tabulate_edges(&graph, &edges);
    }
    proj_graph_free(&graph);
    output_close(&output);
    check_table(&profile);
    check_table(&edges);
}

/* The bytes are the files of a trace, one after the other. The .sts file may be left out. */
static void fuzz_trace(struct text bytes)
{
    struct proj_trace trace = {0};
    int logs[FUZZ_MOST_LOGS], count = 0;
    enum proj_grouping grouping = (enum proj_grouping)(bytes.length % 3);

    if (!text_starts(bytes, "PROJECTIONS-RECORD")) {
        struct input input;

        input_attach(&input, file_of(take_file(&bytes)), "sts");
        proj_sts_read(&trace, &input);
        input_close(&input);
    }
    for (; count < FUZZ_MOST_LOGS && bytes.length; count++) {
        logs[count] = file_of(take_file(&bytes));
        *APPEND(trace.logs, trace.log_count) =
            (struct proj_log){.pe = count, .path = memory_format("/proc/self/fd/%d", logs[count])};
    }
    use_trace(&trace, grouping);
    proj_trace_close(&trace);
    while (count)
        close(logs[--count]);
}

static void fuzz_profile(struct text bytes)
{
    struct profile_table profiles = {0};
    struct table table = {0};
    struct input input;

    input_attach(&input, file_of(bytes), "operations");
    profile_read_operations(&profiles.operations, &input);
    input_close(&input);
    input_attach(&input, file_of(bytes), "profile");
    profile_table_read(&profiles, &input);
    input_close(&input);
    profile_table_fill(&profiles, &table);
    check_table(&table);
    profile_table_free(&profiles);
}

static void fuzz_mpip(struct text bytes)
{
    struct mpip mpip = {0};
    struct table table = {0};
    struct input input;

    input_attach(&input, file_of(bytes), "report");
    mpip_read(&mpip, &input);
    input_close(&input);
    mpip_tabulate(&mpip, &table);
    check_table(&table);
    mpip_free(&mpip);
}

/* False if the reader is none of these. */
static bool fuzz_trace_or_profile(const char *reader, struct text bytes)
{
    if (strcmp(reader, "projections") == 0)
        fuzz_trace(bytes);
    else if (strcmp(reader, "profile") == 0)
        fuzz_profile(bytes);
    else if (strcmp(reader, "mpip") == 0)
        fuzz_mpip(bytes);
    else
        return false;
    return true;
}
