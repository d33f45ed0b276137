#include "plot/picture.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/report.h"
#include "plot/chart.h"

static bool draw_scene(struct picture *picture, struct dataset *dataset)
{
    return chart_draw(APPEND(picture->scenes, picture->count), dataset);
}

static bool draw_pages(struct picture *picture, struct dataset *dataset)
{
    return chart_draw_pages(&picture->scenes, &picture->count, dataset);
}

static void write_text(struct output *output, const struct picture *picture)
{
    output_text(output, text_of(picture->text));
}

static const struct picture_format formats[] = {
    {"png", draw_scene, png_write},           {"svg", draw_scene, svg_write},
    {"ps|eps", draw_scene, postscript_write}, {"html|htm", html_draw, write_text},
    {"term", terminal_draw, write_text},
};

const struct picture_format picture_pages = {"ps", draw_pages, postscript_write_pages};

const struct picture_format *picture_format_for(const char *type)
{
    for (size_t i = 0; i < COUNT(formats); i++)
        if (text_among(text_of(type), formats[i].types))
            return &formats[i];
    return NULL;
}

void picture_free(struct picture *picture)
{
    for (size_t i = 0; i < picture->count; i++)
        scene_free(&picture->scenes[i]);
    free(picture->scenes);
    free(picture->text);
}

static int write_to(int descriptor, const struct picture *picture, picture_writer *writer)
{
    struct output output;

    if (descriptor < 0)
        return errno;
    output_open(&output, descriptor);
    writer(&output, picture);
    return output_close(&output);
}

static int replace(const char *path, const struct picture *picture, picture_writer *writer)
{
    char *draft = memory_format("%s.%d.part", path, getpid());
    sigset_t all, before;

    /* A signal waits, so that it leaves no draft behind. */
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    int error =
        write_to(open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666), picture, writer);

    if (!error && rename(draft, path) != 0)
        error = errno;
    if (error)
        unlink(draft);
    free(draft);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return error;
}

static bool save(const struct picture *picture, picture_writer *writer, const char *path)
{
    struct stat status;
    int error;

    if (strcmp(path, "-") == 0)
        error = write_to(dup(STDOUT_FILENO), picture, writer);
    else if (lstat(path, &status) == 0 && !S_ISREG(status.st_mode))
        error =
            write_to(open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666), picture, writer);
    else
        error = replace(path, picture, writer);
    if (error)
        report("%s: %s", strcmp(path, "-") == 0 ? "write error" : path, strerror(error));
    return !error;
}

bool picture_save(struct dataset *dataset, const struct picture_format *format, const char *path)
{
    struct picture picture = {0};
    bool saved = format->draw(&picture, dataset) && save(&picture, format->write, path);

    picture_free(&picture);
    return saved;
}
