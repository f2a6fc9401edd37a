"""Tests on the course's own files, which may not be shipped. They run where MLSCOPE_COURSE names a folder of them."""

import os

collect_ignore_glob = [] if os.environ.get("MLSCOPE_COURSE") else ["*.py"]
