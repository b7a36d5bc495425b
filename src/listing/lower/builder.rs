//! What every language's lowering makes its tree with.

use rustc_hash::FxHashMap;

use super::scopes::{Home, Scopes};
use super::syntax::Syntax;
use crate::error::ErrorKind;
use crate::listing::language::{Family, Language};
use crate::listing::names::{Names, Symbol, is_among};
use crate::listing::number::{Num, Numeric, Operator};
use crate::listing::tree::*;
use crate::listing::{Line, Refusal};

/// A literal with this many items is data, and not a vector or a colour.
const MANY_ITEMS: usize = 5;

pub struct Builder {
    pub program: Program,
    pub family: Family,
    pub scopes: Scopes,
    /// What `typedef`, `using` and `enum` have named.
    pub aliases: FxHashMap<String, TypeId>,
    /// Names, each with one that it is computed from by sums and products.
    pub(super) derivations: Vec<(Symbol, Symbol)>,
    has_too_many_types: bool,
}

impl ExprKind {
    pub fn at(self, line: Line) -> Expr {
        Expr { line, kind: self }
    }
}

impl StmtKind {
    pub fn at(self, line: Line) -> Stmt {
        Stmt { line, kind: self }
    }
}

impl Expr {
    pub fn statement(self) -> Stmt {
        let line = self.line;
        match self.kind {
            // It may do anything, so it cannot be passed over.
            ExprKind::Unsupported(what) => StmtKind::Unsupported(what).at(line),
            _ => StmtKind::Expr(self).at(line),
        }
    }

    pub fn argument(self) -> Argument {
        Argument { name: Symbol::NONE, value: self }
    }
}

pub fn nothing() -> Stmt {
    StmtKind::Block(Vec::new()).at(Line::NONE)
}

impl Builder {
    pub fn new(language: Language) -> Self {
        let numbers = Numeric::ALL.into_iter().map(Type::Number);
        let program = Program {
            language,
            names: Names::default(),
            types: numbers.chain([Type::Any]).collect(),
            functions: vec![Function::default()],
            classes: Vec::new(),
            class_names: FxHashMap::default(),
            free_functions: FxHashMap::default(),
            bindings: Vec::new(),
        };
        Self {
            program,
            family: language.family(),
            scopes: Scopes::default(),
            aliases: FxHashMap::default(),
            derivations: Vec::new(),
            has_too_many_types: false,
        }
    }

    pub fn finish(mut self, body: Vec<Stmt>) -> Result<Program, Refusal> {
        if self.has_too_many_types {
            return Err(Refusal::new(ErrorKind::TooLarge, "the code has too many types"));
        }
        self.note_sources_of_bounds();
        self.program.functions[FunctionId::TOP.0].body = body;
        self.program.bindings = self.scopes.bindings(!self.family.is_typed());
        Ok(self.program)
    }

    pub fn symbol(&mut self, text: &str) -> Symbol {
        self.program.names.intern(text)
    }

    pub fn new_type(&mut self, of: Type) -> TypeId {
        let is_same = |known: &Type| match (known, &of) {
            (Type::Named(a), Type::Named(b)) => a == b,
            (Type::Pointer(a), Type::Pointer(b)) | (Type::List(a), Type::List(b)) => a == b,
            _ => false,
        };
        let types = &mut self.program.types;
        let id = types.iter().position(is_same).unwrap_or(types.len());
        let Ok(id) = u16::try_from(id) else {
            self.has_too_many_types = true;
            return TypeId::ANY;
        };
        if usize::from(id) == types.len() {
            types.push(of);
        }
        TypeId(id)
    }

    pub fn named_type(&mut self, text: &str) -> TypeId {
        if let Some(&aliased) = self.aliases.get(text) {
            return aliased;
        }
        let name = self.symbol(text);
        let numeric = Numeric::named(self.program.names.key(name));
        match numeric.filter(|_| self.program.class_named(name).is_none()) {
            Some(numeric) => TypeId::of(numeric),
            None => self.new_type(Type::Named(name)),
        }
    }

    /// The class of this name, which is new if the text has not spoken of it.
    pub fn class(&mut self, name: Symbol) -> ClassId {
        let Program { classes, class_names, .. } = &mut self.program;
        *class_names.entry(name).or_insert_with(|| {
            classes.push(Class { name, by_value: self.family == Family::C, ..Class::default() });
            ClassId(classes.len() as u32 - 1)
        })
    }

    pub fn class_mut(&mut self, id: ClassId) -> &mut Class {
        &mut self.program.classes[id.0 as usize]
    }

    pub(super) fn current(&mut self) -> &mut Function {
        &mut self.program.functions[self.scopes.function().0]
    }

    /// Lowers a function. `build` gives its parameters and its body, inside its scope.
    pub fn function(
        &mut self,
        head: Function,
        build: impl FnOnce(&mut Self) -> (Vec<Formal>, Vec<Stmt>),
    ) -> FunctionId {
        let (id, class) = (FunctionId(self.program.functions.len()), head.class);
        let within = self.scopes.function();
        // The first cell of a frame holds the frame around it.
        let locals = vec![Symbol::NONE];
        self.program.functions.push(Function { within: Some(within), locals, ..head });
        self.scopes.open(id);
        let (formals, body) = build(self);
        let function = self.current();
        (function.formals, function.body) = (formals, body);
        let (mentions, fills) = (function.mentions.clone(), function.fills);
        self.scopes.close();
        if within != FunctionId::TOP {
            self.current().mentions.extend(mentions);
            self.current().fills |= fills;
        }
        if let Some(class) = class {
            self.class_mut(class).methods.push(id);
        }
        id
    }

    pub fn add_free_function(&mut self, name: Symbol, id: FunctionId) {
        self.program.free_functions.entry(name).or_default().push(id);
    }

    pub fn scoped<T>(&mut self, build: impl FnOnce(&mut Self) -> T) -> T {
        self.scopes.open(self.scopes.function());
        let built = build(self);
        self.scopes.close();
        built
    }

    /// Declares a variable of the block, or of the whole function, and gives it as a target.
    pub fn declare(&mut self, text: &str, line: Line, in_function: bool) -> Expr {
        let name = self.symbol(text);
        let locals = &mut self.program.functions[self.scopes.function().0].locals;
        self.scopes.declare(name, in_function, || {
            locals.push(name);
            Home::Cell(locals.len() as u32 - 1)
        });
        ExprKind::Name(self.scopes.mention(name), name).at(line)
    }

    pub fn name(&mut self, text: &str, line: Line) -> Expr {
        let name = self.symbol(text);
        self.current().mentions.insert(name);
        ExprKind::Name(self.scopes.mention(name), name).at(line)
    }

    pub fn member(&mut self, base: Expr, text: &str) -> Expr {
        let (name, line) = (self.symbol(text), base.line);
        self.current().mentions.insert(name);
        if let Some(owner) = base.name() {
            self.program.names.habits_mut(owner).has_members = true;
        }
        ExprKind::Member(base.into(), name).at(line)
    }

    pub fn text(&mut self, text: &str, line: Line) -> Expr {
        ExprKind::Text(self.symbol(text)).at(line)
    }

    /// A string with values in it, as a sum. Formats are ignored, since it can only serve as a key.
    pub fn interpolated(
        &mut self,
        node: Syntax,
        lower: fn(&mut Self, Option<Syntax>) -> Expr,
    ) -> Expr {
        // Each part nests the sum once more.
        const MOST_PARTS: usize = 64;
        let parts = node.children();
        if parts.len() > MOST_PARTS {
            return self.unsupported(node);
        }
        let mut sum = self.text("", node.line());
        for part in parts {
            let next = if is_among(part.kind(), "interpolation template_substitution") {
                let value =
                    part.children().into_iter().find(|own| own.kind() != "interpolation_brace");
                let (callee, value) = (self.name("String", part.line()), lower(self, value));
                self.call(callee, vec![value.argument()], false)
            } else {
                self.text(part.text(), part.line())
            };
            sum = self.binary(sum, "+", next);
        }
        sum
    }

    pub fn whole(&self, value: i64, line: Line) -> Expr {
        ExprKind::Number(Num::whole(value, self.family)).at(line)
    }

    pub fn number(&mut self, node: Syntax) -> Expr {
        // C's grammar takes a sign as part of the literal.
        let number = Num::literal(node.text().trim_start_matches(['-', '+']), self.family);
        match number {
            Some(number) if node.text().starts_with('-') => {
                self.unary("-", ExprKind::Number(number).at(node.line()))
            }
            Some(number) => ExprKind::Number(number).at(node.line()),
            None => self.unsupported(node),
        }
    }

    pub fn unsupported(&mut self, node: Syntax) -> Expr {
        let start = node.text().lines().next().unwrap_or_default();
        ExprKind::Unsupported(self.symbol(start)).at(node.line())
    }

    /// Stands in for a child that the grammar promises.
    pub fn missing(&self) -> Expr {
        ExprKind::Unsupported(Symbol::NONE).at(Line::NONE)
    }

    pub fn unary(&mut self, mark: &str, operand: Expr) -> Expr {
        let line = operand.line;
        if let ("-", &ExprKind::Number(number)) = (mark, &operand.kind)
            && let Ok(negated) = number.negated(self.family)
        {
            return ExprKind::Number(negated).at(line);
        }
        let operand = Box::new(operand);
        match mark {
            "-" => ExprKind::Unary(Unary::Negate, operand),
            "+" => ExprKind::Unary(Unary::Plus, operand),
            "!" | "not" => ExprKind::Unary(Unary::Not, operand),
            "~" => ExprKind::Unary(Unary::Complement, operand),
            "typeof" => ExprKind::Unary(Unary::TypeOf, operand),
            "*" => ExprKind::Deref(operand),
            "&" => ExprKind::Address(operand),
            "void" => ExprKind::Sequence(vec![*operand, ExprKind::Undefined.at(line)]),
            _ => ExprKind::Unsupported(self.symbol(mark)),
        }
        .at(line)
    }

    pub fn binary(&mut self, a: Expr, mark: &str, b: Expr) -> Expr {
        let line = a.line;
        if mark == "not in" {
            let within = self.binary(a, "in", b);
            return self.unary("not", within);
        }
        // Qt appends with `<<`.
        let is_built = matches!(
            b.kind,
            ExprKind::Cast(..) | ExprKind::Construct { .. } | ExprKind::Call { .. }
        );
        self.current().fills |= mark == "<<" && is_built;
        let (a, b) = (Box::new(a), Box::new(b));
        match (mark, Operator::spelled(mark)) {
            (_, Some(operator)) => ExprKind::Binary(operator, a, b),
            ("&&" | "and", _) => ExprKind::Logical(Logic::And, a, b),
            ("||" | "or", _) => ExprKind::Logical(Logic::Or, a, b),
            ("??", _) => ExprKind::Logical(Logic::Coalesce, a, b),
            ("in", _) => ExprKind::In(a, b),
            _ => ExprKind::Unsupported(self.symbol(mark)),
        }
        .at(line)
    }

    /// `mark` is `=`, or an operator and `=`.
    pub fn assign(&mut self, target: Expr, mark: &str, value: Expr) -> Expr {
        let line = target.line;
        let operator = mark.strip_suffix('=').unwrap_or(mark);
        if operator.is_empty() {
            self.note_value(&target, &value);
            return ExprKind::Assign(target.into(), value.into()).at(line);
        }
        match Operator::spelled(operator) {
            Some(operator) => self.update(target, operator, value, false),
            None => {
                let value = self.binary(target.clone(), operator, value);
                self.assign(target, "=", value)
            }
        }
    }

    /// `++` or `--`, before or after.
    pub fn step(&mut self, target: Expr, node: Syntax) -> Expr {
        let operator = if node.has("++") { Operator::Add } else { Operator::Subtract };
        let gives_old = node.tokens().last().is_some_and(|last| is_among(last.text(), "++ --"));
        let one = self.whole(1, target.line);
        self.update(target, operator, one, gives_old)
    }

    fn update(&mut self, target: Expr, operator: Operator, by: Expr, gives_old: bool) -> Expr {
        self.note_store(&target);
        if matches!(by.kind, ExprKind::List(_)) {
            self.note_fill(&target);
        }
        if let Some(name) = target.name().filter(|_| operator == Operator::Add) {
            self.program.names.habits_mut(name).is_stepped = true;
        }
        let line = target.line;
        ExprKind::Update { target: target.into(), operator, by: by.into(), gives_old }.at(line)
    }

    pub fn call(&mut self, callee: Expr, arguments: Vec<Argument>, is_new: bool) -> Expr {
        self.note_call(&callee, &arguments);
        let line = callee.line;
        ExprKind::Call { callee: callee.into(), arguments, is_new }.at(line)
    }

    pub fn list(&mut self, items: Vec<Expr>, line: Line) -> Expr {
        self.current().fills |= items.len() >= MANY_ITEMS;
        ExprKind::List(items).at(line)
    }

    pub fn braces(&mut self, items: Vec<Argument>, line: Line) -> Expr {
        self.current().fills |= items.len() >= MANY_ITEMS;
        ExprKind::Braces(items).at(line)
    }

    pub fn comprehension(&mut self, loops: Stmt, line: Line) -> Expr {
        self.current().fills = true;
        ExprKind::Comprehension(loops.into()).at(line)
    }

    /// Lets the user change `value`, if it is a literal.
    pub fn tunable(&self, name: Option<Symbol>, value: Expr, tuning: Tuning) -> Expr {
        match (name, &value.kind) {
            (Some(name), &ExprKind::Number(number)) => {
                ExprKind::Tunable(name, number, tuning).at(value.line)
            }
            _ => value,
        }
    }

    /// As [`Self::tunable`], for a variable with a type. In `float r = 1`, the slider is for reals.
    fn tunable_as(
        &self,
        name: Option<Symbol>,
        of: TypeId,
        mut value: Expr,
        tuning: Tuning,
    ) -> Expr {
        if let (ExprKind::Number(number), Some(numeric)) = (&mut value.kind, of.numeric()) {
            *number = number.to(numeric);
        }
        self.tunable(name, value, tuning)
    }

    pub fn declaration(&mut self, target: Expr, of: TypeId, value: Option<Expr>) -> Stmt {
        let value = value.map(|value| {
            self.note_value(&target, &value);
            self.tunable_as(target.name(), of, value, Tuning::IfConstant)
        });
        let line = target.line;
        StmtKind::Declare { target, of, value, is_static: false }.at(line)
    }

    pub fn formal(&mut self, target: Expr, of: TypeId, default: Option<Expr>) -> Formal {
        let default =
            default.map(|value| self.tunable_as(target.name(), of, value, Tuning::Offered));
        Formal { target, of, annotated: None, default }
    }

    pub fn add_field(&mut self, class: ClassId, field: Field, tuning: Tuning) {
        let value =
            field.value.map(|value| self.tunable_as(Some(field.name), field.of, value, tuning));
        self.program.names.habits_mut(field.name).stores += u32::from(value.is_some());
        self.class_mut(class).fields.push(Field { value, ..field });
    }

    /// Declares a static member, which is a global.
    pub fn add_static(&mut self, class: ClassId, field: Field) -> Stmt {
        self.class_mut(class).statics.push(field.name);
        let target = ExprKind::Name(self.scopes.mention(field.name), field.name).at(field.line);
        self.declaration(target, field.of, field.value)
    }

    /// Declares an enum's members, each a name and perhaps a value.
    pub fn enumeration(&mut self, name: &str, members: Vec<(Syntax, Option<Expr>)>) -> Stmt {
        let int = if self.family.is_typed() { TypeId::of(Numeric::I32) } else { TypeId::ANY };
        self.aliases.insert(name.into(), int);
        let name = self.symbol(name);
        let class = self.class(name);
        let mut next = self.whole(0, Line::NONE);
        let mut declarations = Vec::new();
        for (member, value) in members {
            let (name, line) = (self.symbol(member.text()), member.line());
            // In a sequence, so that it does not become a slider.
            let value = Some(ExprKind::Sequence(vec![value.unwrap_or(next)]).at(line));
            declarations.push(self.add_static(class, Field { name, of: int, value, line }));
            let (previous, one) = (self.name(member.text(), line), self.whole(1, line));
            next = self.binary(previous, "+", one);
        }
        StmtKind::Block(declarations).at(Line::NONE)
    }

    pub fn repeat(
        &mut self,
        node: Syntax,
        condition: Option<Expr>,
        update: Option<Expr>,
        body: Stmt,
    ) -> Stmt {
        if let Some(condition) = &condition {
            self.note_bound(condition);
        }
        let tests_first = node.kind() != "do_statement";
        StmtKind::Loop { condition, update, body: body.into(), tests_first }.at(node.line())
    }
}
