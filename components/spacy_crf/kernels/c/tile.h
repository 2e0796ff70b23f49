/* A few rows times a matrix, in the type REAL.
 *
 * The matrix is packed as (panels, inputs, 64 bytes of outputs), so that it is read in order.
 * Each sum is taken in the same order whatever the other rows are: a batch changes no result. */

#define TYPED(name) AT_LEVEL(JOIN(name, REAL))
#define LANES ((count)(VECTOR_BYTES / sizeof(REAL)))
#define PANEL ((count)(64 / sizeof(REAL)))
#define TILE_WIDTH (TILE_VECTORS * LANES)

typedef REAL TYPED(Vector) __attribute__((vector_size(VECTOR_BYTES), aligned(4), may_alias));

/* `n_rows` is a constant at each call, so the loops unroll and the sums stay in registers. */
HELPER void TYPED(fixed_tile)(const int n_rows, const REAL *const *inputs, const Array *matrix,
                              count column, count width, const REAL *const *added,
                              REAL *const *outputs) {
    const count depth = matrix->shape[1];
    const REAL *weights = (REAL *)matrix->data + column / PANEL * depth * PANEL + column % PANEL;
    TYPED(Vector) sums[TILE_ROWS][TILE_VECTORS];
    for (int r = 0; r < n_rows; r++)
        for (int v = 0; v < TILE_VECTORS; v++) sums[r][v] = (TYPED(Vector)){0};
    for (count k = 0; k < depth; k++, weights += PANEL) {
        TYPED(Vector) loaded[TILE_VECTORS];
        for (int v = 0; v < TILE_VECTORS; v++)
            loaded[v] = *(TYPED(Vector) *)(weights + v * LANES / PANEL * depth * PANEL
                                           + v * LANES % PANEL);
        for (int r = 0; r < n_rows; r++)
            for (int v = 0; v < TILE_VECTORS; v++) sums[r][v] += loaded[v] * inputs[r][k];
    }
    REAL tile[TILE_ROWS][TILE_WIDTH];
    for (int r = 0; r < n_rows; r++)
        for (int v = 0; v < TILE_VECTORS; v++) *(TYPED(Vector) *)&tile[r][v * LANES] = sums[r][v];
    for (int r = 0; r < n_rows; r++) {
        REAL *restrict output = outputs[r] + column;
        const REAL *restrict extra = added[r] + column;
        if (width - column >= TILE_WIDTH)
            for (count j = 0; j < TILE_WIDTH; j++) output[j] = tile[r][j] + extra[j];
        else
            for (count j = 0; j < width - column; j++) output[j] = tile[r][j] + extra[j];
    }
}

/* outputs[r] = inputs[r] @ matrix + added[r], for the columns from `first` to `stop`. */
static TARGET void TYPED(multiply)(int n_rows, const REAL *const *inputs, const Array *matrix,
                                   count first, count stop, const REAL *const *added,
                                   REAL *const *outputs) {
    for (count column = first; column < stop; column += TILE_WIDTH) switch (n_rows) {
#define CASE(n) case n: TYPED(fixed_tile)(n, inputs, matrix, column, stop, added, outputs); break;
        CASE(1) CASE(2) CASE(3) CASE(4) CASE(5) CASE(6)
    }
}

#undef REAL
