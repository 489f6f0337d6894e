/* A remote server's address. No part of it goes into a message, as any part may be a secret. */
#include "rules/rules.h"

#include "base/number.h"
#include "url.h"

enum { INVALID_URL, LIKELY_SSE };

static const mcpl_rule rules[] = {
    [INVALID_URL] =
        {"invalid-url", MCPL_ERROR, "the URL has a bad scheme, host or port",
         "The address must start with `http://` or `https://` and have a host. Hermes lets a bad "
         "port or a space pass its own check, and fails later.",
         MCPL_DEMO "url: localhost:8000/mcp\n", MCPL_DEMO "url: http://localhost:8000/mcp\n"},
    [LIKELY_SSE] =
        {"likely-sse", MCPL_NOTE, "the URL ends in `/sse`, but the transport is Streamable HTTP",
         "Hermes never falls back to the legacy SSE transport. Some servers speak both at that "
         "path, so this is only a note.",
         MCPL_DEMO "url: https://example.com/sse\n",
         MCPL_DEMO "url: https://example.com/sse\n    transport: sse\n"},
};

typedef struct fault {
    const char *problem;
    const char *hint;
} fault;

static bool is_bad_host(mcps_str host)
{
    if (mcps__has_any(host, "[]"))
        return host.data[0] != '[' || host.data[host.size - 1] != ']' ||
               !mcpl_is_ipv6(mcps__slice(host, 1, host.size - 1));
    for (size_t i = 0; i < host.size; i++)
        if ((unsigned char)host.data[i] <= ' ' || mcps__is_any(host.data[i], "<>{}\"'\\|^`,"))
            return true;
    return false;
}

static fault fault_of(mcps_str text)
{
    size_t reference = mcps__find(text, mcps_cstr("${"));
    /* Only what stands before the first unexpanded reference can be judged. */
    mcps_str known = mcps__slice(text, 0, reference);
    bool partial = known.size < text.size;
    mcpl_url url = mcpl_split_url(known);

    if (text.size == 0)
        return (fault){"is empty", "write the server's address, as in `https://example.com/mcp`"};
    if ((partial && !url.has_slashes) || text.data[0] == '$')
        return (fault){0};
    if (!url.has_slashes && !mcps__in_nocase(url.scheme, "http https"))
        return (fault){"has no scheme", "start it with `https://` or `http://`"};
    if (!mcps__in_nocase(url.scheme, "http https"))
        return (fault){"has a scheme other than http or https",
                       "start it with `https://` or `http://`"};
    if (!url.has_slashes)
        return (fault){"has no `//` after its scheme", "start it with `https://` or `http://`"};
    if (mcps__has_any(known, "\r\n\t"))
        return (fault){"has a line break or a tab inside it", "write the address on one line"};
    if (partial && url.rest.size == 0)
        return (fault){0};
    if (url.host.size == 0)
        return (fault){"has no host", "put the host after `//`, as in `https://example.com/mcp`"};
    if (is_bad_host(url.host))
        return (fault){"has a host that is not valid",
                       "write a host name with no spaces, or an IPv6 address in brackets"};
    if (url.port.size && (mcps__span(url.port, "0123456789") != url.port.size ||
                          mcps__to_double(url.port) < 1 || mcps__to_double(url.port) > 65535))
        return (fault){"has a port that is not a number from 1 to 65535",
                       "correct the port, or leave it out"};
    return (fault){0};
}

static void check_known(mcpl_run *run, const mcpl_setting *setting)
{
    if (setting->spec->field != MCPS_FIELD_URL)
        return;
    if (!mcps__is_string(setting->written)) {
        mcpl_report_wrong_type(run, setting, "an address");
        return;
    }
    mcps_str text = mcps__trim(mcps_text(setting->value));
    mcps_str path = mcps__slice(text, 0, mcps__find_any(text, "?#"));
    fault found = fault_of(text);
    if (found.problem) {
        mcpl_report_on(run, &rules[INVALID_URL], setting, "%s%s; %s %s", found.problem,
                       setting->value == setting->written ? "" : " once its variables are expanded",
                       run->client, setting->spec->effect);
        mcpl_hint(run, "%s", found.hint);
    } else if (mcps__ends_nocase(path, "/sse") && !run->server->fields[MCPS_FIELD_TRANSPORT] &&
               !mcps_get(run->server->entry.written, "type")) {
        mcpl_report_on(run, &rules[LIKELY_SSE], setting,
                       "ends in `/sse`; %s speaks Streamable HTTP to it", run->client);
        mcpl_hint(run, "if this is a legacy SSE server, add `transport: sse`");
    }
}

const mcpl_family mcpl_url_rules = {rules, MCPS__COUNT(rules), .check_known = check_known};
