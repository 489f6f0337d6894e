/* Credentials written into the file. Only the text as written is looked at. */
#include "rules/rules.h"

#include "url.h"

enum { LITERAL_SECRET };

enum { SHORTEST_KEY = 8, SHORTEST_PASSWORD = 4 };

static const mcpl_rule rules[] = {
    [LITERAL_SECRET] =
        {"literal-secret", MCPL_WARNING, "a credential is written into the file",
         "Found by the name of a variable, header, option or query parameter, by a password in "
         "a URL, or by a vendor's token prefix. Paths and names of things are left alone, and a "
         "placeholder such as `<your-token>` is a note. Once committed, a secret stays in the "
         "history, so replace it as well.",
         MCPL_STDIO "env:\n      API_TOKEN: fake0123456789abcdef\n",
         MCPL_STDIO "env:\n      API_TOKEN: ${API_TOKEN}\n"},
};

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

static mcps_str take_last_noun(mcps_str *name)
{
    mcps_str word = take_last_word(name);

    return mcps__span(word, "0123456789") == word.size ? take_last_word(name) : word;
}

static bool is_secret_name(mcps_str name)
{
    mcps_str last = take_last_noun(&name);
    mcps_str qualifier = take_last_word(&name);

    return mcps__in_nocase(last, SECRET_WORDS " key") &&
           !mcps__in_nocase(qualifier, HARMLESS_QUALIFIERS);
}

static bool is_path(mcps_str text)
{
    size_t dot = mcps__find_last(text, ".");

    return mcps__starts(text, "/") || mcps__starts(text, "~/") || mcps__starts(text, "./") ||
           mcps__starts(text, "../") || mcps__starts(mcps__from(text, 1), ":\\") ||
           mcps__starts(mcps__from(text, 1), ":/") ||
           (dot != MCPS__NOT_FOUND &&
            mcps__in_nocase(mcps__from(text, dot), ".json .pem .key .txt .p12 .yaml .yml"));
}

static bool has_variable(mcps_str text)
{
    return mcps__has(text, "${") || mcps__has(text, "{env:") || mcps__has(text, "{{") ||
           mcps__starts(text, "$") || (mcps__starts(text, "%") && mcps__ends_nocase(text, "%"));
}

static bool is_placeholder(mcps_str text)
{
    return mcps__starts(text, "<") || mcps__starts_nocase(text, "your") ||
           mcps__ends_nocase(text, "here") || mcps__ends_nocase(text, "...") ||
           mcps__span(text, "xX*.-_") == text.size || mcps__starts_nocase(text, "changeme") ||
           mcps__starts_nocase(text, "replace") ||
           mcps__in_nocase(text, "placeholder redacted dummy unused not-needed todo");
}

static mcps_str without_scheme(mcps_str value)
{
    mcps_str scheme = mcps__slice(value, 0, mcps__find_any(value, " "));

    return mcps__in_nocase(scheme, "bearer basic token apikey bot")
               ? mcps__trim(mcps__from(value, scheme.size))
               : value;
}

/* Returns the credential that a value under this name is, or an empty slice. */
static mcps_str credential_under(mcps_str name, mcps_str value)
{
    mcps_str whole = mcps__trim(value);
    mcps_str rest = name;
    mcps_str noun = take_last_noun(&rest);
    bool is_password = mcps__in_nocase(noun, PASSWORD_WORDS);
    mcps_str none = {"", 0};

    value = without_scheme(whole);
    if (!is_secret_name(name) || has_variable(value) || is_path(value) || mcps__has(value, "://") ||
        mcps__in_nocase(value, "true false none null required optional enabled disabled") ||
        (value.size == whole.size && value.size < (is_password ? SHORTEST_PASSWORD : SHORTEST_KEY)))
        return none;
    /* Under the vaguer names, a plain word is a mode or the name of something. */
    bool is_vague = mcps__in_nocase(noun, "auth credential credentials") ||
                    (mcps__is_nocase(noun, "key") &&
                     !mcps__in_nocase(take_last_word(&rest), "api secret access private"));
    return is_vague && value.size == whole.size && !mcps__has_any(value, "0123456789") ? none
                                                                                       : value;
}

static mcps_str credential_in_url(mcps_str text)
{
    mcpl_url url = mcpl_split_url(text);
    mcps_str query = mcps__from(url.rest, mcps__find_any(url.rest, "?"));

    if (url.password.size && !has_variable(url.password) && !mcps__has(url.user, "${"))
        return url.password;
    for (mcps_str pair; mcps__next_word(&query, "?&#", &pair);) {
        mcps_str name = mcps__slice(pair, 0, mcps__find_any(pair, "="));
        mcps_str found = credential_under(name, mcps__from(pair, name.size + 1));

        if (found.size)
            return found;
    }
    return mcps_cstr("");
}

/* `--token=VALUE`, `NAME=VALUE`, `Authorization: VALUE`, or the value after `--token`. */
static mcps_str credential_in_argument(const mcpl_setting *item, mcps_str text)
{
    mcps_str previous = mcps_text(mcps_at(item->parent->written, item->index - 1));
    mcps_str name = mcps__slice(text, 0, mcps__span_alnum(text, "_-"));

    if (mcps__starts(previous, "--") && mcps__span_alnum(previous, "_-") == previous.size &&
        !mcps__starts(text, "-") && credential_under(previous, text).size)
        return credential_under(previous, text);
    if (!mcps__is_any(mcps__byte(text, name.size), "=:"))
        return mcps_cstr("");

    mcps_str value = mcps__from(text, name.size + 1);
    mcps_str found = credential_under(name, value);
    return found.size ? found : credential_in_url(value);
}

static mcps_str credential_of(const mcpl_setting *setting, mcps_str text)
{
    const mcps__key *key = mcpl_governing_key(setting);
    mcps_field field = mcpl_field_of(setting);
    mcps_str found = credential_in_url(mcps__trim(text));
    bool is_passphrase = field == MCPS_FIELD_CLIENT_CERT && !setting->key && setting->index == 2;

    if (found.size)
        return found;
    if (is_passphrase || (key && (key->flags & MCPS__KEY_SECRET)))
        return has_variable(text) ? found : text;
    if (field == MCPS_FIELD_AUTH)
        return without_scheme(text).size < text.size ? credential_under(mcps_cstr("token"), text)
                                                     : found;
    if (!setting->key)
        return field == MCPS_FIELD_ARGS || field == MCPS_FIELD_ENV || field == MCPS_FIELD_HEADERS
                   ? credential_in_argument(setting, text)
                   : found;
    if (mcps__starts_nocase(text, "Bearer ") && field == MCPS_FIELD_HEADERS)
        return credential_under(mcps_cstr("token"), text);
    return setting->spec ? found : credential_under(mcps_text(setting->key), text);
}

static void check_any(mcpl_run *run, const mcpl_setting *setting)
{
    mcps_str text = mcps_text(setting->written);

    if (!mcps__is_string(setting->written))
        return;

    bool is_token = mcpl_holds_token(run, text);
    mcps_str credential = is_token ? text : credential_of(setting, text);
    if (credential.size == 0)
        return;
    if (!is_token && is_placeholder(credential)) {
        mcpl_report_on(run, &rules[LITERAL_SECRET], setting,
                       "holds what looks like a placeholder for a secret; %s sends it as it is",
                       run->client);
        mcpl_demote(run, MCPL_NOTE);
    } else {
        mcpl_report_on(run, &rules[LITERAL_SECRET], setting,
                       "holds a literal secret; %s uses it, and so can anyone who reads this file",
                       run->client);
    }
    bool is_variable = setting->key && !setting->spec && mcpl_field_of(setting) == MCPS_FIELD_ENV &&
                       mcps__span_alnum(mcps_text(setting->key), "_") == setting->key->size;
    mcpl_hint(run,
              "write `${%s}` in its place, and set that variable in a `.env` that is not committed",
              is_variable ? mcpl_show(run, mcps_text(setting->key)) : "VAR");
}

const mcpl_family mcpl_secret_rules = {rules, MCPS__COUNT(rules), .check_any = check_any};
