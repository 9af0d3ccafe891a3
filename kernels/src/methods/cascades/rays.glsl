// The grid of rays: one for each block of pixels, numbered in Morton order within square patches.

#include "maths/lattice.glsl"
#include "maths/packing.glsl"
#include "maths/random.glsl"
#include "view/pixels.glsl"

uvec2 ray_place(uint ray) {
    uint number = ray >> 2 * PATCH_BITS;
    return (uvec2(number % patches_across, number / patches_across) << PATCH_BITS) + morton_place(ray % (1 << 2 * PATCH_BITS));
}

uint ray_at(uvec2 place) {
    uvec2 corner = place >> PATCH_BITS;
    return ((corner.y * patches_across + corner.x) << 2 * PATCH_BITS) + morton_code(place % (1 << PATCH_BITS));
}

const uint BLOCK_PIXELS = BLOCK.x * BLOCK.y;

// The pixels of a block take turns.
uint casting_turn(uvec2 place) {
    return (frame + hash(uvec4(place, seed, 0)).x) % BLOCK_PIXELS;
}

uvec2 block_pixel(uvec2 place, uint turn) {
    return place * BLOCK + uvec2(turn % BLOCK.x, turn / BLOCK.x);
}

// False if the pixel is beyond the image or sees the sky.
bool locate_surface(uvec2 place, out uint pixel, out Pixel seen) {
    if (any(greaterThanEqual(place, image_size))) return false;
    pixel = place.y * image_size.x + place.x;
    seen = gbuffer.at[pixel];
    return sees_surface(seen);
}

// False if the ray is not cast.
bool locate_ray(uint ray, out uint pixel, out Pixel seen) {
    uvec2 place = ray_place(ray);
    return locate_surface(block_pixel(place, casting_turn(place)), pixel, seen);
}

// Second rays follow the first in `rays` and `cache_handles`.
uint second_ray_count() {
    return min(counted.at[0].second_rays, second_ray_room);
}

// A ray that brings any light counts this much at least, so that its bin does not pass for empty.
const float LEAST_WEIGHT = 3.0 / 255.0;

// Albedo has 10 bits a channel, of its square root. With its weight it can reach 2.
Ray pack_ray(vec3 light, float weight, vec3 albedo, float distance, uint top_bin) {
    uvec3 roots = uvec3(sqrt(min(albedo / 2.0, 1.0)) * 1023.0 + 0.5);
    return Ray(pack_light(light, weight > 0.0 ? max(weight, LEAST_WEIGHT) : 0.0), roots.r | roots.g << 10 | roots.b << 20, floatBitsToUint(distance) & 0xFFFF8000u | top_bin);
}

// Premultiplied.
vec4 ray_light(Ray ray) {
    return vec4(unpack_light(ray.light), float(ray.light.y >> 24) / 255.0);
}

vec3 hit_albedo(Ray ray) {
    vec3 roots = vec3(uvec3(ray.albedo, ray.albedo >> 10, ray.albedo >> 20) & 1023u) / 1023.0;
    return 2.0 * roots * roots;
}

float ray_length(Ray ray) { return uintBitsToFloat(ray.reach & 0xFFFF8000u); }
uint ray_bin(Ray ray) { return ray.reach & 0x7FFFu; }

// In `RayEnd.normal`, for a ray that hit nothing or was not cast. No packed normal has these bits.
const uint NO_END = 0x80008000u;
