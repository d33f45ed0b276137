#include "plot/layout/spans.h"

#include "base/memory.h"
#include "plot/layout/colours.h"

constexpr int LANE_GREY = 0xf4f4f4;
constexpr int LEAST_EDGED = 4;

/* What lies in one column of a lane. */
struct column {
    float shares[TINTS]; /* each tint's share of the column's time */
    size_t calls;
    const uint8_t *narrow_tint; /* the tint of a mark that is narrower than the column */
    bool is_edge;               /* a wide mark starts here */
};

static void fill_column(const struct canvas *canvas, int x, int top, int bottom, uint32_t colour)
{
    for (int y = top > 0 ? top : 0; y < bottom; y++)
        canvas_set(canvas, x, y, colour);
}

void spans_group_steps(struct lane *lane, double least, double wide)
{
    int width = box_width(lane->frame.box);
    size_t narrow = 0;
    double covered = lane_place(lane, lane->marks[lane->count - 1]->end, width) -
                     lane_place(lane, lane->marks[0]->start, width);

    for (size_t i = 1; i < lane->count; i++)
        narrow += lane_place(lane, lane->marks[i]->start, width) -
                      lane_place(lane, lane->marks[i - 1]->start, width) <
                  least;
    lane->group = 1;
    for (int turn = 0; 4 * narrow > lane->count && lane->group < lane->count &&
                       (double)lane->group * covered < wide * (double)lane->count;
         turn++)
        lane->group = turn % 3 == 1 ? lane->group / 2 * 5 : lane->group * 2;
}

static void paint_steps(const struct lane *lane, const struct canvas *canvas)
{
    AUTO_FREE long *columns = lane_columns(lane, canvas->width);

    /* A box of several steps is not broken by the short pauses between them. */
    for (int x = 1, last = 0; lane->group > 1 && x < canvas->width; x++) {
        if (columns[x] == NO_MARK)
            continue;
        for (int gap = last + 1; gap < x && x - last <= LEAST_EDGED; gap++)
            columns[gap] = columns[last];
        last = x;
    }
    for (int x = 0; x < canvas->width; x++)
        fill_column(canvas, x, 0, canvas->height,
                    columns[x] == NO_MARK                                   ? PAPER
                    : (lane->before + (size_t)columns[x]) / lane->group % 2 ? STEP_PALE
                                                                            : STEP_DARK);
}

static void add_shares(struct column *columns, int count, const struct lane *lane,
                       const struct mark *mark)
{
    double left = lane_place(lane, mark->start, count), right = lane_place(lane, mark->end, count);
    double busy =
        mark->calls > 1 ? fmin(mark->inside * 1e6 / (double)(mark->end - mark->start + 1), 1) : 1;
    int first = left < count ? (int)left : count - 1;

    if (right - left >= LEAST_EDGED && mark->calls <= 1 && mark->start >= lane->frame.from)
        columns[first].is_edge = true;
    if (right - left < 1)
        columns[first].narrow_tint = &lane->tints[mark->name];
    for (int x = first; x == first || x < right; x++) {
        double overlap = (right < x + 1 ? right : x + 1) - (left > x ? left : x);

        columns[x].shares[lane->tints[mark->name]] += (float)(busy * overlap) + 1e-9F;
        columns[x].calls += mark->calls;
    }
}

static void paint_column(const struct canvas *canvas, int x, const struct column *column,
                         const struct lane *lane)
{
    float total = 0, done = 0;
    size_t most = 0;

    for (size_t tint = 0; tint < TINTS; tint++) {
        total += column->shares[tint];
        most = column->shares[tint] > column->shares[most] ? tint : most;
    }
    fill_column(canvas, x, 0, canvas->height, lane->kind == MARK_BLOCK ? LANE_GREY : PAPER);
    if (total == 0)
        return;
    bool is_crowded = lane->processes > 1 || column->calls > 3 || total > 1.5F;

    if (!is_crowded || canvas->height < LEAST_EDGED) {
        bool is_line = canvas->height >= LEAST_EDGED &&
                       (column->is_edge || (column->narrow_tint && total < 0.9F));

        most = column->narrow_tint && !is_crowded ? *column->narrow_tint : most;
        fill_column(canvas, x, 0, canvas->height,
                    colour_mix(INK, colour_of_tint(most), is_line ? 0.2F : 0));
        return;
    }
    float scale = (float)canvas->height / fmaxf(total, (float)lane->processes);

    /* Even the smallest share gets one pixel. */
    canvas_set(canvas, x, canvas->height - 1, colour_of_tint(most));
    for (size_t tint = 0; tint < TINTS; tint++) {
        int bottom = canvas->height - (int)(done * scale + 0.5F);

        done += column->shares[tint];
        fill_column(canvas, x, canvas->height - (int)(done * scale + 0.5F), bottom,
                    colour_of_tint(tint));
    }
}

/* A lone mark of one pixel would be lost where the picture is scaled down, so it gets the empty
 * columns beside it. */
static const struct column *column_to_show(const struct column *columns, int count, int x)
{
    for (int near = x - 1; !columns[x].calls && near <= x + 1; near += 2)
        if (near >= 0 && near < count && columns[near].narrow_tint)
            return &columns[near];
    return &columns[x];
}

void spans_paint(const struct lane *lane, const struct canvas *canvas, int grain)
{
    int count = (canvas->width + grain - 1) / grain;

    if (lane->kind == MARK_STEP) {
        paint_steps(lane, canvas);
        return;
    }
    AUTO_FREE struct column *columns = memory_new((size_t)count, sizeof *columns);

    for (size_t i = 0; i < lane->count; i++)
        add_shares(columns, count, lane, lane->marks[i]);
    for (int x = 0; x < canvas->width; x++) {
        int own = x * count / canvas->width;

        paint_column(canvas, x,
                     canvas->height > 1 ? column_to_show(columns, count, own) : &columns[own],
                     lane);
    }
}
