// Adds vectors to sums in memory. Every thread of a group calls `begin_sums` first and `finish_sums` last.
//
// An atomic costs about as much for 16 adjacent bytes as for 4, if adjacent threads bring them. So the
// group queues its vectors, and four threads add each at once.

#include "maths/atomics.glsl"

// More would take memory from the cache. A vector that finds no room is added at once.
const uint QUEUE_ROOM = GROUP_SIZE * 5 / 4;

shared uint queued;
shared uint64_t queued_addresses[QUEUE_ROOM];
shared vec4 queued_terms[QUEUE_ROOM];

uint64_t vector_address(uint64_t array, uint index) {
    return array + 16 * uint64_t(index);
}

void begin_sums() {
    if (COMBINE_DEPOSITS == 0) return;
    if (gl_LocalInvocationIndex == 0) queued = 0;
    barrier();
}

void add_vector(uint64_t address, vec4 term) {
    uint entry = COMBINE_DEPOSITS != 0 ? atomicAdd(queued, 1) : QUEUE_ROOM;
    if (entry < QUEUE_ROOM) {
        queued_addresses[entry] = address;
        queued_terms[entry] = term;
    } else {
        [[unroll]] for (uint i = 0; i < 4; i++) add_float(address + 4 * i, term[i]);
    }
}

void finish_sums() {
    if (COMBINE_DEPOSITS == 0) return;
    barrier();
    for (uint i = gl_LocalInvocationIndex; i < 4 * min(queued, QUEUE_ROOM); i += GROUP_SIZE) {
        add_float(queued_addresses[i / 4] + 4 * (i % 4), queued_terms[i / 4][i % 4]);
    }
}
