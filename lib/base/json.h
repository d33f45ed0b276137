/* JSON: a streaming parser, and strings for those who write it as they go. */
#pragma once

#include <yajl/yajl_parse.h>

#include "base/output.h"

/* Returns one that takes any number of documents in a row. yajl_free ends it. */
yajl_handle json_open(const yajl_callbacks *callbacks, void *context);

/* Writes any text as a string of JSON, cleaned as by utf8_clean. */
void json_write_string(struct output *output, const char *text);
