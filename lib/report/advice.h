/* What to ask Slurm for next time. */
#pragma once

#include "rules/findings.h"

/* Texts are new strings, or NULL. */
struct advice {
    char *request; /* "--ntasks=1 --cpus-per-task=2 --mem=3G --time=0:01:00" */
    char *remark;  /* what that is for; or with no request, why there is none */
};

/* For a job that has ended well. One that is too short to tell gets neither text. */
struct advice advice_make(const struct job *job, const struct findings *findings);
