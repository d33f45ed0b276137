/* The samples of one line, in bounded memory: they fall into time buckets that widen as the line
 * grows longer, and each bucket keeps its extremes, so no spike is lost. */
#pragma once

#include "analysis/weighting.h"

/* In buckets. A trace keeps at least half of them, which is more than one for each pixel. */
constexpr int FULL_CAPACITY = 4096;

struct bucket {
    int64_t first, last; /* the times of its samples, in microseconds */
    double sum, min, max;
    double integral;     /* of means: each times the microseconds that it stands for */
    float covered, lead; /* those microseconds: of all, and of the first */
    uint32_t count;
    bool after_nan; /* a missing value came before its first sample */
    bool after_gap; /* set by trace_finish: the line does not join it to the bucket before */
};

/* All zeros is an empty trace. */
struct trace {
    union {
        struct bucket open;  /* the latest bucket, which is not yet among `buckets` */
        struct bucket whole; /* after trace_finish: of all samples */
    };
    int64_t index; /* the open bucket's time, shifted right by `shift` */
    unsigned shift;
    bool saw_nan, unsorted;
    bool has_means; /* each sample is a mean over the time before it */
    double latest;  /* the last sample, which may be NaN */
    double untimed; /* the first sample, if no row before it shows the time that it stands for */
    struct cadence cadence;
    int64_t interval; /* a step up to this is no gap, however near the samples around it are */
    int64_t window;   /* if not 0, samples that much older than the latest need not be kept */
    struct bucket *buckets;
    size_t count, room;
};

void trace_begin_bucket(struct trace *trace, int64_t time, size_t capacity);

/* Adds a sample, which may be NaN. The trace keeps at most `capacity` buckets, a power of two. */
[[gnu::always_inline]] static inline void trace_add(struct trace *trace, int64_t time, double value,
                                                    size_t capacity)
{
    struct bucket *bucket = &trace->open;
    float covered =
        trace->has_means ? (float)(time - cadence_step(&trace->cadence, time).start) : 0;

    trace->latest = value;
    if (!(fabs(value) < 1e100)) {
        trace->saw_nan = true;
        return;
    }
    if (time >> trace->shift != trace->index || !bucket->count) {
        trace->untimed = bucket->count || covered > 0 ? trace->untimed : value;
        trace_begin_bucket(trace, time, capacity);
    }
    trace->saw_nan = false;
    bucket->lead = bucket->count ? bucket->lead : covered;
    bucket->covered += covered;
    bucket->integral += value * covered;
    bucket->first = time < bucket->first ? time : bucket->first;
    bucket->last = time > bucket->last ? time : bucket->last;
    bucket->min = value < bucket->min ? value : bucket->min;
    bucket->max = value > bucket->max ? value : bucket->max;
    bucket->sum += value;
    bucket->count++;
}

/* Widens the buckets until there are fewer than `capacity`. */
void trace_limit(struct trace *trace, size_t capacity);

/* Makes the buckets at least 1 << `shift` microseconds wide. */
void trace_widen(struct trace *trace, unsigned shift);

/* Drops the buckets that start before a time. The trace must not be finished. */
void trace_drop_before(struct trace *trace, int64_t time);

/* The sum of the samples so far. */
double trace_sum(const struct trace *trace);

struct trace trace_copy(const struct trace *trace);

/* After the last sample: sorts the buckets, and sets `after_gap` and `whole`. */
void trace_finish(struct trace *trace);

/* Merges the buckets of a finished trace that fall in one column of `width` microseconds, counted
 * from `origin`. Gaps narrower than a column close. */
void trace_merge_columns(struct trace *trace, int64_t origin, double width);

/* The usual time between the samples of a finished trace, around a time; 0 for a single sample. */
int64_t trace_step_near(const struct trace *trace, int64_t time);

/* The mean distance from the least to the greatest value of a bucket. */
double trace_mean_spread(const struct trace *trace);

/* The extreme of a bucket, if it lies `least` or more from the rest of that bucket and from both
 * its neighbours, and so is neither noise nor one side of a step. Otherwise NaN. */
double trace_spike(const struct trace *trace, size_t index, double least);

void trace_free(struct trace *trace);

static inline double bucket_mean(const struct bucket *bucket)
{
    if (bucket->min == bucket->max)
        return bucket->min;
    return bucket->covered > 0
               ? fmin(fmax(bucket->integral / bucket->covered, bucket->min), bucket->max)
               : bucket->sum / bucket->count;
}

/* Where the time that a bucket of a finished trace stands for begins. */
static inline int64_t bucket_start(const struct bucket *bucket)
{
    return bucket->first - (int64_t)bucket->lead;
}

static inline int64_t bucket_middle(const struct bucket *bucket)
{
    return bucket->first + (bucket->last - bucket->first) / 2;
}

void bucket_merge(struct bucket *into, const struct bucket *other);
