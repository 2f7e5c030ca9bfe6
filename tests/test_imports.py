"""Who may import whom, as `.importlinter` says."""

import configparser
import os
import re
import subprocess
import sys
from pathlib import Path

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
    imports = {
        "corefkit/words.py": "corefkit_ud",
        "corefkit_english/a.py": "corefkit_spacy",
        "corefkit_formats/a.py": "corefkit._evaluation",
        "corefkit/_evaluation.py": "os",
    }
    for package in ("corefkit", *PLUGINS):
        (tmp_path / package).mkdir()
        (tmp_path / package / "__init__.py").touch()
    for file, module in imports.items():
        (tmp_path / file).write_text(f"import {module}\n")
    done = lint(tmp_path)
    assert done.returncode == 1
    assert "corefkit.words -> corefkit_ud" in done.stdout
    assert "corefkit_english.a -> corefkit_spacy" in done.stdout
    assert "corefkit_formats.a -> corefkit._evaluation" in done.stdout


def test_the_rules_name_every_plugin():
    for section in RULES.sections():
        assert re.findall(r"corefkit_\w+", " ".join(RULES[section].values())) == PLUGINS


def test_the_example_and_the_scaffolds_import_only_public_modules():
    files = [
        *ROOT.glob("examples/corefkit-forest/corefkit_forest/*.py"),
        *ROOT.glob("corefkit/_plugins/scaffold/templates/*.py.template"),
    ]
    code = "".join(file.read_text(encoding="utf-8") for file in files)
    imported = set(re.findall(r"^ *(?:from|import) (corefkit\S*)", code, re.MULTILINE))
    assert "corefkit.scikit" in imported
    assert {name for name in imported - PUBLIC if "forest" not in name} == {"corefkit.testing"}


def test_the_manual_lists_the_public_modules():
    manual = (ROOT / "docs" / "contracts.md").read_text(encoding="utf-8")
    assert [name for name in PUBLIC if f"| `{name}` |" not in manual] == []


def test_no_file_of_corefkit_mentions_the_example():
    files = [ROOT / "pyproject.toml", *ROOT.glob("corefkit/**/*.*"), *ROOT.glob("plugins/**/*.py")]
    names = re.compile(rb"corefkit.forest|[\"'`]forest|knockout|[\"'`]trigrams", re.IGNORECASE)
    assert [f for f in files if f.suffix != ".pyc" and names.search(f.read_bytes())] == []
