#include "record/output/telling.h"

#include "base/wording.h"

constexpr int MOST_LINES = 32;
constexpr int MOST_AT_ONCE = 16;

/* Lines of one wording are telling as long as samples are to spare; the rest is kept for others. */
constexpr int KEPT_FOR_NEW = 8;

bool telling_check(struct telling *telling, struct text bytes, int64_t time, int64_t interval)
{
    int64_t ahead = (telling->paid_until - time) / interval;
    int64_t pause =
        ahead < MOST_AT_ONCE - KEPT_FOR_NEW ? interval * 4 / 5 : MOST_AT_ONCE * interval;
    bool is_telling = false;
    struct text line;

    for (int i = 0; i < MOST_LINES && text_split(&bytes, '\n', &line) && (line.length || bytes.at);
         i++) {
        uint32_t wording = wording_of(line), slot = wording >> (32 - TELLING_BITS);

        is_telling |=
            telling->seen[slot].wording != wording || time - telling->seen[slot].time > pause;
        telling->seen[slot].wording = wording;
        telling->seen[slot].time = time;
    }
    /* Pieces that come together share a sample. */
    if (!is_telling || ahead >= MOST_AT_ONCE || time - telling->last < interval / 25)
        return false;
    telling->paid_until = (telling->paid_until > time ? telling->paid_until : time) + interval;
    telling->last = time;
    return true;
}
