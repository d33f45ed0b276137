# shellcheck shell=sh
# A real run of PyTorch on an H200. Its stderr has the job's own figures for each phase, from NVML's
# counter of energy and from CUDA.

# shellcheck source=tests/support/activity.sh
. "$SUPPORT/activity.sh"

# truth PHASE WORD: the number after that word.
truth() {
	awk -v phase="$1" -v word="$2" '$3 == phase { for (i = 4; i < NF; i++) if ($i == word) print $(i + 1) }' \
		"$FIXTURES"/h200/stderr_*
}

test_energy_and_memory_are_those_that_the_gpu_counts() {
	explain "$FIXTURES/h200"
	for phase in busy starved; do
		near "$(cell phases $phase total_s)" "$(truth $phase s)" 1
		near "$(cell phases $phase gpu_energy_j)" "$(truth $phase J)" 3
		near "$(cell phases $phase gpu_peak_mib)" "$(truth $phase used_mib)" 1
	done
	near "$(cell phases all gpu_peak_mib)" "$(truth copy used_mib)" 1
}

# The lag of the GPU's power would make it 961 J, for a true 794.
test_a_short_phase_is_not_charged_the_energy_of_the_one_before() {
	explain "$FIXTURES/h200"
	is "$(cell phases idle gpu_energy_j)" nan
}

# The starved phase has 107 rounds of 10 products, and the busy one 360 rounds of 20.
test_load_and_waiting_follow_the_work_done() {
	explain "$FIXTURES/h200"
	load=$(awk 'BEGIN { print 100 * (107 * 10 / 10.08) / (360 * 20 / 12.03) }')
	near "$(cell phases starved gpu_util_pct)" "$load" 0 4
	near "$(cell breakdown starved gpu_sync_pct)" "$load" 0 4
	between 90 "$(cell breakdown busy gpu_sync_pct)" 100
	has_finding gpu-starved "during 'starved' and 'leak': steadily"
	near "$(sed 's/.*steadily \([0-9]*\)%.*/\1/' finding-gpu-starved)" "$load" 0 4
}
