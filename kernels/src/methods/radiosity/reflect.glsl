// The first half of a Jacobi step: what each voxel sends out. The product with the form factors follows.

#include "methods/radiosity/solid_light.glsl"
#include "spmv/store_x.glsl"

void run(uint solid) {
    store_x(solid, outgoing_light(solid));
}
