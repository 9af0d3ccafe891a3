//! Metallic-roughness materials: the model, its reference, and radiosity's specular light.

use std::f64::consts::PI;

use gibench_kernels::Shading;
use gibench_kernels::gpu::Pass;
use gibench_scenes::{Camera, Keys, Light, Material, Scene, Texture, VertexDetail, Wrap};
use glam::{Vec2, Vec3, Vec4};
use statrs::distribution::{ChiSquared, ContinuousCDF};

use crate::stage::*;

fn finished(color: f32, metallic: f32, roughness: f32) -> Material {
    Material { metallic, roughness, ..Material::diffuse(Vec3::splat(color)) }
}

#[test]
fn white_surfaces_of_any_finish_vanish_in_a_white_furnace() {
    let gpu = gpu_with(&[]);
    for (metallic, roughness) in
        [(0.0, 0.0), (0.0, 0.4), (0.0, 1.0), (0.5, 0.6), (1.0, 0.0), (1.0, 0.3), (1.0, 1.0)]
    {
        let scene =
            Scene { sky: Vec3::ONE, materials: vec![finished(1.0, metallic, roughness)], ..floor(100.0) };
        let world = world(&gpu, &scene).shaded(Shading::Pbr).unwrap();
        for height in [10.0, 1.0, 0.1] {
            let camera = Camera::looking_at("slanted", Vec3::new(1.0, height, 0.0), Vec3::ZERO, 2.0);
            let view = gibench_kernels::View::new(&world, &camera, 16, 16).unwrap();
            assert_near(
                &format!("{metallic} {roughness} {height}"),
                reference(&view, 256).gi.mean(),
                1.0,
                0.01,
            );
        }
    }
}

#[test]
fn a_white_glossy_plate_vanishes_among_emitters() {
    // Sampled emitters and sampled lobes must be weighted to one.
    let mut scene = room(Material { emission: Vec3::ONE, ..finished(0.0, 1.0, 1.0) });
    add_quad(&mut scene, Vec3::ZERO, Vec3::Z * 0.3, Vec3::X * 0.3, finished(1.0, 0.7, 0.35));
    scene.cameras[0] = Camera::looking_at("on the plate", Vec3::new(0.3, 0.3, 0.0), Vec3::ZERO, 20.0);
    assert_near("gi", reference(&shaded_view(&scene, Shading::Pbr, 16, 16), 512).gi.mean(), 1.0, 0.01);
}

#[test]
fn directions_are_sampled_with_the_density_that_is_claimed() {
    const SAMPLES: usize = 200_000;
    const BINS: [usize; 2] = [12, 24];
    const POINTS: usize = 32;
    let kernel = "#include \"maths/random.glsl\"
        #include \"world/bsdf.glsl\"
        void run(uint i) {
            Bsdf bsdf = metallic_roughness(vec3(0, 0, 1), on_sphere(finish.z, 0.1), vec3(0.7), finish.x, finish.y);
            vec3 direction = bsdf_direction(bsdf, to_unit(hash(uvec4(i, 1, 2, 3))).xyz);
            results.at[i] = vec4(direction, bsdf_density(bsdf, on_sphere(places.at[i].x, places.at[i].y)));
        }";
    let gpu = gpu_with(&[("sample", kernel)]);
    let world = world(&gpu, &floor(1.0)).shaded(Shading::Pbr).unwrap();
    // A grid over height and turns, on which the density is integrated.
    let [rows, columns] = BINS.map(|bins| bins * POINTS);
    let place = |i: usize| {
        Vec2::new(((i / columns) as f32 + 0.5) / rows as f32, ((i % columns) as f32 + 0.5) / columns as f32)
    };
    let places: Vec<Vec2> = (0..rows * columns).map(place).collect();
    let bin =
        |place: Vec2| ((place.x * 12.0) as usize).min(11) * BINS[1] + ((place.y * 24.0) as usize).min(23);
    let (on_device, results) =
        (gpu.upload("places", &places).unwrap(), gpu.buffer::<Vec4>("results", places.len()).unwrap());

    for finish in [[1.0, 0.3, 0.7], [1.0, 0.9, 0.95], [1.0, 0.5, 0.15], [0.0, 0.4, 0.5], [0.4, 0.7, 0.05]] {
        let pass =
            Pass::new("sample", "sample").with(&world).value("finish", finish).input("places", &on_device);
        gpu.run(&[pass.output("results", &results).threads(places.len() as u32)]).unwrap();
        let results = gpu.read(&results).unwrap();

        // The last bin has the directions below the surface, and every bin too thin to test alone.
        let (mut observed, mut expected) = (vec![0.0; BINS[0] * BINS[1]], vec![0.0; BINS[0] * BINS[1]]);
        for direction in results[..SAMPLES].iter().filter(|direction| direction.z > 0.0) {
            observed[bin(Vec2::new(
                direction.z,
                direction.y.atan2(direction.x) / std::f32::consts::TAU + 0.5,
            ))] += 1.0;
        }
        for (&place, result) in places.iter().zip(&results) {
            expected[bin(place)] += f64::from(result.w) * 2.0 * PI / places.len() as f64 * SAMPLES as f64;
        }
        let mut bins: Vec<(f64, f64)> =
            observed.into_iter().zip(expected).filter(|(_, expected)| *expected >= 5.0).collect();
        let rest =
            bins.iter().fold((SAMPLES as f64, SAMPLES as f64), |rest, bin| (rest.0 - bin.0, rest.1 - bin.1));
        bins.push(rest);
        let statistic: f64 =
            bins.iter().map(|(observed, expected)| (observed - expected).powi(2) / expected).sum();
        let p = ChiSquared::new(bins.len() as f64 - 1.0).unwrap().sf(statistic);
        println!("{finish:?}: chi-square {statistic:.0} on {} bins, p = {p:.3}", bins.len());
        assert!(p > 0.002, "{finish:?}: p = {p}");
    }
}

#[test]
fn a_highlight_has_the_peak_of_the_ggx_formula() {
    let mut scene = Scene { materials: vec![finished(1.0, 1.0, 0.2)], ..floor(1.0) };
    scene.lights.push(Light::Sun { direction: -Vec3::Y, irradiance: Vec3::ONE });
    // D F V = 1 / (4 pi alpha^2), and so smooth a lobe has little to make up for.
    assert_near(
        "peak",
        shaded_view(&scene, Shading::Pbr, 1, 1).direct().unwrap().mean(),
        1.0 / (4.0 * PI * 0.04f64.powi(2)),
        0.005,
    );
}

#[test]
fn maps_set_the_normal_and_the_finish_with_or_without_tangents() {
    // The floor's u runs along z and its v along x, so the map's red points to +z and its green to -x.
    for (tangent, texel, facing) in [
        ([0.0; 4], [204, 128, 230, 255], Vec3::new(0.0, 0.8, 0.6)),
        ([0.0; 4], [128, 204, 230, 255], Vec3::new(-0.6, 0.8, 0.0)),
        ([1.0, 0.0, 0.0, 1.0], [128, 204, 230, 255], Vec3::new(0.0, 0.8, -0.6)),
    ] {
        let light = |scene: &Scene| {
            let lights = vec![Light::Sun { direction: -facing, irradiance: Vec3::ONE }];
            shaded_view(&Scene { lights, ..scene.clone() }, Shading::Pbr, 1, 1).direct().unwrap().mean()
        };
        let mut bent = Scene { materials: vec![finished(0.5, 0.2, 0.6)], ..floor(1.0) };
        bent.vertices.iter_mut().for_each(|vertex| vertex.normal = facing);

        let mut mapped = floor(1.0);
        mapped.materials[0] = Material {
            normal_texture: Some(0),
            metallic_roughness_texture: Some(1),
            ..finished(0.5, 1.0, 1.0)
        };
        mapped.textures = [texel, [0, 153, 51, 255]]
            .map(|texel| Texture { width: 1, height: 1, texels: vec![texel], wrap: [Wrap::Repeat; 2] })
            .into();
        mapped.details = mapped
            .vertices
            .iter()
            .map(|vertex| VertexDetail { tangent, normal_uv: vertex.uv, metallic_roughness_uv: vertex.uv })
            .collect();
        assert_near(&format!("{facing}"), light(&mapped), light(&bent), 0.01);
    }
}

#[test]
fn specular_rays_lower_the_error_on_a_glossy_scene() {
    let view = shaded_view(&load("box"), Shading::Pbr, 64, 48);
    let truth = reference(&view, 256).gi;
    let rendered = |settings: &str| render(&view, "radiosity", &format!("voxels=48 rays=128 {settings}"), 12);
    let (without, with) = (rendered("specular_rays=0"), rendered(""));
    let errors = [&without.gi, &with.gi, &rendered("specular_normals=geometric").gi]
        .map(|gi| block_difference(gi, &truth, 2));
    println!("errors: {errors:?}");
    assert!(
        errors[1] < 0.8 * errors[0] && errors[2] < 0.8 * errors[0] && errors[1] != errors[2],
        "{errors:?}"
    );

    let [diffuse, specular] = ["diffuse", "specular"].map(|name| with.renderer.debug_view(name).unwrap());
    assert!(diffuse == without.gi && block_difference(&diffuse.plus(&specular), &with.gi, 1) < 1e-6);
    assert!(
        rendered("direct_in_reflections=false").renderer.debug_view("specular").unwrap().mean()
            < 0.8 * specular.mean()
    );
}

/// The glossy box, seen by its walking camera.
fn walk() -> gibench_kernels::View {
    let mut scene = load("box");
    scene.cameras.retain(|camera| camera.name == "walk");
    shaded_view(&scene, Shading::Pbr, 64, 48)
}

#[test]
fn both_kinds_of_writeback_add_light_and_averaging_flickers_less() {
    let view = walk();
    let measure = |writeback: &str| {
        let mut rendered = render(
            &view,
            "radiosity",
            &format!("voxels=24 rays=64 specular_in_gi=false writeback={writeback}"),
            40,
        );
        let flicker = rendered.mean_flicker(41..=60);
        (rendered.renderer.debug_view("diffuse").unwrap().mean(), flicker)
    };
    let [off, mask, compute] = ["off", "mask", "compute"].map(measure);
    println!("diffuse light and flicker: {off:?} {mask:?} {compute:?}");
    assert!(mask.0 > 1.01 * off.0 && compute.0 > 1.01 * off.0 && compute.1 < mask.1);
}

#[test]
fn averaged_writeback_stays_below_the_light_of_a_closed_room_for_1000_frames() {
    // A mirror-like room with a lamp is the worst case: highlights are thousands of times brighter than the walls.
    let mut scene = room(Material { emission: Vec3::ONE, ..finished(0.8, 1.0, 0.1) });
    scene.lights.push(Light::Point { position: Vec3::ZERO, intensity: Vec3::ONE });
    scene.cameras[0] = Camera::following(
        "swaying",
        Keys::new([(0, pose_across(0.6)), (25, pose_across(-0.6)), (49, pose_across(0.6))]).looped(),
    );
    let view = shaded_view(&scene, Shading::Pbr, 24, 18);
    let mut rendered = render(&view, "radiosity", "voxels=8 rays=32 writeback=compute", 1);
    let [first, early, middle, late] = [1, 100, 550, 1000].map(|frames| rendered.continue_to(frames).mean());
    let truth = reference(&view, 64).gi.mean();
    println!("gi: {first} {early} {middle} {late}, and the reference {truth}");
    // Voxels that each lap only glimpses go on filling, ever more slowly.
    assert!(first < early && (late - middle).abs() < 0.25 * (middle - early) && late < truth);
}
