/* Two doubles in one register, which every 64-bit processor has. */
#ifndef PHYSICS_TWO_H
#define PHYSICS_TWO_H

typedef double Two __attribute__((vector_size(16), aligned(8), may_alias));

/* A double and the one after it, such as the x and y of a vector. */
#define TWO(first) (*(Two *)&(first))
#define READ_TWO(first) (*(const Two *)&(first))

#endif
