#!/usr/bin/env python3
"""Checks `gibench diff` against NumPy, scikit-image and flip-evaluator, and times HDR-FLIP.

Needs: pip install numpy scikit-image flip-evaluator OpenEXR pillow
Exits with 1 if a metric differs by more than 0.001.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import flip_evaluator
import numpy as np
import OpenEXR
from numpy.typing import NDArray
from PIL import Image
from skimage.metrics import peak_signal_noise_ratio, structural_similarity

Pixels = NDArray[np.float64]
Scores = dict[str, float | None]

METRICS = ("exposure", "rmse", "rel_mse", "smape", "psnr", "ssim", "flip")
# These have no natural scale, so their differences are taken relative to the peer's value.
UNBOUNDED = ("exposure", "rmse", "rel_mse")
TOLERANCE = 1e-3
LUMINANCE = np.array([0.2126, 0.7152, 0.0722])
SSIM_WINDOW_PIXELS = 11
TIMED_RUNS = 3


def read(path: Path) -> Pixels:
    if path.suffix == ".png":
        return np.asarray(Image.open(path), dtype=np.float64) / 255
    with OpenEXR.File(str(path), separate_channels=True) as file:
        planes = [file.channels()[name].pixels for name in "RGB"]
        return np.stack(planes, axis=-1).astype(np.float64)


def write(path: Path, pixels: Pixels) -> None:
    if path.suffix == ".png":
        Image.fromarray(np.round(pixels * 255).astype(np.uint8)).save(path)
    else:
        header = {"compression": OpenEXR.ZIP_COMPRESSION, "type": OpenEXR.scanlineimage}
        channels = {"RGB": np.ascontiguousarray(pixels, dtype=np.float32)}
        OpenEXR.File(header, channels).write(str(path))


def exposure_of(reference: Pixels) -> float:
    return 0.18 / float(np.mean(reference @ LUMINANCE))


def displayed(exposed: Pixels) -> Pixels:
    light = np.maximum(exposed, 0)
    x = light / (1 + light)
    srgb: Pixels = np.where(x <= 0.0031308, 12.92 * x, 1.055 * x ** (1 / 2.4) - 0.055)
    return srgb


def peer_flip(image: Pixels, reference: Pixels, is_linear: bool) -> tuple[float, float]:
    """The mean of the error map, and the tool's own mean, which it sums in 32 bits."""
    errors, own_mean, _ = flip_evaluator.evaluate(
        np.ascontiguousarray(reference, dtype=np.float32),
        np.ascontiguousarray(image, dtype=np.float32),
        "HDR" if is_linear else "LDR",
        applyMagma=False,
        parameters={},
    )
    return float(np.mean(errors, dtype=np.float64)), float(own_mean)


def peer_scores(image: Pixels, reference: Pixels, is_linear: bool) -> Scores:
    scores: Scores = dict.fromkeys((*METRICS, "flip_own_mean"))
    scores["rmse"] = float(np.sqrt(np.mean((image - reference) ** 2)))
    if is_linear and not reference.any():
        return scores
    # On a dimmer reference, flip-evaluator ends the process.
    if not is_linear or np.max(reference @ LUMINANCE) >= np.finfo(np.float32).eps:
        scores["flip"], scores["flip_own_mean"] = peer_flip(image, reference, is_linear)
    t, r = image, reference
    if is_linear:
        scores["exposure"] = exposure = exposure_of(reference)
        t, r = t * exposure, r * exposure
    scores["rel_mse"] = float(np.mean((t - r) ** 2 / (r**2 + 0.01)))
    scores["smape"] = float(np.mean(abs(t - r) / (abs(t) + abs(r) + 0.01)))
    if is_linear:
        t, r = displayed(t), displayed(r)
    if not np.array_equal(t, r):
        psnr = peak_signal_noise_ratio(r, t, data_range=1)  # type: ignore[no-untyped-call, unused-ignore]
        scores["psnr"] = float(psnr)
    if min(r.shape[:2]) >= SSIM_WINDOW_PIXELS:
        ssim = structural_similarity(  # type: ignore[no-untyped-call, unused-ignore]
            r,
            t,
            data_range=1,
            channel_axis=2,
            gaussian_weights=True,
            use_sample_covariance=False,
        )
        scores["ssim"] = float(ssim)
    return scores


def our_scores(gibench: Path, image: Path, reference: Path) -> Scores:
    command: list[str | Path] = [gibench, "diff", image, reference, "--json"]
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout
    scores: Scores = json.loads(output)
    return scores


def synthetic(width: int, height: int) -> Pixels:
    """Coloured tiles under a ramp of light, with a lamp: twelve exposures at 1080p."""
    y, x = np.mgrid[:height, :width]
    palette = np.random.default_rng(0).uniform(0.05, 1, (64, 64, 3))
    light = 2 ** (6 * (x + y) / (width + height) - 5)
    pixels: Pixels = palette[y // 23 % 64, x // 37 % 64] * light[..., None]
    pixels[: height // 10, : width // 10] = (400, 300, 200)
    return pixels


def noisy(pixels: Pixels, samples: float) -> Pixels:
    return pixels * np.random.default_rng(1).gamma(samples, 1 / samples, pixels.shape)


def pairs(references: list[Path]) -> Iterator[tuple[str, Pixels, Pixels]]:
    """Name, image and reference, in linear values."""
    sources = {path.stem: read(path) for path in references}
    sources["tiles"] = tiles = synthetic(257, 131)
    for name, pixels in sources.items():
        yield f"{name} noisy", noisy(pixels, 4), pixels
        yield f"{name} biased", pixels * (0.9, 0.8, 0.7) + 0.02 * pixels.mean(), pixels
    yield "identical", tiles, tiles
    yield "faint noise", noisy(tiles, 1e6), tiles
    yield "fireflies", noisy(tiles, 0.02), tiles
    yield "shifted", np.roll(tiles, 2, axis=1), tiles
    yield "negative", tiles - 0.1, tiles
    yield "black image", 0 * tiles, tiles
    yield "black reference", tiles, 0 * tiles
    for factor in (1e20, 1e6, 1e-6, 1e-9, 1e-20):
        yield f"times {factor:g}", factor * noisy(tiles, 4), factor * tiles
    lamp = np.where(tiles > 100, tiles, 0.0)
    yield "mostly black", noisy(lamp, 4), lamp
    yield "mostly black with a leak", lamp + 1e-5 * tiles, lamp
    for width, height in (
        (1, 1),
        (2, 300),
        (10, 40),
        (11, 11),
        (65, 129),
        (1920, 1080),
    ):
        pixels = synthetic(width, height)
        yield f"{width}x{height} noisy", noisy(pixels, 4), pixels
        yield f"{width}x{height} biased", 0.8 * pixels, pixels


def difference(metric: str, ours: float | None, theirs: float | None) -> float:
    if ours is None or theirs is None:
        return 0.0 if ours == theirs else float("inf")
    gap = abs(ours - theirs) / (theirs if metric in UNBOUNDED and theirs else 1)
    return float("inf") if np.isnan(gap) else gap


def compare(gibench: Path, references: list[Path], folder: Path) -> bool:
    differences: dict[str, list[tuple[float, str]]] = {}
    for name, *linear in pairs(references):
        exposure = exposure_of(linear[1]) if linear[1].any() else 1.0
        for suffix in (".exr", ".png"):
            is_linear = suffix == ".exr"
            image, reference = folder / f"image{suffix}", folder / f"reference{suffix}"
            for path, pixels in zip((image, reference), linear, strict=True):
                write(path, pixels if is_linear else displayed(pixels * exposure))
            ours = our_scores(gibench, image, reference)
            theirs = peer_scores(read(image), read(reference), is_linear)
            ours["flip_own_mean"] = ours["flip"]
            for metric, value in theirs.items():
                found = (difference(metric, ours[metric], value), f"{name} ({suffix})")
                differences.setdefault(metric, []).append(found)
    print(f"Largest differences over {len(differences['rmse'])} pairs")
    for metric, found_all in differences.items():
        largest, name = max(found_all)
        kind = "relative" if metric in UNBOUNDED else "absolute"
        print(f"  {metric:14}{largest:8.1e} {kind}  {name}")
    return all(max(differences[metric])[0] <= TOLERANCE for metric in METRICS)


def time_1080p(gibench: Path, folder: Path) -> None:
    def report(label: str, work: Callable[[], object]) -> None:
        times_s = []
        for _ in range(TIMED_RUNS):
            start_s = time.perf_counter()
            work()
            times_s.append(time.perf_counter() - start_s)
        print(f"  {statistics.median(times_s):6.2f} s  {label}")

    reference = synthetic(1920, 1080)
    image = noisy(reference, 4)
    paths = (folder / "image.exr", folder / "reference.exr")
    write(paths[0], image)
    write(paths[1], reference)
    print(f"One 1080p EXR pair, median of {TIMED_RUNS} runs")
    report(
        "flip-evaluator: HDR-FLIP of arrays in memory",
        lambda: peer_flip(image, reference, True),
    )
    report(
        "gibench diff: start, read both files, all metrics",
        lambda: our_scores(gibench, *paths),
    )


def record(folder: Path) -> None:
    print("pair", *METRICS, sep=",")
    for path in sorted(folder.glob("*.image.exr")):
        name = path.name.removesuffix(".image.exr")
        reference = read(folder / f"{name}.reference.exr")
        scores = peer_scores(read(path), reference, name.startswith("linear"))
        cells = ("" if scores[key] is None else f"{scores[key]:.8g}" for key in METRICS)
        print(name, *cells, sep=",")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("references", nargs="*", type=Path, help="more EXR files to make pairs from")
    add("--gibench", type=Path, default=Path("target/release/gibench"))
    add("--time-only", action="store_true", help="skip the comparison")
    add("--record", type=Path, metavar="DIR", help="print the Rust tests' table")
    arguments = parser.parse_args()
    if arguments.record:
        if not any(arguments.record.glob("*.image.exr")):
            parser.error(f"{arguments.record} has no pairs: run the Rust tests first")
        record(arguments.record)
        return
    gibench = arguments.gibench.resolve()
    if not os.access(gibench, os.X_OK):
        parser.error(f"{gibench} is not a program: build it, or give --gibench")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        agrees = arguments.time_only or compare(gibench, arguments.references, folder)
        time_1080p(gibench, folder)
    if not agrees:
        sys.exit(f"a metric differs from its peer by more than {TOLERANCE}")


if __name__ == "__main__":
    main()
