/* The small languages: globs, variable references, URLs and credentials. */
#include "support.h"

#include "base/unicode.h"
#include "url.h"

static bool echo_name(void *user, mcps_str name, mcps_str *value)
{
    (void)user;
    *value = name;
    return name.size % 2 == 0;
}

static void interpolate(mcps_str text)
{
    mcps_doc *doc = mcps__doc_new(NULL);
    mcps_doc *result;

    REQUIRE(doc);
    REQUIRE(mcps_interpolate(&result, doc, mcps__new_string(doc, text),
                             &(mcps_variables){echo_name, NULL}) == MCPS_OK);
    REQUIRE(mcps_text(mcps_doc_root(result)).size <= text.size);
    REQUIRE(mcps__has(text, "${") || mcps__same(mcps_text(mcps_doc_root(result)), text));
    mcps_doc_release(result);
    mcps_doc_release(doc);
}

static void redact(mcps_str text)
{
    mcps__buf out = mcps__buf_make(NULL);
    mcps_redactor *redactor;

    REQUIRE(mcps_redactor_new(&redactor, NULL) == MCPS_OK);
    REQUIRE(mcps_redactor_add(redactor, mcps_cstr("hunter2")) == MCPS_OK);
    REQUIRE(mcps_redact(redactor, text, mcps__buf_sink(&out)) == MCPS_OK);
    REQUIRE(!mcps__has(mcps__buf_text(&out), "hunter2"));
    mcps_redactor_free(redactor);
    mcps__buf_dispose(&out);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    mcps_str text = fuzz_text(data, size);
    mcps_str pattern = mcps__slice(text, 0, mcps__find_any(text, "\n"));
    mcps_str name = mcps__from(text, pattern.size + 1);
    mcpl_url url = mcpl_split_url(pattern);

    REQUIRE(mcps_name_matches(mcps_cstr("*"), name));
    REQUIRE(!mcps_name_matches(pattern, name) || mcps__has_any(pattern, "*?[") ||
            mcps__same(pattern, name) || mcps__valid_utf8_prefix(text) < size);
    REQUIRE(url.scheme.size + url.host.size + url.port.size + url.rest.size <= pattern.size);
    REQUIRE(!mcpl_is_ipv6(url.host) || mcps__has(url.host, ":"));
    interpolate(text);
    redact(text);
    return 0;
}
