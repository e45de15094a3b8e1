"""Two slips that Python would answer with a bare NameError, before any check could speak.

IPython shows each cell to a `CellTransformer` before running it. Only a line that was bound to fail is changed.
"""

import ast
import builtins
from collections.abc import Callable
from typing import Any


class CellTransformer(ast.NodeTransformer):
    def __init__(
        self,
        notebook: dict[str, Any],
        checkers: tuple[Callable, ...],
        options_of: Callable[[str], str],
        on_unquoted: Callable[[str, str], None],
    ) -> None:
        self.notebook, self.checkers = notebook, checkers
        self.options_of, self.on_unquoted = options_of, on_unquoted

    def visit_Module(self, cell: ast.Module) -> ast.Module:
        stored = {
            node.id
            for node in ast.walk(cell)
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
        }
        for statement in cell.body:
            match statement:
                case ast.Expr(value=ast.Call() as call) | ast.If(test=ast.Call() as call):
                    self._check_before_its_answer(call)
                case ast.Assign(targets=[ast.Name(id=question)]):
                    self._letters_without_quotes(question, statement, stored)
        return cell

    def _check_before_its_answer(self, call: ast.Call) -> None:
        """A missing answer is taken for `...`, unless the cell defines it on the way."""
        function = self.notebook.get(getattr(call.func, "id", ""))
        if any(function is checker for checker in self.checkers):
            call.args[1:] = map(self._or_blank, call.args[1:])
            for keyword in call.keywords:
                keyword.value = self._or_blank(keyword.value)

    def _or_blank(self, answer: ast.expr) -> ast.expr:
        if not self._is_undefined(answer):
            return answer
        blank = ast.parse(f"get_ipython().user_ns.get({ast.unparse(answer)!r}, ...)", mode="eval").body
        for node in ast.walk(blank):
            ast.copy_location(node, answer)
        return blank

    def _letters_without_quotes(self, question: str, statement: ast.Assign, stored: set[str]) -> None:
        parts = getattr(statement.value, "elts", [statement.value])
        names = {getattr(part, "id", "?") for part in parts}
        letters = "".join(getattr(part, "id", "?") for part in parts)
        is_a_choice = letters and set(letters.upper()) <= set(self.options_of(question).upper())
        if is_a_choice and not names & stored and any(map(self._is_undefined, parts)):
            self.on_unquoted(question, letters)
            statement.value = ast.copy_location(ast.Constant(...), statement.value)

    def _is_undefined(self, node: ast.expr) -> bool:
        return isinstance(node, ast.Name) and node.id not in self.notebook and not hasattr(builtins, node.id)
