// A ray's march across the G-buffer. A hit there needs no BVH and no shadow ray, but the march cannot see
// what hides behind the visible surfaces.

#include "methods/cascades/cast.glsl"
#include "view/pixels.glsl"
#include "view/project.glsl"

// The first step is two pixels long, and each is half as long again as all before it.
const uint SCREEN_STEPS = 12;

bool pixel_showing(vec3 point, out uint pixel, out float pixel_size) {
    vec2 place;
    if (!project(lens, point, place, pixel_size)) return false;
    pixel = uint(place.y) * image_size.x + uint(place.x);
    return true;
}

bool march_screen(vec3 origin, vec3 direction, out Landing landing) {
    uint pixel;
    float pixel_size;
    if (!pixel_showing(origin, pixel, pixel_size)) return false;
    float near = pixel_size, far = 2.0 * pixel_size;
    for (uint i = 0; i < SCREEN_STEPS; i++, near = far, far *= 1.5) {
        if (!pixel_showing(origin + far * direction, pixel, pixel_size)) return false;
        Pixel seen = gbuffer.at[pixel];
        vec3 normal = unpack_normal(seen.normal);
        float approach = dot(direction, normal), distance = dot(seen.position - origin, normal) / approach;
        if (!(sees_surface(seen) && approach < 0.0 && distance <= far)) continue;

        // The ray has crossed the plane of what is seen here. It hit only if the crossing is seen too.
        vec3 crossing = origin + distance * direction;
        if (distance < near || !pixel_showing(crossing, pixel, pixel_size)) return false;
        seen = gbuffer.at[pixel];
        if (!sees_surface(seen) || length(seen.position - crossing) > 3.0 * pixel_size) return false;
        landing = Landing(distance, seen.position, unpack_normal(seen.normal), total_albedo(pixel_bsdf(pixel)), direct.at[pixel], 1.0);
        return true;
    }
    return false;
}
