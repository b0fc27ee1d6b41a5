//! Interned names, and hash indexes of static word lists that are built while this crate compiles.

use crate::base::table::Table;

/// An interned string. Names are numbered densely, so they can index a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Name(pub u32);

impl Name {
    /// The empty string: the name of a temporary, or of a block with no instance name.
    pub const NONE: Name = Name(0);
}

#[derive(Clone, Copy)]
struct Entry {
    start: u32,
    end: u32,
    hash: u32,
}

#[derive(Clone)]
pub struct Names {
    text: String,
    entries: Table<Entry>,
    /// Open addressing; 0 is an empty bucket, since the empty name is never looked up.
    buckets: Box<[u32]>,
}

impl Default for Names {
    fn default() -> Self {
        let mut entries = Table::default();
        entries.push(Entry { start: 0, end: 0, hash: 0 });
        Self { text: String::with_capacity(1024), entries, buckets: vec![0; 256].into_boxed_slice() }
    }
}

impl Names {
    pub fn intern(&mut self, text: &str) -> Name {
        if text.is_empty() {
            return Name::NONE;
        }
        let hash = hash(text.as_bytes());
        let bucket = self.bucket(text.as_bytes(), hash);
        if self.buckets[bucket] != 0 {
            return Name(self.buckets[bucket]);
        }
        let start = self.text.len() as u32;
        self.text.push_str(text);
        let index = self.entries.push(Entry { start, end: start + text.len() as u32, hash });
        self.buckets[bucket] = index;
        if index as usize * 2 > self.buckets.len() {
            self.grow();
        }
        Name(index)
    }

    /// The name for `text`, if it was ever interned.
    pub fn find(&self, text: &str) -> Option<Name> {
        match self.buckets[self.bucket(text.as_bytes(), hash(text.as_bytes()))] {
            0 => None,
            index => Some(Name(index)),
        }
    }

    pub fn text(&self, name: Name) -> &str {
        let entry = self.entries[name.0];
        &self.text[entry.start as usize..entry.end as usize]
    }

    /// The name's [`hash`], for a look-up in a [`WordIndex`].
    #[inline(always)]
    pub fn hash(&self, name: Name) -> u32 {
        self.entries[name.0].hash
    }

    #[inline(always)]
    pub fn len(&self) -> u32 {
        self.entries.len()
    }

    fn bucket(&self, text: &[u8], hash: u32) -> usize {
        let mask = self.buckets.len() - 1;
        let known = self.text.as_bytes();
        let mut bucket = hash as usize & mask;
        while self.buckets[bucket] != 0 {
            let entry = self.entries[self.buckets[bucket]];
            if entry.hash == hash && (entry.end - entry.start) as usize == text.len() {
                let mut at = 0;
                while at < text.len() && text[at] == known[entry.start as usize + at] {
                    at += 1;
                }
                if at == text.len() {
                    break;
                }
            }
            bucket = (bucket + 1) & mask;
        }
        bucket
    }

    fn grow(&mut self) {
        self.buckets = vec![0; self.buckets.len() * 4].into_boxed_slice();
        let mask = self.buckets.len() - 1;
        for index in 1..self.entries.len() {
            let mut bucket = self.entries[index].hash as usize & mask;
            while self.buckets[bucket] != 0 {
                bucket = (bucket + 1) & mask;
            }
            self.buckets[bucket] = index;
        }
    }
}

/// FNV-1a.
pub const fn hash(bytes: &[u8]) -> u32 {
    let mut hash: u64 = 0x811c_9dc5;
    let mut at = 0;
    while at < bytes.len() {
        hash = ((hash ^ bytes[at] as u64) * 0x0100_0193) & 0xffff_ffff;
        at += 1;
    }
    hash as u32
}

/// Finds a word's row in a static table. `BUCKETS` is a power of two, at least twice the number of words.
pub struct WordIndex<const BUCKETS: usize> {
    buckets: [(u32, u16, &'static str); BUCKETS],
}

impl<const BUCKETS: usize> WordIndex<BUCKETS> {
    pub const EMPTY: Self = Self { buckets: [(0, 0, ""); BUCKETS] };

    /// Adds a word. Of several rows for one word, the first is found.
    pub const fn insert(&mut self, word: &'static str, row: usize) {
        let hash = hash(word.as_bytes());
        let mut bucket = hash as usize % BUCKETS;
        while !self.buckets[bucket].2.is_empty() {
            bucket = (bucket + 1) % BUCKETS;
        }
        self.buckets[bucket] = (hash, row as u16, word);
    }

    /// The row of `word`, whose [`hash`] is `hash`.
    pub fn find(&self, word: &str, hash: u32) -> Option<usize> {
        let mut bucket = hash as usize % BUCKETS;
        loop {
            let (known_hash, row, known) = self.buckets[bucket];
            if known_hash == hash && known == word {
                return Some(row as usize);
            }
            if known.is_empty() {
                return None;
            }
            bucket = (bucket + 1) % BUCKETS;
        }
    }
}

/// Builds the [`WordIndex`] of a static table: `word_index!(TABLE, row => row.name)`.
macro_rules! word_index {
    ($table:expr, $row:ident => $word:expr) => {{
        let mut index = $crate::base::names::WordIndex::EMPTY;
        let mut at = 0;
        while at < $table.len() {
            let $row = &$table[at];
            index.insert($word, at);
            at += 1;
        }
        index
    }};
}
pub(crate) use word_index;

/// `outer_inner`, without the `__` that GLSL and C++ reserve.
pub fn joined(outer: &str, inner: &str) -> String {
    [outer.trim_end_matches('_'), "_", inner.trim_start_matches('_')].concat()
}
