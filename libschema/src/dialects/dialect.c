/* Look-ups in the dialects' tables. */
#include "dialects/dialect.h"

#include "util/utf8.h"

static const mcps__dialect *const dialects[] = {
#define MCPS__DIALECT(name) &mcps__##name,
#define MCPS__VARIANT(name)
#include "dialects/list.h"
#undef MCPS__VARIANT
};

static const mcps__dialect *const tables[] = {
#define MCPS__VARIANT MCPS__DIALECT
#include "dialects/list.h"
};

const mcps__dialect *mcps__dialect_at(size_t index)
{
    return index < MCPU_COUNT(dialects) ? dialects[index] : NULL;
}

const mcps__dialect *mcps__table_at(size_t index)
{
    return index < MCPU_COUNT(tables) ? tables[index] : NULL;
}

const mcps__dialect *mcps__default_dialect(mcps__syntax syntax)
{
    const mcps__dialect *dialect;

    for (size_t i = 0; (dialect = mcps__dialect_at(i)) != NULL; i++)
        if (dialect->is_default &&
            (mcps__is_yaml_syntax(syntax) ? mcps__is_yaml(dialect) : dialect->syntax == syntax))
            return dialect;
    return &mcps__generic;
}

const char *mcps_dialect_name(size_t index)
{
    const mcps__dialect *dialect = mcps__dialect_at(index);

    return dialect ? dialect->name : NULL;
}

const mcps__dialect *mcps__dialect_named(const char *name)
{
    const mcps__dialect *dialect;

    for (size_t i = 0; name && (dialect = mcps__table_at(i)) != NULL; i++)
        if (strcmp(name, dialect->name) == 0)
            return dialect;
    return NULL;
}

static bool is_written_for(const mcps__key *key, mcps_field field)
{
    return key->field == field && !(key->flags & MCPS__KEY_ALIAS);
}

const mcps__key *mcps__key_for(const mcps__dialect *dialect, mcps_field field,
                               const mcps__key **section)
{
    if (section)
        *section = NULL;
    for (const mcps__key *key = dialect->keys; field && key->name; key++) {
        if (is_written_for(key, field))
            return key;
        for (const mcps__key *inner = key->children; inner && inner->name; inner++) {
            if (!is_written_for(inner, field) || (key->flags & MCPS__KEY_ALIAS))
                continue;
            if (section)
                *section = key;
            return inner;
        }
    }
    return NULL;
}

const mcps__key *mcps__key_for_http(const mcps__dialect *dialect)
{
    if (dialect->untyped_url != MCPS__UNTYPED_SSE || dialect->transport_words[MCPS_TRANSPORT_HTTP])
        return NULL;
    for (const mcps__key *key = dialect->keys; key->name; key++)
        if (key->field == MCPS_FIELD_URL && (key->flags & MCPS__KEY_WINS))
            return key;
    return NULL;
}

mcps_str mcps__transport_word(const mcps__dialect *dialect, mcps_transport transport)
{
    mcps_str words = mcps_cstr(dialect->transport_words[transport]);

    return mcpu_slice(words, 0, mcpu_find_any(words, " "));
}

bool mcps__transport_named(const mcps__dialect *dialect, mcps_str word, mcps_transport *out)
{
    for (size_t i = 0; i < MCPU_COUNT(dialect->transport_words); i++) {
        if (dialect->transport_words[i] && mcpu_in(word, dialect->transport_words[i])) {
            *out = (mcps_transport)i;
            return true;
        }
    }
    return false;
}

bool mcps__expands_in(const mcps__dialect *dialect, mcps_field field)
{
    const mcps__variable_syntax *syntax = &dialect->variables;

    return syntax->forms && (!syntax->fields || (syntax->fields & MCPS__FIELD_BIT(field)));
}

bool mcps__takes_name(const mcps__dialect *dialect, mcps_str name)
{
    return !dialect->name_marks || mcpu_span_alnum(name, dialect->name_marks) == name.size;
}

const mcps__key *mcps__key_named(const mcps__key *keys, mcps_str name)
{
    for (; keys && keys->name; keys++)
        if (keys->name[0] == mcpu_byte(name, 0) && mcpu_is(name, keys->name))
            return keys;
    return NULL;
}

bool mcps__read_boolish(const mcps_value *value, bool *out)
{
    mcps_str text = mcpu_trim(mcps_text(value));

    *out = mcpu_in_nocase(text, "true 1 yes on");
    return (mcps__is_kind(value, MCPS_BOOLEAN) || mcps__is_string(value)) &&
           (*out || mcpu_in_nocase(text, "false 0 no off"));
}

uint64_t mcps__fields_named(mcps_str name)
{
    const mcps__dialect *dialect;
    uint64_t fields = 0;

    for (size_t i = 0; (dialect = mcps__table_at(i)) != NULL; i++) {
        const mcps__key *key = mcps__key_named(dialect->keys, name);

        fields |= key ? MCPS__FIELD_BIT(key->field) : 0;
    }
    return fields;
}
