/* perf report --stdio. Its columns vary, and two blanks or more stand between them:
 *
 *     # Samples: 332  of event 'cpu-clock'
 *     # Event count (approx.): 665330656
 *     # Children      Self  Command  Shared Object  Symbol
 *         86.14%     0.30%  solver   solver         [.] main
 */

#include "base/memory.h"
#include "base/number.h"
#include "profiles/profile.h"

constexpr int MOST_FIELDS = 24;
enum column { SELF, CHILDREN, PERIOD, OBJECT, SYMBOL, TIME, COLUMNS };

static const char *const column_names[COLUMNS] = {
    "Overhead|Self", "Children", "Period", "Shared Object", "Symbol", "Time",
};

struct fields {
    struct text all[MOST_FIELDS];
    size_t count;
};

struct perf {
    struct input *input;
    struct profiles *profiles;
    struct profile profile; /* the measure and whole of the current table */
    double unit;            /* what one event adds to the measure */
    bool has_header;
    struct period period;   /* of the current row */
    size_t places[COLUMNS]; /* MOST_FIELDS for a column that the table lacks */
    char *clock;            /* the first of cpu-clock and task-clock to come */
    bool repeats_time;      /* this table is of the other clock, and is dropped */

    /* The tables of a job's ranks have much the same names, so those are kept only once, in `sum`:
     * the file's profile of this measure, or NULL before the table's first row. */
    struct profile *sum;
    struct routine *routines; /* of the current table, by their numbers in `sum` */
    size_t routine_count;
};

/* text_trim_start for a padded text. It passes up to sixteen spaces in one step. */
static inline struct text skip_blanks(struct text text)
{
    size_t spaces = bytes16_first((bytes16)(bytes16_load(text.at) != ' '));

    return text_trim_start(text_after(text, spaces < text.length ? spaces : text.length));
}

/* The length of the field that a padded text starts with: up to two blanks, or all of it. */
static size_t field_length(struct text text)
{
    size_t length = 0, step;

    do {
        const char *at = text.at + length;

        step = bytes16_first((bytes16)((bytes16_load(at) == ' ') & (bytes16_load(at + 1) == ' ')));
        length += step;
    } while (step == 16 && length < text.length);
    return length < text.length ? length : text.length;
}

/* Splits a trimmed line at two or more blanks. */
static void split(struct text line, struct fields *fields)
{
    size_t count = 0;

    for (; line.length && count < MOST_FIELDS; count++) {
        fields->all[count] = (struct text){line.at, field_length(line)};
        line = skip_blanks(text_after(line, fields->all[count].length));
    }
    fields->count = count;
}

/* A field that the line lacks is empty. */
static struct text field_at(const struct fields *fields, size_t place)
{
    return place < fields->count ? fields->all[place] : text_of("");
}

bool profile_perf_recognise(struct text line)
{
    return text_starts(line, "# Samples: ") || text_starts(line, "# Events: ");
}

/* The number that is all of a field but for a suffix, or NaN. */
[[gnu::always_inline]] static inline double number_of(struct text field, const char *suffix)
{
    struct text number = {field.at, field.length - strlen(suffix)};

    if (field.length <= strlen(suffix) || !text_is(text_after(field, number.length), suffix))
        return NAN;
    struct cell cell = cell_of_plain(number);

    return cell.form || cell_parse(field.at, number, &cell) ? cell_value(field.at, cell) : NAN;
}

static void end_table(struct perf *perf)
{
    for (size_t i = 0; perf->sum && i < perf->sum->names.count && i < perf->routine_count; i++) {
        routine_add(&perf->sum->routines[i], perf->routines[i]);
        perf->routines[i] = (struct routine){0};
    }
    perf->sum = NULL;
    if (perf->repeats_time)
        profile_free(&perf->profile);
    profiles_take(perf->profiles, &perf->profile);
    perf->has_header = perf->repeats_time = false;
}

/* An event's name, without the modifiers after its colon. */
static struct text event_of(struct text line)
{
    const char *quote = memchr(line.at, '\'', line.length);
    struct text rest = quote ? text_between(quote + 1, text_end(line)) : line, event;

    if (quote)
        text_split(&rest, '\'', &event);
    else
        event = text_last_word(&rest);
    const char *colon = memrchr(event.at, ':', event.length);

    for (const char *at = colon ? colon + 1 : NULL; at && at < text_end(event); at++)
        if (!strchr("ukhIGHpPSDWe", *at))
            return event;
    return colon ? text_between(event.at, colon) : event;
}

/* Until an "Event count" line follows, the amounts are percentages. */
static void start_table(struct perf *perf, struct text line)
{
    end_table(perf);
    if (text_find(line, "{") || text_find(line, ", "))
        input_fail(perf->input, "shows a group of events as one; add --no-group to perf report");
    perf->profile = (struct profile){.event = text_copy(event_of(line)), .whole = 100};
    perf->unit = NAN;
}

static void read_event_count(struct perf *perf, struct text rest)
{
    struct profile *profile = &perf->profile;
    double count = number_of(text_trim(rest), "");

    if (!profile->event || perf->sum || isnan(count))
        return;
    perf->unit = 1;
    if (text_starts(text_of(profile->event), "cpu-clock") ||
        text_starts(text_of(profile->event), "task-clock")) {
        if (!perf->clock)
            perf->clock = text_copy(text_of(profile->event));
        perf->repeats_time = *perf->clock != *profile->event;
        perf->unit = 1e-9;
        free(profile->event);
        profile->event = NULL;
    }
    profile->whole = count * perf->unit;
}

static void read_header(struct perf *perf, struct text rest)
{
    struct fields fields;

    split(rest, &fields);
    for (size_t column = 0; column < COLUMNS; column++) {
        size_t *place = &perf->places[column];

        *place = MOST_FIELDS;
        for (size_t i = 0; i < fields.count && *place == MOST_FIELDS; i++)
            if (text_among(fields.all[i], column_names[column]))
                *place = i;
    }
    perf->has_header = true;
    if (perf->places[SYMBOL] == MOST_FIELDS || perf->places[SELF] == MOST_FIELDS)
        input_fail(perf->input, "has no columns of overhead and symbol; make the report with "
                                "--sort dso,symbol, and without -t and --hierarchy");
}

static void read_comment(struct perf *perf, struct text line)
{
    struct text rest = text_trim(text_after(line, 1));

    if (profile_perf_recognise(line))
        start_table(perf, line);
    else if (text_skip(&rest, "Event count (approx.):"))
        read_event_count(perf, rest);
    else if (text_skip(&rest, "Total Lost Samples: ") && !text_is(rest, "0"))
        input_note(perf->input, "perf lost %.*s samples, whose time is missing", TEXT_SHOWN(rest));
    else if (!perf->has_header && perf->profile.whole > 0 &&
             (text_find(rest, "Overhead") || text_find(rest, "Self") || text_find(rest, "Symbol")))
        read_header(perf, rest);
}

/* A symbol follows "[.]", "[k]" or the like. Blanks in a command name can shift its field. */
static struct text symbol_of(const struct fields *fields, size_t place)
{
    for (; place < fields->count; place++)
        for (struct text rest = fields->all[place]; rest.length > 4; rest = text_after(rest, 1))
            if (rest.at[0] == '[' && rest.at[2] == ']' && rest.at[3] == ' ')
                return text_after(rest, 4);
    return text_of("");
}

static void add_routine(struct perf *perf, struct text name, struct routine routine)
{
    struct sample_visitor samples = perf->profiles->samples;

    if (perf->repeats_time)
        return;
    if (!perf->sum)
        perf->sum = profiles_find(perf->profiles, &perf->profile);
    size_t number = profile_add(perf->sum, name, (struct routine){0});

    while (perf->routine_count <= number)
        (void)APPEND(perf->routines, perf->routine_count);
    routine_add(&perf->routines[number], routine);
    if (samples.visit && !perf->profile.event)
        samples.visit(samples.context, perf->period, name, routine.self);
}

/* Addresses without a symbol are summed by shared object. They may call each other, so their total
 * is unknown. */
static void add_unnamed(struct perf *perf, struct text object, double self)
{
    bool bare = text_starts(object, "[");
    AUTO_FREE char *label =
        object.length ? memory_format(bare ? "%.*s" : "[%.*s]", (int)object.length, object.at)
                      : memory_format("[unknown]");
    AUTO_FREE char *padded = text_copy(text_of(label));

    if (self > 0)
        add_routine(perf, text_of(padded), (struct routine){NAN, self, NAN});
}

static void read_row(struct perf *perf, struct text line)
{
    struct fields fields;

    split(line, &fields);
    struct text symbol = symbol_of(&fields, perf->places[SYMBOL]);
    double percent = perf->profile.whole / 100;
    double period = number_of(field_at(&fields, perf->places[PERIOD]), "") * perf->unit;
    double self = number_of(field_at(&fields, perf->places[SELF]), "%") * percent;
    double total = number_of(field_at(&fields, perf->places[CHILDREN]), "%") * percent;

    /* The lines of call chains have one field, or start with a bar. */
    if (fields.count < 2 ? !perf->input->cut : *line.at == '|')
        return;
    if (isnan(self) || !symbol.length || perf->input->cut) {
        input_skip(perf->input, "not a row of the report", line);
        return;
    }
    double time = number_of(field_at(&fields, perf->places[TIME]), "");

    perf->period.start = time > 0 && time < 1e11 ? llround(time * MICROS) : 0;
    perf->period.end = perf->period.start ? perf->period.start + MICROS / 10 : 0;
    /* A period is exact, where a share has two decimals. */
    if (!isnan(period)) {
        total += period - self;
        self = period;
    }
    if (text_starts(symbol, "0x") || text_is_digits(symbol))
        add_unnamed(perf, field_at(&fields, perf->places[OBJECT]), self);
    else
        add_routine(perf, symbol, (struct routine){NAN, self, total});
}

void profile_perf_read(struct profiles *profiles, struct input *input)
{
    struct perf perf = {.input = input, .profiles = profiles};
    struct text line;

    while (input_line(input, &line)) {
        line = text_trim(skip_blanks(line));
        if (text_starts(line, "#"))
            read_comment(&perf, line);
        else if (perf.has_header && line.length)
            read_row(&perf, line);
    }
    end_table(&perf);
    free(perf.routines);
    free(perf.clock);
}
