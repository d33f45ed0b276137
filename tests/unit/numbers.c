/* Numbers, against strtod and printf. */
#include <math.h>

#include "unit.h"

static void check_reading(void)
{
    char line[2 * TEXT_PADDING], written[NUMBER_ROOM];
    size_t length = 0;
    struct cell cell;

    memset(line, '7', sizeof line);
    for (long digits = 1 + random_below(10); digits--;)
        line[length++] = (char)('0' + random_below(10));
    size_t point = length;

    if (random_below(2))
        for (long digits = 2 + random_below(5); digits--; length++)
            line[length] = (char)(length == point ? ',' : '0' + random_below(10));
    CHECK(cell_parse(line, (struct text){line, length}, &cell), "%.*s", (int)length, line);
    *cell_put(written, line, cell) = 0;
    double expected = strtod(written, NULL);
    struct decoder decoder = decoder_for(cell);

    CHECK(strlen(written) == length && memcmp(written, line, point) == 0 && !strchr(written, ','),
          "%s", written);
    CHECK(fabs(cell_value(line, cell) - expected) <= expected * 1e-15, "%s", written);
    CHECK(fabs(decoder_value(line, &decoder) - expected) <= expected * 1e-15, "%s", written);
}

static void check_writing(void)
{
    char ours[NUMBER_ROOM], expected[NUMBER_ROOM];
    uint64_t value =
        (uint64_t)(random_below(1L << 30) * random_below(1L << 30)) >> random_below(60);

    *number_put_integer(ours, value) = 0;
    snprintf(expected, sizeof expected, "%llu", (unsigned long long)value);
    CHECK(strcmp(ours, expected) == 0, "%s for %s", ours, expected);
}

int main(void)
{
    static const char *const no_numbers[] = {"1.2.3", "12a", "1e", "0x10", "--1", "1 2", "inf"};
    struct cell cell;

    for (int i = 0; i < 300000; i++) {
        check_reading();
        check_writing();
    }
    for (size_t i = 0; i < COUNT(no_numbers); i++)
        CHECK(!cell_parse(no_numbers[i], text_of(no_numbers[i]), &cell), "%s", no_numbers[i]);
    return EXIT_SUCCESS;
}
