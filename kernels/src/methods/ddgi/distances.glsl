// Blends the mean and the mean square of a probe's ray lengths into each texel of its distance tile.

#include "methods/ddgi/probes.glsl"

void run(uint index) {
    uint entry = index / DISTANCE_TEXELS, texel = index % DISTANCE_TEXELS, slot = listed.at[entry];
    uint stored = slot * DISTANCE_TEXELS + texel;
    float limit = distance_limit * spacing_of(slot);

    // The past counts as so many average frames. A frame whose rays all pass far from the texel counts for little.
    float kept = kept_share(slot);
    vec2 old = unpackUnorm2x16(moments.at[stored]);
    vec3 sum = vec3(old.x, dot(old, old), 1.0) * (kept / (1.0 - kept));
    for (uint i = 0; i < share_counts.at[texel]; i++) {
        Share share = shares_at(i * DISTANCE_TEXELS + texel);
        float distance = min(ray_distances_at(entry * RAYS + share.ray), limit) / limit;
        sum += vec3(distance, distance * distance, 1.0) * share.weight;
    }
    // In 16 bits, the deviation keeps the precision that a mean square would lose.
    vec2 means = sum.xy / sum.z;
    moments.at[stored] = packUnorm2x16(vec2(means.x, sqrt(max(means.y - means.x * means.x, 0.0))));
}
