# stamped output to the marks of its epochs and steps; an epoch's first line of a step ends none
function end_phase(time) {
	if (phase != "")
		printf "%s\tphase\t%.6f\t%s\n", began, time - began, phase
}
/step [0-9]+ done/ {
	if (stepped)
		printf "%s\tstep\t%.6f\tstep done\n", stepped, $1 - stepped
	stepped = $1
}
match($0, /Starting epoch [0-9]+/) { end_phase($1); phase = substr($0, RSTART + 9, RLENGTH - 9); began = $1; stepped = 0 }
{ last = $1 }
END { end_phase(last) }
