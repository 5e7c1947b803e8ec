/* exp, log and pow that give the same bits everywhere, which the C library's do not. Each is within
 * one unit in the last place, and exact where a double can hold the result. */
#ifndef TICKLAB_BASE_EXPONENTIAL_H
#define TICKLAB_BASE_EXPONENTIAL_H

/* The arguments must be finite. The result is NaN if it is not real, and infinite on overflow. */
double exponential(double x);
double natural_logarithm(double x);
double power(double base, double exponent);

#endif
