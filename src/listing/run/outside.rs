//! Calls to what is neither in the text nor built in. Most are harmless and are skipped; one that
//! would have changed the mesh stops the run.

use super::builtins::Call;
use super::calls::Arg;
use super::value::{Cause, Cell, Doubt, Kind, Object, Place, Value};
use super::{GUESS_STEPS, Machine, Run};
use crate::listing::language::Family;
use crate::listing::names::Symbol;
use crate::listing::tree::TypeId;

const BUILDS: &str = "add append push emit build gen* make create insert put fill write \
    subdivide* tessellate triangulate";
const PARTS: &str = "vert verts vertex vertices index indices tri tris triangle* quad* face* cap* \
    side* point* plane ring* strip* poly* segment* row* wall* top bottom cube box";
/// A call about these changes no position and no index.
const ELSEWHERE: &str = "buffer* normal* tangent* interleave* attrib* array* layout shader* \
    declaration data bound* uv* tex* color* colour* vao* vbo* ibo* ebo* matrix mat* program \
    light* line* edge* component listener object state material* collider";
/// That these are skipped goes without saying.
const HOUSEKEEPING: &str = "lock unlock map unmap buffer* recalculate optimize clear component \
    bind unbind source indices attribute* compute* check hr";
const MOVES: &str = "transform* rotate* translate* scale* subdivide* flip* reverse* invert* sort \
    shuffle displace* deform* weld* merge* smooth* apply* norm normalize* normalise* offset* \
    move* twist* bend* extrude* perturb* jitter* project* mirror*";

impl Machine<'_> {
    /// Whether a call of this name only prints or tidies up.
    pub(super) fn is_idle(&self, name: Symbol) -> bool {
        self.names.words(name).has(
            "print* fprintf log* warn* error alert puts assert* debug \
            write* trace exit release free dispose destroy* terminate",
        )
    }

    /// Whether a type that the text does not declare is a vertex or a triangle.
    pub(super) fn is_vertex_type(&self, name: Symbol) -> bool {
        let words = self.names.words(name);
        // As in Managed DirectX's `PositionColoredTextured`.
        let lists_attributes =
            words.starts("position transformed") && words.has("color* textured normal only");
        (lists_attributes
            || words.has(
                "vert vertex* *vertex *vertextex vtx point face tri \
            triangle",
            ))
            && !words.has(
                "buffer* array* attrib* layout declaration element* list helper format \
                shader binding mesh writer",
            )
            && (!words.has("data") || self.family == Family::C)
    }

    pub(super) fn construct_undeclared(
        &mut self,
        name: Symbol,
        arguments: Vec<Arg>,
        in_braces: bool,
    ) -> Run<Value> {
        if let Some((width, numeric)) = self.vector_type(name) {
            return self.construct_vector(name, width, numeric, &arguments);
        }
        if let [only] = &arguments[..]
            && only
                .value()
                .of_kind(|kind| matches!(kind, Kind::Braces | Kind::Open))
                .is_some_and(|own| own.by_value.get() && own.doubt.is_some())
        {
            return self.copied(only.value().clone());
        }
        let doubt = self.doubt(name, Cause::Unwritten);
        if in_braces || self.is_vertex_type(name) && !arguments.is_empty() {
            let mut braces = self.braces(arguments)?;
            braces.doubt = Some(doubt);
            return Ok(braces.value());
        }
        if self.is_vertex_type(name) {
            return Ok(Object::open(Symbol::NONE, Symbol::NONE, doubt)
                .copied_when(self.family.is_typed())
                .value());
        }
        self.hand_over(name, &arguments)?;
        Ok(Object::open(Symbol::NONE, Symbol::NONE, self.doubt(name, Cause::Call)).value())
    }

    pub(super) fn skip(&mut self, call: Call) -> Run<Value> {
        self.spend(4 * GUESS_STEPS as usize)?;
        let (name, words) = (call.name, self.names.words(call.name));
        let is_type = call.is_new || self.names.text(name).starts_with(char::is_uppercase);
        let is_verb = words.starts(
            "get set make create calc* compute add draw build gen* find sample eval* to transform*",
        );
        if is_type && !is_verb && !call.is_statement && self.is_vertex_type(name) {
            return self.construct_undeclared(name, call.arguments, false);
        }
        if !call.is_statement
            && let Some(number) = self.given_result(name)
        {
            return Ok(number.into());
        }
        let doubt = self.doubt(name, Cause::Call);
        let is_api = call.is_graphics()
            || self.is_idle(name)
            || words.has(ELSEWHERE) && !words.has("transform* apply");
        if call.is_statement && !is_api {
            self.check_effects(&call, doubt)?;
        }
        let handed = self.graphics.handed.len();
        if !self.is_idle(name) {
            self.hand_over(name, &call.arguments)?;
            self.fill_pointers(&call, doubt)?;
        }
        let takes_buffers = self.graphics.handed.len() > handed && words.has("set from");
        let is_routine =
            words.has(HOUSEKEEPING) && (call.is_statement || !call.receiver.is_missing());
        let goes_unsaid = call.is_graphics() || self.is_idle(name) || takes_buffers || is_routine;
        if !goes_unsaid && self.skipped.iter().all(|known| known.0 != name) {
            self.skipped.push((name, self.now.line));
        }
        // What `getAttribLocation(program, "position")` gives goes by that name.
        let text = call.arguments.iter().find_map(|own| {
            if let Value::Text(text) = own.value() { self.names.find(text) } else { None }
        });
        let name = text.filter(|_| words.has("attrib* writer")).unwrap_or_default();
        Ok(Object::open(name, call.owner_name, doubt).value())
    }

    fn check_effects(&mut self, call: &Call, doubt: Doubt) -> Run<()> {
        let words = self.names.words(call.name);
        let arrays = || call.arguments.iter().map(Arg::value).filter(|own| holds_array(own));
        let is_own = call.receiver.is_missing()
            || call.receiver.open().is_none()
            || self.family == Family::Python && call.owner == "self";
        let is_upload = words.starts("create make")
            && arrays().next().is_some()
            && words.has("mesh geometry vert* ind*");
        let builds = words.starts(BUILDS)
            && words.has(PARTS)
            && !is_upload
            && (is_own || !words.starts("create make"));
        let first = call.arguments.first().map(Arg::value);
        if let Some(vector) = first
            .and_then(Value::sequence)
            .filter(|own| own.len() <= 4 && (words.has(MOVES) || call.owner.starts_with("vec")))
        {
            self.make_unknown(vector, doubt);
        } else if builds || words.starts(MOVES) && first.is_some_and(holds_array) {
            let name = self.quoted(call.name);
            return self.refuse(format!(
                "{name} is not in the text, and would change the mesh. Paste it too"
            ));
        }
        Ok(())
    }

    pub(super) fn make_unknown(&self, object: &Object, doubt: Doubt) {
        for index in 0..object.len() {
            let of = object.get(index).map_or(TypeId::ANY, |cell| cell.of);
            object.set(index, Cell { of, ..self.stamped(Value::Unknown(doubt)) });
        }
    }

    /// A call writes to the variables whose addresses it is given: a handle, or a locked buffer.
    fn fill_pointers(&mut self, call: &Call, doubt: Doubt) -> Run<()> {
        for (nth, argument) in call.arguments.iter().enumerate() {
            let Value::Pointer(object, at) = argument.value() else { continue };
            let place = Place::new(object, *at as usize);
            let old = place.cell().value;
            let is_input =
                call.is_graphics() && !self.names.words(call.name).has("gen* get create");
            if let Some(vector) = old
                .of_kind(|kind| kind == Kind::Vector)
                .filter(|_| nth == 0 && !is_input && !object.kind.get().is_array())
            {
                self.make_unknown(vector, doubt);
            } else if old.object().is_none_or(|own| own.kind.get() == Kind::Open && own.len() == 0)
                && old.array().is_none()
                && !object.kind.get().is_sequence()
                && !is_input
            {
                let is_lock = self.names.words(call.name).has("lock map");
                let name = if is_lock { self.locked_name(call, &old) } else { Symbol::NONE };
                self.store(&place, Object::open(name, Symbol::NONE, doubt).value())?;
            }
        }
        Ok(())
    }

    /// The name that says best what a locked buffer holds. Without one, it takes its pointer's.
    fn locked_name(&self, call: &Call, pointer: &Value) -> Symbol {
        let own = pointer.object().map(|own| own.name.get());
        let mut names = own.into_iter().chain([call.name, call.owner_name]);
        names.find(|&name| self.names.content(name).is_some()).unwrap_or_default()
    }
}

fn holds_array(value: &Value) -> bool {
    let is_array =
        |value: &Value| value.array().is_some_and(|(array, _)| array.kind.get().is_array());
    is_array(value)
        || value
            .object()
            .is_some_and(|record| record.cells().iter().take(16).any(|cell| is_array(&cell.value)))
}
