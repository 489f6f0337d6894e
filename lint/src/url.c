#include "url.h"

#define HEX_DIGITS "0123456789abcdefABCDEF"

mcpl_url mcpl_split_url(mcps_str text)
{
    mcps_str none = mcps__slice(text, 0, 0);
    mcpl_url url = {none, false, none, none, none, none, none};
    size_t scheme_size = mcps__span_alnum(text, "+-.");

    if (mcps__byte(text, scheme_size) != ':')
        return url;
    url.scheme = mcps__slice(text, 0, scheme_size);
    url.has_slashes = mcps__starts(mcps__from(text, scheme_size), "://");
    if (!url.has_slashes)
        return url;
    text = mcps__from(text, scheme_size + strlen("://"));

    mcps_str authority = mcps__slice(text, 0, mcps__find_any(text, "/?#"));
    mcps_str login = mcps__slice(authority, 0, mcps__find_last(authority, "@") + 1);
    mcps_str address = mcps__from(authority, login.size);
    size_t after_bracket = mcps__find_last(address, "]") + 1;
    size_t colon = mcps__find_any(mcps__from(address, after_bracket), ":");

    url.rest = mcps__from(text, authority.size);
    url.user = mcps__slice(login, 0, mcps__find_any(login, ":@"));
    url.password = mcps__slice(login, url.user.size + 1, login.size ? login.size - 1 : 0);
    url.host = colon == MCPS__NOT_FOUND ? address : mcps__slice(address, 0, after_bracket + colon);
    url.port = mcps__from(address, url.host.size + 1);
    return url;
}

bool mcpl_is_ipv6(mcps_str text)
{
    size_t groups = 0;

    text = mcps__slice(text, 0, mcps__find_any(text, "%"));

    size_t gap = mcps__find(text, mcps_cstr("::"));
    bool has_gap = gap != MCPS__NOT_FOUND;
    if ((has_gap && mcps__has(mcps__from(text, gap + 1), "::")) ||
        (mcps__starts(text, ":") && gap != 0) ||
        (mcps__ends_nocase(text, ":") && !mcps__ends_nocase(text, "::")))
        return false;
    for (mcps_str group; mcps__next_word(&text, ":", &group); groups++) {
        if (text.size == 0 && mcps__has(group, ".") &&
            mcps__span(group, "0123456789.") == group.size)
            groups++;
        else if (group.size > 4 || mcps__span(group, HEX_DIGITS) != group.size)
            return false;
    }
    return has_gap ? groups < 8 : groups == 8;
}
