// From a thread to its ray. Neighbouring threads take the same direction from neighbouring probes.

// False for the threads that fill up the last bundle.
bool locate_ray(uint index, out uint entry, out uint ray) {
    entry = index / (BUNDLE * RAYS) * BUNDLE + index % BUNDLE;
    ray = index / BUNDLE % RAYS;
    return entry < launches.at[0].count;
}
