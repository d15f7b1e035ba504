"""Writes the inputs that the fuzzers start from: make_seeds.py FOLDER PROGRAM."""

import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np

folder, program = Path(sys.argv[1]), sys.argv[2]
readers, settings, models = (folder / name for name in ("readers", "settings", "model"))
for path in (readers, settings, models):
    path.mkdir(parents=True, exist_ok=True)

rows = [(i, i * i % 7, "ab"[i % 2]) for i in range(12)]
head = "% c\n@relation r\n@attribute x real\n@attribute 'y z' integer\n"
kind = "@attribute k {a,'b'}\n@data\n"
bag = "@relation r\n@attribute r relational\n@attribute p real\n@attribute q real\n@end r\n"
tags = "# c\n@problemName p\n@classLabel true a b\n"
texts = {
    "table": ("x,y,class\n", "{0},{1}.5,{2}\n"),
    "libsvm": ("", "{2} 1:{0} 3:{1}\n"),
    "lines": ("", "{2}\tsome {0} words of {1} text\n"),
    "arff": (head + "@attribute s string\n" + kind, "{0},?,'t\\'{1}',{2},{{2}}\n"),
    "sparse-arff": (head + kind, "{{0 {0}, 2 {2}}}\n"),
    "relational": (bag + kind, "'{0},{1}\\n{1},?',{2}\n"),
    "ts": (
        tags + "@dimensions 2\n@equalLength true\n@seriesLength 3\n@data\n",
        "{0},?,1:2,{1},3:{2}\n",
    ),
    "stamps": (tags + "@timeStamps true\n@data\n", "(0:1,{0}),(0:2,{1}):{2}\n"),
    "fasta": ("; c\n", ">s{0}|{2} label={2}\nACGT\nac-n\n"),
}
for name, (top, line) in texts.items():
    (readers / name).write_text(top + "".join(line.format(*row) for row in rows))
labels = np.arange(12) % 2
batch = np.arange(72, dtype=np.float32).reshape(12, 3, 2) % 11
np.save(readers / "table.npy", np.c_[batch[:, 0], labels])
np.savez(readers / "batch.npz", X=batch, y=np.eye(2, dtype=np.int8)[labels])

for preset in (Path(__file__).parents[2] / "configs").rglob("*.toml"):
    if preset.stat().st_size < 4096:
        shutil.copy(preset, settings)
(settings / "assignments").write_text("=device.age=1.5 d\nadc.bits=4\nhdc.threshold=5%\n")

for number, given in enumerate(
    [
        [f"data.train={readers}/table"],
        [f"data.train={readers}/arff", "hdc.encoder=id-level", "data.categorical=s"],
        [f"data.train={readers}/lines"],
        [f"data.train={readers}/ts"],
        [
            "data.set=synthetic",
            "data.synthetic.classes=9",
            "data.synthetic.features=2",
            "hdc.cascade=waterfall",
        ],
    ]
):
    model = folder / "model.npz"
    options = [f"--set={setting}" for setting in ["hdc.dimensions=32", *given]]
    subprocess.run([program, "train", "--model", model, *options], check=True, capture_output=True)
    with zipfile.ZipFile(model) as packed:
        members = [name.encode() + b"\n" + packed.read(name) for name in packed.namelist()]
    (models / f"{number}").write_bytes(b"<end>".join(members))
    (models / f"{number}-bare").write_bytes(b"<end>".join(members[1:]))
