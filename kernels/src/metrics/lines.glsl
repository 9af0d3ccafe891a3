// The part of a row or column that one thread filters. Neighbouring threads take neighbouring lines.

struct Stretch { int line; int first; int end; };

Stretch stretch_of(uint index) {
    uint first = index / line_count * STRETCH_PIXELS;
    return Stretch(int(index % line_count), int(first), int(min(first + STRETCH_PIXELS, line_length)));
}

// Where a thread keeps a value for a pixel of its stretch: beside its neighbours' values for the same step.
uint slot(uint index, int step) {
    uint lane = index % STRETCH_PIXELS;
    return (index - lane + uint(step)) * STRETCH_PIXELS + lane;
}
