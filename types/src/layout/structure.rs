//! What a generated struct expands to. The `unsafe` is here, so that a crate that forbids it can hold such structs.

/// Takes a struct's name and size, any padding at its start, and for each field: its name, its name as a parameter,
/// its type, its offset and any padding after it. Then, for each scalar that has an initializer: its offset, its type,
/// and its plain type and value.
#[doc(hidden)]
#[macro_export]
macro_rules! __structure {
    (
        $(#[$attribute:meta])*
        $name:ident $size:literal $(+ $start:ident $start_bytes:literal)? {$(
            $(#[$doc:meta])* $field:ident $parameter:ident: $ty:ty = $offset:literal $(+ $pad:ident $bytes:literal)?,
        )*}
        $($at:literal: $scalar:ty, $plain:ty = $value:expr;)*
    ) => {
        // Some of clippy's lints look into other crates' macros, though the user has no say in this code.
        #[allow(clippy::all, clippy::pedantic, clippy::nursery)]
        #[derive(::core::clone::Clone, ::core::marker::Copy)]
        $(#[$attribute])*
        pub struct $name {
            // Padding is public, since `..Default::default()` needs every field to be.
            $(#[doc(hidden)] pub $start: [u8; $start_bytes],)?
            $(
                $(#[$doc])* pub $field: $ty,
                $(#[doc(hidden)] pub $pad: [u8; $bytes],)?
            )*
        }

        const _: () = {
            $(::core::assert!(::core::mem::offset_of!($name, $field) == $offset);)*
            ::core::assert!(::core::mem::size_of::<$name>() == $size);
            ::core::assert!($($start_bytes +)? $(::core::mem::size_of::<$ty>() $(+ $bytes)? +)* 0 == $size);
            <$name as $crate::layout::Plain>::__GAPLESS
        };

        // SAFETY: every field is `Plain`, and the assertions show that the fields fill the struct.
        unsafe impl $crate::layout::Plain for $name {
            const __GAPLESS: () = { $(<$ty as $crate::layout::Plain>::__GAPLESS;)* };
        }

        $crate::__pod! { $name }

        #[allow(clippy::all, clippy::pedantic, clippy::nursery)]
        impl $name {
            /// Takes the fields in order, as plain values, and makes the padding zero.
            #[must_use]
            pub fn new($($parameter: impl $crate::layout::Convert<$ty>),*) -> Self {
                Self {
                    $($start: [0; $start_bytes],)?
                    $($field: $crate::layout::Convert::convert($parameter), $($pad: [0; $bytes],)?)*
                }
            }

            /// The bytes, as the shader reads them.
            #[must_use]
            pub const fn as_bytes(&self) -> &[u8] {
                $crate::layout::as_bytes(::core::slice::from_ref(self))
            }

            /// The value that `bytes` start with, or `None` if they are too few.
            #[must_use]
            pub const fn from_bytes(bytes: &[u8]) -> ::core::option::Option<Self> {
                $crate::layout::from_bytes(bytes)
            }
        }

        impl $crate::layout::Convert<$name> for $name {
            fn convert(self) -> Self {
                self
            }
        }

        #[automatically_derived]
        #[allow(clippy::all, clippy::pedantic, clippy::nursery)]
        impl ::core::default::Default for $name {
            fn default() -> Self {
                $crate::__private::initialized(&[$(
                    ($at, $crate::layout::as_bytes(&[<$plain as $crate::layout::Convert<$scalar>>::convert($value)]))
                ),*])
            }
        }

        // The braces copy a field, which in a packed struct cannot be borrowed.
        #[automatically_derived]
        impl ::core::cmp::PartialEq for $name {
            fn eq(&self, _other: &Self) -> bool {
                true $(&& ({ self.$field } == { _other.$field }))*
            }
        }

        #[automatically_derived]
        impl ::core::fmt::Debug for $name {
            fn fmt(&self, formatter: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                let mut fields = formatter.debug_struct(::core::stringify!($name));
                $(fields.field(::core::stringify!($field), &{ self.$field });)*
                fields.finish()
            }
        }
    };
}

#[cfg(feature = "bytemuck")]
#[doc(hidden)]
#[macro_export]
macro_rules! __pod {
    ($name:ident) => {
        // SAFETY: `Plain` asks as much as these do.
        unsafe impl $crate::__private::bytemuck::Zeroable for $name {}
        unsafe impl $crate::__private::bytemuck::Pod for $name {}
    };
}

#[cfg(not(feature = "bytemuck"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __pod {
    ($name:ident) => {};
}
