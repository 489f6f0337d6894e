/* Runs a harness on each file named, and on seeded mutations of it. */
#include "support.h"

#include "system.h"

enum { MUTANTS = 600, LARGEST_SEED = 1 << 20 };

static size_t below(size_t bound)
{
    static uint64_t state = 0x9E3779B97F4A7C15U;

    state ^= state << 13;
    state ^= state >> 7;
    state ^= state << 17;
    return bound ? (size_t)(state % bound) : 0;
}

/* Replaces a short stretch by nothing, by punctuation, by any byte or by another stretch. */
static void mutate(mcps__buf *text)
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

/* In a block of exactly its size, so that ASan sees a read past the end. */
static void run(mcps_str text)
{
    void *exact = mcps__calloc(NULL, text.size);

    REQUIRE(exact);
    LLVMFuzzerTestOneInput(memcpy(exact, text.data, text.size), text.size);
    mcps__free(NULL, exact);
}

int main(int argc, char **argv)
{
    REQUIRE(argc > 1);
    for (int i = 1; i < argc; i++) {
        mcps__buf seed = mcps__buf_make(NULL);

        REQUIRE(mcpl_read_file(&seed, argv[i], LARGEST_SEED) == 0);
        run(mcps__buf_text(&seed));
        for (int m = 0; m < MUTANTS; m++) {
            mcps__buf mutant = mcps__buf_make(NULL);

            mcps__put(&mutant, mcps__buf_text(&seed));
            for (size_t edits = 1 + below(3); edits > 0; edits--)
                mutate(&mutant);
            run(mcps__buf_text(&mutant));
            mcps__buf_dispose(&mutant);
        }
        mcps__buf_dispose(&seed);
    }
    printf("%d seeds, %d mutants each\n", argc - 1, MUTANTS);
    return 0;
}
