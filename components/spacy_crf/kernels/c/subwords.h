/* Cuts lines into the subwords of layers/table.py, which a Numbering knows by their hashes. */

#define HASH_FACTOR 0xD6E8FEB86659FD93u

/* Gives each line's subwords, always the longest that fits, or -1 if it has none.
 * With `longest` 0, a line is not cut, but looked up whole. */
static int cut_subwords(const Array *arrays) {
    const uint32_t *text = arrays[0].data, *slots = arrays[2].data;
    const int64_t *values = arrays[1].i64, longest = *arrays[3].i64;
    int64_t *numbers = arrays[4].i64, *counts = arrays[5].i64;
    for (count line = 0; line < arrays[5].shape[0]; line++, text++) {
        const int64_t *first = numbers;
        while (*text != '\n') {
            uint64_t hash = 0, power = 1;
            count number = 0, taken = 1, length = 0;
            while (text[length] != '\n' && (!longest || length < longest)) {
                hash += text[length++] * (power *= HASH_FACTOR);
                if (!longest && text[length] != '\n') continue;
                const count found = slots[slot_of(hash, values, &arrays[2])];
                if (found || !longest) number = found, taken = length;
                if (text[length] == ' ' && longest) break;
            }
            if (number) *numbers++ = number - 1;
            text += taken;
        }
        if (numbers == first) *numbers++ = -1;
        counts[line] = numbers - first;
    }
    return 0;
}
