#include "analysis/humanize.h"

#include <math.h>

#include "base/memory.h"
#include "base/message.h"
#include "base/stamp.h"
#include "base/utf8.h"

constexpr int WIDTH = 80;

[[gnu::format(printf, 2, 3)]] static struct phrase say(double value, const char *format, ...)
{
    struct phrase words = {.text = "-"};

    if (isfinite(value))
        FORMAT_INTO(words.text, format);
    return words;
}

static struct phrase in_unit(double value, const char *unit)
{
    return say(value, fabs(value) >= 99.95 ? "%.0f %s" : "%.3g %s", value, unit);
}

static struct phrase in_two_units(double seconds, int large, const char *large_name, int small,
                                  const char *small_name)
{
    double whole = round(seconds / small) * small, rest = fmod(whole, large) / small;

    return rest > 0
               ? say(seconds, "%.0f %s %.0f %s", floor(whole / large), large_name, rest, small_name)
               : say(seconds, "%.0f %s", whole / large, large_name);
}

static struct phrase standing_for(double value, const char *unit, struct phrase phrase)
{
    phrase.value = value;
    phrase.unit = unit;
    return phrase;
}

struct phrase humanize_seconds(double seconds)
{
    return standing_for(seconds, "s",
                        seconds >= 2 * DAY      ? in_two_units(seconds, DAY, "d", HOUR, "h")
                        : seconds >= HOUR       ? in_two_units(seconds, HOUR, "h", MINUTE, "min")
                        : seconds >= 2 * MINUTE ? in_two_units(seconds, MINUTE, "min", 1, "s")
                        : seconds > 0 && seconds < 0.1 ? in_unit(seconds * 1000, "ms")
                                                       : in_unit(seconds, "s"));
}

struct phrase humanize_mib(double mib)
{
    return standing_for(mib, "MiB",
                        mib >= 1000 << 10 ? in_unit(mib / (1 << 20), "TiB")
                        : mib >= 1000     ? in_unit(mib / 1024, "GiB")
                                          : in_unit(round(mib * 10) / 10, "MiB"));
}

struct phrase humanize_joules(double joules)
{
    return standing_for(joules, "J",
                        joules >= 1000 * HOUR ? in_unit(joules / HOUR / 1000, "kWh")
                        : joules >= 1000      ? in_unit(joules / 1000, "kJ")
                                              : in_unit(joules, "J"));
}

struct phrase humanize_number(double number)
{
    bool is_whole =
        number >= 99.95 || (number > 0.5 && fabs(number - round(number)) < 0.005) || number < 0.005;

    return standing_for(number, "",
                        say(number, "%.*f",
                            is_whole        ? 0
                            : number < 0.95 ? 2
                                            : 1,
                            number));
}

struct phrase humanize_metric(double number)
{
    struct phrase phrase = {"-", number, ""};

    if (!isnan(number))
        strfromd(phrase.text, sizeof phrase.text,
                 fabs(number) >= 1e3 && fabs(number) < 1e7 ? "%.0f" : "%.4g", number);
    return phrase;
}

struct phrase humanize_share(double share)
{
    return standing_for(100 * share, "%",
                        share > 0 && share < 0.005 ? say(share, "<1%%")
                                                   : say(share, "%.0f%%", 100 * share));
}

struct phrase humanize_column(const char *column, double value)
{
    struct text name = text_of(column);

    return text_ends(name, "_per_s") ? humanize_metric(value)
           : text_ends(name, "_s")   ? humanize_seconds(value)
           : text_ends(name, "_mib") ? humanize_mib(value)
           : text_ends(name, "_j")   ? humanize_joules(value)
           : text_ends(name, "_pct") ? humanize_share(value / 100)
                                     : humanize_number(value);
}

void humanize_add(struct table *table, struct phrase phrase)
{
    table_add_figure(table, phrase.text);
    table->cells[table->cell_count - 1].unit = isfinite(phrase.value) ? phrase.unit : NULL;
    table->cells[table->cell_count - 1].value = phrase.value;
}

void humanize_add_figures(struct table *table, const double *figures, size_t count, bool in_words)
{
    for (size_t i = 0; i < count; i++) {
        if (in_words)
            humanize_add(
                table,
                humanize_column(table->names[table->cell_count % table->column_count], figures[i]));
        else
            table_add_number(table, figures[i], 5);
    }
}

void humanize_shorten(char *text, size_t most)
{
    const char *end = text;

    if (utf8_length(text) <= most)
        return;
    for (size_t i = strlen("..."); i < most; i++)
        utf8_take(&end);
    memcpy(text + (end - text), "...", sizeof "...");
}

void humanize_paragraph(struct output *output, const char *label, const char *format, ...)
{
    char text[4096], *rest;

    FORMAT_INTO(text, format);
    AUTO_FREE char *clean = utf8_clean(text);
    size_t indent = utf8_length(label), column = indent;

    output_text(output, text_of(label));
    for (char *word = strtok_r(clean, " ", &rest); word; word = strtok_r(NULL, " ", &rest)) {
        if (column > indent && column + 1 + utf8_length(word) > WIDTH)
            output_format(output, "\n%*s", (int)(column = indent), "");
        output_format(output, "%s%s", column > indent ? " " : "", word);
        column += (column > indent) + utf8_length(word);
    }
    output_text(output, text_of("\n"));
}
