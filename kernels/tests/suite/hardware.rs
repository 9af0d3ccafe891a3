//! The hardware tracer against the BVH. On a device without ray-tracing pipelines, these say that they skip.

use gibench_kernels::gpu::{Feature, Launch, Pass};
use gibench_kernels::{Gpu, Layer, METHODS, RayTracer, Renderer, Shading, View, World, gpu_struct};
use gibench_scenes::{Light, Material, Scene};
use glam::Vec3;

use crate::stage::*;

gpu_struct! {
    struct Answer { triangle: u32, distance: f32, weights: Vec3, is_occluded: u32 }
}

const MISS: u32 = u32::MAX;

/// Rays in all directions, from all over a cube of side 1.2.
const CAST: &str = r#"
    #include "maths/random.glsl"
    #include "world/trace.glsl"
    void run(uint i) {
        vec4 u = to_unit(hash(uvec4(i, 0, 0, 0))), v = to_unit(hash(uvec4(i, 1, 0, 0)));
        vec3 origin = 1.2 * (u.xyz - 0.5), direction = on_sphere(2.0 * v.x - 1.0, v.y);
        Hit hit = trace(origin, direction);
        answers.at[i] = Answer(hit.triangle, hit.distance, hit.weights, uint(occluded(origin, direction, v.z)));
    }"#;

fn capable_gpu(shaders: &[(&str, &str)]) -> Option<Gpu> {
    match Gpu::open_for_rays(None) {
        Err(error) if error.is_skip() && tracer() != RayTracer::Hardware => {
            say_skipped(&format!("{}: {error}", std::thread::current().name().unwrap_or_default()));
            None
        }
        opened => Some(with_shaders(opened.unwrap(), shaders)),
    }
}

/// With the BVH, and with hardware.
fn worlds(gpu: &Gpu, scene: &Scene) -> [World; 2] {
    [RayTracer::Bvh, RayTracer::Hardware].map(|tracer| {
        let world = World::with_tracer(gpu, scene, tracer).unwrap();
        assert_eq!(world.tracer(), tracer);
        world
    })
}

fn answers(world: &World, count: u32) -> Vec<Answer> {
    let answers = world.gpu.buffer("answers", count as usize).unwrap();
    world
        .gpu
        .run(&[Pass::new("cast", "cast").with(world).output("answers", &answers).threads(count)])
        .unwrap();
    world.gpu.read(&answers).unwrap()
}

/// Opaque sheets, masked ones and ones without area, in turn and at all angles.
fn sheets(count: u32) -> Scene {
    let mut scene = Scene::default();
    let (opaque, masked) =
        (Material::diffuse(Vec3::splat(0.5)), cut_out(&mut scene, 2, Material::diffuse(Vec3::splat(0.5))));
    for sheet in 0..count {
        let [centre, u, v] = [0, 1, 2].map(|part| scattered(3 * sheet + part));
        let (v, material) = [(v, &opaque), (v, &masked), (Vec3::ZERO, &opaque)][sheet as usize % 3];
        add_quad(&mut scene, 0.6 * centre, 0.15 * u, 0.15 * v, material.clone());
    }
    scene
}

/// A room under a lamp and a point light, with a masked sheet between them and the floor.
fn lit_room() -> Scene {
    let mut scene = room(Material { roughness: 0.4, ..Material::diffuse(Vec3::new(0.6, 0.5, 0.3)) });
    let lamp = Material { emission: Vec3::splat(3.0), ..Material::diffuse(Vec3::splat(0.5)) };
    add_quad(&mut scene, Vec3::new(0.013, 0.69, 0.021), Vec3::X * 0.3, Vec3::Z * 0.3, lamp);
    let masked = cut_out(&mut scene, 2, Material::diffuse(Vec3::splat(0.5)));
    add_quad(&mut scene, Vec3::new(-0.3, -0.21, -0.2), Vec3::Z * 0.43, Vec3::X * 0.37, masked);
    scene.lights.push(Light::Point { position: Vec3::new(0.11, 0.4, -0.07), intensity: Vec3::ONE });
    scene
}

fn views(gpu: &Gpu, shading: Shading) -> [View; 2] {
    let scene = lit_room();
    worlds(gpu, &scene)
        .map(|world| View::new(&world.shaded(shading).unwrap(), &scene.cameras[0], 40, 30).unwrap())
}

#[test]
fn a_device_gets_the_tracer_that_it_can_run_or_says_what_to_do() {
    let gpu = Gpu::open(None).unwrap();
    let auto = World::new(&gpu, &furnace()).unwrap().tracer();
    assert_eq!(auto, if gpu.has_ray_cores() { RayTracer::Hardware } else { RayTracer::Bvh });
    assert!(!gpu.info().is_cpu || auto == RayTracer::Bvh);
    let is_said_to_lack = gpu.info().lacks.contains(&Feature::RayPipelines.to_string());
    match RayTracer::Hardware.open(None) {
        Ok(gpu) => {
            let _world = World::with_tracer(&gpu, &furnace(), RayTracer::Hardware).unwrap();
            let holds = |buffer| gpu.holdings().iter().any(|(name, _)| name == buffer);
            assert!(!is_said_to_lack && holds("structure") && !holds("structure_scratch") && !holds("nodes"));
        }
        Err(error) => {
            assert!(
                is_said_to_lack && error.is_skip() && error.to_string().contains(r#"to "bvh""#),
                "{error}"
            );
        }
    }
}

#[test]
fn rays_meet_the_same_points_of_opaque_and_masked_triangles() {
    let Some(gpu) = capable_gpu(&[("cast", CAST)]) else { return };
    let [ours, theirs] = worlds(&gpu, &sheets(300)).map(|world| answers(&world, 50_000));
    let count = |test: fn(&Answer) -> bool| theirs.iter().filter(|answer| test(answer)).count();
    let kinds = [
        count(|answer| answer.triangle == MISS),
        count(|answer| answer.triangle != MISS && answer.triangle % 6 < 2),
        count(|answer| answer.triangle != MISS && answer.triangle % 6 / 2 == 1),
        count(|answer| answer.is_occluded == 1),
        count(|answer| answer.triangle != MISS && answer.is_occluded == 0),
    ];
    assert!(kinds.iter().all(|&count| count > 1000), "{kinds:?}");
    let differs = |(a, b): &(&Answer, &Answer)| {
        let is_near = (a.distance - b.distance).abs() <= 1e-4 && a.weights.distance(b.weights) <= 1e-3;
        (a.triangle, a.is_occluded) != (b.triangle, b.is_occluded) || !is_near
    };
    // Rounding decides a ray that grazes a triangle, its edge or its mask's edge.
    let different: Vec<_> = ours.iter().zip(&theirs).filter(differs).collect();
    println!("{} of {} rays differ", different.len(), ours.len());
    assert!(different.len() <= 10, "{} differ, such as {:?}", different.len(), different[0]);
}

#[test]
fn a_scene_may_lack_opaque_triangles_or_any() {
    let Some(gpu) = capable_gpu(&[("cast", CAST)]) else { return };
    for (kept, has_hits) in [(0..0, false), (4..6, false), (2..4, true)] {
        let mut scene = sheets(3);
        scene.triangles = scene.triangles[kept].to_vec();
        let met = |world| answers(&world, 20_000).iter().map(|answer| answer.triangle).collect::<Vec<_>>();
        let [ours, theirs] = worlds(&gpu, &scene).map(met);
        assert!(ours == theirs);
        assert_eq!(theirs.iter().any(|&triangle| triangle != MISS), has_hits);
    }
}

#[test]
fn direct_and_indirect_launches_of_any_size_run_each_thread_once() {
    let add = r#"#include "world/trace.glsl"
        void run(uint i) { sums.at[i] += i % 9973 != 0 || occluded(vec3(0.0), vec3(0, 1, 0), 1.0) ? i + 1 : 0; }"#;
    let launch = "void run(uint i) { launches.at[1] = launch_threads(count); }";
    let Some(gpu) = capable_gpu(&[("add", add), ("launch", launch)]) else { return };
    let world = World::with_tracer(&gpu, &furnace(), RayTracer::Hardware).unwrap();
    let launches = gpu.buffer::<Launch>("launches", 2).unwrap();
    // The last takes two rows on lavapipe.
    for count in [0, 1, 1001, (1 << 25) + 1] {
        let sums = gpu.buffer::<u32>("sums", count as usize + 99).unwrap();
        let add = Pass::new("add", "add").with(&world).output("sums", &sums);
        let launch = Pass::new("launch", "launch").output("launches", &launches).value("count", count);
        let passes = [add.clone().threads(count), launch.threads(1), add.indirect(&launches, 1)];
        let measured = gpu.measure(|| gpu.run(&passes)).unwrap();
        assert_eq!((measured.buffers.bytes(), measured.peak_bytes), (0, 0));
        let expected = (0..count + 99).map(|index| if index < count { 2 * index + 2 } else { 0 });
        assert!(gpu.read(&sums).unwrap().into_iter().eq(expected), "{count} threads");
    }
}

#[test]
fn only_a_kernel_that_casts_rays_loses_its_group() {
    let kernel = r#"#include "world/trace.glsl"
        shared float passed;
        void run(uint group, uint lane) {
            if (lane == 1) passed = VALUE;
            barrier();
            if (lane == 0) result.at[0] = passed;
        }"#;
    let Some(gpu) = capable_gpu(&[("kernel", kernel)]) else { return };
    let result = gpu.buffer::<f32>("result", 1).unwrap();
    let run = |world: &World, value: &str| {
        let pass = Pass::new("kernel", "kernel").with(world).define("VALUE", value).output("result", &result);
        gpu.run(&[pass.groups(1, 2)]).and_then(|_| gpu.read_one(&result, 0))
    };
    let ([bvh, hardware], cast) = (worlds(&gpu, &furnace()), "trace(vec3(0.0), vec3(0, 1, 0)).distance");
    assert_eq!(run(&hardware, "3.0").unwrap(), 3.0);
    assert_near("the ceiling's height", run(&bvh, cast).unwrap().into(), 0.7, 1e-5);
    let error = run(&hardware, cast).unwrap_err();
    assert!(error.is_skip() && error.to_string().contains(r#"set `tracer` to "bvh""#), "{error}");
}

#[test]
fn a_users_shader_decides_what_is_cut_out() {
    let surface = &METHODS[0].shaders()["world/surface.glsl"];
    let holes_everywhere = format!(
        "#define is_cut_out replaced\n{surface}\n#undef is_cut_out\n\
         bool is_cut_out(uint triangle, vec3 weights) {{ return true; }}"
    );
    let Some(gpu) = capable_gpu(&[("cast", CAST), ("world/surface.glsl", &holes_everywhere)]) else { return };
    let world = World::with_tracer(&gpu, &sheets(30), RayTracer::Hardware).unwrap();
    let hits: Vec<_> = answers(&world, 5000).into_iter().filter(|answer| answer.triangle != MISS).collect();
    assert!(!hits.is_empty() && hits.iter().all(|answer| answer.triangle % 6 < 2));
}

#[test]
fn every_method_gives_the_same_picture_in_the_same_memory() {
    let Some(gpu) = capable_gpu(&[]) else { return };
    let views = views(&gpu, Shading::Diffuse);
    let cases = METHODS.iter().map(|method| (method.name, ""));
    for (method, settings) in cases.chain([("direct", "shadows=pcf shadow_map_size=64")]) {
        let [ours, theirs] = views.each_ref().map(|view| render(view, method, settings, 3).renderer);
        // A few rays that graze an edge end elsewhere, and so make other links.
        for bytes in [Renderer::gi_bytes, Renderer::peak_bytes] {
            assert!(bytes(&ours).abs_diff(bytes(&theirs)) <= bytes(&ours) / 10_000, "{method}");
        }
        for layer in [Layer::Direct, if method == "direct" { Layer::Final } else { Layer::Gi }] {
            let difference = block_difference(&theirs.image(layer).unwrap(), &ours.image(layer).unwrap(), 1);
            println!("{method} {settings}: {} differs by {difference:.6}", layer.name());
            assert!(difference < 0.01, "{method} {settings}: {} differs by {difference}", layer.name());
        }
    }
}

#[test]
fn the_reference_is_the_same() {
    let Some(gpu) = capable_gpu(&[]) else { return };
    let [ours, theirs] = views(&gpu, Shading::Pbr).map(|view| reference(&view, 16));
    for (theirs, ours) in [(&theirs.direct, &ours.direct), (&theirs.gi, &ours.gi)] {
        let difference = block_difference(theirs, ours, 1);
        println!("pixels differ by {difference:.6}");
        assert!(difference < 0.005, "pixels differ by {difference}");
    }
}
