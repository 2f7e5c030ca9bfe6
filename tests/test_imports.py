"""Who may import whom, as `.importlinter` says."""

import ast
import configparser
import importlib
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
RULES = configparser.ConfigParser()
RULES.read(ROOT / ".importlinter")
PLUGINS = sorted(path.parent.name for path in ROOT.glob("plugins/*/__init__.py"))
PUBLIC = set(re.findall(r"-> (\S+)", RULES["importlinter:contract:public"]["ignore_imports"]))


def lint(*folders):
    script = (
        "import sys; from importlinter.cli import lint_imports_command as run; run(sys.argv[1:])"
    )
    return subprocess.run(
        [sys.executable, "-c", script, "--no-cache", "--config", ROOT / ".importlinter"],
        cwd=folders[0],
        env={**os.environ, "PYTHONPATH": os.pathsep.join(map(str, folders)), "COLUMNS": "200"},
        capture_output=True,
        text=True,
        check=False,
    )


def test_the_rules_are_kept():
    done = lint(ROOT, ROOT / "plugins")
    assert done.returncode == 0, done.stdout + done.stderr


def test_each_rule_can_be_broken(tmp_path):
    forbidden = {
        "corefkit.words": "corefkit_ud",
        "corefkit_english.a": "corefkit_spacy",
        "corefkit_formats.a": "corefkit._pipeline.evaluation",
        "corefkit.document": "corefkit._io",
        "corefkit._pipeline.pipeline": "corefkit._pipeline.resolver",
        "corefkit.study._planning.plan": "corefkit.study._running",
        "corefkit_ud.a": "corefkit_ud.b",
        "corefkit_ud.b": "corefkit_ud.a",
    }
    for file in ROOT.glob("corefkit/**/*.py"):  # the same modules, with no imports
        (empty := tmp_path / file.relative_to(ROOT)).parent.mkdir(parents=True, exist_ok=True)
        empty.touch()
    for package in PLUGINS:
        (tmp_path / package).mkdir()
        (tmp_path / package / "__init__.py").touch()
    for importer, module in forbidden.items():
        (tmp_path / f"{importer.replace('.', '/')}.py").write_text(f"import {module}\n")
    done = lint(tmp_path, ROOT)
    assert (done.returncode, "Contracts: 0 kept" in done.stdout) == (1, True)
    for importer, module in forbidden.items():
        assert f"{importer} -> {module}" in done.stdout


def test_the_rules_name_every_plugin():
    for section in ("importlinter", "importlinter:contract:layers", "importlinter:contract:public"):
        assert re.findall(r"corefkit_\w+", " ".join(RULES[section].values())) == PLUGINS


def test_the_example_and_the_scaffolds_import_only_public_modules():
    files = [
        *ROOT.glob("examples/corefkit-forest/corefkit_forest/*.py"),
        *ROOT.glob("corefkit/_runtime/plugins/scaffold/templates/*.py.template"),
    ]
    code = "".join(file.read_text(encoding="utf-8") for file in files)
    imported = set(re.findall(r"^ *(?:from|import) (corefkit\S*)", code, re.MULTILINE))
    assert "corefkit.scikit" in imported
    assert {name for name in imported - PUBLIC if "forest" not in name} == set()


def test_a_module_is_public_unless_its_path_has_an_underscore():
    paths = [path.relative_to(ROOT).with_suffix("") for path in ROOT.glob("corefkit/**/*.py")]
    names = {".".join(path.parts).removesuffix(".__init__") for path in paths}
    assert {n for n in names if "._" not in n and not n.startswith("corefkit.cli")} == PUBLIC


@pytest.mark.parametrize("name", sorted(PUBLIC))
def test_a_public_module_exports_what_it_defines_without_an_underscore(name):
    module = importlib.import_module(name)
    body = ast.parse(Path(module.__file__).read_text(encoding="utf-8")).body
    defined = {node.name for node in body if isinstance(node, ast.FunctionDef | ast.ClassDef)}
    assert {name for name in defined if not name.startswith("_")} <= set(module.__all__)
    assert all(hasattr(module, name) for name in module.__all__)


def test_the_manual_lists_the_public_modules():
    manual = (ROOT / "docs" / "plugins.md").read_text(encoding="utf-8")
    assert set(re.findall(r"^\| `(corefkit[.\w]*)` \|", manual, re.MULTILINE)) == PUBLIC


def test_the_manual_imports_only_public_modules():
    pages = [ROOT / "README.md", *ROOT.glob("docs/*.md")]
    text = "".join(page.read_text(encoding="utf-8") for page in pages)
    assert set(re.findall(r"^ *(?:from|import) (corefkit\S*)", text, re.MULTILINE)) <= PUBLIC


def test_no_file_of_corefkit_mentions_the_example():
    files = [ROOT / "pyproject.toml", *ROOT.glob("corefkit/**/*.*"), *ROOT.glob("plugins/**/*.py")]
    names = re.compile(rb"corefkit.forest|[\"'`]forest|knockout|[\"'`]trigrams", re.IGNORECASE)
    assert [f for f in files if "__pycache__" not in f.parts and names.search(f.read_bytes())] == []
