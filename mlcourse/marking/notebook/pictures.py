"""The pictures in a cell of text, whether pasted into it or saved beside the notebook."""

import base64
from collections.abc import Mapping
from pathlib import Path, PurePosixPath
from typing import Any

from mlcourse.marking.notebook.cells import joined
from mlcourse.marking.notebook.markup import PICTURE, addresses_of_pictures

MAX_BYTES = 15 * 2**20  # of one picture
KINDS = {
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".jpeg": "image/jpeg",
    ".gif": "image/gif",
    ".webp": "image/webp",
    ".svg": "image/svg+xml",
}


def pasted(attachments: Mapping[str, Any]) -> dict[str, str]:
    """A `data:` address for each attachment that is a picture, by its address in the text."""
    pictures = {}
    for name, bundle in attachments.items():
        for kind, lines in bundle.items() if isinstance(bundle, dict) else ():
            data = f"data:{kind};base64,{''.join(joined(lines).split())}"
            if len(data) <= MAX_BYTES * 4 / 3 and PICTURE.fullmatch(data):
                pictures[f"attachment:{name}"] = data
    return pictures


def as_attachments(pictures: Mapping[str, str]) -> dict[str, dict[str, str]]:
    """The reverse of `pasted`."""
    parts = {address: data.removeprefix("data:").split(";base64,") for address, data in pictures.items()}
    return {address.removeprefix("attachment:"): {kind: text} for address, (kind, text) in parts.items()}


def saved(markdown: str, files: Mapping[str, Path]) -> dict[str, str]:
    """The same for files, by their paths within a submission. An LMS may have flattened its folders."""
    pictures, room = {}, 2 * MAX_BYTES
    for address in dict.fromkeys(addresses_of_pictures(markdown)):
        wanted = PurePosixPath(address.replace("\\", "/").casefold())
        named = [name for name in files if PurePosixPath(name.casefold()).name == wanted.name]
        exact = [name for name in named if f"/{name.casefold()}".endswith(f"/{wanted}")]
        if wanted.suffix not in KINDS or not (exact or len(named) == 1):
            continue
        path = files[min(exact or named, key=len)]
        if (size := path.stat().st_size) <= min(room, MAX_BYTES):
            room -= size
            pictures[address] = (
                f"data:{KINDS[wanted.suffix]};base64,{base64.b64encode(path.read_bytes()).decode()}"
            )
    return pictures
