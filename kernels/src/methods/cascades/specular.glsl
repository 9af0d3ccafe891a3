// Rough specular light, from the cascade whose bins are about as wide as the lobe.

#include "maths/random.glsl"
#include "methods/cascades/ageing.glsl"
#include "methods/cascades/bins.glsl"

// A bin with fewer may have only rays that were aimed at an emitter.
const float TRUSTED_RAYS = 0.5;

// A GGX lobe fills about 4 pi alpha^2, and each cascade's bins are a quarter of the last's.
uint fitting_cascade(float alpha) {
    return uint(clamp(0.5 * log2(1.0 / (alpha * alpha * BASE_BINS)) + 0.5, 0.0, float(TOP)));
}

// The light along one direction, through each cascade's own bin up to `last`. False if cascade 0 has too few rays there.
bool light_along(uint probe, vec3 direction, uint last, out vec3 light) {
    uint bin = top_bin(direction);
    vec4 rest = unpack_bin(arriving.at[probe * BASE_BINS + bin_below(bin, 0)]);
    if (rest.w < TRUSTED_RAYS) return false;
    light = vec3(0.0);
    float transmittance = 1.0;
    // `rest` is the merged light from this cascade on, at the finest resolution that has rays.
    for (uint cascade = 0; cascade <= last && probe != NO_PROBE; cascade++) {
        uint own = bin_below(bin, cascade);
        vec4 ended = hits[cascade].at[bin_slot(cascade, probe, own)];
        float passed = cascade == TOP ? 0.0 : passages[cascade].at[quad_slot(cascade, probe, own)][own % 4];
        // The merge has aged them already.
        if (ended.w + passed < TRUSTED_RAYS * max(history, LEAST_DECAY)) break;
        light += transmittance * ended.rgb / (ended.w + passed);
        transmittance *= passed / (ended.w + passed);
        if (passed == 0.0) break;
        probe = probes[cascade].at[probe].parent;
        vec4 beyond = probe == NO_PROBE ? vec4(0.0) : merged[cascade + 1].at[bin_slot(cascade, probe, own)];
        if (beyond.w >= TRUSTED_RAYS) rest = beyond;
    }
    light += transmittance * rest.rgb;
    return true;
}

// One direction of the lobe from one probe, premultiplied. Each pixel has its own, the same in every frame.
vec4 lobe_sample(uint probe, Bsdf bsdf, uint pixel, uint number) {
    vec3 direction = ggx_direction(bsdf.normal, bsdf.to_viewer, bsdf.lobe.alpha, to_unit(r2(number) + hash(uvec4(pixel, seed, 0, 7)).xy));
    float weight = sum_of(lobe_weight(bsdf, direction));
    vec3 light;
    return weight > 0.0 && light_along(probe, direction, fitting_cascade(bsdf.lobe.alpha), light) ? weight * vec4(light, 1.0) : vec4(0.0);
}
