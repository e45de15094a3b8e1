"""Where JupyterLab's Assignment List looks for a student's labs."""

import json
import sys
from pathlib import Path

from jupyter_core.paths import jupyter_config_path

from mlcourse.errors import UserError

SETTINGS = "nbgrader_config.json"
NBGRADERS_OWN = Path("/usr/local/share/nbgrader/exchange")


def connect(folder: Path, exchange: Path | None = None) -> None:
    """Use the instructor's `exchange` from now on. Where there is none, an empty one keeps errors off the list."""
    if exchange and sys.platform == "win32":
        raise UserError("nbgrader's exchange does not work on Windows. Ask your instructor how to hand in.")
    if exchange and not exchange.is_dir():
        raise UserError(f"There is no folder called {exchange}. Ask your instructor where the exchange is.")
    places = [folder, *map(Path, jupyter_config_path())]
    if not exchange and (NBGRADERS_OWN.exists() or any(any(one.glob("nbgrader_config.*")) for one in places)):
        return
    if not exchange:
        (folder / ".exchange").mkdir(exist_ok=True)
    path = folder / SETTINGS
    try:
        settings = (
            json.loads(path.read_bytes()) if path.exists() else {"CourseDirectory": {"course_id": "mlcourse"}}
        )
        settings.setdefault("Exchange", {})["root"] = str(exchange.resolve()) if exchange else ".exchange"
    except (ValueError, TypeError, AttributeError) as error:
        raise UserError(f"{path} is damaged: delete it, and try again.") from error
    path.write_text(json.dumps(settings, indent=1) + "\n", encoding="utf-8")
