//! The README and the pages under `docs/`, as a Markdown renderer sees them.

use std::path::{Path, PathBuf};

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

pub struct Page {
    /// Relative to the repository.
    pub path: PathBuf,
    pub text: String,
}

pub struct Code {
    /// None for code within a line.
    pub language: Option<String>,
    pub text: String,
}

pub struct Section {
    pub anchor: String,
    /// All code in the first cells of its tables' rows.
    pub keys: Vec<String>,
}

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

pub fn all() -> Vec<Page> {
    let docs = walkdir::WalkDir::new(repository().join("docs")).sort_by_file_name().into_iter();
    let docs = docs.map(|entry| entry.unwrap().into_path());
    let docs = docs.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    let docs = docs.map(|path| Page::read(path.strip_prefix(repository()).unwrap()));
    [Page::read("README.md")].into_iter().chain(docs).collect()
}

impl Page {
    pub fn read(path: impl AsRef<Path>) -> Self {
        let path = path.as_ref().to_owned();
        let text = std::fs::read_to_string(repository().join(&path));
        Self { text: text.unwrap_or_else(|error| panic!("{path:?}: {error}")).replace("\r\n", "\n"), path }
    }

    fn events(&self) -> Parser<'_> {
        Parser::new_ext(&self.text, Options::ENABLE_TABLES)
    }

    /// In the order of the page.
    pub fn code(&self) -> Vec<Code> {
        let (mut found, mut events) = (Vec::new(), self.events());
        while let Some(event) = events.next() {
            match event {
                Event::Code(text) => found.push(Code { language: None, text: text.into_string() }),
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))) => {
                    let text = text_until(&mut events, TagEnd::CodeBlock);
                    found.push(Code { language: Some(language.into_string()), text });
                }
                _ => (),
            }
        }
        found
    }

    pub fn blocks(&self, language: &str) -> Vec<String> {
        let blocks = self.code().into_iter().filter(|code| code.language.as_deref() == Some(language));
        blocks.map(|code| code.text).collect()
    }

    /// Of links and of pictures.
    pub fn targets(&self) -> Vec<String> {
        let target = |event| match event {
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                Some(dest_url.to_string())
            }
            _ => None,
        };
        self.events().filter_map(target).collect()
    }

    pub fn sections(&self) -> Vec<Section> {
        let (mut found, mut events, mut is_first_cell) = (Vec::new(), self.events(), false);
        while let Some(event) = events.next() {
            match event {
                Event::Start(Tag::Heading { level, .. }) => {
                    let anchor = anchor(&text_until(&mut events, TagEnd::Heading(level)));
                    found.push(Section { anchor, keys: Vec::new() });
                }
                Event::Start(Tag::TableRow) => is_first_cell = true,
                Event::End(TagEnd::TableCell) => is_first_cell = false,
                Event::Code(key) if is_first_cell => found.last_mut().unwrap().keys.push(key.into_string()),
                _ => (),
            }
        }
        found
    }
}

fn text_until(events: &mut Parser, end: TagEnd) -> String {
    let text = |event| match event {
        Event::Text(text) | Event::Code(text) => Some(text.into_string()),
        _ => None,
    };
    events.take_while(|event| *event != Event::End(end)).filter_map(text).collect()
}

/// By GitHub's rule.
fn anchor(heading: &str) -> String {
    let is_kept = |letter: &char| letter.is_alphanumeric() || "-_".contains(*letter);
    heading.to_lowercase().replace(' ', "-").chars().filter(is_kept).collect()
}
