//! The declarations and statements of C#.

use super::builder::{Builder, nothing};
use super::syntax::{Syntax, WRAPPER};
use crate::listing::names::{Symbol, is_among};
use crate::listing::tree::*;

impl Builder {
    pub fn csharp_file(&mut self, root: Syntax) -> Vec<Stmt> {
        // Types come first, since C# needs no declaration before a use.
        let mut items = root.children();
        items.sort_by_key(|item| item.kind() == "global_statement");
        items.into_iter().map(|item| self.csharp_statement(Some(item))).collect()
    }

    pub fn csharp_statement(&mut self, node: Option<Syntax>) -> Stmt {
        let Some(node) = node else { return nothing() };
        let kind = match node.kind() {
            "block" => self.scoped(|own| own.csharp_block(node.children())),
            "namespace_declaration" => self.csharp_block(node.inside("body")),
            "try_statement" => self.csharp_block(node.unthrown_blocks()),
            "global_statement"
            | "checked_statement"
            | "unsafe_statement"
            | "lock_statement"
            | "labeled_statement"
            | "local_declaration_statement" => {
                return self.csharp_statement(node.last());
            }
            "using_statement" | "fixed_statement" => StmtKind::Block(vec![
                self.csharp_statement(node.child("variable_declaration")),
                self.csharp_statement(node.last()),
            ]),
            "class_declaration" | "struct_declaration" | "record_declaration" => {
                self.csharp_class(node)
            }
            "enum_declaration" => {
                let members = node.inside("body").into_iter().filter_map(|member| {
                    Some((
                        member.field("name")?,
                        member.field("value").map(|v| self.csharp(Some(v))),
                    ))
                });
                let members = members.collect();
                return self.enumeration(node.field_text("name"), members);
            }
            "local_function_statement" | "method_declaration" => {
                return self.csharp_local_function(node);
            }
            "variable_declaration" => self.csharp_variables(node),
            "expression_statement" => return self.csharp(node.first()).statement(),
            "if_statement" => StmtKind::If(
                self.csharp(node.field("condition")),
                self.csharp_statement(node.field("consequence")).into(),
                node.field("alternative").map(|other| self.csharp_statement(Some(other)).into()),
            ),
            "for_statement" | "while_statement" | "do_statement" => {
                self.scoped(|own| own.csharp_loop(node))
            }
            "foreach_statement" => self.scoped(|own| {
                let (items, of) =
                    (own.csharp(node.field("right")), own.csharp_type(node.field("type")));
                let target = own.csharp_target(node.field("left"));
                StmtKind::Each {
                    target,
                    of,
                    items,
                    body: own.csharp_statement(node.field("body")).into(),
                }
            }),
            "switch_statement" => self.scoped(|own| own.csharp_switch(node)),
            "return_statement" => {
                StmtKind::Return(node.first().map(|value| self.csharp(Some(value))))
            }
            "arrow_expression_clause" => StmtKind::Return(Some(self.csharp(node.first()))),
            "break_statement" => StmtKind::Break,
            "continue_statement" => StmtKind::Continue,
            "throw_statement" => StmtKind::Throw,
            // A coroutine's wait for the next frame changes no buffer.
            "yield_statement"
                if node.text().contains("null") || node.text().to_lowercase().contains("wait") =>
            {
                return nothing();
            }
            kind if is_among(
                kind,
                "empty_statement *_directive file_scoped_* interface_* delegate_* \
                 global_attribute preproc_*",
            ) =>
            {
                return nothing();
            }
            _ => return self.unsupported(node).statement(),
        };
        kind.at(node.line())
    }

    fn csharp_block(&mut self, nodes: Vec<Syntax>) -> StmtKind {
        // A local function can be called before its line, and sees the variables before its line.
        for function in nodes.iter().filter(|node| node.kind() == "local_function_statement") {
            self.declare(function.field_text("name"), function.line(), false);
        }
        let lowered =
            nodes.into_iter().map(|node| (node.kind(), self.csharp_statement(Some(node))));
        let mut lowered = Vec::from_iter(lowered);
        lowered.sort_by_key(|(kind, _)| *kind != "local_function_statement");
        StmtKind::Block(lowered.into_iter().map(|(_, statement)| statement).collect())
    }

    fn csharp_local_function(&mut self, node: Syntax) -> Stmt {
        let name = self.symbol(node.field_text("name"));
        if !self.scopes.is_local(name) {
            let id = self.csharp_function(node, name, Role::Plain, None);
            self.add_free_function(name, id);
            return nothing();
        }
        let function = ExprKind::Function(self.csharp_function(node, name, Role::Lambda, None));
        let target = self.declare(node.field_text("name"), node.line(), false);
        self.declaration(target, TypeId::ANY, Some(function.at(node.line())))
    }

    fn csharp_loop(&mut self, node: Syntax) -> StmtKind {
        let parts = |field: &str| node.fields(field).into_iter().filter(|part| part.text() != ",");
        let mut statements = Vec::from_iter(parts("initializer").map(|first| match first.kind() {
            "variable_declaration" => self.csharp_statement(Some(first)),
            _ => self.csharp(Some(first)).statement(),
        }));
        let condition = node.field("condition").map(|condition| self.csharp(Some(condition)));
        let updates = parts("update").map(|update| self.csharp(Some(update))).collect();
        let body = self.csharp_statement(node.field("body"));
        statements.push(self.repeat(
            node,
            condition,
            Some(ExprKind::Sequence(updates).at(node.line())),
            body,
        ));
        StmtKind::Block(statements)
    }

    fn csharp_switch(&mut self, node: Syntax) -> StmtKind {
        let value = self.csharp(node.field("value"));
        let (mut labels, mut body) = (Vec::new(), Vec::new());
        for section in node.inside("body") {
            if section.has("default") {
                labels.push((None, body.len()));
            }
            for part in section.children() {
                if is_among(part.kind(), "*_statement block") {
                    body.push(self.csharp_statement(Some(part)));
                } else {
                    labels.push((Some(self.csharp(Some(part))), body.len()));
                }
            }
        }
        StmtKind::Switch { value, labels, body }
    }

    pub fn csharp_target(&mut self, node: Option<Syntax>) -> Expr {
        match node {
            Some(names) if names.text().starts_with('(') => {
                let targets =
                    names.children().into_iter().map(|name| self.csharp_target(Some(name)));
                ExprKind::List(targets.collect()).at(names.line())
            }
            Some(name) => self.declare(name.text(), name.line(), false),
            None => self.missing(),
        }
    }

    fn csharp_variables(&mut self, node: Syntax) -> StmtKind {
        let of = self.csharp_type(node.field("type"));
        let declarators =
            node.children().into_iter().filter(|own| own.kind() == "variable_declarator");
        let declare = |declarator: Syntax| {
            let value = declarator.after("=").map(|value| self.csharp(Some(value)));
            let target = self.csharp_target(declarator.first());
            self.declaration(target, of, value)
        };
        StmtKind::Block(declarators.map(declare).collect())
    }

    fn csharp_class(&mut self, node: Syntax) -> StmtKind {
        let name = self.symbol(node.field_text("name"));
        let base = node.child("base_list").and_then(Syntax::first).map_or("", Syntax::text);
        let (class, base) = (self.class(name), self.symbol(base));
        let own = self.class_mut(class);
        own.base = base;
        own.is_declared = node.field_text("name") != WRAPPER && !node.has("partial");
        own.by_value = node.has("struct");
        let mut members = node.inside("body");
        // A constant may be used above its line.
        members.sort_by_key(|member| (member.kind() != "enum_declaration", !member.has("const")));
        StmtKind::Block(
            members.into_iter().map(|member| self.csharp_member(member, class)).collect(),
        )
    }

    fn csharp_member(&mut self, node: Syntax, class: ClassId) -> Stmt {
        let name = self.symbol(node.field_text("name"));
        match node.kind() {
            "method_declaration" => _ = self.csharp_function(node, name, Role::Plain, Some(class)),
            "constructor_declaration" => {
                self.csharp_function(node, Symbol::CONSTRUCTOR, Role::Plain, Some(class));
            }
            "operator_declaration" => {
                let name = self.symbol(&format!("operator{}", node.field_text("operator")));
                let id = self.csharp_function(node, name, Role::Plain, None);
                self.add_free_function(name, id);
            }
            "property_declaration" => {
                let accessors = node.inside("accessors");
                let getter = accessors.iter().find(|accessor| accessor.has("get"));
                let arrow = node.child("arrow_expression_clause");
                let Some(body) = getter.and_then(|getter| getter.field("body")).or(arrow) else {
                    return self.csharp_field(node, node, node, class);
                };
                let returns = Some(self.csharp_type(node.field("type")));
                let head = Function {
                    name,
                    line: node.line(),
                    role: Role::Getter,
                    class: Some(class),
                    returns,
                    ..Function::default()
                };
                self.function(head, |own| (Vec::new(), vec![own.csharp_statement(Some(body))]));
            }
            "field_declaration" => {
                let Some(variables) = node.child("variable_declaration") else { return nothing() };
                let declarators = variables
                    .children()
                    .into_iter()
                    .filter(|own| own.kind() == "variable_declarator");
                let statics = declarators.map(|own| self.csharp_field(node, variables, own, class));
                return StmtKind::Block(statics.collect()).at(node.line());
            }
            "class_declaration" | "struct_declaration" | "enum_declaration" => {
                return self.csharp_statement(Some(node));
            }
            _ => {}
        }
        nothing()
    }

    /// `member` has the modifiers, `typed` the type, and `declarator` the name and the value.
    fn csharp_field(
        &mut self,
        member: Syntax,
        typed: Syntax,
        declarator: Syntax,
        class: ClassId,
    ) -> Stmt {
        let field = Field {
            name: self.symbol(declarator.field_text("name")),
            of: self.csharp_type(typed.field("type")),
            value: declarator.after("=").map(|value| self.csharp(Some(value))),
            line: declarator.line(),
        };
        if member.has("static") || member.has("const") {
            return self.add_static(class, field);
        }
        let is_offered = member.has("public") || member.child("attribute_list").is_some();
        self.add_field(class, field, if is_offered { Tuning::Offered } else { Tuning::IfConstant });
        nothing()
    }

    pub fn csharp_function(
        &mut self,
        node: Syntax,
        name: Symbol,
        role: Role,
        class: Option<ClassId>,
    ) -> FunctionId {
        let line = node.field("name").unwrap_or(node).line();
        let returns = Some(self.csharp_type(node.field("returns").or(node.field("type"))));
        self.function(Function { name, line, role, class, returns, ..Function::default() }, |own| {
            let formals = own.csharp_formals(node.field("parameters"));
            let mut body = Vec::new();
            if let Some(first) = node.child("constructor_initializer") {
                let delegate = if first.has("this") { ExprKind::This } else { ExprKind::Super };
                let callee =
                    ExprKind::Member(delegate.at(line).into(), Symbol::CONSTRUCTOR).at(line);
                let arguments = own.csharp_arguments(first.first());
                body.push(own.call(callee, arguments, false).statement());
            }
            body.push(match node.field("body") {
                Some(value) if !is_among(value.kind(), "block arrow_expression_clause") => {
                    StmtKind::Return(Some(own.csharp(Some(value)))).at(value.line())
                }
                Some(block) => own.csharp_statement(Some(block)),
                None => own.unsupported(node).statement(),
            });
            (formals, body)
        })
    }

    fn csharp_formals(&mut self, list: Option<Syntax>) -> Vec<Formal> {
        let Some(list) = list else { return Vec::new() };
        if list.kind() == "implicit_parameter" {
            let target = self.csharp_target(Some(list));
            return vec![self.formal(target, TypeId::ANY, None)];
        }
        let mut formals = Vec::new();
        for node in list.children().into_iter().filter(|node| node.kind() == "parameter") {
            let mut of = self.csharp_type(node.field("type"));
            if node.has("ref") || node.has("out") {
                of = self.new_type(Type::Reference(of));
            }
            let default = node.after("=").map(|value| self.csharp(Some(value)));
            let target = self.csharp_target(node.field("name"));
            formals.push(self.formal(target, of, default));
        }
        // The name of a `params` array stands in the list itself.
        if let Some(rest) = list.field("name") {
            let target = ExprKind::Spread(self.csharp_target(Some(rest)).into()).at(rest.line());
            let of = self.csharp_type(list.field("type"));
            formals.push(self.formal(target, of, None));
        }
        formals
    }

    pub fn csharp_type(&mut self, node: Option<Syntax>) -> TypeId {
        let Some(node) = node else { return TypeId::ANY };
        let of = match node.kind() {
            "implicit_type" | "tuple_type" => return TypeId::ANY,
            "qualified_name" | "alias_qualified_name" => {
                return self.csharp_type(node.field("name"));
            }
            "nullable_type" | "scoped_type" => return self.csharp_type(node.field("type")),
            "ref_type" => Type::Reference(self.csharp_type(node.field("type"))),
            "pointer_type" => Type::Pointer(self.csharp_type(node.field("type"))),
            "array_type" => {
                // The first brackets of `int[n][]` are the outer array's.
                let nested = std::iter::successors(Some(node), |own| {
                    own.field("type").filter(|t| t.kind() == "array_type")
                });
                let arrays = Vec::from_iter(nested);
                let mut of = self.csharp_type(arrays.last().and_then(|own| own.field("type")));
                for rank in arrays.iter().filter_map(|array| array.field("rank")) {
                    let lengths = rank.children();
                    let commas = rank.tokens().iter().filter(|token| token.text() == ",").count();
                    for dimension in (0..=commas).rev() {
                        let length =
                            lengths.get(dimension).map(|length| self.csharp(Some(*length)));
                        of = self.new_type(Type::Array(of, length));
                    }
                }
                return of;
            }
            "generic_name" => {
                let last = self.csharp_type(node.last().and_then(Syntax::last));
                match node.first().map_or("", Syntax::text) {
                    "List" | "IList" | "NativeList" | "Array" => Type::List(last),
                    "NativeArray" => Type::Array(last, None),
                    "Dictionary" | "IDictionary" => Type::Map(last),
                    "HashSet" => Type::Set,
                    "IEnumerable" | "ICollection" | "IReadOnlyList" | "Span" | "ReadOnlySpan"
                    | "Func" | "Action" => {
                        return TypeId::ANY;
                    }
                    name => return self.named_type(name),
                }
            }
            _ if is_among(node.text(), "void object dynamic string var") => return TypeId::ANY,
            _ if is_among(
                node.text(),
                "Point3DCollection Vector3DCollection Int32Collection PointCollection",
            ) =>
            {
                Type::List(TypeId::ANY)
            }
            _ => return self.named_type(node.text()),
        };
        self.new_type(of)
    }
}
