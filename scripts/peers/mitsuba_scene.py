"""Builds for Mitsuba's current variant the scene that `gibench info --json --arrays` describes.

Materials are diffuse. Spots, vertex colours, and emitters with a texture or two sides are not carried over.
"""

from pathlib import Path
from typing import Any

import mitsuba as mi
import numpy as np
import scene_arrays
from scene_arrays import TRIANGLE, VERTEX


def rgb(color: list[float]) -> dict[str, Any]:
    return {"type": "rgb", "value": color[:3]}


def bsdf(material: dict[str, Any], textures: list[Any], folder: Path) -> dict[str, Any]:
    def two_sided(reflectance: dict[str, Any]) -> dict[str, Any]:
        diffuse = {"type": "diffuse", "reflectance": reflectance}
        return {"type": "twosided", "bsdf": diffuse}

    index = material["base_color_texture"]
    if index is None:
        return two_sided(rgb(material["base_color"]))
    texture = textures[index]

    def bitmap(values: Any) -> dict[str, Any]:
        data = mi.Bitmap(np.ascontiguousarray(values, np.float32))
        wrap = texture["wrap"][0]
        return {"type": "bitmap", "bitmap": data, "raw": True, "wrap_mode": wrap}

    texels = scene_arrays.texels(folder, textures, index, is_srgb=True)
    texels *= material["base_color"]
    opaque = two_sided(bitmap(texels[..., :3]))
    if material["alpha_cutoff"] is None:
        return opaque
    opacity = bitmap(texels[..., 3] >= material["alpha_cutoff"])
    return {"type": "mask", "opacity": opacity, "bsdf": opaque}


def mesh(vertices: Any, corners: Any, material: dict[str, Any], surface: Any) -> Any:
    used, faces = np.unique(corners, return_inverse=True)
    vertices = vertices[used]
    shape = {"vertex_positions": vertices["position"], "faces": faces.astype("u4")}
    shading = {}
    if vertices["normal"].any(axis=1).all():
        shading["vertex_normals"] = vertices["normal"]
    if material["base_color_texture"] is not None:
        shading["vertex_texcoords"] = vertices["uv"]

    properties = mi.Properties()
    properties["bsdf"] = mi.load_dict(surface)
    if any(material["emission"]):
        glow = {"type": "area", "radiance": rgb(material["emission"])}
        properties["emitter"] = mi.load_dict(glow)
    made = mi.Mesh(
        "mesh",
        len(vertices),
        len(corners),
        properties,
        has_vertex_normals="vertex_normals" in shading,
        has_vertex_texcoords="vertex_texcoords" in shading,
    )
    parameters = mi.traverse(made)
    # New positions make Mitsuba compute normals of its own, so they go first.
    for arrays in (shape, shading):
        parameters.update({name: values.ravel() for name, values in arrays.items()})
    return made


def light(facts: dict[str, Any]) -> dict[str, Any]:
    if facts["type"] == "sun":
        way, strength = facts["direction"], rgb(facts["irradiance"])
        return {"type": "directional", "direction": way, "irradiance": strength}
    place, strength = facts["position"], rgb(facts["intensity"])
    return {"type": "point", "position": place, "intensity": strength}


def sensor(camera: dict[str, Any], size: tuple[int, int], sampler: str) -> Any:
    target = np.add(camera["position"], camera["forward"])
    pose = mi.ScalarTransform4f().look_at(camera["position"], target, camera["up"])
    film = {"width": size[0], "height": size[1], "rfilter": {"type": "box"}}
    lens = {"fov": camera["fov_y"], "fov_axis": "y", "to_world": pose}
    parts = {"film": {"type": "hdrfilm", **film}, "sampler": {"type": sampler}}
    return mi.load_dict({"type": "perspective", **lens, **parts})


def scene(facts: dict[str, Any], folder: Path, sky_weight: float) -> Any:
    """`sky_weight` is the sky's share of the shadow rays, against 1 for each other light."""
    vertices = np.fromfile(folder / "vertices.bin", VERTEX)
    triangles = np.fromfile(folder / "triangles.bin", TRIANGLE)
    parts = [light(each) for each in facts["lights"]]
    for index, material in enumerate(facts["arrays"]["materials"]):
        corners = triangles["vertices"][triangles["material"] == index]
        if len(corners):
            surface = bsdf(material, facts["arrays"]["textures"], folder)
            parts.append(mesh(vertices, corners, material, surface))
    if any(facts["sky"]):
        sky = {"radiance": rgb(facts["sky"]), "sampling_weight": sky_weight}
        parts.append({"type": "constant", **sky})
    named = {f"part{index}": part for index, part in enumerate(parts)}
    return mi.load_dict({"type": "scene", **named})
