/* exp and pow that give the same bits everywhere, which the C library's do not. Each is within
 * one unit in the last place, and exact where a double can hold the result. */
#ifndef TICKLAB_BASE_EXPONENTIAL_H
#define TICKLAB_BASE_EXPONENTIAL_H

/* The arguments must be finite. What has no real result gives NaN, and an overflow infinity. */
double exponential(double x);
double power(double base, double exponent);

#endif
