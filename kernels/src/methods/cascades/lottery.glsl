// Which first rays go on. Each draws a ticket, and the highest share of tickets win. So does the highest at each
// probe or cell of the cache, so that no hit finds it empty. Taking the first ray to arrive there would
// favour the places that the top of the picture sees.

#include "maths/random.glsl"

// Of GOLDEN_STEP, modulo 2^32. That sequence is not in step with the directions'.
const uint INVERSE_STEP = 0x144CBC89u;

uint ticket_shift() {
    return hash(uvec4(frame, seed, 0, 6)).x;
}

uint ticket_of(uint ray) {
    return ray * GOLDEN_STEP + ticket_shift();
}

uint holder_of(uint ticket) {
    return (ticket - ticket_shift()) * INVERSE_STEP;
}

bool wins_outright(uint ticket) {
    return to_unit(uvec2(~ticket)).x < second_ray_share;
}
