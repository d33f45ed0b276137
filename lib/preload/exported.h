/* Only symbols marked EXPORTED are visible to the program. */
#pragma once

#include <dlfcn.h>

#define EXPORTED __attribute__((visibility("default")))

/* Sets a pointer to the function of that name which a later library has, or to NULL. */
#define FIND_NEXT(pointer, name) (*(void **)&(pointer) = dlsym(RTLD_NEXT, name))
