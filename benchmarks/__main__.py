"""Print every measured figure as Markdown: python -m benchmarks [NAME ...]

Each bench_NAME.py has `figures()`, which yields (what, measured, aim).
"""

import os
import pkgutil
import platform
import sys
from importlib import import_module
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = "1"

found = [module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)])]
print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
for name in sys.argv[1:] or [name.removeprefix("bench_") for name in found if name.startswith("bench_")]:
    module = import_module(f"benchmarks.bench_{name}")
    print(f"\n### {module.__doc__.splitlines()[0]}\n\n| What | Measured | Aim |\n| --- | --- | --- |")
    for row in module.figures():
        print(f"| {' | '.join(row)} |", flush=True)
