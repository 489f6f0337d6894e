#include "inert.h"

#include "base/stretch.h"

/* Takes one byte, and returns what to write in its place; NULL for the byte itself. */
static const char *step(mcpl_inert *s, char c)
{
    mcps_str recent = {s->recent, sizeof s->recent};
    const char *escape = NULL;

    if (c == '[' && (mcps__ends_nocase(recent, "##") || mcps__is_nocase(recent, "##vso")))
        escape = "\\u005b";
    else if (c == ':' && s->after_first_colon && !s->writes_commands)
        escape = "\\u003a";
    s->after_first_colon = c == ':' && !s->past_indent;
    s->past_indent = !mcps__is_newline(c) && (s->past_indent || (c != ' ' && c != '\t'));
    memmove(s->recent, s->recent + 1, sizeof s->recent - 1);
    s->recent[sizeof s->recent - 1] = c;
    return escape;
}

/* Inside a line, only a bracket or the line's end matters. Returns how many bytes it passed. */
static size_t pass_plain(mcpl_inert *s, const char *bytes, size_t size)
{
    if (!s->past_indent || s->after_first_colon)
        return 0;

    size_t count = (size_t)(mcps__stop_at(bytes, bytes + size, '[', '\r', '\n') - bytes);
    size_t fresh = count < sizeof s->recent ? count : sizeof s->recent;
    memmove(s->recent, s->recent + fresh, sizeof s->recent - fresh);
    memcpy(s->recent + sizeof s->recent - fresh, bytes + count - fresh, fresh);
    return count;
}

static bool write_inert(void *user, const char *bytes, size_t size)
{
    mcpl_inert *s = user;
    size_t written = 0;

    for (size_t i = 0; i < size; i++) {
        i += pass_plain(s, bytes + i, size - i);
        if (i == size)
            break;

        const char *escape = step(s, bytes[i]);
        if (!escape)
            continue;
        if (!s->next.write(s->next.user, bytes + written, i - written) ||
            !s->next.write(s->next.user, escape, strlen(escape)))
            return false;
        written = i + 1;
    }
    return s->next.write(s->next.user, bytes + written, size - written);
}

mcps_sink mcpl_inert_sink(mcpl_inert *state)
{
    return (mcps_sink){write_inert, state};
}
