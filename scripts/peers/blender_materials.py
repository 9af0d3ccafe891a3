"""gibench's materials as Blender's shader nodes."""

from pathlib import Path
from typing import Any

import bpy
import scene_arrays


class Graph:
    """The nodes of a material, lamp or world. An input is a constant or another node's output."""

    def __init__(self, owner: Any) -> None:
        owner.use_nodes = True
        self.tree = owner.node_tree
        self.tree.nodes.clear()

    def node(self, kind: str, *inputs: Any, **properties: Any) -> Any:
        node = self.tree.nodes.new(f"ShaderNode{kind}")
        for name, value in properties.items():
            setattr(node, name, value)
        for socket, value in zip(node.inputs, inputs, strict=False):
            self.feed(socket, value)
        return node

    def feed(self, socket: Any, value: Any) -> None:
        if isinstance(value, bpy.types.NodeSocket):
            self.tree.links.new(value, socket)
        else:
            socket.default_value = value

    def math(self, operation: str, *inputs: Any) -> Any:
        return self.node("Math", *inputs, operation=operation).outputs[0]

    def vector(self, operation: str, *inputs: Any) -> Any:
        node = self.node("VectorMath", *inputs, operation=operation)
        return node.outputs["Value" if operation == "DOT_PRODUCT" else "Vector"]

    def emitter_strength(self, is_direct: bool) -> Any:
        """In the direct image, emitters and the sky are seen, and light nothing."""
        return self.node("LightPath").outputs["Is Camera Ray"] if is_direct else 1


class Materials:
    def __init__(
        self, arrays: dict[str, Any], folder: Path, is_pbr: bool, is_direct: bool
    ) -> None:
        self.arrays, self.folder = arrays, folder
        self.is_pbr, self.is_direct = is_pbr, is_direct
        self.images: dict[tuple[int, bool], Any] = {}
        # The texture coordinates that the materials built so far need of the mesh.
        self.uv_names: set[str] = set()

    def build(self) -> list[Any]:
        return [self.material(facts) for facts in self.arrays["materials"]]

    def image(self, index: int, is_srgb: bool) -> Any:
        """Of floats, since Cycles would filter sRGB bytes before it decodes them."""
        if (index, is_srgb) not in self.images:
            textures = self.arrays["textures"]
            texels = scene_arrays.texels(self.folder, textures, index, is_srgb)[::-1]
            height, width = texels.shape[:2]
            image = bpy.data.images.new(
                "texture", width, height, alpha=True, float_buffer=True, is_data=True
            )
            image.alpha_mode = "CHANNEL_PACKED"
            image.pixels.foreach_set(texels.ravel())
            self.images[index, is_srgb] = image
        return self.images[index, is_srgb]

    def texture(self, graph: Graph, index: int, uv_name: str, is_srgb: bool) -> Any:
        self.uv_names.add(uv_name)
        facts = self.arrays["textures"][index]
        uv = graph.node("UVMap", uv_map=uv_name).outputs[0]
        # Blender has one wrap mode for both axes, so the coordinates do the wrapping.
        if facts["wrap"] != ["repeat", "repeat"]:
            axes = list(graph.node("SeparateXYZ", uv).outputs[:2])
            for axis, size in enumerate((facts["width"], facts["height"])):
                if facts["wrap"][axis] == "mirror":
                    axes[axis] = graph.math("PINGPONG", axes[axis], 1)
                if facts["wrap"][axis] != "repeat":
                    held = graph.node("Clamp", axes[axis], 0.5 / size, 1 - 0.5 / size)
                    axes[axis] = held.outputs[0]
            uv = graph.node("CombineXYZ", *axes).outputs[0]
        return graph.node("TexImage", uv, image=self.image(index, is_srgb)).outputs

    def material(self, facts: dict[str, Any]) -> Any:
        material = bpy.data.materials.new("material")
        graph = Graph(material)
        # It would darken smooth shading that departs from the triangles.
        material.cycles.use_bump_map_correction = False
        color, alpha = facts["base_color"][:3], facts["base_color"][3]
        factors = [graph.node("VertexColor", layer_name="tint").outputs]
        if facts["base_color_texture"] is not None:
            factors.append(self.texture(graph, facts["base_color_texture"], "uv", True))
        for factor in factors:
            color = graph.vector("MULTIPLY", color, factor["Color"])
            alpha = graph.math("MULTIPLY", alpha, factor["Alpha"])

        if self.is_pbr:
            shader = self.glossy(graph, facts, color)
        else:
            shader = graph.node("BsdfDiffuse", color).outputs[0]
        if max(facts["emission"]) > 0:
            shader = graph.node(
                "AddShader", shader, self.emission(graph, facts)
            ).outputs[0]
            sides = "FRONT_BACK" if facts["double_sided"] else "FRONT"
            material.cycles.emission_sampling = "NONE" if self.is_direct else sides
        if facts["alpha_cutoff"]:
            is_absent = graph.math("LESS_THAN", alpha, facts["alpha_cutoff"])
            nothing = graph.node("BsdfTransparent").outputs[0]
            shader = graph.node("MixShader", is_absent, shader, nothing).outputs[0]
        graph.node("OutputMaterial", shader)
        return material

    def emission(self, graph: Graph, facts: dict[str, Any]) -> Any:
        radiance = graph.node("CombineXYZ", *facts["emission"]).outputs[0]
        if facts["emission_texture"] is not None:
            texture = self.texture(
                graph, facts["emission_texture"], "emission_uv", True
            )
            radiance = graph.vector("MULTIPLY", radiance, texture["Color"])
        strength = graph.emitter_strength(self.is_direct)
        if not facts["double_sided"]:
            is_behind = graph.node("NewGeometry").outputs["Backfacing"]
            strength = graph.math(
                "MULTIPLY", strength, graph.math("SUBTRACT", 1, is_behind)
            )
        return graph.node("Emission", radiance, strength).outputs[0]

    def glossy(self, graph: Graph, facts: dict[str, Any], color: Any) -> Any:
        """The Principled BSDF, which is close to gibench's `pbr` and not the same."""
        bsdf = graph.node("BsdfPrincipled", color)
        metallic, roughness = facts["metallic"], facts["roughness"]
        if (index := facts["metallic_roughness_texture"]) is not None:
            texture = self.texture(graph, index, "metallic_roughness_uv", False)
            channels = graph.node("SeparateColor", texture["Color"]).outputs
            metallic = graph.math("MULTIPLY", metallic, channels["Blue"])
            roughness = graph.math("MULTIPLY", roughness, channels["Green"])
        graph.feed(bsdf.inputs["Metallic"], metallic)
        graph.feed(bsdf.inputs["Roughness"], roughness)
        if (index := facts["normal_texture"]) is not None:
            bend = self.texture(graph, index, "normal_uv", False)["Color"]
            normal = graph.node(
                "NormalMap", facts["normal_scale"], bend, uv_map="normal_uv"
            )
            graph.feed(bsdf.inputs["Normal"], normal.outputs[0])
        return bsdf.outputs[0]
