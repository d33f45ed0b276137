# shellcheck shell=sh disable=SC2034 # the tests use the variables
# What the tests of tplot share: words are read from SVG, and where things lie from the pixels of PNG.

blue=0072b2 yellow=fde725

# words ARGUMENT...: leaves the texts of a picture in "words", a line each.
words() {
	tplot -T svg "$@" | sed -n 's/^<text[^>]*>\(.*\)<\/text>$/\1/p' >words
}

# rows HEADER AWK_STATEMENTS: a series, with blanks for tabs.
rows() {
	{ echo "$1" && awk "BEGIN { $2 }"; } | tr ' ' '\t'
}

# where FILE COLOUR [TOP BOTTOM]: sets the extent of a colour, and how many stretches it has.
where() {
	read -r left top right bottom stretches <<-EOF
		$(find_colour "$@")
	EOF
}

# spans AWK_STATEMENTS: marks, from rows of time, source, duration and name; _ is a blank.
spans() {
	rows 'time source duration_s name' "$1" | sed '2,$s/_/ /g'
}

# level: a series that is 5 W from 0 to 100 s.
level() {
	rows 'time a_w' 'for (t = 0; t <= 100; t++) print t, 5'
}
