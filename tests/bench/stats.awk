# nvidia-smi stats to Unix time, GPU and value
BEGIN { FS = ", " }
{ print substr($3, 1, 10) "." substr($3, 11) "\t" $1 "\t" $4 }
