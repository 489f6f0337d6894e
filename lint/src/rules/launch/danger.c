/* Command lines that plainly give away more than a server needs. */
#include "rules/launch/rules.h"

enum { DANGEROUS_COMMAND };

static const mcpl_rule rules[] = {
    [DANGEROUS_COMMAND] =
        {"dangerous-command", MCPL_WARNING,
         "the command runs a download, or opens the whole machine to a container",
         "A script that is piped from the network into a shell can be anything at each start. A "
         "container with `--privileged`, or with `/` mounted, confines nothing.",
         MCPL_DEMO "command: docker\n    args: [run, -i, -v, \"/:/host\", \"demo-mcp:1.2\"]\n",
         MCPL_DEMO
         "command: docker\n    args: [run, -i, -v, \"/srv/data:/data\", \"demo-mcp:1.2\"]\n",
         .effect = MCPS__UNSAFE, .security_severity = "8.0"},
};

#define DOWNLOADERS "curl wget irm iwr Invoke-RestMethod Invoke-WebRequest"

static bool runs_download(const mcps__launch *launch)
{
    const mcps__launcher *launcher = launch->launcher;
    mcps_str operand = launch->operand.text;

    if (launcher && launcher->scripting &&
        (mcpu_starts(operand, "$(") || mcpu_starts(operand, "<(")))
        return mcpu_in(mcpu_before(mcpu_from(operand, 2), ' '), DOWNLOADERS);
    if (!mcpu_in_nocase(launch->piped_from, DOWNLOADERS))
        return false;
    if (!launcher)
        return mcpu_in_nocase(launch->name, "iex Invoke-Expression");
    return launcher->operand == MCPS__OPERAND_FILE && !launch->runs_script &&
           !mcps__find_option(launch, launcher->local, NULL) &&
           (!mcps__is_word(launch->operand) || mcpu_is(operand, "-") ||
            mcps__find_option(launch, "-s", NULL));
}

static bool mounts_root(const mcps__option *option)
{
    mcps_str rest = option->value.text;

    if (mcpu_in(option->name, "v --volume"))
        return mcpu_starts(rest, "/:");
    for (mcps_str pair; mcpu_is(option->name, "--mount") && mcpu_next_word(&rest, ",", &pair);)
        if (mcpu_in(pair, "source=/ src=/"))
            return true;
    return false;
}

static bool switches_checks_off(mcps_str name, mcps_str value)
{
    return (mcpu_in(name, "NODE_TLS_REJECT_UNAUTHORIZED PYTHONHTTPSVERIFY") &&
            mcpu_is(value, "0")) ||
           (mcpu_is_nocase(name, "npm_config_strict_ssl") && mcpu_is(value, "false"));
}

static void report_unverified(mcpl_run *run, const mcpl_setting *setting)
{
    mcpl_report_unverified(
        run, setting, "is unsafe; the server",
        "remove it, and name your CA's certificate in `NODE_EXTRA_CA_CERTS` or `SSL_CERT_FILE`");
}

static void check_launch(mcpl_run *run, const mcps__launch *launch)
{
    if (runs_download(launch)) {
        mcpl_report_word(
            run, &rules[DANGEROUS_COMMAND], launch->program,
            "runs a download as a script; %s runs whatever that address serves, at every start",
            run->client);
        mcpl_hint(run,
                  "install the server once, from a pinned package or a script that you have read");
    }
    if (!launch->launcher)
        return;

    mcps__options options = mcps__options_of(launch);
    for (mcps__option option; mcps__next_option(&options, &option);) {
        bool is_privileged =
            mcpu_is(option.name, "--privileged") && !mcpu_is(option.value.text, "false");

        if (launch->launcher->detaching &&
            (is_privileged || (mcps__is_word(option.value) && mounts_root(&option)))) {
            mcpl_report_word(run, &rules[DANGEROUS_COMMAND], option.word,
                             "%s; %s gives the server the whole machine",
                             is_privileged ? "makes the container privileged"
                                           : "mounts the root folder",
                             run->client);
            mcpl_hint(run, "give the container only the folders and capabilities that it needs");
        } else if (mcps__is_word(option.value)
                       ? mcpu_is(option.name, "--verify-ssl") &&
                             mcpu_is_nocase(option.value.text, "false")
                       : mcpu_in(option.name,
                                 "--no-verify-ssl --unsafely-ignore-certificate-errors")) {
            mcpl_setting item = mcpl_setting_of(run, option.word);

            report_unverified(run, &item);
        }
    }
}

static void check_any(mcpl_run *run, const mcpl_setting *setting)
{
    mcps_field field = mcpl_field_of(setting);
    mcps_str text = mcps_text(setting->written);

    if (run->ignored_keys != MCPS__KEY_HTTP_ONLY || mcps__is_container(setting->written))
        return;
    if (field == MCPS_FIELD_ENV
            ? switches_checks_off(mcps_text(setting->key), text)
            : field == MCPS_FIELD_ARGS &&
                  switches_checks_off(mcpu_before(text, '='),
                                      mcpu_from(text, mcpu_before(text, '=').size + 1)))
        report_unverified(run, setting);
}

const mcpl_family mcpl_danger_rules = {rules, MCPU_COUNT(rules), .check_any = check_any,
                                       .check_launch = check_launch};
