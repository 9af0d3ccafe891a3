// The moments of one channel in each column of SSIM's window.

#include "metrics/display.glsl"
#include "metrics/ssim_window.glsl"

void run(uint index) {
    Stretch stretch = stretch_of(index);
    clear_window();
    for (int y = stretch.first - (TAPS - 1); y < stretch.end; y++) {
        uint pixel = (y + TAPS - 1) * width + stretch.line;
        vec2 values = displayed_sum_and_difference(image.at[pixel][channel], reference.at[pixel][channel]);
        slide_window(vec4(values, 0.0, 0.0));
        if (y >= stretch.first) moments.at[y * width + stretch.line] = window_moments();
    }
}
