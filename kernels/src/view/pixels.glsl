// From a pixel pass's thread to its pixel.

#include "maths/packing.glsl"

uvec2 pixel_place(uint index) {
    uint tile = index / (TILE * TILE), tiles_across = (image_size.x + TILE - 1) / TILE;
    return uvec2(tile % tiles_across, tile / tiles_across) * TILE + uvec2(index % TILE, index / TILE % TILE);
}

// False for the threads beyond the image's edge.
bool locate_pixel(uint index, out uint pixel) {
    uvec2 place = pixel_place(index);
    pixel = place.y * image_size.x + place.x;
    return all(lessThan(place, image_size));
}

bool sees_surface(Pixel seen) {
    return seen.distance > 0.0;
}
