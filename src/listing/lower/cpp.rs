//! The declarations and statements of C and C++.

use super::builder::{Builder, nothing};
use super::scopes::Home;
use super::syntax::{Parsed, Syntax, WRAPPER};
use crate::listing::Line;
use crate::listing::names::{Symbol, Words, is_among, key_of};
use crate::listing::number::{Num, Numeric};
use crate::listing::tree::*;

/// A declarator without its stars and brackets, which have gone into the type.
struct Declared<'t> {
    name: Option<Syntax<'t>>,
    of: TypeId,
    /// The parameter list, if it declares a function.
    parameters: Option<Syntax<'t>>,
}

/// The last name of `a::b::c`, and the scope just before it.
pub fn unqualified(mut node: Syntax<'_>) -> (Option<Syntax<'_>>, Syntax<'_>) {
    let mut scope = None;
    while node.kind() == "qualified_identifier" {
        let Some(&inner) = node.fields("name").last() else { break };
        (scope, node) = (node.field("scope"), inner);
    }
    (scope, node)
}

/// What a template defines, if it is only over a vertex type. That can stay undeclared, where a
/// number's type would decide its arithmetic.
fn vertex_template(node: Syntax<'_>) -> Option<Syntax<'_>> {
    let is_vertex = |parameter: &Syntax| {
        parameter.last().is_some_and(|name| Words::of(name.text()).has("v vert vertex* vtx"))
    };
    node.last().filter(|_| node.inside("parameters").iter().all(is_vertex))
}

impl Builder {
    pub fn cpp_file(&mut self, root: Syntax, constants: &[(String, Num, Line)]) -> Vec<Stmt> {
        let mut body = Vec::new();
        for (name, number, line) in constants {
            let (target, value) = (self.name(name, *line), ExprKind::Number(*number).at(*line));
            body.push(self.declaration(target, TypeId::ANY, Some(value)));
        }
        let wrapper =
            root.first().filter(|first| first.field_text("declarator").starts_with(WRAPPER));
        let items = wrapper.map_or_else(|| root.children(), |wrapper| wrapper.inside("body"));
        body.extend(items.into_iter().map(|item| self.cpp_statement(Some(item))));
        body
    }

    pub fn cpp_statement(&mut self, node: Option<Syntax>) -> Stmt {
        let Some(node) = node else { return nothing() };
        let kind = match node.kind() {
            "compound_statement" => self.scoped(|own| own.cpp_statements(node.children())),
            "namespace_definition" => self.cpp_statements(node.inside("body")),
            "declaration_list" | "init_statement" => self.cpp_statements(node.children()),
            "linkage_specification" | "try_statement" => {
                return self.cpp_statement(node.field("body"));
            }
            "else_clause" | "labeled_statement" | "attributed_statement" => {
                return self.cpp_statement(node.last());
            }
            "expression_statement" => {
                return node.first().map_or_else(nothing, |e| self.cpp(Some(e)).statement());
            }
            "declaration" => self.cpp_declaration(node),
            "function_definition" => return self.cpp_function(node, None),
            "struct_specifier" | "class_specifier" | "union_specifier" | "enum_specifier" => {
                return self.cpp_definition(Some(node), "").1;
            }
            "type_definition" | "alias_declaration" => return self.cpp_alias(node),
            "if_statement" => self.scoped(|own| {
                let clause = node.field("condition");
                let first = own.cpp_statement(clause.and_then(|c| c.field("initializer")));
                let condition = own.cpp(clause);
                let then = own.cpp_statement(node.field("consequence")).into();
                let otherwise =
                    node.field("alternative").map(|e| own.cpp_statement(Some(e)).into());
                StmtKind::Block(vec![
                    first,
                    StmtKind::If(condition, then, otherwise).at(node.line()),
                ])
            }),
            "for_statement" | "while_statement" | "do_statement" => {
                self.scoped(|own| own.cpp_loop(node))
            }
            "for_range_loop" => self.scoped(|own| {
                let (items, base) =
                    (own.cpp(node.field("right")), own.cpp_type(node.field("type")));
                let Declared { name, of, .. } = own.cpp_declarator(node.field("declarator"), base);
                let target = own.cpp_target(name);
                StmtKind::Each {
                    target,
                    of,
                    items,
                    body: own.cpp_statement(node.field("body")).into(),
                }
            }),
            "switch_statement" => self.scoped(|own| own.cpp_switch(node)),
            "return_statement" => StmtKind::Return(node.first().map(|value| self.cpp(Some(value)))),
            "break_statement" => StmtKind::Break,
            "continue_statement" => StmtKind::Continue,
            "throw_statement" => StmtKind::Throw,
            "template_declaration" => return self.cpp_statement(vertex_template(node)),
            // Another template's calls are unknown, like those of any function outside the text.
            "using_declaration"
            | "namespace_alias_definition"
            | "static_assert_declaration"
            | "template_instantiation" => return nothing(),
            _ => return self.unsupported(node).statement(),
        };
        kind.at(node.line())
    }

    fn cpp_statements(&mut self, nodes: Vec<Syntax>) -> StmtKind {
        StmtKind::Block(nodes.into_iter().map(|node| self.cpp_statement(Some(node))).collect())
    }

    fn cpp_loop(&mut self, node: Syntax) -> StmtKind {
        let first = match node.field("initializer") {
            Some(first) if first.kind() != "declaration" => self.cpp(Some(first)).statement(),
            first => self.cpp_statement(first),
        };
        let condition = node.field("condition").map(|condition| self.cpp(Some(condition)));
        let update = node.field("update").map(|update| self.cpp(Some(update)));
        let body = self.cpp_statement(node.field("body"));
        StmtKind::Block(vec![first, self.repeat(node, condition, update, body)])
    }

    fn cpp_switch(&mut self, node: Syntax) -> StmtKind {
        let value = self.cpp(node.field("condition"));
        let (mut labels, mut body) = (Vec::new(), Vec::new());
        for case in node.inside("body") {
            if case.kind() != "case_statement" {
                body.push(self.cpp_statement(Some(case)));
                continue;
            }
            let label = case.field("value").map(|label| self.cpp(Some(label)));
            let statements = case.children().into_iter().skip(usize::from(label.is_some()));
            labels.push((label, body.len()));
            body.extend(statements.map(|statement| self.cpp_statement(Some(statement))));
        }
        StmtKind::Switch { value, labels, body }
    }

    fn cpp_target(&mut self, name: Option<Syntax>) -> Expr {
        match name {
            Some(names) if names.kind() == "structured_binding_declarator" => {
                let targets = names.children().into_iter().map(|name| self.cpp_target(Some(name)));
                ExprKind::List(targets.collect()).at(names.line())
            }
            Some(name) => self.declare(unqualified(name).1.text(), name.line(), false),
            None => self.declare("", Line::NONE, false),
        }
    }

    fn cpp_declaration(&mut self, node: Syntax) -> StmtKind {
        let (base, definition) = self.cpp_definition(node.field("type"), "");
        let is_static = node.has("static") && self.scopes.function() != FunctionId::TOP;
        let mut statements = vec![definition];
        for declarator in node.fields("declarator") {
            let Declared { name, of, parameters } = self.cpp_declarator(Some(declarator), base);
            let value = match (declarator.field("value"), parameters) {
                (Some(value), _) => Some(self.cpp_initialiser(value)),
                (None, Some(list)) => match self.cpp_misread_arguments(node, list) {
                    Some(arguments) => Some(arguments),
                    None => continue,
                },
                (None, None) => None,
            };
            if let Some(name) = name.filter(|_| is_static) {
                let (local, global) =
                    (self.symbol(name.text()), self.program.names.fresh(name.text()));
                self.scopes.declare(local, false, || Home::Global(global));
            }
            let target = self.cpp_target(name);
            let mut statement = self.declaration(target, of, value);
            if let StmtKind::Declare { is_static: own, .. } = &mut statement.kind {
                *own = is_static;
            }
            statements.push(statement);
        }
        StmtKind::Block(statements)
    }

    fn cpp_initialiser(&mut self, value: Syntax) -> Expr {
        if value.kind() != "argument_list" {
            return self.cpp(Some(value));
        }
        let arguments = self.cpp_arguments(Some(value));
        ExprKind::Construct { of: TypeId::ANY, arguments, initialisers: Vec::new() }
            .at(value.line())
    }

    /// The parser takes `vec3 p(x, r * y, z);` for a function's declaration. It is a variable's if
    /// the brackets can be a call's.
    fn cpp_misread_arguments(&mut self, declaration: Syntax, list: Syntax) -> Option<Expr> {
        let is_type = |parameter: &Syntax| {
            let name = parameter.field_text("type");
            self.cpp_is_type(name)
                && parameter.field("declarator").is_none_or(|d| d.first().is_none())
        };
        let parameters = list.children();
        if parameters.is_empty() || parameters.iter().any(is_type) || declaration.has("void") {
            return None;
        }
        let text = format!("int a = 0 + f{};", list.text());
        let parsed = Parsed::new(text, self.program.language, list.row()).ok()?;
        let call = parsed.root().first()?.field("declarator")?.field("value")?.field("right")?;
        Some(self.cpp_initialiser(call.field("arguments")?))
    }

    pub fn cpp_is_type(&self, text: &str) -> bool {
        let symbol = self.program.names.find(text);
        let is_builtin = Numeric::named(&key_of(text)).is_some();
        let is_class = symbol.is_some_and(|name| self.program.class_named(name).is_some());
        let is_variable = symbol.is_some_and(|name| self.scopes.is_local(name));
        !is_variable && (is_builtin || is_class || self.aliases.contains_key(text))
    }

    fn cpp_alias(&mut self, node: Syntax) -> Stmt {
        let (base, definition) =
            self.cpp_definition(node.field("type"), node.field_text("declarator"));
        if let Some(name) = node.field("name") {
            self.aliases.insert(name.text().into(), base);
        }
        for declarator in node.fields("declarator") {
            if let Declared { name: Some(name), of, .. } =
                self.cpp_declarator(Some(declarator), base)
            {
                self.aliases.insert(name.text().into(), of);
            }
        }
        definition
    }

    fn cpp_declarator<'t>(&mut self, mut node: Option<Syntax<'t>>, mut of: TypeId) -> Declared<'t> {
        let mut parameters = None;
        while let Some(outer) = node {
            node = outer.field("declarator");
            match outer.kind().trim_start_matches("abstract_") {
                "init_declarator" => {}
                "pointer_declarator" | "pointer_type_declarator" => {
                    of = self.new_type(Type::Pointer(of))
                }
                "reference_declarator" => {
                    (of, node) = (self.new_type(Type::Reference(of)), outer.last())
                }
                "parenthesized_declarator" | "attributed_declarator" => node = outer.first(),
                "function_declarator" => parameters = outer.field("parameters"),
                "array_declarator" => {
                    let length = outer.field("size").map(|size| self.cpp(Some(size)));
                    of = self.new_type(Type::Array(of, length));
                }
                _ => return Declared { name: Some(outer), of, parameters },
            }
        }
        Declared { name: None, of, parameters }
    }

    /// A type, and the statements that its definition needs if it has one. `alias` names a struct
    /// that has no name of its own.
    fn cpp_definition(&mut self, node: Option<Syntax>, alias: &str) -> (TypeId, Stmt) {
        let Some(node) = node.filter(|node| node.field("body").is_some()) else {
            return (self.cpp_type(node), nothing());
        };
        let unnamed =
            if alias.is_empty() { format!("struct {}", node.row()) } else { alias.into() };
        let name = node.field("name").map_or(&*unnamed, |name| unqualified(name).1.text());
        if node.kind() == "enum_specifier" {
            let members = node.inside("body").into_iter().filter_map(|member| {
                Some((member.field("name")?, member.field("value").map(|v| self.cpp(Some(v)))))
            });
            let members = members.collect();
            return (TypeId::of(Numeric::I32), self.enumeration(name, members));
        }
        let symbol = self.symbol(name);
        let (class, of) = (self.class(symbol), self.new_type(Type::Named(symbol)));
        let members = node.inside("body");
        // Its members overlap, which a struct that grows on use at least does not get wrong.
        if node.kind() == "union_specifier"
            || members
                .iter()
                .any(|m| m.field("type").is_some_and(|t| t.kind() == "union_specifier"))
        {
            self.program.class_names.remove(&symbol);
            return (of, nothing());
        }
        let base = node.child("base_class_clause").and_then(Syntax::last);
        self.class_mut(class).base =
            self.symbol(base.map_or("", |base| unqualified(base).1.text()));
        self.class_mut(class).is_declared = name != WRAPPER;
        let statics = members.into_iter().map(|member| self.cpp_member(member, class)).collect();
        (of, StmtKind::Block(statics).at(node.line()))
    }

    fn cpp_member(&mut self, node: Syntax, class: ClassId) -> Stmt {
        match node.kind() {
            "function_definition" => return self.cpp_function(node, Some(class)),
            "type_definition" | "alias_declaration" => return self.cpp_alias(node),
            "template_declaration" => {
                return vertex_template(node)
                    .map_or_else(nothing, |own| self.cpp_member(own, class));
            }
            "friend_declaration" if node.child("function_definition").is_some() => {
                return self.cpp_statement(node.first());
            }
            "field_declaration" => {}
            _ => return nothing(),
        }
        let (base, definition) = self.cpp_definition(node.field("type"), "");
        let mut statements = vec![definition];
        let (declarators, values) = (node.fields("declarator"), node.fields("default_value"));
        for (nth, declarator) in declarators.iter().enumerate() {
            let declared = self.cpp_declarator(Some(*declarator), base);
            let Declared { name: Some(name), of, parameters: None } = declared else { continue };
            let is_own = |value: &&Syntax| {
                declarator.precedes(**value)
                    && declarators.get(nth + 1).is_none_or(|next| value.precedes(*next))
            };
            let value = values.iter().find(is_own).map(|value| self.cpp(Some(*value)));
            let field = Field { name: self.symbol(name.text()), of, value, line: name.line() };
            if node.has("static") {
                statements.push(self.add_static(class, field));
            } else {
                self.add_field(class, field, Tuning::Offered);
            }
        }
        StmtKind::Block(statements).at(node.line())
    }

    fn cpp_function(&mut self, node: Syntax, class: Option<ClassId>) -> Stmt {
        let base = self.cpp_type(node.field("type"));
        let declared = self.cpp_declarator(node.field("declarator"), base);
        let (Some(name), Some(body)) = (declared.name, node.field("body")) else {
            return nothing();
        };
        let (scope, name) = unqualified(name);
        let owner = scope.map(|scope| self.symbol(scope.text()));
        let class = owner.map(|owner| self.class(owner)).or(class);
        let mut name = self.symbol(&name.text().replace(' ', ""));
        if node.field("type").is_none()
            && !self.program.names.text(name).starts_with('~')
            && class.is_some()
        {
            name = Symbol::CONSTRUCTOR;
        }
        let head = Function {
            name,
            line: node.line(),
            class,
            returns: Some(declared.of),
            ..Function::default()
        };
        let id = self.function(head, |own| {
            let formals = own.cpp_formals(declared.parameters);
            let initialisers = node.child("field_initializer_list").map(Syntax::children);
            let mut statements = Vec::from_iter(
                initialisers
                    .into_iter()
                    .flatten()
                    .map(|first| own.cpp_field_initialiser(first, class)),
            );
            statements.push(own.cpp_statement(Some(body)));
            (formals, statements)
        });
        if class.is_none() {
            self.add_free_function(name, id);
        }
        nothing()
    }

    fn cpp_field_initialiser(&mut self, node: Syntax, class: Option<ClassId>) -> Stmt {
        let (Some(name), Some(value)) = (node.first(), node.last()) else { return nothing() };
        let (text, line) = (unqualified(name).1.text(), node.line());
        let symbol = self.symbol(text);
        let class = class.map(|class| self.program.class(class));
        let delegate = match class {
            Some(class) if class.name == symbol => ExprKind::This,
            Some(class) if class.base == symbol => ExprKind::Super,
            _ => {
                let (field, value) =
                    (self.member(ExprKind::This.at(line), text), self.cpp_initialiser(value));
                return self.assign(field, "=", value).statement();
            }
        };
        let callee = ExprKind::Member(delegate.at(line).into(), Symbol::CONSTRUCTOR).at(line);
        let arguments = self.cpp_arguments(Some(value));
        self.call(callee, arguments, false).statement()
    }

    pub fn cpp_formals(&mut self, list: Option<Syntax>) -> Vec<Formal> {
        let mut formals = Vec::new();
        for node in list.map(Syntax::children).unwrap_or_default() {
            if node.text().trim() == "void" {
                continue;
            }
            let base = self.cpp_type(node.field("type"));
            let Declared { name, mut of, .. } = self.cpp_declarator(node.field("declarator"), base);
            // Only `std::array` is passed as a copy.
            if let Type::Array(element, _) = *self.program.type_of(of)
                && node.text().contains('[')
            {
                of = self.new_type(Type::Pointer(element));
            }
            let default = node.field("default_value").map(|value| self.cpp(Some(value)));
            let target = self.cpp_target(name);
            formals.push(self.formal(target, of, default));
        }
        formals
    }

    pub fn cpp_type(&mut self, node: Option<Syntax>) -> TypeId {
        let Some(node) = node.map(|node| unqualified(node).1) else { return TypeId::ANY };
        match node.kind() {
            "type_descriptor" => {
                let base = self.cpp_type(node.field("type"));
                self.cpp_declarator(node.field("declarator"), base).of
            }
            "sized_type_specifier" => {
                let words = Vec::from_iter(node.text().split_whitespace());
                let sizes = [
                    ("double", [Numeric::F64; 2]),
                    ("char", [Numeric::I8, Numeric::U8]),
                    ("short", [Numeric::I16, Numeric::U16]),
                    ("long", [Numeric::I64, Numeric::U64]),
                ];
                let size = sizes.into_iter().find(|(word, _)| words.contains(word));
                let pair = size.map_or([Numeric::I32, Numeric::U32], |(_, pair)| pair);
                TypeId::of(pair[usize::from(words.contains(&"unsigned"))])
            }
            "template_type" | "template_function" => self.cpp_template_type(node),
            "struct_specifier" | "class_specifier" => self.cpp_type(node.field("name")),
            "enum_specifier" => TypeId::of(Numeric::I32),
            "placeholder_type_specifier" | "decltype" | "auto" => TypeId::ANY,
            _ => match node.text() {
                "void" | "VOID" | "GLvoid" | "iterator" | "const_iterator" | "key_type"
                | "value_type" => TypeId::ANY,
                "LPVOID" => self.new_type(Type::Pointer(TypeId::ANY)),
                // As on Windows, where they come from.
                "LONG" | "BOOL" | "HRESULT" => TypeId::of(Numeric::I32),
                "ULONG" => TypeId::of(Numeric::U32),
                text if is_among(text, "LPWORD LPDWORD LPBYTE PWORD PDWORD PBYTE") => {
                    let element = self.named_type(text.trim_start_matches(['L', 'P']));
                    self.new_type(Type::Pointer(element))
                }
                text => self.named_type(text),
            },
        }
    }

    fn cpp_template_type(&mut self, node: Syntax) -> TypeId {
        let (name, arguments) = (node.field_text("name"), node.inside("arguments"));
        let first = self.cpp_type(arguments.first().copied());
        let of = match name.to_lowercase().as_str() {
            "vector" | "deque" | "list" | "qvector" | "qlist" | "tarray" | "arraylist"
            | "initializer_list" => Type::List(first),
            "array" if arguments.len() == 1 => Type::List(first),
            "array" => Type::Array(first, Some(self.cpp(arguments.get(1).copied()))),
            "map" | "unordered_map" | "tmap" | "qmap" => {
                Type::Map(self.cpp_type(arguments.get(1).copied()))
            }
            "set" | "unordered_set" => Type::Set,
            "unique_ptr" | "shared_ptr" => match self.program.type_of(first) {
                &Type::Array(element, _) => Type::Pointer(element),
                _ => Type::Pointer(first),
            },
            "pair" | "tuple" | "function" | "span" => return TypeId::ANY,
            _ => return self.named_type(name),
        };
        self.new_type(of)
    }
}
