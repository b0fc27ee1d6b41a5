//! Divides a patch into triangles, by the rules in Vulkan's chapter "Tessellation".
//!
//! Those leave open where the shorter segments of a fractional spacing lie. Here all segments of an edge are equal.

use shadebake_translator::reflection::{Spacing, Winding};

/// A position in the patch. The third coordinate of a quad's is 0.
pub type Point = [f64; 3];

const MOST_SEGMENTS: f32 = 64.0;

fn segments(factor: f32, spacing: Spacing) -> u32 {
    let factor = factor.clamp(1.0, MOST_SEGMENTS).ceil() as u32;
    match spacing {
        Spacing::FractionalEven => factor.next_multiple_of(2),
        Spacing::FractionalOdd => (factor | 1).min(63),
        _ => factor,
    }
}

/// The ends of `count` equal segments, which are the same numbers from either side.
fn line(from: Point, to: Point, count: u32) -> Vec<Point> {
    let point = |step: u32| {
        let [near, far] = [count - step, step].map(f64::from);
        [0, 1, 2].map(|axis| (from[axis] * near + to[axis] * far) / f64::from(count))
    };
    if count == 0 { vec![from] } else { (0..=count).map(point).collect() }
}

/// Fills the strip between two lines that run the same way.
fn stitch(outer: &[Point], inner: &[Point], triangles: &mut Vec<[Point; 3]>) {
    let mut a = 0;
    let mut b = 0;
    while a + 1 < outer.len() || b + 1 < inner.len() {
        if b + 1 == inner.len() || (a + 1 < outer.len() && a * inner.len() <= b * outer.len()) {
            triangles.push([outer[a], outer[a + 1], inner[b]]);
            a += 1;
        } else {
            triangles.push([outer[a], inner[b + 1], inner[b]]);
            b += 1;
        }
    }
}

/// Edge `n` is where coordinate `n` is 0.
fn triangle(edges: &[u32], inside: u32) -> Vec<[Point; 3]> {
    // Each ring has two segments fewer on a side.
    let corners = |ring: u32| {
        let small = f64::from(2 * ring) / f64::from(3 * inside);
        [0, 1, 2].map(|corner| [0, 1, 2].map(|axis| if axis == corner { 1.0 - 2.0 * small } else { small }))
    };
    let side = |ring: u32, edge: usize| {
        let count = if ring == 0 { edges[edge] } else { inside - 2 * ring };
        line(corners(ring)[(edge + 1) % 3], corners(ring)[(edge + 2) % 3], count)
    };
    let mut triangles = Vec::new();
    for ring in 0..inside / 2 {
        (0..3).for_each(|edge| stitch(&side(ring, edge), &side(ring + 1, edge), &mut triangles));
    }
    if inside % 2 == 1 {
        triangles.push(corners(inside / 2));
    }
    triangles
}

/// The edges are where u is 0, v is 0, u is 1 and v is 1.
fn quad(edges: &[u32], [across, down]: [u32; 2]) -> Vec<[Point; 3]> {
    let point = |[u, v]: [u32; 2]| [f64::from(u) / f64::from(across), f64::from(v) / f64::from(down), 0.0];
    let row = |v: u32| (1..across).map(|u| point([u, v])).collect::<Vec<_>>();
    let column = |u: u32| (1..down).map(|v| point([u, v])).collect::<Vec<_>>();
    let [origin, right, top, far] = [[0, 0], [across, 0], [0, down], [across, down]].map(point);
    if across == 1 {
        return vec![[origin, right, far], [origin, far, top]];
    }
    let mut triangles = Vec::new();
    let sides = [
        (origin, top, column(1)),
        (origin, right, row(1)),
        (right, far, column(across - 1)),
        (top, far, row(down - 1)),
    ];
    for ((from, to, inner), &count) in sides.into_iter().zip(edges) {
        stitch(&line(from, to, count), &inner, &mut triangles);
    }
    (2..down).for_each(|v| stitch(&row(v - 1), &row(v), &mut triangles));
    triangles
}

/// `factors` are the four of a triangle, or the six of a quad. The winding is as seen with u to the right and v up.
pub fn tessellate(factors: &[f32], spacing: Spacing, winding: Winding) -> Vec<[Point; 3]> {
    let edge_count = factors.len() / 2 + 1;
    if !factors[..edge_count].iter().all(|&factor| factor > 0.0) {
        return Vec::new();
    }
    let mut counts: Vec<u32> = factors.iter().map(|&factor| segments(factor, spacing)).collect();
    if counts.iter().any(|&count| count > 1) {
        counts[edge_count..].iter_mut().for_each(|count| *count = segments(2.0, spacing).max(*count));
    }
    let mut triangles = match counts.split_at(edge_count) {
        (edges, &[across, down]) => quad(edges, [across, down]),
        (edges, inside) => triangle(edges, inside[0]),
    };
    for [a, b, c] in &mut triangles {
        let is_clockwise = (b[0] - a[0]) * (c[1] - a[1]) < (b[1] - a[1]) * (c[0] - a[0]);
        if is_clockwise != (winding == Winding::Clockwise) {
            std::mem::swap(b, c);
        }
    }
    triangles
}
