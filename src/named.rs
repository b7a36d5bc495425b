//! Enums that users choose by name: on the command line, in files and in menus.

/// A closed set of choices, each with a stable name and a label for people.
pub trait Named: Copy + PartialEq + Send + Sync + 'static {
    const ALL: &'static [Self];

    /// The name in files and on the command line. It never changes between releases.
    fn name(self) -> &'static str;
    fn label(self) -> &'static str;
    /// The variant's documentation, which doubles as its tooltip and its `--help` text.
    fn help(self) -> &'static str;

    fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|choice| choice.name().eq_ignore_ascii_case(name))
    }

    fn names() -> Vec<&'static str> {
        Self::ALL.iter().map(|choice| choice.name()).collect()
    }
}

/// Declares an enum with [`Named`], `Display` and serde from rows of `Variant = "name", "Label";`.
macro_rules! named_enum {
    ($(#[$meta:meta])* $vis:vis enum $name:ident {
        $($(#[doc = $help:literal])* $variant:ident = $key:literal, $label:literal;)*
    }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
        $vis enum $name {
            $($(#[doc = $help])* #[serde(rename = $key)] $variant,)*
        }

        impl $crate::named::Named for $name {
            const ALL: &'static [Self] = &[$(Self::$variant),*];

            fn name(self) -> &'static str {
                match self { $(Self::$variant => $key,)* }
            }

            fn label(self) -> &'static str {
                match self { $(Self::$variant => $label,)* }
            }

            fn help(self) -> &'static str {
                match self { $(Self::$variant => concat!($($help),*).trim_ascii_start(),)* }
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let name = <String as serde::Deserialize>::deserialize(deserializer)?;
                let unknown = || serde::de::Error::unknown_variant(&name, &[$($key),*]);
                <Self as $crate::named::Named>::from_name(name.trim()).ok_or_else(unknown)
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad($crate::named::Named::name(*self))
            }
        }
    };
}
pub(crate) use named_enum;
