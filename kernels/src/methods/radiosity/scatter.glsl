// Writes incoming light to the volume that pixels sample. Pixels apply their own albedo and direct light.

#include "maths/packing.glsl"
#include "methods/radiosity/incoming.glsl"
#include "voxels/grid.glsl"

void run(uint solid) {
    // A voxel that sees mostly back faces is buried, and counts for less than its exposed neighbours.
    float weight = max(1.0 - escapes.at[solid].y, 1.0 / 255.0);
    radiance.at[voxel_index(unpack_cell(solids.at[solid].cell))] = pack_light(lambda * incoming_light(solid), weight);
}
