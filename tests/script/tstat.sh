# shellcheck shell=sh disable=SC2016
# tstat and tmerge.

test_statistics_agree_with_datamash() {
	needs datamash
	awk 'BEGIN {
		srand(3); print "time\tgpu\tutil_pct\tpower_w\tswing"
		for (t = 0; t < 20000; t++) for (gpu = 0; gpu < 3; gpu++)
			printf "%d\t%d\t%d\t%.2f\t%.6g\n", 1798865350 + t, gpu, rand() * 101, 60 + t / 100 + 90 * gpu * rand(),
				(rand() - 0.3) * exp(40 * rand() - 20)
	}' >series
	for name in util_pct power_w swing; do
		tstat -y $name series >out
		datamash -sH -g gpu count $name mean $name min $name median $name perc:95 $name max $name \
			pcov time:$name pvar time <series | sed '1c gpu\tcount\tmean\tmin\tmedian\tp95\tmax\tcov\tvar' >expected
		for figure in count mean min max; do
			near "$(column $figure)" "$(column $figure expected)" 1e-6
		done
		percent=0.79
		[ $name != util_pct ] || percent=0
		near "$(column median) $(column p95)" "$(column median expected) $(column p95 expected)" "$percent"
		near "$(column trend_per_s)" "$(awk 'NR > 1 { print $8 / $9 }' expected | xargs)" 0.01
	done
}

test_a_sample_weighs_the_time_before_it() {
	table 'time power_w' '100 50' '101 100' '102 100' '106 200' '107 nan' '108 300' | tstat >out
	is "$(column count) $(column integral) $(column covered_s)" '5 1300 7'
	is "$(column mean)" 168.75
}

test_a_hole_is_not_filled_in() {
	table 'time power_w' '1 100' '2 100' '3 100' '1000 400' '1001 100' | tstat >out
	is "$(column integral) $(column covered_s)" '700 4'
}

test_samples_with_one_stamp_share_its_time() {
	table 'time power_w' '1 10' '1 10' '2 10' '2 30' '3 nan' '3 50' '3 70' | tstat >out
	is "$(column count) $(column integral) $(column covered_s) $(column mean)" '6 80 2 30'
}

test_statistics_cover_start_to_end() {
	{
		table 'time power_w'
		seq 0 20 | awk '{ print 1798865350 + $1 "\t" ($1 > 5 && $1 <= 15 ? 200 : 7) }'
	} >series
	tstat --start @1798865355 --end 10s series >out
	is "$(column count) $(column min) $(column mean) $(column integral)" '10 200 200 2000'
	tstat --start @1798865355.5 --end @1798865357.25 series >out
	is "$(column integral) $(column covered_s)" '350 1.75'
	refuses 'within the chosen time' tstat --start 1h series
}

test_statistics_for_each_phase() {
	{
		table 'time power_w'
		seq 0 12 | awk '{ print $1 "\t" ($1 <= 4 ? 50 : $1 <= 10 ? 300 : 80) }'
	} >series
	table 'time source duration_s name' '0 phase 4 load' '4 phase 6 solve' '10 phase 2 load' '3.5 block 1 both' >marks
	tstat --marks marks series >out
	is "$(column phase)" 'all load both solve'
	is "$(column integral)" '2160 360 175 1800'
	is "$(column max)" '300 80 300 300'
}

test_a_counter_has_a_rate() {
	table 'time pid read_mib name' '0 7 0 a' '2 7 10 a' '4 7 30 a' '5 7 2 a' '6 7 3 a' | tstat -y read_mib_per_s=read_mib >out
	is "$(column count) $(column min) $(column max) $(column integral) $(column name)" '3 1 10 31 a'
}

test_statistics_as_json_and_text() {
	printf 'time\tpid\trss_mib\tname\n1\t7\t5\t\\x3dsay "\377"\n' >series
	is "$(tstat -f json series | jq -c '.[] | [.pid, .max, .integral, .name]')" '["7",5,null,"=say \"�\""]'
	tstat series >out
	has out '\x3dsay'
	tstat -f text series >out
	has out '=say "�"'
	exits 2 tstat -f xml series
	refuses "no column of values 'watts'" tstat -y watts series
}

test_rows_out_of_order_are_named() {
	table 'time power_w' '3 1' '2 2' '1 6' | exits 0 tstat
	has err 'not in time order'
	is "$(column mean) $(column integral)" '3 nan'
}

test_merging_adds_a_key() {
	table 'time pid a_w b_w' '1.50 all 1 2' '1.50 7 3 4' >one
	table 'time b_w pid' '2 5 all' >two
	exits 0 tmerge -w pid=all host n1 one =n2 two
	is "$(cat out)" "$(table 'time host pid a_w b_w' '1.50 n1 all 1 2' '2 \x3dn2 all nan 5')"
	exits 0 tmerge host n2 two n1 one
	has err 'are left out'
	refuses "column 'pid' already" tmerge pid 1 one
	exits 2 tmerge host one
}
