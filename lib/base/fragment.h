/* What the one who writes a picture as HTML and the one who puts it on a page agree on. */
#pragma once

/* After this line come a fragment's style and scripts, which a page needs only once. */
constexpr char FRAGMENT_ASSETS[] = "<!-- The same for every picture: -->\n";
