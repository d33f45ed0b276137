/* Watches the folder of a running job. It only reads files, so it works from any machine that sees
 * them. */
#pragma once

#include "plot/picture.h"

/* Keeps the picture of the request's one operand up to date until the run has ended. False, and
 * reported, if that fails. */
bool follow_run(const struct request *request, const struct picture_format *format,
                const char *path);
