//! Files in, within the size limit and with a record of what was read.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};

use bytes::Bytes;

pub const MAX_BYTES: u64 = 4 << 30;
/// As many links in a row as Linux follows.
const MOST_LINKS: usize = 40;

fn too_large() -> io::Error {
    io::Error::new(io::ErrorKind::FileTooLarge, "the file is larger than the limit of 4 GiB")
}

/// A regular file and its size. A pipe or device could block or never end.
pub fn open(path: &Path) -> io::Result<(File, u64)> {
    let metadata = std::fs::metadata(path).map_err(|cause| {
        // A pattern that matches nothing stays as it is, which Windows calls an invalid name.
        let is_pattern = path.to_string_lossy().contains(['*', '?']);
        if is_pattern && cause.kind() == io::ErrorKind::InvalidFilename {
            return io::Error::new(io::ErrorKind::NotFound, "no file matches this pattern");
        }
        cause
    })?;
    if !metadata.is_file() {
        return Err(io::Error::other("this is not a regular file"));
    }
    match metadata.len() {
        0 => Err(io::Error::new(io::ErrorKind::InvalidData, "the file is empty")),
        1..=MAX_BYTES => Ok((File::open(path)?, metadata.len())),
        _ => Err(too_large()),
    }
}

pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    let (mut file, size) = open(path)?;
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(size as usize)?;
    file.read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// As much of a part as the file has, which may be far larger.
pub fn read_part(path: &Path, part: Range<usize>) -> io::Result<Vec<u8>> {
    let (mut file, size) = open(path)?;
    let length = part.end.min(size as usize).saturating_sub(part.start);
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(length)?;
    bytes.resize(length, 0);
    file.seek(SeekFrom::Start(part.start as u64))?;
    file.read_exact(&mut bytes)?;
    Ok(bytes)
}

/// All of a stream that does not say how long it is.
pub fn read_stream(stream: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if stream.take(MAX_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_BYTES {
        Err(too_large())
    } else {
        Ok(bytes)
    }
}

/// Sums what passes through it.
pub struct Summing<R> {
    reader: R,
    hasher: crc32fast::Hasher,
}

impl<R> Summing<R> {
    pub fn new(reader: R) -> Self {
        Self { reader, hasher: crc32fast::Hasher::new() }
    }

    pub fn checksum(self) -> u32 {
        self.hasher.finalize()
    }
}

impl<R: Read> Read for Summing<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.reader.read(buffer).inspect(|&length| self.hasher.update(&buffer[..length]))
    }
}

pub fn checksum(path: &Path) -> io::Result<u32> {
    let mut summing = Summing::new(open(path)?.0);
    io::copy(&mut summing, &mut io::sink())?;
    Ok(summing.checksum())
}

#[derive(Clone, Debug, PartialEq)]
pub struct Input {
    pub path: PathBuf,
    /// The CRC-32 of the bytes that were read; None if they could not be.
    pub checksum: Option<u32>,
}

/// Every file that went into something, or should have.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Inputs(Vec<Input>);

impl Inputs {
    pub fn read(&mut self, path: &Path) -> io::Result<Bytes> {
        let bytes = read(path);
        self.record(path, bytes.as_deref().ok().map(crc32fast::hash));
        bytes.map(Bytes::from)
    }

    pub fn record(&mut self, path: &Path, checksum: Option<u32>) {
        self.0.push(Input { path: path.into(), checksum });
    }

    pub fn iter(&self) -> impl Iterator<Item = &Input> {
        self.0.iter()
    }

    pub fn contains(&self, path: &Path) -> bool {
        self.0.iter().any(|input| input.path == path)
    }
}

/// The file that a path leads to through any links, whether or not it exists yet.
pub fn followed(path: &Path) -> PathBuf {
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        let Ok(target) = path.read_link() else { break };
        path = path.parent().unwrap_or(Path::new("")).join(target);
    }
    path
}

/// The real place of a path's folder, so that `..` in a relative path means the same when it is
/// followed.
pub fn real_folder(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.into());
    let folder = absolute.parent().unwrap_or(&absolute);
    dunce::canonicalize(folder).unwrap_or_else(|_| folder.into())
}

/// The file that `owner` names by a relative path. If `owner` is a link, that may be beside either
/// end of it.
pub fn named_by(owner: &Path, relative: &Path) -> PathBuf {
    let by_link = owner.parent().unwrap_or(Path::new("")).join(relative);
    if !owner.is_symlink() {
        return by_link;
    }
    let by_target = real_folder(&followed(owner)).join(relative);
    if by_link.exists() && !by_target.exists() { by_link } else { by_target }
}

/// How a file that is written at `owner` names `target`: relative where it can be, and with forward
/// slashes.
pub fn naming(owner: &Path, target: &Path) -> PathBuf {
    let target = real_folder(target).join(target.file_name().unwrap_or_default());
    let relative = pathdiff::diff_paths(&target, real_folder(&followed(owner)));
    let path = relative.filter(|path| path.is_relative()).unwrap_or(target);
    path.to_str().map_or(path.clone(), |text| text.replace(std::path::MAIN_SEPARATOR, "/").into())
}
