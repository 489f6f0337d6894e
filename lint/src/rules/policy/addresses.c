/* The hosts that a command line reaches. */
#include "rules/policy/line.h"

/* `value` is a list of hosts, a daemon's address, or one of ssh's settings. */
static void judge_relay(mcpl_line *line, const mcps__option *option)
{
    const mcpl_setting *at = mcpl_place_of(line, option->value);
    mcps_str value = option->value.text;

    if (mcps__option_is(line->launch->launcher, option, "-o")) {
        mcps_str setting = mcpu_leading_name(value);

        if (mcpu_is_nocase(setting, "ProxyCommand"))
            mcpl_report_unresolved(line->judge, at, MCPL_HOSTS, "connects through another command",
                                   "name the host in between with `-J`");
        if (!mcpu_in_nocase(setting, "HostName ProxyJump"))
            return;
        value = mcpu_from(value, setting.size);
    }
    for (mcps_str host; mcpu_next_word(&value, "=, ", &host);)
        if (!mcpu_starts(host, "unix:") && !mcpu_starts(host, "npipe:") && !mcpu_is(host, "none"))
            mcpl_judge_address(line->judge, at, host);
}

bool mcpl_judge_hosts(mcpl_line *line)
{
    const mcps__launch *launch = line->launch;
    const mcps__launcher *launcher = launch->launcher;
    mcps__options options = mcps__options_of(launch);
    bool has_host =
        mcps__is_word(launch->operand) && (launcher->operand == MCPS__OPERAND_ADDRESS
                                               ? !mcps__serves_operand(launch)
                                               : launcher->operand == MCPS__OPERAND_PLACE &&
                                                     !launcher->detaching && !launcher->is_wrapper);

    if (has_host)
        mcpl_judge_address(line->judge, mcpl_place_of(line, launch->operand), launch->operand.text);
    for (mcps__option option; mcps__next_option(&options, &option);) {
        if (!mcps__is_word(option.value))
            continue;
        if (mcps__option_is(launcher, &option, launcher->relaying)) {
            judge_relay(line, &option);
        } else if (mcps__option_is(launcher, &option, launcher->reaching)) {
            mcpl_judge_address(line->judge, mcpl_place_of(line, option.value), option.value.text);
            has_host = true;
        }
    }
    return has_host && line->judge->allow[MCPL_HOSTS].is_given;
}

/* The word, or the value of `--name=value`. Empty if that is no web address. */
static mcps_str address_in(mcps_str word)
{
    if (mcpu_starts(word, "-"))
        word = mcpu_from(word, mcpu_before(word, '=').size + 1);
    return mcpu_has(word, "://") && mcpu_in_nocase(mcpu_before(word, ':'), "http https ws wss")
               ? word
               : mcps_cstr("");
}

/* There are too many bridges to list, but their names give them away. */
static bool is_bridge_name(mcps_str name)
{
    static const char *const signs[] = {"mcp-proxy",  "mcp_proxy",   "mcp-remote",
                                        "mcp-bridge", "mcp-gateway", "fastmcp"};

    for (size_t i = 0; i < MCPU_COUNT(signs); i++)
        if (mcpu_has_nocase(name, signs[i]))
            return true;
    return false;
}

static void report_if_denied(mcpl_line *line, mcps__word word, mcps_str address)
{
    size_t end;
    mcpl_name host = mcpl_address_name(line->judge->arena, address, "/?#\\", &end);

    mcpl_report_if_denied(line->judge,
                          &(mcpl_mention){mcpl_place_of(line, word), MCPL_HOSTS, host});
}

void mcpl_judge_address_arguments(mcpl_line *line)
{
    const mcps__launch *launch = line->launch;
    const mcps__launch *outer = launch->outer;
    const mcps__launcher *starter = outer ? outer->launcher : NULL;
    /* What follows an image may be the arguments of its own program. */
    bool is_in_image = starter && starter->operand == MCPS__OPERAND_IMAGE;
    bool is_bridge =
        is_bridge_name(launch->name) || (is_in_image && is_bridge_name(outer->operand.text));
    mcps__words rest = launch->start;
    mcps__word word = launch->program;

    if (launch->launcher &&
        (launch->launcher->operand != MCPS__OPERAND_FILE || launch->runs_script))
        return;
    if (starter && starter->registry && starter->operand == MCPS__OPERAND_PROGRAM &&
        address_in(word.text).size)
        mcpl_report_unresolved(line->judge, mcpl_place_of(line, word), MCPL_ANY_KIND,
                               "runs a script from the web", "run it as a package");
    do {
        mcps_str address = address_in(word.text);

        /* The rest is for the server that it starts. */
        is_bridge &= !mcpu_is(word.text, "--");
        if (address.size && is_bridge)
            mcpl_judge_address(line->judge, mcpl_place_of(line, word), address);
        else if (address.size)
            report_if_denied(line, word, address);
    } while (mcps__next_word(&rest, &word));
}
