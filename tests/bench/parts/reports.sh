# shellcheck shell=sh disable=SC2154 # ../run sets the variables
# Reports and the build have no peer. They are held against an earlier commit, which needs git.

# shellcheck source=tests/support/made_up.sh
. "$peers/../support/made_up.sh"

earlier=d5afd0a

# build COMMIT: from clean, in a folder of that name. Prints the seconds.
build() {
	rm -rf "$1" && mkdir "$1"
	git -C "$peers/../.." archive "$1" | tar -x -C "$1"
	env -u MAKEFLAGS time -f %e -o seconds.txt make -s -j2 -C "$1" CPPFLAGS=-w >/dev/null
	cat seconds.txt
}

echo "$(build HEAD) $(build $earlier)" | mawk -v label="make -j2 / $earlier" '{
	printf "%-42s %6s %9.1f %9.1f %6.1fx\n", label, "-", 1000 * $1, 1000 * $2, $2 / $1
}'

# report LABEL 'ARGUMENTS'
report() {
	compare "report, $1 / $earlier" - "telemetry_report.sh -o out $2" "$earlier/build/bin/telemetry_report.sh -o out $2"
}

run_folder minutes 120 12
[ -d half-day ] || made_up_run half-day 43200 64 4
[ -d week ] || made_up_run week 604800 16 8
[ -d job ] || made_up_job job 3600 256 64
if [ ! -d marks ]; then
	made_up_run marks 43200 16 4
	mawk -v start=$made_up_start 'BEGIN {
		for (step = 0; step < 1000000; step++) {
			if (step % 100 == 0) printf "%.6f Case%d\n", start + step * 0.0432, step / 100
			printf "%.6f step %d\n", start + step * 0.0432 + 0.04, step
		}
	}' >marks/output_marks.dat
fi
report '2 min' minutes
report '12 h' half-day
report 'a week, 8 GPUs' week
report '256 hosts, 1 h' job
report '10,000 phases' '--phase Case[0-9]+ --step step marks'
