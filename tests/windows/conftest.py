import sys

# `make test-windows` runs these under Wine, against the installed wheel.
collect_ignore_glob = [] if sys.platform == "win32" else ["test_*.py"]
