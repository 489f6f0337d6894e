/* References to variables, from one client's forms into another's. None is ever expanded. */
#include "config/variables.h"
#include "convert/converter.h"
#include "rules/config/secrets.h"
#include "secrets/credential.h"

static bool is_identifier(mcps_str name)
{
    return name.size && !mcpu_is_digit(name.data[0]) && mcpu_span_alnum(name, "_") == name.size;
}

bool mcpl_phrase_of(mcpl_converter *cv, const mcpl_setting *setting, mcps_field field,
                    mcpl_phrase *out)
{
    const mcps__variable_syntax *syntax = &cv->from->variables;
    /* A `$NAME` that the client may not know is as likely meant for a shell. */
    unsigned forms = syntax->forms | (syntax->unconfirmed & ~(unsigned)MCPS__FORM_BARE);

    *out = (mcpl_phrase){setting, .forms = mcps__expands_in(cv->from, field) ? forms : 0,
                         .only_declared = cv->from->variables.must_be_declared};
    return mcpl_scalar_text(cv, setting->written, &out->text);
}

bool mcpl_phrase_naming(mcpl_converter *cv, const mcpl_setting *setting, const mcps_value *name,
                        const char *prefix, mcpl_phrase *out)
{
    mcpl_setting named = *setting;
    mcps_str text;

    named.written = name;
    if (!mcpl_scalar_text(cv, name, &text) || !is_identifier(text))
        return false;
    /* A token that stands in place of a variable's name must not travel as one. */
    if (cv->marks_secrets && mcpl_literal_secret(&cv->run, &named).size)
        return false;
    text = mcps_cstr(mcpl_format(&cv->run, "%s${env:%.*s}", prefix, (int)text.size, text.data));
    *out = (mcpl_phrase){setting, text, MCPS__FORM_ENV};
    return true;
}

static bool next_reference(const mcpl_converter *cv, const mcpl_phrase *phrase, mcps_str *rest,
                           mcps__variable *found)
{
    mcps__dialect reader = {.variables.forms = phrase->forms};

    while (mcps__next_variable(&reader, rest, found))
        if (!phrase->only_declared ||
            mcps__trie_get(&cv->server.declared, found->name) != MCPU_NOT_FOUND)
            return true;
    return false;
}

bool mcpl_phrase_has_reference(const mcpl_converter *cv, const mcpl_phrase *phrase)
{
    mcps_str rest = phrase->text;
    mcps__variable found;

    return next_reference(cv, phrase, &rest, &found);
}

static bool is_home(const mcps__variable *v)
{
    return v->form == MCPS__FORM_EDITOR && mcpu_is(v->name, "userHome");
}

/* A path is a value, and so may be what follows a `$` in a password. */
static const char *shown(mcpl_converter *cv, const mcps__variable *v)
{
    if (v->kind == MCPS__VARIABLE_FILE)
        return "the content of a file";
    if (is_home(v))
        return "the home folder";
    if (v->form == MCPS__FORM_BARE || mcps__looks_random(v->name))
        return "a variable";
    return mcpl_format(&cv->run, "the %s `%s`",
                       v->kind == MCPS__VARIABLE_INPUT ? "input" : "variable",
                       mcpl_show(&cv->run, v->name));
}

/* `api-token` gives API_TOKEN. */
static mcps_str name_for_input(mcpl_converter *cv, mcps_str id)
{
    mcpu_buf name = mcpu_buf_make(&cv->doc->allocator);

    mcpu_puts(&name, id.size == 0 || mcpu_is_digit(id.data[0]) ? "INPUT_" : "");
    for (size_t i = 0; i < id.size; i++) {
        int c = mcpu_is_alnum(id.data[i]) ? id.data[i] : '_';

        mcpu_putc(&name, (char)(mcpu_is_lower(c) ? c - 'a' + 'A' : c));
    }
    return mcps_text(mcps__take_string(cv->doc, &name));
}

/* The environment variable that stands for a reference; empty if none can. */
static mcps_str environment_name(mcpl_converter *cv, const mcps__variable *v)
{
    if (v->kind == MCPS__VARIABLE_INPUT)
        return name_for_input(cv, v->name);
    if (is_home(v))
        return mcps_cstr("HOME");
    return v->kind == MCPS__VARIABLE_ENVIRONMENT && is_identifier(v->name) ? v->name
                                                                           : mcps_cstr("");
}

/* Says what is different once a reference is no more than `name`. */
static void report_as_name(mcpl_converter *cv, const mcpl_phrase *phrase, const mcps__variable *v,
                           mcps_str name)
{
    if (v->form == MCPS__FORM_DEFAULT)
        mcpl_report_loss(cv, MCPL_WARNING, phrase->setting,
                         "loses the default of %s, which must now be set", shown(cv, v));
    else if (v->kind == MCPS__VARIABLE_INPUT)
        mcpl_report_loss(cv, MCPL_WARNING, phrase->setting,
                         "uses %s, which %s will not ask for; set the variable `%s`", shown(cv, v),
                         cv->to->client, mcpl_show(&cv->run, name));
    else if (v->kind == MCPS__VARIABLE_EDITOR)
        mcpl_report_loss(cv, MCPL_NOTE, phrase->setting,
                         "now finds the home folder through `HOME`, which Windows does not set");
}

static void mark_used(mcpl_converter *cv, const mcpl_phrase *phrase, const mcps__variable *v)
{
    if (phrase->only_declared)
        mcps__trie_set(&cv->server.declared, v->name, MCPL_USED);
}

bool mcpl_phrase_as_name(mcpl_converter *cv, const mcpl_phrase *phrase, const char *prefix,
                         const mcps_str *wanted, mcps_str *name)
{
    mcps_str rest = phrase->text;
    mcps__variable v;

    if (!next_reference(cv, phrase, &rest, &v) || rest.size ||
        !mcpu_is_nocase(mcpu_between(phrase->text.data, v.whole.data), prefix))
        return false;
    /* An input has no name yet, so it can take the one that is wanted. */
    bool adopts = wanted && v.kind == MCPS__VARIABLE_INPUT && is_identifier(*wanted);
    *name = adopts ? *wanted : environment_name(cv, &v);
    if (name->size == 0 || (wanted && !mcpu_same(*name, *wanted)))
        return false;
    report_as_name(cv, phrase, &v, *name);
    mcpl_mark_secret(cv, phrase->setting, wanted ? *wanted : *name);
    mark_used(cv, phrase, &v);
    return true;
}

static void put_between(mcpu_buf *out, const char *open, mcps_str text, const char *close)
{
    mcpu_puts(out, open);
    mcpu_put(out, text);
    mcpu_puts(out, close);
}

/* Clients resolve a relative path from different folders. */
static bool is_anchored(mcps_str path)
{
    return mcpu_starts(path, "/") || mcpu_starts(path, "~/") || mcpu_byte(path, 1) == ':';
}

/* Writes a reference that the target has a form of its own for. */
static bool put_native(mcpl_converter *cv, mcpu_buf *out, const mcpl_phrase *phrase,
                       const mcps__variable *v, unsigned forms)
{
    /* The one variable that needs a default is Claude Code's name for the project's folder. */
    const char *from_project = cv->from->variables.need_default;
    const char *to_project = cv->to->variables.need_default;
    bool is_project = from_project && mcpu_is(v->name, from_project);
    bool takes_relative = cv->to->project_folders != NULL;

    if (is_project && (forms & MCPS__FORM_WORKSPACE)) {
        mcpu_puts(out, "${workspaceFolder}");
    } else if ((is_project || v->form == MCPS__FORM_WORKSPACE) && !to_project &&
               !(forms & v->form) && takes_relative && !cv->to->launch.has_no_project) {
        mcpl_report_loss(cv, MCPL_NOTE, phrase->setting,
                         "has `.` for the project's folder, where %s starts a project's servers",
                         cv->to->client);
        mcpu_putc(out, '.');
    } else if (v->form == MCPS__FORM_WORKSPACE && to_project && forms) {
        put_between(out, "${", mcps_cstr(to_project), ":-.}");
    } else if (v->kind == MCPS__VARIABLE_INPUT && (forms & MCPS__FORM_INPUT) && v->name.size) {
        put_between(out, "${input:", v->name, "}");
        MCPU_PUSH(&cv->server.inputs, mcps_str, v->name);
    } else if (v->kind == MCPS__VARIABLE_FILE && is_anchored(v->name) &&
               (forms & (MCPS__FORM_FILE | MCPS__FORM_PLAIN_FILE))) {
        put_between(out, forms & MCPS__FORM_FILE ? "${file:" : "{file:", v->name, "}");
    } else if ((v->kind == MCPS__VARIABLE_EDITOR || v->form == MCPS__FORM_DEFAULT) &&
               (forms & v->form)) {
        mcpu_put(out, v->whole);
    } else {
        return false;
    }
    return true;
}

static bool put_reference(mcpl_converter *cv, mcpu_buf *out, const mcpl_phrase *phrase,
                          const mcps__variable *v, unsigned forms)
{
    if (cv->marks_secrets && mcpl_holds_token(&cv->run, v->name))
        return false;
    if (put_native(cv, out, phrase, v, forms))
        return true;

    mcps_str name = environment_name(cv, v);
    if (!forms || name.size == 0 || !cv->to->variables.open)
        return false;
    if (cv->to->variables.missing_in)
        mcpl_report_loss(cv, MCPL_NOTE, phrase->setting, "uses %s, which %s passes on as written",
                         shown(cv, v), cv->to->variables.missing_in);
    put_between(out, cv->to->variables.open, name, cv->to->variables.close);
    if (cv->to->variables.must_be_declared)
        mcpl_named_add(cv, &cv->server.env_names, name, NULL);
    report_as_name(cv, phrase, v, name);
    mark_used(cv, phrase, v);
    return true;
}

/* No client has an escape, so literal text that looks like a reference becomes one. */
static size_t count_references(const mcpl_converter *cv, mcps_str text)
{
    bool declares = cv->to->variables.must_be_declared;
    size_t count = 0;

    for (mcps__variable v; mcps__next_variable(cv->to, &text, &v);)
        count += !declares || mcps__trie_get(&cv->server.env_names.names, v.name) != MCPU_NOT_FOUND;
    return count;
}

static bool is_separator(const mcps__variable *v)
{
    return v->form == MCPS__FORM_EDITOR && mcpu_in(v->name, "/ pathSeparator");
}

const mcps_value *mcpl_translate(mcpl_converter *cv, const mcpl_phrase *phrase, mcps_field field,
                                 const char **why)
{
    unsigned forms = mcps__expands_in(cv->to, field) ? cv->to->variables.forms : 0;
    mcpu_buf out = mcpu_buf_make(&cv->doc->allocator);
    mcps_str rest = phrase->text;
    const char *copied = rest.data;
    size_t written = 0;

    *why = "";
    for (mcps__variable v; next_reference(cv, phrase, &rest, &v); copied = rest.data) {
        mcpu_put(&out, mcpu_between(copied, v.whole.data));
        if (is_separator(&v) && !(forms & v.form)) {
            mcpu_putc(&out, '/');
        } else if (put_reference(cv, &out, phrase, &v, forms)) {
            written++;
        } else {
            *why = mcpl_format(&cv->run, "uses %s, which %s cannot put there", shown(cv, &v),
                               cv->to->client);
            mcps__doc_absorb(cv->doc, &out);
            return NULL;
        }
    }
    mcpu_put(&out, mcpu_between(copied, phrase->text.data + phrase->text.size));
    if (forms && count_references(cv, mcpu_buf_text(&out)) > written)
        mcpl_report_loss(cv, MCPL_WARNING, phrase->setting,
                         "has literal text that %s takes for a variable, and will replace",
                         cv->to->client);

    const mcps_value *text = mcps__take_string(cv->doc, &out);
    mcpl_mark_secret(cv, phrase->setting, mcps_text(text));
    return text;
}

const mcps_value *mcpl_carry_text(mcpl_converter *cv, const mcpl_setting *setting, mcps_field from,
                                  mcps_field to)
{
    mcpl_phrase phrase;
    const char *why = "is not usable text";
    const mcps_value *text =
        mcpl_phrase_of(cv, setting, from, &phrase) ? mcpl_translate(cv, &phrase, to, &why) : NULL;

    if (!text)
        mcpl_report_loss(cv, MCPL_WARNING, setting, "is dropped: it %s", why);
    return text;
}
