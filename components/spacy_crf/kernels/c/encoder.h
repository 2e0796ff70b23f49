/* The encoder's kernels. Each has a twin in NumPy, in the package `runtime`. */

KERNEL(product) {
    const Array inputs = arrays[0], matrix = arrays[1], bias = arrays[2], result = arrays[3];
    const count n_rows = inputs.shape[0], depth = inputs.shape[1], width = result.shape[1];
    /* A block of rows meets a strip of the matrix while both are in the cache. */
    const count block = 8 * TILE_ROWS, strip = 64;
    for (count first = 0; first < n_rows; first += block)
        for (count column = 0; column < width; column += strip)
            for (count row = first; row < MIN(first + block, n_rows); row += TILE_ROWS) {
                const int n = MIN(TILE_ROWS, n_rows - row);
                const float *in[TILE_ROWS], *added[TILE_ROWS];
                float *out[TILE_ROWS];
                for (int r = 0; r < n; r++) {
                    in[r] = inputs.f32 + (row + r) * depth;
                    added[r] = bias.f32;
                    out[r] = result.f32 + (row + r) * width;
                }
                AT_LEVEL(multiply_float)(n, in, &matrix, column, MIN(column + strip, width), added, out);
            }
    return 0;
}

/* Accurate to float32, and unlike libm's `expf` it is vectorised. exp(-x) is 2^n * exp(rest). */
HELPER float AT_LEVEL(sigmoid)(float x) {
    x = MAX(MIN(-x, 30.0f), -30.0f);
    const int32_t biased = (int32_t)(x * 1.44269504f + 127.5f), bits = biased << 23;
    const float rest = x - (biased - 127) * 0.69314718f;
    float power, series = 1.0f / 720;
    memcpy(&power, &bits, sizeof power);
    series = series * rest + 1.0f / 120;
    series = series * rest + 1.0f / 24;
    series = series * rest + 1.0f / 6;
    series = series * rest + 0.5f;
    series = series * rest + 1;
    series = series * rest + 1;
    return 1 / (1 + power * series);
}

HELPER float AT_LEVEL(tanh)(float x) { return 2 * AT_LEVEL(sigmoid)(2 * x) - 1; }

HELPER void AT_LEVEL(lstm_cell)(count width, const float *restrict gates, float *restrict cell,
                                float *restrict state) {
    for (count j = 0; j < width; j++) {
        const float input_gate = AT_LEVEL(sigmoid)(gates[j]);
        const float forget_gate = AT_LEVEL(sigmoid)(gates[width + j]);
        cell[j] = forget_gate * cell[j] + input_gate * AT_LEVEL(tanh)(gates[2 * width + j]);
        state[j] = AT_LEVEL(sigmoid)(gates[3 * width + j]) * AT_LEVEL(tanh)(cell[j]);
    }
}

/* One direction. The sequences come longest first, and TILE_ROWS of them step together. */
KERNEL(recur) {
    const int64_t *origins = arrays[0].i64, *lengths = arrays[1].i64, backward = *arrays[2].i64;
    const Array table = arrays[3], rows = arrays[4], matrix = arrays[5], states = arrays[6];
    const count n_sequences = arrays[1].shape[0], width = matrix.shape[1];
    float *scratch = malloc(TILE_ROWS * 5 * width * sizeof(float));
    if (!scratch) return -1;
    float *cells = scratch + TILE_ROWS * 4 * width;

    for (count first = 0; first < n_sequences; first += TILE_ROWS) {
        int running = MIN(TILE_ROWS, n_sequences - first);
        const float *previous[TILE_ROWS], *looked_up[TILE_ROWS];
        float *gates[TILE_ROWS], *state[TILE_ROWS];
        memset(cells, 0, TILE_ROWS * width * sizeof(float));
        for (count step = 0; step < lengths[first]; step++) {
            while (lengths[first + running - 1] <= step) running--;
            for (int r = 0; r < running; r++) {
                const count place = origins[first + r] + (backward ? -step : step);
                looked_up[r] = table.f32 + (2 * rows.i64[place] + backward) * 4 * width;
                gates[r] = scratch + r * 4 * width;
                state[r] = states.f32 + (2 * place + backward) * width;
                for (count j = 0; j < 4 * width; j += 16) __builtin_prefetch(looked_up[r] + j, 0, 2);
            }
            if (step) AT_LEVEL(multiply_float)(running, previous, &matrix, 0, 4 * width, looked_up, gates);
            for (int r = 0; r < running; r++) {
                AT_LEVEL(lstm_cell)(width, step ? gates[r] : looked_up[r], cells + r * width, state[r]);
                previous[r] = state[r];
            }
        }
    }
    free(scratch);
    return 0;
}

KERNEL(char_maxima) {
    const Array table = arrays[0], lengths = arrays[2], maxima = arrays[3];
    const int64_t *chars = arrays[1].i64;
    const count kernel = table.shape[0], n_chars = table.shape[1], filters = table.shape[2];
    float *restrict sums = malloc(filters * sizeof(float));
    if (!sums) return -1;
    for (count word = 0; word < lengths.shape[0]; chars += lengths.i64[word++]) {
        float *restrict best = maxima.f32 + word * filters;
        for (count j = 0; j < filters; j++) best[j] = -INFINITY;
        for (count centre = 0; centre < lengths.i64[word]; centre++) {
            memset(sums, 0, filters * sizeof(float));
            for (count offset = 0; offset < kernel; offset++) {
                const count place = centre + offset - (kernel - 1) / 2;
                const count seen = place < 0 || place >= lengths.i64[word] ? 0 : chars[place];
                const float *row = table.f32 + (offset * n_chars + seen) * filters;
                for (count j = 0; j < filters; j++) sums[j] += row[j];
            }
            for (count j = 0; j < filters; j++) best[j] = MAX(sums[j], best[j]);
        }
    }
    free(sums);
    return 0;
}

KERNEL(add_rows) {
    const Array rows = arrays[0], groups = arrays[1], sums = arrays[2];
    const count width = rows.shape[1];
    for (count row = 0; row < rows.shape[0]; row++) {
        float *restrict sum = sums.f32 + groups.i64[row] * width;
        for (count j = 0; j < width; j++) sum[j] += rows.f32[row * width + j];
    }
    return 0;
}
