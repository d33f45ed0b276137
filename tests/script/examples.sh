# shellcheck shell=sh disable=SC2016
# Every example of the README and of the manual's commands runs, in a folder that has what they name.
# install.sh has those of building, and embed.sh that of telemetry(3).

# shellcheck source=tests/support/made_up.sh
. "$SUPPORT/made_up.sh"

# program NAME COMMAND: a stand-in for one that the examples take for granted.
program() {
	printf '#!/bin/sh\n%s\n' "$2" >"$1"
	chmod +x "$1"
}

make_logs() {
	generate mpstat 400 8 >mpstat.log
	generate query 400 2 >gpu.csv
	generate apps 20 4 >apps.csv
	echo '2027/01/02 04:49:10.000, 0, 71.50' >bare.csv
	mpstat2parsed --series mpstat.log >cpu.tsv
	mkdir a b traces archive
	smi2series gpu.csv | tee a.tsv b.tsv a/gpu.tsv >b/gpu.tsv
	cp "$FIXTURES/proc_io/io.procpoll.txt" io.log
	cp "$FIXTURES/proc_interrupts/interrupts.procpoll.txt" irq.log
	cp "$FIXTURES"/mpip/* "$OLD_RUN"/*.dat .
	cp "$FIXTURES"/projections/* traces
	for file in traces/*; do cp "$file" "jacobi${file#traces/cells}"; done
	cp -R "$OLD_RUN" archive
	cat /proc/interrupts >before.txt
	cat /proc/interrupts >after.txt
	printf '1798865350 == link\n1798865352 done\n' >build.log
	echo 'main 1 1000' >counts.txt
	made_up_run runs/monday 60 4 1
	sed -i 's/ step / epoch /' runs/monday/output*
	sed -i 's/^step.*/step\tepoch/' runs/monday/RUNINFO*
	ln -s monday runs/latest
	telemetry_series.sh runs/monday series
}

make_programs() {
	mkdir bin
	program sim 'echo Initializing fields; echo Complete cycle, residual=0.1; sleep 0.2'
	cp sim simulate
	program bin/python3 'echo Loading; sleep 0.1; echo epoch 1; sleep 0.1; echo epoch 2'
	program bin/make 'exec sleep 1.2'
	program bin/srun 'exec "$@"'
	program bin/ts 'while read -r line; do echo "$(date +%s.%N) $line"; done'
	program bin/sar 'exec cat mpstat.log'
	program bin/nvidia-smi 'case $1 in
		dmon) exec cat "$FIXTURES/smi_monitor/gpus-seconds.dmon.txt" ;;
		pmon) exec sed s/python/train/ "$FIXTURES/smi_monitor/processes.pmon.txt" ;;
		esac; exec "$SUPPORT/stand-in/nvidia-smi" "$@"'
	echo 'int main(void) { for (volatile long i = 0; i < 2e8; i++); }' | cc -pg -x c -o solver -
	./solver
	procmon -i 0.1 -o procmon_node_1.txt -- sleep 0.3
	printf 'time\tsource\tduration_s\tname\n' >job.blocks
	PATH=$PWD/bin:$PATH
}

# examples_of FILE: writes each example to a file of its own, NAME.N.sh. Waits are cut short, and
# what runs for ever is ended once it has had time to write.
examples_of() {
	awk -v to="${1##*/}" '
		/^```sh$|^\.Bd/ && (FILENAME ~ /md$/ || examples) { inside = 1; number++; next }
		/^```|^\.Ed/ { inside = 0 }
		/^\.Sh/ { examples = $2 == "EXAMPLES" }
		examples && sub(/^\.Dl /, "") { print >(to "." ++number ".sh"); next }
		inside { print >(to "." number ".sh") }' "$1"
	sed -i -e 's/\\e/\\/g; s/-c 60/-c 2/; s/ALL 1 60/ALL 1 2/; s/-s 5 -c 12/-s 0.1 -c 2/; s/--duration 10m/--duration 1s/' \
		-e "s|/usr/local|$BUILD|; s/-p 4711/-p \$(sleep 1 >\/dev\/null \& echo \$!)/; s/4711\|1234/$$/" \
		-e 's/^\(tail -[^|]*\)|/{ timeout 1 \1 || :; } |/' \
		-e '/^procpoll -[^c]/s/.*/timeout 1 & || [ $? -eq 124 ]/' "${1##*/}".*.sh
}

# can_run EXAMPLE: "make setup" installs neither perf nor dot, which a few examples show.
can_run() {
	if grep -Eq 'perf (record|stat)|perf\.csv' "$1" && ! perf stat -e task-clock true 2>/dev/null; then return 1; fi
	! grep -q '| dot ' "$1" || command -v dot >/dev/null
}

# run_examples FILE...
run_examples() {
	mkdir -p world
	cd world || exit
	make_logs
	make_programs
	export HOME="$PWD" SCRATCH="$PWD" SLURM_JOB_ID=7
	for file; do
		examples_of "$file"
		for example in "${file##*/}".*.sh; do
			[ -s "$example" ] || fail "$file has no example"
			can_run "$example" || continue
			bash -e -o pipefail "$example" >out 2>err || fail "$(cat "$example" err)"
		done
	done
}

test_the_examples_of_the_readme() {
	run_examples "$TESTS/../README.md"
	is "$(find . -name report.html | wc -l)" 5
}

test_the_examples_of_the_manual_a_to_p() {
	run_examples "$TESTS"/../man/[a-p]*.1
}

test_the_examples_of_the_manual_r_to_z() {
	run_examples "$TESTS"/../man/[q-z]*.1
}

test_the_example_of_procmon_3() {
	{
		echo '#include <procmon.h>'
		echo 'static int refine(int *mesh) { return ++*mesh == 3; }'
		echo 'int main(void) { int done = 0, mesh[1] = {0};'
		sed -n '/^.Sh EXAMPLES/,/^.Ed/p' "$TESTS/../man/procmon.3" | grep -v '^\.'
		echo '}'
	} | cc -I"$BUILD/include" -x c - -L"$BUILD/lib" -Wl,-rpath,"$BUILD/lib" -lprocmon -o program
	./program
	blocks2table procmon_*.txt >out
	is "$(column calls_count | cut -d ' ' -f 1)" 3
}
