// Joins columns into whole windows, and sums 1 - SSIM over them and over the channels.

#include "metrics/ssim_window.glsl"

// C1 and C2 of Wang et al., for values from 0 to 1.
const vec2 STABILIZERS = vec2(0.01 * 0.01, 0.03 * 0.03);

// Their equation 13 in terms of s = t + r and d = t - r. It is the product of
// 1 - 2 mean(d)^2 / (mean(s)^2 + mean(d)^2 + 2 C1) and 1 - 2 var(d) / (var(s) + var(d) + 2 C2).
float dissimilarity(vec4 whole) {
    vec2 of_sum = vec2(whole.x * whole.x, whole.z), of_difference = vec2(whole.y * whole.y, whole.w);
    vec2 loss = 2.0 * of_difference / (of_sum + of_difference + 2.0 * STABILIZERS);
    return loss.x + loss.y - loss.x * loss.y;
}

void run(uint index) {
    Stretch stretch = stretch_of(index);
    clear_window();
    float sum = 0.0;
    for (int x = stretch.first - (TAPS - 1); x < stretch.end; x++) {
        slide_window(moments.at[stretch.line * width + x + TAPS - 1]);
        if (x >= stretch.first) sum += dissimilarity(window_moments());
    }
    sums.at[index] = channel == 0 ? sum : sums.at[index] + sum;
}
