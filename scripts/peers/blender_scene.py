"""Builds in Blender the scene that `gibench info --json --arrays` describes.

Blender's own glTF importer plays no part, so both programs see the same triangles. +Y stays up.
"""

import math
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from blender_materials import Graph, Materials
from mathutils import Matrix, Vector
from scene_arrays import DETAIL, TRIANGLE, VERTEX


def add_object(data: Any) -> Any:
    added = bpy.data.objects.new(data.name, data)
    bpy.context.scene.collection.objects.link(added)
    return added


def add_mesh(folder: Path, materials: Materials) -> None:
    vertices = np.fromfile(folder / "vertices.bin", VERTEX)
    details = np.fromfile(folder / "details.bin", DETAIL)
    triangles = np.fromfile(folder / "triangles.bin", TRIANGLE)
    places = vertices["position"][triangles["vertices"]].astype(np.float64)
    fronts = np.cross(places[:, 1] - places[:, 0], places[:, 2] - places[:, 0])
    sizes = np.linalg.norm(fronts, axis=1, keepdims=True)
    has_area = sizes[:, 0] > 0
    triangles, fronts = triangles[has_area], fronts[has_area] / sizes[has_area]
    corners = triangles["vertices"].ravel()

    mesh = bpy.data.meshes.new("scene")
    mesh.vertices.add(len(vertices))
    mesh.vertices.foreach_set("co", vertices["position"].ravel())
    mesh.loops.add(len(corners))
    mesh.loops.foreach_set("vertex_index", corners)
    mesh.polygons.add(len(triangles))
    mesh.polygons.foreach_set("loop_start", np.arange(0, len(corners), 3))
    mesh.polygons.foreach_set("material_index", triangles["material"].copy())
    mesh.update(calc_edges=True)

    # As in gibench, a vertex normal is turned to its triangle's side, and zero means flat.
    normals, fronts = vertices["normal"][corners], np.repeat(fronts, 3, axis=0)
    agreement = (normals * fronts).sum(axis=1, keepdims=True)
    normals = np.where(agreement == 0, fronts, normals * np.sign(agreement))
    custom = mesh.attributes.new("custom_normal", "FLOAT_VECTOR", "CORNER")
    custom.data.foreach_set("vector", normals.astype(np.float32).ravel())
    # Cycles keeps the name "color" for volumes.
    colors = mesh.attributes.new("tint", "FLOAT_COLOR", "POINT")
    colors.data.foreach_set("color", vertices["color"].ravel())

    for material in materials.build():
        mesh.materials.append(material)
    for name in sorted(materials.uv_names):
        uvs = (details if name in DETAIL.fields else vertices)[name][corners]  # type: ignore[operator]
        # Blender's v runs up the image.
        uvs[:, 1] = 1 - uvs[:, 1]
        mesh.uv_layers.new(name=name).uv.foreach_set("vector", uvs.ravel())
    # It would move shadow rays off the triangles.
    add_object(mesh).cycles.shadow_terminator_geometry_offset = 0


def add_camera(camera: dict[str, Any], facts: dict[str, Any]) -> None:
    data = bpy.data.cameras.new("camera")
    data.sensor_fit = "VERTICAL"
    if "fov_y" in camera:
        data.lens = data.sensor_height / 2 / math.tan(math.radians(camera["fov_y"]) / 2)
    else:
        data.type, data.ortho_scale = "ORTHO", 2 * camera["half_height"]
    position, forward, up = (
        Vector(camera[key]) for key in ("position", "forward", "up")
    )
    low, high = Vector(facts["min"]), Vector(facts["max"])
    # gibench has no clipping planes.
    data.clip_end = (position - low).length + 2 * (high - low).length
    data.clip_start = 1e-5 * data.clip_end
    turn = Matrix([forward.cross(up), up, -forward]).transposed()
    bpy.context.scene.camera = add_object(data)
    bpy.context.scene.camera.matrix_world = Matrix.LocRotScale(position, turn, None)


def add_light(light: dict[str, Any], is_cycles: bool) -> None:
    kind = light["type"]
    # Cycles can have glTF's cone, as the shader of a point lamp. EEVEE has only its own.
    has_shader = kind == "spot" and is_cycles
    data = bpy.data.lights.new(kind, "POINT" if has_shader else kind.upper())
    color = light["irradiance" if kind == "sun" else "intensity"]
    strongest = max(color) or 1
    data.color = [channel / strongest for channel in color]
    if kind == "sun":
        data.energy, data.angle = strongest, 0
    else:
        # A lamp's watts are spread over the whole sphere.
        data.energy, data.shadow_soft_size = 4 * math.pi * strongest, 0
    direction = Vector(light.get("direction", (0, 0, -1)))
    if kind == "spot":
        angles = [math.radians(light[key]) for key in ("inner_angle", "outer_angle")]
        inner, outer = map(math.cos, angles)
        if has_shader:
            graph = Graph(data)
            outwards = graph.node("NewGeometry").outputs["Incoming"]
            cosine = graph.vector("DOT_PRODUCT", outwards, direction)
            scale = 1 / max(inner - outer, 1e-3)
            cone = graph.math("MULTIPLY_ADD", cosine, scale, -outer * scale)
            cone.node.use_clamp = True
            glow = graph.node("Emission", (1, 1, 1, 1), graph.math("POWER", cone, 2))
            graph.node("OutputLight", glow.outputs[0])
        else:
            data.spot_size = 2 * angles[1]
            data.spot_blend = (inner - outer) / (1 - outer)
    turn = direction.to_track_quat("-Z", "Y")
    position = Vector(light.get("position", (0, 0, 0)))
    add_object(data).matrix_world = Matrix.LocRotScale(position, turn, None)


def mapped_sky(graph: Graph, sky_map: dict[str, Any], folder: Path) -> Any:
    """The map's suns are among the lamps, so only the camera sees them here."""
    width, height = sky_map["width"], sky_map["height"]
    seen = np.fromfile(folder / "sky.bin", np.float32).reshape(height, width, 4)[::-1]
    lookup = graph.node("Mapping", graph.node("TexCoord").outputs["Generated"])
    # Blender's maps have +Z at the top.
    turn = (math.pi / 2, 0, math.radians(sky_map["rotation"]))
    graph.feed(lookup.inputs["Rotation"], turn)
    colors = []
    for texels in (seen * seen[..., 3:], seen):
        image = bpy.data.images.new(
            "sky", width, height, float_buffer=True, is_data=True
        )
        image.pixels.foreach_set(np.where([1, 1, 1, 0], texels, np.float32(1)).ravel())
        texture = graph.node("TexEnvironment", lookup.outputs[0], image=image)
        colors.append(texture.outputs[0])
    is_seen = graph.node("LightPath").outputs["Is Camera Ray"]
    return graph.node("MixRGB", is_seen, *colors).outputs[0]


def add_sky(facts: dict[str, Any], folder: Path, is_direct: bool) -> None:
    world = bpy.context.scene.world = bpy.data.worlds.new("sky")
    graph, sky_map = Graph(world), facts["sky_map"]
    color = mapped_sky(graph, sky_map, folder) if sky_map else (*facts["sky"], 1)
    sky = graph.node("Background", color, graph.emitter_strength(is_direct))
    graph.node("OutputWorld", sky.outputs[0])
    # EEVEE would turn a bright sky into a sun.
    world.sun_threshold = 0
    if is_direct:
        world.cycles.sampling_method = "NONE"


def add_probe_grid(facts: dict[str, Any], longest_side: int) -> None:
    """EEVEE's baked volume of irradiance probes, over what gibench's grids cover."""
    low, high = map(Vector, facts.get("gi_bounds", (facts["min"], facts["max"])))
    size = high - low
    data = bpy.data.lightprobes.new("probes", "VOLUME")
    counts = [max(2, round(longest_side * side / max(size))) for side in size]
    data.resolution_x, data.resolution_y, data.resolution_z = counts
    data.capture_world = True
    data.capture_distance = size.length
    add_object(data).matrix_world = Matrix.LocRotScale((low + high) / 2, None, size / 2)
    bpy.ops.object.lightprobe_cache_bake(subset="ALL")
