"""The files that `gibench info --arrays` writes."""

from pathlib import Path
from typing import Any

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


def texels(folder: Path, textures: list[Any], index: int, is_srgb: bool) -> Any:
    """Linear RGBA, with the first row on top."""
    stored = np.fromfile(folder / f"texture-{index}.bin", np.uint8) / np.float32(255)
    found = stored.reshape(textures[index]["height"], textures[index]["width"], 4)
    if is_srgb:
        color = found[..., :3]
        curved = ((color + 0.055) / 1.055) ** 2.4
        color[:] = np.where(color <= 0.04045, color / 12.92, curved)
    return found
