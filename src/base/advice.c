/* "Did you mean", for every kind of word. */
#include <stdio.h>
#include <string.h>

#include "ticklab/base/diagnostics.h"

enum { LONGEST_SUGGESTED = 128 };

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

/* Insertions, deletions, replacements and swaps of neighbours, with three rows of the table. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
    size_t rows[3][LONGEST_SUGGESTED + 1];
    for (size_t i = 0; i <= a_length; i++) {
        size_t *const row = rows[i % 3];
        const size_t *const above = rows[(i + 2) % 3];
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                row[j] = i + j;
                continue;
            }
            const bool differ = ascii_lower(a[i - 1]) != ascii_lower(b[j - 1]);
            row[j] = smaller(above[j - 1] + differ, smaller(above[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && ascii_lower(a[i - 1]) == ascii_lower(b[j - 2]) &&
                ascii_lower(a[i - 2]) == ascii_lower(b[j - 1])) {
                row[j] = smaller(row[j], rows[(i + 1) % 3][j - 2] + 1);
            }
        }
    }
    return rows[a_length % 3][b_length];
}

void advice_offer(Advice *advice, const char *candidate) {
    const size_t length = strlen(advice->word);
    const size_t candidate_length = strlen(candidate);
    if (length > LONGEST_SUGGESTED || candidate_length > LONGEST_SUGGESTED) {
        return;
    }
    const size_t distance = edit_distance(advice->word, length, candidate, candidate_length);
    const bool near = distance <= 1 + length / 4 && distance < length;
    if (near && (!advice->best || distance < advice->distance)) {
        advice->best = candidate;
        advice->distance = distance;
    }
}

void advice_list(Advice *advice, const char *candidate) {
    const size_t used = strlen(advice->list);
    snprintf(advice->list + used, sizeof advice->list - used, "%s %s", used ? "," : "", candidate);
    advice_offer(advice, candidate);
}

const char *advice_text(Advice *advice, const char *otherwise) {
    if (advice->best) {
        snprintf(advice->text, sizeof advice->text, "did you mean '%s'?", advice->best);
    } else {
        snprintf(advice->text, sizeof advice->text, "%s%s", otherwise, advice->list);
    }
    return advice->text;
}
