// The first half of a Jacobi step, x = lambda (E + albedo F x). The product F x follows.

#include "methods/radiosity/incoming.glsl"
#include "spmv/store_x.glsl"
#include "voxels/texel.glsl"

void run(uint solid) {
    store_x(solid, lambda * (sources.at[solid] + texel_albedo(solids.at[solid].texel) * incoming_light(solid)));
}
