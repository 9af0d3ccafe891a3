//! The G-buffer, the tracer and the punctual lights, against closed forms.

use std::f32::consts::PI;

use gibench_kernels::Layer;
use gibench_scenes::{Camera, Light, Material, Projection, Scene, Texture, Wrap};
use glam::{Affine3A, Quat, Vec3};

use crate::stage::*;

/// A floor from -1 to 1, seen straight down with x to the right and z downwards.
fn map_of_floor() -> Scene {
    let mut scene = floor(1.0);
    scene.cameras[0].projection = Projection::Orthographic { half_height: 1.0 };
    scene
}

fn place_on_floor(pixel: usize, side: usize) -> Vec3 {
    Vec3::new((pixel % side) as f32 + 0.5, 0.0, (pixel / side) as f32 + 0.5) * 2.0 / side as f32
        - Vec3::new(1.0, 0.0, 1.0)
}

#[test]
fn lights_of_every_kind_and_any_number_add_up() {
    let mut scene = map_of_floor();
    let lamp = Vec3::new(0.3, 0.8, -0.4);
    let (inner_angle, outer_angle) = (0.3f32, 0.7f32);
    scene.lights = vec![Light::Point { position: lamp, intensity: Vec3::X / 70.0 }; 70];
    scene.lights.push(Light::Sun { direction: Vec3::new(0.6, -0.8, 0.0), irradiance: Vec3::Y });
    scene.lights.push(Light::Spot {
        position: lamp,
        direction: -Vec3::Y,
        intensity: Vec3::Z,
        inner_angle,
        outer_angle,
    });

    for (pixel, &got) in view(&scene, 13, 13).direct().unwrap().pixels.iter().enumerate() {
        let offset = lamp - place_on_floor(pixel, 13);
        let cosine = offset.normalize().y;
        let point = cosine / offset.length_squared();
        let cone = ((cosine - outer_angle.cos()) / (inner_angle.cos() - outer_angle.cos())).clamp(0.0, 1.0);
        let expected = Vec3::new(point, 0.8, point * cone * cone) * 0.5 / PI;
        assert!(expected.abs_diff_eq(got.into(), 1e-4), "pixel {pixel}: {got:?}, not {expected}");
    }
}

#[test]
fn a_half_cut_out_sheet_shadows_half_the_floor() {
    let mut scene = map_of_floor();
    scene.lights.push(Light::Sun { direction: -Vec3::Y, irradiance: Vec3::splat(2.0 * PI) });
    let sheet = cut_out(&mut scene, 2, Material::diffuse(Vec3::ONE));
    add_quad(&mut scene, Vec3::Y, Vec3::X, Vec3::Z, sheet);
    let row: Vec<f32> =
        view(&scene, 4, 4).direct().unwrap().pixels[..4].iter().map(|pixel| pixel[0]).collect();
    assert!(
        row.iter().zip([0.0, 0.0, 1.0, 1.0]).all(|(got, expected)| (got - expected).abs() < 1e-5),
        "{row:?}"
    );
}

#[test]
fn textures_are_decoded_then_filtered_under_each_wrap_mode() {
    // sRGB 188 is 0.503. The eight pixels lie on the centres of four texels' halves.
    let shares = [
        (Wrap::Repeat, [0.25, 0.25, 0.75, 0.75, 0.25, 0.25, 0.75, 0.75]),
        (Wrap::Clamp, [0.0, 0.0, 0.0, 0.0, 0.0, 0.25, 0.75, 1.0]),
        (Wrap::Mirror, [1.0, 0.75, 0.25, 0.0, 0.0, 0.25, 0.75, 1.0]),
    ];
    for (wrap, shares) in shares {
        let mut scene = map_of_floor();
        scene.textures.push(Texture { width: 2, height: 1, texels: vec![[0; 4], [188; 4]], wrap: [wrap; 2] });
        scene.materials[0] =
            Material { emission: Vec3::ONE, emission_texture: Some(0), ..Material::diffuse(Vec3::ONE) };
        scene.vertices.iter_mut().for_each(|vertex| vertex.emission_uv = [vertex.position.x, 0.5]);
        for (got, share) in view(&scene, 8, 8).direct().unwrap().pixels.iter().zip(shares) {
            assert!((got[0] - 0.50289 * share).abs() < 1e-4, "{wrap:?}: {got:?}, not a share of {share}");
        }
    }
}

#[test]
fn only_a_double_sided_emitter_shines_backwards() {
    for (double_sided, expected) in [(false, 0.0), (true, 3.0)] {
        let mut scene = floor(1.0);
        scene.materials[0] =
            Material { emission: Vec3::splat(3.0), double_sided, ..Material::diffuse(Vec3::ONE) };
        scene.cameras[0] = Camera::looking_at("below", -Vec3::Y * 0.5, Vec3::ZERO, 60.0);
        assert_eq!(view(&scene, 2, 2).direct().unwrap().mean(), expected);
    }
}

#[test]
fn no_ray_gets_into_or_out_of_a_sealed_room_wherever_it_is() {
    let turn = Quat::from_axis_angle(Vec3::new(1.0, 2.0, 3.0).normalize(), 0.7);
    for (scale, turn, shift) in
        [(1.0, Quat::IDENTITY, 0.0), (1e-3, turn, 0.0), (1e3, turn, 0.0), (1.0, turn, 1e4)]
    {
        let mut scene = room(Material::diffuse(Vec3::splat(0.8)));
        scene.sky = Vec3::ONE;
        scene.lights.push(Light::Sun { direction: Vec3::new(0.6, -0.8, 0.0), irradiance: Vec3::ONE });
        // Pixel centres fall exactly on the far wall's diagonal.
        scene.cameras[0] = Camera::looking_at("centred", Vec3::ZERO, Vec3::NEG_Z, 120.0);
        let transform =
            Affine3A::from_scale_rotation_translation(Vec3::splat(scale), turn, Vec3::splat(shift));
        let leaked = reference(&view(&transformed(scene, transform), 41, 29), 8).final_image().mean();
        assert!(leaked < 1e-4, "{leaked} at scale {scale} and shift {shift}");
    }
}

#[test]
fn shadow_maps_of_every_kind_of_light_agree_with_shadow_rays() {
    let (position, intensity) = (Vec3::new(0.3, 0.5, 0.1), Vec3::ONE);
    let spot = |outer_angle| Light::Spot {
        position,
        direction: Vec3::new(-0.6, -0.8, 0.0),
        intensity,
        inner_angle: 0.2,
        outer_angle,
    };
    let sun = Light::Sun { direction: Vec3::new(-0.48, -0.8, 0.36), irradiance: Vec3::ONE };
    let mut scene = room(Material::diffuse(Vec3::splat(0.5)));
    // Without a ceiling, for the sun; with a blocker, and all four lights at once to mix their faces.
    scene.triangles.drain(6..8);
    add_quad(
        &mut scene,
        Vec3::new(-0.2, 0.0, -0.1),
        Vec3::Z * 0.25,
        Vec3::X * 0.25,
        Material::diffuse(Vec3::splat(0.5)),
    );
    let all = vec![spot(0.8), Light::Point { position, intensity }, sun, spot(1.5)];
    for lights in all.iter().map(|light| vec![*light]).chain([all.clone()]) {
        let view = view(&Scene { lights, ..scene.clone() }, 64, 48);
        let mapped = render(&view, "direct", "shadows=pcf shadow_map_size=256", 1)
            .renderer
            .image(Layer::Direct)
            .unwrap();
        let difference = block_difference(&mapped, &view.direct().unwrap(), 1);
        assert!(difference > 0.0 && difference < 0.05, "{difference}");
    }

    let view = view(&Scene { lights: all, ..scene }, 32, 24);
    let [traced, mapped] = ["traced", "pcf"].map(|shadows| {
        render(&view, "radiosity", &format!("voxels=24 rays=32 shadows={shadows} shadow_map_size=256"), 4).gi
    });
    assert!(traced != mapped && block_difference(&mapped, &traced, 1) < 0.05);
}
