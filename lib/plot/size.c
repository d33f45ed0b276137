#include "plot/size.h"

#include "base/command.h"
#include "plot/layout/layout.h"
#include "plot/picture.h"

constexpr double PRINT_DPI = 300;
constexpr double PRINT_FONT_POINTS = 9;
constexpr double SCREEN_FONT_POINTS = SMALL_SIZE * POINTS_IN_INCH / SCREEN_DPI;

/* Takes a number and any unit after it. Sets `*points` to the length of that unit. */
static double take_length(struct text *text, double *points)
{
    char *end;
    double length = strtod(text->at, &end);

    *text = text_after(*text, (size_t)(end - text->at));
    *points = text_skip(text, "in")   ? POINTS_IN_INCH
              : text_skip(text, "cm") ? POINTS_IN_INCH / 2.54
              : text_skip(text, "mm") ? POINTS_IN_INCH / 25.4
                                      : 0;
    return length;
}

/* Returns whether the size is in points; else it is in pixels or characters. */
static bool parse_size(const char *given, struct paper_size *size)
{
    struct text rest = text_of(given);
    double width_unit, height_unit = 0;

    size->width = take_length(&rest, &width_unit);
    size->height = text_skip(&rest, "x") ? take_length(&rest, &height_unit) : NAN;
    if (rest.length || isnan(size->height) || (width_unit > 0 && height_unit == 0))
        command_misuse("--size takes WIDTHxHEIGHT, such as 1600x900, 8.5x6cm or 7x3in, not '%s'",
                       given);
    if (height_unit > 0)
        *size = (struct paper_size){size->width * (width_unit > 0 ? width_unit : height_unit),
                                    size->height * height_unit};
    return height_unit > 0;
}

/* The scene is laid out with text of a fixed size, so a larger font makes a smaller scene. */
static struct paper choose_paper(struct paper_size size, bool is_in_points)
{
    double dpi = option_number("--dpi", 30, 2400, is_in_points ? PRINT_DPI : SCREEN_DPI);
    double font =
        option_number("--font-size", 3, 72, is_in_points ? PRINT_FONT_POINTS : SCREEN_FONT_POINTS);
    double scale = is_in_points ? 1 : POINTS_IN_INCH / dpi;

    return (struct paper){font / SMALL_SIZE, {scale * size.width, scale * size.height}, dpi};
}

void size_of_options(struct request *request)
{
    const char *given = option_value("--size");
    struct box limits = request->is_text ? (struct box){20, 6, 1000, 1000} : PICTURE_SIZES;
    struct paper_size size = {0};
    bool is_in_points = given && parse_size(given, &size);

    if (is_in_points || option_value("--dpi|--font-size")) {
        struct paper paper = request->paper = choose_paper(size, is_in_points);

        size = (struct paper_size){paper.size.width / paper.unit, paper.size.height / paper.unit};
    }
    if (given && !(size.width >= limits.left && size.height >= limits.top &&
                   size.width <= limits.right && size.height <= limits.bottom)) {
        if (request->paper.unit > 0)
            command_misuse("%s is too %s for text of %.3g points; change --size or --font-size",
                           given,
                           size.width < limits.left || size.height < limits.top ? "small" : "large",
                           request->paper.unit * SMALL_SIZE);
        command_misuse("--size takes WIDTHxHEIGHT from %dx%d to %dx%d, not '%s'", limits.left,
                       limits.top, limits.right, limits.bottom, given);
    }
    request->width = (int)lround(size.width);
    request->height = (int)lround(size.height);
}
