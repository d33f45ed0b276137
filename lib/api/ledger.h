/* The blocks of memory that a call has allocated and not freed, so that one which is cut short
 * loses none. The linker sends the library's allocations here; see mk/libraries.mk. */
#pragma once

/* All zeros is empty. */
struct ledger {
    void *blocks; /* a tree of tsearch(3) */
};

/* Enters what this thread allocates from now on. */
void ledger_use(struct ledger *ledger);

/* Frees all its blocks. */
void ledger_free(struct ledger ledger);
