/* find_colour FILE RRGGBB [TOP BOTTOM]: prints the left, top, right and bottom of the pixels of a
 * colour in a PNG, and into how many stretches of columns they fall. */
#include <png.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    png_image image = {.version = PNG_IMAGE_VERSION};

    if (argc < 3 || !png_image_begin_read_from_file(&image, argv[1]))
        return 1;
    image.format = PNG_FORMAT_RGB;
    unsigned char *pixels = malloc((size_t)image.width * image.height * 3);
    long colour = strtol(argv[2], NULL, 16), width = image.width, height = image.height;
    long first = argc > 4 ? strtol(argv[3], NULL, 10) : 0;
    long end = argc > 4 ? strtol(argv[4], NULL, 10) : height;
    long left = -1, top = height, right = -1, bottom = -1, stretches = 0;
    bool loaded = pixels && png_image_finish_read(&image, NULL, pixels, 0, NULL);

    for (long x = 0; loaded && x < width; x++) {
        for (long y = first; y < end && y < height; y++) {
            const unsigned char *pixel = pixels + 3 * (y * width + x);

            if ((pixel[0] << 16 | pixel[1] << 8 | pixel[2]) != colour)
                continue;
            stretches += left < 0 || x > right + 1;
            left = left < 0 ? x : left;
            right = x;
            top = y < top ? y : top;
            bottom = y > bottom ? y : bottom;
        }
    }
    printf("%ld %ld %ld %ld %ld\n", left, top, right, bottom, stretches);
    free(pixels);
    return left < 0;
}
