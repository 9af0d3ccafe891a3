// E: what each solid voxel emits, plus the direct light that it reflects.

#include "voxels/texel.glsl"
#include "world/lights.glsl"

void run(uint index) {
    Solid solid = solids.at[index];
    vec3 reflected = texel_albedo(solid.texel) / PI * batch_irradiance(solid.position, texel_normal(solid.texel));
    sources.at[index] = reflected + (light_batch.x == 0 ? solid.emission : sources.at[index]);
}
