//! JavaScript and TypeScript, whose types are ignored as its own compiler ignores them.

use super::builder::{Builder, nothing};
use super::syntax::{Syntax, WRAPPER};
use crate::listing::names::{Symbol, is_among};
use crate::listing::number::{Num, Numeric};
use crate::listing::tree::*;

/// Where the names of a pattern are declared.
#[derive(Clone, Copy, PartialEq)]
enum Declaring {
    Nowhere,
    InBlock,
    InFunction,
}

impl Declaring {
    fn by(keyword: &str) -> Self {
        match keyword {
            "var" => Self::InFunction,
            "let" | "const" => Self::InBlock,
            _ => Self::Nowhere,
        }
    }
}

impl Builder {
    pub fn script_file(&mut self, root: Syntax) -> Vec<Stmt> {
        self.script_block(root.children())
    }

    fn script_block(&mut self, mut nodes: Vec<Syntax>) -> Vec<Stmt> {
        // Functions are hoisted.
        nodes.sort_by_key(|node| {
            node.field("declaration").unwrap_or(*node).kind() != "function_declaration"
        });
        nodes.into_iter().map(|node| self.script_statement(Some(node))).collect()
    }

    fn script_statement(&mut self, node: Option<Syntax>) -> Stmt {
        let Some(node) = node else { return nothing() };
        let kind = match node.kind() {
            "statement_block" => {
                StmtKind::Block(self.scoped(|own| own.script_block(node.children())))
            }
            "internal_module" | "module" => StmtKind::Block(self.script_block(node.inside("body"))),
            "try_statement" => StmtKind::Block(self.script_block(node.unthrown_blocks())),
            "labeled_statement" => return self.script_statement(node.field("body")),
            "else_clause" => return self.script_statement(node.first()),
            "export_statement" => match node.field("value") {
                Some(value) => return self.script_named(Some(value), Symbol::NONE).statement(),
                None => return self.script_statement(node.field("declaration")),
            },
            "expression_statement" => match node.first() {
                Some(module) if module.kind() == "internal_module" => {
                    return self.script_statement(Some(module));
                }
                value => return self.script(value).statement(),
            },
            "lexical_declaration" | "variable_declaration" => self.script_variables(node),
            "function_declaration"
            | "class_declaration"
            | "abstract_class_declaration"
            | "generator_function_declaration" => {
                let target = self.declare(node.field_text("name"), node.line(), true);
                let value = self.script(Some(node));
                return self.declaration(target, TypeId::ANY, Some(value));
            }
            "enum_declaration" => {
                let members = node.inside("body").into_iter().map(|member| {
                    (
                        member.field("name").unwrap_or(member),
                        member.field("value").map(|v| self.script(Some(v))),
                    )
                });
                let members = members.collect();
                return self.enumeration(node.field_text("name"), members);
            }
            "if_statement" => StmtKind::If(
                self.script(node.field("condition")),
                self.script_statement(node.field("consequence")).into(),
                node.field("alternative").map(|other| self.script_statement(Some(other)).into()),
            ),
            "for_statement" | "while_statement" | "do_statement" => {
                self.scoped(|own| own.script_loop(node))
            }
            "for_in_statement" => self.scoped(|own| own.script_each(node)),
            "switch_statement" => self.scoped(|own| {
                let value = own.script(node.field("value"));
                let (mut labels, mut body) = (Vec::new(), Vec::new());
                for case in node.inside("body") {
                    labels.push((
                        case.field("value").map(|label| own.script(Some(label))),
                        body.len(),
                    ));
                    body.extend(own.script_block(case.fields("body")));
                }
                StmtKind::Switch { value, labels, body }
            }),
            "return_statement" => {
                StmtKind::Return(node.first().map(|value| self.script(Some(value))))
            }
            "break_statement" if node.field("label").is_none() => StmtKind::Break,
            "continue_statement" if node.field("label").is_none() => StmtKind::Continue,
            "throw_statement" => StmtKind::Throw,
            kind if is_among(
                kind,
                "empty_statement import_* interface_* type_alias_* ambient_* *_signature \
                 debugger_* hash_bang_line",
            ) =>
            {
                return nothing();
            }
            _ => return self.unsupported(node).statement(),
        };
        kind.at(node.line())
    }

    fn script_variables(&mut self, node: Syntax) -> StmtKind {
        let declaring = Declaring::by(node.tokens().first().map_or("", |keyword| keyword.text()));
        let mut statements = Vec::new();
        for declarator in node.children() {
            let target = self.script_pattern(declarator.field("name"), declaring);
            let name = target.name().unwrap_or_default();
            let value = declarator.field("value").map(|value| self.script_named(Some(value), name));
            // `var i;` leaves it as it is.
            if value.is_some() || declaring == Declaring::InBlock {
                statements.push(self.declaration(target, TypeId::ANY, value));
            }
        }
        StmtKind::Block(statements)
    }

    fn script_loop(&mut self, node: Syntax) -> StmtKind {
        let first = match node.field("initializer") {
            Some(first) if !is_among(first.kind(), "*_declaration *_statement") => {
                self.script(Some(first)).statement()
            }
            first => self.script_statement(first),
        };
        let condition = node.field("condition").filter(|condition| condition.text() != ";");
        let condition = condition.map(|condition| self.script(Some(condition)));
        let update = node.field("increment").map(|update| self.script(Some(update)));
        let body = self.script_statement(node.field("body"));
        StmtKind::Block(vec![first, self.repeat(node, condition, update, body)])
    }

    fn script_each(&mut self, node: Syntax) -> StmtKind {
        let mut items = self.script(node.field("right"));
        if node.field_text("operator") == "in" {
            let object = self.name("Object", node.line());
            let keys = self.member(object, "keys");
            items = self.call(keys, vec![items.argument()], false);
        }
        let target =
            self.script_pattern(node.field("left"), Declaring::by(node.field_text("kind")));
        StmtKind::Each {
            target,
            of: TypeId::ANY,
            items,
            body: self.script_statement(node.field("body")).into(),
        }
    }

    fn script_pattern(&mut self, node: Option<Syntax>, declaring: Declaring) -> Expr {
        let Some(node) = node else { return self.missing() };
        let line = node.line();
        let kind = match node.kind() {
            "identifier" | "shorthand_property_identifier_pattern" => {
                return match declaring {
                    Declaring::Nowhere => self.name(node.text(), line),
                    _ => self.declare(node.text(), line, declaring == Declaring::InFunction),
                };
            }
            "array_pattern" => {
                let (mut targets, mut is_hole) = (Vec::new(), true);
                for token in
                    node.tokens().into_iter().filter(|token| !is_among(token.text(), "[ ]"))
                {
                    if token.text() != "," {
                        targets.push(self.script_pattern(Some(token), declaring));
                    } else if is_hole {
                        targets.push(self.declare("", line, false));
                    }
                    is_hole = token.text() == ",";
                }
                ExprKind::List(targets)
            }
            "object_pattern" => {
                let entry = |entry: Syntax| {
                    let key = entry.field("key").or(entry.field("left")).unwrap_or(entry);
                    (
                        self.text(key.text(), line),
                        self.script_pattern(entry.field("value").or(Some(entry)), declaring),
                    )
                };
                ExprKind::Table(node.children().into_iter().map(entry).collect())
            }
            "assignment_pattern" | "object_assignment_pattern" => {
                let (target, default) = (
                    self.script_pattern(node.field("left"), declaring),
                    self.script(node.field("right")),
                );
                let default = self.tunable(target.name(), default, Tuning::Offered);
                ExprKind::Default(target.into(), default.into())
            }
            "rest_pattern" => ExprKind::Spread(self.script_pattern(node.first(), declaring).into()),
            _ => return self.script(Some(node)),
        };
        kind.at(line)
    }

    fn script_function(
        &mut self,
        node: Syntax,
        name: Symbol,
        class: Option<ClassId>,
    ) -> FunctionId {
        let mut role = if node.kind() == "arrow_function" { Role::Lambda } else { Role::Plain };
        if node.tokens().iter().any(|token| token.kind() == "get") {
            role = Role::Getter;
        }
        self.function(
            Function { name, line: node.line(), role, class, ..Function::default() },
            |own| {
                let (mut formals, mut body) = (Vec::new(), Vec::new());
                for parameter in
                    node.inside("parameters").into_iter().chain(node.field("parameter"))
                {
                    let pattern = parameter.field("pattern").unwrap_or(parameter);
                    let target = own.script_pattern(Some(pattern), Declaring::InBlock);
                    let default = parameter.field("value").map(|value| own.script(Some(value)));
                    // `constructor(private rows: number)` stores it too.
                    if parameter.child("accessibility_modifier").is_some()
                        || parameter.has("readonly")
                    {
                        let field = own.member(ExprKind::This.at(target.line), pattern.text());
                        body.push(own.assign(field, "=", target.clone()).statement());
                    }
                    let annotated =
                        parameter.field_text("type").ends_with("boolean").then_some(Numeric::Bool);
                    formals.push(Formal { annotated, ..own.formal(target, TypeId::ANY, default) });
                }
                match node.field("body") {
                    Some(block) if block.kind() == "statement_block" => {
                        body.extend(own.script_block(block.children()))
                    }
                    value => {
                        let value = own.script(value);
                        let line = value.line;
                        body.push(StmtKind::Return(Some(value)).at(line));
                    }
                }
                (formals, body)
            },
        )
    }

    fn script_class(&mut self, node: Syntax, name: Symbol) -> ExprKind {
        let base =
            node.child("class_heritage").and_then(|heritage| heritage.first()?.field("value"));
        let base = self.symbol(base.and_then(|base| base.text().rsplit('.').next()).unwrap_or(""));
        let class = self.class(name);
        self.class_mut(class).base = base;
        self.class_mut(class).is_declared = node.field_text("name") != WRAPPER;
        let mut steps = Vec::new();
        for member in node.inside("body") {
            let (name, line) = (self.symbol(member.field_text("name")), member.line());
            if member.kind() == "method_definition"
                && !member.tokens().iter().any(|token| token.kind() == "set")
            {
                self.script_function(member, name, Some(class));
            } else if let Some(value) = member.field("value") {
                let value = self.script_named(Some(value), name);
                if member.has("static") {
                    self.class_mut(class).statics.push(name);
                    let target =
                        self.member(ExprKind::Class(class).at(line), member.field_text("name"));
                    steps.push(self.assign(target, "=", value));
                } else {
                    let field = Field { name, of: TypeId::ANY, value: Some(value), line };
                    self.add_field(class, field, Tuning::IfConstant);
                }
            }
        }
        steps.push(ExprKind::Class(class).at(node.line()));
        ExprKind::Sequence(steps)
    }

    /// A function or a class without a name takes that of its variable.
    fn script_named(&mut self, node: Option<Syntax>, name: Symbol) -> Expr {
        let Some(node) = node else { return self.missing() };
        let own = node.field("name").map_or(name, |own| self.symbol(own.text()));
        match node.kind() {
            "function_declaration"
            | "function_expression"
            | "arrow_function"
            | "method_definition" => {
                ExprKind::Function(self.script_function(node, own, None)).at(node.line())
            }
            "class" | "class_declaration" | "abstract_class_declaration" => {
                self.script_class(node, own).at(node.line())
            }
            _ => self.script_value(node),
        }
    }

    fn script(&mut self, node: Option<Syntax>) -> Expr {
        self.script_named(node, Symbol::NONE)
    }

    fn script_value(&mut self, node: Syntax) -> Expr {
        let line = node.line();
        let kind = match node.kind() {
            "number" => return self.number(node),
            "identifier" | "shorthand_property_identifier" => return self.name(node.text(), line),
            "true" | "false" => ExprKind::Number(Num::truth(node.kind() == "true")),
            "null" => ExprKind::Null,
            "undefined" => ExprKind::Undefined,
            "this" => ExprKind::This,
            "super" => ExprKind::Member(ExprKind::Super.at(line).into(), Symbol::CONSTRUCTOR),
            "string" | "property_identifier" => {
                return self.text(node.text().trim_matches(['"', '\'']), line);
            }
            "template_string" => return self.interpolated(node, Self::script),
            "parenthesized_expression"
            | "as_expression"
            | "satisfies_expression"
            | "non_null_expression"
            | "await_expression"
            | "expression_statement"
            | "computed_property_name" => return self.script(node.first()),
            "type_assertion" => return self.script(node.last()),
            "member_expression" => {
                let is_super = node.field_text("object") == "super";
                let base = if is_super {
                    ExprKind::Super.at(line)
                } else {
                    self.script(node.field("object"))
                };
                return self.member(base, node.field_text("property"));
            }
            "subscript_expression" => ExprKind::Index(
                self.script(node.field("object")).into(),
                self.script(node.field("index")).into(),
            ),
            "unary_expression" => {
                let operand = self.script(node.field("argument"));
                return self.unary(node.field_text("operator"), operand);
            }
            "update_expression" => {
                let target = self.script(node.field("argument"));
                return self.step(target, node);
            }
            "binary_expression" => {
                let (a, b) = (self.script(node.field("left")), self.script(node.field("right")));
                return self.binary(a, node.field_text("operator"), b);
            }
            "assignment_expression" | "augmented_assignment_expression" => {
                return self.script_assignment(node);
            }
            "ternary_expression" => ExprKind::Conditional(Box::new(
                ["condition", "consequence", "alternative"]
                    .map(|part| self.script(node.field(part))),
            )),
            "sequence_expression" => ExprKind::Sequence(self.script_all(node.children())),
            "array" => {
                let items = self.script_all(node.children());
                return self.list(items, line);
            }
            "object" => ExprKind::Table(
                node.children().into_iter().map(|entry| self.script_entry(entry)).collect(),
            ),
            "spread_element" => ExprKind::Spread(self.script(node.first()).into()),
            "call_expression" | "new_expression" => {
                let callee = self.script(node.field("function").or(node.field("constructor")));
                let arguments =
                    self.script_all(node.inside("arguments")).into_iter().map(Expr::argument);
                return self.call(callee, arguments.collect(), node.kind() == "new_expression");
            }
            _ => return self.unsupported(node),
        };
        kind.at(line)
    }

    fn script_all(&mut self, nodes: Vec<Syntax>) -> Vec<Expr> {
        nodes.into_iter().map(|node| self.script(Some(node))).collect()
    }

    fn script_entry(&mut self, entry: Syntax) -> (Expr, Expr) {
        let key = match entry.field("key").or(entry.field("name")) {
            Some(key) => self.script(Some(key)),
            None if entry.kind() == "spread_element" => {
                return (self.script(Some(entry)), ExprKind::Null.at(entry.line()));
            }
            None => self.text(entry.text(), entry.line()),
        };
        let name = if let ExprKind::Text(name) = key.kind { name } else { Symbol::NONE };
        (key, self.script_named(entry.field("value").or(Some(entry)), name))
    }

    fn script_assignment(&mut self, node: Syntax) -> Expr {
        let (left, right) = (node.field_text("left"), node.field("right"));
        // `Shape.prototype.build = function` and `Shape.prototype = { … }` declare methods.
        if let Some((owner, method)) = left.split_once(".prototype")
            && right.is_some()
        {
            let owner = self.symbol(owner.rsplit('.').next().unwrap_or(owner));
            let class = self.class(owner);
            let entries = right.filter(|object| object.kind() == "object").map(Syntax::children);
            for entry in entries.unwrap_or_else(|| vec![node]) {
                let key = entry.field("key").or(entry.field("name"));
                let name = self.symbol(key.map_or(method.trim_start_matches('.'), Syntax::text));
                let function = entry.field("value").or(entry.field("right")).unwrap_or(entry);
                if is_among(function.kind(), "function_expression method_definition") {
                    self.script_function(function, name, Some(class));
                }
            }
            return ExprKind::Class(class).at(node.line());
        }
        let target = self.script_pattern(node.field("left"), Declaring::Nowhere);
        let value = self.script_named(right, target.name().unwrap_or_default());
        self.assign(target, node.field("operator").map_or("=", Syntax::text), value)
    }
}
