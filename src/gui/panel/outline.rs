//! The parts, the chosen part's meshes, and the chosen mesh's draws.

use std::sync::Arc;

use egui::containers::menu::MenuButton;
use egui::{Button, RichText, ScrollArea, Ui, vec2};

use crate::analysis::Severity;
use crate::document::Source;
use crate::gui::command::Command;
use crate::gui::scroll::{scroll_to_row, whole_rows};
use crate::gui::selection::{Focus, Pick, Target};
use crate::gui::state::{Action, Actions, State};
use crate::gui::theme::{Colours, ROW};
use crate::gui::widgets::{at_right, remark, section, title, tool};
use crate::inspection::MeshView;
use crate::mesh::{DrawId, Mesh, MeshId, PartId, TriangleId};
use crate::named::Named;
use crate::shapes::{Shape, ShapeKind};
use crate::words::{counted, printable};

pub const NAME: &str = "Outline";

#[derive(Clone, Copy)]
enum Row {
    Part(PartId),
    Mesh(MeshId),
    Draw(DrawId),
}

/// The rows are found by arithmetic, because there may be many thousands.
struct Tree {
    focus: Focus,
    parts: usize,
    meshes: usize,
    draws: usize,
}

impl Tree {
    fn of(state: &State) -> Self {
        let several = |count: usize| if count > 1 { count } else { 0 };
        let meshes = several(state.built().map_or(0, |built| built.meshes.len()));
        let draws = several(state.view().map_or(0, |view| view.mesh.draws.len()));
        Self { focus: state.focus(), parts: state.session.document().parts.len(), meshes, draws }
    }

    fn first_mesh(&self) -> usize {
        self.focus.part.index() + 1
    }

    fn first_draw(&self) -> usize {
        self.first_mesh() + self.meshes.min(self.focus.mesh.index() + 1)
    }

    fn row(&self, nth: usize) -> Row {
        if nth < self.first_mesh() {
            Row::Part(PartId::new(nth))
        } else if nth < self.first_draw() {
            Row::Mesh(MeshId::new(nth - self.first_mesh()))
        } else if nth < self.first_draw() + self.draws {
            Row::Draw(DrawId::new(nth - self.first_draw()))
        } else if nth < self.first_mesh() + self.meshes + self.draws {
            Row::Mesh(MeshId::new(nth - self.first_mesh() - self.draws))
        } else {
            Row::Part(PartId::new(nth - self.meshes - self.draws))
        }
    }
}

pub fn show(ui: &mut Ui, state: &State, room: f32, actions: &mut Actions) {
    let tree = Tree::of(state);
    let open = section(ui, NAME, false, |ui| {
        title(ui, NAME, false);
        at_right(ui, |ui| {
            tool(ui, state, actions, Command::RemovePart, "Remove");
            tool(ui, state, actions, Command::DuplicatePart, "Duplicate");
            let button = Button::new("Add a part").frame_when_inactive(false);
            MenuButton::from_button(button).ui(ui, |ui| add_menu(ui, actions));
        });
    });
    if !open {
        return;
    }
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        let id = ui.scope_id().with("chosen");
        let chosen = tree.first_draw() - 1 + tree.draws.min(tree.focus.draw.index() + 1);
        let has_moved = ui
            .data_mut(|data| std::mem::replace(data.get_temp_mut_or_default(id), chosen))
            != chosen;
        let area = ScrollArea::vertical()
            .id_salt(NAME)
            .max_height(whole_rows(room, 3.0))
            .auto_shrink([false, true]);
        area.show_rows(ui, ROW, tree.parts + tree.meshes + tree.draws, |ui, rows| {
            if has_moved {
                scroll_to_row(ui, chosen, &rows);
            }
            for nth in rows {
                ui.push_id(nth, |ui| {
                    ui.horizontal(|ui| row(ui, state, tree.row(nth), nth == chosen, actions))
                });
            }
        });
    });
    if tree.parts > 1 {
        let totals = state.session.inspection.totals();
        let counts = [
            (totals.vertices, "vertex"),
            (totals.indices, "index"),
            (totals.triangles, "triangle"),
        ]
        .map(|(count, noun)| counted(count, noun));
        remark(ui, format!("Scene: {}", counts.join(", ")));
    }
}

fn add_menu(ui: &mut Ui, actions: &mut Actions) {
    if ui.button("A file…").clicked() {
        actions.push(Command::AddFile.into());
    }
    ui.separator();
    for &kind in ShapeKind::ALL {
        if ui.button(kind.label()).on_hover_text(kind.help()).clicked() {
            actions.push(Action::AddPart(Source::Shape(Shape::new(kind))));
        }
    }
}

fn summary(ui: &Ui, views: &[Arc<MeshView>]) -> RichText {
    let errors = views.iter().flat_map(|view| view.errors()).count();
    if errors > 0 {
        RichText::new(counted(errors, "error")).color(Colours::of(ui).severity(Severity::Error))
    } else {
        let triangles = views.iter().map(|view| view.census.totals.triangles).sum();
        RichText::new(counted(triangles, "triangle")).weak()
    }
}

fn draw_name(mesh: &Mesh, id: DrawId) -> String {
    let draw = mesh.draw(id);
    let indexed = mesh.buffer_of(draw).map_or("unindexed", |buffer| buffer.index_type.name());
    let name = mesh.name_of(draw).or_else(|| Some(&mesh.material_of(draw)?.name));
    let name = name.filter(|name| !name.is_empty()).map(|name| printable(name) + ", ");
    format!("Draw {id}  {}{}, {indexed}", name.unwrap_or_default(), draw.topology)
}

fn row(ui: &mut Ui, state: &State, row: Row, is_chosen: bool, actions: &mut Actions) {
    let focus = state.focus();
    let (name, detail, focus) = match (row, state.built(), state.view()) {
        (Row::Part(id), ..) => {
            let mut part = state.session.document().part(id).clone();
            let built = state.session.inspection.parts.get(id.index());
            let name = printable(&part.name);
            if ui
                .checkbox(&mut part.visible, ())
                .accessible_name(format!("Show {name}"))
                .on_hover_text("Visible")
                .changed()
            {
                actions.push(Action::SetPart {
                    label: "Visibility".into(),
                    id,
                    part: Box::new(part),
                });
            }
            let detail = match built.filter(|built| built.failure.is_none()) {
                Some(built) => summary(ui, &built.meshes),
                None => RichText::new("not read").color(ui.visuals().error_fg_color),
            };
            (name, detail, Focus { part: id, ..Focus::default() })
        }
        (Row::Mesh(mesh), Some(built), _) => {
            ui.add_space(36.0);
            let view = &built.meshes[mesh.index()];
            let focus = Focus { part: focus.part, mesh, ..Focus::default() };
            (state.label_of(focus), summary(ui, std::slice::from_ref(view)), focus)
        }
        (Row::Draw(draw), _, Some(view)) => {
            ui.add_space(50.0);
            let triangles = view.census.assembly.triangles_of(draw).len();
            let detail = RichText::new(counted(triangles, "triangle")).weak();
            (draw_name(&view.mesh, draw), detail, Focus { draw, ..focus })
        }
        _ => return,
    };
    let button = Button::selectable(is_chosen, name.as_str())
        .right_text(detail)
        .truncate()
        .min_size(vec2(ui.available_width() - 6.0, ROW));
    if !ui.add(button).accessible_name(name).clicked() {
        return;
    }
    actions.push(match row {
        Row::Part(_) => Action::Select(Target { focus, pick: None }),
        Row::Mesh(mesh) => Action::ChooseMesh(focus.part, mesh),
        Row::Draw(draw) => {
            let first =
                state.view().and_then(|view| view.census.assembly.triangles_of(draw).next());
            let pick = first.map(|first| Pick::Triangle(TriangleId::new(first)));
            Action::Select(Target { focus, pick })
        }
    });
}
