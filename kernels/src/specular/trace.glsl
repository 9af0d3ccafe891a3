// Adds each pixel's specular indirect light, and offers all its specular light to its voxel.

#include "maths/random.glsl"
#include "specular/writeback.glsl"
#include "view/pixels.glsl"
#include "voxels/traverse.glsl"
#include "world/sky.glsl"

// Each pixel has its own run of the R2 sequence, the same in every frame, so a still picture stays still.
vec3 reflected_light(uint pixel, vec3 position) {
    Bsdf bsdf = pixel_bsdf(pixel);
    vec3 face_normal = unpack_normal(glosses.at[pixel].face_normal);
    if (geometric_normals != 0) bsdf.normal = face_normal;
    vec3 origin = clear_of_surface(position, face_normal);
    uvec2 shift = hash(uvec4(pixel, seed, 0, 0)).xy;

    // Rays estimate the mean light in the lobe, whose albedo is known: only the light is noisy.
    vec3 sum = vec3(0.0), weights = vec3(0.0);
    for (uint i = 0; i < specular_rays; i++) {
        vec3 direction = ggx_direction(bsdf.normal, bsdf.to_viewer, bsdf.lobe.alpha, to_unit(r2(i) + shift));
        vec3 weight = lobe_weight(bsdf, direction);
        if (weight == vec3(0.0) || dot(direction, face_normal) <= 0.0) continue;
        VoxelHit hit;
        if (!trace_voxels(origin, direction, hit)) sum += weight * sky_along(direction);
        else if (dot(direction, hit.normal) < 0.0) sum += weight * leaving.at[hit.solid];
        weights += weight;
    }
    return bsdf.lobe.albedo * sum / max(weights, 1e-20);
}

// The article's proximity mask: only pixels near the voxel's centre, as seen along the normal, may write.
bool passes_mask(Pixel seen, vec3 place) {
    vec3 centred = (fract(place) - 0.5) * (1.0 - abs(unpack_normal(seen.normal)));
    return max(1.0 - mask.y * length(centred) / pow(seen.distance, mask.x), 0.0) >= mask.z;
}

void run(uint index) {
    uint pixel;
    if (!locate_pixel(index, pixel)) return;
    Pixel seen = gbuffer.at[pixel];
    vec3 place = clamp(to_grid(seen.position), -1.0, 2048.0);
    if (!sees_surface(seen) || !in_grid(ivec3(floor(place)))) return;

    vec3 light = reflected_light(pixel, seen.position);
    if (shows != 0) gi.at[pixel] += light;

    uint voxel = voxel_index(ivec3(place));
    if (WRITEBACK == 0 || writes == 0 || volume.at[voxel] == 0) return;
    uint solid = solid_in(voxel);
    light += glosses.at[pixel].highlight;
#if WRITEBACK == MASK
    // Where several pixels pass, the last to write wins.
    if (passes_mask(seen, place)) write_value(solid, light, 1.0);
#elif WRITEBACK == COMPUTE
    // A lobe scatters no more than its albedo of the light that reaches it, however bright it looks from here.
    uvec3 vote = uvec3(min(light / max(arriving.at[solid], 1e-30), glosses.at[pixel].lobe.albedo) * VOTE_UNIT);
    atomicAdd(votes.at[solid].red, vote.r);
    atomicAdd(votes.at[solid].green, vote.g);
    atomicAdd(votes.at[solid].blue, vote.b);
    atomicAdd(votes.at[solid].pixels, 1);
#endif
}
