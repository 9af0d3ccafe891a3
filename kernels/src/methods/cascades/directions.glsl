// Where rays go: a point of the unit square from one of three sequences, and its direction.

#include "methods/cascades/bins.glsl"
#include "methods/cascades/locate.glsl"
#include "methods/cascades/rays.glsl"

// In 32-bit fixed point. `kind` is of the pixel's own probe.
uvec2 sequence_point(uint ray, Pixel seen, uint kind) {
    if (DIRECTIONS == DIRECTIONS_RANDOM) return hash(uvec4(frame, seed, ray, 4)).xy;
    uint slot = DIRECTIONS == DIRECTIONS_HIERARCHICAL ? find_slot(cell_at(seen.position, kind), kind) : NO_PROBE;
    return r2(slot == NO_PROBE ? ray : runs.at[slot].x + ranks.at[ray]) + hash(uvec4(frame, seed, 0, 0)).xy;
}

// Shirley and Chiu's concentric map (1997), which keeps near points near, lifted to the hemisphere.
vec3 concentric_direction(vec3 normal, vec2 u) {
    vec2 p = 2.0 * u - 1.0;
    bool is_wide = abs(p.x) > abs(p.y);
    float radius = is_wide ? p.x : p.y;
    float angle = PI / 4.0 * (is_wide ? p.y / p.x : 2.0 - p.x / p.y);
    return basis_around(normal) * vec3(radius * vec2(cos(angle), sin(angle)), sqrt(max(1.0 - radius * radius, 0.0)));
}

// Never 0, 1/2 or 1.
vec2 open_unit(uvec2 point) {
    return (vec2(point >> 9) + 0.5) / 8388608.0;
}

vec3 hemisphere_direction(uvec2 point, vec3 normal, bool by_cosine) {
    if (by_cosine) return normalize(concentric_direction(normal, open_unit(point)));
    vec3 direction = cylinder_direction(open_unit(point));
    return dot(direction, normal) < 0.0 ? -direction : direction;
}
