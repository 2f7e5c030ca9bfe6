import subprocess
import sys

SCRIPT = """
import sys
from corefkit.cli.app import run
run(sys.argv[1:])
print(*sys.modules, file=sys.stderr)
"""


def resolved(*flags):
    """What the command prints, and the modules that it imports."""
    args = ["resolve", "--text", "Maria waved. Tom thanked her.", *flags]
    done = subprocess.run([sys.executable, "-c", SCRIPT, *args], capture_output=True, check=True)
    return done.stdout, set(done.stderr.decode().split())


def test_optional_libraries_are_imported_only_where_a_plugin_may_need_them(toy):
    (lean, few), (full, many) = resolved(), resolved("--plugin", toy.plugin)
    assert lean == full
    assert b"antecedent" in lean
    assert not few & {"sklearn", "torch", "lightgbm", "matplotlib", "spacy.cli"}
    assert "spacy.cli" in many
