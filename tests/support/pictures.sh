# shellcheck shell=sh disable=SC2034 # the tests use the variables
# What the tests of tplot share: words are read from SVG, and where things lie from the pixels of PNG.

blue=0072b2 yellow=fde725

# words_of SVG: its texts, a line each.
words_of() {
	sed -n 's/^<text[^>]*>\(.*\)<\/text>$/\1/p' "$1" | grep '' || fail "$1 has no words"
}

# words ARGUMENT...: leaves the texts of a picture in "words".
words() {
	tplot -T svg "$@" >words.svg || fail "tplot $* exits with $?"
	words_of words.svg >words
}

# rows HEADER AWK_STATEMENTS: a series, with blanks for tabs.
rows() {
	{
		echo "$1"
		awk "BEGIN { $2 }" || fail "awk cannot run: $2"
	} | tr ' ' '\t'
}

# where FILE COLOUR [TOP BOTTOM]: sets the extent of a colour, and how many stretches it has.
where() {
	found_at=$(find_colour "$@") || fail "no such colour: $*"
	read -r left top right bottom stretches <<-EOF
		$found_at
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

# browse PAGE SCREEN SCRIPT: see browser.mjs. What the script reads is left in "said".
browse() {
	needs chromium node
	node "$SUPPORT/browser.mjs" "$@" >said 2>browser.log || fail "the browser: $(head -c 2000 browser.log)"
}

# page_of FRAGMENT...: makes page.html, in an encoding that is not ours.
page_of() {
	echo '<!doctype html><meta charset=windows-1252><meta name=viewport content="width=device-width">' | cat - "$@" >page.html
}
