/* What credentials look like, as pcre2 patterns. Each repetition is possessive or bounded, so no
 * text makes them slow. */
#ifndef MCPS_CONFIG_CREDENTIALS_H
#define MCPS_CONFIG_CREDENTIALS_H

/* Tokens that their issuer's prefix gives away. */
#define MCPS__VENDOR_TOKENS                                                                        \
    "(?<![A-Za-z0-9])(?:"                                                                          \
    "gh[pousr]_[A-Za-z0-9]{20,}+"                                                                  \
    "|github_pat_\\w{20,}+"                                                                        \
    "|glpat-[\\w-]{20,}+"                                                                          \
    "|sk-(?=[\\w-]{0,200}?[A-Za-z0-9]{16})[\\w-]{20,}+"                                            \
    "|[sr]k_(?:live|test)_[A-Za-z0-9]{16,}+"                                                       \
    "|xox[abeprs]-[\\w-]{10,}+"                                                                    \
    "|(?:AKIA|ASIA)[A-Z0-9]{16}(?![A-Za-z0-9])"                                                    \
    "|AIza[\\w-]{30,}+"                                                                            \
    "|(?:hf|npm|ntn|sbp|lin_api)_[A-Za-z0-9]{30,}+"                                                \
    "|(?<![_-])eyJ[\\w-]{8,}+\\.eyJ[\\w-]{8,}+\\.[\\w-]*+"                                         \
    "|-----BEGIN [A-Z ]{0,30}PRIVATE KEY-----[^-]*+"                                               \
    ")"

#endif
