//! What an attribute means, and the name that it has in tables, documents and `--without`.

use std::fmt::{self, Display};

/// The numbers count sets, as in glTF's `TEXCOORD_1`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Semantic {
    Position,
    Normal,
    Uv(u32),
    /// Three or four numbers from 0 to 1.
    Color(u32),
    Tangent,
    Joints(u32),
    Weights(u32),
    /// STL's normal of a whole triangle, which is no reason to keep two vertices apart.
    FacetNormal,
    /// What a morph target adds to another attribute.
    Morph {
        target: u32,
        of: Box<Semantic>,
    },
    Custom(String),
}

/// The number after `prefix`, if that is how the number is written.
fn numbered(name: &str, prefix: &str) -> Option<u32> {
    let digits = name.strip_prefix(prefix)?;
    digits.parse().ok().filter(|set: &u32| set.to_string() == digits)
}

impl Semantic {
    pub const UVS: Self = Self::Uv(0);
    pub const COLORS: Self = Self::Color(0);

    /// What an attribute of this name and width is. A known name of an impossible width is a custom
    /// one.
    pub fn named(name: &str, width: usize) -> Self {
        Self::known(name)
            .filter(|known| known.allows(width))
            .unwrap_or_else(|| Self::Custom(name.into()))
    }

    /// What a name means, if anything, at a width that suits it.
    pub fn known(name: &str) -> Option<Self> {
        if let Some((target, of)) = name.split_once('.') {
            let target = numbered(target, "target")?;
            let known = if of.contains('.') { None } else { Self::known(of) };
            return Some(Self::Morph {
                target,
                of: Box::new(known.unwrap_or_else(|| Self::Custom(of.into()))),
            });
        }
        let later = |set: &u32| *set > 0;
        match name {
            "positions" => Some(Self::Position),
            "normals" => Some(Self::Normal),
            "uvs" => Some(Self::UVS),
            "colors" => Some(Self::COLORS),
            "TANGENT" => Some(Self::Tangent),
            "facet_normals" => Some(Self::FacetNormal),
            _ => (numbered(name, "TEXCOORD_").filter(later).map(Self::Uv))
                .or(numbered(name, "COLOR_").filter(later).map(Self::Color))
                .or(numbered(name, "JOINTS_").map(Self::Joints))
                .or(numbered(name, "WEIGHTS_").map(Self::Weights)),
        }
    }

    pub fn allows(&self, width: usize) -> bool {
        match self {
            Self::Position => (2..=4).contains(&width),
            Self::Normal | Self::Color(_) => (3..=4).contains(&width),
            Self::Uv(_) => width == 2,
            Self::FacetNormal => width == 3,
            Self::Tangent | Self::Joints(_) | Self::Weights(_) => width == 4,
            Self::Morph { .. } | Self::Custom(_) => true,
        }
    }

    /// The width that files give it: three for a position or a normal, which a vertex buffer may
    /// pad or cut.
    pub fn usual_width(&self, stored: usize) -> usize {
        if matches!(self, Self::Position | Self::Normal) { 3 } else { stored }
    }

    pub fn is_morph(&self) -> bool {
        matches!(self, Self::Morph { .. })
    }

    /// Positions, normals and uvs lead in that order; the rest stay in the file's.
    pub(super) fn rank(&self) -> usize {
        let leaders = [Self::Position, Self::Normal, Self::UVS];
        leaders.iter().position(|leader| leader == self).unwrap_or(leaders.len())
    }
}

impl Display for Semantic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Position => f.write_str("positions"),
            Self::Normal => f.write_str("normals"),
            Self::Uv(0) => f.write_str("uvs"),
            Self::Uv(set) => write!(f, "TEXCOORD_{set}"),
            Self::Color(0) => f.write_str("colors"),
            Self::Color(set) => write!(f, "COLOR_{set}"),
            Self::Tangent => f.write_str("TANGENT"),
            Self::Joints(set) => write!(f, "JOINTS_{set}"),
            Self::Weights(set) => write!(f, "WEIGHTS_{set}"),
            Self::FacetNormal => f.write_str("facet_normals"),
            Self::Morph { target, of } => write!(f, "target{target}.{of}"),
            Self::Custom(name) => f.write_str(name),
        }
    }
}
