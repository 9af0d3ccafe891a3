// Adds to a float in a buffer, by compare-and-swap where the device cannot do it at once.

#if HAS_FLOAT_ATOMICS
layout(buffer_reference, buffer_reference_align = 4) buffer AtomicFloat { float value; };

void add_float(uint64_t address, float term) {
    atomicAdd(AtomicFloat(address).value, term);
}
#else
layout(buffer_reference, buffer_reference_align = 4) buffer AtomicFloat { uint bits; };

void add_float(uint64_t address, float term) {
    uint expected, found = 0;
    do {
        expected = found;
        found = atomicCompSwap(AtomicFloat(address).bits, expected, floatBitsToUint(uintBitsToFloat(expected) + term));
    } while (found != expected);
}
#endif
