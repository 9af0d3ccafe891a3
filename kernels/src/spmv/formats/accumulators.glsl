// SLOTS sums in shared memory, which any lane may add to.

#include "spmv/formats/parts.glsl"

#if DOUBLE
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

// Takes the cell's sum out and puts it back with the term. What another lane left meanwhile is the next term.
// This needs only integer atomics, and on an H100 it is faster than the driver's own atomic addition.
void add_to_cell(uint cell, Real term) {
    do {
        term += from_cell(atomicExchange(cells[cell], Cell(0)));
        term = from_cell(atomicExchange(cells[cell], to_cell(term)));
    } while (term != 0.0);
}

void add_to_slot(uint slot, Sum term) {
    [[unroll]] for (uint i = 0; i < CHANNELS; i++) add_to_cell(i * SLOTS + slot, channel_of(term, i));
}

Sum slot_sum(uint slot) {
    Sum sum;
    [[unroll]] for (uint i = 0; i < CHANNELS; i++) channel_of(sum, i) = from_cell(cells[i * SLOTS + slot]);
    return sum;
}
