// SLOTS sums in shared memory, which any lane may add to.

#include "spmv/formats/parts.glsl"

#if HAS_SHARED_ADD
#define Cell Real
#define to_cell(number) number
#define from_cell(cell) cell
#elif DOUBLE
#define Cell uint64_t
#define to_cell doubleBitsToUint64
#define from_cell uint64BitsToDouble
#else
#define Cell uint
#define to_cell floatBitsToUint
#define from_cell uintBitsToFloat
#endif

shared Cell cells[SLOTS * CHANNELS];

void clear_slot(uint slot) {
    [[unroll]] for (uint i = 0; i < CHANNELS; i++) cells[i * SLOTS + slot] = Cell(0);
}

void add_to_cell(uint cell, Real term) {
#if HAS_SHARED_ADD
    atomicAdd(cells[cell], term);
#else
    Cell expected, found = cells[cell];
    do {
        expected = found;
        found = atomicCompSwap(cells[cell], expected, to_cell(from_cell(expected) + term));
    } while (found != expected);
#endif
}

void add_to_slot(uint slot, Sum term) {
    [[unroll]] for (uint i = 0; i < CHANNELS; i++) add_to_cell(i * SLOTS + slot, channel_of(term, i));
}

Sum slot_sum(uint slot) {
    Sum sum;
    [[unroll]] for (uint i = 0; i < CHANNELS; i++) channel_of(sum, i) = from_cell(cells[i * SLOTS + slot]);
    return sum;
}
