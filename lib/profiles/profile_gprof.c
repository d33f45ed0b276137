/* gprof's flat profile, and the totals of its call graph:
 *
 *      time   seconds   seconds    calls  ms/call  ms/call  name
 *      59.02      0.33     0.33       30    11.02    11.02  heavy
 *
 *     index % time    self  children    called     name
 *     [1]    100.0    0.00    0.56      30         step [1]
 */
#include "base/memory.h"
#include "base/number.h"
#include "profiles/profile.h"

struct gprof {
    struct input *input;
    struct profile flat, graph; /* of the current report */
    double per_call;            /* seconds in the unit of the flat profile; 0 outside it */
    bool after_blank;
};

/* The seconds in the unit that the header of a flat profile names, or 0 if it is no such line. */
static double unit_per_call(struct text line)
{
    static const char prefixes[] = "afpnum KMGT";
    struct text words[7];

    if (!text_starts(text_trim_start(line), "time") ||
        text_words(line, words, COUNT(words)) != COUNT(words) || !text_ends(words[4], "s/call"))
        return 0;
    const char *prefix = strchr(prefixes, text_is(words[4], "s/call") ? ' ' : *words[4].at);

    return prefix ? pow(1000, (double)(prefix - strchr(prefixes, ' '))) : 0;
}

static bool starts_graph(struct text line)
{
    return text_starts(line, "index % time") || text_starts(line, "index  %time");
}

bool profile_gprof_recognise(struct text line)
{
    return unit_per_call(line) > 0 || starts_graph(line);
}

/* Takes up to `room` numbers, and returns how many there were. */
static size_t take_numbers(struct text *rest, double *numbers, size_t room)
{
    for (size_t count = 0; count < room; count++) {
        struct text after = text_trim_start(*rest);
        struct cell cell;

        if (!cell_take(rest->at, &after, &cell) || !after.length || !is_blank(*after.at))
            return count;
        numbers[count] = cell_value(rest->at, cell);
        *rest = after;
    }
    return room;
}

/* Removes a tag such as " [3]" from the end of a name: digits between `opening` and `closing`. */
static struct text without_tag(struct text name, const char *opening, const char *closing)
{
    struct text rest = name;

    if (!text_ends(rest, closing))
        return name;
    for (rest.length--; rest.length && is_digit(rest.at[rest.length - 1]);)
        rest.length--;
    return text_ends(rest, opening) ? (struct text){rest.at, rest.length - strlen(opening)} : name;
}

static struct text plain_name(struct text name)
{
    return text_trim(without_tag(without_tag(text_trim(name), " [", "]"), " <cycle ", ">"));
}

static bool read_flat_row(struct gprof *gprof, struct text line)
{
    enum { SELF = 2, CALLS, SELF_PER_CALL, TOTAL_PER_CALL, NUMBERS };
    double numbers[NUMBERS];
    size_t count = take_numbers(&line, numbers, NUMBERS);
    struct text name = plain_name(line);

    if ((count != CALLS && count != NUMBERS) || !name.length || gprof->input->cut)
        return false;
    struct routine routine = {NAN, numbers[SELF], NAN};

    /* Times per call have two decimals, so they give only the children's part of the total. */
    if (count == NUMBERS) {
        routine.calls = numbers[CALLS];
        routine.total = routine.self + routine.calls * gprof->per_call *
                                           (numbers[TOTAL_PER_CALL] - numbers[SELF_PER_CALL]);
    }
    profile_add(&gprof->flat, name, routine);
    gprof->flat.whole += routine.self;
    return true;
}

/* Takes a count of calls. Of "1+3" it leaves out the 3 recursive ones, as the flat profile does. */
static double take_calls(struct text *rest)
{
    struct text after = *rest, word = text_word(&after);
    struct cell cell;

    if (!cell_take(rest->at, &word, &cell) || (word.length && *word.at != '+'))
        return NAN;
    double calls = cell_value(rest->at, cell);

    *rest = after;
    return calls;
}

static void read_graph_row(struct gprof *gprof, struct text line)
{
    enum { SELF = 1, CHILDREN, NUMBERS };
    double numbers[NUMBERS];

    text_word(&line);
    if (take_numbers(&line, numbers, NUMBERS) != NUMBERS || !text_ends(text_trim(line), "]"))
        return;
    double calls = take_calls(&line);
    struct text name = plain_name(line);

    if (name.length && !text_starts(name, "<cycle "))
        profile_add(&gprof->graph, name,
                    (struct routine){calls, numbers[SELF], numbers[SELF] + numbers[CHILDREN]});
}

/* The call graph has better totals, and routines such as main that the flat profile leaves out. */
static void end_report(struct gprof *gprof, struct profiles *profiles)
{
    struct profile *flat = &gprof->flat;
    size_t listed = flat->names.count;

    for (size_t i = 0; i < gprof->graph.names.count; i++) {
        struct routine routine = gprof->graph.routines[i];
        size_t number = profile_add(flat, gprof->graph.names.texts[i], (struct routine){0});

        if (number < listed) {
            flat->routines[number].total = routine.total;
        } else {
            flat->routines[number] = routine;
            flat->whole += routine.self;
        }
    }
    profiles_take(profiles, flat);
    profile_free(&gprof->graph);
}

void profile_gprof_read(struct profiles *profiles, struct input *input)
{
    struct gprof gprof = {.input = input};
    struct text line;

    while (input_line(input, &line)) {
        double unit = unit_per_call(line);
        bool blank = !text_trim(line).length || *line.at == '\f';

        /* Flat profile and call graph come in either order, so a report ends where one repeats. */
        if (unit > 0 ? gprof.flat.names.count : starts_graph(line) && gprof.graph.names.count)
            end_report(&gprof, profiles);
        if (unit > 0) {
            gprof.per_call = unit;
        } else if (gprof.per_call > 0 && !blank && !read_flat_row(&gprof, line)) {
            if (gprof.after_blank || text_starts(line, "Flat profile"))
                gprof.per_call = 0;
            else
                input_skip(input, "not a row of the flat profile", line);
        } else if (text_starts(line, "[")) {
            read_graph_row(&gprof, line);
        }
        gprof.after_blank = blank;
    }
    end_report(&gprof, profiles);
}
