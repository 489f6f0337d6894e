/* Remembers which texts of the output are literal secrets, and where each came from. */
#include "rules/config/secrets.h"

#include "convert/converter.h"

/* A text is known by its address, since a password may also be an innocent word elsewhere. */
static mcps_str address_of(const mcps_str *text)
{
    return (mcps_str){(const char *)&text->data, sizeof text->data};
}

static bool holds_secret(mcpl_converter *cv, const mcpl_setting *origin, mcps_str text)
{
    static const mcps__key arguments = {"args", .field = MCPS_FIELD_ARGS};
    mcpl_setting setting = *origin;
    mcpl_setting list = *origin->parent;

    /* An argument that is written in one list with its command is judged as any other. */
    if (!setting.key && list.spec && (list.spec->flags & MCPS__KEY_WITH_ARGS)) {
        list.spec = &arguments;
        setting.parent = &list;
        setting.index--;
    }
    if (!mcps__is_string(setting.written))
        setting.written = mcps__new_scalar(cv->doc, MCPS_STRING, text);

    mcps_str secret = mcpl_literal_secret(&cv->run, &setting);
    /* A reference may have lost the default that held it. */
    return secret.size &&
           (mcpu_find(text, secret) != MCPU_NOT_FOUND || mcpl_holds_token(&cv->run, text));
}

void mcpl_mark_secret(mcpl_converter *cv, const mcpl_setting *origin, mcps_str text)
{
    mcpu_buf *reported = &cv->run.report->diagnostics;
    size_t size = reported->size;

    if (!cv->marks_secrets || !holds_secret(cv, origin, text))
        return;
    mcpl_report_loss(cv, MCPL_WARNING, origin,
                     "holds a literal secret, which only --copy-secrets copies");
    if (reported->size == size)
        return;
    mcps__trie_set(&cv->secret_places, address_of(&text),
                   MCPU_LENGTH(&cv->secrets, mcpl_diagnostic));
    MCPU_PUSH(&cv->secrets, mcpl_diagnostic, *mcpl_latest(&cv->run));
    reported->size = size;
}

static const mcpl_diagnostic *mark_of(const mcpl_converter *cv, const mcps_value *value)
{
    mcps_str text = mcps_text(value);
    size_t place = mcps__trie_get(&cv->secret_places, address_of(&text));

    return place < MCPU_LENGTH(&cv->secrets, mcpl_diagnostic)
               ? &MCPU_ITEMS(&cv->secrets, mcpl_diagnostic)[place]
               : NULL;
}

bool mcpl_is_secret(const mcpl_converter *cv, const mcps_value *value)
{
    return mark_of(cv, value) != NULL;
}

void mcpl_report_secret(mcpl_converter *cv, const mcps_value *secret, mcpl_severity severity,
                        const char *outcome)
{
    const mcpl_diagnostic *mark = mark_of(cv, secret);

    if (!mark)
        return;

    mcpl_diagnostic loss = *mark;
    loss.severity = severity;
    loss.message = mcpl_format(&cv->run, "%s; %s", loss.message, outcome);
    MCPU_PUSH(&cv->run.report->diagnostics, mcpl_diagnostic, loss);
}
