// Blends the cosine-weighted mean of a probe's rays into each texel of its irradiance tile.

#include "methods/ddgi/probes.glsl"

void run(uint index) {
    uint entry = index / IRRADIANCE_TEXELS, texel = index % IRRADIANCE_TEXELS, slot = listed.at[entry];
    vec3 direction = texel_direction(texel, IRRADIANCE_SIDE);
    vec4 sum = vec4(0.0);
    for (uint ray = 0; ray < RAYS; ray++) {
        sum += vec4(unpack_light(ray_lights_at(entry * RAYS + ray)), 1.0) * max(dot(direction, directions_at(ray)), 0.0);
    }

    uint stored = slot * IRRADIANCE_TEXELS + texel;
    vec3 light = divide_by_weight(sum), old = unpack_light(irradiances.at[stored]), root = vec3(1.0 / irradiance_gamma);
    if (irradiance_gamma == 1.0) light = mix(light, old, kept_share(slot));
    else light = pow(mix(pow(light, root), pow(old, root), kept_share(slot)), vec3(irradiance_gamma));
    irradiances.at[stored] = pack_light(light, 1.0);
    if (texel == 0) probes.at[slot].state = LIT;
}
