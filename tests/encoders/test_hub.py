"""The model hub is a mock on loopback. Its address is read on import, so each run is a process."""

import hashlib
import os
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

pytestmark = pytest.mark.neural
pty, termios = map(pytest.importorskip, ("pty", "termios"))

ROOT = Path(__file__).parents[2]
COMMIT = "a" * 40


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.asked.append(self.path)
        file = self.server.folder / self.path.rpartition("/")[2].partition("?")[0]
        found = "/resolve/" in self.path and file.is_file()
        content = file.read_bytes() if found else b""
        self.send_response(200 if found else 404)
        self.send_header("X-Repo-Commit", COMMIT)
        self.send_header("Content-Length", str(len(content)))
        self.send_header(
            *("ETag", hashlib.sha1(content).hexdigest()) if found else ("X-Error-Code", "EntryNotFound")
        )
        self.end_headers()
        return content

    def do_GET(self):
        self.wfile.write(self.do_HEAD())

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.asked, server.folder = [], tmp_path / "served"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def fit(hub, tmp_path, output):
    """The exit status, and what a terminal shows."""
    env = {k: v for k, v in os.environ.items() if not k.startswith("HF_") and "proxy" not in k.lower()}
    env |= {"HF_HOME": str(tmp_path / "home"), "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}"}
    env["CLSI_CACHE"] = str(tmp_path / f"{output}-cache")
    command = [sys.executable, ROOT / "cli.py", "fit", ROOT / "examples/answers.csv", "-o", tmp_path / output]
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 100))
    options = ["--method", "short-answer", "--encoder", "example/tiny"]
    with subprocess.Popen([*command, *options], env=env, stdout=subprocess.DEVNULL, stderr=terminal) as child:
        status = child.wait(120)
    os.set_blocking(screen, False)
    with os.fdopen(screen, "rb") as shown, os.fdopen(terminal, "wb"):
        return status, (shown.read() or b"").decode(errors="replace")


def test_a_download_shows_its_progress_and_the_hub_is_never_asked_again(hub, tmp_path):
    import torch
    from safetensors.torch import load_file

    shutil.copytree(ROOT / "tests/fixtures/tiny-bert", hub.folder)
    weights = hub.folder / "model.safetensors"  # the older kind is what the hub offers to convert
    torch.save(load_file(weights), hub.folder / "pytorch_model.bin")
    weights.unlink()
    status, shown = fit(hub, tmp_path, "first.model")
    assert status == 0 and "Downloading example/tiny" in shown and "pytorch_model.bin: 100%" in shown
    hub.asked.clear()
    status, shown = fit(hub, tmp_path, "second.model")
    assert (status, hub.asked) == (0, []) and "Downloading" not in shown


def test_a_failed_download_says_how_to_use_a_mirror_or_a_folder(hub, tmp_path):
    status, shown = fit(hub, tmp_path, "a.model")
    assert status == 1 and "HF_ENDPOINT" in shown and "folder" in shown and "Traceback" not in shown
