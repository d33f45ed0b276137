/* The vector and the portable code both match a line exactly when a plain comparison does. */
#include "base/shapes.h"
#include "unit.h"

static bool same_shape(const char *a, const char *b)
{
    for (; *a != '\n' && *b != '\n'; a++, b++)
        if (*a != *b && !(is_digit(*a) && is_digit(*b)))
            return false;
    return *a == *b;
}

static char random_byte(void)
{
    char byte = (char)(random_below(2) ? "0189/: ."[random_below(8)] : random_below(256));

    return (char)(byte == '\n' ? '5' : byte);
}

static void check(struct shapes *shapes, int serial)
{
    static char line[2 * SHAPE_LONGEST], other[2 * SHAPE_LONGEST];
    size_t length = (size_t)random_below(random_below(8) ? 130 : SHAPE_LONGEST + 40) + 1;
    struct shape_match matches[2];

    for (size_t i = 0; i < length + TEXT_PADDING; i++) {
        line[i] = random_byte();
        other[i] = (char)(i < length && !is_digit(line[i]) ? line[i] : '0' + random_below(10));
    }
    if (random_below(2))
        other[random_below((long)length)] = (char)(random_below(9) ? random_byte() : '\n');
    line[length - 1] = other[length - 1] = '\n';
    shapes_clear(shapes);
    shapes_add(shapes, (struct text){line, length}, &serial);
    size_t count = shapes_match(shapes, (struct text){other, length}, matches, 1);

    CHECK(count == (length <= SHAPE_LONGEST && same_shape(line, other)), "line %d", serial);
    CHECK(!count || (*(int *)matches[0].kept == serial && matches[1].line == other + length),
          "line %d", serial);
}

/* With more shapes than it holds, the table still never gives one line another's bytes. */
static void check_overflow(struct shapes *shapes)
{
    char line[2 * TEXT_PADDING] = "";
    struct shape_match matches[2];

    for (int i = 0; i < 200000; i++) {
        int shape = (int)random_below(40000);
        struct text text = {line, 17};

        for (int bit = 0; bit < 16; bit++)
            line[bit] = (char)(shape >> bit & 1 ? '0' + random_below(10) : ' ');
        line[16] = '\n';
        if (shapes_match(shapes, text, matches, 1))
            CHECK(*(int *)matches[0].kept == shape, "shape %d", shape);
        else
            shapes_add(shapes, text, &shape);
    }
}

int main(void)
{
    for (int portable = 0; portable < 2; portable++) {
        struct shapes shapes;

        shapes_open(&shapes, sizeof(int));
        shapes.wide &= !portable;
        for (int serial = 0; serial < 20000; serial++)
            check(&shapes, serial);
        shapes_clear(&shapes);
        check_overflow(&shapes);
        shapes_close(&shapes);
    }
    return EXIT_SUCCESS;
}
