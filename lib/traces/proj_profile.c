#include "traces/proj_profile.h"

#include "base/memory.h"
#include "traces/proj_replay.h"

enum count { CREATIONS, BROADCASTS, MULTICASTS, BEGINS, ENDS, BYTES, COUNTS };

/* The sums of an entry, or of a PE. As doubles, microseconds are exact up to 285 years. */
struct sums {
    int entry;
    double counts[COUNTS];
    double time[PROJ_ACTIVITIES];
};

struct pe {
    struct sums sums;
    double records;
    double entries_communicating;
    int64_t start, end;
};

struct profile {
    struct proj_trace *trace;
    enum proj_grouping grouping;
    struct table *table;
    struct sums *entries; /* by id + 1; the first is for PROJ_NO_ENTRY */
    size_t count;
    int64_t start, end; /* of the current log */
    struct pe all;
};

static struct sums *sums_of(struct profile *profile, int entry)
{
    size_t place = (size_t)entry + 1;

    while (profile->count <= place) {
        int next = (int)profile->count - 1;

        APPEND(profile->entries, profile->count)->entry = next;
    }
    return &profile->entries[place];
}

static void send(void *profile, const struct proj_record *record, int sender)
{
    struct sums *sums = sums_of(profile, record->entry);

    (void)sender;
    sums->counts[CREATIONS] += record->type == PROJ_CREATION;
    sums->counts[BROADCASTS] += record->type == PROJ_BROADCAST;
    sums->counts[MULTICASTS] += record->type == PROJ_MULTICAST;
    sums->counts[BYTES] += (double)proj_bytes(record);
}

static void process(void *profile, const struct proj_record *record)
{
    sums_of(profile, record->entry)
        ->counts[record->type == PROJ_BEGIN_PROCESSING ? BEGINS : ENDS]++;
}

static void add_span(void *context, struct proj_span span)
{
    struct profile *profile = context;

    sums_of(profile, span.entry)->time[span.activity] += (double)(span.end - span.start);
    if (span.activity <= PROJ_UNTRACED) {
        profile->start = span.start < profile->start ? span.start : profile->start;
        profile->end = span.end;
    }
}

static void add_sums(struct sums *to, const struct sums *sums)
{
    for (int i = 0; i < COUNTS; i++)
        to->counts[i] += sums->counts[i];
    for (int i = 0; i < PROJ_ACTIVITIES; i++)
        to->time[i] += sums->time[i];
}

static void add_seconds(struct table *table, double micros)
{
    table_add_rounded(table, micros / MICROS, 6);
}

static void add_counts(struct table *table, const struct sums *sums)
{
    for (int i = 0; i < COUNTS; i++)
        table_add_rounded(table, sums->counts[i], 0);
}

#define COUNT_COLUMNS                                                                              \
    "creation_count broadcast_count multicast_count begin_count end_count sent_bytes"

static int by_time(const void *first, const void *second)
{
    const struct sums *a = first, *b = second;
    double difference = a->time[PROJ_BUSY] - b->time[PROJ_BUSY];

    return difference != 0 ? (difference > 0 ? -1 : 1) : a->entry - b->entry;
}

/* Adds a row for each entry that was seen, and starts the sums afresh. */
static void tabulate_entries(struct profile *profile, const struct proj_log *log)
{
    struct sums *end = profile->entries + profile->count;
    double busy = 0;

    SORT(profile->entries, profile->count, by_time);
    for (const struct sums *sums = profile->entries; sums < end; sums++)
        busy += sums->time[PROJ_BUSY];
    for (const struct sums *sums = profile->entries; sums < end; sums++) {
        const double *counts = sums->counts;

        if (counts[CREATIONS] + counts[BROADCASTS] + counts[MULTICASTS] + counts[BEGINS] +
                counts[ENDS] ==
            0)
            continue;
        if (log)
            table_add_rounded(profile->table, log->pe, 0);
        table_add_rounded(profile->table, sums->entry, 0);
        add_counts(profile->table, sums);
        add_seconds(profile->table, sums->time[PROJ_COMMUNICATING]);
        table_add_rounded(profile->table, 100 * sums->time[PROJ_BUSY] / busy, 2);
        add_seconds(profile->table, sums->time[PROJ_BUSY]);
        table_add_text(profile->table, proj_entry_name(profile->trace, sums->entry));
    }
    profile->count = 0;
}

#define ENTRY_COLUMNS "entry " COUNT_COLUMNS " comm_s time_pct time_s name"

/* Adds the row of a PE, whose first cell the caller has added. */
static void tabulate_pe(struct profile *profile, const struct pe *pe)
{
    const double *time = pe->sums.time;
    const double times[] = {
        (double)pe->start,
        (double)pe->end,
        time[PROJ_BUSY],
        time[PROJ_IDLE],
        time[PROJ_OVERHEAD],
        time[PROJ_UNTRACED],
        time[PROJ_BUSY] - pe->entries_communicating,
        time[PROJ_COMMUNICATING],
        profile->trace->has_send_cost ? time[PROJ_SENDING] : NAN,
        time[PROJ_PACKING],
        time[PROJ_UNPACKING],
    };

    for (size_t i = 0; i < COUNT(times); i++)
        add_seconds(profile->table, times[i]);
    add_counts(profile->table, &pe->sums);
    table_add_rounded(profile->table, pe->records, 0);
}

#define PE_COLUMNS                                                                                 \
    "pe start_s end_s busy_s idle_s overhead_s untraced_s compute_s comm_s send_s pack_s "         \
    "unpack_s " COUNT_COLUMNS " record_count"

static void add_pe(struct pe *all, const struct pe *pe)
{
    add_sums(&all->sums, &pe->sums);
    all->entries_communicating += pe->entries_communicating;
    all->start = all->records == 0 || pe->start < all->start ? pe->start : all->start;
    all->end = pe->end > all->end ? pe->end : all->end;
    all->records += pe->records;
}

static void end_pe(struct profile *profile, const struct proj_log *log)
{
    struct pe pe = {.records = (double)log->records, .start = profile->start, .end = profile->end};

    for (size_t i = 0; i < profile->count; i++) {
        add_sums(&pe.sums, &profile->entries[i]);
        if (profile->entries[i].entry != PROJ_NO_ENTRY)
            pe.entries_communicating += profile->entries[i].time[PROJ_COMMUNICATING];
    }
    table_add_rounded(profile->table, log->pe, 0);
    tabulate_pe(profile, &pe);
    if (proj_is_worker(profile->trace, log->pe))
        add_pe(&profile->all, &pe);
    profile->count = 0;
    profile->start = INT64_MAX;
}

static void end_log(void *context, const struct proj_log *log)
{
    struct profile *profile = context;

    if (profile->grouping == PROJ_BY_PE)
        end_pe(profile, log);
    else if (profile->grouping == PROJ_BY_PE_AND_ENTRY)
        tabulate_entries(profile, log);
}

bool proj_profile(struct proj_trace *trace, enum proj_grouping grouping, struct table *table)
{
    static const struct proj_listener listener = {send, process, add_span, end_log};
    static const char *const columns[] = {ENTRY_COLUMNS, PE_COLUMNS, "pe " ENTRY_COLUMNS};
    struct profile profile = {trace, grouping, table, .start = INT64_MAX};

    table_add_columns(table, columns[grouping]);
    bool found = proj_replay(trace, &listener, &profile);

    if (found && grouping == PROJ_BY_ENTRY)
        tabulate_entries(&profile, NULL);
    if (profile.all.records > 0) {
        table_add_text(table, "all");
        tabulate_pe(&profile, &profile.all);
    }
    free(profile.entries);
    return found;
}
