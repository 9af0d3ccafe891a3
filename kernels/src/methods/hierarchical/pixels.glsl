// Which side of the patches a pixel belongs to.

#include "view/pixels.glsl"

// The normal that `side_of` goes by.
vec3 side_normal(uint pixel, Pixel seen) {
    return unpack_normal(PBR != 0 ? glosses.at[pixel].face_normal : seen.normal);
}
