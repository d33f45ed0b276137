# shellcheck shell=sh disable=SC2154 # ../run sets the variables
# tstat against DuckDB, if its duckdb is on PATH, and datamash; and the time of reports.

# shellcheck source=tests/support/made_up.sh
. "$peers/../support/made_up.sh"

input long.tsv series 5000000 1
input wide.tsv series 5000 1024
by_gpu='count(*), avg(util_pct), min(util_pct), median(util_pct), quantile_cont(util_pct, 0.95), max(util_pct), regr_slope(util_pct, time)'
for file in long.tsv wide.tsv; do
	! command -v duckdb >/dev/null ||
		compare "tstat, $file / DuckDB" $file "tstat $file" "duckdb -c \"select gpu, $by_gpu from '$file' group by gpu\"" 9
done
compare 'tstat, long.tsv / datamash' long.tsv 'tstat long.tsv' "sh -c 'datamash -H -g 2 count 3 mean 3 min 3 median 3 perc 3 max 3 <long.tsv'"

# report LABEL RUN: with no peer, the size of the page takes its place.
report() {
	time=$(milliseconds "${3:-5}" "telemetry_report.sh -o out $2")
	env time -f %M -o peak.txt telemetry_report.sh -o out "$2" >/dev/null 2>&1
	printf '%-42s %6s %9.1f %6s kB %7s %7.1f\n' "telemetry_report.sh, $1" "$(du -lms "$2" | cut -f 1)" "$time" \
		$(($(wc -c <out/report.html) / 1000)) - "$(mawk '{ print $1 / 1024 }' peak.txt)"
}

run_folder minutes 120 12
run_folder hours 43200 64
[ -d half-day ] || made_up_run half-day 43200 64 4
[ -d week ] || made_up_run week 604800 16 8
[ -d job ] || made_up_job job 3600 256 64
report '2 min' minutes
report '12 h' hours
report '12 h, format 2' half-day
report 'a week, 8 GPUs' week 1
report '256 hosts, 1 h' job 1
