// A probe's states, its slot, and the texels of its tiles.

#include "maths/tiles.glsl"

// Zeroed memory is NEW. A WAKING probe casts rays, but has no light yet.
const uint NEW = 0, OFF = 1, ASLEEP = 2, WAKING = 3, LIT = 4;

const uint IRRADIANCE_TEXELS = IRRADIANCE_SIDE * IRRADIANCE_SIDE, DISTANCE_TEXELS = DISTANCE_SIDE * DISTANCE_SIDE;

// Of a cell modulo the volume's size.
uint slot_of(Volume volume, ivec3 wrapped) {
    return volume.first_slot + uint((wrapped.z * volume.size.y + wrapped.y) * volume.size.x + wrapped.x);
}

// In cells from the volume's first probe.
vec3 place_in(Volume volume, vec3 position) {
    return (position - volume.origin) / volume.spacing - vec3(volume.first_cell);
}

float spacing_of(uint slot) {
    return volumes[records.at[slot].volume].spacing;
}

void add_to_list(uint slot) {
    listed.at[atomicAdd(list_end.at[0], 1)] = slot;
}

// The share of its tiles that a probe keeps in this frame.
float kept_share(uint slot) {
    float age = float(records.at[slot].age);
    return min((age - 1.0) / (age + startup_power), hysteresis);
}
