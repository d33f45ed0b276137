/* Reads the logs of an operand as series. A raw log goes through the filter that its content calls
 * for, on the run's clock.
 *
 * A folder's log that is empty is passed over, and with a note so is one of no known kind. A bad
 * one makes the operand partial, and costs no other: logs_* give false only for a file that was
 * named. */
#pragma once

#include "formats/filter.h"
#include "runs/operand.h"
#include "series/reader.h"

/* How a log's filter is set, but for its family. The caller may ask for more. */
struct filter_settings log_settings(struct operand *machine, const struct log *log);

/* Opens a log as it is, and makes its zone the process's. The input must be closed either way. */
bool log_open(struct operand *machine, const struct log *log, struct input *input);

/* Gives `consume` the series, and then any side series. It need not read them to their end. */
bool log_read(struct operand *machine, const struct log *log, struct filter_settings *settings,
              series_consumer *consume, void *context);

/* Writes the series to a descriptor, and closes that. */
bool log_write(struct operand *machine, const struct log *log, struct filter_settings *settings,
               int descriptor);

/* log_read for each series of one machine but its marks. */
bool logs_read_machine(struct operand *machine, series_consumer *consume, void *context);

/* Likewise for an operand and all its hosts. */
bool logs_read(struct operand *operand, series_consumer *consume, void *context);

/* Visits each host in turn, while the filters of the next ones keep the other CPUs busy. */
void logs_visit_hosts(struct operand *job, void (*visit)(struct operand *host, void *context),
                      void *context);

/* For a reader that needs several passes: keeps in memory the series of what can be read only once,
 * or must be parsed. Of named files, facts are taken in, marks set apart and CPUs summed up. */
bool logs_keep(struct operand *machine);

/* Returns the descriptor of a new file in memory. */
int log_open_memory(void);
