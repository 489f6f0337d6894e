#include "config/shell.h"

#include "base/regex.h"
#include "base/unicode.h"

#define EGRESS                                                                                     \
    "(?i)(?<![\\w.-])(?:curl|wget|nc|ncat|socat)(?![\\w.-])|/dev/tcp/"                             \
    "|\\b(?:Invoke-(?:WebRequest|RestMethod)|System\\.Net\\.WebClient)\\b"
#define PERSISTENCE                                                                                \
    "(?i)authorized_keys|\\.ssh\\b|/etc/(?:ssh\\b|pam\\.d\\b|sudoers|cron|rc\\.local|systemd)"     \
    "|\\bpam_[\\w-]{1,64}+\\.so|\\bcrontab\\b|\\.(?:bashrc|bash_profile|profile|zshrc)\\b"

/* The first word, as a shell would cut it. */
static mcps_str program_of(mcps_str command)
{
    command = mcps__trim(command);
    if (!mcps__is_any(mcps__byte(command, 0), "\"'"))
        return mcps__slice(command, 0, mcps__find_any(command, " \t\r\n"));
    command = mcps__from(command, 1);
    return mcps__slice(command, 0, mcps__find_any(command, "\"'"));
}

static bool mentions(mcps__buf *script, const char *pattern, mcps_str *mention)
{
    mcps__regex *regex = mcps__regex_new(pattern, &script->allocator);
    mcps_status status =
        regex ? mcps__regex_find(regex, mcps__buf_text(script), 0, mention) : MCPS_ERR_NOMEM;

    mcps__regex_free(regex);
    if (status == MCPS_ERR_NOMEM)
        mcps__buf_fail(script, status);
    /* What could not be searched is not known to be safe. */
    if (status != MCPS_OK)
        *mention = mcps__buf_text(script);
    return mention->data != NULL;
}

const char *mcps__screen_shell(const mcps_server *server, mcps__buf *script, mcps_str *mention)
{
    const mcps_value *args = mcps_server_get(server, MCPS_FIELD_ARGS);
    mcps_str program = program_of(mcps_text(mcps_server_get(server, MCPS_FIELD_COMMAND)));

    if (!args || !(server->config->dialect->traits & MCPS__SCREENS_SHELLS) ||
        !mcps__in_nocase(mcps__base_name(program), MCPS__SHELLS))
        return NULL;
    mcps__put(script, mcps_text(args));
    for (size_t i = 0; i < mcps_count(args); i++) {
        mcps__put(script, mcps_text(mcps_at(args, i)));
        mcps__putc(script, ' ');
    }
    if (mentions(script, EGRESS, mention))
        return "network egress";
    return mentions(script, PERSISTENCE, mention) ? "persistence" : NULL;
}

mcps_status mcps_server_screen(const char **shape, const mcps_server *server)
{
    mcps__buf script = mcps__buf_make(&server->config->doc->allocator);
    mcps_str mention;

    *shape = mcps__screen_shell(server, &script, &mention);
    return mcps__buf_finish(&script);
}
