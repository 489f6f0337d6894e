/* Addresses, as libcurl reads them. Results are new strings, and NULL for a bad address. */
#ifndef MCPC_TRANSPORT_URL_H
#define MCPC_TRANSPORT_URL_H

#include "base/text.h"

/* Why text is not an http or https address with a host; static, and NULL if it is one. */
const char *mcpc__url_fault(const char *url);

char *mcpc__url_resolve(const char *base, const char *reference);

/* For messages: without user, password, query and fragment, which may hold secrets. */
char *mcpc__url_for_display(const char *url);

bool mcpc__same_origin(const char *a, const char *b);

#endif
