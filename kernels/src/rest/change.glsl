// Notes that a solver has not yet converged.

// At albedo 0.9, a step this small leaves a thousandth to come.
const float CONVERGED_STEP = 1e-4;

// `size` is what each channel's step is measured against.
void note_step(vec3 step, vec3 size) {
    if (any(greaterThan(abs(step), CONVERGED_STEP * size + 1e-30))) changed.at[0] = frame + 1;
}
