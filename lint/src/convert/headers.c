/* Request headers, from every key that gives one. */
#include "convert/converter.h"
#include "util/utf8.h"

#define BEARER "Bearer "

typedef struct headers {
    mcps__trie seen; /* in lower case */
    mcpl_named texts;
    mcpl_named variables;
} headers;

static bool is_first(mcpl_converter *cv, headers *h, mcps_str name)
{
    mcpu_buf folded = mcpu_buf_make(&cv->doc->allocator);

    for (size_t i = 0; i < name.size; i++)
        mcpu_putc(&folded, mcpu_lower(name.data[i]));

    bool first = mcps__trie_get(&h->seen, mcpu_buf_text(&folded)) == MCPU_NOT_FOUND;
    mcps__trie_set(&h->seen, mcpu_buf_text(&folded), 0);
    mcps__doc_absorb(cv->doc, &folded);
    return first;
}

static void add(mcpl_converter *cv, headers *h, mcps_str name, const mcpl_phrase *phrase)
{
    const mcps_value *value;
    const char *why;
    mcps_str variable;

    if (!is_first(cv, h, name))
        mcpl_report_loss(cv, MCPL_WARNING, phrase->setting,
                         "is dropped: the header is given twice");
    else if (mcpl_target(cv, MCPS_FIELD_BEARER_VARIABLE) && mcpu_is_nocase(name, "authorization") &&
             mcpl_phrase_as_name(cv, phrase, BEARER, NULL, &variable))
        cv->server.fields[MCPS_FIELD_BEARER_VARIABLE] =
            mcps__new_scalar(cv->doc, MCPS_STRING, variable);
    else if (mcpl_target(cv, MCPS_FIELD_HEADER_VARIABLES) &&
             mcpl_phrase_as_name(cv, phrase, "", NULL, &variable))
        mcpl_named_add(cv, &h->variables, name, mcps__new_scalar(cv->doc, MCPS_STRING, variable));
    else if ((value = mcpl_translate(cv, phrase, MCPS_FIELD_HEADERS, &why)) != NULL)
        mcpl_named_add(cv, &h->texts, name, value);
    else
        mcpl_report_loss(cv, MCPL_WARNING, phrase->setting, "is dropped: it %s", why);
}

static void add_bearer(mcpl_converter *cv, headers *h)
{
    const mcpl_setting *variable = mcpl_source(cv, MCPS_FIELD_BEARER_VARIABLE);
    const mcpl_setting *token = mcpl_source(cv, MCPS_FIELD_BEARER_TOKEN);
    mcpl_phrase phrase;

    if (variable && mcpl_phrase_naming(cv, variable, variable->written, BEARER, &phrase)) {
        mcpl_take(cv, MCPS_FIELD_BEARER_VARIABLE);
        add(cv, h, mcps_cstr("Authorization"), &phrase);
    }
    if (token && mcpl_phrase_of(cv, token, MCPS_FIELD_BEARER_TOKEN, &phrase)) {
        mcpu_buf text = mcpu_buf_make(&cv->doc->allocator);

        mcpu_puts(&text, BEARER);
        mcpu_put(&text, phrase.text);
        phrase.text = mcps_text(mcps__take_string(cv->doc, &text));
        mcpl_take(cv, MCPS_FIELD_BEARER_TOKEN);
        add(cv, h, mcps_cstr("Authorization"), &phrase);
    }
}

static void add_mapping(mcpl_converter *cv, headers *h, mcps_field field)
{
    const mcpl_setting *mapping = mcpl_source(cv, field);

    if (!mapping || !mcps__is_object(mapping->written))
        return;
    mcpl_take(cv, field);
    for (size_t i = 0; i < mapping->written->size; i++) {
        mcpl_setting entry = mcps__setting_at(mapping, i);
        mcpl_phrase phrase;
        mcps_str name;
        bool usable = field == MCPS_FIELD_HEADERS
                          ? mcpl_phrase_of(cv, &entry, field, &phrase)
                          : mcpl_phrase_naming(cv, &entry, entry.written, "", &phrase);

        if (usable && mcpl_scalar_text(cv, entry.key, &name))
            add(cv, h, name, &phrase);
        else
            mcpl_report_loss(cv, MCPL_WARNING, &entry, "is dropped: it is not %s",
                             field == MCPS_FIELD_HEADERS ? "usable text"
                                                         : "the name of a variable");
    }
}

/* An identity with a fixed value is a header like any other. */
static void add_identity(mcpl_converter *cv, headers *h)
{
    const mcpl_setting *identity = mcpl_source(cv, MCPS_FIELD_IDENTITY_HEADER);

    if (!identity)
        return;

    mcpl_setting value = mcps__setting_get(identity, "value");
    const mcps_value *source = mcps_get(identity->written, "value_from");
    bool is_static = mcpu_is_nocase(mcpu_trim(mcps_text(source)), "static");
    mcpl_phrase phrase;
    mcps_str name;
    if (mcps_count(identity->written) == 2U + is_static &&
        mcpl_scalar_text(cv, mcps_get(identity->written, "name"), &name) &&
        mcpl_phrase_of(cv, &value, MCPS_FIELD_IDENTITY_HEADER, &phrase)) {
        mcpl_take(cv, MCPS_FIELD_IDENTITY_HEADER);
        add(cv, h, mcpu_trim(name), &phrase);
    }
}

void mcpl_convert_headers(mcpl_converter *cv)
{
    if (!mcpl_target(cv, MCPS_FIELD_HEADERS))
        return;

    headers h = {mcps__trie_make(&cv->doc->allocator), mcpl_named_make(cv), mcpl_named_make(cv)};
    add_bearer(cv, &h);
    add_mapping(cv, &h, MCPS_FIELD_HEADER_VARIABLES);
    add_mapping(cv, &h, MCPS_FIELD_HEADERS);
    add_identity(cv, &h);
    cv->server.fields[MCPS_FIELD_HEADERS] = mcpl_named_map(cv, &h.texts);
    cv->server.fields[MCPS_FIELD_HEADER_VARIABLES] = mcpl_named_map(cv, &h.variables);
    mcps__doc_absorb(cv->doc, &h.seen.nodes);
}
