#include "traces/proj_replay.h"

#include "base/message.h"

/* If END_PROCESSING records are missing, entries nest ever deeper; the outermost are forgotten. */
constexpr int MOST_NESTED = 256;

struct replay {
    struct proj_trace *trace;
    const struct proj_listener *listener;
    void *context;
    struct proj_records records;
    double flush_count, flush_time;
};

/* What a PE is doing. */
struct state {
    struct replay *replay;
    bool started, ended;
    enum proj_activity activity; /* one of the four that exclude each other */
    int64_t since;
    int open[MOST_NESTED]; /* the stack of nested entries, as a ring buffer */
    uint8_t top;
    int depth;
    int64_t pack_start, unpack_start, flush_start; /* or PROJ_UNKNOWN */
    int64_t comm_start, comm_end; /* communication not yet passed to the listener */
};

static int running_entry(const struct state *state)
{
    return state->activity == PROJ_BUSY ? state->open[state->top] : PROJ_NO_ENTRY;
}

static void add_span(struct state *state, enum proj_activity activity, int64_t start, int64_t end)
{
    state->replay->listener->add_span(
        state->replay->context, (struct proj_span){activity, running_entry(state), start, end});
}

/* The cost of a send includes any entry that it ran inline, so `limit` cuts it off there. */
static void flush_comm(struct state *state, int64_t limit)
{
    int64_t end = state->comm_end < limit ? state->comm_end : limit;

    if (state->comm_start < end)
        add_span(state, PROJ_COMMUNICATING, state->comm_start, end);
    state->comm_start = state->comm_end = limit;
}

static void communicate(struct state *state, enum proj_activity activity, int64_t start,
                        int64_t end)
{
    if (start < 0 || end <= start)
        return;
    add_span(state, activity, start, end);
    if (start > state->comm_end)
        flush_comm(state, start);
    if (end > state->comm_end)
        state->comm_end = end;
}

/* Ends the current activity, and goes on with the open entry, or overhead if there is none. */
static void advance(struct state *state, int64_t time)
{
    if (time < state->since) {
        input_damage(&state->replay->records.input, "time goes back by %lld microseconds",
                     (long long)(state->since - time));
        state->since = time;
    }
    flush_comm(state, time);
    add_span(state, state->activity, state->since, time);
    state->since = time;
    state->activity = state->depth ? PROJ_BUSY : PROJ_OVERHEAD;
    if (time > state->replay->trace->end)
        state->replay->trace->end = time;
}

static void create(struct state *state, const struct proj_record *record)
{
    struct replay *replay = state->replay;
    int64_t cost = proj_send_cost(record);

    if (replay->listener->send)
        replay->listener->send(replay->context, record, running_entry(state));
    replay->trace->has_send_cost |= cost != PROJ_UNKNOWN;
    communicate(state, PROJ_SENDING, record->time, record->time + cost);
}

static void process(struct state *state, struct proj_record *record)
{
    advance(state, record->time);
    if (record->type == PROJ_BEGIN_PROCESSING) {
        state->open[++state->top] = record->entry;
        state->depth += state->depth < MOST_NESTED;
    } else if (state->depth) {
        /* Where entries nest, the end record of the outer one names the inner, so use the stack. */
        record->entry = state->open[state->top--];
        state->depth--;
    }
    state->activity = state->depth ? PROJ_BUSY : PROJ_OVERHEAD;
    if (state->replay->listener->process)
        state->replay->listener->process(state->replay->context, record);
}

/* An entry that never ends, such as the one that shuts tracing down, adds no time. */
static void finish(struct state *state, int64_t time)
{
    state->depth = 0;
    if (state->activity == PROJ_BUSY)
        advance(state, state->since);
    advance(state, time);
}

static int64_t take_start(int64_t *start)
{
    int64_t taken = *start;

    *start = PROJ_UNKNOWN;
    return taken;
}

static void apply_record(struct state *state, struct proj_record *record)
{
    int64_t time = record->time;

    switch (record->type) {
    case PROJ_CREATION:
    case PROJ_BROADCAST:
    case PROJ_MULTICAST:
        create(state, record);
        break;
    case PROJ_BEGIN_PROCESSING:
    case PROJ_END_PROCESSING:
        process(state, record);
        break;
    case PROJ_BEGIN_IDLE:
        advance(state, time);
        state->activity = PROJ_IDLE;
        break;
    case PROJ_END_IDLE:
    case PROJ_BEGIN_COMPUTATION:
        advance(state, time);
        break;
    case PROJ_END_COMPUTATION:
        finish(state, time);
        state->ended = true;
        break;
    case PROJ_BEGIN_TRACE:
        /* With +traceoff, a log starts with tracing off, and has no record of that. */
        if (state->replay->records.count <= 2 && state->activity == PROJ_OVERHEAD)
            state->activity = PROJ_UNTRACED;
        advance(state, time);
        break;
    case PROJ_END_TRACE:
        advance(state, time);
        state->depth = 0;
        state->activity = PROJ_UNTRACED;
        break;
    case PROJ_BEGIN_PACK:
        state->pack_start = time;
        break;
    case PROJ_END_PACK:
        communicate(state, PROJ_PACKING, take_start(&state->pack_start), time);
        break;
    case PROJ_BEGIN_UNPACK:
        state->unpack_start = time;
        break;
    case PROJ_END_UNPACK:
        communicate(state, PROJ_UNPACKING, take_start(&state->unpack_start), time);
        break;
    case PROJ_BEGIN_FLUSH:
        state->flush_start = time;
        state->replay->flush_count++;
        break;
    case PROJ_END_FLUSH:
        if (state->flush_start != PROJ_UNKNOWN)
            state->replay->flush_time += (double)(time - take_start(&state->flush_start));
        break;
    }
}

/* Returns whether the log had a record. */
static bool replay_log(struct replay *replay, struct proj_log *log)
{
    struct input *input = &replay->records.input;
    struct proj_record record;
    struct state state = {.replay = replay, .activity = PROJ_OVERHEAD};

    state.pack_start = state.unpack_start = state.flush_start = PROJ_UNKNOWN;
    while (proj_records_next(&replay->records, &record)) {
        if (!state.started)
            state.since = state.comm_start = state.comm_end = record.time;
        state.started = true;
        apply_record(&state, &record);
    }
    if (!state.started) {
        input_damage(input, "has no records; PE %d is left out", log->pe);
        return false;
    }
    finish(&state, state.since);
    if (!state.ended)
        input_damage(input, "the log is cut short; PE %d is known up to %.6f s", log->pe,
                     (double)state.since / MICROS);
    log->records = replay->records.count;
    replay->listener->end_log(replay->context, log);
    return true;
}

bool proj_replay(struct proj_trace *trace, const struct proj_listener *listener, void *context)
{
    struct replay replay = {.trace = trace, .listener = listener, .context = context};
    struct input *input = &replay.records.input;
    bool found = false;

    proj_records_open(&replay.records);
    for (size_t i = 0; i < trace->log_count; i++) {
        proj_records_start(&replay.records, trace->logs[i].path);
        found |= replay_log(&replay, &trace->logs[i]);
        trace->damaged |= input->damaged > 0;
        trace->failed |= !input_close(input);
    }
    proj_records_close(&replay.records);
    if (replay.flush_count > 0)
        report("flushing the logs (%.0f times, %.6f s) held up the run and is in these figures; "
               "a larger +logsize avoids it",
               replay.flush_count, replay.flush_time / MICROS);
    if (!found && !trace->failed)
        report("no log of the trace has a record");
    return found;
}
