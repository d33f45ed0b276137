#!/bin/sh
# Turns the logs of a recorded run into a folder of series.

script=$(readlink -f -- "$0")
exec "${script%/*}/../libexec/telemetry/run2series" "$@"
