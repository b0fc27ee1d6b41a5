//! What is drawn. Every renderer uses it as it is, in the structs that `shader!` generates.

use glam::camera::rh::{proj, view};
use glam::{Mat4, Quat, Vec3, vec3};

use crate::lit::vertex::Vertex;
use crate::lit::{Camera, Object};

pub const WIDTH: u32 = 480;
pub const HEIGHT: u32 = 360;
pub const SKY: [f32; 4] = [0.6, 0.8, 1.0, 1.0];
pub const TEXTURE_SIZE: u32 = 64;

/// The triangles of a unit cube, counter-clockwise from outside.
pub fn cube() -> Vec<Vertex> {
    let mut vertices = Vec::new();
    for normal in [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z] {
        let up = if normal.y == 0.0 { Vec3::Y } else { Vec3::NEG_Z };
        let right = up.cross(normal);
        for [u, v] in [[0.0, 0.0], [0.0, 1.0], [1.0, 1.0], [0.0, 0.0], [1.0, 1.0], [1.0, 0.0]] {
            let position = normal * 0.5 + right * (u - 0.5) + up * (0.5 - v);
            vertices.push(Vertex::new(position, normal, [u, v]));
        }
    }
    vertices
}

/// RGBA texels of the letter F, which shows any flip, on a chequerboard.
pub fn texture() -> Vec<u8> {
    const LETTER: [u8; 8] = [0, 0b0011_1110, 0b0010_0000, 0b0011_1100, 0b0010_0000, 0b0010_0000, 0b0010_0000, 0];
    let texel = |index: u32| {
        let column = index % TEXTURE_SIZE / 8;
        let row = index / TEXTURE_SIZE / 8;
        match LETTER[row as usize] << column & 0x80 {
            0 if (column + row).is_multiple_of(2) => [255, 255, 255, 255],
            0 => [170, 170, 170, 255],
            _ => [25, 25, 25, 255],
        }
    };
    (0..TEXTURE_SIZE * TEXTURE_SIZE).flat_map(texel).collect()
}

pub fn camera() -> Camera {
    let eye = vec3(2.2, 2.6, 5.0);
    let lamp = vec3(-2.0, 4.5, 3.5);
    let projection = proj::vulkan::perspective(0.8, WIDTH as f32 / HEIGHT as f32, 1.0, 20.0);
    Camera::new(projection * view::look_at_mat4(eye, vec3(0.0, 0.5, 0.0), Vec3::Y), eye, lamp)
}

/// The push constants of each cube. The nearest is first, so that without a depth test the floor would hide the rest.
pub fn objects() -> [Object; 4] {
    let object = |scale: Vec3, turn: f32, at: Vec3, tint: Vec3| {
        Object::new(Mat4::from_scale_rotation_translation(scale, Quat::from_rotation_y(turn), at), tint.extend(1.0))
    };
    [
        object(vec3(1.2, 1.2, 1.2), -0.2, vec3(-0.6, 0.6, 1.0), vec3(1.0, 0.2, 0.1)),
        object(vec3(3.2, 0.35, 0.35), 0.5, vec3(0.2, 0.5, 0.4), vec3(1.0, 0.8, 0.1)),
        object(vec3(0.9, 2.4, 0.9), 0.1, vec3(1.2, 1.2, -1.0), vec3(0.1, 0.3, 1.0)),
        object(vec3(5.0, 0.2, 5.0), 0.0, vec3(0.0, -0.1, 0.0), vec3(0.3, 0.6, 0.3)),
    ]
}
