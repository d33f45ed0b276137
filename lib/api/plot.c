/* telemetry_plot: each table is written to memory as a series, and drawn as tplot draws those. */
#include "api/call.h"
#include "api/tables.h"
#include "base/message.h"
#include "plot/data/load.h"
#include "plot/html/html.h"
#include "plot/output/terminal.h"
#include "plot/picture.h"
#include "plot/scene/font.h"
#include "series/columns.h"

struct plotting {
    const char *path;
    struct telemetry_table *const *tables;
    size_t count;
    struct telemetry_plot_options options;
};

static const struct picture_format *format_of(const struct plotting *plotting)
{
    const char *ending = strrchr(basename(plotting->path), '.');
    const char *type = plotting->options.type ? plotting->options.type
                       : ending               ? ending + 1
                                              : "png";
    const struct picture_format *format = picture_format_for(type);

    if (!format || format->draw == terminal_draw)
        report_fatal("cannot write '%s'; the types are png, svg, pdf, ps and html", type);
    return format;
}

static struct request request_of(const struct telemetry_plot_options *options)
{
    struct request request = {.title = options->title,
                              .width = options->width,
                              .height = options->height,
                              .clock = options->clock};
    struct box limits = PICTURE_SIZES;

    if ((request.width || request.height) &&
        (request.width < limits.left || request.height < limits.top ||
         request.width > limits.right || request.height > limits.bottom))
        report_fatal("the size must be from %dx%d to %dx%d, not %dx%d", limits.left, limits.top,
                     limits.right, limits.bottom, request.width, request.height);
    if (options->where &&
        !selection_add_filter(&request.selection, text_copy(text_of(options->where))))
        report_fatal("where takes KEY=LIST or KEY!=LIST, not '%s'", options->where);
    for (const char *const *panel = options->panels; panel && *panel; panel++)
        if (!selection_add_choice(&request.selection, text_copy(text_of(*panel))))
            report_fatal(
                "a panel takes columns, and sums of one quantity, such as a,b or c=a+b, not '%s'",
                *panel);
    return request;
}

static void add_keys(struct selection *selection, const struct telemetry_table *table)
{
    for (size_t i = 0; i < table->column_count; i++) {
        const struct telemetry_column *column = &table->columns[i];

        if (!column->name || (table->row_count && !column->numbers && !column->texts))
            report_fatal("a column needs a name, and numbers or texts");
        if (column->is_key && !column_is_key(text_of(column->name)))
            *APPEND(selection->keys, selection->key_count) = (char *)column->name;
    }
}

static bool load_table(struct dataset *dataset, const struct telemetry_table *table, size_t number)
{
    const struct selection *selection = &dataset->request->selection;
    struct output series;
    struct input input;

    output_open(&series, OUTPUT_KEPT);
    tables_write(&series, table);
    input_of_bytes(&input, output_held(&series), memory_format("table %zu", number));
    series_read(&input, selection->keys, selection->key_count, load_series,
                &(struct loader){.dataset = dataset});
    output_close(&series);
    return input_close(&input);
}

/* What this allocates is freed with the allocation tracker. */
static bool draw(void *context)
{
    const struct plotting *plotting = context;
    const struct picture_format *format = format_of(plotting);
    struct request request = request_of(&plotting->options);
    struct dataset dataset;

    request.keeps_detail = format->draw == html_draw;
    for (size_t i = 0; i < plotting->count; i++)
        add_keys(&request.selection, plotting->tables[i]);
    dataset_open(&dataset, &request);
    for (size_t i = 0; i < plotting->count; i++)
        if (!load_table(&dataset, plotting->tables[i], i))
            return false;
    /* picture_save takes "-" for stdout, to which a library must not write. */
    return dataset_finish(&dataset) &&
           picture_save(&dataset, format,
                        strcmp(plotting->path, "-") == 0 ? "./-" : plotting->path);
}

int telemetry_plot(const char *path, struct telemetry_table *const *tables, size_t count,
                   const struct telemetry_plot_options *options,
                   struct telemetry_messages *messages)
{
    struct plotting plotting = {.path = path, .tables = tables, .count = count};
    struct allocation_tracker tracker = {0};

    if (options)
        plotting.options = *options;
    bool ok = call_run(draw, &plotting, &tracker, messages);

    allocation_tracker_free(tracker);
    font_forget();
    return ok ? 0 : -1;
}
