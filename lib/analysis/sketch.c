#include "analysis/sketch.h"

#include <math.h>

#include "base/memory.h"

constexpr int DROPPED_BITS = 23 - 7;
constexpr int PAGE_BINS = 32;

struct sketch_page {
    struct sketch_page *next;
    uint32_t number;
    struct sketch_bin bins[PAGE_BINS];
};

/* Puts the page of that number, which may be new, first in its chain. */
RARE static struct sketch_page *turn_to(struct sketch *sketch, uint32_t number, size_t *memory)
{
    struct sketch_page **chain = &sketch->chains[number % SKETCH_CHAINS], **link = chain;

    while (*link && (*link)->number != number)
        link = &(*link)->next;
    struct sketch_page *page = *link;

    if (page) {
        *link = page->next;
    } else {
        page = memory_new(1, sizeof *page);
        page->number = number;
        *memory += sizeof *page;
    }
    page->next = *chain;
    return *chain = page;
}

size_t sketch_add(struct sketch *sketch, const struct sketch_bin *values, size_t count)
{
    size_t memory = 0;

    FOR_EACH (more, values, count) {
        uint32_t bits;

        memcpy(&bits, &more->value, sizeof bits);
        uint32_t place = bits >> DROPPED_BITS, number = place / PAGE_BINS;

        struct sketch_page *page = sketch->chains[number % SKETCH_CHAINS];
        if (!page || page->number != number)
            page = turn_to(sketch, number, &memory);
        page->bins[place % PAGE_BINS].count += more->count;
        page->bins[place % PAGE_BINS].value = more->value;
    }
    return memory;
}

static int compare_bins(const void *left, const void *right)
{
    const struct sketch_bin *a = left, *b = right;

    return (a->value > b->value) - (a->value < b->value);
}

static double value_of_rank(const struct sketch_bin *bin, double rank)
{
    for (; rank >= bin->count; bin++)
        rank -= bin->count;
    return bin->value;
}

/* Definition 7 of Hyndman and Fan, which R, NumPy and datamash have too. */
double sketch_quantile(const struct sketch *sketch, double share)
{
    AUTO_FREE struct sketch_bin *bins = NULL;
    size_t bin_count = 0;
    double count = 0;

    for (size_t chain = 0; chain < SKETCH_CHAINS; chain++)
        for (const struct sketch_page *page = sketch->chains[chain]; page; page = page->next)
            for (size_t i = 0; i < PAGE_BINS; i++)
                if (page->bins[i].count)
                    count += (*APPEND(bins, bin_count) = page->bins[i]).count;
    if (!bins)
        return NAN;
    SORT(bins, bin_count, compare_bins);
    double rank = share * (count - 1);
    double below = value_of_rank(bins, floor(rank)), above = value_of_rank(bins, ceil(rank));

    return below + (rank - floor(rank)) * (above - below);
}

void sketch_free(struct sketch *sketch)
{
    for (size_t chain = 0; chain < SKETCH_CHAINS; chain++) {
        for (struct sketch_page *page = sketch->chains[chain], *next; page; page = next) {
            next = page->next;
            free(page);
        }
    }
}
