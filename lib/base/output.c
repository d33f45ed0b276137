#include "base/output.h"

#include <errno.h>
#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/message.h"

constexpr int BUFFER_SIZE = 64 << 10;

void output_open(struct output *output, int descriptor)
{
    *output = (struct output){.descriptor = descriptor};
    output_make_room(output, BUFFER_SIZE);
}

int output_write(int descriptor, struct text bytes)
{
    while (bytes.length) {
        ssize_t written = write(descriptor, bytes.at, bytes.length);

        if (written >= 0)
            bytes = text_after(bytes, (size_t)written);
        else if (errno == EAGAIN)
            poll(&(struct pollfd){.fd = descriptor, .events = POLLOUT}, 1, -1);
        else if (errno != EINTR)
            return errno;
    }
    return 0;
}

void output_flush(struct output *output)
{
    if (output->descriptor == OUTPUT_KEPT)
        return;
    if (!output->error)
        output->error = output_write(output->descriptor, output_held(output));
    output->at = output->buffer;
}

int output_close(struct output *output)
{
    output_flush(output);
    free(output->buffer);
    if (output->descriptor != OUTPUT_KEPT && close(output->descriptor) != 0 && !output->error)
        output->error = errno;
    return output->error;
}

bool output_finish(struct output *output)
{
    int error = output_close(output);

    if (error)
        report("write error: %s", strerror(error));
    return !error;
}

void output_make_room(struct output *output, size_t size)
{
    output_flush(output);
    size_t held = output_held(output).length;

    if ((size_t)(output->limit - output->at) < size) {
        size += held + held / 2;
        output->buffer = memory_resize(output->buffer, size, 1);
        output->at = output->buffer + held;
        output->limit = output->buffer + size;
    }
}

void output_text(struct output *output, struct text text)
{
    output->at = mempcpy(output_reserve(output, text.length), text.at, text.length);
}

void output_format(struct output *output, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);

    char *to = output_reserve(output, size);

    va_start(arguments, format);
    output->at += vsnprintf(to, size, format, arguments);
    va_end(arguments);
}

char *output_compose(file_writer *writer, const void *subject)
{
    struct output output;

    output_open(&output, OUTPUT_KEPT);
    writer(&output, subject);
    char *text = text_copy(output_held(&output));

    output_close(&output);
    return text;
}
