//! Conversions for the vectors and matrices of glam and mint.
#![allow(clippy::duplicate_mod, reason = "one file serves each version of glam")]

macro_rules! vectors {
    ($($parameters:tt $vector:ty: $array:ty;)*) => {
        by_into! { $($parameters $vector => $array; $parameters $array => $vector;)* }
    };
}

/// `$columns` gives the columns of a matrix, and `$new` takes them.
macro_rules! matrix {
    ($matrix:ty: $scalar:ty, $c:literal x $r:literal, $columns:expr, $new:expr) => {
        matrix!(@ [] [[$scalar; $r]; $c], $matrix, [[$scalar; $r]; $c], $columns, $new);
        matrix!(@ [const PAD: usize] Array<[$scalar; $r], $c, PAD>, $matrix, [[$scalar; $r]; $c], $columns, $new);
        matrix!(@ [] RowMajor<[[$scalar; $c]; $r]>, $matrix, [[$scalar; $r]; $c], $columns, $new);
        matrix!(
            @ [const PAD: usize] RowMajor<Array<[$scalar; $c], $r, PAD>>, $matrix, [[$scalar; $r]; $c], $columns, $new
        );
    };
    (@ [$($parameters:tt)*] $field:ty, $matrix:ty, $plain:ty, $columns:expr, $new:expr) => {
        impl<$($parameters)*> Convert<$field> for $matrix {
            fn convert(self) -> $field {
                let columns: fn(Self) -> $plain = $columns;
                columns(self).convert()
            }
        }

        impl<$($parameters)*> Convert<$matrix> for $field {
            fn convert(self) -> $matrix {
                let new: fn($plain) -> $matrix = $new;
                new(self.convert())
            }
        }
    };
}

#[cfg(feature = "glam-0-27")]
#[path = "."]
mod for_glam_0_27 {
    use glam_0_27 as library;
    mod glam;
}

#[cfg(feature = "glam-0-32")]
#[path = "."]
mod for_glam_0_32 {
    use glam_0_32 as library;
    mod glam;
}

#[cfg(feature = "glam-0-33")]
#[path = "."]
mod for_glam_0_33 {
    use glam_0_33 as library;
    mod glam;
}

#[cfg(feature = "glam-0-34")]
#[path = "."]
mod for_glam_0_34 {
    use glam_0_34 as library;
    mod glam;
}

#[cfg(feature = "mint")]
mod mint;
