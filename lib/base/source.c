#include "base/source.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "base/memory.h"

constexpr int PACKED_SIZE = LARGE_BUFFER / 32;
constexpr int LONGEST_MAGIC = 4;
constexpr int PIPE_SIZE = 256 << 10;

/* The state of inflate(). gzread() would wait for a full buffer, and so hold back a live log. */
struct unpacker {
    z_stream stream;
    bool in_member;
    char packed[PACKED_SIZE];
};

static const struct {
    const char *magic, *fault;
} unreadable[] = {
    {"\xff\xfe", "is UTF-16 text; convert it with iconv -f UTF-16 -t UTF-8"},
    {"\xfe\xff", "is UTF-16 text; convert it with iconv -f UTF-16 -t UTF-8"},
    {"\x28\xb5\x2f\xfd", "is compressed with zstd; pipe it through zstdcat"},
    {"\3757zX", "is compressed with xz; pipe it through xzcat"},
    {"BZh9", "is compressed with bzip2; pipe it through bzcat"},
    {"PK\3\4", "is a zip archive or a workbook; unpack it, or save the sheet as CSV"},
    {"\x96\xd5", "is a binary file of sysstat; pipe sar -A -f FILE into this command"},
};

void source_open(struct source *source, int descriptor)
{
    struct stat status = {0};

    fstat(descriptor, &status);
    *source = (struct source){.descriptor = descriptor,
                              .can_pause = descriptor >= 0 && !S_ISREG(status.st_mode)};
    /* With a pipe of the default 64 KiB, context switches cost more than the work. */
    if (S_ISFIFO(status.st_mode))
        fcntl(descriptor, F_SETPIPE_SZ, PIPE_SIZE);
}

void source_close(struct source *source)
{
    if (source->unpacker)
        inflateEnd(&source->unpacker->stream);
    free(source->unpacker);
    if (source->descriptor > STDIN_FILENO && !source->borrowed)
        close(source->descriptor);
}

bool source_ready(const struct source *source, int milliseconds)
{
    return !source->can_pause || (source->unpacker && source->unpacker->stream.avail_in) ||
           poll(&(struct pollfd){.fd = source->descriptor, .events = POLLIN}, 1, milliseconds) != 0;
}

static size_t copy_bytes(struct source *source, char *to, size_t room)
{
    size_t count = room < source->bytes.length ? room : source->bytes.length;

    memcpy(to, source->bytes.at, count);
    source->bytes = text_after(source->bytes, count);
    return count;
}

static size_t read_bytes(struct source *source, char *to, size_t room)
{
    if (source->bytes.at)
        return copy_bytes(source, to, room);
    for (;;) {
        ssize_t count = read(source->descriptor, to, room);

        if (count >= 0)
            return (size_t)count;
        if (errno == EIO && source->can_pause)
            return 0; /* a terminal gives EIO once it is hung up */
        if (errno == EAGAIN) {
            source_ready(source, -1);
        } else if (errno != EINTR) {
            source->fault = strerror(errno);
            return 0;
        }
    }
}

static size_t unpack(struct source *source, char *to, size_t room)
{
    struct unpacker *unpacker = source->unpacker;
    z_stream *stream = &unpacker->stream;

    stream->next_out = (Bytef *)to;
    stream->avail_out = (uInt)room;
    while (!source->fault) {
        unpacker->in_member |= stream->avail_in > 0;
        int status = inflate(stream, Z_NO_FLUSH);

        if (status == Z_STREAM_END) {
            unpacker->in_member = false;
            inflateReset(stream);
        } else if (status != Z_OK && status != Z_BUF_ERROR) {
            source->fault = "the gzip data is damaged";
        }
        if (stream->avail_out < room)
            break;
        if (stream->avail_in == 0) {
            stream->next_in = (Bytef *)unpacker->packed;
            stream->avail_in = (uInt)read_bytes(source, unpacker->packed, PACKED_SIZE);
            if (stream->avail_in == 0) {
                source->truncated = unpacker->in_member;
                break;
            }
        }
    }
    return room - stream->avail_out;
}

static void *zlib_new(void *, uInt count, uInt size)
{
    return memory_new(count, size);
}

static void zlib_free(void *, void *block)
{
    free(block);
}

static size_t read_first(struct source *source, char *to, size_t room)
{
    struct text head = {to, 0};
    size_t count;

    do
        head.length += count = read_bytes(source, to + head.length, PACKED_SIZE - head.length);
    while (count && head.length < LONGEST_MAGIC);

    for (size_t i = 0; i < COUNT(unreadable); i++)
        if (text_starts(head, unreadable[i].magic))
            source->fault = unreadable[i].fault;
    if (!text_starts(head, "\x1f\x8b"))
        return source->fault ? 0 : head.length;

    struct unpacker *unpacker = source->unpacker = memory_new(1, sizeof *unpacker);

    unpacker->stream = (z_stream){.zalloc = zlib_new, .zfree = zlib_free};
    unpacker->stream.next_in = memcpy(unpacker->packed, head.at, head.length);
    unpacker->stream.avail_in = (uInt)head.length;
    if (inflateInit2(&unpacker->stream, 16 + MAX_WBITS) != Z_OK)
        source->fault = "zlib cannot be started";
    return unpack(source, to, room);
}

size_t source_read(struct source *source, char *to, size_t room)
{
    if (!source->started) {
        source->started = true;
        return read_first(source, to, room);
    }
    return source->unpacker ? unpack(source, to, room) : read_bytes(source, to, room);
}
