/* cmocka, with the headers that it needs first, and an assertion for doubles. */
#ifndef TESTS_UNIT_H
#define TESTS_UNIT_H

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* Declares a test. */
#define TEST(name) static void name(void **state __attribute__((unused)))

/* Fails for NaN too. */
#define assert_near(found, wanted, tolerance) \
    check_near((found), (wanted), (tolerance), #found, __FILE__, __LINE__)

static inline void check_near(double found, double wanted, double tolerance, const char *what,
                              const char *file, int line) {
    if (!(fabs(found - wanted) <= tolerance)) {
        print_error("%s is %.17g, not %.17g within %g\n", what, found, wanted, tolerance);
        _fail(file, line);
    }
}

#endif
