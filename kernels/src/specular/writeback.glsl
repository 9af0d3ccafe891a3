// A solid voxel's side of specular light: what it shows to rays, and what SD* adds to it.

#include "maths/packing.glsl"

#define MASK 1
#define COMPUTE 2

const float VOTE_UNIT = 1048576.0;

vec3 written_value(uint solid) {
    return unpack_light(unpackUint2x32(written.at[solid]));
}

// The frames that have gone into that value, in the byte that `pack_light` has for a weight.
const float MAX_COUNTED_FRAMES = 255.0;

float written_frames(uint solid) {
    return float(unpackUint2x32(written.at[solid]).y >> 24);
}

// One store, so that racing writers cannot mix their channels.
void write_value(uint solid, vec3 value, float frames) {
    written.at[solid] = packUint2x32(pack_light(value, min(frames / MAX_COUNTED_FRAMES, 1.0)));
}

// The radiance to add to a voxel's, given its albedo and all the light that reaches it.
vec3 written_back(uint solid, vec3 albedo, vec3 light) {
#if WRITEBACK == MASK
    return written_value(solid);
#elif WRITEBACK == COMPUTE
    // As an albedo, it can never make a voxel reflect more than it receives.
    return min(written_value(solid), 1.0 - albedo) * light;
#else
    return vec3(0.0);
#endif
}

// `source` is the part of `radiance` that is emitted or comes straight from the lights.
void offer_to_reflections(uint solid, vec3 light, vec3 radiance, vec3 source) {
    if (WRITEBACK == COMPUTE) arriving.at[solid] = light;
    if (specular_rays > 0) leaving.at[solid] = direct_in_reflections != 0 ? radiance : max(radiance - source, 0.0);
}
