/* What every algorithm promises. contract.c tries each promise on each algorithm in the list. */
#ifndef MO_TESTS_CONTRACT_H
#define MO_TESTS_CONTRACT_H

#include "tests/support/tap.h"
#include "tests/support/trial.h"

typedef struct promise {
    const char *name;
    void (*check)(subject tried);
    bool cpu_only; /* too many generations for the stand-in device, or nothing to do with it */
} promise;

#define PROMISE(check, cpu_only) {#check, check, cpu_only}

/* Each ends at a NULL name. */
extern const promise promises_of_accounting[], promises_of_repetition[], promises_of_shapes[];

/* Checks the solver's account of a finished trial against the objective's own record. */
void check_account(const trial *done);

#endif
