#include "base/secrets.h"

#include "base/memory.h"
#include "base/pattern.h"

constexpr int SHORTEST_SOUGHT = 6;

/* A name that announces a secret. Its last word decides, so --token-file and --max-tokens are none;
 * nor are the tokens of language models, or keys that are not said to be secret. */
/* clang-format off */
#define NAME \
    "(?<![\\w.-])(?!-*(?:no|use|ask|max|min|num)[-_])" \
    "(?![\\w.-]{0,80}?(?<![a-z])(?:bos|eos|pad|unk|cls|sep|per|mask|stop)[-_]token(?![\\w.-]))" \
    "[\\w.-]{0,80}?(?:" \
        "pass(?:word|wd|phrase)|secret(?:[-_]key[-_]base)?|credentials?|authorization|token|" \
        "(?:api|access|account|app|auth|client|encryption|hf|licen[cs]e|master|openai|private|" \
            "secret|service|signing|wandb)[-_.]?keys?|" \
        "\\w[-_](?:pass|pwd)|--(?:auth|pass)|(?-i:[A-Z]_KEY)" \
    ")(?:[-_]value)?"
/* clang-format on */

/* A word of shell, up to the first blank or operator outside quotes. In a word that is quoted as a
 * whole, the next quote ends it. */
#define VALUE "(?:'([^']+)'|\"((?:\\\\.|[^\"\\\\])+)\"|((?:\\\\[^'\"]|[^\\s'\";&|<>()\\\\])+))"

/* Skips the '\' that stands before an opening quote in a line that was quoted once more. */
#define REQUOTED "(?:'\\\\'(?='))?"

/* The password of a URL, or a token that stands in the place of its user. */
#define URL "://(?:[^/\\s:@]*:([^/\\s]+)|([\\w-]{20,}))@"

enum form { FORM_OPTION, FORM_ASSIGNMENT, FORM_IN_LINE, FORMS };

/* In a pattern with groups, the secret is in whichever group has matched. */
static const char *const forms[FORMS] = {
    [FORM_OPTION] = "(?i)^(?=-)" NAME "$",
    [FORM_ASSIGNMENT] = "(?is)^(?:-[\\w-]+=)?" NAME "=(.+)",
    [FORM_IN_LINE] = "(?i)(?:" NAME "(?:=|[\"']?:\\s*(?:(?:bearer|basic|token)\\s+)?)|"
                     "(?=-)" NAME "\\s+(?!--))" REQUOTED VALUE "|" URL,
};

static struct pattern *pattern_of(enum form form)
{
    static struct pattern *compiled[FORMS];

    if (!compiled[form])
        compiled[form] = pattern_compile("the pattern of secrets", forms[form]);
    return compiled[form];
}

static struct text value_in(const struct pattern *pattern)
{
    struct text value = pattern_capture(pattern, 1);

    for (unsigned group = 2; group <= pattern_captures(pattern) && !value.length; group++)
        value = pattern_capture(pattern, group);
    return value;
}

static void add_value(struct secrets *secrets, struct text value)
{
    AUTO_FREE char *padded = text_copy(value); /* as names_number needs it */

    if (value.length >= SHORTEST_SOUGHT)
        names_number(&secrets->values, text_of(padded));
}

/* Notes a secret, to be masked wherever it comes again. A program that prints it may escape its
 * quotes, so the parts between them are noted too. */
static void remember(struct secrets *secrets, struct text value)
{
    const char *start = value.at;

    if (!secrets)
        return;
    add_value(secrets, value);
    for (const char *at = value.at; at <= text_end(value); at++) {
        if (at == text_end(value) || strchr("\\'\"$`", *at)) {
            add_value(secrets, text_between(start, at));
            start = at + 1;
        }
    }
}

void secrets_write_masked(const struct secrets *secrets, struct output *output, struct text text)
{
    size_t length;

    for (const char *at; secrets && (at = secrets_find(secrets, text, &length));) {
        output_text(output, text_between(text.at, at));
        output_text(output, text_of(SECRET_MASK));
        text = text_between(at + length, text_end(text));
    }
    output_text(output, text);
}

char *secrets_mask_line(struct secrets *secrets, const char *line)
{
    struct pattern *pattern = pattern_of(FORM_IN_LINE);
    struct text rest = text_of(line);
    struct output output;

    output_open(&output, OUTPUT_KEPT);
    while (pattern_match(pattern, rest)) {
        struct text value = value_in(pattern);
        /* "$TOKEN" only says where the secret is. */
        bool is_variable = *value.at == '$' && value.at[-1] != '\'' &&
                           strchr("{(_ABCDEFGHIJKLMNOPQRSTUVWXYZ", value.at[1]);

        if (!is_variable)
            remember(secrets, value);
        secrets_write_masked(secrets, &output, text_between(rest.at, value.at));
        output_text(&output, is_variable ? value : text_of(SECRET_MASK));
        rest = text_between(text_end(value), text_end(rest));
    }
    secrets_write_masked(secrets, &output, rest);
    char *masked = text_copy(output_held(&output));

    output_close(&output);
    return masked;
}

/* Whether an option is like -c or -lc. The word after that is a script, in which "X_SECRET=a
 * ./tool" must not be masked as one value. */
static bool takes_script(const char *word)
{
    return word[0] == '-' && word[1] != '-' && text_ends(text_of(word), "c");
}

static char *mask_word(struct secrets *secrets, const char *before, const char *word)
{
    struct text value = text_of(word);

    if (!takes_script(before) && pattern_match(pattern_of(FORM_ASSIGNMENT), value))
        value = value_in(pattern_of(FORM_ASSIGNMENT));
    else if (text_starts(value, "--") || !pattern_match(pattern_of(FORM_OPTION), text_of(before)))
        return secrets_mask_line(secrets, word);
    remember(secrets, value);
    return memory_format("%.*s" SECRET_MASK, (int)(value.at - word), word);
}

char **secrets_mask_words(struct secrets *secrets, char *const *words)
{
    char **masked = NULL;
    size_t count = 0;

    for (char *const *word = words; *word; word++)
        *APPEND(masked, count) = mask_word(secrets, word > words ? word[-1] : "", *word);
    /* A second pass masks the secrets that stand bare in a word before the one that names them. */
    for (size_t i = 0; i < count && secrets->values.count; i++) {
        AUTO_FREE char *first = masked[i];

        masked[i] = secrets_mask_line(secrets, first);
    }
    *APPEND(masked, count) = NULL;
    return masked;
}

const char *secrets_find(const struct secrets *secrets, struct text text, size_t *length)
{
    const char *first = NULL;

    for (size_t i = 0; i < secrets->values.count; i++) {
        struct text value = secrets->values.texts[i];
        const char *at = memmem(text.at, text.length, value.at, value.length);

        if (at && (!first || at < first || (at == first && value.length > *length))) {
            first = at;
            *length = value.length;
        }
    }
    return first;
}

size_t secrets_begun(const struct secrets *secrets, struct text text)
{
    size_t longest = 0;

    for (size_t i = 0; i < secrets->values.count; i++) {
        struct text value = secrets->values.texts[i];

        for (size_t length = longest + 1; length < value.length && length <= text.length; length++)
            if (memcmp(text_end(text) - length, value.at, length) == 0)
                longest = length;
    }
    return longest;
}
