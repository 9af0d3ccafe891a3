// Writes incoming light to the volume that pixels sample, and notes whether it is still changing.

#include "methods/radiosity/solid_light.glsl"
#include "rest/change.glsl"
#include "voxels/grid.glsl"

void run(uint solid) {
    vec3 incoming = incoming_light(solid);
    note_step(incoming - previous.at[solid], incoming);
    previous.at[solid] = incoming;
    offer_to_reflections(solid, incoming + direct.at[solid], outgoing_light(solid), source_light(solid));

    // A voxel that sees mostly back faces is buried, and counts for less than its exposed neighbours.
    float exposure = 1.0 - escapes.at[solid].y;
    float weight = premultiplied_alpha != 0 ? max(exposure * exposure, 1.0 / 255.0) : 1.0;
    // Pixels apply their own albedo, and have their own direct light.
    vec3 light = lambda * (subtract_direct != 0 ? incoming : incoming + direct.at[solid]);
    radiance.at[voxel_index(unpack_cell(solids.at[solid].cell))] = pack_light(light, weight);
}
