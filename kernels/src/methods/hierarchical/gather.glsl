// The direct light at each patch, as a white surface there would reflect it.

#include "world/lights.glsl"

void run(uint index) {
    Patch lit = patches.at[index];
    // No ray saw this patch, or it is black.
    if (unpack_light(lit.albedo) == vec3(0.0)) return;
    vec3 light = batch_reflection(lit.position, lambert(unpack_normal(lit.normal), vec3(1.0)))[0];
    direct.at[index] = pack_light(light_batch.x == 0 ? light : unpack_light(direct.at[index]) + light, 1.0);
}
