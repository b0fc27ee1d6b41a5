//! `Convert`, `Half` and the features for other crates.

use glam::{Mat3, Mat4, Vec3};
use shadebake::layout::{Array, Convert, Half, RowMajor};
use shadebake_typed_tests::shaders::lit;

const COLUMNS: [[f32; 3]; 3] = [[1.0, 2.0, 3.0], [4.0, 5.0, 6.0], [7.0, 8.0, 9.0]];

#[test]
fn glams_types_go_in_and_come_back() {
    let view = Mat4::from_translation(Vec3::X);
    let spin = Mat3::from_cols_array_2d(&COLUMNS);
    let camera = lit::Camera::new(view, spin, lit::Lens::new(Vec3::Z, 2.0));
    assert_eq!((camera.view[3], camera.spin[1], camera.lens.eye), ([1.0, 0.0, 0.0, 1.0], COLUMNS[1], [0.0, 0.0, 1.0]));
    let back: (Mat4, Mat3, Vec3) = (camera.view.convert(), camera.spin.convert(), camera.lens.eye.convert());
    assert_eq!(back, (view, spin, Vec3::Z));

    let rows: RowMajor<Array<[f32; 3], 3, 4>> = spin.convert();
    assert_eq!((rows.rows[0], rows.convert()), ([1.0, 4.0, 7.0], spin));
    let points: Array<[f32; 3], 2, 4> = [Vec3::X, Vec3::Y].into();
    assert_eq!(points[1], [0.0, 1.0, 0.0]);
}

#[test]
fn mints_matrices_keep_their_columns() {
    let matrix = mint::ColumnMatrix3x2::from([COLUMNS[0], COLUMNS[1]]);
    let block = lit::UBOFragment::new(false, [0.0; 2], matrix);
    assert_eq!((block.rows.rows[2], block.rows.convert()), ([3.0, 6.0], matrix));
    assert_eq!(lit::Lens::new(mint::Point3 { x: 1.0, y: 2.0, z: 3.0 }, 0.0).eye, COLUMNS[0]);
}

#[test]
fn structs_are_pod() {
    let lenses = [lit::Lens::new(COLUMNS[0], 4.0), bytemuck::Zeroable::zeroed()];
    assert_eq!(bytemuck::cast_slice::<_, f32>(&lenses), [1.0, 2.0, 3.0, 4.0, 0.0, 0.0, 0.0, 0.0]);
}

#[test]
fn every_half_is_exact_and_rounds_to_the_nearest() {
    assert_eq!([1, 0x3ff, 0x400].map(|bits| Half::from_bits(bits).get() * 16_777_216.0), [1.0, 1023.0, 1024.0]);
    assert_eq!([0x3c00, 0x7bff, 0xfc00].map(|bits| Half::from_bits(bits).get()), [1.0, 65504.0, f32::NEG_INFINITY]);
    assert!(Half::new(f32::NAN).get().is_nan());
    for bits in 0..0x7c00 {
        let low = Half::from_bits(bits).get();
        let middle = low.midpoint(Half::from_bits(bits + 1).get().min(65536.0));
        let rounded = [low, middle.next_down(), middle, middle.next_up(), -low].map(|value| Half::new(value).to_bits());
        assert_eq!(rounded, [bits, bits, bits + bits % 2, bits + 1, bits | 0x8000]);
    }
}
