# stamped output to the marks of its epochs and steps
function end_phase(time) { if (phase != "") printf "%s\tphase\t%.6f\t%s\n", began, time - began, phase }
/step [0-9]+ done/ { if (!from) from = before; printf "%s\tstep\t%.6f\tstep done\n", from, $1 - from; from = $1 }
match($0, /Starting epoch [0-9]+/) { end_phase($1); phase = substr($0, RSTART + 9, RLENGTH - 9); began = $1; from = "" }
{ before = $1 }
END { end_phase(before) }
