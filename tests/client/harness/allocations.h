/* Stands between the libraries and malloc(), through the linker's --wrap. */
#ifndef TESTS_CLIENT_ALLOCATIONS_H
#define TESTS_CLIENT_ALLOCATIONS_H

#include <stdbool.h>

/* Fails the nth allocation from now, on any thread; none for 0. */
void fail_allocation(long nth);
bool allocation_has_failed(void);

#endif
