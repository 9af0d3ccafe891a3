//! Test scenes whose answer is known, and the few lines that render them.

use std::io::Write;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use gibench_kernels::parameter::{Parameters, Setting, Value, Values};
use gibench_kernels::reference::{Reference, Settings};
use gibench_kernels::{
    Flicker, Gpu, Layer, METHODS, RayTracer, Renderer, Shading, ShadowSettings, View, World, find_method,
};
use gibench_scenes::{Camera, Image, Material, Pose, Scene, Texture, Triangle, Vertex, Wrap};
use glam::{Affine3A, Vec3};
use proptest::strategy::Strategy;
use proptest::test_runner::{Config, RngSeed, TestCaseResult, TestRunner};

/// Writes past the test runner's capture, so that the skip is seen.
pub fn say_skipped(reason: &str) {
    std::io::stderr().write_all(format!("skipped: {reason}\n").as_bytes()).unwrap();
}

/// A file of the public test data, which lies beside the repository if it is there at all.
pub fn public_data(name: &str) -> Option<PathBuf> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/data").join(name);
    if !path.exists() {
        say_skipped(&format!("the public test data has no {name}"));
    }
    path.exists().then_some(path)
}

/// Adds the parallelogram `centre ± u ± v`, which faces `u × v`.
pub fn add_quad(scene: &mut Scene, centre: Vec3, u: Vec3, v: Vec3, material: Material) {
    let (first, index) = (scene.vertices.len() as u32, scene.materials.len() as u32);
    for (s, t) in [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)] {
        let uv = [0.5 + s / 2.0, 0.5 + t / 2.0];
        scene.vertices.push(Vertex { uv, ..Vertex::new(centre + s * u + t * v, Vec3::ZERO) });
    }
    for corners in [[0, 1, 2], [0, 2, 3]] {
        scene.triangles.push(Triangle { vertices: corners.map(|corner| first + corner), material: index });
    }
    scene.materials.push(material);
}

/// `base`, with every second of so many stripes cut out.
pub fn cut_out(scene: &mut Scene, stripes: u32, base: Material) -> Material {
    let texels = (0..stripes).map(|stripe| [255, 255, 255, if stripe % 2 == 0 { 255 } else { 0 }]).collect();
    scene.textures.push(Texture { width: stripes, height: 1, texels, wrap: [Wrap::Clamp; 2] });
    Material { base_color_texture: Some(scene.textures.len() as u32 - 1), alpha_cutoff: Some(0.5), ..base }
}

/// Points all over the cube from -1 to 1.
pub fn scattered(n: u32) -> Vec3 {
    (Vec3::new(12.9, 78.2, 37.7) * (n + 1) as f32).map(f32::sin)
}

/// Across a [`room`], from one side or the other.
pub fn pose_across(x: f32) -> Pose {
    Pose { position: Vec3::new(x, 0.2, 0.5), target: Vec3::new(-x, -0.3, -0.6), fov_y_degrees: 70.0 }
}

/// A closed room that faces inwards, with a camera in it.
pub fn room(material: Material) -> Scene {
    let mut scene = Scene::default();
    let half = [Vec3::X * 1.0, Vec3::Y * 0.7, Vec3::Z * 0.85];
    for axis in 0..3 {
        let (u, v) = (half[(axis + 1) % 3], half[(axis + 2) % 3]);
        add_quad(&mut scene, -half[axis], u, v, material.clone());
        add_quad(&mut scene, half[axis], v, u, material.clone());
    }
    scene.cameras.push(Camera::looking_at(
        "inside",
        Vec3::new(0.6, 0.2, 0.5),
        Vec3::new(-1.0, -0.3, -0.6),
        70.0,
    ));
    scene
}

/// Every wall has albedo 0.8 and emits 1, so the radiance is 5 everywhere, of which 4 is `gi`.
pub fn furnace() -> Scene {
    room(Material { emission: Vec3::ONE, ..Material::diffuse(Vec3::splat(0.8)) })
}

/// A room with a red wall, under a square lamp of this side and a fixed power.
pub fn lamp_room(side: f32) -> Scene {
    let mut scene = room(Material::diffuse(Vec3::splat(0.5)));
    scene.materials[0] = Material::diffuse(Vec3::new(0.6, 0.2, 0.1));
    let lamp = Material { emission: Vec3::splat(1.0 / (side * side)), ..Material::diffuse(Vec3::splat(0.5)) };
    add_quad(&mut scene, Vec3::new(0.013, 0.699, 0.021), Vec3::X * side / 2.0, Vec3::Z * side / 2.0, lamp);
    scene
}

/// A grey floor at y = 0, seen from above.
pub fn floor(half_side: f32) -> Scene {
    let mut scene = Scene::default();
    add_quad(
        &mut scene,
        Vec3::ZERO,
        Vec3::Z * half_side,
        Vec3::X * half_side,
        Material::diffuse(Vec3::splat(0.5)),
    );
    scene.cameras.push(Camera::looking_at("above", Vec3::Y * 0.5, Vec3::ZERO, 60.0));
    scene
}

/// Moves triangles and cameras by a transform that keeps angles.
pub fn transformed(mut scene: Scene, transform: Affine3A) -> Scene {
    scene
        .vertices
        .iter_mut()
        .for_each(|vertex| vertex.position = transform.transform_point3(vertex.position));
    for camera in &mut scene.cameras {
        camera.position = transform.transform_point3(camera.position);
        [camera.forward, camera.up] =
            [camera.forward, camera.up].map(|axis| transform.transform_vector3(axis).normalize());
    }
    scene
}

/// The one that `GIBENCH_TEST_TRACER` names, or else `auto`.
pub fn tracer() -> RayTracer {
    let name = std::env::var("GIBENCH_TEST_TRACER").unwrap_or_else(|_| "auto".to_owned());
    RayTracer::from_value(&Value::Text(name)).expect("GIBENCH_TEST_TRACER names a tracer")
}

pub fn world(gpu: &Gpu, scene: &Scene) -> World {
    World::with_tracer(gpu, scene, tracer()).unwrap()
}

pub fn view(scene: &Scene, width: u32, height: u32) -> View {
    shaded_view(scene, Shading::Diffuse, width, height)
}

pub fn shaded_view(scene: &Scene, shading: Shading, width: u32, height: u32) -> View {
    let world = world(&gpu_with(&[]), scene).shaded(shading).unwrap();
    View::new(&world, &scene.cameras[0], width, height).unwrap()
}

/// A built-in scene's name, or a path.
pub fn load(name: &str) -> Scene {
    gibench_scenes::load(name, None).unwrap().scene
}

pub fn public_scene(name: &str) -> Option<Scene> {
    public_data(&format!("scenes/{name}.toml")).map(|path| load(path.to_str().unwrap()))
}

/// A device on which each `(path, text)` is a shader.
pub fn gpu_with(shaders: &[(&str, &str)]) -> Gpu {
    with_shaders(tracer().open(None).unwrap(), shaders)
}

pub fn with_shaders(gpu: Gpu, shaders: &[(&str, &str)]) -> Gpu {
    gpu.use_shaders(shaders.iter().map(|(path, text)| (path.to_string(), text.to_string())).collect());
    gpu
}

/// Checks a property on seeded cases. They are not shrunk, since each try runs on the device.
#[track_caller]
pub fn for_all<S: Strategy>(cases: u32, strategy: S, property: impl Fn(S::Value) -> TestCaseResult) {
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(4),
        max_shrink_iters: 0,
        failure_persistence: None,
        ..Config::default()
    };
    let result = TestRunner::new(config).run(&strategy, property);
    // Without all of the input, which fills pages.
    assert_eq!(result.map_err(|error| error.to_string().chars().take(400).collect::<String>()), Ok(()));
}

/// Reads `"voxels=32 lambda=0.5 storage=rows"`.
pub fn values(settings: &str) -> Values {
    let setting = |setting: &str| {
        let (key, text) = setting.split_once('=').unwrap();
        let value = (text.parse().map(Value::Flag).ok())
            .or(text.parse().map(Value::Integer).ok())
            .or(text.parse().map(Value::Number).ok());
        (key.to_owned(), value.unwrap_or(Value::Text(text.trim_matches('\'').to_owned())))
    };
    settings.split_whitespace().map(setting).collect()
}

/// Every method but `direct`.
pub fn methods() -> impl Iterator<Item = &'static str> {
    METHODS.iter().map(|method| method.name).filter(|name| *name != "direct")
}

pub fn has_voxels(method: &str) -> bool {
    find_method(method).unwrap().build_parameters().iter().any(|parameter| parameter.name == "voxels")
}

/// Settings for a test whose answer does not depend on the voxels' size.
pub fn coarse(method: &str) -> &'static str {
    if has_voxels(method) { "voxels=32" } else { "" }
}

pub struct Rendered {
    pub gi: Image,
    pub renderer: Renderer,
}

impl Rendered {
    pub fn continue_to(&mut self, frames: u32) -> &Image {
        self.renderer.render(frames).unwrap();
        self.gi = self.renderer.image(Layer::Gi).unwrap();
        &self.gi
    }

    pub fn mean_flicker(&mut self, frames: RangeInclusive<u32>) -> f64 {
        let mut meter = Flicker::new(&self.renderer).unwrap();
        let observe = |frames| {
            self.continue_to(frames);
            meter.observe(&self.renderer).unwrap()
        };
        let flickers: Vec<f64> = frames.filter_map(observe).collect();
        flickers.iter().sum::<f64>() / flickers.len() as f64
    }

    pub fn figure(&self, name: &str) -> f64 {
        self.renderer.figures().unwrap()[name].to_string().parse().unwrap()
    }
}

pub fn render(view: &View, method: &str, settings: &str, frames: u32) -> Rendered {
    let (method, mut values) = (find_method(method).unwrap(), values(settings));
    let seed = values.remove("seed").map_or(1, |seed| seed.to_string().parse().unwrap());
    if let Some(name) = values.remove("preset") {
        let preset = (method.presets)().into_iter().find(|preset| preset.name == name.to_string()).unwrap();
        for given in preset.values {
            values.entry(given.parameter.to_owned()).or_insert(given.value);
        }
    }
    let known = [method.build_parameters(), method.frame_parameters(), ShadowSettings::list()].concat();
    assert!(values.keys().all(|key| known.iter().any(|parameter| parameter.name == key)), "{settings}");
    let build = method.build(&view.world, &values, seed).unwrap();
    let mut renderer = Renderer::new(&build, view, &values, seed).unwrap();
    renderer.render(frames).unwrap();
    Rendered { gi: renderer.image(Layer::Gi).unwrap(), renderer }
}

/// A reference of which only the whole image matters.
pub fn reference(view: &View, samples: u32) -> Reference {
    Reference::render(view, &Settings { samples, noise: 1.0, max_samples: 16, pixels: 16 }, |_| ()).unwrap()
}

/// The summed absolute difference of the means of `side` × `side` blocks, over the summed reference.
pub fn block_difference(image: &Image, reference: &Image, side: u32) -> f64 {
    let mut blocks = vec![glam::DVec3::ZERO; image.pixels.len()];
    for (index, (&a, &b)) in (0..).zip(image.pixels.iter().zip(&reference.pixels)) {
        let block = index / image.width / side * image.width + index % image.width / side;
        blocks[block as usize] += (Vec3::from(a) - Vec3::from(b)).as_dvec3();
    }
    blocks.iter().map(|block| block.abs().element_sum()).sum::<f64>()
        / (reference.mean() * 3.0 * image.pixels.len() as f64)
}

/// A NaN counts as the furthest.
pub fn furthest_from(level: f32, image: &Image) -> f32 {
    image.pixels.as_flattened().iter().map(|value| (value - level).abs()).max_by(f32::total_cmp).unwrap()
}

#[track_caller]
pub fn assert_near(what: &str, value: f64, expected: f64, tolerance: f64) {
    println!("{what}: {value:.5}, expected {expected:.5}");
    assert!(
        (value / expected - 1.0).abs() <= tolerance,
        "{what}: {value} is not within {tolerance} of {expected}"
    );
}
