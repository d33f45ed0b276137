# sys_mem to used and total MiB; the time stays text
{ used = $4 - $7 - $10 - $13 + $16 - $19; printf "%s %s\t%.1f\t%.1f\n", $1, $2, used / 1024, $4 / 1024 }
