/* Applies all rules to a job. */
#pragma once

#include "rules/findings.h"

/* job_read, which also fills findings that have only their `stall_seconds`. */
bool check_job(struct findings *findings, struct job *job);

/* Checks a comma-separated list of rules, or "any", and returns it. A wrong one is fatal. */
const char *check_rules_of_option(const char *list);
