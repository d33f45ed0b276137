#include "analysis/sketch.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"

struct sketch_page *sketch_turn_to(struct sketch *sketch, uint32_t number, size_t *memory)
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
    struct sketch_bin *bins = NULL;
    size_t bin_count = 0;
    double count = 0;

    for (size_t chain = 0; chain < SKETCH_CHAINS; chain++)
        for (const struct sketch_page *page = sketch->chains[chain]; page; page = page->next)
            for (size_t i = 0; i < SKETCH_PAGE_BINS; i++)
                if (page->bins[i].count)
                    count += (*APPEND(bins, bin_count) = page->bins[i]).count;
    if (!bins)
        return NAN;
    qsort(bins, bin_count, sizeof *bins, compare_bins);
    double rank = share * (count - 1);
    double below = value_of_rank(bins, floor(rank)), above = value_of_rank(bins, ceil(rank));

    free(bins);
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
