/* Every kernel for one instruction set, which the macros that it undefines describe. */

#define TILE_ROWS 6 /* with TILE_VECTORS, as many sums as the registers hold */
#define HELPER static inline __attribute__((always_inline)) TARGET
#define KERNEL(name) static TARGET int AT_LEVEL(name)(const Array *arrays)
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

#define REAL float
#include "tile.h"
#define REAL double
#include "tile.h"
#if VECTOR_BYTES == 32
#include "rounded.h"
#endif
#include "encoder.h"
#include "chain.h"

static Kernel *const AT_LEVEL(kernels)[N_KERNELS] = KERNELS;

#undef LEVEL
#undef TARGET
#undef VECTOR_BYTES
#undef TILE_VECTORS
