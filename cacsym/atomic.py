"""Writing a file so that it is either whole or untouched."""

import os
import secrets
from pathlib import Path

from cacsym.errors import InputError


def write_atomically(path: str | os.PathLike[str], text: str) -> None:
    """Write UTF-8 text beside the target, then rename it. Links are written through."""
    if not os.path.basename(path):
        raise InputError(f"cannot write {os.fspath(path)!r}: expected the name of a file")
    data = text.encode()
    try:
        if os.path.exists(path) and not os.path.isfile(path):  # a pipe or device: nothing to lose
            Path(path).write_bytes(data)
            return
        target = Path(os.path.realpath(path))
        draft = target.with_name(f".cacsym-{secrets.token_hex(8)}.tmp")
        try:
            with draft.open("xb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {os.fspath(path)}: {error.strerror}") from error
