/* A trace keeps within its capacity, and loses no sample and no extreme, in any order of time. */
#include "plot/data/trace.h"
#include "unit.h"

int main(void)
{
    for (int round = 0; round < 200; round++) {
        size_t capacity = (size_t)4 << random_below(11);
        long count = 1 + random_below(30000), spike = random_below(count),
             step = 1 + random_below(MICROS);
        struct trace trace = {0};

        for (long i = 0; i < count; i++) {
            int64_t time = (round % 3 ? i : random_below(count)) * step - (round % 2 ? DAY : 0);

            trace_add(&trace, time, i == spike ? 1000 : 1, capacity);
            CHECK(trace.room <= capacity, "%zu buckets", trace.room);
        }
        trace_finish(&trace);
        CHECK(trace.whole.count == count && trace.whole.max == 1000 &&
                  trace.whole.sum == (double)count + 999,
              "round %d", round);
        for (size_t i = 1; i < trace.count; i++) {
            CHECK(trace.buckets[i].first >= trace.buckets[i - 1].last, "order in round %d", round);
            CHECK(round % 3 == 0 || !trace.buckets[i].after_gap, "no gap in round %d", round);
        }
        trace_free(&trace);
    }
    return EXIT_SUCCESS;
}
