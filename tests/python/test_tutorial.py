"""The notebook, cell by cell."""

import json
from pathlib import Path

NOTEBOOK = Path(__file__).parents[2] / "examples/tutorial.ipynb"


def test_it_runs_to_a_figure_that_its_folder_repeats(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for cell in json.loads(NOTEBOOK.read_text())["cells"]:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), names)
    figure = Path("ageing.pdf").read_bytes()
    assert b"/MediaBox [ 0 0 252 180 ]" in figure and b"Type3" not in figure
    assert len(names["figure"].axes[0].lines) == 3
    Path("lab.toml").unlink()
    command("sweep", "ageing/settings.toml", "--out", "again", settings={})
    assert Path("again/results.csv").read_text() == Path("ageing/results.csv").read_text()
