#include "marks/stamped_lines.h"

#include <stdlib.h>

#include "base/zone.h"

/* The shape of 16 bytes of a line from `at` on: digits, and all from `length` on, become 0. */
static bytes16 form_of(const char *line, size_t at, size_t length)
{
    bytes16 bytes = bytes16_load(line + at) ^ '0';

    return bytes & (bytes16)(bytes > 9) & bytes16_load(leading_ones(length) + at);
}

static bool has_last_form(const struct stamped_lines *lines, struct text line)
{
    size_t length = lines->form_length;

    return length && line.length >= length &&
           !bytes16_any((form_of(line.at, 0, length) ^ lines->form[0]) |
                        (form_of(line.at, 16, length) ^ lines->form[1]));
}

static void keep_form(struct stamped_lines *lines, struct text line, struct text stamp,
                      struct text rest)
{
    size_t length = (size_t)(rest.at - line.at);

    /* Without the blank, the form would not show where a stamp ends. */
    lines->form_length = length <= sizeof lines->form && rest.at[-1] == ' ' ? length : 0;
    lines->form[0] = form_of(line.at, 0, lines->form_length);
    lines->form[1] = form_of(line.at, 16, lines->form_length);
    lines->stamp = text_span(line.at, stamp);
}

/* Like stamp_take, but rejects what in a program's output is more likely no stamp. */
static struct text take_stamp(struct text *rest, struct stamp *stamp)
{
    struct text line = *rest, text = stamp_take(rest, stamp);

    /* START, TEST and INIT look like the names of zones. */
    if (text.length && stamp->names_zone && !stamp->has_offset && text_end(text) == rest->at &&
        !zone_has_name(stamp->zone_name)) {
        *rest = text_between(line.at, stamp->zone_name.at);
        text = stamp_take(rest, stamp);
        *rest = text_between(rest->at, text_end(line));
    }
    bool is_version = !stamp->is_epoch && !stamp->date.month && !text_find(text, ":");
    bool runs_on =
        rest->length && text_end(text) == rest->at && (is_letter(*rest->at) || is_digit(*rest->at));

    return is_version || runs_on ? (struct text){line.at, 0} : text;
}

/* A line that lacks the log's stamp may start with a large number or a time of its own. */
static bool accept_stamp(struct stamped_lines *lines, const struct stamp *stamp, size_t length)
{
    enum stamp_kind kind = stamp->is_epoch     ? STAMP_EPOCH
                           : stamp->date.month ? STAMP_DATED
                                               : STAMP_TIME_OF_DAY;
    bool like_last = kind == lines->kind && length == lines->stamp.length;
    bool knows_day = lines->timeline.has_day || lines->counts[STAMP_EPOCH];

    if (kind == STAMP_EPOCH && !like_last && knows_day &&
        llabs(stamp->epoch - lines->timeline.now.seconds) > DAY)
        return false;
    if (++lines->counts[kind] < lines->counts[lines->kind])
        return false;
    lines->kind = kind;
    return true;
}

RARE static struct text read_new_form(struct stamped_lines *lines, struct text line)
{
    struct text rest = line;
    struct stamp stamp;
    struct text text = take_stamp(&rest, &stamp);

    if (!text.length || !accept_stamp(lines, &stamp, text.length) ||
        !timeline_read(&lines->timeline, text))
        return line;
    if (!text_skip(&rest, " "))
        text_skip(&rest, "\t");
    keep_form(lines, line, text, rest);
    return rest;
}

static inline bool read_last_form(struct stamped_lines *lines, struct text *line)
{
    if (!has_last_form(lines, *line) ||
        !timeline_read(&lines->timeline, text_at(line->at, lines->stamp)))
        return false;
    lines->counts[lines->kind]++;
    *line = text_after(*line, lines->form_length);
    return true;
}

bool stamped_lines_next(struct stamped_lines *lines, struct text *text)
{
    struct input *input = lines->timeline.input;
    bool continues = input->cut;

    if (text_split(&lines->redraws, '\r', text)) {
        lines->begins_line |= read_last_form(lines, text);
        return true;
    }
    if (!input_any_line(input, text))
        return false;
    if (input->has_return) {
        lines->redraws = *text;
        text_split(&lines->redraws, '\r', text);
    }
    lines->begins_line |= !continues;
    if (!continues && !read_last_form(lines, text))
        *text = read_new_form(lines, *text);
    return true;
}
