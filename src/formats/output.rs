//! Files out, whole or not at all: each is written beside its target and renamed over it.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::{NamedTempFile, TempDir};

use super::file;
use crate::error::Error;

/// The temporary files that exist now. Whoever makes or renames one holds the lock meanwhile.
static TEMPORARIES: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn temporaries() -> MutexGuard<'static, Vec<PathBuf>> {
    TEMPORARIES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes the temporary files and lets no other be made or renamed, for a process that is about to
/// end.
pub fn abandon_all() {
    let temporaries = temporaries();
    remove(&temporaries);
    std::mem::forget(temporaries);
}

/// Removes what other threads have left unfinished.
#[cfg(feature = "gui")]
pub fn remove_temporaries() {
    remove(&temporaries());
}

fn remove(temporaries: &[PathBuf]) {
    for path in temporaries {
        _ = std::fs::remove_file(path).or_else(|_| std::fs::remove_dir_all(path));
    }
}

/// A private folder that goes when it is dropped, or with the other temporary files.
pub fn scratch_folder() -> io::Result<TempDir> {
    let mut temporaries = temporaries();
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    let folder = builder.prefix("stripscope-").tempdir()?;
    temporaries.push(folder.path().into());
    Ok(folder)
}

/// A file that is written, and has yet to take its target's place.
pub struct Staged {
    temporary: NamedTempFile,
    target: PathBuf,
    /// As the user gave it.
    path: PathBuf,
}

pub fn stage(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<Staged, Error> {
    // Through a link, it is the linked file that the user means.
    let target = file::followed(path);
    let temporary = write_beside(&target, write).map_err(|cause| Error::io(path, cause))?;
    Ok(Staged { temporary, target, path: path.into() })
}

fn write_beside(
    target: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<NamedTempFile> {
    let old = std::fs::symlink_metadata(target).ok();
    if old.as_ref().is_some_and(|old| !old.is_file() || old.permissions().readonly()) {
        return Err(io::Error::new(
            io::ErrorKind::PermissionDenied,
            "it is read-only or not a regular file",
        ));
    }
    let folder =
        target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let mut builder = tempfile::Builder::new();
    builder.prefix(".stripscope-");
    let mut temporaries = temporaries();
    // Private until it takes the old file's permissions. With no old file, it is made as any new
    // file is.
    let mut temporary = match old {
        Some(_) => builder.tempfile_in(folder)?,
        None => builder.make_in(folder, |path| File::create_new(path))?,
    };
    temporaries.retain(|path| path.exists());
    temporaries.push(temporary.path().into());
    drop(temporaries);

    let mut out = BufWriter::with_capacity(1 << 18, temporary.as_file_mut());
    write(&mut out)?;
    out.into_inner()?.sync_all()?;
    if let Some(old) = old {
        temporary.as_file().set_permissions(old.permissions())?;
    }
    Ok(temporary)
}

/// Renames the files in their order. An interrupt waits for the last.
pub fn commit(files: impl IntoIterator<Item = Staged>) -> Result<(), Error> {
    let _temporaries = temporaries();
    for Staged { temporary, target, path } in files {
        temporary.persist(&target).map_err(|failure| Error::io(&path, failure.error))?;
    }
    Ok(())
}

pub fn replace(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), Error> {
    commit([stage(path, write)?])
}

pub fn replace_with_png(path: &Path, picture: &image::RgbaImage) -> Result<(), Error> {
    replace(path, |out| {
        picture
            .write_with_encoder(image::codecs::png::PngEncoder::new(out))
            .map_err(io::Error::other)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_leaves_the_old_file_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("mesh.obj");
        std::fs::write(&path, "old").unwrap();
        let full = replace(&path, |out| {
            out.write_all(&[0; 1 << 20]).and(Err(io::ErrorKind::StorageFull.into()))
        });
        assert!(full.unwrap_err().to_string().contains("mesh.obj: no storage space"));
        assert_eq!(std::fs::read_to_string(&path).unwrap(), "old");
        assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    #[cfg(unix)]
    fn a_temporary_file_is_no_more_readable_than_its_target() {
        use std::os::unix::fs::PermissionsExt;
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("secret.obj");
        std::fs::write(&path, "old").unwrap();
        std::fs::set_permissions(&path, PermissionsExt::from_mode(0o640)).unwrap();
        let mode = |path: &Path| path.metadata().unwrap().permissions().mode() & 0o777;
        let write = |out: &mut dyn Write| {
            let modes =
                Vec::from_iter(folder.path().read_dir()?.map(|entry| mode(&entry.unwrap().path())));
            assert!(modes.len() == 2 && modes.iter().all(|mode| mode & !0o640 == 0), "{modes:?}");
            out.write_all(b"new")
        };
        replace(&path, write).unwrap();
        assert_eq!(mode(&path), 0o640);
    }

    #[test]
    #[cfg(unix)]
    fn a_dangling_link_gets_its_file() {
        let folder = tempfile::tempdir().unwrap();
        let link = folder.path().join("link.obj");
        std::os::unix::fs::symlink("real.obj", &link).unwrap();
        replace(&link, |out| out.write_all(b"new")).unwrap();
        assert!(link.is_symlink());
        assert_eq!(std::fs::read_to_string(folder.path().join("real.obj")).unwrap(), "new");
    }
}
