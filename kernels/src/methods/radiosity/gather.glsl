// The direct light at each solid voxel, as a white surface there would reflect it.

#include "voxels/texel.glsl"
#include "world/lights.glsl"

void run(uint index) {
    Solid solid = solids.at[index];
    vec3 light = batch_reflection(solid.position, lambert(texel_normal(solid.texel), vec3(1.0)))[0];
    direct.at[index] = light_batch.x == 0 ? light : direct.at[index] + light;
}
