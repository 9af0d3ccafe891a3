#!/usr/bin/env python3
"""Renders a gibench scene with Cycles or EEVEE, for `method = "image"` to score.

Needs Python 3.11 and: pip install -r scripts/peers/blender.txt
Writes final.exr, direct.exr and an experiment that scores them, into the folder --out.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import blender_scene
import bpy
from blender_materials import Materials

VERSION = (4, 5)
# The most that Blender allows. Russian roulette ends every path long before.
NO_LIMIT = 1024
# The narrowest that Blender allows, in pixels.
POINT_FILTER = 0.01


def resolution(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"(\d+)x(\d+)", text)
    if not match or min(map(int, match.groups())) < 4:
        raise argparse.ArgumentTypeError("takes WIDTHxHEIGHT, each at least 4")
    return int(match[1]), int(match[2])


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("takes a number above 0")
    return int(text)


def arguments() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    add = parser.add_argument
    add("scene", help="a built-in name, a scene file, or a .gltf or .glb file")
    add("--out", type=Path, required=True, metavar="DIR")
    add("--engine", choices=["cycles", "eevee"], default="cycles")
    add("--resolution", type=resolution, default="640x360")
    add("--materials", choices=["diffuse", "pbr"], default="diffuse")
    add("--samples", type=positive, help="for each pixel [default: 1024; EEVEE 64]")
    add("--camera", help="its name [default: the first]")
    add("--frame", type=positive, default=1, help="of a moving scene")
    add("--seed", type=int, default=0, help="for Cycles")
    add(
        "--probes",
        type=int,
        default=16,
        help="for EEVEE: along the longest side; 0 for none",
    )
    add("--gibench", default="gibench", help="the executable")
    return parser


def set_up_cycles(scene: Any, options: argparse.Namespace, is_direct: bool) -> None:
    scene.render.engine = "CYCLES"
    cycles = scene.cycles
    cycles.samples, cycles.seed = options.samples or 1024, options.seed
    # The box filter ignores its width.
    cycles.pixel_filter_type, cycles.filter_width = "BLACKMAN_HARRIS", POINT_FILTER
    cycles.use_denoising = cycles.use_adaptive_sampling = False
    cycles.sample_clamp_direct = cycles.sample_clamp_indirect = 0
    cycles.blur_glossy = cycles.light_sampling_threshold = 0
    cycles.diffuse_bounces = cycles.glossy_bounces = NO_LIMIT
    cycles.transparent_max_bounces = NO_LIMIT
    cycles.max_bounces = 0 if is_direct else NO_LIMIT


def set_up_eevee(scene: Any, options: argparse.Namespace, is_direct: bool) -> None:
    scene.render.engine = "BLENDER_EEVEE_NEXT"
    scene.render.filter_size = 0
    eevee = scene.eevee
    eevee.taa_render_samples = options.samples or 64
    eevee.use_raytracing = not is_direct
    eevee.ray_tracing_options.resolution_scale = eevee.fast_gi_resolution = "1"
    eevee.clamp_surface_indirect = 0
    # Lamps reach as far as their light is above this. At zero, they give none at all.
    eevee.light_threshold = 1e-4
    # Anisotropic filtering is a blur on some drivers.
    bpy.context.preferences.system.anisotropic_filter = "FILTER_0"


def render(
    facts: dict[str, Any],
    camera: dict[str, Any],
    arrays: Path,
    options: argparse.Namespace,
    layer: str,
) -> None:
    is_direct, is_cycles = layer == "direct", options.engine == "cycles"
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = bpy.context.scene
    (set_up_cycles if is_cycles else set_up_eevee)(scene, options, is_direct)
    materials = Materials(
        facts["arrays"], arrays, options.materials == "pbr", is_direct
    )
    blender_scene.add_mesh(arrays, materials)
    blender_scene.add_camera(camera, facts)
    blender_scene.add_sky(facts, arrays, is_direct)
    for light in facts["lights"]:
        blender_scene.add_light(light, is_cycles)
    if options.probes > 0 and not is_cycles and not is_direct:
        blender_scene.add_probe_grid(facts, options.probes)

    scene.render.resolution_x, scene.render.resolution_y = options.resolution
    settings = scene.render.image_settings
    settings.file_format, settings.color_mode = "OPEN_EXR", "RGB"
    settings.color_depth = "32"
    bpy.ops.render.render()
    path = options.out.resolve() / f"{layer}.exr"
    bpy.data.images["Render Result"].save_render(str(path))


def experiment(
    camera: dict[str, Any], facts: dict[str, Any], options: argparse.Namespace
) -> str:
    """Repeats all that the images depend on, so that they meet the right reference."""
    scene = Path(options.scene)
    keys = {
        "name": options.engine,
        "scene": str(scene.resolve() if scene.suffix else scene),
        "camera": camera["name"],
        "resolution": "{}x{}".format(*options.resolution),
        "materials": options.materials,
    }
    image: dict[str, Any] = {
        "method": "image",
        "file": "final.exr",
        "direct_file": "direct.exr",
    }
    if camera["moves"] or facts["moving_light"]:
        image["file_frame"] = options.frame
    top, sweep = (
        "".join(
            f"{key} = {json.dumps(value, ensure_ascii=False)}\n"
            for key, value in each.items()
        )
        for each in (keys, image)
    )
    return f"# Rendered by Blender {bpy.app.version_string}.\n{top}\n[[sweep]]\n{sweep}"


def main() -> None:
    parser = arguments()
    options = parser.parse_args()
    if bpy.app.version[:2] != VERSION:
        parser.error(
            "needs Blender {}.{}: others differ in their light".format(*VERSION)
        )
    with tempfile.TemporaryDirectory() as arrays:
        command = [options.gibench, "info", options.scene, "--json", "--arrays", arrays]
        try:
            facts = json.loads(
                subprocess.check_output([*command, f"--frame={options.frame}"])
            )
        except FileNotFoundError:
            parser.error(f"cannot find {options.gibench}: name it with --gibench")
        except subprocess.CalledProcessError as error:
            sys.exit(error.returncode)
        cameras = {camera["name"]: camera for camera in facts["cameras"]}
        camera = cameras.get(options.camera or next(iter(cameras)))
        if camera is None:
            parser.error(f"the scene's cameras are: {', '.join(cameras)}")
        for warning in facts["warnings"]:
            print(f"warning: {warning}", file=sys.stderr)

        options.out.mkdir(parents=True, exist_ok=True)
        # It is written last, so that it never names the images of two different renders.
        scoring = options.out / "score.toml"
        scoring.unlink(missing_ok=True)
        for layer in ("direct", "final"):
            render(facts, camera, Path(arrays), options, layer)
    scoring.write_text(experiment(camera, facts, options), encoding="utf-8")
    print(f"To score it: gibench run {scoring}")


if __name__ == "__main__":
    main()
