"""The part of a script that every start of it runs before anything else."""

import _ast


def leading_imports(source: "bytes | str") -> _ast.Module:
    tree = compile(source, "<script>", "exec", _ast.PyCF_ONLY_AST, dont_inherit=True)
    assert isinstance(tree, _ast.Module)
    imports: list[_ast.stmt] = []
    for statement in tree.body:
        if isinstance(statement, _ast.Import | _ast.ImportFrom):
            imports.append(statement)
        elif not (isinstance(statement, _ast.Expr) and isinstance(statement.value, _ast.Constant)):
            break
    return _ast.Module(imports, [])
