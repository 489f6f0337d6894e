/* The settings reader, and what sound settings say of a file and its findings. */
#include "support.h"

#include "settings/review.h"

static void apply(mcpl_linter *linter, const mcpl_settings *settings)
{
    mcpl_file_settings applied;
    mcpl_subject subject = {linter, &applied, "a/b/config.yaml"};
    mcpl_report report;

    REQUIRE(mcpl_file_settings_init(&applied, settings, mcps_cstr(subject.path), NULL) == MCPS_OK);
    REQUIRE(applied.platforms <= (MCPL_LINUX | MCPL_MACOS | MCPL_WINDOWS));
    REQUIRE(mcpl_review(&report, &subject, mcps_cstr(MCPL_STDIO "trust: x\n    zzz: 1\n"), NULL) ==
            MCPS_OK);
    for (size_t i = 0; i < mcpl_report_count(&report); i++)
        REQUIRE(mcpl_report_at(&report, i)->severity <= MCPL_ERROR);
    mcpl_report_dispose(&report);
    mcpl_file_settings_dispose(&applied);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    mcpl_linter linter;
    mcpl_report faults;
    mcpl_settings *settings;

    mcpl_linter_init(&linter, MCPL_ENV_NONE, NULL);
    REQUIRE(mcpl_read_settings(&settings, &faults, &linter, MCPL_SETTINGS_NAME,
                               fuzz_text(data, size)) == MCPS_OK);
    REQUIRE((settings != NULL) == (mcpl_report_count(&faults) == 0));
    for (size_t i = 0; i < mcpl_report_count(&faults); i++) {
        const mcpl_diagnostic *fault = mcpl_report_at(&faults, i);

        REQUIRE(fault->position.line > 0 && fault->message[0] && fault->hint[0]);
    }
    if (settings)
        apply(&linter, settings);
    mcpl_settings_free(settings);
    mcpl_report_dispose(&faults);
    mcpl_linter_dispose(&linter);
    return 0;
}
