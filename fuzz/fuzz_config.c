/* The YAML reader, the config model, every rule and both reporters. */
#include "support.h"

#include "base/unicode.h"
#include "reporter.h"

static void require_printable(mcps_str text)
{
    REQUIRE(mcps__valid_utf8_prefix(text) == text.size);
    for (size_t at = 0; at < text.size;) {
        uint32_t point = mcps__next_point(text, &at);

        REQUIRE(point == '\n' || (!mcps__is_control(point) && !mcps__is_invisible(point)));
    }
}

static void lint(mcps_str text)
{
    mcps__buf out = mcps__buf_make(NULL);
    mcpl_json_list list = mcpl_json_list_open(&out, "[");
    mcpl_linter linter;
    mcpl_report report;

    mcpl_linter_init(&linter, MCPL_ENV_NONE, NULL);
    REQUIRE(mcpl_environment_add(&linter.env,
                                 mcps_cstr("TOKEN=\"from-the-environment\\n\"\nEMPTY=\n"),
                                 NULL) == MCPS_OK);
    REQUIRE(mcpl_lint(&report, &linter, "config.yaml", text) == MCPS_OK);
    for (size_t i = 0; i < mcpl_report_count(&report); i++) {
        const mcpl_diagnostic *finding = mcpl_report_at(&report, i);

        REQUIRE(finding->position.line > 0 && finding->message[0] && finding->hint[0]);
        /* What printf() makes of a table row that lacks its effect. */
        REQUIRE(!strstr(finding->message, "Hermes (null)") || mcps__has(text, "(null)"));
    }
    mcpl_put_report_text(&out, &report, false);
    mcpl_put_report_json(&list, &report);
    REQUIRE(out.status == MCPS_OK);
    require_printable(mcps__buf_text(&out));
    REQUIRE(!mcps__has(mcps__buf_text(&out), "from-the-environment") ||
            mcps__has(text, "from-the-"));
    mcps__buf_dispose(&out);
    mcpl_report_dispose(&report);
    mcpl_linter_dispose(&linter);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const mcps_server *server;
    mcps_config *config;
    mcps_error error;

    fuzz_require_explained(
        mcps_config_read(&config, fuzz_text(data, size), "hermes", NULL, NULL, &error), &error);
    for (size_t i = 0; config && (server = mcps_config_server(config, i)) != NULL; i++) {
        char hex[MCPS_ENTRY_FINGERPRINT_SIZE];
        mcps_status status = mcps_entry_fingerprint(hex, mcps_server_entry(server), NULL);

        REQUIRE(status == MCPS_ERR_VALUE || strlen(hex) == MCPS_ENTRY_FINGERPRINT_SIZE - 1);
    }
    mcps_config_free(config);
    lint(fuzz_text(data, size));
    return 0;
}
