/* A remote server's address. No part of it goes into a message, as any part may be a secret. */
#include "rules/config/rules.h"

#include "base/number.h"
#include "config/variables.h"
#include "secrets/credential.h"
#include "util/url.h"

enum { INVALID_URL, LIKELY_SSE, PLAIN_HTTP };

static const mcpl_rule rules[] = {
    [INVALID_URL] = {"invalid-url", MCPL_ERROR, "the URL has a bad scheme, host or port",
                     "The address must start with `http://` or `https://` and have a host. Claude "
                     "Code also takes WebSocket addresses, and VS Code sockets and pipes. Roo Code "
                     "checks the address before it expands variables.",
                     MCPL_DEMO "url: localhost:8000/mcp\n",
                     MCPL_DEMO "url: http://localhost:8000/mcp\n", .effect = MCPS__SERVER_LOST,
                     .evidence = MCPS__OBSERVED},
    [LIKELY_SSE] = {"likely-sse", MCPL_NOTE,
                    "the URL ends in `/sse`, but the transport is Streamable HTTP",
                    "Hermes, Zed and Codex never fall back to the legacy SSE transport. Some "
                    "servers speak both at that "
                    "path, so this is only a note.",
                    MCPL_DEMO "url: https://example.com/sse\n",
                    MCPL_DEMO "url: https://example.com/sse\n    transport: sse\n",
                    .effect = MCPS__HARMLESS},
    [PLAIN_HTTP] =
        {"plain-http", MCPL_WARNING, "a credential is sent to another host without TLS",
         "Anyone on the way can read a token in a header or in the address, or one from an OAuth "
         "login. Loopback addresses are fine, and so is plain HTTP with no credential. The name of "
         "a container or of a machine nearby is a note.",
         MCPL_DEMO "url: http://example.com/mcp\n    auth: oauth\n", MCPL_HTTP "auth: oauth\n",
         .effect = MCPS__UNSAFE, .security_severity = "6.0"},
};

typedef struct fault {
    const char *problem;
    const char *hint;
} fault;

static bool is_bad_host(mcps_str host)
{
    if (mcpu_has_any(host, "[]"))
        return host.data[0] != '[' || host.data[host.size - 1] != ']' ||
               !mcpu_is_ipv6(mcpu_slice(host, 1, host.size - 1));
    for (size_t i = 0; i < host.size; i++)
        if ((unsigned char)host.data[i] <= ' ' || mcpu_is_any(host.data[i], "<>{}\"'\\|^`,"))
            return true;
    return false;
}

/* Where the first reference starts, in this client's form or in one that another rule reports. */
static size_t first_reference(const mcpl_run *run, mcps_str text)
{
    size_t at = mcpu_find(text, mcps_cstr("${"));
    mcps_str rest = mcpu_slice(text, 0, at);
    mcps__variable variable;

    return !run->dialect->variables.take_any_name && mcps__next_any_variable(&rest, &variable)
               ? (size_t)(variable.whole.data - text.data)
               : at;
}

static fault fault_of(const mcpl_run *run, mcps_str text, const char *other_schemes)
{
    size_t reference = first_reference(run, text);
    /* Only what stands before the first unexpanded reference can be judged. */
    mcps_str known = mcpu_slice(text, 0, reference);
    bool partial = known.size < text.size;
    mcpu_url url = mcpu_split_url(known);

    if (text.size == 0)
        return (fault){"is empty", "write the server's address, as in `https://example.com/mcp`"};
    if (other_schemes && url.has_slashes && mcpu_in_nocase(url.scheme, other_schemes))
        return (fault){0};
    if ((partial && !url.has_slashes) || text.data[0] == '$')
        return (fault){0};
    if (!url.has_slashes && !mcpu_in_nocase(url.scheme, "http https"))
        return (fault){"has no scheme", "start it with `https://` or `http://`"};
    if (!mcpu_in_nocase(url.scheme, "http https"))
        return (fault){"has a scheme other than http or https",
                       "start it with `https://` or `http://`"};
    if (!url.has_slashes)
        return (fault){"has no `//` after its scheme", "start it with `https://` or `http://`"};
    if (mcpu_has_any(known, "\r\n\t"))
        return (fault){"has a line break or a tab inside it", "write the address on one line"};
    if (partial && url.rest.size == 0)
        return (fault){0};
    if (url.host.size == 0)
        return (fault){"has no host", "put the host after `//`, as in `https://example.com/mcp`"};
    if (is_bad_host(url.host))
        return (fault){"has a host that is not valid",
                       "write a host name with no spaces, or an IPv6 address in brackets"};
    if (url.port.size && (mcpu_span(url.port, "0123456789") != url.port.size ||
                          mcps__to_double(url.port) < 1 || mcps__to_double(url.port) > 65535))
        return (fault){"has a port that is not a number from 1 to 65535",
                       "correct the port, or leave it out"};
    return (fault){0};
}

bool mcpl_address_ends(const mcpl_run *run, const char *suffix)
{
    mcps_str text = mcpu_trim(mcps_text(mcps_server_get(run->server, MCPS_FIELD_URL)));
    mcps_str path = mcpu_slice(text, 0, mcpu_find_any(text, "?#"));

    path.size -= mcpu_ends_nocase(path, "/");
    return mcpu_ends_nocase(path, suffix);
}

static bool is_this_machine(mcps_str host)
{
    return mcpu_in_nocase(
               host,
               "localhost localhost. 0.0.0.0 [::1] [::] [0:0:0:0:0:0:0:1] host.docker.internal") ||
           mcpu_ends_nocase(host, ".localhost") || mcpu_starts_nocase(host, "[::ffff:127.") ||
           (mcpu_starts(host, "127.") && mcpu_span(host, "0123456789.") == host.size);
}

static bool has_credential_header(const mcps_value *headers)
{
    for (size_t i = 0; i < mcps_count(headers); i++)
        if (mcps__is_secret_name(mcps_text(mcps_key_at(headers, i))) ||
            mcpu_starts_nocase(mcps_text(mcps_at(headers, i)), "Bearer "))
            return true;
    return false;
}

static bool has_credential(mcpu_url url)
{
    mcps_str query = mcpu_from(url.rest, mcpu_find_any(url.rest, "?"));

    for (mcps_str pair; mcpu_next_word(&query, "?&", &pair);)
        if (mcps__is_secret_name(mcpu_slice(pair, 0, mcpu_find_any(pair, "="))))
            return true;
    return url.password.size;
}

static bool sends_credential(const mcps_server *server, mcpu_url url)
{
    return has_credential(url) ||
           has_credential_header(mcps_server_get(server, MCPS_FIELD_HEADERS)) ||
           has_credential_header(mcps_server_get(server, MCPS_FIELD_HEADER_VARIABLES)) ||
           mcps__is_truthy(mcps_server_get(server, MCPS_FIELD_BEARER_TOKEN)) ||
           mcps__is_truthy(mcps_server_get(server, MCPS_FIELD_BEARER_VARIABLE)) ||
           mcps__is_truthy(mcps_server_get(server, MCPS_FIELD_OAUTH_CLIENT_ID)) ||
           mcpu_is_nocase(mcps_text(mcps_server_get(server, MCPS_FIELD_AUTH)), "oauth");
}

/* A container's or a local network's name. */
static bool is_nearby(mcps_str host)
{
    return (!mcpu_has_any(host, ".:") || mcpu_ends_nocase(host, ".local") ||
            mcpu_ends_nocase(host, ".internal"));
}

static void check_plain_http(mcpl_run *run, const mcpl_setting *setting, mcpu_url url)
{
    if (!mcpu_is_nocase(url.scheme, "http") || url.host.size == 0 || mcpu_has_any(url.host, "${") ||
        is_this_machine(url.host))
        return;
    mcpl_report_on(run, &rules[PLAIN_HTTP], setting,
                   "is plain http to another host; %s sends the server's credential unencrypted",
                   run->client);
    mcpl_demote(run, is_nearby(url.host) ? MCPL_NOTE : MCPL_WARNING);
    mcpl_hint(run, "use `https://`, or reach the server through a tunnel on localhost");
}

bool mcpl_check_bridged_address(mcpl_run *run, const mcpl_setting *argument, mcps_str text,
                                bool sends_secret)
{
    fault found = fault_of(run, text, NULL);

    if (found.problem) {
        mcpl_report_reaction(run, &rules[INVALID_URL], argument, mcpl_plainly(MCPS__SERVER_LOST),
                             "is the bridge's address, and %s", found.problem);
        mcpl_set_evidence(run, MCPS__DOCUMENTED);
        mcpl_hint(run, "%s", found.hint);
    } else if (sends_secret || has_credential(mcpu_split_url(text))) {
        check_plain_http(run, argument, mcpu_split_url(text));
    }
    return !found.problem;
}

static void check_known(mcpl_run *run, const mcpl_setting *setting)
{
    if (setting->spec->field != MCPS_FIELD_URL)
        return;
    /* Empty, the stronger of two keys gives way to the other. */
    if ((setting->spec->flags & MCPS__KEY_WINS) && !mcps__is_truthy(setting->written) &&
        mcps_get(setting->parent->written, "url"))
        return;
    if (!mcps__is_string(setting->written)) {
        mcpl_report_wrong_type(run, setting, "an address");
        return;
    }
    mcps_str text = mcpu_trim(mcps_text(setting->value));
    mcps_str path = mcpu_slice(text, 0, mcpu_find_any(text, "?#"));
    fault found = fault_of(run, text, run->dialect->other_schemes);
    mcps_str scheme = mcpu_before(mcps_text(setting->written), ':');
    if (run->dialect->on_variable_scheme.effect && scheme.size < setting->written->size &&
        mcpu_has(scheme, "{") && !mcpu_has(scheme, "/")) {
        mcpl_report_reaction(run, &rules[INVALID_URL], setting, run->dialect->on_variable_scheme,
                             "starts with a variable, whose start is taken for a scheme");
        mcpl_hint(run, "write `https://` itself, and keep variables for what follows");
    } else if (!found.problem && run->dialect->checks_url_unexpanded &&
               mcpu_starts(mcps_text(setting->written), "${")) {
        mcpl_report_reaction(run, &rules[INVALID_URL], setting, mcpl_on_wrong(run, setting),
                             "starts with a variable, but is checked before that is expanded");
        mcpl_hint(run,
                  "write the scheme and the host, and keep variables for the path or the query");
    } else if (found.problem) {
        mcpl_report_reaction(
            run, &rules[INVALID_URL], setting, mcpl_on_unusable(run, setting), "%s%s",
            found.problem,
            setting->value == setting->written ? "" : " once its variables are expanded");
        mcpl_hint(run, "%s", found.hint);
    } else if (mcpu_ends_nocase(path, "/sse") && run->dialect->untyped_url == MCPS__UNTYPED_HTTP &&
               !run->server->fields[MCPS_FIELD_TRANSPORT] &&
               !mcps_get(run->server->entry.written, "type")) {
        mcpl_report_on(run, &rules[LIKELY_SSE], setting,
                       "ends in `/sse`; %s speaks Streamable HTTP to it", run->client);
        if (mcpl_key_name(run, MCPS_FIELD_TRANSPORT))
            mcpl_hint(run, "if this is a legacy SSE server, add `%s`",
                      mcpl_word_pair(run, mcpl_key_name(run, MCPS_FIELD_TRANSPORT),
                                     mcps__transport_word(run->dialect, MCPS_TRANSPORT_SSE)));
        else
            mcpl_hint(run, "%s", mcpl_transport_advice(run, MCPS_TRANSPORT_SSE));
    }
    /* Over a socket, the host is only a name for the `Host` header. */
    if (!found.problem && !mcps_get(run->server->entry.written, "socket") &&
        sends_credential(run->server, mcpu_split_url(text)))
        check_plain_http(run, setting, mcpu_split_url(text));
}

const mcpl_family mcpl_url_rules = {rules, MCPU_COUNT(rules), .check_known = check_known};
