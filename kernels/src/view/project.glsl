// From a point of the scene to its place in a picture.

// `place` is in pixels from the top left corner, and `pixel_size` a pixel's side there. False if out of view.
bool project(Lens camera, vec3 point, out vec2 place, out float pixel_size) {
    vec3 offset = point - camera.position;
    float depth = camera.is_orthographic != 0 ? 1.0 : dot(offset, camera.forward);
    vec2 half_size = vec2(length(camera.right), length(camera.up));
    vec2 screen = vec2(dot(offset, camera.right), -dot(offset, camera.up)) / (half_size * half_size * depth);
    place = (screen * 0.5 + 0.5) * vec2(image_size);
    pixel_size = 2.0 * half_size.y * depth / float(image_size.y);
    return depth > 0.0 && min(place.x, place.y) >= 0.0 && all(lessThan(place, vec2(image_size)));
}
