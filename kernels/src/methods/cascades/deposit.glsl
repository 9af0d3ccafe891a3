// Splits each ray: its light goes to the cascade in whose interval it ended, and each cascade below counts
// it as having gone through.

#include "methods/cascades/bins.glsl"
#include "methods/cascades/cells.glsl"
#include "methods/cascades/locate.glsl"
#include "methods/cascades/sums.glsl"

// `probe` is in cascade 0.
void split(uint probe, Ray ray, vec4 light) {
    if (light.w == 0.0) return;
    float interval_end = first_interval_end(probes[0].at[probe].kind);
    if (PIXEL_CASCADE != 0 && OF_SECOND_RAYS == 0 && ray_length(ray) <= interval_end / 4.0) return;
    uint64_t address;
    [[unroll]] for (uint cascade = 0; cascade < CASCADES; cascade++) {
        if (probe == NO_PROBE) return;
        uint bin = bin_below(ray_bin(ray), cascade);
        address = vector_address(uint64_t(hits[cascade]), bin_slot(cascade, probe, bin));
        if (ray_length(ray) <= interval_end || cascade == TOP) break;
        add_float(vector_address(uint64_t(passages[cascade]), quad_slot(cascade, probe, bin)) + 4 * (bin % 4), light.w);
        probe = probes[cascade].at[probe].parent;
        interval_end *= 4.0;
    }
    add_vector(address, light);
}

#if OF_SECOND_RAYS
void deposit(uint index) {
    if (index >= second_ray_count()) return;
    uint probe = probe_of(cache_handles.at[continued.at[index]]);
    Ray ray = rays.at[first_ray_count + index];
    if (probe != NO_PROBE) split(probe, ray, ray_light(ray));
}
#else
// Into the pixel's own probe, and the next level's where the two overlap.
void deposit(uint ray) {
    uvec2 handles = own_handles.at[ray];
    Ray traced = rays.at[ray];
    vec4 light = light_with_cache(ray, 0, NO_PROBE);
    // Where the mean normal serves only the slope, an eighth of the rays give a good enough one.
    bool is_sampled = IRRADIANCE == IRRADIANCE_GRADIENT && (COSINE_RAYS == 0 || (ray + frame) % 8 == 0);
    uint pixel;
    Pixel seen;
    is_sampled = is_sampled && locate_ray(ray, pixel, seen);
    [[unroll]] for (uint i = 0; i < 2; i++) {
        uint probe = probe_of(handles[i]);
        if (probe == NO_PROBE) return;
        split(probe, traced, light);
        if (is_sampled) add_vector(vector_address(uint64_t(normal_sums), probe), vec4(unpack_normal(seen.normal), 1.0));
    }
}
#endif

void run(uint group, uint lane) {
    begin_sums();
    deposit(group * GROUP_SIZE + lane);
    finish_sums();
}
