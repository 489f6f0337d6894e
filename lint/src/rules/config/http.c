/* Headers, authorization and TLS of a remote server. */
#include "rules/config/rules.h"

#include "util/suggest.h"

enum { INVALID_HEADER, IDENTITY_HEADER, TLS_UNVERIFIED };

static const mcpl_rule rules[] = {
    [INVALID_HEADER] = {"invalid-header", MCPL_ERROR, "HTTP cannot carry a header's name or value",
                        "A name has no spaces or colons, and a value is ASCII on one line.",
                        MCPL_HTTP "headers:\n      X Region: north\n",
                        MCPL_HTTP "headers:\n      X-Region: north\n", .effect = MCPS__SERVER_LOST,
                        .evidence = MCPS__OBSERVED},
    [IDENTITY_HEADER] = {"identity-header", MCPL_WARNING, "`identity_header` sends nothing",
                         "In Hermes it needs a `name`, and either a string `value` or `value_from: "
                         "profile`. An entry of "
                         "the same name under `headers`, in any letter case, wins over it.",
                         MCPL_HTTP "identity_header: {name: X-User, value: 42}\n",
                         MCPL_HTTP "identity_header: {name: X-User, value: \"42\"}\n",
                         .effect = MCPS__SETTING_IGNORED},
    [TLS_UNVERIFIED] = {"tls-unverified", MCPL_WARNING, "certificate checks are switched off",
                        "Anyone on the way can then pose as the server, and read the credentials "
                        "sent to it. `NODE_TLS_REJECT_UNAUTHORIZED=0` and its like count too.",
                        MCPL_HTTP "ssl_verify: false\n",
                        MCPL_HTTP "ssl_verify: /etc/ssl/private-ca.pem\n", .effect = MCPS__UNSAFE,
                        .security_severity = "7.0"},
};

static const char *fault_of_header_value(mcps_str value)
{
    for (size_t at = 0; at < value.size;) {
        uint32_t point = mcpu_next_point(value, &at);

        if (point > 0x7F && !mcpu_is_invisible(point))
            return "a character outside ASCII";
        if (point < 0x80 && mcpu_is_control(point) && point != '\t')
            return "a line break or a control character";
    }
    return NULL;
}

static void check_headers(mcpl_run *run, const mcpl_setting *headers)
{
    mcps__reaction reaction = run->dialect->on_bad_header;

    for (size_t i = 0; mcps__is_object(headers->written) && i < headers->written->size; i++) {
        mcpl_setting header = mcps__setting_at(headers, i);
        mcps_str name = mcps_text(header.key);
        const char *fault = fault_of_header_value(mcpu_trim(mcps_text(header.value)));

        if (!mcps__is_string(header.key) || !mcps__is_string(header.value))
            continue;
        if (name.size == 0 || mcpu_span_alnum(name, "!#$%&'*+-.^_`|~") != name.size) {
            mcpl_report_reaction(run, &rules[INVALID_HEADER], &header,
                                 reaction.effect
                                     ? reaction
                                     : (mcps__reaction){MCPS__SERVER_LOST, "fails to connect"},
                                 "is not a valid header name");
            mcpl_point_at(run, header.key);
            mcpl_hint(run, "use letters, digits and `-`; variables are not expanded in a name");
        } else if (fault) {
            mcpl_report_reaction(run, &rules[INVALID_HEADER], &header,
                                 run->dialect->coerces_values ? mcpl_on_wrong(run, headers)
                                 : reaction.effect            ? reaction
                                                              : mcpl_plainly(MCPS__SERVER_LOST),
                                 "holds %s", fault);
            mcpl_hint(run, "write the value in ASCII, on one line");
        }
    }
}

static void check_auth(mcpl_run *run, const mcpl_setting *auth)
{
    mcps_str word = mcpu_trim(mcps_text(auth->value));

    if (mcpu_is_nocase(word, "oauth") && !mcpu_is(word, "oauth")) {
        mcpl_report_no_effect(run, auth, "on the login command unless it is in lower case");
        mcpl_demote(run, MCPL_NOTE);
        mcpl_hint(run, "write `oauth`");
    }
    if (!mcps__is_string(auth->value) || mcpl_is_unresolved(run, auth) || word.size == 0 ||
        mcpu_in_nocase(word, "oauth none"))
        return;
    mcpl_report_no_effect(run, auth, "unless it is `oauth`");
    if (mcpu_nearest(word, "oauth oauth2.0").size)
        mcpl_hint(run, "did you mean `oauth`?");
    else
        mcpl_hint(run, "send a token under `headers`, as in `Authorization: Bearer ${TOKEN}`, and "
                       "remove `auth`");
}

static void check_oauth(mcpl_run *run, const mcpl_setting *oauth)
{
    const mcpl_setting *auth = run->server->fields[MCPS_FIELD_AUTH];

    if (auth && (mcpl_is_unresolved(run, auth) ||
                 mcpu_is_nocase(mcpu_trim(mcps_text(auth->value)), "oauth")))
        return;
    mcpl_report_no_effect(run, oauth, "without `auth: oauth`");
    mcpl_hint(run, "add `auth: oauth`");
}

void mcpl_report_unverified(mcpl_run *run, const mcpl_setting *setting, const char *problem,
                            const char *hint)
{
    mcpl_report_on(run, &rules[TLS_UNVERIFIED], setting,
                   "%s skips certificate checks, so anyone on the way can read the traffic",
                   problem);
    mcpl_hint(run, "%s", hint);
}

static void check_tls_verify(mcpl_run *run, const mcpl_setting *verify)
{
    bool meaning;

    if (mcps__is_string(verify->value) &&
        (mcps__read_boolish(verify->value, &meaning) || verify->value->size == 0)) {
        mcpl_report_wrong_value(
            run, verify,
            mcpl_format(run, "is %s, and every string is taken for the path of a CA file",
                        mcpl_describe(run, verify)));
        mcpl_hint(run, "write `true` or `false` without quotes, or a path");
    } else if (!mcps__is_string(verify->value) && !mcps_is_true(verify->value) &&
               !mcps__is_nothing(verify->value)) {
        mcpl_report_wrong_type(run, verify, "a boolean or the path of a CA file");
    }
}

static void check_client_cert(mcpl_run *run, const mcpl_setting *cert)
{
    size_t count = mcps_count(cert->value);

    if (mcps__is_string(cert->value) && mcpu_trim(mcps_text(cert->value)).size == 0)
        mcpl_report_wrong_value(run, cert, "is empty");
    else if (mcps__is_array(cert->value) && count != 2 && count != 3)
        mcpl_report_wrong_value(
            run, cert, "is a list, and must then be `[cert, key]` or `[cert, key, passphrase]`");
    else if (!mcps__is_array(cert->value) && !mcps__is_string(cert->value) &&
             !mcps__is_nothing(cert->value))
        mcpl_report_wrong_type(run, cert, "a path or a list");
    for (size_t i = 0; mcps__is_array(cert->value) && i < count; i++) {
        mcpl_setting item = mcps__setting_at(cert, i);

        mcpl_require_string(run, &item);
    }
}

static void check_client_key(mcpl_run *run, const mcpl_setting *key)
{
    const mcps_value *cert = mcps_server_get(run->server, MCPS_FIELD_CLIENT_CERT);

    if (mcps__is_nothing(key->value) || (!mcps__is_nothing(cert) && !mcps__is_array(cert)))
        return;
    mcpl_report_wrong_value(run, key,
                            mcps__is_array(cert)
                                ? "stands beside a `client_cert` list, which has the key already"
                                : "has no `client_cert` beside it");
    mcpl_hint(run, "give `client_cert` one path and `client_key` the other");
}

static void report_identity(mcpl_run *run, const mcpl_setting *setting, const char *problem,
                            const char *hint)
{
    mcpl_report_on(run, &rules[IDENTITY_HEADER], setting, "%s; %s sends no identity value", problem,
                   run->client);
    mcpl_hint(run, "%s", hint);
}

static bool is_filled_string(const mcps_value *value)
{
    return mcps__is_string(value) && mcpu_trim(mcps_text(value)).size > 0;
}

static void check_identity_source(mcpl_run *run, const mcpl_setting *block)
{
    mcpl_setting from = mcps__setting_get(block, "value_from");
    mcpl_setting value = mcps__setting_get(block, "value");
    mcps_str source =
        mcps__is_truthy(from.value) ? mcpu_trim(mcps_text(from.value)) : mcps_cstr("static");

    if (mcpl_is_unresolved(run, &from) || mcpu_is_nocase(source, "profile"))
        return;
    if (mcps__is_truthy(from.value) && !mcps__is_string(from.value))
        mcpl_report_wrong_type(run, &from, "`static` or `profile`");
    else if (!mcpu_is_nocase(source, "static"))
        report_identity(
            run, &from,
            mcpl_format(run, "is %s, and must be `static` or `profile`", mcpl_describe(run, &from)),
            mcpu_nearest(source, "profile").size  ? "did you mean `profile`?"
            : mcpu_nearest(source, "static").size ? "did you mean `static`?"
                                                  : "write `static` with a `value`, or `profile`");
    else if (!value.written)
        report_identity(run, block, "has no `value`", "add a `value`, or `value_from: profile`");
    else if (!mcps__is_string(value.value))
        report_identity(
            run, &value,
            mcpl_format(run, "is %s, and must be a string", mcpl_kind_name(value.value)),
            "put the value in quotes");
    else if (!is_filled_string(value.value))
        report_identity(run, &value, "is blank", "write the value to send");
    else if (fault_of_header_value(mcpu_trim(mcps_text(value.value))))
        report_identity(run, &value, "is not ASCII on one line, as a header must be",
                        "write the value in ASCII");
}

static void check_identity(mcpl_run *run, const mcpl_setting *block)
{
    const mcps_value *headers = mcps_server_get(run->server, MCPS_FIELD_HEADERS);
    mcpl_setting name = mcps__setting_get(block, "name");

    if (!is_filled_string(name.value))
        report_identity(run, name.written ? &name : block,
                        name.written ? "is not a header's name" : "has no `name`",
                        "name the header, as in `name: X-User`");
    for (size_t i = 0; is_filled_string(name.value) && i < mcps_count(headers); i++)
        if (mcpu_same_nocase(mcps_text(mcps_key_at(headers, i)), mcpu_trim(mcps_text(name.value))))
            report_identity(run, &name, "is shadowed by the same name under `headers`",
                            "remove one of the two");
    check_identity_source(run, block);
}

static void check_known(mcpl_run *run, const mcpl_setting *setting)
{
    mcps_field field = setting->spec->field;

    if (field == MCPS_FIELD_HEADERS)
        check_headers(run, setting);
    else if (field == MCPS_FIELD_TLS_VERIFY && mcps__is_false(setting->value))
        mcpl_report_unverified(run, setting, mcpl_format(run, "is false; %s", run->client),
                               "remove it, or give the path of the CA certificate");
    else if (!run->dialect->coerces_values)
        return;
    else if (field == MCPS_FIELD_AUTH)
        check_auth(run, setting);
    else if (field == MCPS_FIELD_OAUTH)
        check_oauth(run, setting);
    else if (field == MCPS_FIELD_TLS_VERIFY)
        check_tls_verify(run, setting);
    else if (field == MCPS_FIELD_CLIENT_CERT)
        check_client_cert(run, setting);
    else if (field == MCPS_FIELD_CLIENT_KEY)
        check_client_key(run, setting);
    else if (field == MCPS_FIELD_IDENTITY_HEADER && mcps__is_object(setting->value))
        check_identity(run, setting);
}

static void check_server(mcpl_run *run, const mcpl_setting *entry)
{
    const mcpl_setting *auth = run->server->fields[MCPS_FIELD_AUTH];
    mcpl_setting strict = mcps__setting_get(entry, "strict_redirect_headers");

    if (!run->dialect->coerces_values)
        return;
    /* It is read before the transport is chosen, so it hangs a stdio server too. */
    if (auth && mcps__is_truthy(auth->value) && !mcps__is_string(auth->value))
        mcpl_report_wrong_type(run, auth, "the word `oauth`");
    if (mcps__is_truthy(strict.value) && mcps_server_transport(run->server) == MCPS_TRANSPORT_SSE) {
        mcpl_report_no_effect(run, &strict,
                              "with `transport: sse`, where later versions refuse it");
        mcpl_hint(run, "remove it, or use Streamable HTTP");
    }
}

const mcpl_family mcpl_http_rules = {rules, MCPU_COUNT(rules), .check_server = check_server,
                                     .check_known = check_known};
