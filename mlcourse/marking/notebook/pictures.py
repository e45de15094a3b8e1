"""The pictures in a cell of text, whether pasted into it or saved beside the notebook."""

import base64
from collections.abc import Mapping
from pathlib import Path, PurePosixPath

from mlcourse.marking.notebook.cells import MAX_PICTURE_BYTES
from mlcourse.marking.notebook.markup import addresses_of_pictures

KINDS = {
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".jpeg": "image/jpeg",
    ".gif": "image/gif",
    ".webp": "image/webp",
    ".svg": "image/svg+xml",
}


def as_attachments(pictures: Mapping[str, str]) -> dict[str, dict[str, str]]:
    """Return a cell's attachments for these `data:` addresses."""
    parts = {address: data.removeprefix("data:").split(";base64,") for address, data in pictures.items()}
    return {address.removeprefix("attachment:"): {kind: text} for address, (kind, text) in parts.items()}


def saved(markdown: str, files: Mapping[str, Path]) -> dict[str, str]:
    """Return a `data:` address for each of the files that the text shows. An LMS may have flattened its folders."""
    pictures, room = {}, 2 * MAX_PICTURE_BYTES
    for address in dict.fromkeys(addresses_of_pictures(markdown)):
        wanted = PurePosixPath(address.replace("\\", "/").casefold())
        named = [name for name in files if PurePosixPath(name.casefold()).name == wanted.name]
        exact = [name for name in named if f"/{name.casefold()}".endswith(f"/{wanted}")]
        if wanted.suffix not in KINDS or not (exact or len(named) == 1):
            continue
        path = files[min(exact or named, key=len)]
        if (size := path.stat().st_size) <= min(room, MAX_PICTURE_BYTES):
            room -= size
            pictures[address] = (
                f"data:{KINDS[wanted.suffix]};base64,{base64.b64encode(path.read_bytes()).decode()}"
            )
    return pictures
