// The albedo with which a pixel shows diffuse light.

#include "view/pixels.glsl"

// A coat lets less light through to the Lambert part at a slant. That is the lobe's doing, and it changes as the
// camera moves. So where lobes are left out of `gi`, every coat counts as seen from straight above.
vec3 diffuse_albedo(uint pixel) {
    Bsdf bsdf = pixel_bsdf(pixel);
#if PBR && !SPECULAR_IN_GI
    float roughness = sqrt(bsdf.lobe.alpha);
    float slanted = metallic_roughness(bsdf.normal, bsdf.to_viewer, vec3(1.0), 0.0, roughness).albedo.r;
    float straight = metallic_roughness(bsdf.normal, bsdf.normal, vec3(1.0), 0.0, roughness).albedo.r;
    if (slanted > 0.0) return bsdf.albedo * (straight / slanted);
#endif
    return bsdf.albedo;
}
