"""For scripts/check-clusters: a sweep on two Dask workers, one of which is killed at its work."""

import os
import signal
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from distributed import Client

import hdxbar

if __name__ == "__main__":
    out = Path(sys.argv[1])
    with (
        Client(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as dask,
        ThreadPoolExecutor() as background,
    ):
        worker, pid = dask.run(os.getpid).popitem()
        settings = {"hdc.dimensions": 2000, "run.chips": 4}
        executor = dask.get_executor()
        sweep = background.submit(
            hdxbar.sweep, "ageing", settings=settings, out=out, executor=executor, tasks=7
        )
        while not (any(out.glob("points/*.json")) and dask.processing()[worker]):
            assert not sweep.done(), sweep.result()
            time.sleep(0.02)
        os.kill(pid, signal.SIGKILL)
        print(f"Killed a worker after {len(list(out.glob('points/*.json')))} points")
        sweep.result()
