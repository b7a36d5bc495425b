//! One list of commands for the menus, the shortcuts and the palette.

use egui::{Key, KeyboardShortcut, Modifiers};

use super::banner::Topic;
use super::dock::Tab;
use super::radix::Radix;
use super::settings::Theme;
use super::state::{Pane, State, Stepping};
use crate::document::Mode;

macro_rules! commands {
    ($($name:ident $label:literal $([$($modifier:ident)|+, $key:ident])?;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Command { $($name,)* }

        impl Command {
            pub const ALL: &[Self] = &[$(Self::$name),*];

            pub fn label(self) -> &'static str {
                match self { $(Self::$name => $label,)* }
            }

            pub fn shortcut(self) -> Option<KeyboardShortcut> {
                match self {
                    $($(Self::$name => {
                        Some(KeyboardShortcut::new($(Modifiers::$modifier)|+, Key::$key))
                    })?)*
                    _ => None,
                }
            }
        }
    };
}

commands! {
    Open "Open…" [COMMAND, O];
    OpenTyped "Open a typed path…" [COMMAND, L];
    Paste "Paste code or arrays…" [NONE, P];
    EditPaste "Reopen the paste…";
    OpenRaw "Open any file as a dump…";
    Scan "Scan the dump's file for meshes";
    Reload "Reload" [NONE, F5];
    DiffFile "Diff against a file…" [COMMAND | SHIFT, D];
    DiffSource "Diff against the unedited source";
    Save "Save" [COMMAND, S];
    SaveAs "Save as…" [COMMAND | SHIFT, S];
    Export "Export mesh…" [COMMAND, E];
    ExportAlone "Export the chosen mesh alone…";
    ExportTable "Export table as CSV…";
    ExportMeshes "Export the table of meshes as CSV…";
    ExportComparison "Export comparison as CSV…";
    ExportPicture "Export viewport as PNG…";
    Quit "Quit" [COMMAND, Q];

    Undo "Undo" [COMMAND, Z];
    Redo "Redo" [COMMAND | SHIFT, Z];
    MendAll "Mend all errors" [NONE, M];
    DropEdits "Drop all edits";
    EditCell "Edit the selected row" [NONE, F2];
    InsertIndex "Repeat the selected index" [NONE, Insert];
    DeleteIndex "Delete the selected index" [NONE, Delete];
    GoTo "Go to row" [COMMAND, G];
    CopyBack "Copy indices in their pasted text";
    CopyC "Copy indices as a C array" [SHIFT, C];
    CopyRust "Copy indices as a Rust array";
    CopyJavaScript "Copy indices as a JavaScript array";
    CopySource "Copy the dump's SOURCE for the command line";
    CopyCode "Copy the code";
    WriteCode "Write the edited code to its file";
    RevertCode "Go back to the file's code";
    Texture "Choose a texture…";
    AddFile "Add a file as a part…";
    DuplicatePart "Duplicate the part" [COMMAND, D];
    RemovePart "Remove the part";
    NextPart "Next part" [NONE, CloseBracket];
    NextMesh "Next mesh or draw" [NONE, OpenBracket];

    First "First triangle" [COMMAND, ArrowLeft];
    Previous "Previous triangle" [NONE, ArrowLeft];
    Next "Next triangle" [NONE, ArrowRight];
    Last "Last triangle" [COMMAND, ArrowRight];
    Play "Play the draw" [NONE, Space];
    UpToHere "Draw up to the selection" [NONE, T];
    NextDegenerate "Next degenerate" [NONE, D];
    PreviousDegenerate "Previous degenerate" [SHIFT, D];
    NextFinding "Next finding" [NONE, N];
    Deselect "Clear the selection" [NONE, Escape];

    Solid "Solid" [NONE, Num1];
    Wireframe "Wireframe" [NONE, Num2];
    Both "Solid with wireframe" [NONE, Num3];
    Numbers "Vertex numbers" [NONE, V];
    Normals "Normals" [SHIFT, N];
    Degenerates "Mark degenerates";
    Seams "Seams of split vertices" [NONE, S];
    Grid "Ground grid" [NONE, G];
    Flat "Flat shading" [SHIFT, L];
    FixLight "Fix the light in the scene" [NONE, L];
    Cull "Cull back faces" [NONE, C];
    Clockwise "Front face is clockwise";
    LeftHanded "Left-handed view";
    UvView "Uv view" [NONE, U];
    Animate "Move the parts" [NONE, A];
    Ribbon "Ribbon" [NONE, R];
    Hex "Offsets and counts in hex";
    DockBeside "Dock beside the viewport";
    EnlargeDock "Fill the window with the dock" [NONE, E];
    EnlargeTables "Fill the window with the table" [SHIFT, E];
    Isolate "Isolate the chosen mesh" [NONE, I];
    Hide "Hide the chosen mesh" [NONE, H];
    ShowAll "Show all meshes again" [SHIFT, H];

    Fit "Fit" [NONE, F];
    FrameSelection "Frame the selection" [SHIFT, F];
    FrameMesh "Frame the chosen mesh";
    Orthographic "Orthographic" [NONE, O];
    Angled "Look at an angle" [NONE, Num0];
    Front "Look from the front" [NONE, Z];
    Back "Look from the back" [SHIFT, Z];
    Right "Look from the right" [NONE, X];
    Left "Look from the left" [SHIFT, X];
    Top "Look from the top" [NONE, Y];
    Bottom "Look from the bottom" [SHIFT, Y];
    OrbitLeft "Orbit left" [SHIFT, ArrowLeft];
    OrbitRight "Orbit right" [SHIFT, ArrowRight];
    OrbitUp "Orbit up" [SHIFT, ArrowUp];
    OrbitDown "Orbit down" [SHIFT, ArrowDown];
    PanLeft "Pan left" [ALT, ArrowLeft];
    PanRight "Pan right" [ALT, ArrowRight];
    PanUp "Pan up" [ALT, ArrowUp];
    PanDown "Pan down" [ALT, ArrowDown];
    ZoomIn "Zoom in" [NONE, Equals];
    ZoomOut "Zoom out" [NONE, Minus];

    ShowVertices "Show vertices" [COMMAND, Num1];
    ShowIndices "Show indices" [COMMAND, Num2];
    ShowTriangles "Show triangles" [COMMAND, Num3];
    ShowFindings "Show findings" [COMMAND, Num4];
    ShowLayouts "Show layouts" [COMMAND, Num5];
    ShowApis "Show APIs" [COMMAND, Num6];
    ShowCode "Show the code" [COMMAND, Num7];
    ShowMeshes "Show the table of meshes" [COMMAND, Num8];
    ShowBytes "Show the bytes" [COMMAND, B];
    ShowDiff "Show the diff" [COMMAND, Num9];
    SystemTheme "The system's theme";
    DarkTheme "Dark theme";
    LightTheme "Light theme";
    Palette "Command palette…" [COMMAND, K];
    Shortcuts "Shortcuts" [NONE, F1];
    Dump "Dump a running program's buffers…";
    Cancel "Cancel the running work" [COMMAND, Period];
    Analyse "Look for findings";
    MeasureAll "Measure every layout";
    MeasureCosts "Measure what each mesh costs";
    DiffAgain "Compare the two versions";
    HideSame "Show only the triangles that differ";
    SwapDiff "Swap the two sides of the diff";
    EndDiff "Close the diff";
}

impl Command {
    /// The commands from this one to `last`.
    pub fn through(self, last: Self) -> &'static [Self] {
        &Self::ALL[self as usize..=last as usize]
    }

    /// Other words that the palette finds it by.
    pub fn synonyms(self) -> &'static str {
        match self {
            Self::DiffFile | Self::DiffSource => "compare",
            Self::Texture => "image png jpeg",
            Self::OpenRaw => "scan unknown raw binary",
            Self::Export => "convert pack header",
            _ => "",
        }
    }

    /// The shortcut in words, or nothing.
    pub fn keys(self, ctx: &egui::Context) -> String {
        let Some(shortcut) = self.shortcut() else { return String::new() };
        let (key, text) = (shortcut.logical_key, ctx.format_shortcut(&shortcut));
        let is_sign = matches!(
            key,
            Key::OpenBracket | Key::CloseBracket | Key::Equals | Key::Minus | Key::Period
        );
        if is_sign { text.replace(key.name(), key.symbol_or_name()) } else { text }
    }

    /// For a switch, whether it is on.
    pub fn is_on(self, state: &State) -> Option<bool> {
        let (look, style) = (&state.look, &state.look.style);
        Some(match self {
            Self::Solid => style.mode == Mode::Solid,
            Self::Wireframe => style.mode == Mode::Wireframe,
            Self::Both => style.mode == Mode::Both,
            Self::Numbers => look.numbers,
            Self::Normals => style.normals,
            Self::Degenerates => style.degenerates,
            Self::Seams => style.seams,
            Self::EnlargeDock => state.enlarged == Some(Pane::Dock),
            Self::EnlargeTables => state.enlarged == Some(Pane::Tables),
            Self::Isolate => state.visibility.is_isolating,
            Self::Hide => state.visibility.is_hidden(state.focus().part, state.focus().mesh),
            Self::HideSame => state.versions.hides_same,
            Self::Grid => style.grid,
            Self::Flat => style.flat,
            Self::FixLight => style.sun.is_some(),
            Self::Cull => style.cull,
            Self::Clockwise => style.clockwise,
            Self::LeftHanded => style.left_handed,
            Self::UvView => look.uv_view,
            Self::Animate => look.animated,
            Self::Ribbon => state.shown_tab() == Some(Tab::Ribbon),
            Self::Hex => state.settings.radix == Radix::Hex,
            Self::DockBeside => state.settings.dock_beside,
            Self::Orthographic => look.camera.orthographic,
            Self::Play => state.stepping == Stepping::Playing,
            Self::UpToHere => state.stepping != Stepping::Off,
            Self::SystemTheme => state.settings.theme == Theme::System,
            Self::DarkTheme => state.settings.theme == Theme::Dark,
            Self::LightTheme => state.settings.theme == Theme::Light,
            _ => return None,
        })
    }

    /// Why it cannot be done now.
    pub fn obstacle(self, state: &State) -> Option<&'static str> {
        let (session, view) = (&state.session, state.view());
        let totals = view.map(|view| view.census.totals).unwrap_or_default();
        let findings = || {
            view.and_then(|view| view.diagnosed()).map_or(&[][..], |diagnosis| &diagnosis.findings)
        };
        let draw = view.and_then(|view| view.mesh.draws.get(state.focus().draw.index()));
        let (is_possible, otherwise) = match self {
            Self::Undo => (session.history().undoable().is_some(), "There is nothing to undo"),
            Self::Redo => (session.history().redoable().is_some(), "There is nothing to redo"),
            Self::Reload => (session.inspection.inputs().next().is_some(), "No file is open"),
            Self::MendAll => {
                let all = || state.built().into_iter().flat_map(|part| &part.meshes);
                let is_mendable =
                    all().flat_map(|view| view.errors()).any(|error| error.repair.is_some());
                (
                    is_mendable && all().all(|view| view.diagnosed().is_some()),
                    "No error has been found",
                )
            }
            Self::DropEdits => (!state.part().changes.is_empty(), "This part has no edits"),
            Self::EditCell => (state.target().pick.is_some(), "Select a vertex or a slot first"),
            Self::InsertIndex | Self::DeleteIndex => (
                view.is_some_and(|view| state.target().slot(view).is_some()),
                "Select a slot first",
            ),
            Self::CopyC | Self::CopyRust | Self::CopyJavaScript => {
                (draw.is_some_and(|draw| draw.buffer.is_some()), "This draw has no indices")
            }
            Self::EditPaste => {
                (state.part().source.pasted().is_some(), "This part is not of pasted arrays")
            }
            Self::CopyBack => (
                state.part().source.pasted().is_some()
                    && draw.is_some_and(|draw| draw.buffer.is_some()),
                "This part has no pasted indices",
            ),
            Self::Scan | Self::CopySource | Self::ShowBytes => (
                state.part().source.dump().is_some(),
                "This part is not a dump; the File menu opens any file as one",
            ),
            Self::CopyCode | Self::ShowCode => {
                (state.code().is_some(), "This part is not made by code")
            }
            Self::WriteCode
                if state.banners.iter().any(|banner| banner.topic == Topic::ChangedFile) =>
            {
                (false, "The file has changed too. Say first which text stays")
            }
            Self::WriteCode | Self::RevertCode => (
                state.code().is_some_and(|code| code.is_edited()),
                "No file's code has been edited here",
            ),
            Self::Isolate | Self::Hide | Self::ShowAll if session.inspection.has_capture() => {
                (false, "A capture's draws have no common space, so one shows at a time")
            }
            Self::Isolate | Self::Hide | Self::ExportAlone => (
                view.is_some() && state.has_meshes() || self.is_on(state) == Some(true),
                "There is no other mesh",
            ),
            Self::ShowAll => (state.visibility.hides_any(), "No mesh is hidden"),
            Self::EnlargeDock => {
                (state.shown_tab().is_some() || state.enlarged.is_some(), "No tab is open")
            }
            Self::ShowDiff | Self::DiffAgain | Self::HideSame | Self::SwapDiff | Self::EndDiff => {
                (state.versions.baseline.is_some(), "No diff is open; the File menu begins one")
            }
            Self::ExportTable | Self::FrameMesh => (view.is_some(), "This part has no mesh"),
            Self::ExportComparison => {
                (!state.comparison.rows.is_empty(), "No layout has been measured yet")
            }
            Self::RemovePart | Self::NextPart => {
                (session.document().parts.len() > 1, "This is the only part")
            }
            Self::First
            | Self::Previous
            | Self::Next
            | Self::Last
            | Self::Play
            | Self::UpToHere => (totals.triangles > 0, "This mesh has no triangles"),
            Self::NextDegenerate | Self::PreviousDegenerate => {
                let all = session.inspection.totals();
                (all.real < all.triangles, "There are no degenerates")
            }
            Self::NextFinding => (!findings().is_empty(), "This mesh has no findings"),
            Self::Normals => (
                session.inspection.meshes().any(|view| view.mesh.vertices.normals().is_some()),
                "The mesh has no normals",
            ),
            Self::UvView => (
                state.look.uv_view || view.is_some_and(|view| view.mesh.vertices.uvs().is_some()),
                "This mesh has no uvs",
            ),
            Self::Animate => (state.has_motion(), "No part spins or orbits"),
            _ => return None,
        };
        (!is_possible).then_some(otherwise)
    }
}

/// Takes the keys that are shortcuts out of this frame's input. `is_free` says that no widget wants
/// the arrows.
pub fn pressed(ctx: &egui::Context, is_free: bool) -> Vec<Command> {
    let is_typing = ctx.text_edit_focused();
    let is_available =
        |KeyboardShortcut { modifiers, logical_key: key }: KeyboardShortcut| match key {
            Key::ArrowLeft
            | Key::ArrowRight
            | Key::ArrowUp
            | Key::ArrowDown
            | Key::Space
            | Key::Escape => is_free,
            _ => !is_typing || modifiers.command && key != Key::Z,
        };
    let mut commands = Vec::new();
    ctx.input_mut(|input| {
        input.events.retain(|event| {
            let egui::Event::Key { key, pressed: true, modifiers, .. } = event else { return true };
            let is_it = |own: KeyboardShortcut| {
                own.logical_key == *key
                    && modifiers.matches_exact(own.modifiers)
                    && is_available(own)
            };
            let command = Command::ALL.iter().find(|command| command.shortcut().is_some_and(is_it));
            commands.extend(command);
            command.is_none()
        });
        // The letter of a shortcut must not land in a field that the shortcut opens.
        input.events.retain(|event| {
            commands.is_empty() || is_typing || !matches!(event, egui::Event::Text(_))
        });
    });
    commands
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_commands_share_a_shortcut_or_a_label() {
        for (i, a) in Command::ALL.iter().enumerate() {
            for b in &Command::ALL[..i] {
                assert!(a.shortcut().is_none() || a.shortcut() != b.shortcut(), "{a:?} and {b:?}");
                assert_ne!(a.label(), b.label());
            }
        }
    }
}
