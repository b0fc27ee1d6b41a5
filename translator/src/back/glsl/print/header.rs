//! What comes before the declarations: directives, default precisions and the layout of the stage.

use shadebake_types::Stage;

use super::Printer;
use crate::back::glsl::edition::vendor_extension;
use crate::back::glsl::stage::defaults::Precisions;
use crate::back::glsl::survey::Survey;
use crate::back::glsl::words::{MACRO_PREFIX, VIEW_COUNT};
use crate::ir::*;

impl Printer<'_> {
    pub(super) fn directives(&mut self, survey: &Survey) {
        self.push("#version ");
        self.text.number(self.edition.number as u64);
        self.push(if self.edition.es && !self.edition.legacy { " es\n" } else { "\n" });
        for extension in &survey.extensions {
            let require = |name: &str| format!("#extension {name} : require\n");
            self.push(&match vendor_extension(extension, self.edition) {
                Some(vendor) => format!("#ifdef {vendor}\n{}#else\n{}#endif\n", require(vendor), require(extension)),
                None => require(extension),
            });
        }
        // `gl_FragColor` reaches the other draw buffers, where a device has any, only under this line.
        if self.edition.is_essl100() && self.module.modes.color_buffers.is_some() {
            self.push("#ifdef GL_EXT_draw_buffers\n#extension GL_EXT_draw_buffers : enable\n#endif\n");
        }
        self.constant_macros(survey);
        if self.unit.lacks_view_count {
            self.overridable(VIEW_COUNT, &|printer| printer.push("2"));
        }
    }

    fn constant_macros(&mut self, survey: &Survey) {
        let module = self.module;
        let constant = |var: VarId| {
            let start = module[var].value?.start;
            Some((var, module[var].qualifiers.constant_id?, move |printer: &mut Self| {
                printer.constant(module[var].ty, start, 0)
            }))
        };
        let (sharing, alone): (Vec<_>, Vec<_>) =
            survey.globals().filter_map(constant).partition(|&(var, ..)| self.sharing_axis(var).is_some());
        // Those that share an id come first, while only the host can have defined its macro.
        for (var, id, default) in sharing {
            let own = self.constant_macro(var, id);
            self.text.blank_line();
            self.push(&format!("#ifdef {MACRO_PREFIX}{id}\n#define {own} {MACRO_PREFIX}{id}\n#else\n#define {own} "));
            default(self);
            self.push("\n#endif\n");
        }
        for (var, id, default) in alone {
            self.overridable(&self.constant_macro(var, id), &default);
        }
    }

    /// The axis whose size `var` is, if another constant has its id. Each of the two keeps its own default.
    fn sharing_axis(&self, var: VarId) -> Option<usize> {
        let axis = self.module.modes.local_size_constants.iter().position(|&own| own == Some(var))?;
        self.module.constants_with_id_of(var).next().map(|_| axis)
    }

    /// The macro that holds the value of the specialization constant `var`.
    pub(super) fn constant_macro(&self, var: VarId, id: u32) -> String {
        format!("{MACRO_PREFIX}{id}{}", self.sharing_axis(var).map_or("", |axis| ["_X", "_Y", "_Z"][axis]))
    }

    /// Defines a macro, unless the host has.
    fn overridable(&mut self, name: &str, value: &dyn Fn(&mut Self)) {
        self.text.blank_line();
        self.push(&format!("#ifndef {name}\n#define {name} "));
        value(self);
        self.push("\n#endif\n");
    }

    /// Changes the default precisions from `current` to `wanted`.
    pub(super) fn precisions(&mut self, current: &mut Precisions, wanted: Precisions) {
        if *current != wanted {
            self.text.blank_line();
        }
        for (at, ty) in ["float;\n", "int;\n"].into_iter().enumerate() {
            if std::mem::replace(&mut current[at], wanted[at]) != wanted[at] {
                self.push("precision ");
                self.precision(wanted[at]);
                self.push(ty);
            }
        }
    }

    pub(super) fn modes(&mut self) {
        let Module { modes, stage, .. } = self.module;
        let mut input = Vec::new();
        if *stage == Stage::Compute {
            for (axis, letter) in ['x', 'y', 'z'].into_iter().enumerate() {
                let size_macro = |var| Some(self.constant_macro(var, self.module[var].qualifiers.constant_id?));
                let size = modes.local_size.map_or(1, |size| size[axis]);
                match modes.local_size_constants[axis].and_then(size_macro) {
                    Some(name) => input.push(format!("local_size_{letter} = {name}")),
                    None if size == 1 && axis > 0 => {}
                    None => input.push(format!("local_size_{letter} = {size}")),
                }
            }
        }
        let spacing = modes.spacing.map(|spacing| match spacing {
            Spacing::Equal => "equal_spacing",
            Spacing::FractionalEven => "fractional_even_spacing",
            Spacing::FractionalOdd => "fractional_odd_spacing",
        });
        let words = [
            modes.input_primitive.map(primitive),
            spacing,
            modes.clockwise.map(|clockwise| if clockwise { "cw" } else { "ccw" }),
            modes.point_mode.then_some("point_mode"),
            modes.early_fragment_tests.then_some("early_fragment_tests"),
            modes.post_depth_coverage.then_some("post_depth_coverage"),
        ];
        input.extend(words.into_iter().flatten().map(String::from));
        input.extend(modes.invocations.filter(|&count| count > 1).map(|count| format!("invocations = {count}")));
        input.extend(modes.interlock.map(|Interlock { per_sample, ordered }| {
            let order = if ordered { "ordered" } else { "unordered" };
            format!("{}_interlock_{order}", if per_sample { "sample" } else { "pixel" })
        }));
        input.extend(modes.views.map(|count| format!("num_views = {count}")));
        input.extend(self.unit.lacks_view_count.then(|| format!("num_views = {VIEW_COUNT}")));
        let mut output = Vec::from_iter(modes.output_primitive.map(|kind| primitive(kind).to_owned()));
        let limit = if *stage == Stage::Geometry { "max_" } else { "" };
        output.extend(modes.vertices.map(|count| format!("{limit}vertices = {count}")));
        if modes.blend_support.count_ones() as usize == BLEND_EQUATIONS.len() {
            output.push("blend_support_all_equations".into());
        } else if modes.blend_support != 0 {
            let supported = BLEND_EQUATIONS.iter().enumerate().filter(|(bit, _)| modes.blend_support >> bit & 1 != 0);
            output.extend(supported.map(|(_, equation)| format!("blend_support_{equation}")));
        }
        self.text.blank_line();
        for (qualifiers, direction) in [(input, "in;\n"), (output, "out;\n")] {
            if !qualifiers.is_empty() {
                self.push(&format!("layout({}) {direction}", qualifiers.join(", ")));
            }
        }
    }
}

fn primitive(primitive: Primitive) -> &'static str {
    match primitive {
        Primitive::Points => "points",
        Primitive::Lines => "lines",
        Primitive::LinesAdjacency => "lines_adjacency",
        Primitive::Triangles => "triangles",
        Primitive::TrianglesAdjacency => "triangles_adjacency",
        Primitive::LineStrip => "line_strip",
        Primitive::TriangleStrip => "triangle_strip",
        Primitive::Quads => "quads",
        Primitive::Isolines => "isolines",
    }
}
