// Reduces each cascade-0 probe to its irradiance at the mean normal of its pixels, and the factor by which that
// changes as a normal tilts: the rotational gradient of Ward and Heckbert, "Irradiance Gradients" (1992).

#include "methods/cascades/ageing.glsl"
#include "methods/cascades/irradiance.glsl"

// The gradient divides by the cosine, which a bin's centre gives badly near the horizon.
const float LEAST_COSINE = 0.3;

void run(uint rank) {
    if (rank >= living_probes(0)) return;
    uint place = rosters[0].at[rank];
    vec4 normal_sum = normal_sums.at[place];
    normal_sums.at[place] = normal_sum.w < STALE_RAYS ? vec4(0.0) : normal_sum * decay_of(probes[0].at[place]);
    bool has_normal = length(normal_sum.xyz) > STALE_RAYS;
    vec3 normal = has_normal ? normalize(normal_sum.xyz) : vec3(0.0);

    vec4 sum = vec4(0.0);
    vec3 light_tilt = vec3(0.0), weight_tilt = vec3(0.0);
    float deposits = 0.0;
    [[unroll]] for (uint bin = 0; bin < BASE_BINS; bin++) {
        vec4 light = unpack_bin(arriving.at[place * BASE_BINS + bin]);
        vec3 direction = base_bin_direction(bin);
        float cosine = dot(direction, normal);
        float weight = COSINE_RAYS != 0 || !has_normal ? light.w : sign(light.w) * max(cosine, 0.0);
        vec3 tilt = direction * (weight / max(cosine, LEAST_COSINE));
        sum += vec4(light.rgb, 1.0) * weight;
        light_tilt += tilt * sum_of(light.rgb);
        weight_tilt += tilt;
        deposits += light.w;
    }
    // Even light has no gradient, whichever bins are missing.
    vec3 slope = has_normal && sum_of(sum.rgb) > 1e-30 ? light_tilt / sum_of(sum.rgb) - weight_tilt / sum.w : vec3(0.0);
    slope -= normal * dot(slope, normal);
    gradients.at[place] = Gradient(vec4(divide_by_weight(sum), sign(sum.w)) * probe_weight(deposits), vec4(slope, 1.0));
    probes[0].at[place].deposits = deposits;
}
