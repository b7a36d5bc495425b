//! The names in a listing, interned, and the words that they are made of.

use rustc_hash::FxHashMap;

/// Symbols are numbered in the order in which the text first has them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Symbol(u32);

impl Symbol {
    pub const NONE: Self = Self(0);
    /// Every language's constructors go by this name.
    pub const CONSTRUCTOR: Self = Self(1);
    pub const AXES: [Self; 4] = [Self(2), Self(3), Self(4), Self(5)];

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// What the text does with a name anywhere. That is all there is to know of one that it never
/// declares.
#[derive(Clone, Copy, Debug, Default)]
pub struct Habits {
    pub stores: u32,
    /// With `++` or `+=`.
    pub is_stepped: bool,
    pub bounds_a_loop: bool,
    pub has_members: bool,
    /// Elements are stored in it or added to it.
    pub is_filled: bool,
    /// Elements are stored in it by their numbers.
    pub is_indexed: bool,
}

struct Entry {
    text: String,
    key: String,
    words: Words,
    content: Option<Content>,
    habits: Habits,
}

pub struct Names {
    entries: Vec<Entry>,
    symbols: FxHashMap<String, Symbol>,
}

/// In lower case and without underscores, so that one built-in serves every library's spelling.
pub fn key_of(text: &str) -> String {
    text.replace('_', "").to_lowercase()
}

impl Default for Names {
    fn default() -> Self {
        let mut names = Self { entries: Vec::new(), symbols: FxHashMap::default() };
        for text in ["", "constructor", "x", "y", "z", "w"] {
            names.intern(text);
        }
        names
    }
}

impl Names {
    pub fn intern(&mut self, text: &str) -> Symbol {
        self.find(text).unwrap_or_else(|| {
            let symbol = self.fresh(text);
            self.symbols.insert(text.into(), symbol);
            symbol
        })
    }

    /// A symbol that reads as `text` and is no other.
    pub fn fresh(&mut self, text: &str) -> Symbol {
        let key = key_of(text);
        let (words, habits) = (Words::of(text), Habits::default());
        let content = Content::named(&words);
        self.entries.push(Entry { text: text.into(), key, words, content, habits });
        Symbol(self.entries.len() as u32 - 1)
    }

    pub fn find(&self, text: &str) -> Option<Symbol> {
        self.symbols.get(text).copied()
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn symbols(&self) -> impl Iterator<Item = Symbol> + use<> {
        (0..self.entries.len() as u32).map(Symbol)
    }

    pub fn text(&self, symbol: Symbol) -> &str {
        &self.entries[symbol.index()].text
    }

    /// What [`key_of`] makes of its text.
    pub fn key(&self, symbol: Symbol) -> &str {
        &self.entries[symbol.index()].key
    }

    pub fn words(&self, symbol: Symbol) -> &Words {
        &self.entries[symbol.index()].words
    }

    pub fn content(&self, symbol: Symbol) -> Option<Content> {
        self.entries[symbol.index()].content
    }

    pub fn habits(&self, symbol: Symbol) -> Habits {
        self.entries[symbol.index()].habits
    }

    pub fn habits_mut(&mut self, symbol: Symbol) -> &mut Habits {
        &mut self.entries[symbol.index()].habits
    }
}

/// The words of a name in lower case: `m_nRowCount2` is m, n, row and count.
#[derive(Clone, Debug, Default)]
pub struct Words(Vec<String>);

/// Whether a word is in a list with spaces between. A `*` stands for any ending or any start.
pub fn is_among(word: &str, list: &str) -> bool {
    let word = word.as_bytes();
    list.as_bytes().split(|&byte| byte == b' ').any(|entry| match entry {
        [start @ .., b'*'] => word.starts_with(start),
        [b'*', end @ ..] => word.ends_with(end),
        _ => word == entry,
    })
}

impl Words {
    pub fn of(name: &str) -> Self {
        let letters = Vec::from_iter(name.chars());
        let mut words = vec![String::new()];
        for (i, &letter) in letters.iter().enumerate() {
            let follows_small = i > 0 && letters[i - 1].is_lowercase();
            // The `s` of `UVs` starts no word.
            let rest = letters[i + 1..].iter().take(2).take_while(|next| next.is_lowercase());
            if !letter.is_alphabetic()
                || letter.is_uppercase() && (follows_small || rest.count() == 2)
            {
                words.push(String::new());
            }
            if let Some(word) = words.last_mut().filter(|_| letter.is_alphabetic()) {
                word.extend(letter.to_lowercase());
            }
        }
        words.retain(|word| !word.is_empty());
        Self(words)
    }

    pub fn has(&self, list: &str) -> bool {
        self.0.iter().any(|word| is_among(word, list))
    }

    /// Leaves out the `m` of a member, the `g` of a global and the like.
    pub fn starts(&self, list: &str) -> bool {
        let skipped = usize::from(self.0.len() > 1 && is_among(&self.0[0], "m g s k"));
        self.0.get(skipped).is_some_and(|word| is_among(word, list))
    }

    pub fn ends(&self, list: &str) -> bool {
        self.0.last().is_some_and(|word| is_among(word, list))
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(String::as_str)
    }
}

/// What an array or a field holds, going by its name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Content {
    Positions,
    Indices,
    Normals,
    Uvs,
    Colours,
    /// Tangents, weights, edges and the like.
    Other,
}

impl Content {
    /// The more particular word wins: `vertexNormals` are normals.
    pub fn named(words: &Words) -> Option<Self> {
        let vocabulary = [
            (
                Self::Other,
                "tangent* bitangent* binormal* weight* bone* joint* edge* wire* barycen*",
            ),
            (Self::Normals, "normal* norm norms nor nrm* nml *normals"),
            (Self::Uvs, "uv uvs tex texs texcoord* texture* texel* tc tcs st tcoord*"),
            (Self::Colours, "color* colour* col cols clr rgb rgba diffuse tint* *colors"),
            (Self::Indices, "ind inds indi* index* indx* idx* *indices ibo ebo ib ibuf* element*"),
            (Self::Positions, "pos posi* vert verts verte* verti* vtx* *vertices *vertex vbo vb"),
            (Self::Positions, "point points pt pts coord* xyz loc location*"),
            (Self::Indices, "tri tris triang* face faces cells quads polygons polys"),
        ];
        let mut known = vocabulary.into_iter();
        known.find(|(_, list)| words.has(list)).map(|(content, _)| content)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_tell_their_content() {
        for (name, content) in [
            ("m_pD3DIndexBuffer", Content::Indices),
            ("cubeVertexIndices", Content::Indices),
            ("SetUVs", Content::Uvs),
            ("vertex_normals", Content::Normals),
            ("textureCoordData", Content::Uvs),
            ("triangleVertices", Content::Positions),
            ("aPos", Content::Positions),
        ] {
            assert_eq!(Content::named(&Words::of(name)), Some(content), "{name}");
        }
        assert_eq!(Content::named(&Words::of("window")), None);
    }
}
