"""The running mlcourse as a wheel, made from its own files, so that it needs no clone and no network."""

import base64
import hashlib
import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from importlib import metadata

from mlcourse import labs
from mlcourse.marking.runner.sandbox import PACKAGE
from mlcourse.text import csv_text


def wheel() -> tuple[str, bytes]:
    """Its file's name, and its contents."""
    version = metadata.version("mlcourse")
    about = f"mlcourse-{version}.dist-info"
    headers = ["Metadata-Version: 2.1", "Name: mlcourse", f"Version: {version}"]
    headers += [f"Requires-Python: {metadata.metadata('mlcourse')['Requires-Python']}"]
    headers += [f"Requires-Dist: {requirement}" for requirement in _requirements()]
    files = dict(_files()) | {
        f"{about}/METADATA": "\n".join([*headers, ""]).encode(),
        f"{about}/WHEEL": b"Wheel-Version: 1.0\nGenerator: mlcourse\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        f"{about}/entry_points.txt": b"[console_scripts]\nmlcourse = mlcourse.cli:main\n",
    }
    record = [[name, _checksum(data), str(len(data))] for name, data in files.items()]
    files[f"{about}/RECORD"] = csv_text([*record, [f"{about}/RECORD", "", ""]]).encode()
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return f"mlcourse-{version}-py3-none-any.whl", content.getvalue()


def versions() -> str:
    """Constraints for pip. Another NumPy might draw other cases, or run an answer differently."""
    lines = []
    for requirement in _requirements():
        name = re.split(r"[^\w.-]", requirement)[0]
        with suppress(metadata.PackageNotFoundError):
            lines.append(f"{name}=={metadata.version(name).partition('+')[0]}\n")
    return "".join(lines)


def _requirements() -> list[str]:
    return [
        requirement for requirement in metadata.requires("mlcourse") or () if "extra ==" not in requirement
    ]


def _files() -> Iterator[tuple[str, bytes]]:
    folders = {
        "mlcourse": PACKAGE,
        "mlcourse/notebooks": labs.folder_of(solutions=False),
        "mlcourse/solutions": labs.folder_of(solutions=True),
    }
    for place, folder in folders.items():
        for path in sorted(folder.rglob("*")):
            parts = path.relative_to(folder).parts
            if path.is_file() and not any(part.startswith(".") or part == "__pycache__" for part in parts):
                yield "/".join([place, *parts]), path.read_bytes()


def _checksum(data: bytes) -> str:
    return "sha256=" + base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
