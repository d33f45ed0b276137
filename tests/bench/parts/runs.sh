# shellcheck shell=sh disable=SC2154 # ../run sets the variables
# All plots of a run, against pandas and matplotlib.

run_folder minutes 120 12
run_folder hours 43200 64
run_folder restless 43200 64 mpstat-restless
compare 'telemetry_plots.sh, 2 min / matplotlib' - 'telemetry_plots.sh -o out minutes' "/usr/bin/python3 '$peers/plots.py' minutes out"
compare 'telemetry_plots.sh, 12 h / matplotlib' - 'telemetry_plots.sh -o out hours' "/usr/bin/python3 '$peers/plots.py' hours out" 1
compare 'the same, with restless load' - 'telemetry_plots.sh -o out restless' "/usr/bin/python3 '$peers/plots.py' restless out" 1
