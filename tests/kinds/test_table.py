"""A kind is a row of the table: this adds one to a copy of the package, and nothing else."""

import ast
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import linker
from linker.data import DICTIONARIES
from linker.kinds import table

PACKAGE = Path(linker.__file__).parent
ROW = 'Kind("device", "Device", 111, "bright_red", "instrument", ("DEV", "KIT")),'
CONCEPTS = """id\ttype\tname\tsynonyms\txrefs
DEV:1\tdevice\tcoronary stent\t\tKIT:7
KIT:7\tdevice\theart scaffold\tcardiac mesh tube\tDEV:1
KIT:8\tdevice\tinsulin pump\t\t
"""


@pytest.fixture(scope="module")
def run(tmp_path_factory, dumps):
    folder = tmp_path_factory.mktemp("kind")
    shutil.copytree(PACKAGE, folder / "linker", ignore=shutil.ignore_patterns("dictionaries"))
    (folder / "dictionaries").symlink_to(DICTIONARIES)
    source = folder / "linker" / "kinds" / "table.py"
    source.write_text(source.read_text().replace("_ROWS = (", f"_ROWS = ({ROW}"))
    (shutil.copytree(dumps, folder / "dumps") / "device.concepts.tsv").write_text(CONCEPTS)

    def run(*arguments):
        environment = {**os.environ, "LINKER_INDEX": "index", "PYTHONPATH": str(folder)}
        done = subprocess.run(
            [sys.executable, *arguments], cwd=folder, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    run("-m", "linker", "build", "--dumps", "dumps", "--out", "index")
    return run


def test_it_is_ranked_in_its_first_vocabulary_by_a_model_that_never_saw_it(run):
    names = ("coronary stents", "cardiac mesh tube", "coronery stent", "KIT:7", "insulin pump")
    for typed in ((), ("--type", "Instrument")):
        lines = run("-m", "linker", "link", *typed, *names).splitlines()[1:]
        assert [line[line.index(":", 6) - 3 :].split()[0] for line in lines] == ["DEV:1"] * 4 + ["KIT:8"]


@pytest.mark.parametrize("tagger", ["crf", "dictionary"])
def test_it_is_tagged_and_written_beside_the_others(run, tagger):
    text = "Aspirin was given after a coronary stent."
    lines = run("-m", "linker", "annotate", text, "--tagger", tagger, "--format", "pubtator").splitlines()
    found = [line.split("\t")[3:] for line in lines if "\t" in line]
    assert found == [["Aspirin", "Chemical", "MESH:D001241"], ["coronary stent", "Device", "DEV:1"]]


def test_it_is_coloured_and_served(run):
    code = """
from linker import Client, Linker
from linker.cli.table import TYPE_COLOURS
from linker.service.local import LocalServer
print(TYPE_COLOURS["device"], " 111" in Linker.open().annotate("A coronary stent.")._repr_html_())
with LocalServer("index") as server, Client(server.address) as client:
    print(client.types[0], *client.link("heart scaffold", "device").ids)
"""
    assert run("-c", code).split() == ["bright_red", "True", "device", "DEV:1"]


def test_only_the_kinds_know_a_type_by_name():
    constants = {
        name for name, value in vars(table).items() if isinstance(value, str) and value in table.TYPES
    }
    files = [file for part in ("linking", "columns") for file in (PACKAGE / part).rglob("*.py")]
    assert constants and files
    for file in files:
        nodes = list(ast.walk(ast.parse(file.read_text("utf-8"))))
        assert constants.isdisjoint(node.name for node in nodes if isinstance(node, ast.alias)), file
        compared = [
            side for node in nodes if isinstance(node, ast.Compare) for side in (node.left, *node.comparators)
        ]
        assert not [side for side in compared if getattr(side, "value", None) in table.TYPES], file
