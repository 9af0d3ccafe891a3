// A solid voxel's cosine-weighted mean incoming radiance: the last product, and the sky.

vec3 incoming_light(uint solid) {
    return gathered.at[solid].rgb + sky * escapes.at[solid].x;
}
