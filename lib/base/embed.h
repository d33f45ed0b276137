/* Files that are built into the program. */
#pragma once

#include "base/text.h"

/* At file scope, defines `static struct text name(void)`, which gives a file's bytes, with a NUL
 * after them. `name` must be the only one of the program, and `path` counts from the top of the
 * source. The compiler does not list the file as a dependency, so the Makefile must.
 *
 * The labels are global because link-time optimization may put them and the function apart. */
#define EMBED(name, path)                                                                          \
    __asm__(".pushsection .rodata\n"                                                               \
            ".globl " #name "_start, " #name "_end\n"                                              \
            ".hidden " #name "_start, " #name "_end\n" #name "_start: .incbin \"" path             \
            "\"\n" #name "_end: .byte 0\n"                                                         \
            ".popsection");                                                                        \
    extern const char name##_start[] __attribute__((visibility("hidden")));                        \
    extern const char name##_end[] __attribute__((visibility("hidden")));                          \
    static struct text name(void)                                                                  \
    {                                                                                              \
        return text_between(name##_start, name##_end);                                             \
    }                                                                                              \
    static struct text name(void)
