/* A few rows times a matrix, in the type REAL.
 *
 * The matrix is packed as (panels, inputs, 64 bytes of outputs), so that it is read in order.
 * Each sum is taken in the same order whatever the other rows are: a batch changes no result. */

#define TYPED(name) AT_LEVEL(JOIN(name, REAL))
#define LANES ((count)(VECTOR_BYTES / sizeof(REAL)))
#define PANEL ((count)(64 / sizeof(REAL)))
#define TILE_WIDTH (TILE_VECTORS * LANES)

typedef REAL TYPED(Vector) __attribute__((vector_size(VECTOR_BYTES), aligned(4), may_alias));

/* Both sizes are constants at each call, so the loops unroll and the sums stay in registers. */
HELPER void TYPED(fixed_tile)(const int n_rows, const int n_vectors, const REAL *const *inputs,
                              const Array *matrix, count column, count width,
                              const REAL *const *added, REAL *const *outputs) {
    const count depth = matrix->shape[1];
    const REAL *weights = (REAL *)matrix->data + column / PANEL * depth * PANEL + column % PANEL;
    TYPED(Vector) sums[TILE_ROWS][TILE_VECTORS];
    for (int r = 0; r < n_rows; r++)
        for (int v = 0; v < n_vectors; v++) sums[r][v] = (TYPED(Vector)){0};
    for (count k = 0; k < depth; k++, weights += PANEL) {
        TYPED(Vector) loaded[TILE_VECTORS];
        for (int v = 0; v < n_vectors; v++)
            loaded[v] = *(TYPED(Vector) *)(weights + v * LANES / PANEL * depth * PANEL
                                           + v * LANES % PANEL);
        for (int r = 0; r < n_rows; r++)
            for (int v = 0; v < n_vectors; v++) sums[r][v] += loaded[v] * inputs[r][k];
    }
    if (width - column >= n_vectors * LANES) {
        for (int r = 0; r < n_rows; r++)
            for (int v = 0; v < n_vectors; v++)
                ((TYPED(Vector) *)(outputs[r] + column))[v] =
                    sums[r][v] + ((TYPED(Vector) *)(added[r] + column))[v];
        return;
    }
    REAL tile[TILE_ROWS][TILE_WIDTH];
    for (int r = 0; r < n_rows; r++)
        for (int v = 0; v < n_vectors; v++) ((TYPED(Vector) *)tile[r])[v] = sums[r][v];
    for (int r = 0; r < n_rows; r++)
        for (count j = 0; j < width - column; j++)
            outputs[r][column + j] = tile[r][j] + added[r][column + j];
}

/* outputs[r] = inputs[r] @ matrix + added[r], for the columns from `first` to `stop`. */
static TARGET void TYPED(multiply)(int n_rows, const REAL *const *inputs, const Array *matrix,
                                   count first, count stop, const REAL *const *added,
                                   REAL *const *outputs) {
#define TILE(n_rows, n_vectors) \
    TYPED(fixed_tile)(n_rows, n_vectors, inputs, matrix, column, stop, added, outputs)
#define CASE(n) case n: TILE(n, TILE_VECTORS); break;
    for (count column = first; column < stop; column += TILE_WIDTH)
        if (n_rows == TILE_ROWS && stop - column <= TILE_WIDTH / 2) TILE(TILE_ROWS, TILE_VECTORS / 2);
        else switch (n_rows) { CASE(1) CASE(2) CASE(3) CASE(4) CASE(5) CASE(6) }
}

HELPER REAL TYPED(total)(const REAL *values, count n) {
    TYPED(Vector) sums = {0};
    REAL total = 0;
    count j = 0;
    for (; j + LANES <= n; j += LANES) sums += *(TYPED(Vector) *)(values + j);
    for (; j < n; j++) total += values[j];
    for (int lane = 0; lane < LANES; lane++) total += sums[lane];
    return total;
}

#undef REAL
