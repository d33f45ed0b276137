#!/bin/sh
# Turns the logs of a recorded run into a folder of series.

script=$(readlink -f -- "$0")
PATH=${script%/*}/../libexec/telemetry:${script%/*}:$PATH
exec run2series "$@"
