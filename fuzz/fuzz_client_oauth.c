/* What reaches a login from outside: a WWW-Authenticate header, a browser's request, a paste. */
#include "support.h"

#include "oauth/challenge.h"
#include "oauth/form.h"
#include "oauth/words.h"

#include <string.h>

static void put_quoted(mcpc__buf *buf, mcps_str text)
{
    mcpc__putc(buf, '"');
    for (size_t i = 0; i < text.size; i++) {
        if (text.data[i] == '"' || text.data[i] == '\\')
            mcpc__putc(buf, '\\');
        mcpc__putc(buf, text.data[i]);
    }
    mcpc__putc(buf, '"');
}

static void check_challenge(mcps_str text)
{
    mcpc__challenge found, again;
    mcpc__buf header = {0}, scopes = {0};

    REQUIRE(mcpc__read_challenge(&found, text));
    REQUIRE(found.is_bearer || !(found.lacks_scope || found.scope.size));
    REQUIRE(strcspn(mcpc__str(&found.scope).data, "\r\n") == found.scope.size);
    mcpc__add_words(&scopes, mcpc__str(&found.scope));
    REQUIRE(mcpc__has_all_words(mcpc__str(&scopes), mcpc__str(&found.scope)));

    /* Whatever another challenge quotes stays inside its quotes. */
    mcpc__puts(&header, "Basic realm=");
    put_quoted(&header, text);
    mcpc__puts(&header, ", Bearer scope=");
    put_quoted(&header, mcpc__str(&found.scope));
    REQUIRE(mcpc__read_challenge(&again, mcpc__str(&header)));
    REQUIRE(again.is_bearer && !again.lacks_scope && !again.resource_metadata.size);
    REQUIRE(mcpc__same(mcpc__str(&again.scope), mcpc__str(&found.scope)));
    mcpc__challenge_dispose(&found);
    mcpc__challenge_dispose(&again);
    mcpc__buf_dispose(&header);
    mcpc__buf_dispose(&scopes);
}

static void check_request(mcps_str text)
{
    mcpc__buf value = {0}, request = {0};
    mcps_str query;

    if (mcpc__query_of_request(&query, text))
        REQUIRE(mcpc__before(query, ' ').size == query.size &&
                mcpc__before(query, '\n').size == query.size);
    mcpc__read_field(&value, query, "state");
    REQUIRE(value.size <= query.size);
    mcpc__read_field(&value, mcpc__query_of_address(text), "code");
    mcpc__truncate(&value, 0);

    /* Any value comes back as it was sent. */
    mcpc__puts(&request, "GET /callback?code=1&state=");
    mcpc__put_form_encoded(&request, text);
    mcpc__puts(&request, " HTTP/1.1\r\n");
    REQUIRE(!mcpc__query_of_request(&query, mcpc__str(&request)));
    mcpc__puts(&request, "\r\n");
    REQUIRE(mcpc__query_of_request(&query, mcpc__str(&request)));
    REQUIRE(mcpc__read_field(&value, query, "state") == 1 && mcpc__same(mcpc__str(&value), text));
    mcpc__buf_dispose(&value);
    mcpc__buf_dispose(&request);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    check_challenge(fuzz_text(data, size));
    check_request(fuzz_text(data, size));
    return 0;
}
