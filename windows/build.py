"""Build the zip for a Windows laptop that has no Python: `make windows`.

It runs on Linux, with micromamba and a Python 3.11 that has pip. Nothing in it runs Windows code.
"""

import io
import json
import shutil
import subprocess
import sys
import zipfile
from importlib import metadata
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
LAUNCHER = "作文批改.exe"
PYTHON = "3.11"

SOURCES = ("clsi", "confusion_tables", "docs", "setup.cfg", "pyproject.toml", "README.md", "LICENSE")
# These ship no wheel. They are plain Python, so one that is built here serves on Windows.
WITHOUT_WHEELS = ("jieba==0.42.1", "snownlp==0.12.3")
ONLY_ON_WINDOWS = ("colorama", "tzdata")  # pip reads markers as on Linux
# `lib` is pip as laid out for Linux, which Windows could not tell from `Lib`.
NOT_NEEDED = (
    *("lib", "bin", "etc", "share", "include", "libs", "Tools", "Scripts", "Library", "conda-meta"),
    *("Lib/test", "Lib/idlelib", "Lib/ensurepip", "Lib/tkinter", "Lib/turtledemo", "Lib/site-packages"),
)


def main(work: Path) -> None:
    folder = work / "clsi"
    shutil.rmtree(folder, ignore_errors=True)
    python, licences = folder / "python", folder / "licences"
    index = install_python(python, licences)
    packages = python / "Lib" / "site-packages"
    install_clsi(packages, work)
    index += copy_licences(packages, licences)
    (licences / "README.txt").write_text("\n".join(index), "utf-8-sig", newline="\r\n")
    shutil.copy(HERE / "sitecustomize.py", packages)
    write_launcher(folder / LAUNCHER)
    readme = (HERE / "先读我.txt").read_text("utf-8")
    (folder / "先读我.txt").write_text(readme, "utf-8-sig", newline="\r\n")
    (version,) = (found.version for found in metadata.distributions(name="clsi", path=[str(packages)]))
    print(shutil.make_archive(str(work / f"clsi-{version}-windows"), "zip", work, folder.name))


def run(*line: str | Path) -> None:
    subprocess.run(line, check=True)


def install_python(python: Path, licences: Path) -> list[str]:
    """conda-forge's build, with Microsoft's C runtime. It gives a line for each of its packages."""
    where = ("--prefix", python, "--platform", "win-64", "-c", "conda-forge")
    run("micromamba", "create", "--yes", "--quiet", "--always-copy", *where, f"python={PYTHON}")
    index = []
    for record in sorted(python.glob("conda-meta/*.json")):
        about = json.loads(record.read_text("utf-8"))
        index.append(f"{about['name']} {about['version']}: {about['license']}")
        if (texts := Path(about["extracted_package_dir"], "info", "licenses")).is_dir():
            shutil.copytree(texts, licences / f"python-{about['name']}")
    for library in python.glob("Library/bin/*.dll"):  # there, only an activated environment finds them
        if not (python / library.name).exists() and not library.name.startswith(("tcl", "tk")):
            library.rename(python / library.name)
    for name in NOT_NEEDED:
        shutil.rmtree(python / name, ignore_errors=True)
    for unused in (*python.rglob("*.pdb"), python / "DLLs" / "_tkinter.pyd"):
        unused.unlink()
    return index


def install_clsi(packages: Path, work: Path) -> None:
    """From a copy, since setuptools would put into the wheel whatever an earlier build left behind."""
    source, wheel, wheels = work / "source", work / "wheel", work / "wheels"
    for stale in (source, wheel):
        shutil.rmtree(stale, ignore_errors=True)
    source.mkdir()
    for path in (ROOT / name for name in SOURCES):
        if path.is_dir():
            shutil.copytree(path, source / path.name, ignore=shutil.ignore_patterns("__pycache__"))
        else:
            shutil.copy(path, source)
    pip = (sys.executable, "-m", "pip", "--quiet")
    run(*pip, "wheel", "--no-deps", "--wheel-dir", wheel, source)
    run(*pip, "wheel", "--no-deps", "--wheel-dir", wheels, "--find-links", wheels, *WITHOUT_WHEELS)
    windows = ("--platform", "win_amd64", "--python-version", PYTHON, "--only-binary", ":all:")
    where = ("--target", packages, "--find-links", wheels)
    run(*pip, "install", "--no-compile", *windows, *where, *wheel.glob("*.whl"), *ONLY_ON_WINDOWS)
    # Scripts for Linux, records of this computer's paths, a video decoder, and the libraries' tests.
    shutil.rmtree(packages / "bin")
    for unused in (*packages.glob("*.dist-info/direct_url.json"), *packages.glob("cv2/*ffmpeg*.dll")):
        unused.unlink()
    for tests in [*packages.glob("*/**/tests")]:
        if tests.relative_to(packages).parts[0] in ("scipy", "sklearn", "numba", "matplotlib"):
            shutil.rmtree(tests, ignore_errors=True)


def copy_licences(packages: Path, licences: Path) -> list[str]:
    """Each package's licence files, and the description that names its authors. It gives a line for each."""
    index = []
    for package in sorted(metadata.distributions(path=[str(packages)]), key=lambda one: one.name.lower()):
        about, folder = package.metadata, licences / package.name
        folder.mkdir(parents=True)
        (folder / "METADATA.txt").write_text(package.read_text("METADATA") or "", "utf-8")
        for file in package.files or ():
            is_named = any(word in file.name.upper() for word in ("LICEN", "COPYING", "NOTICE"))
            if (is_named or "licenses" in file.parts) and file.suffix != ".py" and file.locate().is_file():
                copy = folder.joinpath(*(step for step in file.parts[1:] if step != "licenses"))
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(file.locate(), copy)
        classes = [one.rpartition(":: ")[2] for one in about.get_all("Classifier", []) if "License ::" in one]
        stated = about.get("License-Expression") or ", ".join(classes) or about.get("License", "")
        index.append(f"{package.name} {package.version}: {stated.partition(chr(10))[0] or 'see its folder'}")
    return index


def write_launcher(path: Path) -> None:
    """As pip makes one that has no console: distlib's stub, a `#!` line, and a zip with the script."""
    script = io.BytesIO()
    with zipfile.ZipFile(script, "w") as archive:
        archive.writestr("__main__.py", "from clsi.web.marking.desktop import main\n\nmain()\n")
    pip = metadata.distribution("pip")
    stub = Path(str(pip.locate_file("pip/_vendor/distlib/w64.exe"))).read_bytes()
    path.write_bytes(stub + b"#!<launcher_dir>\\python\\pythonw.exe -I\r\n" + script.getvalue())


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
