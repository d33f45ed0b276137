# shellcheck shell=sh
# Other people's logs, which are not part of the project. SAMPLES names the folder that has them.

# reads COMMAND FILE: the log is read without damage, or refused with the reason.
reads() {
	echo "$1 $2"
	# shellcheck disable=SC2086
	if $1 --strict "$2" >out 2>err; then
		between 2 "$(wc -l <out)" 1e9
		read_by=$((read_by + 1))
	else
		grep -Eq 'is for |has no table' err || fail "$(cat err)"
	fi
}

test_public_logs_are_all_read() {
	needs_samples .
	for file in "$PUBLIC"/mpstat/* "$PUBLIC"/sar/* "$PUBLIC"/meminfo/* "$PUBLIC"/smi/*; do
		case $file in *.expected.json) continue ;; esac
		read_by=0
		for command in 'mpstat2parsed -s' meminfo2used smi2series 'gpumemfilter -s'; do
			reads "$command" "$file"
		done
		case $file in
		*/sysstat-I.txt | */sysstat-dec.txt) is $read_by 0 ;; # interrupts only
		*) between 1 $read_by 2 ;;
		esac
	done
}

numbers() {
	tr ' ' '\n' | awk '{ printf "%.2f ", $1 }'
}

test_public_mpstat_agrees_with_jc() {
	needs_samples .
	for expected in "$PUBLIC"/mpstat/*.expected.json; do
		mpstat2parsed -s "${expected%.expected.json}.txt" >out
		for name in usr nice sys iowait irq soft steal guest gnice idle; do
			is "$(column ${name}_pct | numbers)" \
				"$(jq -r ".[] | select(.type == \"cpu\" and .time != null) | .percent_$name" "$expected" | numbers)"
		done
	done
}

test_public_memory_agrees_with_jc() {
	needs_samples .
	mib() {
		jq "$2" "$PUBLIC/meminfo/$1.expected.json" | awk '{ printf "%.1f", $1 / 1024 }'
	}
	meminfo2used "$PUBLIC/meminfo/jc-linux-proc-meminfo.txt" >out
	is "$(column used_mib)" "$(mib jc-linux-proc-meminfo '.MemTotal - .MemFree - .Buffers - .Cached - .SReclaimable + .Shmem')"
	for name in jc-centos-7.7-free-w jc-ubuntu-18.04-free; do
		meminfo2used "$PUBLIC/meminfo/$name.txt" >out
		is "$(column used_mib)" "$(mib $name '.[0] | .used + .shared')"
		is "$(column total_mib) $(column available_mib)" "$(mib $name '.[0].total') $(mib $name '.[0].available')"
	done
}

test_public_cpu_rows_agree_with_awk() {
	needs_samples .
	for file in "$PUBLIC"/mpstat/pbench* "$PUBLIC"/mpstat/sysstat-[AU]*.txt "$PUBLIC"/sar/[esfu]*; do
		mpstat2parsed -s "$file" >out
		is "$(column idle_pct | sed 's/nan/0.00/g')" "$(awk '
			/RESTART/ { restarted = cpus }
			NF < 4 || /^Average|RESTART| COM / { next }
			/[%\/]|kb|MHz|INTR/ { wanted = / CPU / && /%idle/; next }
			# After a restart, each CPU so far has a row of nan.
			wanted { for (; restarted; restarted--) print "0.00"; cpus += !seen[$2 ~ /M$/ ? $3 : $2]++; print $NF }' "$file" | xargs)"
	done
}

test_public_gpu_modes_agree_with_each_other() {
	needs_samples .
	smi2series "$PUBLIC/smi/table-h200-590.txt" >table
	smi2series "$PUBLIC/smi/query-allfields-h200-590.csv" >query
	for name in util_pct mem_used_mib mem_total_mib temp_c; do
		is "$(column $name table)" "$(column $name query)"
	done
	gpumemfilter -s "$PUBLIC/smi/table-h200-590.txt" | cut -f 3- >table
	gpumemfilter -s "$PUBLIC/smi/apps-h200-590.csv" | cut -f 3- | cmp - table
}

test_public_interrupts_agree_with_awk() {
	needs_samples .
	set -- "$PUBLIC/interrupts/arm-before.txt" "$PUBLIC/interrupts/arm-after.txt"
	irq2series --strict --interval 1 "$@" >out
	is "$(awk '$2 == "all" && $3 == "all" { print $4 }' out)" "$(awk '
		NF > 9 { for (i = 2; i <= 9; i++) if (NR == FNR) sum[$1] -= $i; else if ($1 in sum) sum[$1] += $i }
		END { for (label in sum) total += sum[label]; print total }' "$@")"
	for file in "$PUBLIC"/interrupts/*.txt; do
		irq2series --strict "$file" "$file" >out
	done
	irq2series --strict "$PUBLIC"/interrupts/sysstat-root[13]-*.txt >out
	is "$(awk '$3 == "all" { print $2 }' out | xargs)" '0 1 2 3 4 5 7 all'
}

# Old versions of perf divide by the mean of all intervals' cycles, so their own figure is no check.
test_public_perf_agrees_with_awk() {
	needs_samples .
	for file in "$PUBLIC"/perfstat/*; do
		perf2series --strict "$file" >out
		is "$(column event_count)" "$(awk -F '[ ,]+' '{ sub(/^ +/, "") } /^[0-9]/ { print $2 }' "$file" |
			sed 's/<not/nan/; /\./s/\.\?0*$//' | xargs)"
		is "$(awk '$2 == "instructions" { printf "%.1f ", $6 }' out)" \
			"$(awk -F '[ ,]+' '{ sub(/^ +/, "") } $3 == "cpu-cycles" { cycles = $2 }
				$3 == "instructions" { printf "%.1f ", $2 / cycles }' "$file")"
	done
}
