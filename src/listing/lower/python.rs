//! Python.

use super::builder::{Builder, nothing};
use super::scopes::Home;
use super::syntax::Syntax;
use crate::listing::names::{Symbol, is_among};
use crate::listing::number::{Num, Numeric};
use crate::listing::tree::*;

impl Builder {
    pub fn python_file(&mut self, root: Syntax) -> Vec<Stmt> {
        vec![self.python_statement(Some(root))]
    }

    fn python_block(&mut self, nodes: Vec<Syntax>) -> StmtKind {
        StmtKind::Block(nodes.into_iter().map(|own| self.python_statement(Some(own))).collect())
    }

    fn python_statement(&mut self, node: Option<Syntax>) -> Stmt {
        let Some(node) = node else { return nothing() };
        let kind = match node.kind() {
            "module" | "block" => self.python_block(node.children()),
            "try_statement" => self.python_block(node.unthrown_blocks()),
            "with_statement" | "else_clause" => return self.python_statement(node.field("body")),
            "decorated_definition" => return self.python_statement(node.field("definition")),
            "expression_statement" => {
                let parts =
                    node.children().into_iter().map(|part| self.python(Some(part)).statement());
                StmtKind::Block(parts.collect())
            }
            "function_definition" | "class_definition" => {
                let target = self.python_target(node.field("name"));
                let name = target.name().unwrap_or_default();
                if node.kind() == "class_definition" {
                    return self.python_class(node, target);
                }
                let head = Function { name, line: node.line(), ..Function::default() };
                let function = ExprKind::Function(self.python_function(node, head)).at(node.line());
                return self.declaration(target, TypeId::ANY, Some(function));
            }
            "import_statement" | "import_from_statement" => self.python_import(node),
            "global_statement" | "nonlocal_statement" => {
                for name in node.children() {
                    let name = self.symbol(name.text());
                    let home = if node.kind() == "global_statement" {
                        Home::Global(name)
                    } else {
                        Home::Outer
                    };
                    self.scopes.declare(name, true, || home);
                }
                return nothing();
            }
            "if_statement" => {
                // Each branch nests the next.
                const MOST_BRANCHES: usize = 100;
                let branches = [vec![node], node.fields("alternative")].concat();
                if branches.len() > MOST_BRANCHES {
                    return self.unsupported(node).statement();
                }
                return self.python_branches(&branches).unwrap_or_else(nothing);
            }
            "for_statement" | "while_statement" if node.field("alternative").is_some() => {
                return self.unsupported(node).statement();
            }
            "for_statement" => {
                let (items, target) =
                    (self.python(node.field("right")), self.python_target(node.field("left")));
                StmtKind::Each {
                    target,
                    of: TypeId::ANY,
                    items,
                    body: self.python_statement(node.field("body")).into(),
                }
            }
            "while_statement" => {
                let (condition, body) = (
                    self.python(node.field("condition")),
                    self.python_statement(node.field("body")),
                );
                return self.repeat(node, Some(condition), None, body);
            }
            "return_statement" => {
                StmtKind::Return(node.first().map(|value| self.python(Some(value))))
            }
            "break_statement" => StmtKind::Break,
            "continue_statement" => StmtKind::Continue,
            "raise_statement" => StmtKind::Throw,
            "delete_statement" if !node.text().contains('[') => return nothing(),
            kind if is_among(kind, "pass_* assert_* print_* future_* type_alias_*") => {
                return nothing();
            }
            _ => return self.unsupported(node).statement(),
        };
        kind.at(node.line())
    }

    fn python_branches(&mut self, branches: &[Syntax]) -> Option<Stmt> {
        let (&branch, rest) = branches.split_first()?;
        let Some(condition) = branch.field("condition") else {
            return Some(self.python_statement(Some(branch)));
        };
        let (condition, then) =
            (self.python(Some(condition)), self.python_statement(branch.field("consequence")));
        Some(
            StmtKind::If(condition, then.into(), self.python_branches(rest).map(Box::new))
                .at(branch.line()),
        )
    }

    /// Only a new name needs anything done: the built-ins go by the names that they have.
    fn python_import(&mut self, node: Syntax) -> StmtKind {
        let mut statements = Vec::new();
        let module = node.field_text("module_name");
        for item in node.fields("name") {
            let name = item.field("name").unwrap_or(item).text().rsplit('.').next().unwrap_or("");
            let alias = item.field("alias");
            let value = if is_among(module, "math numpy") {
                let module = self.name(module, item.line());
                self.member(module, name)
            } else if alias.is_some() {
                self.name(name, item.line())
            } else {
                continue;
            };
            let target = self.declare(alias.map_or(name, Syntax::text), item.line(), true);
            statements.push(self.declaration(target, TypeId::ANY, Some(value)));
        }
        StmtKind::Block(statements)
    }

    fn python_class(&mut self, node: Syntax, target: Expr) -> Stmt {
        let base =
            node.inside("superclasses").first().and_then(|base| base.text().rsplit('.').next());
        let (class, base) =
            (self.class(target.name().unwrap_or_default()), self.symbol(base.unwrap_or("")));
        (self.class_mut(class).base, self.class_mut(class).is_declared) = (base, true);
        let value = ExprKind::Class(class).at(node.line());
        let mut statements = vec![self.declaration(target, TypeId::ANY, Some(value))];
        for member in node.inside("body") {
            let (inner, line) = (member.field("definition").unwrap_or(member), member.line());
            if inner.kind() == "function_definition" {
                let name = match inner.field_text("name") {
                    "__init__" => Symbol::CONSTRUCTOR,
                    name => self.symbol(name),
                };
                let role = match member.first().map_or("", Syntax::text) {
                    "@staticmethod" => Role::Plain,
                    "@property" => Role::Getter,
                    _ => Role::TakesSelf,
                };
                self.python_function(
                    inner,
                    Function { name, line, role, class: Some(class), ..Function::default() },
                );
            } else if let Some(assignment) = inner.child("assignment") {
                let name = self.symbol(assignment.field_text("left"));
                let value = assignment.field("right").map(|value| self.python(Some(value)));
                let field = Field { name, of: TypeId::ANY, value, line };
                // With an annotation it is a field of a data class.
                if assignment.field("type").is_some() {
                    self.add_field(class, field, Tuning::Offered);
                } else {
                    statements.push(self.add_static(class, field));
                }
            }
        }
        StmtKind::Block(statements).at(node.line())
    }

    fn python_function(&mut self, node: Syntax, head: Function) -> FunctionId {
        self.function(head, |own| {
            let mut formals = Vec::new();
            for parameter in node
                .inside("parameters")
                .into_iter()
                .filter(|own| !own.kind().ends_with("separator"))
            {
                let typed = parameter.first().filter(|_| parameter.kind() == "typed_parameter");
                let name = parameter.field("name").or(typed).unwrap_or(parameter);
                let mut default = parameter.field("value").map(|value| own.python(Some(value)));
                let target = if name.kind() == "dictionary_splat_pattern" {
                    default = Some(ExprKind::Table(Vec::new()).at(name.line()));
                    own.python_target(name.first())
                } else {
                    own.python_target(Some(name))
                };
                let annotated = Numeric::named(parameter.field_text("type"));
                formals.push(Formal { annotated, ..own.formal(target, TypeId::ANY, default) });
            }
            let body = match node.kind() {
                "lambda" => StmtKind::Return(Some(own.python(node.field("body")))).at(node.line()),
                _ => own.python_statement(node.field("body")),
            };
            (formals, vec![body])
        })
    }

    /// A name that is assigned is the function's own.
    fn python_target(&mut self, node: Option<Syntax>) -> Expr {
        self.python_pattern(node, true)
    }

    fn python_pattern(&mut self, node: Option<Syntax>, in_function: bool) -> Expr {
        let Some(node) = node else { return self.missing() };
        match node.kind() {
            "identifier" => self.declare(node.text(), node.line(), in_function),
            "tuple_pattern" if !node.has(",") => self.python_pattern(node.first(), in_function),
            "pattern_list" | "tuple_pattern" | "list_pattern" => {
                let targets = node
                    .children()
                    .into_iter()
                    .map(|own| self.python_pattern(Some(own), in_function));
                ExprKind::List(targets.collect()).at(node.line())
            }
            "list_splat_pattern" => {
                ExprKind::Spread(self.python_pattern(node.first(), in_function).into())
                    .at(node.line())
            }
            _ => self.python(Some(node)),
        }
    }

    fn python(&mut self, node: Option<Syntax>) -> Expr {
        let Some(node) = node else { return self.missing() };
        let line = node.line();
        let kind = match node.kind() {
            "integer" | "float" => return self.number(node),
            "identifier" if node.text() == "__name__" => return self.text("__main__", line),
            "identifier" => return self.name(node.text(), line),
            "true" | "false" => ExprKind::Number(Num::truth(node.kind() == "true")),
            "none" | "ellipsis" => ExprKind::Null,
            "string" if node.child("interpolation").is_some() => {
                return self.interpolated(node, Self::python);
            }
            "string" | "concatenated_string" => {
                return self.text(node.child("string_content").map_or("", Syntax::text), line);
            }
            "parenthesized_expression" | "await" => return self.python(node.first()),
            "attribute" => {
                let is_super = node.field_text("object").starts_with("super(");
                let base = if is_super {
                    ExprKind::Super.at(line)
                } else {
                    self.python(node.field("object"))
                };
                return match node.field_text("attribute") {
                    "__init__" => self.member(base, "constructor"),
                    name => self.member(base, name),
                };
            }
            "subscript" => return self.python_subscript(node),
            "unary_operator" | "not_operator" => {
                let operand = self.python(node.field("argument"));
                return self.unary(node.field("operator").map_or("not", Syntax::text), operand);
            }
            "binary_operator" | "boolean_operator" => {
                let (a, b) = (self.python(node.field("left")), self.python(node.field("right")));
                return self.binary(a, node.field_text("operator"), b);
            }
            "comparison_operator" => return self.python_comparison(node),
            "conditional_expression" => {
                let parts = node.children();
                ExprKind::Conditional(Box::new(
                    [1, 0, 2].map(|nth| self.python(parts.get(nth).copied())),
                ))
            }
            "assignment" | "augmented_assignment" | "named_expression" => {
                let Some(value) = node.field("right").or(node.field("value")) else {
                    return ExprKind::Null.at(line);
                };
                let (mut value, target) = (
                    self.python(Some(value)),
                    self.python_target(node.field("left").or(node.field("name"))),
                );
                if node.kind() == "assignment" && matches!(target.kind, ExprKind::Name(..)) {
                    value = self.tunable(target.name(), value, Tuning::IfConstant);
                }
                return self.assign(
                    target,
                    node.field("operator").map_or("=", Syntax::text),
                    value,
                );
            }
            "list" | "tuple" | "expression_list" => {
                let items =
                    node.children().into_iter().map(|item| self.python(Some(item))).collect();
                return self.list(items, line);
            }
            "dictionary" => {
                let entry = |entry: Syntax| {
                    (
                        self.python(entry.field("key").or(Some(entry))),
                        self.python(entry.field("value")),
                    )
                };
                ExprKind::Table(node.children().into_iter().map(entry).collect())
            }
            "list_splat" | "dictionary_splat" => ExprKind::Spread(self.python(node.first()).into()),
            "list_comprehension" | "generator_expression" => {
                const MOST_CLAUSES: usize = 16;
                let clauses = node.children().split_off(1);
                if clauses.len() > MOST_CLAUSES {
                    return self.unsupported(node);
                }
                let loops = self.scoped(|own| own.python_clauses(&clauses, node.field("body")));
                return self.comprehension(loops, line);
            }
            "call" => return self.python_call(node),
            "lambda" => ExprKind::Function(
                self.python_function(node, Function { line, ..Function::default() }),
            ),
            _ => return self.unsupported(node),
        };
        kind.at(line)
    }

    /// `a < b < c` is `a < b and b < c`.
    fn python_comparison(&mut self, node: Syntax) -> Expr {
        let (operands, marks) = (node.children(), node.fields("operators"));
        let mut compare = |nth: usize| {
            let [a, b] = [nth, nth + 1].map(|nth| self.python(operands.get(nth).copied()));
            self.binary(a, marks[nth].kind(), b)
        };
        match marks.len() {
            1 => compare(0),
            2 if !operands.get(1).is_some_and(|middle| middle.text().contains('<')) => {
                let (first, second) = (compare(0), compare(1));
                self.binary(first, "and", second)
            }
            _ => self.unsupported(node),
        }
    }

    fn python_subscript(&mut self, node: Syntax) -> Expr {
        let (mut base, line) = (self.python(node.field("value")), node.line());
        let mut indices = node.fields("subscript");
        if let [rows, column] = indices[..]
            && rows.text() == ":"
            && column.kind() != "slice"
        {
            return ExprKind::Column(base.into(), self.python(Some(column)).into()).at(line);
        }
        let slice = indices.pop_if(|last| last.kind() == "slice");
        if indices.iter().any(|index| index.kind() == "slice") {
            return self.unsupported(node);
        }
        let mut indices = Vec::from_iter(indices.into_iter().map(|index| self.python(Some(index))));
        if indices.len() > 1 {
            indices = vec![ExprKind::List(indices).at(line)];
        }
        if let Some(index) = indices.pop() {
            base = ExprKind::Index(base.into(), index.into()).at(line);
        }
        let Some(slice) = slice else { return base };
        let (mut bounds, mut nth) = ([None, None, None], 0);
        for token in slice.tokens() {
            match token.text() {
                ":" => nth += 1,
                _ => bounds[nth.min(2)] = Some(self.python(Some(token))),
            }
        }
        ExprKind::Slice(base.into(), bounds.into()).at(line)
    }

    fn python_clauses(&mut self, clauses: &[Syntax], item: Option<Syntax>) -> Stmt {
        let Some((&clause, rest)) = clauses.split_first() else {
            let item = self.python(item);
            let line = item.line;
            return StmtKind::Collect(item).at(line);
        };
        if clause.kind() == "if_clause" {
            return StmtKind::If(
                self.python(clause.first()),
                self.python_clauses(rest, item).into(),
                None,
            )
            .at(clause.line());
        }
        let items = self.python(clause.field("right"));
        self.scoped(|own| {
            let target = own.python_pattern(clause.field("left"), false);
            StmtKind::Each {
                target,
                of: TypeId::ANY,
                items,
                body: own.python_clauses(rest, item).into(),
            }
            .at(clause.line())
        })
    }

    fn python_call(&mut self, node: Syntax) -> Expr {
        let callee = self.python(node.field("function"));
        let generator =
            node.field("arguments").filter(|list| list.kind() == "generator_expression");
        let nodes = generator.map_or_else(|| node.inside("arguments"), |generator| vec![generator]);
        let argument = |node: Syntax| match node.kind() {
            "keyword_argument" => Argument {
                name: self.symbol(node.field_text("name")),
                value: self.python(node.field("value")),
            },
            _ => self.python(Some(node)).argument(),
        };
        let arguments = nodes.into_iter().map(argument).collect();
        self.call(callee, arguments, false)
    }
}
