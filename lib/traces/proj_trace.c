#include "traces/proj_trace.h"

#include <glob.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/command.h"
#include "base/folder.h"
#include "base/memory.h"
#include "base/message.h"

constexpr int GAPS_SHOWN = 10;

/* Adds the paths that start with `start`, taken literally, and go on as the pattern says. */
static void find_paths(glob_t *found, struct text start, const char *pattern)
{
    AUTO_FREE char *escaped = memory_new(2 * start.length + strlen(pattern) + 1, 1);
    char *to = escaped;

    for (size_t i = 0; i < start.length; i++) {
        if (strchr("*?[]{}\\", start.at[i]))
            *to++ = '\\';
        *to++ = start.at[i];
    }
    memcpy(to, pattern, strlen(pattern));
    glob(escaped, GLOB_BRACE | GLOB_NOSORT, NULL, found);
}

/* Removes a suffix, and ".gz" after it. False if the path does not end so. */
static bool drop_suffix(struct text *path, const char *suffix)
{
    struct text rest = *path;

    rest.length -= text_ends(rest, ".gz") ? 3 : 0;
    if (!text_ends(rest, suffix))
        return false;
    path->length = rest.length - strlen(suffix);
    return true;
}

/* Returns, as a new string, the path of the .sts file that an operand stands for; or NULL. */
static char *find_sts(const char *operand)
{
    glob_t found = {0};
    char *path = NULL;
    int count = 0;

    if (!is_folder(operand))
        return memory_format("%s", operand);
    find_paths(&found, text_of(operand), "/*.sts{,.gz}");
    for (size_t i = 0; i < found.gl_pathc; i++) {
        struct text name = text_of(found.gl_pathv[i]);

        if (!drop_suffix(&name, ".sum.sts") && count++ == 0)
            path = text_copy(name);
    }
    globfree(&found);
    if (count == 1)
        return path;
    report(count ? "%s: has several traces; name the .sts file of one" : "%s: has no .sts file",
           operand);
    free(path);
    return NULL;
}

static int by_pe(const void *first, const void *second)
{
    const struct proj_log *a = first, *b = second;

    return (a->pe > b->pe) - (a->pe < b->pe);
}

static int64_t modification_time(const char *path)
{
    struct stat status = {0};

    stat(path, &status);
    return status.st_mtime;
}

static int by_pe_then_newest(const void *first, const void *second)
{
    const struct proj_log *a = first, *b = second;

    if (a->pe != b->pe)
        return by_pe(a, b);
    int64_t difference = modification_time(a->path) - modification_time(b->path);

    return difference ? (difference > 0 ? -1 : 1) : strcmp(a->path, b->path);
}

/* Takes a path if it ends in NAME.PE.log. */
static void add_log(struct proj_trace *trace, const char *path, const char *name)
{
    struct text pe = text_of(basename(path));

    if (text_skip(&pe, name) && text_skip(&pe, ".") && drop_suffix(&pe, ".log") &&
        text_is_digits(pe) && pe.length <= 8)
        *APPEND(trace->logs, trace->log_count) =
            (struct proj_log){.pe = (int)strtol(pe.at, NULL, 10), .path = text_copy(text_of(path))};
}

/* An earlier run in the same folder may have had more PEs, or another choice of gzip. */
static void drop_stale_logs(struct proj_trace *trace, const char *sts)
{
    size_t kept = 0, beyond = 0;
    struct proj_log last = {.pe = -1};

    SORT(trace->logs, trace->log_count, by_pe_then_newest);
    for (size_t i = 0; i < trace->log_count; i++) {
        struct proj_log log = trace->logs[i];
        bool is_beyond = trace->processors && log.pe >= trace->processors;

        beyond += is_beyond;
        if (log.pe == last.pe)
            report("%s: left out for %s, which is no older", log.path, last.path);
        if (is_beyond || log.pe == last.pe)
            free(log.path);
        else
            trace->logs[kept++] = last = log;
    }
    if (beyond)
        report("%s: has %d PEs; the logs of higher ones are from another run, and left out", sts,
               trace->processors);
    trace->log_count = kept;
}

static void report_missing_logs(struct proj_trace *trace, const char *sts)
{
    AUTO_FREE char *list = NULL;
    int first = 0, gaps = 0;

    for (size_t i = 0; i <= trace->log_count; i++) {
        int next = i < trace->log_count ? trace->logs[i].pe : trace->processors;

        if (first < next && ++gaps <= GAPS_SHOWN)
            memory_append(&list, ", ", first == next - 1 ? "%d" : "%d-%d", first, next - 1);
        first = next + 1;
    }
    if (list)
        report("%s: no log for PE %s%s; the figures are those of the others", sts, list,
               gaps > GAPS_SHOWN ? " and more" : "");
    trace->damaged |= gaps > 0;
}

static bool find_logs(struct proj_trace *trace, const char *sts, struct text stem)
{
    AUTO_FREE char *name = text_copy(stem);
    glob_t found = {0};

    /* With +trace-subdirs, the logs are in folders NAME.projdir.K. */
    find_paths(&found, stem, "{,.projdir.*/*}.*.log{,.gz}");
    for (size_t i = 0; i < found.gl_pathc; i++)
        add_log(trace, found.gl_pathv[i], basename(name));
    globfree(&found);
    if (trace->log_count)
        drop_stale_logs(trace, sts);
    if (trace->log_count)
        report_missing_logs(trace, sts);
    else
        report("%s: has no logs beside it, such as %s.0.log or %s.0.log.gz", sts, name, name);
    return trace->log_count > 0;
}

static bool open_sts(struct proj_trace *trace, const char *path)
{
    struct text stem = text_of(path);
    struct input input;

    input_open(&input, path);
    if (drop_suffix(&stem, ".sum.sts"))
        input_fail(&input, "is of a summary, which has no events; use -tracemode projections");
    else if (!drop_suffix(&stem, ".sts"))
        input_fail(&input, "is no .sts file; name that of the trace, or its folder");
    else
        proj_sts_read(trace, &input);
    trace->damaged = input.damaged > 0;
    return input_close(&input) && find_logs(trace, path, stem);
}

bool proj_trace_open(struct proj_trace *trace, char **operands)
{
    if (command_count(operands) != 1 || strcmp(operands[0], "-") == 0)
        command_misuse("name one trace, by its .sts file or its folder");
    AUTO_FREE char *path = find_sts(operands[0]);

    *trace = (struct proj_trace){0};
    return path && open_sts(trace, path);
}

void proj_trace_close(struct proj_trace *trace)
{
    for (size_t i = 0; i < trace->entry_count; i++)
        free(trace->entries[i].name);
    for (size_t i = 0; i < trace->log_count; i++)
        free(trace->logs[i].path);
    free(trace->entries);
    free(trace->logs);
}

size_t proj_log_of(const struct proj_trace *trace, int64_t pe)
{
    if ((uint64_t)pe < trace->log_count && trace->logs[pe].pe == pe)
        return (size_t)pe;
    if (pe < 0 || pe > INT32_MAX)
        return trace->log_count;
    const struct proj_log *log = bsearch(&(struct proj_log){.pe = (int)pe}, trace->logs,
                                         trace->log_count, sizeof *log, by_pe);

    return log ? (size_t)(log - trace->logs) : trace->log_count;
}

int64_t proj_origin(const struct proj_trace *trace, const struct timeline_settings *given)
{
    int64_t start = given->has_start ? timeline_start_micros(given)
                                     : (trace->written - trace->end / MICROS) * MICROS;

    if (start >= 0 && (given->has_start || trace->written))
        return start;
    report("the trace has no date, so time counts from zero; --date gives its start");
    return 0;
}
