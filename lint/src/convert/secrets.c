/* Remembers which texts of the output are literal secrets, and where each came from. */
#include "rules/config/secrets.h"

#include "convert/converter.h"
#include "secrets/credential.h"

typedef struct mark {
    mcpl_diagnostic loss;
    mcps_str credential;
} mark;

/* A text is known by its pointer, since a password may also be an innocent word elsewhere. */
static mcps_str pointer_of(const mcps_str *text)
{
    return (mcps_str){(const char *)&text->data, sizeof text->data};
}

/* A part of `text`; empty if it holds no secret. */
static mcps_str secret_in(mcpl_converter *cv, const mcpl_setting *origin, mcps_str text)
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
    size_t at = mcpu_find(text, secret);

    /* A reference may have lost the default that held it. */
    if (!secret.size || (at == MCPU_NOT_FOUND && !mcpl_holds_token(&cv->run, text)))
        return mcps_cstr("");
    if (at != MCPU_NOT_FOUND && secret.size < text.size)
        return mcpu_slice(text, at, at + secret.size);
    secret = mcps__credential_in_url(text);
    return secret.size ? secret : text;
}

void mcpl_mark_secret(mcpl_converter *cv, const mcpl_setting *origin, mcps_str text)
{
    mcpu_buf *reported = &cv->run.report->diagnostics;
    size_t size = reported->size;
    mcps_str credential = cv->marks_secrets ? secret_in(cv, origin, text) : mcps_cstr("");

    if (!credential.size)
        return;
    mcpl_report_loss(cv, MCPL_WARNING, origin,
                     "holds a literal secret, which only --copy-secrets copies");
    if (reported->size == size)
        return;
    mcps__trie_set(&cv->secret_places, pointer_of(&text), MCPU_LENGTH(&cv->secrets, mark));
    MCPU_PUSH(&cv->secrets, mark, {*mcpl_latest(&cv->run), credential});
    reported->size = size;
}

static const mark *mark_of(const mcpl_converter *cv, const mcps_value *value)
{
    mcps_str text = mcps_text(value);
    size_t place = mcps__trie_get(&cv->secret_places, pointer_of(&text));

    return place < MCPU_LENGTH(&cv->secrets, mark) ? &MCPU_ITEMS(&cv->secrets, mark)[place] : NULL;
}

bool mcpl_is_secret(const mcpl_converter *cv, const mcps_value *value)
{
    return mark_of(cv, value) != NULL;
}

mcps_str mcpl_secret_part(const mcpl_converter *cv, const mcps_value *secret)
{
    const mark *marked = mark_of(cv, secret);

    return marked ? marked->credential : mcps_text(secret);
}

void mcpl_report_secret(mcpl_converter *cv, const mcps_value *secret, mcpl_severity severity,
                        const char *outcome)
{
    const mark *marked = mark_of(cv, secret);

    if (!marked)
        return;

    mcpl_diagnostic loss = marked->loss;
    loss.severity = severity;
    loss.message = mcpl_format(&cv->run, "%s; %s", loss.message, outcome);
    MCPU_PUSH(&cv->run.report->diagnostics, mcpl_diagnostic, loss);
}
