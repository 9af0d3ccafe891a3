// Gives the voxels that specular rays meet the light of the patches at their surface.

#include "methods/hierarchical/blend.glsl"
#include "specular/writeback.glsl"
#include "voxels/texel.glsl"

void run(uint index) {
    Solid solid = solids.at[index];
    vec3 radiance = light_scale * solid.emission + blended_light(solid.position, texel_normal(solid.texel));
    offer_to_reflections(index, vec3(0.0), radiance, vec3(0.0));
}
