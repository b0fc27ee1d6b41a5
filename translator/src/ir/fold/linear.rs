//! Products, and the geometric and matrix functions.

use super::value::Value;
use crate::ir::{Builtin, Type};

pub fn product(left: &Value, right: &Value, ty: Type) -> Option<Value> {
    // A vector is a column on the right, and a row on the left.
    let rows = if left.len == left.rows { 1 } else { left.rows };
    Value::from_floats(ty, &|at| {
        let column = at / rows;
        let row = at % rows;
        sum(left, right.rows, &|step| left.float(step * rows + row) * right.float(column * right.rows + step))
    })
}

pub fn diagonal(value: &Value, ty: Type) -> Option<Value> {
    matrix(ty, &|column, row| if column == row { value.bits(0) } else { 0 })
}

pub fn resize(old: &Value, ty: Type) -> Option<Value> {
    matrix(ty, &|column, row| match column * old.rows + row {
        at if row < old.rows && at < old.len => old.bits(at),
        _ if column == row => old.scalar.one(),
        _ => 0,
    })
}

pub fn call(builtin: Builtin, arguments: &[Value], ty: Type) -> Option<Value> {
    let component: &dyn Fn(usize) -> f64 = match (builtin, arguments) {
        (Builtin::Length, [x]) => &|_| length(x.len, &|at| x.float(at)),
        (Builtin::Distance, [x, y]) => &|_| length(x.len, &|at| x.float(at) - y.float(at)),
        (Builtin::Normalize, [x]) => &|at| x.float(at) / length(x.len, &|at| x.float(at)),
        (Builtin::Dot, [x, y]) => &|_| dot(x, y),
        (Builtin::Cross, [x, y]) => &|at| {
            let next = (at + 1) % 3;
            let last = (at + 2) % 3;
            x.float(next) * y.float(last) - y.float(next) * x.float(last)
        },
        (Builtin::FaceForward, [normal, incident, reference]) => {
            &|at| if dot(reference, incident) < 0.0 { normal.float(at) } else { -normal.float(at) }
        }
        (Builtin::Reflect, [incident, normal]) => {
            &|at| incident.float(at) - 2.0 * dot(normal, incident) * normal.float(at)
        }
        (Builtin::Refract, [incident, normal, eta]) => &|at| {
            let cosine = dot(normal, incident);
            let eta = eta.float(0);
            let k = 1.0 - eta * eta * (1.0 - cosine * cosine);
            if k < 0.0 { 0.0 } else { eta * incident.float(at) - (eta * cosine + k.sqrt()) * normal.float(at) }
        },
        (Builtin::OuterProduct, [column, row]) => &|at| column.float(at % column.len) * row.float(at / column.len),
        (Builtin::Transpose, [m]) => return matrix(ty, &|column, row| m.bits(row * m.rows + column)),
        (Builtin::Determinant, [m]) => &|_| minor(m, 0, 0),
        (Builtin::Inverse, [m]) => &|at| {
            let column = at / m.rows;
            let row = at % m.rows;
            let sign = if (column + row) % 2 == 0 { 1.0 } else { -1.0 };
            sign * minor(m, 1 << row, 1 << column) / minor(m, 0, 0)
        },
        _ => return None,
    };
    Value::from_floats(ty, component)
}

fn matrix(ty: Type, component: &dyn Fn(usize, usize) -> u64) -> Option<Value> {
    let Type::Matrix(_, _, rows) = ty else { return None };
    Value::build(ty, &mut |at| component(at / rows as usize, at % rows as usize))
}

/// Adds `count` terms, rounding each term and each sum to the component type of `like`.
fn sum(like: &Value, count: usize, term: &dyn Fn(usize) -> f64) -> f64 {
    (1..count).fold(like.round(term(0)), |total, at| like.round(total + like.round(term(at))))
}

fn dot(x: &Value, y: &Value) -> f64 {
    sum(x, x.len, &|at| x.float(at) * y.float(at))
}

fn length(count: usize, component: &dyn Fn(usize) -> f64) -> f64 {
    (0..count).map(|at| component(at) * component(at)).sum::<f64>().sqrt()
}

/// The determinant of a square matrix without the columns and rows whose bits are set.
fn minor(m: &Value, columns: u32, rows: u32) -> f64 {
    let column = columns.trailing_ones() as usize;
    if column >= m.rows {
        return 1.0;
    }
    let mut total = 0.0;
    let mut sign = 1.0;
    for row in (0..m.rows).filter(|row| rows >> row & 1 == 0) {
        total += sign * m.float(column * m.rows + row) * minor(m, columns | 1 << column, rows | 1 << row);
        sign = -sign;
    }
    total
}
