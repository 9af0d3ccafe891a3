// An entry of a row: a node's number in 24 bits, above the logarithm of its weight in steps of 6%.

const float STEPS_PER_OCTAVE = 12.0;

uint pack_entry(uint node, uint weight) {
    return node << 8 | min(uint(log2(float(weight)) * STEPS_PER_OCTAVE + 0.5), 255);
}

uint entry_node(uint entry) { return entry >> 8; }
float entry_weight(uint entry) { return exp2(float(entry & 255) / STEPS_PER_OCTAVE); }
