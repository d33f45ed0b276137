/* One call of libtelemetry. It stands between the caller and code that was written for commands,
 * and is that code's host (base/error.h): messages are kept, and giving up ends only the call. */
#pragma once

#include <stdbool.h>

#include "api/allocation_tracker.h"
#include "api/telemetry.h"

/* It may hold nothing but memory, as it can be left at any point. */
typedef bool call_work(void *context);

/* Does the work in the C locale, with no floating-point traps and no signals from failed writes,
 * and leaves the thread as it was. What the work has not freed stays in the ledger, whether or not
 * it went well. */
bool call_run(call_work *work, void *context, struct allocation_tracker *tracker,
              struct telemetry_messages *messages);
