//! Files in, within the size limit, and files out, whole or not at all.

use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::path::Path;

const MAX_BYTES: u64 = 4 << 30;

/// A regular file and its size. A pipe or device could block or never end.
pub fn open(path: &Path) -> io::Result<(File, u64)> {
    let metadata = std::fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("this is not a regular file"));
    }
    match metadata.len() {
        0 => Err(io::Error::other("the file is empty")),
        size if size > MAX_BYTES => Err(io::Error::other("the file is larger than the limit of 4 GiB")),
        size => Ok((File::open(path)?, size)),
    }
}

pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    let (mut file, size) = open(path)?;
    let mut bytes = Vec::with_capacity(size as usize);
    file.read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Writes beside the target and renames over it, so that a failure leaves the old file whole.
pub fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    // Through a link, it is the linked file that the user means.
    let target = path.canonicalize().unwrap_or_else(|_| path.into());
    let old = std::fs::metadata(&target).ok();
    if old.as_ref().is_some_and(|old| !old.is_file() || old.permissions().readonly()) {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only or not a regular file"));
    }
    let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    // Created as any new file is, where tempfile's own default would be private to its owner.
    let mut temporary =
        tempfile::Builder::new().prefix(".stripscope-").make_in(folder, |path| File::create_new(path))?;
    let mut out = BufWriter::with_capacity(1 << 18, temporary.as_file_mut());
    write(&mut out)?;
    out.into_inner()?.sync_all()?;
    if let Some(old) = old {
        temporary.as_file().set_permissions(old.permissions())?;
    }
    temporary.persist(&target).map(drop).map_err(|error| error.error)
}

pub fn replace_with_png(path: &Path, picture: &image::RgbaImage) -> io::Result<()> {
    replace(path, |out| picture.write_with_encoder(image::codecs::png::PngEncoder::new(out)).map_err(io::Error::other))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_leaves_the_old_file_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("mesh.obj");
        std::fs::write(&path, "old").unwrap();
        let full = replace(&path, |out| out.write_all(&[0; 1 << 20]).and(Err(io::ErrorKind::StorageFull.into())));
        assert_eq!(full.unwrap_err().kind(), io::ErrorKind::StorageFull);
        assert_eq!(std::fs::read_to_string(&path).unwrap(), "old");
        assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
