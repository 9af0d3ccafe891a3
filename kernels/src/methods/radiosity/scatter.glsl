// Writes incoming light to the volume that pixels sample, and notes whether it is still changing.

#include "methods/radiosity/solid_light.glsl"
#include "voxels/grid.glsl"

// At albedo 0.9, a step this small leaves a thousandth to come.
const float CONVERGED_STEP = 1e-4;

void run(uint solid) {
    vec3 incoming = incoming_light(solid);
    if (any(greaterThan(abs(incoming - previous.at[solid]), CONVERGED_STEP * incoming + 1e-30))) changed.at[0] = frame + 1;
    previous.at[solid] = incoming;
    offer_to_reflections(solid, incoming + direct.at[solid], outgoing_light(solid), source_light(solid));

    // A voxel that sees mostly back faces is buried, and counts for less than its exposed neighbours.
    float exposure = 1.0 - escapes.at[solid].y;
    float weight = premultiplied_alpha != 0 ? max(exposure * exposure, 1.0 / 255.0) : 1.0;
    // Pixels apply their own albedo, and have their own direct light.
    vec3 light = lambda * (subtract_direct != 0 ? incoming : incoming + direct.at[solid]);
    radiance.at[voxel_index(unpack_cell(solids.at[solid].cell))] = pack_light(light, weight);
}
