"""What scripts/check-wheel asks of an installed wheel, in a folder with the results of a run."""

import http.server
import importlib.metadata
import os
import ssl
import subprocess
import sys
import threading
from pathlib import Path

import h5py
import numpy as np
import scipy.io

import hdxbar

assert os.getuid() != 0
hdxbar.run().save("from-python")
assert (
    Path("from-python/predictions.csv").read_text() == Path("results/predictions.csv").read_text()
)
assert "vega-view" in Path("results/report.html").read_text()

carried = {
    path.parts[3] for path in importlib.metadata.files("hdxbar") if "third-party" in path.parts
}
assert carried >= {"boost", "hdf5", "libcurl", "libmatio", "systemc", "vega"}, carried

# The module's HDF5 shares this process with h5py's own.
labels = np.arange(60) % 3
arrays = {"X": np.eye(3)[labels] + np.random.default_rng(0).normal(0, 0.01, (60, 3)), "y": labels}
scipy.io.savemat("a.mat", arrays, do_compression=True)
np.savez_compressed("a.npz", **arrays)
with h5py.File("a.h5", "w") as file:
    for name, array in arrays.items():
        file.create_dataset(name, data=array, compression="gzip")
for name in ("a.mat", "a.npz", "a.h5"):
    assert hdxbar.run(settings={"data.train": name}).reference.accuracy == 1, name

# A server with a certificate of its own is refused, until that certificate is trusted.
request = "openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out server.pem -subj /CN=test"
names = ["-addext", "subjectAltName=IP:127.0.0.1"]
subprocess.run([*request.split(), *names], check=True, capture_output=True)
context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
context.load_cert_chain("server.pem", "key.pem")
server = http.server.HTTPServer(("127.0.0.1", 0), http.server.BaseHTTPRequestHandler)
server.socket = context.wrap_socket(server.socket, server_side=True)
server.handle_error = lambda *_: None  # A client that refuses the certificate just leaves.
threading.Thread(target=server.serve_forever, daemon=True).start()
get = [sys.executable, "-m", "hdxbar", "data", "get", "plant"]
get += ["--from", f"https://127.0.0.1:{server.server_port}"]
for trusted, fault in [({}, "self-signed"), ({"SSL_CERT_FILE": "server.pem"}, "error: 501")]:
    message = subprocess.run(get, env=os.environ | trusted, capture_output=True, text=True).stderr
    assert fault in message, message
print(f"The wheel works on Python {sys.version.split()[0]}, with {len(carried) - 1} licences.")
