#include "series/listener.h"

#include "base/memory.h"

static void tell_all(void *context)
{
    const struct series_listeners *listeners = context;

    FOR_EACH (listener, listeners->all, listeners->count)
        listener->take_row(listener->context);
}

void series_share(struct series_reader *reader, const struct series_listeners *listeners,
                  series_consumer *consume, void *context)
{
    struct series_listeners wanting = {0};

    FOR_EACH (listener, listeners->all, listeners->count)
        if (listener->open(reader, listener->context))
            wanting.all[wanting.count++] = *listener;
    reader->on_row = wanting.count == 1 ? wanting.all->take_row : tell_all;
    reader->row_context = wanting.count == 1 ? wanting.all->context : &wanting;
    if (consume)
        consume(reader, context);
    while (wanting.count && !reader->input->failed && series_next(reader))
        continue;
    reader->on_row = NULL;
    reader->row_context = NULL;
    FOR_EACH (listener, listeners->all, listeners->count)
        listener->close(listener->context);
}
