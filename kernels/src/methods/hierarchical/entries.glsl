// An entry of a row: a node's number in 25 bits, above the logarithm of its weight in steps of 12%.

const float STEPS_PER_OCTAVE = 6.0;

uint pack_entry(uint node, uint weight) {
    return node << 7 | min(uint(log2(float(weight)) * STEPS_PER_OCTAVE + 0.5), 127);
}

uint entry_node(uint entry) { return entry >> 7; }
float entry_weight(uint entry) { return exp2(float(entry & 127) / STEPS_PER_OCTAVE); }
