/* Runs one call of libtelemetry. The code beneath was written for commands, so this replaces
 * base/error.c: messages go into the caller's buffer, and error_abort ends only the call. */
#pragma once

#include "api/allocation_tracker.h"
#include "api/telemetry.h"

/* The work of a call. error_abort leaves it by longjmp(), so any resource but memory must be
 * released by the caller of call_run. */
typedef bool call_work(void *context);

/* Does the work in the C locale, without floating-point traps, and with SIGPIPE and SIGXFSZ
 * blocked; then restores the thread's state. What the work has not freed stays in the allocation
 * tracker, whether or not it succeeded. */
bool call_run(call_work *work, void *context, struct allocation_tracker *tracker,
              struct telemetry_messages *messages);
