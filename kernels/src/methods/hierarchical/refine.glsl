// Grades each side of a base cell by how much detail it needs. The first run sums area by grade, from which
// the host finds the offset that spends the budget. The second sets the depths.

// Surfaces inside solids, which see only back faces, are this many halvings below the greatest need.
const float BURIED_DEPTHS = 5.0;

// The most halvings that curvature adds, and the spread of normals, in radians, at which it adds them all.
const float CURVED_DEPTHS = 1.0, FULL_SPREAD = 0.25;

// What no camera's ray reaches counts as if this share of them fell on each face of a base cell.
#define LEAST_IMPORTANCE (0.05 / patch_budget)

// Steps below the greatest need. A patch's side goes with the root of how far it sees, or with the fourth root
// beside importance, which already sets a room apart from the open land around it.
uint grade_of(Survey survey) {
    float open_area = float(max(survey.open_area, 1)), agreement = length(vec3(survey.normal)) / open_area;
    float flatness = 1.0 - min(sqrt(max(1.0 - agreement * agreement, 0.0)) / FULL_SPREAD, 1.0);
    float depths_less = (look_count > 0 ? 0.25 : 0.5) * float(survey.octaves) / open_area + CURVED_DEPTHS * flatness;
    bool is_buried = survey.open_area <= survey.area / 8;
    if (is_buried || ADAPTS == 0) depths_less = is_buried ? BURIED_DEPTHS : 0.0;
    // Eight times the importance halves the side. A speck that one ray chanced on is not a whole cell's worth.
    float faces = max(float(survey.area) / SURVEY_UNIT, 0.25);
    if (ADAPTS != 0 && look_count > 0) depths_less -= log2(min(float(survey.looks) / float(SEEN_WEIGHT * look_count) / faces + LEAST_IMPORTANCE, 1.0)) / 3.0;
    return min(uint(depths_less * GRADES_PER_DEPTH), GRADES - 1);
}

void run(uint cell) {
    uint packed = 0;
    for (uint side = 0; side < 6; side++) {
        Survey survey = surveys.at[6 * cell + side];
        if (survey.area == 0) continue;
#if SETS_DEPTHS
        packed |= min((offset - min(grade_of(survey), offset)) / GRADES_PER_DEPTH, MAX_DEPTH) << 4 * side;
#else
        atomicAdd(graded_areas.at[grade_of(survey)], uint64_t(survey.area));
#endif
    }
    depths.at[cell] = packed;
}
