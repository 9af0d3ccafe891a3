// What the shaders of a ray's hit or miss hand back to the kernel that cast it.

struct RayContact {
    // The triangle's place among the opaque ones, or with MASKED_CONTACT among the masked ones.
    uint place;
    float distance;
    // Of its second and third corners.
    vec2 weights;
};

const uint NO_CONTACT = 0xFFFFFFFFu, MASKED_CONTACT = 0x80000000u;
