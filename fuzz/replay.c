/* Runs a harness on each file named: several times after --findings, and with seeded mutations
 * after --mutate. */
#include "mutator.h"
#include "support.h"

#include "system.h"

#include <signal.h>
#include <unistd.h>

enum { DRAWS = 24, MUTANTS = 500, LARGEST_MUTANT = 4096, LARGEST_SEED = 1 << 20 };

static mcpl_dice dice;

static size_t below(size_t bound)
{
    return mcpl_roll(&dice, bound);
}

/* Replaces a short stretch by nothing, by punctuation, by any byte or by another stretch. */
static void mutate_bytes(mcps__buf *text)
{
    static const char punctuation[] = "{}[]\"',:#&*!|>-$\\ \n\t=<%@0e.";
    mcps__buf next = mcps__buf_make(NULL);
    mcps_str old = mcps__buf_text(text);
    size_t at = below(old.size);
    size_t other = below(old.size);
    size_t kind = below(8);

    mcps__put(&next, mcps__slice(old, 0, at));
    if (kind < 3)
        mcps__putc(&next, punctuation[below(sizeof punctuation - 1)]);
    else if (kind < 6)
        mcps__put(&next, mcps__slice(old, other, other + below(24)));
    else if (kind == 6)
        mcps__putc(&next, (char)below(256));
    mcps__put(&next, mcps__from(old, at + below(4)));
    mcps__buf_dispose(text);
    *text = next;
}

static mcps_str current;

/* A mutant is in no file, so this is the only way to get at it. */
static void show_input(int number)
{
    static const char label[] = "the input was:\n";

    if (write(STDERR_FILENO, label, sizeof label - 1) < 0 ||
        write(STDERR_FILENO, current.data, current.size) < 0)
        _exit(number);
}

/* In a block of exactly its size, so that ASan sees a read past the end. */
static void run(mcps_str text)
{
    void *exact = mcps__calloc(NULL, text.size);

    REQUIRE(exact);
    current = text;
    LLVMFuzzerTestOneInput(memcpy(exact, text.data, text.size), text.size);
    REQUIRE(memcmp(exact, text.data, text.size) == 0);
    mcps__free(NULL, exact);
}

static void run_mutant(mcps_str seed)
{
    bool by_structure = mcps__starts(seed, "{\"tools\"") && below(2);
    mcps__buf mutant = mcps__buf_make(NULL);

    mcps__put(&mutant, seed);
    for (size_t edits = 1 + below(3); edits > 0; edits--) {
        mcps__buf next = mcps__buf_make(NULL);

        if (by_structure &&
            fuzz_mutate_dump(&next, &dice, mcps__buf_text(&mutant), seed, LARGEST_MUTANT)) {
            mutant.size = 0;
            mcps__put(&mutant, mcps__buf_text(&next));
        } else {
            mutate_bytes(&mutant);
        }
        mcps__buf_dispose(&next);
    }
    run(mcps__buf_text(&mutant));
    mcps__buf_dispose(&mutant);
}

int main(int argc, char **argv)
{
    int draws = 0;
    int mutants = 0;

    REQUIRE(argc > 1 && strcmp(argv[argc - 1], "--mutate") != 0);
    (void)signal(SIGABRT, show_input);
    for (int i = 1; i < argc; i++) {
        mcps__buf seed = mcps__buf_make(NULL);

        if (strcmp(argv[i], "--findings") == 0) {
            draws = DRAWS;
            continue;
        }
        if (strcmp(argv[i], "--mutate") == 0) {
            draws = 0;
            mutants = 1 + MUTANTS / (argc - 1 - i);
            continue;
        }
        REQUIRE(mcpl_read_file(&seed, argv[i], LARGEST_SEED) == 0);
        run(mcps__buf_text(&seed));
        /* A harness draws its choices from its input, so padding gives a finding other draws. */
        for (int draw = 0; draw < draws; draw++) {
            mcps__putc(&seed, ' ');
            run(mcps__buf_text(&seed));
        }
        dice = fuzz_dice(mcps__buf_text(&seed));
        for (int m = 0; m < mutants; m++)
            run_mutant(mcps__buf_text(&seed));
        mcps__buf_dispose(&seed);
    }
    return 0;
}
