"""A room as someone would model it in Blender: +Z is up, and materials are the Principled BSDF."""

import math
from pathlib import Path
from typing import Any

import bpy
from blender_materials import Graph

Triple = tuple[float, float, float]


def named(name: str) -> Any:
    """The object that was just added."""
    bpy.context.object.name = name
    return bpy.context.object


def material(name: str, color: Triple, **inputs: Any) -> Any:
    made = bpy.data.materials.new(name)
    made.use_nodes = True
    sockets = made.node_tree.nodes["Principled BSDF"].inputs
    for key, value in {"base_color": (*color, 1), **inputs}.items():
        sockets[key.replace("_", " ").title()].default_value = value
    return made


def window_glass() -> Any:
    """Transparent to shadow and reflection rays, since Cycles' glass blocks lamps."""
    glass = bpy.data.materials.new("Glass")
    graph = Graph(glass)
    bsdf = graph.node("BsdfPrincipled", (1, 1, 1, 1), 0, 0)
    graph.feed(bsdf.inputs["Transmission Weight"], 1)
    ray = graph.node("LightPath").outputs
    passes = graph.math("MAXIMUM", ray["Is Shadow Ray"], ray["Is Reflection Ray"])
    clear = graph.node("BsdfTransparent").outputs[0]
    mixed = graph.node("MixShader", passes, bsdf.outputs[0], clear)
    graph.node("OutputMaterial", mixed.outputs[0])
    return glass


def block(name: str, low: Triple, high: Triple, surface: Any) -> None:
    centre = [(a + b) / 2 for a, b in zip(low, high, strict=True)]
    bpy.ops.mesh.primitive_cube_add(size=1, location=centre)
    named(name).scale = [b - a for a, b in zip(low, high, strict=True)]
    bpy.context.object.data.materials.append(surface)


def radians(*degrees: float) -> list[float]:
    return [math.radians(angle) for angle in degrees]


def add_room() -> None:
    """4 by 5 m inside, with a window to +X."""
    plaster = material("Plaster", (0.7, 0.68, 0.62))
    bpy.ops.mesh.primitive_plane_add(size=400, location=(0, 0, -0.2))
    named("Ground").data.materials.append(material("Grass", (0.15, 0.25, 0.08)))
    wood = material("Wood", (0.45, 0.28, 0.14))
    block("Floor", (-2.2, -2.7, -0.2), (2.2, 2.7, 0), wood)
    block("Ceiling", (-2.2, -2.7, 2.6), (2.2, 2.7, 2.8), plaster)
    block("West", (-2.2, -2.7, 0), (-2, 2.7, 2.6), material("Red", (0.6, 0.12, 0.1)))
    block("South", (-2, -2.7, 0), (2.2, -2.5, 2.6), plaster)
    block("North", (-2, 2.5, 0), (2.2, 2.7, 2.6), plaster)
    block("Pier", (2, -2.5, 0), (2.2, -0.8, 2.6), plaster)
    block("Pier", (2, 1.4, 0), (2.2, 2.5, 2.6), plaster)
    block("Sill", (2, -0.8, 0), (2.2, 1.4, 0.8), plaster)
    block("Lintel", (2, -0.8, 2.2), (2.2, 1.4, 2.6), plaster)
    block("Pane", (2.1, -0.8, 0.8), (2.11, 1.4, 2.2), window_glass())
    block("Chest", (-1.8, 1.2, 0), (-0.8, 2.2, 0.7), wood)
    bpy.ops.mesh.primitive_uv_sphere_add(radius=0.4, location=(0.3, 1.4, 0.4))
    bpy.ops.object.shade_smooth()
    named("Ball").data.materials.append(material("Blue", (0.1, 0.25, 0.6)))
    glow = material(
        "Glow", (0, 0, 0), emission_color=(1, 0.8, 0.5, 1), emission_strength=20
    )
    block("Panel", (-0.4, -2.2, 2.5), (0.4, -1.8, 2.55), glow)

    bpy.ops.object.camera_add(location=(12, -9, 4), rotation=radians(80, 0, 53))
    named("Camera")
    bpy.ops.object.camera_add(location=(-1.2, -2.2, 1.5), rotation=radians(80, 0, -20))
    bpy.context.scene.camera = named("Inside")
    bpy.context.object.data.lens = 20


def add_world() -> Any:
    world = bpy.context.scene.world = bpy.data.worlds.new("World")
    graph = Graph(world)
    background = graph.node("Background")
    graph.node("OutputWorld", background.outputs[0])
    return graph, background.inputs


def add_daylight() -> None:
    """A sun, a bulb and a plain world."""
    bpy.ops.object.light_add(type="SUN", rotation=radians(0, 50, -15))
    named("Sun").data.energy = 5
    bpy.ops.object.light_add(type="POINT", location=(-1.3, 1.7, 1.6))
    named("Bulb").data.energy = 10
    _, background = add_world()
    background["Color"].default_value = (0.4, 0.6, 1, 1)


def add_area_lamp_and_map(sky: Path) -> None:
    bpy.ops.object.light_add(
        type="AREA", location=(-1, 0, 2.3), rotation=radians(25, 0, 30)
    )
    lamp = named("Area")
    lamp.data.shape, lamp.data.size, lamp.data.size_y = "RECTANGLE", 1, 0.4
    lamp.data.energy = 30
    graph, background = add_world()
    lookup = graph.node("Mapping", graph.node("TexCoord").outputs["Generated"])
    graph.feed(lookup.inputs["Rotation"], radians(0, 0, -50))
    image = bpy.data.images.load(str(sky))
    texture = graph.node("TexEnvironment", lookup.outputs[0], image=image)
    graph.feed(background["Color"], texture.outputs[0])
    graph.feed(background["Strength"], 1.5)
