"""Builds the package with the standard library alone (PEP 517 and PEP 660)."""

from __future__ import annotations

import base64
import hashlib
import io
import tarfile
import zipfile
from pathlib import Path

VERSION = "0.1.0"

_STEM = f"cookwala-{VERSION}"
_ROOT = Path(__file__).resolve().parent.parent
_METADATA = f"""\
Metadata-Version: 2.2
Name: cookwala
Version: {VERSION}
Summary: A typed client for a Cookwala hub
License: Apache-2.0
Classifier: Typing :: Typed
Requires-Python: >=3.9
Description-Content-Type: text/markdown

"""
_WHEEL = b"Wheel-Version: 1.0\nGenerator: cookwala_build\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    return _write_wheel(wheel_directory, _read(_ROOT / "src", "cookwala/*.py", "cookwala/py.typed"))


def build_editable(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    return _write_wheel(wheel_directory, {"cookwala.pth": bytes(_ROOT / "src") + b"\n"})


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    files = _read(_ROOT, "pyproject.toml", "README.md", "LICENSE", "backend/*.py", "src/*/*.py", "src/*/py.typed")
    files["PKG-INFO"] = _metadata()
    name = f"{_STEM}.tar.gz"
    with tarfile.open(Path(sdist_directory, name), "w:gz") as archive:
        for path, data in files.items():
            entry = tarfile.TarInfo(f"{_STEM}/{path}")
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    return name


def _read(folder: Path, *patterns: str) -> dict[str, bytes]:
    paths = sorted(path for pattern in patterns for path in folder.glob(pattern))
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def _metadata() -> bytes:
    return _METADATA.encode() + (_ROOT / "README.md").read_bytes()


def _write_wheel(directory: str, files: dict[str, bytes]) -> str:
    info = f"{_STEM}.dist-info"
    files[f"{info}/METADATA"] = _metadata()
    files[f"{info}/WHEEL"] = _WHEEL
    files[f"{info}/LICENSE"] = (_ROOT / "LICENSE").read_bytes()
    record = "".join(f"{path},sha256={_digest(data)},{len(data)}\n" for path, data in files.items())
    files[f"{info}/RECORD"] = f"{record}{info}/RECORD,,\n".encode()
    name = f"{_STEM}-py3-none-any.whl"
    with zipfile.ZipFile(Path(directory, name), "w") as archive:
        for path, data in files.items():
            entry = zipfile.ZipInfo(path)  # with a fixed date, so that two builds are the same
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return name


def _digest(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
