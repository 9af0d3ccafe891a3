// What each patch sends out. Its emission is already in the fixed light of those that see it.

#include "maths/packing.glsl"

void run(uint index) {
    uvec2 arriving = incoming.at[index];
    vec3 light = unpack_light(patches.at[index].albedo) * (unpack_light(direct.at[index]) + unpack_light(arriving));
    sent.at[index] = pack_light(light, float(arriving.y >> 24) / 255.0);
}
