# shellcheck shell=sh disable=SC2154 # ../run sets the variables
# tstat against DuckDB, if its duckdb is on PATH, and datamash.

input long.tsv series 5000000 1
input wide.tsv series 5000 1024
by_gpu='count(*), avg(util_pct), min(util_pct), median(util_pct), quantile_cont(util_pct, 0.95), max(util_pct), regr_slope(util_pct, time)'
for file in long.tsv wide.tsv; do
	! command -v duckdb >/dev/null ||
		compare "tstat, $file / DuckDB" $file "tstat $file" "duckdb -c \"select gpu, $by_gpu from '$file' group by gpu\"" 9
done
compare 'tstat, long.tsv / datamash' long.tsv 'tstat long.tsv' "sh -c 'datamash -H -g 2 count 3 mean 3 min 3 median 3 perc 3 max 3 <long.tsv'"
