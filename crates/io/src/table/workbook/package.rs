//! The zipped XML parts of `.xlsx` and `.ods` files.

use std::io::{self, BufReader, Cursor, Read};
use std::path::Path;

use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

use super::sheets::unreadable;
use crate::error::Result;
use crate::options::Limits;

pub(super) struct Package<'a> {
    path: &'a Path,
    archive: ZipArchive<Cursor<&'a [u8]>>,
    /// The parts' names in lower case, by their number in the archive.
    names: Vec<String>,
}

impl<'a> Package<'a> {
    /// Refuses an archive that unpacks to more than the limits.
    pub fn open(path: &'a Path, bytes: &'a [u8], limits: &Limits) -> Result<Self> {
        let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(|e| unreadable(path, e))?;
        let stated =
            archive.decompressed_size().map_or(0, |size| size.try_into().unwrap_or(u64::MAX));
        Limits::check(path, "unpacked bytes", stated, limits.unpacked_bytes)?;
        // The stated sizes may be false, so each part is also unpacked into nothing and measured.
        let (mut total, mut names) = (0, Vec::new());
        for index in 0..archive.len() {
            let part = archive.by_index(index).map_err(|e| unreadable(path, e))?;
            let stated = part.size();
            // These parts are held in memory, where they take many times their size.
            let name = String::from_utf8_lossy(part.name_raw()).to_lowercase().replace('\\', "/");
            if name.ends_with("sharedstrings.xml") {
                Limits::check(path, "bytes of shared text", stated, limits.unpacked_bytes / 8)?;
            } else if name.ends_with("styles.xml") {
                Limits::check(path, "bytes of styles", stated, limits.unpacked_bytes / 30)?;
            }
            let found = io::copy(&mut part.take(stated.saturating_add(1)), &mut io::sink());
            let found = found.map_err(|e| unreadable(path, e))?;
            if found > stated {
                return Err(unreadable(path, "a part is larger than it states"));
            }
            total += found;
            Limits::check(path, "unpacked bytes", total, limits.unpacked_bytes)?;
            names.push(name);
        }
        Ok(Self { path, archive, names })
    }

    pub fn has(&self, name: &str) -> bool {
        self.names.iter().any(|found| found == name)
    }

    /// Shows `visit` each event of the part whose name ends in `ending`, if there is one.
    pub fn read(&mut self, ending: &str, mut visit: impl FnMut(Event) -> Result<()>) -> Result<()> {
        let (path, ending) = (self.path, ending.to_lowercase());
        let ends = |name: &str| {
            name.strip_suffix(&ending).is_some_and(|rest| rest.is_empty() || rest.ends_with('/'))
        };
        let parts = self.names.iter().enumerate().filter(|(_, name)| ends(name));
        let Some((index, _)) = parts.min_by_key(|(_, name)| name.len()) else { return Ok(()) };
        let part = self.archive.by_index(index).map_err(|e| unreadable(path, e))?;
        let (mut xml, mut buffer) = (quick_xml::Reader::from_reader(BufReader::new(part)), vec![]);
        xml.config_mut().expand_empty_elements = true;
        loop {
            buffer.clear();
            match xml.read_event_into(&mut buffer).map_err(|e| unreadable(path, e))? {
                Event::Eof => return Ok(()),
                event => visit(event)?,
            }
        }
    }

    /// As [`Package::read`], for the start of each element, with its name less any prefix.
    pub fn elements(
        &mut self,
        ending: &str,
        mut visit: impl FnMut(&str, &BytesStart),
    ) -> Result<()> {
        self.read(ending, |event| {
            if let Event::Start(element) = event {
                visit(element.local_name().as_ref(), &element);
            }
            Ok(())
        })
    }
}

/// The value of the attribute that has this name after any prefix.
pub(super) fn attribute(element: &BytesStart, name: &str) -> Option<String> {
    let mut all = element.attributes();
    let found = all
        .with_checks(false)
        .map_while(|a| a.ok())
        .find(|a| a.key.local_name().as_ref() == name)?;
    Some(quick_xml::escape::unescape(&found.value).ok()?.into_owned())
}

pub(super) fn is_true(element: &BytesStart, name: &str) -> bool {
    matches!(attribute(element, name).as_deref(), Some("1" | "true"))
}
