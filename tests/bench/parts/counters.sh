# shellcheck shell=sh disable=SC2154 # ../run sets the variables
# The filters that compute, against scripts that give the same values.

# against LABEL FILE 'OURS' SCRIPT COLUMNS: in those columns, the two may differ in rounding only.
against() {
	eval "$3 $2" 2>/dev/null | tail -n +2 | cut -f "$5" >ours.tsv
	mawk -f "$peers/$4" "$2" | cut -f "$5" | paste ours.tsv - | mawk -F '\t' '{
		for (i = 1; i <= NF / 2; i++) {
			ours = $i; theirs = $(i + NF / 2)
			if (NF % 2 || (ours "" != theirs "" && !(ours theirs ~ /^[0-9.]+$/ && (ours - theirs) ^ 2 <= (0.011 + ours / 1e9) ^ 2)))
				exit 1
		}
	}' || { echo "different results: $3" >&2 && exit 1; }
	compare "$1 / mawk" "$2" "$3 $2" "mawk -f '$peers/$4' $2"
}

input mpstat mpstat 43200 64
against 'mpstat2parsed --summary' mpstat 'mpstat2parsed --summary' cpu-summary.awk 2-
input output output 400000 4
against log2marks output "log2marks -p 'Starting (epoch [0-9]+)' -s 'step [0-9]+ done'" marks.awk 1-
input io io 43200 16
against 'io2series, 32 devices' io io2series io.awk 2-
input interrupts interrupts 2400 64
against 'irq2series, 64 cores' interrupts irq2series interrupts.awk 2-4
input perf perf 21600 16
against 'perf2series, 16 cores' perf perf2series perf.awk 2-
