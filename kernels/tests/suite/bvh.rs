//! The BVH tracer, and the measurement of its speed.

use gibench_kernels::gpu::{Data, Pass};
use gibench_kernels::{BounceRays, Gpu, RayTracer, View, World, gpu_struct};
use gibench_scenes::{Material, Scene, Texture, Triangle, Vertex, Wrap};
use glam::{Quat, Vec3};

use crate::stage::*;

gpu_struct! { struct Ray { origin: Vec3, direction: Vec3, limit: f32 } }
gpu_struct! { struct Found { triangle: u32, distance: f32, weights: Vec3, is_occluded: u32 } }

const MISS: u32 = u32::MAX;

const TRAVERSAL: &str = include_str!("../../src/world/bvh.glsl");

const CAST: &str = r#"
    #include "world/trace.glsl"
    void run(uint i) {
        Ray ray = rays.at[i];
        Hit hit = trace(ray.origin, ray.direction);
        found.at[i] = Found(hit.triangle, hit.distance, hit.weights, uint(occluded(ray.origin, ray.direction, ray.limit)));
    }"#;

fn cast(gpu: &Gpu, scene: &Scene, rays: &[Ray]) -> Vec<Found> {
    let world = World::with_tracer(gpu, scene, RayTracer::Bvh).unwrap();
    let rays: Vec<Ray> = rays.iter().map(|ray| Ray { origin: ray.origin - world.origin, ..*ray }).collect();
    let found = gpu.buffer("found", rays.len()).unwrap();
    let pass = Pass::new("cast", "cast").with(&world).input("rays", &gpu.upload("rays", &rays).unwrap());
    gpu.run(&[pass.output("found", &found).threads(rays.len() as u32)]).unwrap();
    gpu.read(&found).unwrap()
}

fn aimed(origin: Vec3, target: Vec3) -> Ray {
    Ray { origin, direction: (target - origin).normalize(), limit: 2.0 * origin.distance(target) }
}

fn scene_of(triangles: &[[Vec3; 3]]) -> Scene {
    let vertex = |corner: &Vec3| Vertex::new(*corner, Vec3::ZERO);
    let triangle =
        |index: u32| Triangle { vertices: [0, 1, 2].map(|corner| 3 * index + corner), material: 0 };
    Scene {
        vertices: triangles.as_flattened().iter().map(vertex).collect(),
        triangles: (0..triangles.len() as u32).map(triangle).collect(),
        materials: vec![Material::diffuse(Vec3::ONE)],
        ..Scene::default()
    }
}

/// A closed cube of side 2 whose faces are uneven grids, so that many edges lie on the sides of boxes.
fn tiled_cube() -> Vec<[Vec3; 3]> {
    let lines = [-1.0, -0.99, -0.6, -0.1, 0.0, 0.003, 0.7, 1.0];
    let mut triangles = Vec::new();
    for (axis, side) in (0..3).flat_map(|axis| [(axis, -1.0), (axis, 1.0)]) {
        for (u, v) in lines.windows(2).flat_map(|u| lines.windows(2).map(move |v| (u, v))) {
            let [a, b, c, d] = [(0, 0), (1, 0), (1, 1), (0, 1)].map(|(i, j)| {
                Vec3::AXES[axis] * side
                    + Vec3::AXES[(axis + 1) % 3] * u[i]
                    + Vec3::AXES[(axis + 2) % 3] * v[j]
            });
            triangles.extend([[a, b, c], [a, c, d]]);
        }
    }
    triangles
}

#[test]
fn no_ray_slips_through_a_corner_or_an_edge_at_any_size_or_angle() {
    let (gpu, tilt) = (gpu_with(&[("cast", CAST)]), Quat::from_scaled_axis(Vec3::new(0.3, 0.7, -0.2)));
    for (turn, size) in [(Quat::IDENTITY, 1.0), (tilt, 1.0), (Quat::IDENTITY, 1e-6), (tilt, 1e7)] {
        let place = |point: Vec3| turn * point * size;
        let triangles: Vec<_> = tiled_cube().iter().map(|corners| corners.map(place)).collect();
        let targets =
            triangles.iter().flat_map(|&[a, b, c]| [a, a.lerp(b, 0.3), b.lerp(c, 0.5), c.lerp(a, 0.9)]);
        let origins = [Vec3::ZERO, Vec3::new(0.7, -0.1, -0.6), Vec3::new(-0.995, 0.31, 0.93)].map(place);
        let rays: Vec<Ray> = targets.flat_map(|target| origins.map(|origin| aimed(origin, target))).collect();
        for (ray, found) in rays.iter().zip(cast(&gpu, &scene_of(&triangles), &rays)) {
            assert!(found.triangle != MISS && found.is_occluded == 1, "{ray:?}");
            assert!(
                (found.distance / ray.limit - 0.5).abs() < 1e-3 && found.weights.min_element() >= 0.0,
                "{found:?}"
            );
            let point = glam::Mat3::from_cols_array_2d(&triangles[found.triangle as usize].map(Vec3::into))
                * found.weights;
            assert!(point.distance(ray.origin + ray.direction * found.distance) < 1e-3 * size, "{found:?}");
        }
    }
}

#[test]
fn of_equal_triangles_the_first_is_hit_however_they_are_paired() {
    let [a, b, c] = [Vec3::new(-0.7, 0.1, 0.9), Vec3::new(0.9, -0.3, 1.3), Vec3::new(0.1, 0.8, 0.6)];
    let neighbours = [[b, a, (a + b) / 2.0 - 0.1 * Vec3::Y], [c, b, (b + c) / 2.0 + 0.1 * Vec3::X]];
    let targets =
        (1..16).flat_map(|i| (1..16 - i).map(move |j| a + ((b - a) * i as f32 + (c - a) * j as f32) / 16.0));
    let rays: Vec<Ray> = targets.map(|target| aimed(Vec3::new(0.03, 0.02, -0.4), target)).collect();
    let gpu = gpu_with(&[("cast", CAST)]);
    for paired in 0..3 {
        let mut triangles = vec![[a, b, c]; 3];
        triangles.extend(&neighbours[..paired]);
        assert!(cast(&gpu, &scene_of(&triangles), &rays).iter().all(|found| found.triangle == 0));
    }
}

#[test]
fn rays_that_are_not_numbers_miss_as_do_all_in_a_scene_without_area() {
    let (gpu, good) = (gpu_with(&[("cast", CAST)]), aimed(Vec3::ZERO, Vec3::new(0.3, 0.2, 1.0)));
    let broken = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY]
        .into_iter()
        .flat_map(|x| [Vec3::splat(x), Vec3::ONE.with_z(x)]);
    let rays: Vec<Ray> =
        broken.flat_map(|v| [Ray { origin: v, ..good }, Ray { direction: v, ..good }]).collect();
    let cube = scene_of(&tiled_cube());
    let mut found = cast(&gpu, &cube, &rays);
    found.extend(cast(&gpu, &scene_of(&[[Vec3::ZERO, Vec3::Z, Vec3::Z]]), &[good]));
    assert!(found.iter().all(|found| found.triangle == MISS && found.is_occluded == 0), "{found:?}");

    let limited = [-1.0, f32::NAN, 0.0, 1.0, 1.1, f32::INFINITY].map(|limit| Ray { limit, ..good });
    let occluded: Vec<u32> = cast(&gpu, &cube, &limited).iter().map(|found| found.is_occluded).collect();
    assert_eq!(occluded, [0, 0, 0, 0, 1, 1]);
}

/// Long slats at all angles, half of them with holes.
fn thicket() -> Scene {
    let mut scene = room(Material::diffuse(Vec3::ONE));
    scene.textures.push(Texture {
        width: 2,
        height: 1,
        texels: vec![[255; 4], [0; 4]],
        wrap: [Wrap::Repeat; 2],
    });
    for slat in 0..200 {
        let [centre, u, v] = [0, 1, 2].map(|part| scattered(3 * slat + part));
        let alpha_cutoff = (slat % 2 == 0).then_some(0.5);
        let material = Material { base_color_texture: Some(0), alpha_cutoff, ..Material::diffuse(Vec3::ONE) };
        add_quad(&mut scene, 0.5 * centre, 0.4 * u, 0.03 * v, material);
    }
    scene
}

fn checked_bounces(gpu: &Gpu, scene: &Scene, pixels: u32) -> gibench_kernels::Result<(usize, usize)> {
    let world = World::with_tracer(gpu, scene, RayTracer::Bvh)?;
    let rays = BounceRays::new(&View::new(&world, &scene.cameras[0], 45, 30)?)?;
    assert!(rays.check(pixels).unwrap_err().to_string().contains("stored 0 results"));
    assert!(rays.time()? > 0.0);
    rays.check(pixels)
}

#[test]
fn bounce_rays_find_what_a_search_of_every_triangle_finds() {
    let atrium = load("atrium");
    let (agreeing, checked) = checked_bounces(&gpu_with(&[]), &atrium, 64).unwrap();
    assert!(agreeing == checked && checked > 32, "{agreeing} of {checked}");
}

#[test]
fn the_traversal_for_gpus_and_that_for_cpus_are_both_right_on_this_device() {
    for is_on_cpu in ["0", "1"] {
        let forced = TRAVERSAL.replace("BVH_ON_CPU", is_on_cpu);
        assert_ne!(forced, TRAVERSAL);
        let (agreeing, checked) =
            checked_bounces(&gpu_with(&[("world/bvh.glsl", &forced)]), &thicket(), 45 * 30).unwrap();
        assert_eq!((agreeing, checked), (45 * 30, 45 * 30));
    }
}

#[test]
fn the_traversal_for_gpus_and_that_for_cpus_find_the_same_hits_and_shadows() {
    let ray = |n: u32| Ray { limit: 0.7, ..aimed(0.9 * scattered(2 * n), 0.5 * scattered(2 * n + 1)) };
    let rays: Vec<Ray> = (0..4000).map(ray).collect();
    // A ray can cross both halves of a folded quad.
    let fold = |n: u32| {
        let [a, b, c, d] = [0, 1, 2, 3].map(|k| 0.6 * scattered(n) + 0.3 * scattered(1000 + 4 * n + k));
        [[a, b, c], [d, c, b]]
    };
    for scene in [thicket(), scene_of(&Vec::from_iter((0..100).flat_map(fold)))] {
        let [for_gpus, for_cpus] = ["0", "1"].map(|is_on_cpu| {
            let forced = TRAVERSAL.replace("BVH_ON_CPU", is_on_cpu);
            cast(&gpu_with(&[("cast", CAST), ("world/bvh.glsl", &forced)]), &scene, &rays)
        });
        let shadowed = for_gpus.iter().filter(|found| found.is_occluded == 1).count();
        assert!((400..3600).contains(&shadowed), "{shadowed}");
        for (a, b) in for_gpus.iter().zip(&for_cpus) {
            assert_eq!((a.triangle, a.is_occluded), (b.triangle, b.is_occluded));
            assert!(a.weights.abs_diff_eq(b.weights, 1e-4), "{a:?} {b:?}");
        }
    }
}

fn assert_gathered_whole<Uploaded: Data, T: Data>() {
    let copy = "void run(uint i) { copies.at[i] = originals_at(i); }";
    let gpu = gpu_with(&[("copy", copy)]);
    let words = Vec::from_iter((0..36).map(|word| 0x4000_0000u32 + 12_345 * word));
    let originals = gpu.upload::<Uploaded>("originals", bytemuck::cast_slice(&words)).unwrap().cast::<T>();
    let copies = gpu.buffer::<T>("copies", originals.count()).unwrap();
    let pass = Pass::new("copy", "copy").gathered("originals", &originals).output("copies", &copies);
    gpu.run(&[pass.threads(copies.count() as u32)]).unwrap();
    assert_eq!(gpu.read(&copies.cast::<u32>()).unwrap(), words);
}

#[test]
fn a_gathered_element_is_the_one_that_was_uploaded() {
    gpu_struct! { struct InLargeTexels { ray: Ray, count: u32, cell: glam::IVec3, share: f32 } }
    gpu_struct! { struct InSmallTexels { place: Vec3, cell: glam::IVec3 } }
    assert_gathered_whole::<InLargeTexels, InLargeTexels>();
    assert_gathered_whole::<InSmallTexels, InSmallTexels>();
    assert_gathered_whole::<Vec3, Vec3>();
    // The buffer's texels do not divide it.
    assert_gathered_whole::<InLargeTexels, Vec3>();
}

#[test]
fn a_tracer_that_ignores_masks_fails_the_check() {
    let careless = TRAVERSAL.replace("HAS_MASKS", "0");
    let error =
        checked_bounces(&gpu_with(&[("world/bvh.glsl", &careless)]), &thicket(), 45 * 30).unwrap_err();
    assert!(error.to_string().contains("found the nearest triangle"), "{error}");
}
