# shellcheck shell=sh disable=SC2154 # pictures.sh sets the variables
# Pictures of a table against one of its columns.

# shellcheck source=/dev/null
. "$SUPPORT/pictures.sh"

orange=d55e00 ideal_grey=808080

# csv LINE...: writes them to the file "table".
csv() {
	printf '%s\n' "$@" >table
}

# dots COLOUR: the means of that colour in words.svg, as "x y" in tenths of a pixel.
dots() {
	sed -n "s/.*stroke=\"#$1\" stroke-width=\"80\" d=\"\([^\"]*\)\".*/\1/p" words.svg | tr -s 'M' '\n' | sed -n 's/h0$//p'
}

# shares FIELD: where the blue dots lie in x (1) or y (2), from 0 for the first to 1 for the last.
shares() {
	dots "$blue" | awk -v field="$1" '{ at[NR] = $field } END { for (i = 1; i <= NR; i++) print (at[i] - at[1]) / (at[NR] - at[1]) }' | xargs
}

# runs: as runlist has them, with two solvers, three sizes and two repeats, after a run with neither.
runs() {
	rows 'time run state status duration_s cores_count peak_mib hosts_count host slurm_job covered_pct name n solver loss' '
		print 1798865000, "r0 finished 0 500 1 9 1 a nan 100 ls nan nan nan"
		for (i = 0; i < 12; i++)
			print 1798865001 + i, "r" i + 1, "finished 0", 1 + i, 1, 10 * i, 1, i % 2 ? "a" : "b", 70 + i, 100, "sim", 10 + 10 * int(i / 4), i % 4 < 2 ? "cg" : "gmres", i == 5 ? "diverged" : i / 10' >table
}

test_means_are_joined_in_the_order_of_x() {
	csv n,seconds 5,10 1,2 2,3 2.0,4 2,11 2,nan 3, nan,50
	words -x n table
	near "$(shares 1)" '0 0.25 1' 0 0.002
	near "$(shares 2)" '0 0.5 1' 0 0.002
	is "$(head -n 4 words | xargs)" '1 2 5 0'
	is "$(grep -c 'means of repeats' words)" 1
}

test_a_whisker_runs_from_least_to_greatest() {
	csv n,a_s 1,0 1,10
	tplot -x n -o whole.png table
	where whole.png "$blue" 0 560
	zero=$bottom ten=$top
	csv n,a_s 1,5 1,6 1,10
	tplot -x n -o half.png table
	where half.png "$blue" 0 560
	near "$top $bottom" "$ten $(((zero + ten) / 2))" 0 2
}

test_axes_say_what_is_drawn() {
	csv size_mib,duration_s,speedup,efficiency_pct,gpu_energy_j 1,101,1,100,7 2,102,2,90,8
	words -x 1 table
	is "$(grep '[a-z]' words | grep -v -x 'size (MiB)' | tr '\n' /)" 'duration (s)/speedup/efficiency (%)/gpu energy (J)/'
	is "$(grep -c -x 'size (MiB)' words)" 4
	words -x size_mib -y duration_ms=duration_s -l Wall table
	has words 'Wall (ms)'
	is "$(grep -c -x -e 0 -e 100000 words)" 2
}

test_a_name_comes_before_a_number() {
	csv n,1,a_s 1,70,3 2,80,4
	words -x 1 -y a_s table
	is "$(head -n 2 words | xargs)" '70 80'
}

test_a_geometric_series_is_logarithmic() {
	csv n,a_s 1,1 2,1 4,1 8,1 32,1
	words -x n table
	near "$(shares 1)" '0 0.2 0.4 0.6 1' 0 0.002
	has words 'n, log scale'
	for values in '1 2 4' '1 2 3 4' '100 101 102 103' '0 1 2 4 8'; do
		rows 'n a_s' "for (i = split(\"$values\", n); i; i--) print n[i], 1" >table
		words -x n table
		lacks words 'log scale'
	done
}

test_many_values_get_round_ticks() {
	rows 'n a_s' 'for (n = 3; n < 80; n += 3) print n, 1' >table
	words -x n table
	is "$(head -n 9 words | xargs)" '0 10 20 30 40 50 60 70 80'
}

test_words_are_categories_with_no_line() {
	csv solver,a_s '<b>&,1' cg,2 7,3
	words -x solver table
	is "$(head -n 3 words | xargs)" '&lt;b&gt;&amp; cg 7'
	near "$(shares 1)" '0 0.5 1' 0 0.002
	tplot -x solver -o words.png table
	where words.png "$blue" 0 560
	is "$stretches" 3
}

test_a_list_of_runs() {
	runs
	exits 0 tplot --strict -x n -T svg table
	is_empty err
	words -x n table
	is "$(grep '[a-z]' words | grep -v -x n | head -n 5 | tr '\n' /)" 'duration (s)/peak (MiB)/loss/solver cg/solver gmres/'
	has words 'The repeats differ in: host.'
	is "$(dots "$blue" | wc -l) $(dots "$orange" | wc -l)" '9 9'
}

test_keys_and_filters_may_be_any_column() {
	runs
	words -x solver -k n -w 'n!=20' -y duration_s table
	is "$(grep '^n ' words | tr '\n' /)" 'n 10/n 30/'
	words -x n -k host -w solver=cg -y loss table
	is "$(grep -e '^host ' -e solver -e repeats words | tr '\n' /)" 'host b/host a/'
}

test_sources_and_files_have_lines_of_their_own() {
	csv n,source,duration_s,name 1,old,1,x 2,new,2,x
	words -x n table
	is "$(tail -n 2 words | xargs)" 'old new'
	csv n,a_s 1,1 2,2
	printf 'a_s;n\r\n0,5;1\r\n1,5;2\r\n' >other
	words -x 1 table other
	is "$(tail -n 2 words | xargs)" 'table other'
}

test_too_many_words_for_lines_are_named() {
	rows 'n seed a_s' 'for (i = 0; i < 40; i++) print i % 2, "s" int(i / 2), i' >table
	words -x n table
	has words 'The repeats differ in: seed.'
	refuses '20 lines are more than the limit of 16' tplot -x n -k seed -o x.png table
}

test_an_ideal_is_dashed_in_the_panel_of_its_column() {
	csv ranks,ideal_speedup,speedup,a_s 1,1,1,9 2,2,1.5,6 3,3,1.8,5
	words -x ranks table
	is "$(grep '[a-z]' words | grep -v -x ranks | tr '\n' /)" 'speedup/ideal/a (s)/'
	words -x ranks -y speedup table
	is "$(grep -c -x -e ideal -e 3.0 words)" 2
	between 50 "$(grep "#$ideal_grey" words.svg | tr -c -d M | wc -c)" 150
}

test_which_columns_get_panels_unasked() {
	csv n,time 1,3 2,4
	words -x n table
	is "$(grep -c -x time words)" 1
	csv n,a,b,c,d,e,f,g,h,i,j 1,0,1,1,1,1,1,1,1,1,1 2,0,2,2,2,2,2,2,2,2,2
	exits 0 tplot -x n -T svg table
	has err 'choose with -y for j'
	is "$(words_of out | grep -x '[a-j]' | xargs)" 'b c d e f g h i'
}

test_each_format() {
	csv n,größe 1,1 2,2
	exits 0 tplot -x n -T ps <table
	has out '%!PS'
	exits 0 tplot -x n -T html <table
	has out 'gr&#246;&#223;e'
	has out 'width: 100%'
	lacks out '<?xml'
	exits 2 tplot -x n -T term table
	has err 'cannot draw in a terminal'
}

test_misuse_and_bad_input() {
	csv n,a_s 1,1 2,soon
	for option in --marks=table --from=1s --follow --align --top=2 --clock; do
		exits 2 tplot -x n "$option" -o x.png table
		has err "${option%=*} does not go with -x"
	done
	refuses "has no column '3'; it has n a_s" tplot -x 3 -o x.png table
	refuses "has no column 'm'" tplot -x n -k m -o x.png table
	refuses "no column of values 'b'" tplot -x n -y b -o x.png table
	refuses 'a_s is not a number' tplot -x n --strict -o x.png table
	refuses 'is too small' tplot -x n -s 200x150 -t Title -o x.png table
	refuses 'nothing to draw' tplot -x n -w n=7 -o x.png table
	csv 1,2 3,4
	refuses 'is no table' tplot -x 1 -o x.png table
	csv n,a,a 1,2,3
	refuses "two columns named 'a'" tplot -x n -o x.png table
	[ ! -e x.png ] || fail 'a picture is left behind'
}

test_bars_say_when_they_add_up_repeats() {
	csv n,duration_s 6,1 6,2 8,5
	words table
	has words 'repeated rows are added up'
	csv n,duration_s 6,1 8,5
	words table
	lacks words 'added up'
}
