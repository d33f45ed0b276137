#include "formats/tables/measures.h"

#include <ctype.h>

#include "base/memory.h"
#include "series/columns.h"

#define KI (1.0 / 1024)

/* A spelling stands before any shorter one that it ends in. People's MB are MiB as often as not, so
 * they keep their number and their name. */
static const struct measure measures[] = {
    {"kib_per_s|kib_s", "_mib_per_s", KI},
    {"mib_per_s|mib_s", "_mib_per_s", 1},
    {"gib_per_s|gib_s", "_mib_per_s", 1024},
    {"bytes_per_s|bytes_per_sec|bytes_s|b_per_s", "_mib_per_s", KI * KI},
    {"kb_per_s|kb_per_sec|kb_s", "_mb_per_s", 1e-3},
    {"mb_per_s|mb_per_sec|mb_s", "_mb_per_s", 1},
    {"gb_per_s|gb_per_sec|gb_s", "_mb_per_s", 1e3},
    {"kbit_per_s", "_mb_per_s", 1e-3 / 8},
    {"mbit_per_s", "_mb_per_s", 1.0 / 8},
    {"gbit_per_s", "_mb_per_s", 1e3 / 8},
    {"per_s|per_sec|per_second", "_per_s", 1},
    {"pct|percent|percentage|perc", "_pct", 1},
    {"bytes|byte|b", "_mib", KI * KI},
    {"kib|ki", "_mib", KI},
    {"mib|mi", "_mib", 1},
    {"gib|gi", "_mib", 1024},
    {"tib|ti", "_mib", 1024 * 1024},
    {"kb", "_kb", 1},
    {"mb", "_mb", 1},
    {"gb", "_gb", 1},
    {"tb", "_gb", 1e3},
    {"mw", "_w", 1e-3},
    {"w|watt|watts", "_w", 1},
    {"kw", "_w", 1e3},
    {"j|joule|joules", "_j", 1},
    {"kj", "_j", 1e3},
    {"wh", "_j", 3600},
    {"kwh", "_j", 3.6e6},
    {"c|degc|celsius", "_c", 1},
    {"khz", "_mhz", 1e-3},
    {"mhz", "_mhz", 1},
    {"ghz", "_mhz", 1e3},
    {"ns", "_ms", 1e-6},
    {"us|µs|usec", "_ms", 1e-3},
    {"ms|msec|millis|milliseconds", "_ms", 1},
    {"s|sec|secs|seconds", "_s", 1},
    {"min|mins|minutes", "_s", 60},
    {"h|hours", "_s", 3600},
};

static const char also_words[] = "b|h|min|us|ki|mi|gi|ti|tb";

char *measure_plain_name(struct text name)
{
    char *plain = memory_new(5 * name.length + TEXT_PADDING, 1), *to = plain;
    bool is_share = name.length > 1 && text_skip(&name, "%");

    for (size_t i = 0; i < name.length; i++) {
        unsigned char c = (unsigned char)name.at[i];
        bool is_degree = text_starts(text_after(name, i), "°");
        bool is_kept = !is_degree && (isalnum(c) || c & 0x80);
        /* Mb/s are bits, and MB/s bytes. */
        bool is_bit = c == 'b' && i && isupper((unsigned char)name.at[i - 1]) &&
                      text_starts(text_after(name, i), "b/s");

        if (!is_kept && to > plain && to[-1] != '_')
            *to++ = '_';
        if (is_kept)
            *to++ = (char)tolower(c);
        to = stpcpy(to, is_bit ? "it" : c == '/' ? "per_" : c == '%' ? "pct_" : "");
        i += is_degree;
    }
    to -= to > plain && to[-1] == '_';
    stpcpy(to, is_share ? "_pct" : "");
    return plain;
}

const struct measure *measure_of_unit(struct text unit)
{
    AUTO_FREE char *plain = measure_plain_name(unit);

    for (size_t i = 0; i < COUNT(measures); i++)
        if (text_among(text_of(plain), measures[i].spellings))
            return &measures[i];
    return NULL;
}

const struct measure *measure_of_cell(struct text unit, const char *column)
{
    static const char *const amounts[] = {"mem", "used", "avail", "free", "rss", "swap", "cache"};

    for (size_t i = 0; i < COUNT(amounts) && unit.length == 1 && strchr("KMGT", *unit.at); i++)
        if (strstr(column, amounts[i]))
            return measure_of_unit((struct text){(char[]){*unit.at, 'i'}, 2});
    return measure_of_unit(unit);
}

const struct measure *measure_take(char *name, bool was_in_brackets)
{
    size_t length = strlen(name);

    for (size_t i = 0; i < COUNT(measures); i++) {
        for (struct text rest = text_of(measures[i].spellings), spelling;
             text_split(&rest, '|', &spelling);) {
            size_t start = length - spelling.length;

            if (length > spelling.length + 1 && name[start - 1] == '_' &&
                text_equal(text_of(name + start), spelling) &&
                (was_in_brackets || !text_among(spelling, also_words))) {
                name[start - 1] = 0;
                return &measures[i];
            }
        }
    }
    return NULL;
}

double measure_factor(const struct measure *from, const struct measure *column)
{
    const struct unit *own = column_unit(text_of(from->suffix));
    const struct unit *wanted = column_unit(text_of(column->suffix));

    return strcmp(own->quantity, wanted->quantity) == 0 ? from->size * own->size / wanted->size : 0;
}
