#include "preload/blocks.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/mman.h>

#include "base/clock.h"
#include "preload/resident.h"
#include "preload/settings.h"
#include "process/proc.h"

constexpr int MOST_OPEN = 1024;
constexpr int MOST_WAITING = 4096;
constexpr int MOST_ROWS = MOST_WAITING + MOST_OPEN;
constexpr int SLOTS = 8192;

/* A steady time, and the resident bytes at that time. */
struct reading {
    int64_t time;
    double size;
};

struct open_block {
    struct reading start;
    struct block_name name;
};

/* One for each thread, so that threads share no lock. Few of its pages are ever touched. */
struct thread_buffer {
    pthread_mutex_t lock; /* shared with the monitor thread only */
    struct thread_buffer *next;
    atomic_bool taken;
    unsigned depth, too_deep, row_count;
    uint16_t latest[SLOTS]; /* a hash table: for each name and depth, its latest row + 1 */
    struct open_block open[MOST_OPEN];
    struct block_row rows[MOST_ROWS];
};

static struct thread_buffer *_Atomic buffers;
static atomic_bool disabled;
static pthread_key_t buffer_key;
static void (*request_write)(void);

static thread_local struct {
    struct thread_buffer *buffer;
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

static uint16_t *slot_of(struct thread_buffer *buffer, struct text name, unsigned depth)
{
    uint64_t hash = depth;

    for (size_t i = 0; i < name.length; i++)
        hash = (hash + (uint8_t)name.at[i]) * 0x9e3779b97f4a7c15;
    for (hash >>= 40;; hash++) {
        uint16_t *slot = &buffer->latest[hash % SLOTS];

        if (!*slot || (buffer->rows[*slot - 1].depth == depth &&
                       text_equal(text_of_name(&buffer->rows[*slot - 1].name), name)))
            return slot;
    }
}

static void add_call(struct thread_buffer *buffer, unsigned depth, struct reading end)
{
    const struct open_block *block = &buffer->open[depth];
    int64_t start = block->start.time, duration = end.time > start ? end.time - start : 0;
    uint16_t *slot = slot_of(buffer, text_of_name(&block->name), depth);

    if (!*slot || end.time - buffer->rows[*slot - 1].start > settings.interval / 10) {
        if (buffer->row_count == MOST_ROWS)
            return;
        buffer->rows[buffer->row_count] = (struct block_row){
            .start = start, .largest_change = NAN, .depth = depth, .name = block->name};
        *slot = (uint16_t)++buffer->row_count;
    }
    struct block_row *row = &buffer->rows[*slot - 1];

    row->end = start + duration;
    row->calls++;
    row->total += duration;
    row->longest = duration > row->longest ? duration : row->longest;
    row->change += end.size - block->start.size;
    row->largest_change = larger(row->largest_change, end.size - block->start.size);
}

static void split_open_blocks(struct thread_buffer *buffer, struct reading now)
{
    for (unsigned depth = buffer->depth; depth--;) {
        add_call(buffer, depth, now);
        buffer->open[depth].start = now;
    }
}

static struct reading read_now(void)
{
    int64_t now = clock_steady();

    return (struct reading){now, resident_size(now)};
}

/* If the monitor cannot empty a full buffer, as on a disk that hangs, blocks are disabled, so the
 * program waits only once. */
static void unlock_and_flush(struct thread_buffer *buffer)
{
    bool full = buffer->row_count >= MOST_WAITING;

    pthread_mutex_unlock(&buffer->lock);
    if (!full)
        return;
    request_write();
    pthread_mutex_lock(&buffer->lock);
    if (buffer->row_count >= MOST_WAITING)
        disabled = true;
    pthread_mutex_unlock(&buffer->lock);
}

/* Runs when a thread exits: ends its open blocks, and frees its buffer for another thread. */
static void release_buffer(void *unused)
{
    struct thread_buffer *buffer = this_thread.buffer;

    (void)unused;
    if (!buffer || this_thread.busy)
        return;
    this_thread.buffer = NULL;
    struct reading end = read_now();

    pthread_mutex_lock(&buffer->lock);
    split_open_blocks(buffer, end);
    buffer->depth = buffer->too_deep = 0;
    unlock_and_flush(buffer);
    buffer->taken = false;
}

bool blocks_prepare(void (*when_full)(void))
{
    request_write = when_full;
    return pthread_key_create(&buffer_key, release_buffer) == 0;
}

static struct thread_buffer *claim_buffer(void)
{
    struct thread_buffer *buffer;

    for (buffer = buffers; buffer; buffer = buffer->next)
        if (!atomic_exchange(&buffer->taken, true))
            return buffer;
    buffer = mmap(NULL, sizeof *buffer, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (buffer == MAP_FAILED) {
        disabled = true;
        return NULL;
    }
    madvise(buffer, sizeof *buffer, MADV_NOHUGEPAGE);
    pthread_mutex_init(&buffer->lock, NULL);
    buffer->taken = true;
    for (buffer->next = buffers; !atomic_compare_exchange_weak(&buffers, &buffer->next, buffer);)
        continue;
    return buffer;
}

static void start_block(struct thread_buffer *buffer, struct text name)
{
    if (buffer->depth == MOST_OPEN) {
        buffer->too_deep++;
        return;
    }
    double size = read_now().size;

    pthread_mutex_lock(&buffer->lock);
    struct open_block *block = &buffer->open[buffer->depth++];

    set_name(&block->name, name);
    block->start = (struct reading){clock_steady(), size};
    pthread_mutex_unlock(&buffer->lock);
}

static void stop_block(struct thread_buffer *buffer, struct text name)
{
    unsigned above = buffer->depth;

    if (buffer->too_deep) {
        buffer->too_deep--;
        return;
    }
    while (above && !text_equal(text_of_name(&buffer->open[above - 1].name), name))
        above--;
    if (!above)
        return;
    struct reading end = read_now();

    pthread_mutex_lock(&buffer->lock);
    add_call(buffer, above - 1, end);
    memmove(&buffer->open[above - 1], &buffer->open[above],
            (buffer->depth-- - above) * sizeof *buffer->open);
    unlock_and_flush(buffer);
}

static void with_own_buffer(void (*act)(struct thread_buffer *, struct text), struct text name)
{
    if (disabled || this_thread.busy)
        return;
    int error = errno;

    this_thread.busy = true;
    if (!this_thread.buffer) {
        this_thread.buffer = claim_buffer();
        pthread_setspecific(buffer_key, this_thread.buffer);
    }
    if (this_thread.buffer)
        act(this_thread.buffer, name);
    this_thread.busy = false;
    errno = error;
}

void blocks_start(struct text name)
{
    with_own_buffer(start_block, name);
}

void blocks_stop(struct text name)
{
    with_own_buffer(stop_block, name);
}

/* The lock stays held if a signal handler interrupts its holder and never returns. */
static bool lock_with_timeout(struct thread_buffer *buffer)
{
    int64_t deadline = clock_real() + MILLISECONDS(500);

    return pthread_mutex_timedlock(&buffer->lock,
                                   &(struct timespec){deadline / NANOS, deadline % NANOS}) == 0;
}

bool blocks_take(bool with_open, block_writer *write, void *context)
{
    static struct block_row taken[MOST_ROWS];
    double size = with_open && buffers ? resident_size_uncached() : NAN;

    for (struct thread_buffer *buffer = buffers; buffer; buffer = buffer->next) {
        if (!lock_with_timeout(buffer))
            continue;
        if (with_open)
            split_open_blocks(buffer, (struct reading){clock_steady(), size});
        size_t count = buffer->row_count;

        memcpy(taken, buffer->rows, count * sizeof *taken);
        if (count)
            memset(buffer->latest, 0, sizeof buffer->latest);
        buffer->row_count = 0;
        pthread_mutex_unlock(&buffer->lock);
        if (!write(taken, count, context))
            return false;
    }
    return true;
}

void blocks_reset(void)
{
    buffers = this_thread.buffer = NULL;
}
