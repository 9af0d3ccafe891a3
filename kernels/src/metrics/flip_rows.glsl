// Filters the rows, which gives each pixel's appearance. The reference's is stored, and an image's is
// compared with it. Names in brackets are the paper's.

#include "metrics/flip_color.glsl"
#include "metrics/flip_window.glsl"

// Compresses large colour differences (qc).
const float COLOR_EXPONENT = 0.7;
// This share of the greatest colour difference (pc) is mapped to this error (pt).
const float KNEE_SHARE = 0.4, KNEE_ERROR = 0.95;

// HyAB: Abasi, Amani Tehran and Fairchild, "Distance Metrics for Very Large Color Differences" (2020).
float color_difference(vec3 a, vec3 b) {
    return pow(abs(a.x - b.x) + distance(a.yz, b.yz), COLOR_EXPONENT);
}

float flip_error(Appearance a, Appearance b) {
    if (a.color == b.color) return 0.0;
    float greatest = color_difference(to_hunt_lab(vec3(0.0, 1.0, 0.0)), to_hunt_lab(vec3(0.0, 0.0, 1.0)));
    float share = color_difference(a.color, b.color) / greatest;
    float color_error = share < KNEE_SHARE
        ? KNEE_ERROR * share / KNEE_SHARE
        : mix(KNEE_ERROR, 1.0, (share - KNEE_SHARE) / (1.0 - KNEE_SHARE));
    vec2 feature_differences = abs(a.features - b.features);
    float feature_error = sqrt(max(feature_differences.x, feature_differences.y) / sqrt(2.0));
    return pow(color_error, 1.0 - feature_error);
}

void run(uint index) {
    Stretch stretch = stretch_of(index);
    clear_window();
    float sum = 0.0;
    for (int x = stretch.first - 2 * RADIUS; x < stretch.end; x++) {
        HalfFiltered next = half_filtered.at[stretch.line * line_length + leading(x)];
        [[unroll]] for (int tap = 0; tap < TAPS; tap++) {
            vec4 color = color_weights(tap) * next.color;
            colors[tap].xyz = colors[tap + 1].xyz + color.xyz;
            colors[tap].z += color.w;
            // Edges along x and y, then points along x and y.
            vec4 weights = vec4(edge[tap], smoothing[tap], point[tap], smoothing[tap]);
            features[tap] = features[tap + 1] + weights * next.features.xyxz;
        }
        if (x < stretch.first) continue;

        Appearance seen = Appearance(
            to_hunt_lab(clamp(from_opponent(colors[0].xyz), 0.0, 1.0)),
            vec2(length(features[0].xy), length(features[0].zw)));
        uint at = slot(index, x - stretch.first);
        if (action == STORE) {
            expected.at[at] = seen;
        } else {
            float earlier = action == COMPARE_NEXT ? worst.at[at] : 0.0;
            float error = max(flip_error(seen, expected.at[at]), earlier);
            worst.at[at] = error;
            sum += error;
        }
    }
    sums.at[index] = sum;
}
