// Lists the probes that cast rays in this frame.

#include "methods/ddgi/probes.glsl"

void run(uint slot) {
    uint state = probes.at[slot].state;
    if (state < WAKING && !(state == ASLEEP && records.at[slot].is_wanted != 0)) return;
    if (state == ASLEEP) probes.at[slot].state = WAKING;
    records.at[slot].age++;
    add_to_list(slot);
}
