// Adds vectors to sums in memory. Every thread of a group calls `begin_sums` first and `finish_sums` last.
//
// An atomic costs about as much for 16 adjacent bytes as for 4, if adjacent threads bring them. So the
// group queues its vectors, and four threads add each at once.

#include "maths/atomics.glsl"

uint64_t vector_address(uint64_t array, uint index) {
    return array + 16 * uint64_t(index);
}

#if COMBINE_DEPOSITS
const uint MOST_SUMS_A_THREAD = 4;

shared uint queued;
shared uint64_t queued_addresses[MOST_SUMS_A_THREAD * GROUP_SIZE];
shared vec4 queued_terms[MOST_SUMS_A_THREAD * GROUP_SIZE];

void begin_sums() {
    if (gl_LocalInvocationIndex == 0) queued = 0;
    barrier();
}

void add_vector(uint64_t address, vec4 term) {
    uint entry = atomicAdd(queued, 1);
    queued_addresses[entry] = address;
    queued_terms[entry] = term;
}

void finish_sums() {
    barrier();
    for (uint i = gl_LocalInvocationIndex; i < 4 * queued; i += GROUP_SIZE) {
        add_float(queued_addresses[i / 4] + 4 * (i % 4), queued_terms[i / 4][i % 4]);
    }
}
#else
void begin_sums() {}

void add_vector(uint64_t address, vec4 term) {
    [[unroll]] for (uint i = 0; i < 4; i++) add_float(address + 4 * i, term[i]);
}

void finish_sums() {}
#endif
