/* The lists of names that options take, for --help and for the completion scripts. */
#ifndef APP_CLI_VOCABULARY_H
#define APP_CLI_VOCABULARY_H

#include "app/catalog.h"

typedef struct {
    const char *word;
    const char *about; /* a short description, which may be empty */
} Term;

typedef ARRAY_OF(Term) Terms;

/* Adds the vocabulary's names. The names of scenes are those in the catalog. */
void vocabulary_add(Terms *names, Vocabulary vocabulary, const Catalog *catalog);

#endif
