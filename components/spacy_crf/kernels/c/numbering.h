/* The hash table of crf/numbering.py. A slot holds a value's number plus one, or 0 while free. */
static inline uint64_t slot_of(int64_t value, const int64_t *values, const Array *table) {
    const uint32_t *slots = table->data;
    const uint64_t last_slot = table->shape[0] - 1; /* one less than a power of two */
    uint64_t slot = (uint64_t)value * 0x9E3779B97F4A7C15u >> 32 & last_slot;
    while (slots[slot] && values[slots[slot] - 1] != value) slot = (slot + 1) & last_slot;
    return slot;
}

static int number(const Array *arrays) {
    const int64_t *asked = arrays[0].i64;
    int64_t *numbers = arrays[1].i64, *values = arrays[2].i64, size = *arrays[3].i64;
    uint32_t *slots = arrays[4].data;
    for (count i = 0; i < arrays[0].shape[0]; i++) {
        const uint64_t slot = slot_of(asked[i], values, &arrays[4]);
        if (!slots[slot]) {
            values[size] = asked[i];
            slots[slot] = ++size;
        }
        numbers[i] = slots[slot] - 1;
    }
    *arrays[3].i64 = size;
    return 0;
}
