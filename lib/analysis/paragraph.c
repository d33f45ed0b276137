#include "analysis/paragraph.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/message.h"
#include "base/utf8.h"

enum { WIDTH = 80 };

void paragraph_write(struct output *output, const char *label, const char *format, ...)
{
    char text[4096], *rest;

    FORMAT_INTO(text, format);
    AUTO_FREE char *clean = utf8_clean(text);
    size_t indent = utf8_length(label), column = indent;

    output_text(output, text_of(label));
    for (char *word = strtok_r(clean, " ", &rest); word; word = strtok_r(NULL, " ", &rest)) {
        if (column > indent && column + 1 + utf8_length(word) > WIDTH)
            output_format(output, "\n%*s", (int)(column = indent), "");
        output_format(output, "%s%s", column > indent ? " " : "", word);
        column += (column > indent) + utf8_length(word);
    }
    output_text(output, text_of("\n"));
}
