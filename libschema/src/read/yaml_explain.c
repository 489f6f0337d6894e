/* Turns libyaml's terse syntax errors into the cause and what to write. */
#include "read/yaml_read.h"

#include "base/error.h"
#include "util/utf8.h"

#include <stdio.h>

typedef struct diagnosis {
    const char *message;
    const char *hint;
    size_t offset;
} diagnosis;

static mcps_str line_around(mcps_str text, size_t offset)
{
    size_t start = mcpu_find_last(mcpu_slice(text, 0, offset), "\r\n") + 1;
    mcps_str rest = mcpu_from(text, start);

    return mcpu_slice(rest, 0, mcpu_find_any(rest, "\r\n"));
}

static bool says(const char *message, const char *words)
{
    return message && strstr(message, words);
}

static diagnosis by_character(mcps_str text, const mcps__yaml_problem *p)
{
    mcps_str line = line_around(text, p->offset);
    size_t line_start = (size_t)(line.data - text.data);
    size_t indent = mcpu_span(line, " ");
    char found = mcpu_byte(text, p->offset);

    for (size_t i = 0; i < 3; i++) {
        static const char *const markers[] = {"<<<<<<< ", "=======", ">>>>>>> "};

        if (mcpu_starts(line, markers[i]) ||
            mcpu_starts(mcpu_from(text, p->context_offset), markers[i]))
            return (diagnosis){"the file holds a merge conflict marker", "resolve the conflict",
                               mcpu_starts(line, markers[i]) ? line_start : p->context_offset};
    }
    if (mcpu_byte(line, indent) == '\t' || found == '\t')
        return (diagnosis){"YAML does not allow a tab here", "indent with spaces",
                           found == '\t' ? p->offset : line_start + indent};
    if (mcpu_starts(mcpu_from(line, indent), "\xC2\xA0"))
        return (diagnosis){"this line is indented with no-break spaces (U+00A0)",
                           "indent with ordinary spaces", line_start + indent};
    if (mcpu_starts(line, "```"))
        return (diagnosis){"the file holds a Markdown code fence", "remove the lines of backticks",
                           line_start};
    if (mcpu_is_any(found, "@`%") && says(p->problem, "cannot start any token"))
        return (diagnosis){"an unquoted value cannot start with `@`, `%` or a backtick",
                           "put the value in quotes, as in \"@scope/package\"", p->offset};
    if (found == '{' && mcpu_byte(text, p->offset - 1) == '$')
        return (diagnosis){"an unquoted `${...}` cannot stand inside `[...]` or `{...}`",
                           "put the value in quotes, as in \"${NAME}\"", p->offset - 1};
    return (diagnosis){0};
}

/* libyaml notices only on a later line that such a key did not end. */
static diagnosis by_no_break_space(mcps_str text, const mcps__yaml_problem *p)
{
    mcps_str line = line_around(text, p->offset);
    size_t at = mcpu_find(mcpu_between(text.data, line.data + line.size), mcps_cstr(":\xC2\xA0"));

    if (at == MCPU_NOT_FOUND ||
        mcpu_has_any(mcpu_between(line_around(text, at).data, text.data + at), ":#"))
        return (diagnosis){0};
    return (diagnosis){"a no-break space (U+00A0) follows this colon", "use an ordinary space",
                       at + 1};
}

static diagnosis by_problem(const mcps__yaml_problem *p)
{
    if (says(p->context, "scanning an alias"))
        return (diagnosis){"an unquoted `*` starts an alias, and this is not a valid one",
                           "put the value in quotes, as in \"*_admin\"", p->context_offset};
    if (says(p->context, "scanning an anchor") || says(p->context, " a tag"))
        return (diagnosis){"an unquoted `&` or `!` starts an anchor or a tag, and this is not one",
                           "put the value in quotes", p->context_offset};
    if (says(p->problem, "escape") || says(p->problem, "hexdecimal") ||
        says(p->problem, "hexadecimal"))
        return (diagnosis){
            "a backslash in double quotes starts an escape, and this is not a valid one",
            "use single quotes, or double each backslash", p->offset};
    if (says(p->context, "quoted scalar"))
        return (diagnosis){"this quote is never closed", "add the closing quote",
                           p->context_offset};
    if (says(p->problem, "expected ':'"))
        return (diagnosis){"this line is neither `key: value` nor a list item",
                           "put a colon and a space after the key, or indent the line",
                           p->context_offset};
    return (diagnosis){0};
}

static const char *hint_for(const mcps__yaml_problem *p)
{
    if (says(p->problem, "mapping values"))
        return "quote a value that holds `: `; or line this key up with the keys beside it";
    if (says(p->context, "flow"))
        return "close the bracket, put commas between items, and quote items that hold `[]{},:`";
    return "line this up with the entries beside it, and quote a value that holds YAML's symbols";
}

mcps_status mcps__yaml_explain(mcps_error *error, mcps_str text, const mcps__yaml_problem *problem)
{
    diagnosis known = by_character(text, problem);
    mcps__locator locator = mcps__locator_make(text);
    char wording[120];

    if (!error)
        return MCPS_ERR_SYNTAX;
    if (!known.message)
        known = by_no_break_space(text, problem);
    if (!known.message)
        known = by_problem(problem);
    if (known.message)
        return mcps__fail(error, MCPS_ERR_SYNTAX, known.offset, known.hint, "%s", known.message);
    if (!mcps__yaml_second_opinion(wording, sizeof wording, text, problem->offset))
        (void)snprintf(wording, sizeof wording, "%s", problem->problem);
    if (!says(problem->context, "flow"))
        return mcps__fail(error, MCPS_ERR_SYNTAX, problem->offset, hint_for(problem), "%s",
                          wording);
    /* At the end of the text, the bracket is the only place worth pointing at. */
    size_t offset = problem->offset < text.size ? problem->offset : problem->context_offset;
    return mcps__fail(error, MCPS_ERR_SYNTAX, offset, hint_for(problem),
                      "%s, in the brackets that are open at line %zu", wording,
                      mcps__locate(&locator, problem->context_offset).line);
}
