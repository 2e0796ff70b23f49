/* The CRF's two loops. Each has a twin in NumPy in the package `crf`, which explains `Moves`. */

/* The best score with which each tag can be reached from the row before. */
HELPER void AT_LEVEL(best_arrivals)(const Array *moves, const double *restrict before,
                                    double *restrict scratch, double *restrict arriving) {
    const Array sources = moves[0], targets = moves[1], narrow = moves[2];
    const int64_t *pairs = moves[3].i64;
    const double *pair_scores = moves[4].f64, *block = moves[5].f64;
    const double *lowest = moves[6].f64, *highest = moves[7].f64;
    const count n_targets = targets.shape[0];

    double assured = -INFINITY;
    for (count i = 0; i < sources.shape[0]; i++) {
        const double worst = before[sources.i64[i]] + lowest[i];
        if (__builtin_expect(worst > assured, 0)) assured = worst;
    }
    for (count j = 0; j < n_targets; j++) scratch[j] = -INFINITY;
    for (count i = 0; i < sources.shape[0]; i++) {
        const double score = before[sources.i64[i]], *row = block + i * n_targets;
        if (score + highest[i] < assured || score == -INFINITY) continue;
        for (count j = 0; j < n_targets; j++) scratch[j] = MAX(score + row[j], scratch[j]);
    }
    for (count j = 0; j < n_targets; j++) arriving[targets.i64[j]] = scratch[j];
    for (count j = 0; j < narrow.shape[0]; j++)
        arriving[narrow.i64[j]] = MAX(before[pairs[2 * j]] + pair_scores[2 * j],
                                      before[pairs[2 * j + 1]] + pair_scores[2 * j + 1]);
}

KERNEL(best_paths) {
    const Array emissions = arrays[0], lengths = arrays[1], *moves = arrays + 7;
    const double *start = arrays[2].f64, *end = arrays[3].f64, *into = arrays[4].f64;
    int64_t *tags = arrays[5].i64;
    double *arriving = arrays[6].f64;
    const count n_tags = emissions.shape[1];
    count longest = 0;
    for (count s = 0; s < lengths.shape[0]; s++) longest = MAX(lengths.i64[s], longest);
    double *best = malloc((longest + 1) * n_tags * sizeof(double));
    if (!best) return -1;

    const float *emitted = emissions.f32;
    for (count s = 0; s < lengths.shape[0]; tags += lengths.i64[s++]) {
        memcpy(arriving, start, n_tags * sizeof(double));
        for (count step = 0; step < lengths.i64[s]; step++, emitted += n_tags) {
            double *here = best + step * n_tags;
            if (step) AT_LEVEL(best_arrivals)(moves, here - n_tags, best + longest * n_tags, arriving);
            for (count j = 0; j < n_tags; j++) here[j] = arriving[j] + emitted[j];
        }
        /* Finding a predecessor again for one tag costs less than storing it for all. */
        const double *onward = end;
        for (count step = lengths.i64[s] - 1; step >= 0; step--) {
            const double *here = best + step * n_tags;
            double highest = -INFINITY;
            count chosen = 0;
            for (count j = 0; j < n_tags; j++)
                if (__builtin_expect(here[j] + onward[j] > highest, 0))
                    highest = here[j] + onward[j], chosen = j;
            tags[step] = chosen;
            onward = into + chosen * n_tags;
        }
    }
    free(best);
    return 0;
}

/* One direction. The sequences come longest first, and TILE_ROWS of them step together. */
KERNEL(sweep) {
    const int64_t *origins = arrays[0].i64, *lengths = arrays[1].i64, backward = *arrays[2].i64;
    const Array weights = arrays[3], swept = arrays[5];
    const double *edge = arrays[4].f64, *pair_weights = arrays[10].f64;
    const Array sources = arrays[6], targets = arrays[7], narrow = arrays[8], block = arrays[11];
    const int64_t *pairs = arrays[9].i64;
    const count n_sequences = arrays[1].shape[0], n_tags = weights.shape[1];
    double *scratch = calloc((2 * TILE_ROWS + 2) * n_tags, sizeof(double));
    if (!scratch) return -1;
    double *restrict leaving = scratch, *gathered[TILE_ROWS], *reached[TILE_ROWS], *next[TILE_ROWS];
    const double *zeros[TILE_ROWS];
    for (int r = 0; r < TILE_ROWS; r++) {
        zeros[r] = scratch + n_tags;
        gathered[r] = scratch + (2 + 2 * r) * n_tags;
        reached[r] = gathered[r] + n_tags;
    }

    for (count first = 0; first < n_sequences; first += TILE_ROWS) {
        int running = MIN(TILE_ROWS, n_sequences - first);
        for (int r = 0; r < running; r++)
            memcpy(swept.f64 + origins[first + r] * n_tags, edge, n_tags * sizeof(double));
        for (count step = 0; step + 1 < lengths[first]; step++) {
            while (lengths[first + running - 1] <= step + 1) running--;
            for (int r = 0; r < running; r++) {
                const count at = (origins[first + r] + (backward ? -step : step)) * n_tags;
                for (count j = 0; j < n_tags; j++) leaving[j] = swept.f64[at + j] * weights.f64[at + j];
                const double scale = 1 / AT_LEVEL(total_double)(leaving, n_tags);
                for (count i = 0; i < sources.shape[0]; i++)
                    gathered[r][i] = leaving[sources.i64[i]] * scale;
                next[r] = swept.f64 + at + (backward ? -n_tags : n_tags);
                for (count j = 0; j < narrow.shape[0]; j++)
                    next[r][narrow.i64[j]] = scale * (leaving[pairs[2 * j]] * pair_weights[2 * j]
                                                      + leaving[pairs[2 * j + 1]] * pair_weights[2 * j + 1]);
            }
            AT_LEVEL(multiply_double)(running, (const double **)gathered, &block, 0, targets.shape[0],
                                      zeros, reached);
            for (int r = 0; r < running; r++)
                for (count j = 0; j < targets.shape[0]; j++) next[r][targets.i64[j]] = reached[r][j];
        }
    }
    free(scratch);
    return 0;
}
