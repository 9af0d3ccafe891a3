#!/usr/bin/env python3
"""Checks gibench's path tracer and Cycles against each other, and prints a table in Markdown.

Needs what blender.py needs. Exits with 1 if a mean differs by over 2%, or the blocks by over 4%.
With EEVEE, whose GI is an approximation, only the direct light is judged.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

import bpy
import numpy as np
from numpy.typing import NDArray

WIDTH, HEIGHT, BLOCK = 160, 90, 10
MEAN_TOLERANCE, BLOCK_TOLERANCE = 0.02, 0.04
SAMPLES_PER_FRAME = 16


def block_means(path: Path) -> NDArray[np.float64]:
    pixels = np.array(bpy.data.images.load(str(path)).pixels, np.float64)
    blocks = pixels.reshape(HEIGHT // BLOCK, BLOCK, WIDTH // BLOCK, BLOCK, 4)
    return np.asarray(blocks[..., :3].mean(axis=(1, 3)))


def our_blocks(
    scene: str | Path, layer: str, options: argparse.Namespace, path: Path
) -> NDArray[np.float64]:
    frames = 1 if layer == "direct" else max(1, options.samples // SAMPLES_PER_FRAME)
    settings = [f"resolution={WIDTH}x{HEIGHT}", f"materials={options.materials}"]
    settings += [f"view={layer}", f"samples={SAMPLES_PER_FRAME}", f"frames={frames}"]
    render = [options.gibench, "render", scene, "--method=path", f"--out={path}"]
    render += [f"--set={setting}" for setting in settings]
    subprocess.run(render, check=True, stdout=subprocess.DEVNULL)
    return block_means(path)


def differences(
    scene: str, options: argparse.Namespace, folder: Path
) -> list[tuple[float, float]]:
    """For `direct` and `gi`: how far our mean is from theirs, and our blocks, as shares of theirs."""

    def run(*command: str | Path) -> None:
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)

    shot = [f"resolution={WIDTH}x{HEIGHT}", f"materials={options.materials}"]
    blender = [*shot, f"samples={options.samples}", f"gibench={options.gibench}"]
    blender += [f"engine={options.engine}", f"probes={options.probes}"]
    script = Path(__file__).with_name("blender.py")
    run(
        sys.executable,
        script,
        scene,
        "--out",
        folder,
        *(f"--{each}" for each in blender),
    )
    # The experiment that users are handed must be one that gibench accepts.
    run(options.gibench, "run", folder / "score.toml", "--dry-run")
    direct = block_means(folder / "direct.exr")
    layers = {"direct": direct, "gi": block_means(folder / "final.exr") - direct}

    found = []
    for layer, theirs in layers.items():
        ours = our_blocks(scene, layer, options, folder / f"our-{layer}.exr")
        gaps, total = ours - theirs, max(theirs.sum(), 1e-30)
        found.append((gaps.sum() / total, np.abs(gaps).sum() / total))
    return found


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("scenes", nargs="+")
    parser.add_argument("--samples", type=int, default=256, help="for each renderer")
    parser.add_argument("--materials", choices=["diffuse", "pbr"], default="diffuse")
    parser.add_argument("--engine", choices=["cycles", "eevee"], default="cycles")
    parser.add_argument("--probes", type=int, default=0, help="for EEVEE")
    parser.add_argument("--gibench", default="gibench", help="the executable")
    options = parser.parse_args()
    print("| Scene | `direct` mean | `direct` blocks | `gi` mean | `gi` blocks |")
    print("|---|---:|---:|---:|---:|")
    agrees = True
    for scene in options.scenes:
        with tempfile.TemporaryDirectory() as folder:
            found = differences(scene, options, Path(folder))
        cells = " | ".join(f"{mean:+.2%} | {blocks:.2%}" for mean, blocks in found)
        print(f"| {Path(scene).stem} | {cells} |", flush=True)
        for mean, blocks in found[: 1 if options.engine == "eevee" else None]:
            agrees &= abs(mean) <= MEAN_TOLERANCE and blocks <= BLOCK_TOLERANCE
    sys.exit(0 if agrees else "gibench and Blender disagree")


if __name__ == "__main__":
    main()
