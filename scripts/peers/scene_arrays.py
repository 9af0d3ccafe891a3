"""The records of the files that `gibench info --arrays` writes."""

import numpy as np

VERTEX = np.dtype(
    [
        ("position", "f4", 3),
        ("normal", "f4", 3),
        ("uv", "f4", 2),
        ("emission_uv", "f4", 2),
        ("color", "f4", 4),
    ]
)
DETAIL = np.dtype(
    [("tangent", "f4", 4), ("normal_uv", "f4", 2), ("metallic_roughness_uv", "f4", 2)]
)
TRIANGLE = np.dtype([("vertices", "i4", 3), ("material", "i4")])
