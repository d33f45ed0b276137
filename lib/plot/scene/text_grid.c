#include "plot/scene/text_grid.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <wchar.h>

#include "base/memory.h"
#include "base/utf8.h"

constexpr int ELLIPSIS = 0x2026;
constexpr int CELL_BYTES = 48; /* a character and the escape before it */

static const char *getenv_nonempty(const char *name)
{
    const char *value = getenv(name);

    return value && *value ? value : NULL;
}

/* Judges by the name of the locale, as ssh passes on locales that the other machine lacks. */
bool text_grid_has_unicode(void)
{
    static int answer = -1;

    if (answer < 0) {
        const char *locale = getenv_nonempty("LC_ALL");

        locale = locale ? locale : getenv_nonempty("LC_CTYPE");
        locale = locale ? locale : getenv_nonempty("LANG");
        answer = locale && (strcasestr(locale, "UTF-8") || strcasestr(locale, "utf8"));
    }
    return answer;
}

static enum colour_depth choose_depth(bool on_terminal)
{
    const char *terminal = getenv_nonempty("TERM"), *colours = getenv_nonempty("COLORTERM");
    const char *forced = getenv_nonempty("CLICOLOR_FORCE");
    bool has_colours = on_terminal && terminal && strcmp(terminal, "dumb") != 0;

    if (getenv_nonempty("NO_COLOR") || !(has_colours || (forced && strcmp(forced, "0") != 0)))
        return COLOURS_NONE;
    return colours && text_among(text_of(colours), "truecolor|24bit") ? COLOURS_ALL : COLOURS_256;
}

static int columns_of(uint32_t code)
{
    static locale_t utf8_locale;

    if (code < 0x7f || (!utf8_locale && !(utf8_locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL))))
        return 1;
    locale_t before = uselocale(utf8_locale);
    int columns = wcwidth((wchar_t)code);

    uselocale(before);
    return columns;
}

/* The symbols in our own labels have ASCII substitutes; any other character becomes "?". */
static uint32_t in_ascii(uint32_t code)
{
    static const uint32_t substitutes[][2] = {
        {0x2212, '-'}, {0x2013, '-'}, {0xd7, 'x'}, {0xb0, '\''}, {ELLIPSIS, '~'}};

    for (size_t i = 0; i < COUNT(substitutes); i++)
        if (code == substitutes[i][0])
            return substitutes[i][1];
    return code < 0x7f ? code : '?';
}

/* Takes a character, and returns its width. Callers leave out those of width 0, as some of them
 * reverse the direction of the text. */
static int take_character(const char **text, uint32_t *code)
{
    int columns = columns_of(*code = utf8_take(text));

    if (columns && (columns < 0 || !text_grid_has_unicode())) {
        *code = in_ascii(*code);
        return 1;
    }
    return columns;
}

int text_grid_measure(const char *text)
{
    int columns = 0;

    for (uint32_t code; *text;)
        columns += take_character(&text, &code);
    return columns;
}

void text_grid_open(struct text_grid *grid, int width, int height, bool on_terminal)
{
    size_t count = (size_t)width * (size_t)height;

    *grid = (struct text_grid){width, height, choose_depth(on_terminal),
                               memory_new(count, sizeof *grid->cells)};
    for (size_t i = 0; i < count; i++)
        grid->cells[i] = (struct text_grid_cell){' ', PLAIN_STYLE, 0};
}

struct text_grid_cell *text_grid_at(const struct text_grid *grid, int x, int y)
{
    bool inside = x >= 0 && x < grid->width && y >= 0 && y < grid->height;

    return inside ? &grid->cells[(size_t)y * (size_t)grid->width + (size_t)x] : NULL;
}

void text_grid_put(const struct text_grid *grid, int x, int y, const char *choices,
                   struct style style)
{
    struct text_grid_cell *cell = text_grid_at(grid, x, y);
    uint32_t code = utf8_take(&choices);

    if (cell)
        *cell = (struct text_grid_cell){
            text_grid_has_unicode() || !*choices ? code : (uint32_t)*choices, style, 0};
}

static int put_code(const struct text_grid *grid, int x, int y, uint32_t code, int columns,
                    struct style style)
{
    for (int i = 0; i < columns && text_grid_at(grid, x, y) && x + columns <= grid->width; i++) {
        struct text_grid_cell *cell = text_grid_at(grid, x + i, y);

        style.background = cell->style.background;
        *cell = (struct text_grid_cell){i ? 0 : code, style, 0};
    }
    return x + columns;
}

int text_grid_write(const struct text_grid *grid, int x, int y, const char *text,
                    enum anchor anchor, int room, struct style style)
{
    int width = text_grid_measure(text), done = 0, head = room / 2, tail = room - 1 - head;
    bool shortened = false;

    x -= (width < room ? width : room) * (int)anchor / 2;
    while (*text && room > 0) {
        uint32_t code;
        int columns = take_character(&text, &code);

        if (width <= room || done + columns <= head || width - done <= tail) {
            x = put_code(grid, x, y, code, columns, style);
        } else if (!shortened) {
            x = put_code(grid, x, y, text_grid_has_unicode() ? ELLIPSIS : in_ascii(ELLIPSIS), 1,
                         style);
            shortened = true;
        }
        done += columns;
    }
    return x;
}

/* The nearest of xterm's cube of six levels, or of its ramp of greys. */
static unsigned nearest_of_256(const int channels[3])
{
    int grey = (channels[0] + channels[1] + channels[2] - 9) / 30, off_cube = 0, off_grey = 0;
    unsigned cube = 0;

    grey = grey < 0 ? 0 : grey > 23 ? 23 : grey;
    for (int i = 0; i < 3; i++) {
        int level = channels[i] < 48 ? 0 : channels[i] < 115 ? 1 : (channels[i] - 35) / 40;

        cube = 6 * cube + (unsigned)level;
        off_cube += abs(channels[i] - (level ? 55 + 40 * level : 0));
        off_grey += abs(channels[i] - (8 + 10 * grey));
    }
    /* A grey must be twice as near to win, as a lost hue is worse than a wrong brightness. */
    return 2 * off_grey < off_cube ? 232 + (unsigned)grey : 16 + cube;
}

static char *put_colour(char *to, int layer, uint32_t colour, enum colour_depth depth)
{
    int channels[3] = {(int)(colour >> 16 & 0xff), (int)(colour >> 8 & 0xff), (int)(colour & 0xff)};

    if (colour == TERMINAL_COLOUR)
        return to;
    if (depth == COLOURS_256)
        return to + sprintf(to, ";%d;5;%u", layer, nearest_of_256(channels));
    return to + sprintf(to, ";%d;2;%d;%d;%d", layer, channels[0], channels[1], channels[2]);
}

static char *put_style(char *to, struct style *current, struct style style, enum colour_depth depth)
{
    static const char *const weights[] = {"", ";1", ";2"};

    if (!depth || (style.colour == current->colour && style.background == current->background &&
                   style.weight == current->weight))
        return to;
    *current = style;
    to = stpcpy(stpcpy(to, "\033[0"), weights[style.weight]);
    return stpcpy(put_colour(put_colour(to, 38, style.colour, depth), 48, style.background, depth),
                  "m");
}

static char *put_utf8(char *to, uint32_t code)
{
    static const unsigned leads[] = {0, 0xc0, 0xe0, 0xf0};
    int more = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;

    *to++ = (char)(leads[more] | code >> 6 * more);
    while (more--)
        *to++ = (char)(0x80 | (code >> 6 * more & 0x3f));
    return to;
}

char *text_grid_close(struct text_grid *grid)
{
    char *text = memory_new((size_t)(grid->width + 1) * (size_t)grid->height + 1, CELL_BYTES);
    char *to = text;

    for (int y = 0; y < grid->height; y++) {
        const struct text_grid_cell *cell = text_grid_at(grid, 0, y), *end = cell + grid->width;
        struct style current = PLAIN_STYLE;

        while (end > cell && end[-1].code == ' ' && end[-1].style.background == TERMINAL_COLOUR)
            end--;
        for (; cell < end; cell++)
            if (cell->code)
                to = put_utf8(put_style(to, &current, cell->style, grid->depth), cell->code);
        to = stpcpy(put_style(to, &current, PLAIN_STYLE, grid->depth), "\n");
    }
    free(grid->cells);
    return text;
}
