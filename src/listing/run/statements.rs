//! Running statements.

use std::rc::Rc;

use super::value::{Cause, Cell, Doubt, Kind, Object, Place, Value};
use super::{Halt, Machine, Run};
use crate::listing::language::Family;
use crate::listing::names::Symbol;
use crate::listing::number::Numeric;
use crate::listing::tree::*;
use crate::listing::{Line, Moment, Stamp};

pub enum Flow {
    Onward,
    Break,
    Continue,
    Return(Value),
}

/// Whether a branch ends by leaving its function, as a check for failure does.
fn leaves(branch: &Stmt) -> bool {
    match &branch.kind {
        StmtKind::Block(statements) => statements.last().is_some_and(leaves),
        kind => matches!(kind, StmtKind::Return(_) | StmtKind::Throw),
    }
}

fn leftmost(expr: &Expr) -> &Expr {
    if let ExprKind::Binary(_, left, _) = &expr.kind { leftmost(left) } else { expr }
}

impl Machine<'_> {
    #[inline]
    pub(super) fn begin(&mut self, line: Line) -> Run<()> {
        self.moments += 1;
        self.now = Stamp { line, moment: Moment(self.moments) };
        if self.pause_at == Some(self.now.moment) {
            return Err(Box::new(Halt::Paused(self.variables())));
        }
        self.spend(1)
    }

    pub(super) fn execute_all(&mut self, statements: &[Stmt]) -> Run<Flow> {
        for statement in statements {
            match self.execute(statement)? {
                Flow::Onward => {}
                other => return Ok(other),
            }
        }
        Ok(Flow::Onward)
    }

    pub(super) fn execute(&mut self, statement: &Stmt) -> Run<Flow> {
        if let StmtKind::Block(statements) = &statement.kind {
            return self.execute_all(statements);
        }
        self.begin(statement.line)?;
        match &statement.kind {
            StmtKind::Expr(Expr { kind: ExprKind::Call { callee, arguments, is_new }, .. }) => {
                self.call(callee, arguments, *is_new, true)?;
            }
            StmtKind::Expr(expr) => _ = self.eval(expr)?,
            StmtKind::Declare { target, of, value, is_static } => {
                self.declare(target, *of, value.as_ref(), *is_static)?
            }
            StmtKind::If(condition, then, otherwise) => {
                let condition = self.eval(condition)?;
                let branch = match self.truth(&condition) {
                    Ok(true) => Some(then),
                    Ok(false) => otherwise.as_ref(),
                    Err(doubt) => return self.branch_in_doubt(doubt, then, otherwise.as_deref()),
                };
                return branch.map_or(Ok(Flow::Onward), |branch| self.execute(branch));
            }
            StmtKind::Loop { .. } | StmtKind::Each { .. } => {
                self.loops += 1;
                let start = self.now.moment;
                let flow = self.execute_loop(statement)?;
                self.loops -= 1;
                if self.pause_at.is_some() {
                    let earlier = self.ended_loops.partition_point(|own| *own.start() < start);
                    self.ended_loops.truncate(earlier);
                    self.ended_loops.push(start..=Moment(self.moments));
                }
                return Ok(flow);
            }
            StmtKind::Switch { value, labels, body } => return self.switch(value, labels, body),
            StmtKind::Collect(item) => {
                let cell = self.operand(item)?;
                if let Some(list) = self.collecting.last() {
                    list.edit(|cells| cells.push(cell));
                }
            }
            StmtKind::Return(None) => return Ok(Flow::Return(Value::Undefined)),
            StmtKind::Return(Some(value)) => return self.eval(value).map(Flow::Return),
            StmtKind::Break => return Ok(Flow::Break),
            StmtKind::Continue => return Ok(Flow::Continue),
            StmtKind::Throw => return self.fail("the code throws an exception here"),
            StmtKind::Unsupported(what) => {
                return self.refuse(format!("{} cannot be run here", self.quoted(*what)));
            }
            StmtKind::Block(_) => {}
        }
        Ok(Flow::Onward)
    }

    fn declare(
        &mut self,
        target: &Expr,
        of: TypeId,
        value: Option<&Expr>,
        is_static: bool,
    ) -> Run<()> {
        let global = if let ExprKind::Name(id, _) = target.kind
            && let Binding::Free(name) = self.program.bindings[id.0]
        {
            Some(name)
        } else {
            None
        };
        let has_value = |name: Symbol| {
            !matches!(Place::new(&self.globals, name.index()).cell().value, Value::Void)
        };
        if (is_static || value.is_none()) && global.is_some_and(has_value) {
            return Ok(());
        }
        let cell = match (value, global) {
            (Some(value), _) if self.is_reference(of) && value.is_place() => {
                let place = self.referent(value)?;
                self.alias(place)
            }
            (Some(value), _) => {
                let value = self.eval(value)?;
                self.element(self.stamped(value), of)?
            }
            // Code outside the text would have set it.
            (None, Some(name))
                if self.names.habits(name).stores == 0
                    && (of.numeric().is_some() || of == TypeId::ANY) =>
            {
                Cell::blank(self.undefined_of(name, of)?, of)
            }
            (None, _) => {
                let is_zeroed = is_static
                    || self.family == Family::CSharp
                    || global.is_some()
                        && (of.numeric().is_some() || self.program.functions.len() > 1);
                let mut value = self.blank(of, is_zeroed)?;
                if let Value::Unknown(doubt) = &mut value {
                    doubt.name = target.name().unwrap_or_default();
                }
                Cell::blank(value, of)
            }
        };
        self.bind(target, cell)
    }

    /// An `if` whose condition is unknown.
    fn branch_in_doubt(
        &mut self,
        doubt: Doubt,
        then: &Stmt,
        otherwise: Option<&Stmt>,
    ) -> Run<Flow> {
        let mut targets = Vec::new();
        if [then].into_iter().chain(otherwise).all(|branch| self.only_sets(branch, &mut targets)) {
            for target in targets {
                self.assign_value(target, Value::Unknown(doubt))?;
            }
            return Ok(Flow::Onward);
        }
        // Outside every loop, a test of an API's answer that leaves is a check for its failure.
        if self.loops == 0 && matches!(doubt.cause, Cause::Call | Cause::Outside) {
            let rest = match (leaves(then), otherwise.is_some_and(leaves)) {
                (true, false) => Some(otherwise),
                (false, true) => Some(Some(then)),
                _ => None,
            };
            if let Some(rest) = rest {
                self.note(format!("The check on line {} is taken to pass.", self.now.line));
                return rest.map_or(Ok(Flow::Onward), |rest| self.execute(rest));
            }
        }
        self.need(doubt, "this condition")
    }

    /// Whether all that a branch does is to set these targets and to print.
    fn only_sets<'s>(&self, branch: &'s Stmt, targets: &mut Vec<&'s Expr>) -> bool {
        match &branch.kind {
            StmtKind::Block(statements) => {
                statements.iter().all(|own| self.only_sets(own, targets))
            }
            StmtKind::If(condition, then, otherwise) => {
                is_pure(condition)
                    && [then].into_iter().chain(otherwise).all(|own| self.only_sets(own, targets))
            }
            StmtKind::Expr(expr) => match &expr.kind {
                ExprKind::Assign(target, value) | ExprKind::Update { target, by: value, .. } => {
                    targets.push(target);
                    is_pure(target) && is_pure(value)
                }
                ExprKind::Call { callee, .. } => {
                    callee.name().is_some_and(|name| self.is_idle(name))
                }
                // `std::cerr << …` prints, but Qt's `indices << …` appends.
                ExprKind::Binary(..) => {
                    leftmost(expr).name().is_none_or(|name| self.names.content(name).is_none())
                }
                _ => false,
            },
            _ => false,
        }
    }

    /// Whether all that a loop's body does is to set flags of its item.
    fn only_flags(&self, item: &Expr, body: &Stmt) -> bool {
        match &body.kind {
            StmtKind::Block(statements) => statements.iter().all(|own| self.only_flags(item, own)),
            StmtKind::Expr(Expr { kind: ExprKind::Assign(target, value), .. }) => {
                let is_flag =
                    matches!(value.kind, ExprKind::Number(own) if own.numeric() == Numeric::Bool);
                let ExprKind::Member(base, _) = &target.kind else { return false };
                is_flag && base.name() == item.name()
            }
            _ => false,
        }
    }

    fn execute_loop(&mut self, statement: &Stmt) -> Run<Flow> {
        match &statement.kind {
            StmtKind::Loop { condition, update, body, tests_first } => {
                let mut is_tested = *tests_first;
                loop {
                    if let Some(condition) = condition.as_ref().filter(|_| is_tested) {
                        let holds = self.eval(condition)?;
                        match self.truth(&holds) {
                            Ok(true) => {}
                            Ok(false) => return Ok(Flow::Onward),
                            Err(doubt) => return self.loop_in_doubt(doubt, body),
                        }
                    }
                    match self.execute(body)? {
                        Flow::Onward | Flow::Continue => {}
                        Flow::Break => return Ok(Flow::Onward),
                        returned => return Ok(returned),
                    }
                    self.begin(statement.line)?;
                    if let Some(update) = update {
                        self.eval(update)?;
                    }
                    is_tested = true;
                }
            }
            StmtKind::Each { target, of, items, body } => {
                self.each(statement.line, target, *of, items, body)
            }
            _ => Ok(Flow::Onward),
        }
    }

    /// A window's main loop is run for one frame.
    fn loop_in_doubt(&mut self, doubt: Doubt, body: &Stmt) -> Run<Flow> {
        if !self.names.words(doubt.name).has("window close quit running open poll peek message") {
            return self.need(doubt, "this loop's end");
        }
        self.loops -= 1;
        self.execute(body)?;
        Err(Box::new(Halt::Shown))
    }

    fn each(
        &mut self,
        line: Line,
        target: &Expr,
        of: TypeId,
        items: &Expr,
        body: &Stmt,
    ) -> Run<Flow> {
        let items = self.eval(items)?;
        // The window's events, of which there are none, or a flag for each of an engine's faces.
        let is_idle = |open: &Rc<Object>| {
            self.names.words(open.owner).has("event*") || self.only_flags(target, body)
        };
        if items.open().is_some_and(is_idle) {
            return Ok(Flow::Onward);
        }
        let array = match items.sequence() {
            Some(array) => array.clone(),
            None => Rc::new(Object::new(Kind::List, self.items(&items)?)),
        };
        // The body may add to it.
        for nth in (0..).take_while(|&nth| nth < array.len()) {
            self.begin(line)?;
            let place = Place::new(&array, nth);
            let cell = if self.is_reference(of) && target.is_place() {
                self.alias(place)
            } else {
                let item = self.read(place.cell());
                self.element(self.stamped(item), of)?
            };
            if self.family.is_typed() {
                self.bind(target, cell)?;
            } else {
                self.assign_value(target, cell.value)?;
            }
            match self.execute(body)? {
                Flow::Onward | Flow::Continue => {}
                Flow::Break => break,
                returned => return Ok(returned),
            }
        }
        Ok(Flow::Onward)
    }

    fn switch(
        &mut self,
        value: &Expr,
        labels: &[(Option<Expr>, usize)],
        body: &[Stmt],
    ) -> Run<Flow> {
        let value = self.eval(value)?;
        let mut start = labels.iter().find(|(label, _)| label.is_none()).map(|&(_, at)| at);
        for (label, at) in labels {
            let Some(label) = label else { continue };
            let label = self.eval(label)?;
            // An undeclared label is an enum's member, for which no slider can stand.
            if let Some(open) = label.open() {
                return self.need(self.doubt(open.name.get(), Cause::Outside), "this choice");
            }
            match self.equal(&value, &label)? {
                Ok(false) => continue,
                Ok(true) => start = Some(*at),
                Err(doubt) => return self.need(doubt, "this choice"),
            }
            break;
        }
        match self.execute_all(&body[start.unwrap_or(body.len())..])? {
            Flow::Break => Ok(Flow::Onward),
            other => Ok(other),
        }
    }
}

/// Whether evaluating it surely stores nothing.
fn is_pure(expr: &Expr) -> bool {
    use ExprKind::*;
    match &expr.kind {
        Number(_) | Tunable(..) | Text(_) | Null | Undefined | Name(..) | This => true,
        Member(inner, _) | Unary(_, inner) | Cast(_, inner) | Deref(inner) => is_pure(inner),
        Binary(_, a, b) | Logical(_, a, b) | Index(a, b) => is_pure(a) && is_pure(b),
        List(items) => items.iter().all(is_pure),
        Braces(items) | Construct { arguments: items, .. } => {
            items.iter().all(|own| is_pure(&own.value))
        }
        _ => false,
    }
}
