// The first ray of each block of pixels.

#include "methods/cascades/cast.glsl"
#include "methods/cascades/directions.glsl"
#include "methods/cascades/irradiance.glsl"
#if SCREEN_FIRST
#include "methods/cascades/screen.glsl"
#endif

void run(uint ray) {
    uint pixel;
    Pixel seen;
    if (!locate_ray(ray, pixel, seen)) {
        if (SECOND_RAY != 0) ends.at[ray].normal = NO_END;
        return;
    }
    float unused;
    vec3 origin = seen.position, normal = unpack_normal(seen.normal);
    uint kind = kind_at(level_at(origin, unused), normal);
    uvec2 point = sequence_point(ray, seen, kind);
    vec3 direction = hemisphere_direction(point, normal, COSINE_RAYS != 0);
#if FROM_PROBES
    origin = (vec3(cell_at(origin, kind)) + 0.5) * spacing_of(kind);
    direction = cylinder_direction(open_unit(point));
#endif

    Landing landing;
#if SCREEN_FIRST
    if (!march_screen(origin, direction, landing))
#endif
    landing = cast_ray(origin, normal, direction, ray, 2);

#if SECOND_RAY
    bool is_black = landing.albedo == vec3(0.0);
    ends.at[ray] = RayEnd(landing.position, is_black ? NO_END : pack_normal(landing.normal));
#if !CACHE_CELLS
    // The albedo stays only where the cache has no light yet, and the second ray has to stand in.
    vec4 cached = is_black ? vec4(0.0) : cached_irradiance(landing.position, landing.normal);
    landing.light += landing.albedo * divide_by_weight(cached);
    if (cached.w > 0.0) landing.albedo = vec3(0.0);
#endif
#endif
    rays.at[ray] = pack_ray(landing.light, landing.weight, landing.albedo, landing.distance, top_bin(direction));
}
