#include "formats/tables/own_tally.h"

#include <stdlib.h>

#include "base/names.h"
#include "base/number.h"
#include "base/numeral.h"
#include "base/stamp.h"

static void weigh_date(int *day_first, struct date date)
{
    int64_t day;

    if (date.order == DATE_EITHER && stamp_day(date, false, &day) != stamp_day(date, true, &day))
        *day_first = stamp_day(date, true, &day);
}

/* A number with a word after it is a value if that is a unit, or always the same and apart. */
static bool tally_number(struct tally *tally, struct text field, char mark)
{
    struct numeral numeral;

    if (!numeral_parse(field, mark, &numeral))
        return false;
    struct text unit = numeral.unit;
    const struct measure *measure = unit.length ? measure_of_cell(unit, tally->name) : NULL;

    if (unit.length && !measure) {
        if (unit.length >= sizeof tally->unit || unit.at[-1] != ' ' || !is_letter(*unit.at) ||
            (*tally->unit && !text_is(unit, tally->unit)))
            return false;
        memcpy(tally->unit, unit.at, unit.length);
    }
    tally->measure = tally->measure ? tally->measure : measure;
    tally->is_odd |=
        unit.length || numeral.is_grouped || (numeral.is_ambiguous && text_find(field, ","));
    tally->has_doubt |= numeral.is_ambiguous;
    tally->has_comma |= numeral.mark == ',';
    return true;
}

static void tally_field(struct tally *tally, struct text field, char mark, int *day_first)
{
    struct text rest = field;
    struct stamp stamp;
    struct cell cell;

    if (cell_parse(field.at, field, &cell) && cell.form == CELL_MISSING &&
        !text_starts(field, "[2"))
        return;
    tally->filled++;
    if (stamp_take(&rest, &stamp).length && !rest.length &&
        (!stamp.is_epoch || (stamp.epoch >= 1000000000 && stamp.epoch < 2500000000))) {
        tally->stamps++;
        tally->times_of_day += !stamp.is_epoch && !stamp.date.order;
        weigh_date(day_first, stamp.date);
    } else if (rest = field, (!text_is_digits(field) || strcmp(tally->name, "date") == 0) &&
                                 stamp_take_date(&rest, &stamp.date) && stamp.date.year &&
                                 !rest.length) {
        tally->dates++;
        weigh_date(day_first, stamp.date);
        return;
    }
    if (tally_number(tally, field, mark))
        tally->numbers++;
    else
        tally->figures += is_digit(*field.at) &&
                          (text_find(field, " / ") ||
                           (text_ends(field, "m") && text_count_digits(field) == field.length - 1));
    tally->integers += text_is_digits(field);
    if (field.length == 6 && text_is_digits(field) && *field.at <= '2' && field.at[2] < '6' &&
        field.at[4] < '6') {
        tally->clocks++;
        tally->odd_seconds += !text_ends(field, "00");
    }
}

void tally_add(struct tally *tally, struct text field, char decimal_mark, int *day_first)
{
    double number = strtod(field.at, NULL), last = tally->last ? strtod(tally->last, NULL) : NAN;

    tally_field(tally, field, decimal_mark, day_first);
    tally->first = tally->last ? tally->first : number;
    tally->changes += tally->last && !text_is(field, tally->last);
    tally->falls += number < floor(last);
    tally->counts_up += number == last + 1 || (number == tally->first && number < last);
    tally->below_first += number < tally->first;
    tally->hashes[tally->rows++] = (uint32_t)names_hash(field);
    free(tally->last);
    tally->last = text_copy(field);
}

bool tally_takes_turns(const struct tally *tally)
{
    int rows = tally->rows, period = 1, matches = 0;

    while (period < rows && tally->hashes[period] != tally->hashes[0])
        period++;
    for (int i = period; i < rows; i++)
        matches += tally->hashes[i] == tally->hashes[i - period];
    return period > 1 && 2 * period <= rows && 10 * matches >= 9 * (rows - period);
}
