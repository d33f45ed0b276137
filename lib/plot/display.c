#include "plot/display.h"

#include <stdlib.h>
#include <unistd.h>

#include "plot/layout/screen.h"

/* Each line is written over the old one, as clearing the screen first would flicker. No mode of
 * the terminal outlasts a frame, so it is sane however the program ends. */
static bool show_in_place(struct display *display, const char *text)
{
    struct output output;
    struct text rest = text_of(text), line;
    int width, height;

    output_open(&output, dup(STDOUT_FILENO));
    output_reserve(&output, 2 * rest.length + 4096);
    /* What was on the screen goes up into its history. */
    screen_size(&(struct request){.follow = true, .on_terminal = true}, &width, &height);
    for (int i = 0; !display->has_drawn && i < height; i++)
        output_text(&output, text_of("\n"));
    output_text(&output, text_of("\033[?25l\033[H"));
    while (text_split(&rest, '\n', &line) && text_end(line)[0]) {
        output_text(&output, line);
        output_text(&output, text_of("\033[K\n"));
    }
    output_text(&output, text_of("\033[J\033[?25h"));
    return output_finish(&output);
}

bool display_show(struct display *display, struct dataset *settled)
{
    const char *terminal = getenv("TERM");
    struct picture picture = {0};
    bool shown;

    if (settled->request->on_terminal && terminal && strcmp(terminal, "dumb") != 0)
        shown = display->format->draw(&picture, settled) && show_in_place(display, picture.text);
    else
        shown = picture_save(settled, display->format, display->path);
    picture_free(&picture);
    display->has_drawn = true;
    return shown;
}
