// The few rays that count towards each distance texel. Found once a frame, they spare every probe the rest.

#include "methods/ddgi/probes.glsl"

// Of the nearest ray's weight.
const float LEAST_WEIGHT = 0.01;

void run(uint texel) {
    vec3 direction = texel_direction(texel, DISTANCE_SIDE);
    float nearest = 0.0;
    for (uint ray = 0; ray < RAYS; ray++) nearest = max(nearest, dot(direction, directions.at[ray]));
    float least_cosine = nearest * pow(LEAST_WEIGHT, 1.0 / distance_sharpness);
    // So that a texel's weights sum to 1 in an average frame.
    float scale = 2.0 * (distance_sharpness + 1.0) / RAYS;

    uint count = 0;
    for (uint ray = 0; ray < RAYS; ray++) {
        float cosine = dot(direction, directions.at[ray]);
        if (cosine < least_cosine) continue;
        shares.at[count++ * DISTANCE_TEXELS + texel] = Share(ray, max(scale * pow(cosine, distance_sharpness), 1e-20));
    }
    share_counts.at[texel] = count;
}
