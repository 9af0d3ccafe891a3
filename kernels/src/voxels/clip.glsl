// Clipping polygons to the unit cube, and measuring what is left.

#include "maths/packing.glsl"

// A triangle cut by six planes has at most nine corners.
struct Polygon {
    int count;
    vec3 corners[9];
};

// Keeps the part where dot(plane.xyz, p) + plane.w >= 0.
Polygon clip(Polygon polygon, vec4 plane) {
    Polygon kept;
    kept.count = 0;
    vec3 from = polygon.corners[max(polygon.count - 1, 0)];
    float from_height = dot(plane, vec4(from, 1.0));
    for (int i = 0; i < polygon.count; i++) {
        vec3 to = polygon.corners[i];
        float to_height = dot(plane, vec4(to, 1.0));
        if ((from_height < 0.0) != (to_height < 0.0) && kept.count < 9) {
            kept.corners[kept.count++] = from + (to - from) * (from_height / (from_height - to_height));
        }
        if (to_height >= 0.0 && kept.count < 9) kept.corners[kept.count++] = to;
        from = to;
        from_height = to_height;
    }
    return kept;
}

// Of the part of a polygon from height `bottom` to the next: its centroid, and its area seen along z (w).
vec4 measure_layer(Polygon polygon, float bottom) {
    for (int side = 0; side < 2; side++) polygon = clip(polygon, side == 0 ? vec4(0, 0, 1, -bottom) : vec4(0, 0, -1, bottom + 1.0));
    vec4 sum = vec4(0.0);
    vec3 a = polygon.corners[0];
    for (int i = 2; i < polygon.count; i++) {
        vec3 b = polygon.corners[i - 1], c = polygon.corners[i];
        sum += vec4((a + b + c) / 3.0, 1.0) * abs(cross(b - a, c - a).z) / 2.0;
    }
    return vec4(divide_by_weight(sum), sum.w);
}

// The same area for the whole plane through `point`, within the unit cube.
float plane_area(vec3 normal, vec3 point) {
    Polygon square;
    square.count = 4;
    for (int i = 0; i < 4; i++) {
        vec2 corner = vec2(i == 1 || i == 2, i >= 2);
        square.corners[i] = vec3(corner, point.z - dot(normal.xy, corner - point.xy) / normal.z);
    }
    return measure_layer(square, 0.0).w;
}
