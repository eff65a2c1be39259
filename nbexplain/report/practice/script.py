"""The modules of templates/practice as one script, since a page that is opened from a file can import nothing.

They keep to two forms: `import { a, b } from "./c.js";`, and `export` before a declaration.
"""

import re
from graphlib import TopologicalSorter
from importlib.resources import files as packaged
from pathlib import Path

from nbexplain.base import files, limits

_IMPORT = re.compile(r'^import (\{[^}]*\}) from "\./([\w-]+\.js)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:const|function|class) (\w+))", re.MULTILINE)


def script(templates: Path | None, entry: str = "main.js") -> str:
    """Each module in a scope of its own, after those that it imports. One in a user's `templates` goes before ours."""
    sources: dict[str, str] = {}
    imports: dict[str, list[str]] = {}
    waiting = [entry]
    while waiting:
        if (name := waiting.pop()) not in sources:
            sources[name] = _source(name, templates)
            imports[name] = [imported for _, imported in _IMPORT.findall(sources[name])]
            waiting += imports[name]
    scoped = (_scoped(name, sources[name]) for name in TopologicalSorter(imports).static_order())
    return "\n".join(["const modules = {};", *scoped])


def _source(name: str, templates: Path | None) -> str:
    if templates and (own := templates / "practice" / name).is_file():
        with files.as_text(files.read_bytes(own, limits.TOML_BYTES), str(own)) as stream:
            return stream.read()
    return (packaged("nbexplain.templates") / "practice" / name).read_text(encoding="utf-8")


def _scoped(name: str, source: str) -> str:
    exported = ", ".join(declared for _, declared in _EXPORT.findall(source))
    body = _EXPORT.sub(r"\1", _IMPORT.sub(r'const \1 = modules["\2"];', source))
    return f'\nmodules["{name}"] = (() => {{\n{body}\nreturn {{ {exported} }};\n}})();'
