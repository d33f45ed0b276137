/* The version of the run folder's format, which telemetry(5) describes. That of 2020 is 0. */
#pragma once

constexpr int RUN_FORMAT = 5;
