/* Applies all rules to a job. */
#pragma once

#include "rules/findings.h"

/* job_load, which also fills findings that have only their `stall_seconds`. */
bool check_job(struct findings *findings, struct job *job, char *const *paths,
               const struct operand_options *options);

/* Checks a comma-separated list of rules, or "any", and returns it. A wrong one is fatal. */
const char *check_rules_of_option(const char *list);
