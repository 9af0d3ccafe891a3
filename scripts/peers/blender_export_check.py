#!/usr/bin/env python3
"""Follows docs/from-blender.md on a room, and checks gibench's picture against Cycles' of the original.

Needs what blender.py needs. Prints a table in Markdown, and exits with 1 if a mean differs by over 3%,
or the blocks by over 6%.
"""

import argparse
import re
import shutil
import sys
import tempfile
from pathlib import Path

import blender_room
import bpy
from blender_check import HEIGHT, WIDTH, block_means, our_blocks

MEAN_TOLERANCE, BLOCK_TOLERANCE = 0.03, 0.06
PAGE = Path(__file__).parents[2] / "docs" / "from-blender.md"


def export_and_render(has_map: bool, samples: int, folder: Path) -> None:
    """Every setting that is not Blender's default is a step on the page."""
    bpy.ops.wm.read_factory_settings(use_empty=True)
    blender_room.add_room()
    if has_map:
        maps = bpy.utils.system_resource("DATAFILES", path="studiolights/world")
        shutil.copy(Path(maps) / "sunrise.exr", folder)
        blender_room.add_area_lamp_and_map(folder / "sunrise.exr")
    else:
        blender_room.add_daylight()
    scene = bpy.context.scene
    scene.render.resolution_x, scene.render.resolution_y = WIDTH, HEIGHT
    bpy.ops.export_scene.gltf(
        filepath=str(folder / "room.glb"),
        export_cameras=True,
        export_lights=True,
        export_apply=True,
    )

    scene.render.engine, cycles = "CYCLES", scene.cycles
    cycles.samples = samples
    cycles.use_denoising = cycles.use_adaptive_sampling = False
    cycles.max_bounces = cycles.diffuse_bounces = cycles.glossy_bounces = 32
    cycles.sample_clamp_indirect = cycles.blur_glossy = 0
    scene.render.image_settings.file_format = "OPEN_EXR"
    bpy.ops.render.render()
    bpy.data.images["Render Result"].save_render(str(folder / "cycles.exr"))


def differences(options: argparse.Namespace, folder: Path) -> tuple[float, float]:
    """How far our mean is from theirs, and each of our blocks on average."""
    ours = our_blocks(folder / "room.toml", "final", options, folder / "ours.exr")
    theirs = block_means(folder / "cycles.exr")
    # Each block counts alike, so that a bright window cannot hide a wrong room.
    blocks = abs(ours - theirs).sum(axis=2) / theirs.sum(axis=2)
    return ours.sum() / theirs.sum() - 1, blocks.mean()


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--samples", type=int, default=128, help="for each renderer")
    parser.add_argument("--materials", choices=["diffuse", "pbr"], default="pbr")
    parser.add_argument("--out", type=Path, metavar="DIR", help="keeps all files")
    parser.add_argument("--gibench", default="gibench", help="the executable")
    options = parser.parse_args()
    scene_files = re.findall(r"```toml\n(.*?)```", PAGE.read_text("utf-8"), re.DOTALL)
    found = {}
    with tempfile.TemporaryDirectory() as scratch:
        for name, text in zip(["daylight", "map"], scene_files, strict=True):
            folder = (options.out or Path(scratch)).resolve() / name
            folder.mkdir(parents=True, exist_ok=True)
            export_and_render(name == "map", options.samples, folder)
            (folder / "room.toml").write_text(text, encoding="utf-8")
            found[name] = differences(options, folder)
    print("| Room | Mean | Blocks |\n|---|---:|---:|")
    for name, (mean, blocks) in found.items():
        print(f"| {name} | {mean:+.2%} | {blocks:.2%} |")
    agrees = all(
        abs(mean) <= MEAN_TOLERANCE and blocks <= BLOCK_TOLERANCE
        for mean, blocks in found.values()
    )
    sys.exit(0 if agrees else "gibench and Blender disagree")


if __name__ == "__main__":
    main()
