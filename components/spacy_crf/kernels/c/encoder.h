/* The encoder's kernels. Each has a twin in NumPy, in the package `runtime`. */

HELPER void AT_LEVEL(prefetch)(const float *row, count width) {
    for (count j = 0; j < width; j += 16) __builtin_prefetch(row + j, 0, 2);
}

/* Of a matrix in either form. A rounded one is taken whole, from column 0. */
HELPER void AT_LEVEL(multiply)(int n_rows, const float *const *inputs, count depth, const Array *matrix,
                               count first, count stop, const float *const *added, float *const *outputs) {
#if VECTOR_BYTES == 32
    if (matrix->item_bytes == 2) multiply_rounded(n_rows, inputs, depth, matrix, stop, added, outputs);
    else
#endif
        AT_LEVEL(multiply_float)(n_rows, inputs, matrix, first, stop, added, outputs);
}

KERNEL(product) {
    const Array inputs = arrays[0], rows = arrays[1], matrix = arrays[2], bias = arrays[3];
    const Array result = arrays[4];
    const count n_rows = rows.shape[0], depth = inputs.shape[1], width = result.shape[1];
    /* A block of rows meets a strip of the matrix while both are in the cache. */
    const count block = 8 * TILE_ROWS, strip = matrix.item_bytes == 2 ? width : 64;
    for (count first = 0; first < n_rows; first += block)
        for (count column = 0; column < width; column += strip)
            for (count row = first; row < MIN(first + block, n_rows); row += TILE_ROWS) {
                const int n = MIN(TILE_ROWS, n_rows - row);
                const float *in[TILE_ROWS], *added[TILE_ROWS];
                float *out[TILE_ROWS];
                for (int r = 0; r < n; r++) {
                    in[r] = inputs.f32 + rows.i64[row + r] * depth;
                    if (!column && row + r + TILE_ROWS < n_rows)
                        AT_LEVEL(prefetch)(inputs.f32 + rows.i64[row + r + TILE_ROWS] * depth, depth);
                    added[r] = bias.f32;
                    out[r] = result.f32 + (row + r) * width;
                }
                AT_LEVEL(multiply)(n, in, depth, &matrix, column, MIN(column + strip, width), added, out);
            }
    return 0;
}

/* exp(-x), accurate to float32. Unlike libm's it is vectorised: it is 2^n * exp(rest). */
HELPER float AT_LEVEL(decay)(float x) {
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
    return power * (series * rest + 1);
}

/* sigmoid(gate) * tanh(x), with one division. */
HELPER float AT_LEVEL(gated_tanh)(float gate, float x) {
    const float decayed = AT_LEVEL(decay)(2 * x);
    return (1 - decayed) / ((1 + decayed) * (1 + AT_LEVEL(decay)(gate)));
}

/* Two loops, since each alone is a long chain of steps that wait for each other. */
HELPER void AT_LEVEL(lstm_cell)(count width, const float *restrict gates, float *restrict cell,
                                float *restrict state) {
    const float *input_gate = gates, *forget_gate = gates + width;
    const float *candidate = gates + 2 * width, *output_gate = gates + 3 * width;
    for (count j = 0; j < width; j++)
        cell[j] = cell[j] / (1 + AT_LEVEL(decay)(forget_gate[j]))
                  + AT_LEVEL(gated_tanh)(input_gate[j], candidate[j]);
    for (count j = 0; j < width; j++) state[j] = AT_LEVEL(gated_tanh)(output_gate[j], cell[j]);
}

/* One direction. The sequences come longest first, and TILE_ROWS of them step together. */
KERNEL(recur) {
    const int64_t *origins = arrays[0].i64, *lengths = arrays[1].i64, backward = *arrays[2].i64;
    const Array table = arrays[3], rows = arrays[4], matrix = arrays[5], states = arrays[6];
    const count n_sequences = arrays[1].shape[0], width = states.shape[2];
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
            }
            if (step) AT_LEVEL(multiply)(running, previous, width, &matrix, 0, 4 * width, looked_up, gates);
            for (int r = 0; r < running; r++) {
                AT_LEVEL(lstm_cell)(width, step ? gates[r] : looked_up[r], cells + r * width, state[r]);
                previous[r] = state[r];
                if (step + 1 < lengths[first + r]) {
                    const count next = origins[first + r] + (backward ? -step - 1 : step + 1);
                    AT_LEVEL(prefetch)(table.f32 + (2 * rows.i64[next] + backward) * 4 * width, 4 * width);
                }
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

HELPER void AT_LEVEL(standardize_row)(const float *restrict given, count width, float *restrict values) {
    const float mean = AT_LEVEL(total_float)(given, width) / width;
    for (count j = 0; j < width; j++) values[j] = (given[j] - mean) * (given[j] - mean);
    const float scale = 1 / sqrtf(AT_LEVEL(total_float)(values, width) / width + 1e-5f);
    for (count j = 0; j < width; j++) values[j] = (given[j] - mean) * scale;
}

KERNEL(standardize) {
    const Array table = arrays[0], rows = arrays[1], result = arrays[2];
    const count width = table.shape[1], n_rows = rows.shape[0];
    for (count row = 0; row < n_rows; row++) {
        float *values = result.f32 + row * width;
        if (row + 2 < n_rows && rows.i64[row + 2] >= 0)
            AT_LEVEL(prefetch)(table.f32 + rows.i64[row + 2] * width, width);
        if (rows.i64[row] < 0) memset(values, 0, width * sizeof(float));
        else AT_LEVEL(standardize_row)(table.f32 + rows.i64[row] * width, width, values);
    }
    return 0;
}

/* Each word's first subword, the sum of all and its last, standardized. */
KERNEL(pool_subwords) {
    const int8_t *table = arrays[0].data;
    const int64_t *numbers = arrays[1].i64, *counts = arrays[2].i64;
    const count width = arrays[0].shape[1];
    float *restrict row = malloc(2 * width * sizeof(float)), *slots = arrays[3].f32;
    if (!row) return -1;
    for (count at = 0; at < arrays[1].shape[0]; at++)
        for (count j = 0; j < width && numbers[at] >= 0; j += 64) __builtin_prefetch(table + numbers[at] * width + j, 0, 2);
    for (count word = 0; word < arrays[2].shape[0]; numbers += counts[word++], slots += 3 * width) {
        memset(row, 0, 2 * width * sizeof(float));
        for (count at = 0; at < counts[word]; at++) {
            const int8_t *restrict stored = table + MAX(numbers[at], 0) * width;
            if (numbers[at] >= 0)
                for (count j = 0; j < width; j++) row[width + j] += row[j] = stored[j];
            if (!at) AT_LEVEL(standardize_row)(row, width, slots);
        }
        for (int slot = 1; slot < 3; slot++)
            if (counts[word] == 1) memcpy(slots + slot * width, slots, width * sizeof(float));
            else AT_LEVEL(standardize_row)(row + (2 - slot) * width, width, slots + slot * width);
    }
    free(row);
    return 0;
}

KERNEL(means) {
    const Array rows = arrays[0], weights = arrays[1], groups = arrays[2], means = arrays[4];
    const count prior = *arrays[3].i64, heads = weights.shape[1], part = rows.shape[1] / heads;
    float *totals = calloc(means.shape[0] * heads, sizeof(float));
    if (!totals) return -1;
    for (count row = 0; row < rows.shape[0]; row++)
        for (count head = 0; head < heads; head++) {
            const count from = row * heads + head, to = groups.i64[row] * heads + head;
            const float weight = weights.f32[from], *restrict values = rows.f32 + from * part;
            float *restrict sum = means.f32 + to * part;
            totals[to] += weight;
            for (count j = 0; j < part; j++) sum[j] += weight * values[j];
        }
    for (count at = 0; at < means.shape[0] * heads; at++) {
        const float scale = totals[at] ? 1 / (totals[at] + prior) : 0;
        for (count j = 0; j < part; j++) means.f32[at * part + j] *= scale;
    }
    free(totals);
    return 0;
}

KERNEL(recall) {
    const Array states = arrays[0], matrix = arrays[1], shared = arrays[2], groups = arrays[3];
    const count n_rows = states.shape[0], width = states.shape[1];
    float *scratch = malloc(TILE_ROWS * width * sizeof(float));
    if (!scratch) return -1;
    for (count first = 0; first < n_rows; first += TILE_ROWS) {
        const int n = MIN(TILE_ROWS, n_rows - first);
        const float *in[TILE_ROWS], *added[TILE_ROWS];
        float *out[TILE_ROWS], *rows = states.f32 + first * width;
        for (int r = 0; r < n; r++) {
            in[r] = rows + r * width;
            added[r] = shared.f32 + groups.i64[first + r] * width;
            out[r] = scratch + r * width;
            AT_LEVEL(prefetch)(added[r], width);
        }
        AT_LEVEL(multiply)(n, in, width, &matrix, 0, width, added, out);
        for (count j = 0; j < n * width; j++) rows[j] += MAX(scratch[j], 0);
    }
    free(scratch);
    return 0;
}
