/* A streaming parser of JSON. */
#pragma once

#include <yajl/yajl_parse.h>

/* Returns one that takes any number of documents in a row. yajl_free ends it. */
yajl_handle json_open(const yajl_callbacks *callbacks, void *context);
