#!/usr/bin/env python3
"""Times gibench's path tracer and Mitsuba 3 on the CPU, at equal noise.

Needs: pip install -r scripts/peers/mitsuba.txt
Also LLVM's library: on Debian 12, libllvm19, since version 15 aborts.
docs/speed.md describes the method.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import drjit as dr
import mitsuba as mi
import mitsuba_scene
import numpy as np

SIZE = (160, 90)
# For each pixel: a power of four, which all of Mitsuba's samplers take.
SAMPLES = 64
SCALAR, LLVM = "scalar_rgb", "llvm_ad_rgb"
# If the images' means differ by more than this share, the two did not render one scene.
MOST_DIFFERENCE = 0.03
# Newer loaders prefer the second.
DRIVER_VARIABLES = ("VK_ICD_FILENAMES", "VK_DRIVER_FILES")

Clock = Callable[[], float]


class Settings(NamedTuple):
    """Mitsuba's. Paths have no bounce limit on either side."""

    sky_weight: float = 1.0
    rr_depth: int = 5
    sampler: str = "independent"


CHOICES: dict[str, list[Any]] = {
    "sky_weight": [1.0, 0.0],
    "sampler": ["independent", "multijitter", "ldsampler"],
    "rr_depth": [2, 3, 4, 5, 8],
}


def cpu_clock() -> float:
    """Of this process and those that it has waited for, in all threads."""
    return sum(os.times()[:4])


def variance(images: list[Any]) -> float:
    return float(np.var(images, axis=0, ddof=1, dtype=np.float64).mean())


def seconds(clock: Clock, work: Callable[[], object]) -> float:
    start = clock()
    work()
    return clock() - start


class Gibench:
    """On lavapipe, or on the one that the manifest `driver` names."""

    def __init__(self, command: str, driver: str, scene: str, folder: Path) -> None:
        self.command, self.scene, self.folder = command, scene, folder
        self.environment = dict.fromkeys(DRIVER_VARIABLES, driver) if driver else {}
        (folder / "direct.toml").write_text('[[sweep]]\nmethod = "direct"\n')

    def call(self, *arguments: str, **keys: object) -> None:
        keys["resolution"] = "{}x{}".format(*SIZE)
        settings = [f"--set={key}={value}" for key, value in keys.items()]
        with tempfile.TemporaryDirectory() as empty:
            done = subprocess.run(
                [self.command, *arguments, *settings, "--device=llvmpipe"],
                env={**os.environ, **self.environment, "GIBENCH_CACHE": empty},
                capture_output=True,
                text=True,
                check=False,
            )
        if done.returncode:
            sys.exit(done.stderr)

    def image(self, seed: int, samples: int = SAMPLES) -> Any:
        path = self.folder / "image.exr"
        command = ["render", self.scene, "--method=path", f"--out={path}"]
        self.call(*command, seed=seed, samples=samples, frames=1)
        return np.array(mi.Bitmap(str(path)))[..., :3]

    def reference(self, samples: int) -> None:
        keys = {"reference.samples": samples, "reference.max_samples": 16}
        keys |= {"reference.pixels": 16, "frames": 1}
        with tempfile.TemporaryDirectory() as out:
            command = ["run", str(self.folder / "direct.toml"), f"--out={out}"]
            self.call(*command, scene=json.dumps(self.scene), **keys)


def added_seconds(clock: Clock, work: Callable[[int], object]) -> float:
    """What more samples add to a command that loads and compiles as much."""
    # This fills the driver's cache of compiled kernels.
    work(1)
    return seconds(clock, lambda: work(1 + SAMPLES)) - seconds(clock, lambda: work(1))


class Mitsuba:
    def __init__(self, clock: Clock, facts: Any, folder: Path) -> None:
        self.clock, self.facts, self.folder = clock, facts, folder
        self.scenes: dict[tuple[str, float], Any] = {}

    def parts(self, variant: str, settings: Settings) -> tuple[Any, Any, Any]:
        mi.set_variant(variant)
        mi.set_log_level(mi.LogLevel.Error)
        key = (variant, settings.sky_weight)
        if key not in self.scenes:
            self.scenes[key] = mitsuba_scene.scene(self.facts, self.folder, key[1])
        sensor = mitsuba_scene.sensor(self.facts["cameras"][0], SIZE, settings.sampler)
        integrator = mi.load_dict({"type": "path", "rr_depth": settings.rr_depth})
        return self.scenes[key], sensor, integrator

    def render_seconds(self, variant: str, settings: Settings) -> float:
        scene, sensor, integrator = self.parts(variant, settings)

        def render() -> None:
            np.array(integrator.render(scene, sensor, seed=0, spp=SAMPLES))

        if variant == LLVM:
            # The first render compiles the kernel.
            render()
        return seconds(self.clock, render)

    def image(self, settings: Settings, seed: int) -> Any:
        """Through the pixels' centres, as in gibench: a film's jitter would add noise at every edge."""
        scene, sensor, integrator = self.parts(LLVM, settings)
        (width, height), sampler = SIZE, sensor.sampler()
        sampler.set_sample_count(SAMPLES)
        sampler.set_samples_per_wavefront(SAMPLES)
        sampler.seed(seed, width * height * SAMPLES)
        pixel = dr.arange(mi.UInt32, width * height * SAMPLES) // SAMPLES
        place = mi.Point2f(pixel % width, pixel // width) + 0.5
        ray, _ = sensor.sample_ray_differential(0, 0, place / SIZE, mi.Point2f(0.5))
        radiance = np.array(integrator.sample(scene, sampler, ray)[0])
        return radiance.T.reshape(height, width, SAMPLES, 3).mean(axis=2)

    def best_settings(self) -> Settings:
        """Varies one setting at a time, until none lowers time x variance."""

        @cache
        def cost(settings: Settings) -> float:
            noise = variance([self.image(settings, seed) for seed in range(101, 105)])
            return noise * self.render_seconds(SCALAR, settings)

        can_skip_sky = any(self.facts["sky"]) and self.facts["lights"]
        names = [name for name in CHOICES if name != "sky_weight" or can_skip_sky]
        best, earlier = Settings(), None
        # The best depth depends on the sampler, so one round is not enough.
        while best != earlier:
            earlier = best
            for name in names:
                rivals = [best._replace(**{name: value}) for value in CHOICES[name]]
                best = min(rivals, key=cost)
        return best


def compare(scene: str, options: argparse.Namespace, folder: Path) -> None:
    command = [options.gibench, "info", scene, "--json", "--arrays", folder]
    facts = json.loads(subprocess.check_output(command))
    clock = time.perf_counter if options.wall else cpu_clock
    ours = [
        Gibench(options.gibench, driver, scene, folder)
        for driver in options.driver or [""]
    ]
    theirs = Mitsuba(clock, facts, folder)
    settings = theirs.best_settings()

    seeds = range(1, 1 + options.seeds)
    our_images = [ours[0].image(seed) for seed in seeds]
    their_images = [theirs.image(settings, seed) for seed in seeds]
    difference = np.mean(our_images) / np.mean(their_images) - 1
    print(f"\n{scene}: means differ by {difference:+.1%}. Mitsuba's {settings}")
    if not abs(difference) <= MOST_DIFFERENCE:
        sys.exit("The scene has something that mitsuba_scene.py does not carry over.")

    # The reference and `path` are one estimator, and so are Mitsuba's variants.
    our_noise, their_noise = variance(our_images), variance(their_images)
    sides: dict[str, tuple[float, Clock]] = {
        variant: (their_noise, partial(theirs.render_seconds, variant, settings))
        for variant in (SCALAR, LLVM)
    }
    for number, each in enumerate(ours, 1):
        works: dict[str, Callable[[int], object]] = {
            "path": partial(each.image, 1),
            "reference": each.reference,
        }
        for name, work in works.items():
            sides[f"{name} {number}"] = (our_noise, partial(added_seconds, clock, work))
    # In turns, so that a change in the machine's speed falls on all.
    turns = [[timing() for _, timing in sides.values()] for _ in range(options.turns)]
    times_s = dict(zip(sides, zip(*turns)))
    costs = {
        name: noise * statistics.median(times_s[name])
        for name, (noise, _) in sides.items()
    }
    print("            seconds (least to most)   variance   speed/scalar  speed/LLVM")
    for name, (noise, _) in sides.items():
        each_s = times_s[name]
        print(
            f"{name:12}{statistics.median(each_s):6.2f} ({min(each_s):5.2f} to {max(each_s):5.2f})"
            f"{noise:14.3e}{costs[SCALAR] / costs[name]:12.2f}{costs[LLVM] / costs[name]:12.2f}",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    add = parser.add_argument
    add(
        "scenes",
        nargs="+",
        type=Path,
        metavar="SCENE",
        help="a built-in name or a file",
    )
    add("--seeds", type=int, default=4, choices=range(2, 65), metavar="2..64")
    add("--turns", type=int, default=3, choices=range(1, 65), metavar="1..64")
    add("--wall", action="store_true", help="time by the clock, not by processor time")
    add(
        "--driver",
        action="append",
        metavar="ICD.json",
        help="a lavapipe; give several to time each",
    )
    add("--gibench", default="gibench", help="the executable")
    options = parser.parse_args()
    print(
        f"Mitsuba {mi.__version__}, {SIZE[0]}x{SIZE[1]}, {SAMPLES} paths for each pixel"
    )
    for scene in options.scenes:
        with tempfile.TemporaryDirectory() as folder:
            compare(
                str(scene.resolve() if scene.suffix else scene), options, Path(folder)
            )


if __name__ == "__main__":
    main()
