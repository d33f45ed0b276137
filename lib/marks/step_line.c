#include "marks/step_line.h"

#include "base/period.h"
#include "marks/line_numbers.h"

constexpr int MOST_BYTES = 200;

static const char worker_labels[] =
    "rank|worker|gpu|cuda|device|pid|proc|process|node|thread|default";
static const char past_words[] =
    "done|finished|complete|completed|ended|end|saved|took|wrote|written";
static const char counter_labels[] = "step|steps|iter|iteration|it|epoch|batch|cycle|round";
static const char setting_labels[] = "lr|rate";
static const char units[] = "s|ms|us|sec|seconds|kb|mb|gb|kib|mib|gib";

struct scan {
    struct step_line found;
    size_t fraction_count;
    struct text rest;
    struct text word; /* the last one, if no number has come since */
};

static struct text take_letters(struct text *rest)
{
    size_t length = 0;

    while (length < rest->length && is_letter(rest->at[length]))
        length++;
    struct text word = {rest->at, length};

    *rest = text_after(*rest, length);
    return word;
}

static int64_t take_digits(struct text *rest)
{
    int64_t value = 0;

    for (; rest->length && is_digit(*rest->at); *rest = text_after(*rest, 1))
        value = value < INT64_MAX / 100 ? 10 * value + (*rest->at - '0') : value;
    return value;
}

static bool skip_before_digit(struct text *rest, const char *text)
{
    struct text after = *rest;

    if (!text_skip(&after, text) || !after.length || !is_digit(*after.at))
        return false;
    *rest = after;
    return true;
}

/* Takes the rest of 0.25, 1e-3, 10:20:30 or 2027-01-02, and returns whether there was any. */
static bool take_compound(struct scan *scan, int64_t whole)
{
    bool found = false, is_setting = scan->word.length > 1 && strchr("lr", *scan->word.at | 0x20) &&
                                     text_among(scan->word, setting_labels);

    if (skip_before_digit(&scan->rest, ".")) {
        double value = (double)whole, unit = 1;

        for (; scan->rest.length && is_digit(*scan->rest.at);
             scan->rest = text_after(scan->rest, 1))
            value += (*scan->rest.at - '0') * (unit *= 0.1);
        if (scan->fraction_count < STEP_FRACTIONS)
            scan->found.fractions[scan->fraction_count++] = value;
        scan->found.tells_a_result |= !is_setting;
        found = true;
    }
    for (struct text *rest = &scan->rest; rest->length > 1 && !is_blank(*rest->at); found = true) {
        if (skip_before_digit(rest, ".") || skip_before_digit(rest, "e-") ||
            skip_before_digit(rest, "e+"))
            scan->found.tells_a_result |= !is_setting;
        else if (!skip_before_digit(rest, ":") && !skip_before_digit(rest, "-"))
            break;
        take_digits(rest);
    }
    return found;
}

static bool has_unit(struct text rest)
{
    rest = text_trim_start(rest);
    return text_starts(rest, "%") || (rest.length && strchr("smukg", *rest.at | 0x20) &&
                                      text_among(take_letters(&rest), units));
}

/* Whether tqdm's " [00:12<" or Keras's " [==>" follows. */
static bool is_rest_of_bar(struct text rest)
{
    if (!text_skip(&rest, " [") || !rest.length)
        return false;
    if (strchr("=>.", *rest.at))
        return true;
    do
        take_digits(&rest);
    while (skip_before_digit(&rest, ":"));
    return text_starts(rest, "<");
}

struct drawing drawing_of(struct text line)
{
    for (const char *at; (at = memchr(line.at, '[', line.length));) {
        struct text clock = line = text_between(at + 1, text_end(line));
        int64_t seconds = take_digits(&line);

        while (seconds < INT32_MAX && skip_before_digit(&line, ":"))
            seconds = 60 * seconds + take_digits(&line);
        if (line.at - clock.at >= 5 && memchr(clock.at, ':', 5) &&
            (text_starts(line, "<") || text_starts(line, ", ")))
            return (struct drawing){true, text_starts(line, "<?, ?") || text_starts(line, ", ?"),
                                    seconds};
    }
    return (struct drawing){0};
}

bool drawing_dates_from(struct drawing drawing, int64_t opened, int64_t time)
{
    return drawing.is_drawing && (time - opened - MICROS / 10) / MICROS <= drawing.seconds;
}

static void take_count(struct scan *scan, int64_t value, bool is_in_match)
{
    struct step_line *found = &scan->found;
    struct text rest = scan->rest;
    int64_t total = line_take_total(&rest);
    bool is_bar = total > 0 && is_rest_of_bar(rest);
    /* Other numbers, such as of tokens, differ from worker to worker. */
    bool names_step =
        found->worker < 0 || found->number < 0 || text_among(scan->word, counter_labels);

    if (!is_bar && !(is_in_match && names_step))
        return;
    found->identity = (found->identity * 1000003 + (uint32_t)value) * 2 + 1;
    if (found->number >= 0 && !is_bar)
        return;
    found->number = value;
    found->of = total;
    found->is_bar = is_bar;
    scan->rest = rest;
}

static void take_number(struct scan *scan, bool counts, bool is_first)
{
    struct step_line *found = &scan->found;
    int64_t value = take_digits(&scan->rest);
    /* srun --label writes "3: ", and mpirun --tag-output "[1,3]". */
    bool is_tag = is_first && !counts &&
                  (text_starts(scan->rest, ": ") || text_starts(scan->rest, "]") ||
                   text_starts(scan->rest, ","));

    if (is_tag && skip_before_digit(&scan->rest, ","))
        value = take_digits(&scan->rest);
    if (take_compound(scan, value) || has_unit(scan->rest))
        return;
    if (is_tag || (scan->word.length > 2 && strchr("rwgcdpnt", *scan->word.at | 0x20) &&
                   text_among(scan->word, worker_labels)))
        found->worker = 1000003 * (found->worker + 1) % INT32_MAX + value % INT32_MAX;
    else
        take_count(scan, value, counts);
}

struct step_line step_line_parse(struct text line, const char *match)
{
    struct scan scan = {.found = {.number = -1, .of = -1, .worker = -1},
                        .rest = {line.at, line.length < MOST_BYTES ? line.length : MOST_BYTES}};

    for (bool is_first = true; scan.rest.length;) {
        if (is_digit(*scan.rest.at)) {
            take_number(&scan, scan.rest.at >= match, is_first);
            scan.word.length = 0;
            is_first = false;
        } else if (is_letter(*scan.rest.at)) {
            scan.word = take_letters(&scan.rest);
            scan.found.tells_a_result =
                scan.found.tells_a_result ||
                (strchr("dfcestw", *scan.word.at | 0x20) && text_among(scan.word, past_words));
            is_first = false;
        } else {
            scan.rest = text_after(scan.rest, 1);
        }
    }
    return scan.found;
}

void step_line_count(struct step_line *step, struct text line, struct text count)
{
    struct text rest = text_between(text_trim_start(count).at, text_end(line));

    if (!count.length || !text_count_digits(rest))
        return;
    step->is_counted = true;
    step->number = take_digits(&rest);
    step->of = text_starts(rest, "%") ? 100 : line_take_total(&rest);
}
