// The values from 0 to 1 that PSNR and SSIM compare.

float displayed(float value) {
    if (is_linear == 0) return clamp(value, 0.0, 1.0);
    float exposed = max(value * exposure, 0.0);
    float compressed = exposed / (1.0 + exposed);
    // sRGB, IEC 61966-2-1.
    return compressed <= 0.0031308 ? 12.92 * compressed : 1.055 * pow(compressed, 1.0 / 2.4) - 0.055;
}

// The sum and the difference of two values as displayed.
vec2 displayed_sum_and_difference(float value, float expected) {
    float a = displayed(value), b = displayed(expected);
    // A compiler may fuse the subtraction with one side's last product, so that equal values would differ.
    return vec2(a + b, value == expected || a == b ? 0.0 : a - b);
}
