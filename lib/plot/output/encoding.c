#include "plot/output/encoding.h"

#include <zlib.h>

#include "base/memory.h"
#include "base/message.h"

struct text encoding_deflate(struct text bytes)
{
    uLong size = compressBound(bytes.length);
    char *packed = memory_resize(NULL, size, 1);

    if (compress2((Bytef *)packed, &size, (const Bytef *)bytes.at, bytes.length, Z_BEST_SPEED) !=
        Z_OK)
        report_fatal("out of memory");
    return (struct text){packed, size};
}

void encoding_write_base64(struct output *output, struct text bytes)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

    for (size_t at = 0; at < bytes.length; at += 3) {
        char *to = output_reserve(output, 4);
        uint32_t group = 0;

        for (size_t i = 0; i < 3; i++)
            group = group << 8 | (at + i < bytes.length ? (unsigned char)bytes.at[at + i] : 0);
        for (size_t i = 0; i < 4; i++)
            to[i] = (char)(at + i <= bytes.length ? digits[group >> (18 - 6 * i) & 63] : '=');
        output->at += 4;
    }
}
