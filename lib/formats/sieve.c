#include "formats/sieve.h"

#include <stdio.h>

#include "base/memory.h"
#include "formats/tools/sysstat_banner.h"

/* How many words a line has, how many of them start with a digit, and how many commas. The rows of
 * one table agree in that. */
struct build {
    size_t words, numbers, commas;
};

struct turn {
    bool is_others;
    struct build own_row; /* the last */
};

struct sieve {
    char label[SIEVE_LONGEST_LABEL + 1];
    bool label_is_number, has_stamps, spares_other_labels;
    struct names *labels;

    const struct dialect *own, *others[SIEVE_MOST_TOOLS];
    size_t other_count;
    struct turn taken, ahead;
    char day[32]; /* of the last banner of another tool, and a blank */
};

static const char name_letters[] =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-";

struct text sieve_take_label(struct text *line)
{
    struct text rest = *line, label = text_word(&rest), after = rest;
    const char *tag = text_starts(label, "[") ? text_find(label, "]<std") : NULL;

    if (tag && text_starts(text_between(tag + strlen("]<std"), text_end(label)), "out>:")) {
        *line = text_between(tag + strlen("]<stdout>:"), text_end(*line));
        return text_between(label.at + 1, tag);
    }
    if (text_ends(label, ":"))
        label.length--;
    else if (text_is(text_word(&after), "|"))
        rest = after;
    else
        return (struct text){0};
    if (label.length > (text_is_digits(label) ? 6 : SIEVE_LONGEST_LABEL) ||
        strspn(label.at, name_letters) < label.length)
        return (struct text){0};
    text_skip(&rest, " ");
    *line = rest;
    return label;
}

struct text sieve_take_stamp(struct text *line)
{
    struct text rest = *line, stamp = stamp_take(&rest, &(struct stamp){0});

    text_skip(&rest, ":");
    if (!stamp.length || stamp.length > INPUT_LONGEST_STAMP / 2 ||
        (rest.length && !text_skip(&rest, " ") && !text_skip(&rest, "\t")))
        return (struct text){0};
    *line = rest;
    return stamp;
}

static void keep_stamp(struct input *input, const char *day, struct text stamp)
{
    if (stamp.length && stamp.length <= INPUT_LONGEST_STAMP / 2)
        input->stamp_length =
            (size_t)((char *)mempcpy(stpcpy(input->stamp, day), stamp.at, stamp.length) -
                     input->stamp);
}

/* Returns false for a line of another task. A line with no label is the script's own. */
static bool take_label(struct input *input, struct text *line, bool is_taken)
{
    struct sieve *sieve = input->sieve;
    struct text rest = *line, label = sieve_take_label(&rest);

    if (!label.length || text_is_digits(label) != sieve->label_is_number)
        return true;
    *line = rest;
    if (is_taken && sieve->labels && sieve->labels->count < MOST_LABELS)
        names_number(sieve->labels, label);
    if (text_is(label, sieve->label))
        return true;
    if (is_taken && !sieve->spares_other_labels)
        input_fail(input,
                   "has the lines of several tasks or hosts, %s and %.*s; choose one with "
                   "log2series --label, or give it to telemetry_report.sh",
                   sieve->label, TEXT_SHOWN(label));
    return false;
}

static struct build build_of(struct text line)
{
    struct build build = {0};

    for (size_t i = 0; i < line.length; i++) {
        bool starts = !is_blank(line.at[i]) && (!i || is_blank(line.at[i - 1]));

        build.words += starts;
        build.numbers += starts && is_digit(line.at[i]);
        build.commas += line.at[i] == ',';
    }
    return build;
}

static bool is_of_another_tool(const struct sieve *sieve, struct text line)
{
    for (size_t i = 0; i < sieve->other_count; i++)
        if (sieve->others[i]->recognise(line))
            return true;
    return false;
}

/* A tool with no stamps of its own ran right after the one before it. */
static void borrow_time(struct input *input, struct text line)
{
    struct sysstat_banner banner;
    struct stamp stamp;

    if (sysstat_banner_parse(line, &banner) && banner.day.length < sizeof input->sieve->day - 1)
        sprintf(input->sieve->day, "%.*s ", (int)banner.day.length, banner.day.at);
    struct text text = stamp_take(&line, &stamp);

    keep_stamp(input, stamp.date.order || stamp.is_epoch ? "" : input->sieve->day, text);
}

/* A turn begins with a line that shows its tool. But a header may have been printed only once, so a
 * row like the reader's last gives the turn back. */
static bool is_own(const struct sieve *sieve, struct turn *turn, struct text line)
{
    if (strspn(line.at, ". \t\r") >= line.length || stamp_alone(line).length)
        return true;
    struct build build = build_of(line);

    if (sieve->own->recognise(line))
        turn->is_others = false;
    else if (is_of_another_tool(sieve, line))
        turn->is_others = true;
    else if (turn->is_others)
        turn->is_others = memcmp(&build, &turn->own_row, sizeof build) != 0 || !build.numbers;
    if (!turn->is_others)
        turn->own_row = build;
    return !turn->is_others;
}

static void sift(struct input *input, struct text *line, enum sifting sifting)
{
    struct sieve *sieve = input->sieve;
    bool is_taken = sifting == SIFT_TAKEN;
    bool is_kept = !*sieve->label || take_label(input, line, is_taken);
    struct text stamp = is_kept && sieve->has_stamps ? sieve_take_stamp(line) : (struct text){0};

    if (is_taken)
        keep_stamp(input, "", stamp);
    if (sifting == SIFT_FIRST_AHEAD)
        sieve->ahead = sieve->taken;
    if (is_kept && sieve->own && !is_own(sieve, is_taken ? &sieve->taken : &sieve->ahead, *line)) {
        is_kept = false;
        if (is_taken && !sieve->has_stamps)
            borrow_time(input, *line);
    }
    if (!is_kept)
        *line = text_after(*line, line->length);
}

static struct sieve *sieve_of(struct input *input)
{
    if (!input->sieve)
        input->sieve = memory_new(1, sizeof *input->sieve);
    input->sift = sift;
    return input->sieve;
}

void sieve_set_prefix(struct input *input, struct text label, bool has_stamps)
{
    struct sieve *sieve = sieve_of(input);

    snprintf(sieve->label, sizeof sieve->label, "%.*s", (int)label.length,
             label.length ? label.at : "");
    sieve->label_is_number = text_is_digits(label);
    sieve->has_stamps = has_stamps;
}

void sieve_choose_label(struct input *input, const char *label, struct names *seen)
{
    struct sieve *sieve = input->sieve;

    if (!sieve || !*sieve->label) {
        if (label && *label)
            input_fail(input, "its lines have no labels");
        return;
    }
    if (label && *label)
        snprintf(sieve->label, sizeof sieve->label, "%s", label);
    sieve->spares_other_labels = label;
    sieve->labels = seen;
    names_number_of_string(seen, sieve->label);
}

void sieve_set_turns(struct input *input, const struct dialect *own,
                     const struct dialect *const *others, size_t count)
{
    struct sieve *sieve = sieve_of(input);

    sieve->own = own;
    for (sieve->other_count = 0; sieve->other_count < count; sieve->other_count++)
        sieve->others[sieve->other_count] = others[sieve->other_count];
}
