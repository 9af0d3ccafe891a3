// A pixel's bounce ray. Its direction is independent of its neighbours'.

#include "maths/random.glsl"
#include "view/pixels.glsl"
#include "world/trace.glsl"

vec3 bounce_direction(uint pixel) {
    return cosine_direction(unpack_normal(gbuffer.at[pixel].normal), to_unit(hash(uvec4(pixel, 0, 0, 0)).xy));
}
