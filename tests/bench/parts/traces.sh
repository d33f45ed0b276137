# shellcheck shell=sh disable=SC2154,SC2016 # ../run sets the variables; awk has its own
# Traces and profiles, against scripts that give the same sums and check nothing.

# Ten million records on 16 PEs.
mkdir -p trace
[ -s trace/ring.sts ] || generate_trace trace/ring 16 69290
[ -s trace.all ] || cat trace/ring.*.log >trace.all
logs=$(echo trace/ring.*.log)

# picked 'COMMAND' FORMAT FIELDS: a command line that gives those of a table's fields, sorted.
picked() {
	printf '%s\n' "$1 | mawk -F '\t' 'NR > 1 { printf \"$2\\n\", $3 }' | sort"
}

script="mawk -f '$peers/trace-profile.awk' $logs"
agree "$(picked 'proj2profile trace' '%d %d %d %d %.0f %.0f' '$1, $2, $5, $6, $7, $10 * 1e6')" "$script | sort"
compare 'proj2profile, 10 million records / mawk' trace.all 'proj2profile trace' "$script"

script="mawk -v width=10000 -f '$peers/trace-load.awk' $logs"
agree "$(picked 'proj2series --interval 0.01 --from-zero trace | grep -v all' '%.0f %d %s' '$1 * 100, $2, $3')" "$script | sort"
compare 'proj2series / mawk' trace.all 'proj2series --interval 0.01 trace' "$script"

script="mawk -f '$peers/trace-messages.awk' $logs"
agree "$(picked 'proj2graph --summary trace' '%s %d %d %.0f' '$1, $2, $3, $6')" "$script | sort"
compare 'proj2graph --summary / mawk' trace.all 'proj2graph --summary trace' "$script"
compare 'proj2graph, each message / the same' trace.all 'proj2graph trace' "$script" 1

# The reports of 256 ranks, with 2,000 symbols each.
[ -s perf-reports ] || mawk 'BEGIN {
	for (rank = 0; rank < 256; rank++) {
		print "# Samples: 1M of event \047cpu-clock:u\047\n# Event count (approx.): 1000000000000"
		print "# Overhead        Period  Shared Object  Symbol"
		for (i = 1; i <= 2000; i++)
			printf "%9.2f%%  %9d000  solver         [.] Mesh<double>::kernel%d(int, double*)\n", 12 / i, 12e7 / i, i
	}
}' >perf-reports
script="mawk -f '$peers/perf-report.awk' perf-reports"
agree "$(picked 'prof2table perf-reports' '%.6f %s' '$2, $6')" "$script | sort"
compare 'prof2table, 256 ranks / mawk' perf-reports 'prof2table perf-reports' "$script"

# A report of 4,096 ranks, with 200 call sites.
[ -s mpip-report ] || mawk 'BEGIN {
	print "@--- MPI Time (seconds) ---"
	for (rank = 0; rank <= 4096; rank++) printf "%4s %10.3g %10.3g %8.2f\n", rank < 4096 ? rank : "*", 100, 20.1, 20.1
	print "@--- Callsite Time statistics (all, milliseconds): 819200 ---"
	for (site = 1; site <= 200; site++)
		for (rank = 0; rank <= 4096; rank++)
			printf "Call%-13d %4d %4s %6d %8.3g %8.3g %8.3g %6.2f %6.2f\n", site % 20, site,
				rank < 4096 ? rank : "*", rank < 4096 ? 100 : 409600, site / 10, site / 100, 0.001, 0.1, 0.5
	print "@--- End of Report ---"
}' >mpip-report
script="mawk -f '$peers/mpip.awk' mpip-report"
agree "$(picked 'mpip2table mpip-report' '%.6f %s' '$7, $8')" "$script | sort"
compare 'mpip2table, 4,096 ranks / mawk' mpip-report 'mpip2table mpip-report' "$script"
