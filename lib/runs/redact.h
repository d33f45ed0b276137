/* Takes out of a run or a pile what could tell of its owner's work, before its logs are read. */
#pragma once

#include "runs/operand.h"

/* Does nothing unless the operand was opened with a `numbering`. */
void operand_redact(struct operand *operand);
