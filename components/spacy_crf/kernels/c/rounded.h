/* A few rows times a matrix, in 16-bit integers, of which AVX2 multiplies twice as many as floats.
 *
 * Each row and each column is scaled to the length ROUNDED_LENGTH, so no sum can pass 32 bits.
 * `pack` in ../__init__.py describes the matrix. A batch changes no result. */

#include <immintrin.h>

enum { ROUNDED_LENGTH = 32000 };
typedef int32_t Sums __attribute__((vector_size(32)));

/* Gives the factor that turns `rounded` back into `row`. */
HELPER float round_row(const float *restrict row, count depth, int16_t *restrict rounded) {
    __m256 sums = _mm256_setzero_ps();
    float squares = 1e-30f;
    count k = 0;
    for (; k + 8 <= depth; k += 8) sums += _mm256_loadu_ps(row + k) * _mm256_loadu_ps(row + k);
    for (; k < depth; k++) squares += row[k] * row[k];
    for (int lane = 0; lane < 8; lane++) squares += sums[lane];
    const float scale = ROUNDED_LENGTH / sqrtf(squares);
    for (k = 0; k + 8 <= depth; k += 8) {
        const __m256i wide = _mm256_cvtps_epi32(_mm256_loadu_ps(row + k) * scale);
        _mm_storeu_si128((__m128i *)(rounded + k), _mm_packs_epi32(_mm256_castsi256_si128(wide),
                                                                   _mm256_extracti128_si256(wide, 1)));
    }
    for (; k < depth; k++) rounded[k] = _mm_cvtss_si32(_mm_set_ss(row[k] * scale));
    if (depth % 2) rounded[depth] = 0;
    return 1 / scale;
}

/* The first two are constants at each call, so the sums stay in registers. */
HELPER void rounded_tile(const int n_rows, const int is_cut, const int16_t *rows, const float *factors,
                         count n_pairs, const __m256i *weights, count column, count width,
                         const float *const *added, float *const *outputs) {
    Sums sums[TILE_ROWS][2];
    for (int r = 0; r < n_rows; r++) sums[r][0] = sums[r][1] = (Sums){0};
    for (count k = 0; k < n_pairs; k++, weights += 2) {
        const __m256i left = weights[0], right = weights[1];
        for (int r = 0; r < n_rows; r++) {
            int32_t pair;
            memcpy(&pair, rows + 2 * (r * n_pairs + k), sizeof pair);
            Sums one = sums[r][0] + (Sums)_mm256_madd_epi16(left, _mm256_set1_epi32(pair));
            __asm__("" : "+x"(one)); /* or GCC takes all products first, and runs out of registers */
            Sums other = sums[r][1] + (Sums)_mm256_madd_epi16(right, _mm256_set1_epi32(pair));
            __asm__("" : "+x"(other));
            sums[r][0] = one, sums[r][1] = other;
        }
    }
    __m256 tile[TILE_ROWS][2];
    for (int r = 0; r < n_rows; r++)
        for (int v = 0; v < 2; v++) {
            const __m256 found = _mm256_cvtepi32_ps((__m256i)sums[r][v]) * (__m256)weights[v] * factors[r];
            if (is_cut) tile[r][v] = found;
            else _mm256_storeu_ps(outputs[r] + column + 8 * v, found + _mm256_loadu_ps(added[r] + column + 8 * v));
        }
    for (int r = 0; is_cut && r < n_rows; r++)
        for (count j = column; j < width; j++) outputs[r][j] = ((float *)tile[r])[j - column] + added[r][j];
}

/* outputs[r] = inputs[r] @ matrix + added[r] */
static TARGET void multiply_rounded(int n_rows, const float *const *inputs, count depth,
                                    const Array *matrix, count width, const float *const *added,
                                    float *const *outputs) {
    const count n_pairs = matrix->shape[1] - 1;
    int16_t rows[TILE_ROWS * 2 * n_pairs];
    float factors[TILE_ROWS];
    for (int r = 0; r < n_rows; r++) factors[r] = round_row(inputs[r], depth, rows + 2 * r * n_pairs);
#define ROUNDED_TILE(n, is_cut) rounded_tile(n, is_cut, rows, factors, n_pairs, weights, column, width, added, outputs)
#define ROUNDED_CASE(n) \
    case n: \
        for (; column + 16 <= width; column += 16, weights += 2 * (n_pairs + 1)) ROUNDED_TILE(n, 0); \
        if (column < width) ROUNDED_TILE(n, 1); \
        break;
    const __m256i *weights = matrix->data;
    count column = 0;
    switch (n_rows) {
        ROUNDED_CASE(1) ROUNDED_CASE(2) ROUNDED_CASE(3) ROUNDED_CASE(4) ROUNDED_CASE(5) ROUNDED_CASE(6)
    }
}
