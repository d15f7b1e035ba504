"""The notebook, cell by cell."""

import json
import re
from pathlib import Path

NOTEBOOK = Path(__file__).parents[2] / "examples/tutorial.ipynb"


def test_it_runs_to_a_figure_that_its_folder_repeats(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for cell in json.loads(NOTEBOOK.read_text())["cells"]:
        if cell["cell_type"] == "code":
            exec(re.sub(r"^%.*", "", "".join(cell["source"]), flags=re.MULTILINE), names)
    assert Path("ageing.pdf").read_bytes().startswith(b"%PDF")
    assert len(names["figure"].axes[0].lines) == 3
    Path("lab.toml").unlink()
    command("sweep", "ageing/settings.toml", "--out", "again", settings={})
    assert Path("again/results.csv").read_text() == Path("ageing/results.csv").read_text()
