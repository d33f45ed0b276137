# stamped output to the marks of its epochs and steps, where other lines come between the two
function end_phase(time) {
	if (phase != "")
		printf "%s\tphase\t%.6f\t%s\n", began, (stepped ? stepped : time) - began, phase
}
/step [0-9]+ done/ {
	if (!stepped) { end_phase(before); phase = "step done"; began = stepped = before }
	printf "%s\tstep\t%.6f\tstep done\n", stepped, $1 - stepped
	stepped = $1
}
match($0, /Starting epoch [0-9]+/) { end_phase($1); phase = substr($0, RSTART + 9, RLENGTH - 9); began = $1; stepped = 0 }
{ before = $1 }
END { end_phase(before) }
