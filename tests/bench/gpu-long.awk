# gpu_long to tab-separated columns; the time stays text
BEGIN { FS = ", " }
{ print $1 "\t" $2 "\t" $3 "\t" $4 "\t" $5 }
