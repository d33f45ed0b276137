#include "marks/mark_names.h"

#include "base/number.h"

static bool is_in_word(char c)
{
    return is_letter(c) || c & 0x80;
}

static void add_word(struct mark_name *name, struct text word)
{
    size_t at = name->length + (name->length > 0);

    /* A cut must not fall within a character of UTF-8. */
    if (at + word.length > MARK_LONGEST_NAME)
        for (word.length = at < MARK_LONGEST_NAME ? MARK_LONGEST_NAME - at : 0;
             word.length && (word.at[word.length] & 0xc0) == 0x80;)
            word.length--;
    if (!word.length)
        return;
    name->text[name->length] = ' ';
    memcpy(name->text + at, word.at, word.length);
    name->length = at + word.length;
}

/* Drops numbers, and the punctuation that they leave at the word's ends: "loss=0.3," is "loss". A
 * single digit between letters, as in conv2d, is kept. */
static void add_word_without_numbers(struct mark_name *name, struct text word)
{
    char kept[MARK_LONGEST_NAME + 1];
    size_t length = 0, through_letter = 0;
    bool has_number = false;
    struct cell number;

    for (struct text rest = word; rest.length && length < sizeof kept;) {
        bool is_spelling = !has_number && length && is_letter(rest.at[-1]) && rest.length > 1 &&
                           is_letter(rest.at[1]);

        if (is_digit(*rest.at) && !is_spelling) {
            has_number = true;
            length = through_letter ? length : 0;
            if (!cell_take(word.at, &rest, &number))
                rest = text_after(rest, 1);
            continue;
        }
        if (is_in_word(*rest.at) || through_letter || !has_number)
            kept[length++] = *rest.at;
        if (is_in_word(*rest.at))
            through_letter = length;
        rest = text_after(rest, 1);
    }
    add_word(name, (struct text){kept, has_number ? through_letter : length});
}

static void add_words(struct mark_name *name, struct text text, bool of_step)
{
    for (struct text word; (word = text_word(&text)).length;)
        (of_step ? add_word_without_numbers : add_word)(name, word);
}

void mark_name_set_text(struct mark_name *name, struct text text)
{
    name->length = 0;
    add_words(name, text, false);
}

unsigned mark_counting_group(const struct pattern *pattern)
{
    for (unsigned group = 1; group <= pattern_captures(pattern); group++) {
        const char *name = pattern_group_name(pattern, group);

        if (name && text_ends(text_of(name), "_count"))
            return group;
    }
    return 0;
}

void mark_name_set(struct mark_name *name, const struct pattern *pattern, bool of_step)
{
    unsigned counting = of_step ? mark_counting_group(pattern) : 0;

    name->length = 0;
    if (counting) {
        const char *group = pattern_group_name(pattern, counting);

        add_word(name, (struct text){group, strlen(group) - strlen("_count")});
    }
    if (name->length)
        return;
    for (unsigned group = 1; group <= pattern_captures(pattern); group++)
        add_words(name, pattern_capture(pattern, group), of_step);
    if (!name->length)
        add_words(name, pattern_capture(pattern, 0), of_step);
    if (!name->length)
        add_word(name, text_of(of_step ? "step" : "phase"));
}
