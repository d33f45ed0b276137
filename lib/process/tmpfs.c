#include "process/tmpfs.h"

#include <unistd.h>

/* A write is counted when it returns, so a rise waits this long for it. */
#define LONGEST_WRITE (2 * NANOS)

/* No core fills more bytes of new pages in a second. */
static const double fastest_fill = 50e9;

/* For less than these bytes, no files are looked for. That may take this share of a core. */
static const double least_writes = 4 * MEBIBYTE, search_share = 0.0005;

/* Returns what is left of `amount`. */
static double take_from(double *part, double amount)
{
    double taken = smaller(*part, amount);

    *part -= taken;
    return amount - taken;
}

static double written_to_no_disk(const double values[VALUE_COUNT])
{
    return larger(values[VALUE_WCHAR] - values[VALUE_WRITTEN], 0);
}

/* Whether a member writes a stream to something else, such as a pipe. It has begun one if it wrote
 * much while little was added to any tmpfs, and ends it with a pause or a new file there. */
static bool follow_stream(struct member_writes *last, double writes, double risen,
                          bool has_new_file)
{
    int64_t now = clock_steady();

    if (has_new_file)
        last->is_stream = false;
    else if (writes > least_writes / 4)
        last->is_stream |= writes > 2 * risen;
    else
        return last->is_stream &= now - last->busy_at < LONGEST_WRITE;
    last->busy_at = now;
    return last->is_stream;
}

/* Looks for the files of members that have written, or have run during a rise. Returns what went
 * into streams, and sets whether one of those has ended. */
static double search_members(struct tmpfs *tmpfs, struct tree *tree, bool has_siblings,
                             bool *stream_has_ended)
{
    bool may_search = budget_allows(&tmpfs->searches);
    double risen = has_siblings ? 0 : tmpfs->recent, streamed = 0;
    size_t ended = tmpfs->started ? tmpfs->streams : 0;
    int64_t before = 0;

    tmpfs->streams = 0;
    for (struct member *member = tree->members; member; member = member->next) {
        double all = written_to_no_disk(member->row.values);
        double writes = larger(all - member->writes.bytes, 0);
        bool has_new_file = false;

        if (may_search &&
            (writes > least_writes / 4 || (member->process.ran && risen > least_writes))) {
            before = before ? before : clock_used();
            has_new_file = tmpfs_files_find(&tmpfs->files, member->process.pid, larger(all, risen));
        }
        tmpfs->found_at = has_new_file ? clock_steady() : tmpfs->found_at;
        ended -= ended && member->writes.is_stream;
        if (follow_stream(&member->writes, writes, tmpfs->recent, has_new_file)) {
            tmpfs->streams++;
            streamed += writes;
        }
        member->writes.bytes = all;
    }
    tmpfs->searches.share = search_share;
    if (before)
        budget_charge(&tmpfs->searches, clock_used() - before);
    *stream_has_ended = ended > 0;
    return streamed;
}

/* Faults fill a tmpfs only through a mapping. */
static double written_by_faults(const struct tree *tree, double faults)
{
    double grown = 0;
    bool maps_some = false;

    for (const struct member *member = tree->members; member; member = member->next) {
        maps_some |= member->process.memory.shmem + member->memory_before.shmem > 0;
        if (member->memory_before.anonymous > 0)
            grown += larger(member->process.memory.anonymous - member->memory_before.anonymous, 0);
    }
    return maps_some ? larger(faults * getpagesize() - grown, 0) : 0;
}

static void follow_sum(struct tmpfs *tmpfs, double rise, double busy)
{
    if (rise > 0 && busy > 0) {
        tmpfs->recent += smaller(rise, busy * fastest_fill);
        tmpfs->risen_at = clock_steady();
    } else if (rise < 0) {
        /* A job that has not run has removed nothing. */
        double fall = take_from(&tmpfs->recent, -rise);

        take_from(&tmpfs->unexplained, busy > 0 ? take_from(&tmpfs->own, fall) : fall);
    }
}

void tmpfs_update(struct tmpfs *tmpfs, struct tree *tree, double sum, bool has_siblings)
{
    const double *total = tree->total.values;
    double cpu = larger(total[VALUE_CPU], 0), faults = larger(total[VALUE_MINOR_FAULTS], 0);
    double written = written_to_no_disk(total), gain;
    bool was_rising = tmpfs->recent > least_writes, stream_has_ended;

    follow_sum(tmpfs, tmpfs->started ? sum - tmpfs->sum : 0, cpu - tmpfs->cpu);
    double streamed = search_members(tmpfs, tree, has_siblings, &stream_has_ended);
    /* The last writes of a stream are not known, and must not explain what it did not explain
     * before. */
    double writes =
        stream_has_ended && was_rising ? 0 : larger(written - tmpfs->written - streamed, 0);
    double in_files = tmpfs_files_measure(&tmpfs->files, &gain);

    /* Small files take more pages than they have bytes. */
    if (clock_steady() - tmpfs->found_at < LONGEST_WRITE && !has_siblings)
        writes *= 2;
    if (has_siblings)
        in_files = smaller(in_files, written);
    else
        writes += written_by_faults(tree, faults - tmpfs->faults);
    writes = larger(writes, smaller(gain, in_files));
    tmpfs->own += writes - take_from(&tmpfs->recent, writes);
    if (clock_steady() - tmpfs->risen_at > LONGEST_WRITE) {
        tmpfs->unexplained += tmpfs->recent;
        tmpfs->recent = 0;
    }
    tmpfs->own = larger(smaller(tmpfs->own, sum), in_files);
    tmpfs->sum = sum;
    tmpfs->written = written;
    tmpfs->faults = faults;
    tmpfs->cpu = cpu;
    tmpfs->started = true;
}
