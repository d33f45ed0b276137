#include "analysis/statistics.h"
#include "base/command.h"
#include "base/message.h"
#include "runs/logs.h"
#include "runs/open.h"
#include "runs/run_output.h"

static const char help[] =
    "Usage: tstat [OPTION]... [RUN | FILE...]\n"
    "Give count, mean, min, median, p95, max, trend and integral of each column and key of logs.\n"
    "\n"
    "  -y, --columns LIST   only these columns or sums: power_w,user_pct=usr_pct+nice_pct\n"
    "  -w, --where KEY=LIST only these keys, or with != all others: cpu=0,4-7\n"
    "  -k, --key COLUMN     take this column as a key too\n"
    "      --table NAME     which table of a log that has several: cpu, disks, ...\n"
    "  -m, --marks FILE     also for each phase, step and block of this series of marks\n"
    "      --start TIME     from this time: 90s, 5min, 14:30, '2027-01-02 14:30:00', @SECONDS\n"
    "      --end TIME       and up to this one\n"
    "      --tz ZONE        the zone of those times (default: TZ)\n" TABLE_HELP
    "      --strict         exit with 1 if a line is damaged\n" COMMAND_HELP "\n"
    "Example: tstat -y power_w gpu.csv\n";

static struct selection selection;
static struct marks marks;

/* A folder has its own marks, start and end, and is summed up unless columns are named. */
static void adopt(struct statistics *statistics, struct operand *folder)
{
    if (!marks.count)
        run_marks_load(folder, &marks);
    statistics_adopt_times(statistics, &folder->facts);
    if (!selection.count)
        selection_add_totals(&selection);
}

/* A run can be too short to have a sample. */
static bool tabulate(struct statistics *statistics, struct operand *operand, enum table_form form)
{
    bool may_be_empty =
        operand->type != OPERAND_FILES && !selection.count && !selection.common.filter_count;
    struct table table = {0};

    if (operand->type != OPERAND_FILES)
        adopt(statistics, operand);
    bool ok = logs_read(operand, statistics_read, statistics) &&
              !(operand->options.strict && operand->is_partial) &&
              statistics_tabulate(statistics, &table, form == TABLE_TEXT ? 4 : 10);

    if (ok && !(ok = table.cell_count || may_be_empty))
        report("no row has the chosen keys and a number, within the chosen time");
    ok = ok && table_print(&table, form) && !operand->is_partial;
    table_free(&table);
    return ok;
}

int main(int argc, char **argv)
{
    char **operands = command_parse(argc, argv, help);
    enum table_form form = table_form_of_options();
    struct statistics statistics = {.catalogue.selection = &selection,
                                    .marks = &marks,
                                    .start = instant_of_text(option_value("--start")),
                                    .end = instant_of_text(option_value("--end"))};
    struct operand_options opening = operand_options_of_command();
    struct operand operand;
    bool ok = true;

    selection_of_options(&selection);
    for (const struct given *option = options_given(); option->name; option++)
        ok &= !option_is(option, "--marks") || series_read_file(option->value, marks_read, &marks);
    opening.each_cpu = selection_asks_for(&selection, "cores");
    opening.column = selection_first_column(&selection);
    opening.keys = selection.keys;
    opening.key_count = selection.key_count;
    ok = operand_open(&operand, command_files(operands), &opening, false) && ok &&
         tabulate(&statistics, &operand, form);
    statistics_free(&statistics);
    operand_close(&operand);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
