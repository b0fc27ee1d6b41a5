//! Where a point, a line or a triangle lies in the window, by Metal's conventions: clip y is up, window y is down.

use std::array;

/// What a primitive is at one position in the window, which may lie outside it.
#[derive(Clone, Copy, Default)]
pub struct Probe {
    pub inside: bool,
    /// The share of each vertex, corrected for perspective.
    pub perspective: [f64; 3],
    /// The share of each vertex, as measured in the window.
    pub linear: [f64; 3],
    pub depth: f64,
    pub inverse_w: f64,
    pub point_coord: [f64; 2],
}

pub struct Primitive {
    /// Each vertex's window x and y, times w; and w. So a triangle that reaches behind the eye needs no clipping.
    corners: Vec<[f64; 3]>,
    clip_z: Vec<f64>,
    point_size: f64,
}

fn cross(a: [f64; 3], b: [f64; 3]) -> [f64; 3] {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

fn dot(a: [f64; 3], b: [f64; 3]) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

impl Primitive {
    /// From one, two or three clip positions.
    pub fn new(positions: &[[f64; 4]], point_size: f64, window: [u32; 2]) -> Self {
        let [width, height] = window.map(f64::from);
        let corner = |&[x, y, _, w]: &[f64; 4]| [(w + x) / 2.0 * width, (w - y) / 2.0 * height, w];
        let clip_z = positions.iter().map(|position| position[2]).collect();
        Self { corners: positions.iter().map(corner).collect(), clip_z, point_size }
    }

    /// A triangle that is counter-clockwise on screen faces the front, and so does every point and line.
    pub fn faces_front(&self) -> bool {
        !matches!(self.corners[..], [a, b, c] if dot(a, cross(b, c)) > 0.0)
    }

    pub fn probe(&self, [x, y]: [f64; 2]) -> Probe {
        let mut probe = Probe::default();
        let window = |[x, y, w]: [f64; 3]| [x / w, y / w];
        // Each vertex's share in the window, divided by its w.
        let shares: [f64; 3] = match self.corners[..] {
            [a, b, c] => {
                let area = dot(a, cross(b, c));
                let edges = [cross(b, c), cross(c, a), cross(a, b)].map(|edge| edge.map(|term| term * area.signum()));
                let distances = edges.map(|edge| dot(edge, [x, y, 1.0]));
                // A position on an edge belongs to the triangle if that is a left edge or a top one.
                let within = |at: usize| (distances[at], edges[at][0], edges[at][1]) > (0.0, 0.0, 0.0);
                probe.inside = area != 0.0 && (0..3).all(within);
                distances.map(|distance| distance / area.abs())
            }
            // A line covers one pixel across the axis that it mostly runs along. It leaves out its last one.
            [a, b] => {
                let from = window(a);
                let to = window(b);
                let at = [x, y];
                let along = usize::from((to[1] - from[1]).abs() > (to[0] - from[0]).abs());
                let share = (at[along] - from[along]) / (to[along] - from[along]);
                let across = at[1 - along] - from[1 - along] - share * (to[1 - along] - from[1 - along]);
                probe.inside = a[2] > 0.0 && b[2] > 0.0 && (0.0..1.0).contains(&share) && (-0.5..0.5).contains(&across);
                [(1.0 - share) / a[2], share / b[2], 0.0]
            }
            _ => {
                let centre = window(self.corners[0]);
                let w = self.corners[0][2];
                probe.point_coord = [x - centre[0], y - centre[1]].map(|offset| offset / self.point_size + 0.5);
                probe.inside = w > 0.0 && probe.point_coord.iter().all(|share| (0.0..1.0).contains(share));
                [1.0 / w, 0.0, 0.0]
            }
        };
        probe.inverse_w = shares.iter().sum();
        probe.perspective = shares.map(|share| share / probe.inverse_w);
        probe.linear = array::from_fn(|at| self.corners.get(at).map_or(0.0, |corner| shares[at] * corner[2]));
        probe.depth = f64::from(shares.iter().zip(&self.clip_z).map(|(share, z)| share * z).sum::<f64>() as f32);
        probe.inside &= (0.0..=1.0).contains(&probe.depth);
        probe
    }
}
