#include "credential.h"

#include "base/unicode.h"
#include "url.h"

enum { SHORTEST_KEY = 8, SHORTEST_PASSWORD = 4, SHORTEST_UNNAMED = 16, LONGEST_NAME = 200 };

#define PASSWORD_WORDS "password passwd passphrase pass pwd pgpassword"
#define SECRET_WORDS                                                                               \
    PASSWORD_WORDS " token secret apikey authtoken accesstoken secretkey credential credentials "  \
                   "pat auth authorization cookie bearer jwt"

/* What a `key` or a `token` is when it is not a credential. */
#define HARMLESS_QUALIFIERS                                                                        \
    "public pub publishable primary foreign partition sort cache project space issue team board "  \
    "routing object row idempotency index group hash lookup page next max stop pad eos bos use "   \
    "enable disable no skip require"

/* Takes the last word off a name in snake, kebab or camel case. */
static mcps_str take_last_word(mcps_str *name)
{
    size_t end = name->size;

    while (end > 0 && !mcps__is_alnum(name->data[end - 1]))
        end--;

    size_t start = end;
    while (start > 0 && mcps__is_alnum(name->data[start - 1]) &&
           !(start < end && mcps__is_upper(name->data[start]) &&
             mcps__is_lower(name->data[start - 1])))
        start--;

    mcps_str word = mcps__slice(*name, start, end);
    name->size = start;
    return word;
}

/* Passes over what only says which one it is, as in API_KEY_PROD or TOKEN_2. */
static mcps_str take_last_noun(mcps_str *name)
{
    mcps_str word = take_last_word(name);
    bool is_suffix =
        mcps__span(word, "0123456789") == word.size ||
        mcps__in_nocase(
            word,
            "prod production dev staging test live work personal base value b64 v1 v2 old new");

    return is_suffix ? take_last_word(name) : word;
}

bool mcpl_is_secret_name(mcps_str name)
{
    if (name.size > LONGEST_NAME)
        return false;

    mcps_str last = take_last_noun(&name);
    mcps_str qualifier = take_last_word(&name);

    return mcps__in_nocase(last, SECRET_WORDS " key") &&
           !mcps__in_nocase(qualifier, HARMLESS_QUALIFIERS);
}

static bool is_path(mcps_str text)
{
    size_t dot = mcps__find_last(text, ".");

    return (mcps__starts(text, "/") && !mcps__has_any(text, "+=")) || mcps__has(text, "id_rsa") ||
           mcps__has(text, "id_ed25519") || mcps__starts(text, "~/") || mcps__starts(text, "./") ||
           mcps__starts(text, "../") || mcps__starts(mcps__from(text, 1), ":\\") ||
           mcps__starts(mcps__from(text, 1), ":/") ||
           (dot != MCPS__NOT_FOUND &&
            mcps__in_nocase(mcps__from(text, dot), ".json .pem .key .txt .p12 .yaml .yml"));
}

bool mcpl_has_variable(mcps_str text)
{
    return mcps__has(text, "${") || mcps__has(text, "{env:") || mcps__has(text, "{file:") ||
           mcps__has(text, "{{") ||
           (mcps__starts(text, "$") && !mcps__is_digit(mcps__byte(text, 1))) ||
           (mcps__starts(text, "%") && mcps__ends_nocase(text, "%"));
}

bool mcpl_is_placeholder(mcps_str text)
{
    return mcps__starts(text, "<") || mcps__starts_nocase(text, "your") ||
           mcps__ends_nocase(text, "here") || mcps__ends_nocase(text, "...") ||
           mcps__span(text, "xX*.-_") == text.size || mcps__starts_nocase(text, "changeme") ||
           mcps__starts_nocase(text, "replace") ||
           mcps__in_nocase(text,
                           "placeholder redacted dummy unused not-needed todo sk-no-key-required");
}

mcps_str mcpl_without_scheme(mcps_str value)
{
    mcps_str scheme = mcps__slice(value, 0, mcps__find_any(value, " "));

    return mcps__in_nocase(scheme, "bearer basic token apikey bot")
               ? mcps__trim(mcps__from(value, scheme.size))
               : value;
}

mcps_str mcpl_credential_under(mcps_str name, mcps_str value)
{
    mcps_str whole = mcps__trim(value);
    mcps_str rest = name;
    mcps_str noun = take_last_noun(&rest);
    bool is_password = mcps__in_nocase(noun, PASSWORD_WORDS);
    mcps_str none = {"", 0};

    value = mcpl_without_scheme(whole);
    if (!mcpl_is_secret_name(name) || mcpl_has_variable(value) || is_path(value) ||
        mcps__has(value, "://") ||
        mcps__in_nocase(value, "true false none null required optional enabled disabled") ||
        (value.size == whole.size && value.size < (is_password ? SHORTEST_PASSWORD : SHORTEST_KEY)))
        return none;
    /* Under the vaguer names, a short or plain word is a mode or the name of something. */
    bool is_vague = mcps__in_nocase(noun, "auth credential credentials") ||
                    (mcps__is_nocase(noun, "key") &&
                     !mcps__in_nocase(take_last_word(&rest), "api secret access private"));
    return is_vague && value.size == whole.size &&
                   (!mcps__has_any(value, "0123456789") || value.size < SHORTEST_UNNAMED ||
                    mcps__has(value, "."))
               ? none
               : value;
}

mcps_str mcpl_credential_in_url(mcps_str text)
{
    mcpl_url url = mcpl_split_url(text);
    mcps_str query = mcps__from(url.rest, mcps__find_any(url.rest, "?"));

    if (url.password.size && !mcpl_has_variable(url.password) && !mcps__has(url.password, "}"))
        return url.password;
    if (url.user.size >= SHORTEST_UNNAMED && !url.password.size && !mcpl_has_variable(url.user) &&
        mcps__starts_nocase(url.scheme, "http"))
        return url.user;
    for (mcps_str pair; mcps__next_word(&query, "?&#", &pair);) {
        mcps_str name = mcps__slice(pair, 0, mcps__find_any(pair, "="));
        mcps_str found = mcpl_credential_under(name, mcps__from(pair, name.size + 1));

        if (found.size)
            return found;
    }
    return mcps_cstr("");
}

mcps_str mcpl_credential_within(mcps_str text)
{
    mcps_str previous = {"", 0};

    for (mcps_str word; mcps__next_word(&text, " ;,\"'", &word); previous = word) {
        mcps_str name = mcps__slice(word, 0, mcps__find_any(word, "="));
        mcps_str found = mcpl_credential_under(name, mcps__from(word, name.size + 1));

        if (!found.size && (mcps__is(previous, "Bearer") || mcps__starts(previous, "--")) &&
            !mcps__starts(word, "-"))
            found = mcpl_credential_under(previous, word);
        if (found.size)
            return found;
    }
    return mcps_cstr("");
}
