#include "preload/blocks.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/mman.h>

#include "base/clock.h"
#include "preload/resident.h"
#include "preload/settings.h"
#include "process/proc.h"

enum { MOST_OPEN = 1024, MOST_WAITING = 4096, MOST_ROWS = MOST_WAITING + MOST_OPEN, SLOTS = 8192 };

/* A moment, and the resident bytes then. */
struct mark {
    int64_t time;
    double size;
};

struct open_block {
    struct mark start;
    struct block_name name;
};

/* What a thread keeps, so that threads do not wait for each other. Few of its pages are touched. */
struct lane {
    pthread_mutex_t lock; /* against the monitor */
    struct lane *next;
    atomic_bool taken;
    unsigned depth, too_deep, row_count;
    uint16_t latest[SLOTS]; /* a hash table: for each name and depth, its latest row + 1 */
    struct open_block open[MOST_OPEN];
    struct block_row rows[MOST_ROWS];
};

static struct lane *_Atomic lanes;
static atomic_bool given_up;
static pthread_key_t lane_key;
static void (*request_write)(void);

static _Thread_local struct {
    struct lane *lane;
    volatile bool busy; /* a signal handler's call must not disturb the one that it interrupts */
} this_thread;

static struct text text_of_name(const struct block_name *name)
{
    return (struct text){name->bytes, name->length};
}

static void set_name(struct block_name *name, struct text text)
{
    name->length = (uint8_t)text.length;
    memcpy(name->bytes, text.at, text.length);
}

static uint16_t *slot_of(struct lane *lane, struct text name, unsigned depth)
{
    uint64_t hash = depth;

    for (size_t i = 0; i < name.length; i++)
        hash = (hash + (uint8_t)name.at[i]) * 0x9e3779b97f4a7c15;
    for (hash >>= 40;; hash++) {
        uint16_t *slot = &lane->latest[hash % SLOTS];

        if (!*slot || (lane->rows[*slot - 1].depth == depth &&
                       text_equal(text_of_name(&lane->rows[*slot - 1].name), name)))
            return slot;
    }
}

static void add_call(struct lane *lane, unsigned depth, struct mark end)
{
    const struct open_block *block = &lane->open[depth];
    int64_t start = block->start.time, duration = end.time > start ? end.time - start : 0;
    uint16_t *slot = slot_of(lane, text_of_name(&block->name), depth);

    if (!*slot || end.time - lane->rows[*slot - 1].start > settings.interval / 10) {
        if (lane->row_count == MOST_ROWS)
            return;
        lane->rows[lane->row_count] = (struct block_row){
            .start = start, .largest_change = NAN, .depth = depth, .name = block->name};
        *slot = (uint16_t)++lane->row_count;
    }
    struct block_row *row = &lane->rows[*slot - 1];

    row->end = start + duration;
    row->calls++;
    row->total += duration;
    row->longest = duration > row->longest ? duration : row->longest;
    row->change += end.size - block->start.size;
    row->largest_change = larger(row->largest_change, end.size - block->start.size);
}

static void cut_open_blocks(struct lane *lane, struct mark now)
{
    for (unsigned depth = lane->depth; depth--;) {
        add_call(lane, depth, now);
        lane->open[depth].start = now;
    }
}

static struct mark mark_now(void)
{
    int64_t now = clock_steady();

    return (struct mark){now, resident_size(now)};
}

/* If the monitor cannot take the rows, as on a disk that hangs, the program waits only once. */
static void unlock_with_room(struct lane *lane)
{
    bool full = lane->row_count >= MOST_WAITING;

    pthread_mutex_unlock(&lane->lock);
    if (!full)
        return;
    request_write();
    pthread_mutex_lock(&lane->lock);
    if (lane->row_count >= MOST_WAITING)
        given_up = true;
    pthread_mutex_unlock(&lane->lock);
}

/* A thread's blocks end with it, and its lane is free for another. */
static void leave_lane(void *unused)
{
    struct lane *lane = this_thread.lane;

    (void)unused;
    if (!lane || this_thread.busy)
        return;
    this_thread.lane = NULL;
    struct mark end = mark_now();

    pthread_mutex_lock(&lane->lock);
    cut_open_blocks(lane, end);
    lane->depth = lane->too_deep = 0;
    unlock_with_room(lane);
    lane->taken = false;
}

bool blocks_prepare(void (*when_full)(void))
{
    request_write = when_full;
    return pthread_key_create(&lane_key, leave_lane) == 0;
}

static struct lane *find_lane(void)
{
    struct lane *lane;

    for (lane = lanes; lane; lane = lane->next)
        if (!atomic_exchange(&lane->taken, true))
            return lane;
    lane = mmap(NULL, sizeof *lane, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (lane == MAP_FAILED) {
        given_up = true;
        return NULL;
    }
    madvise(lane, sizeof *lane, MADV_NOHUGEPAGE);
    pthread_mutex_init(&lane->lock, NULL);
    lane->taken = true;
    for (lane->next = lanes; !atomic_compare_exchange_weak(&lanes, &lane->next, lane);)
        continue;
    return lane;
}

static void start_in(struct lane *lane, struct text name)
{
    if (lane->depth == MOST_OPEN) {
        lane->too_deep++;
        return;
    }
    double size = mark_now().size;

    pthread_mutex_lock(&lane->lock);
    struct open_block *block = &lane->open[lane->depth++];

    set_name(&block->name, name);
    block->start = (struct mark){clock_steady(), size};
    pthread_mutex_unlock(&lane->lock);
}

static void stop_in(struct lane *lane, struct text name)
{
    unsigned above = lane->depth;

    if (lane->too_deep) {
        lane->too_deep--;
        return;
    }
    while (above && !text_equal(text_of_name(&lane->open[above - 1].name), name))
        above--;
    if (!above)
        return;
    struct mark end = mark_now();

    pthread_mutex_lock(&lane->lock);
    add_call(lane, above - 1, end);
    memmove(&lane->open[above - 1], &lane->open[above],
            (lane->depth-- - above) * sizeof *lane->open);
    unlock_with_room(lane);
}

static void in_own_lane(void (*act)(struct lane *, struct text), struct text name)
{
    if (given_up || this_thread.busy)
        return;
    int error = errno;

    this_thread.busy = true;
    if (!this_thread.lane) {
        this_thread.lane = find_lane();
        pthread_setspecific(lane_key, this_thread.lane);
    }
    if (this_thread.lane)
        act(this_thread.lane, name);
    this_thread.busy = false;
    errno = error;
}

void blocks_start(struct text name)
{
    in_own_lane(start_in, name);
}

void blocks_stop(struct text name)
{
    in_own_lane(stop_in, name);
}

/* A lock stays held if a signal handler has interrupted its holder, and has not come back. */
static bool lock_soon(struct lane *lane)
{
    int64_t deadline = clock_real() + MILLISECONDS(500);

    return pthread_mutex_timedlock(&lane->lock,
                                   &(struct timespec){deadline / NANOS, deadline % NANOS}) == 0;
}

bool blocks_take(bool cut, block_writer *write, void *context)
{
    static struct block_row taken[MOST_ROWS];
    double size = cut && lanes ? resident_size_slowly() : NAN;

    for (struct lane *lane = lanes; lane; lane = lane->next) {
        if (!lock_soon(lane))
            continue;
        if (cut)
            cut_open_blocks(lane, (struct mark){clock_steady(), size});
        size_t count = lane->row_count;

        memcpy(taken, lane->rows, count * sizeof *taken);
        if (count)
            memset(lane->latest, 0, sizeof lane->latest);
        lane->row_count = 0;
        pthread_mutex_unlock(&lane->lock);
        if (!write(taken, count, context))
            return false;
    }
    return true;
}

void blocks_forget(void)
{
    lanes = this_thread.lane = NULL;
}
