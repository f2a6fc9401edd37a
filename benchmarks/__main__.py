"""Print every measured figure as Markdown: python -m benchmarks [NAME ...]

Each bench_NAME.py has `figures()`, which yields (what, measured, aim).
"""

import os
import pkgutil
import platform
import subprocess
import sys
from importlib import import_module
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = "1"

found = [module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)])]
names = sys.argv[1:] or [name.removeprefix("bench_") for name in found if name.startswith("bench_")]
if len(names) > 1:
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}", flush=True)
    # Each has a process of its own, so that none inherits another's memory or caches.
    for name in names:
        subprocess.run([sys.executable, "-m", "benchmarks", name], check=True)
else:
    module = import_module(f"benchmarks.bench_{names[0]}")
    print(f"\n### {module.__doc__.splitlines()[0]}\n\n| What | Measured | Aim |\n| --- | --- | --- |", flush=True)
    for row in module.figures():
        print(f"| {' | '.join(row)} |", flush=True)
