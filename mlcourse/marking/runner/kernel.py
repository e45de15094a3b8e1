"""A real Jupyter kernel inside the student's process, for ordinary nbgrader notebooks."""

import os
import signal
import sys
from queue import Empty
from typing import Any

from jupyter_client.manager import KernelManager

from mlcourse.marking.runner import confinement
from mlcourse.marking.runner.limits import POLL_SECONDS, Meter

MAX_LINES = 1000  # as nbgrader keeps
MAX_CHARACTERS = 100_000
MAX_OUTPUTS = 100


class Kernel:
    def __init__(self, name: str, confined_by: str | None, places: list[Any]) -> None:
        self.manager = KernelManager(kernel_name=name)
        if sys.platform != "win32":  # A sandbox may have no network, and a socket's path must be short.
            self.manager.transport, self.manager.ip = "ipc", "../tmp/kernel"

        def confine() -> None:
            confinement.restrict_files(*places)
            confinement.stop_connecting()

        self.manager.start_kernel(preexec_fn=confine if confined_by == "landlock" else None)
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # Under Landlock we share the kernel's process group.
        self.client = self.manager.client()
        self.client.start_channels()
        self.client.wait_for_ready()
        if confined_by == "landlock":
            confinement.stop_connecting()
        if name == "python3":
            steps = f"from {confinement.__name__} import prepare_kernel; prepare_kernel({confined_by!r}, {places!r})"
            if self._reply_to(self.client.execute(f"exec({steps!r}, {{}})", silent=True))["status"] != "ok":
                raise RuntimeError("the kernel could not be prepared")

    def run(self, source: str, seconds: float) -> list[dict[str, Any]]:
        """Return a cell's outputs. Past its time it is interrupted, as nbgrader would, and the kernel lives on."""
        request = self.client.execute(source, allow_stdin=False, stop_on_error=False)
        meter, outputs = Meter(self.manager.provisioner.pid), _Outputs()  # type: ignore[union-attr]
        interrupted = False
        while True:
            if meter.is_due():
                meter.read()
                if not self.manager.is_alive():
                    os._exit(1)
                if meter.seconds > seconds and not interrupted:
                    interrupted = True
                    self.manager.interrupt_kernel()
            try:
                message = self.client.get_iopub_msg(timeout=POLL_SECONDS)
            except Empty:
                continue
            if message["parent_header"].get("msg_id") != request:
                continue
            if message["content"].get("execution_state") == "idle":
                break
            outputs.add(message["msg_type"], message["content"])
        reply = self._reply_to(request)
        if any(part.get("source") == "ask_exit" for part in reply.get("payload") or ()):
            os._exit(1)
        # A notebook can switch its tracebacks off, but the reply still tells.
        if reply["status"] == "error" and not any(
            output["output_type"] == "error" for output in outputs.kept
        ):
            outputs.add("error", reply)
        return outputs.kept

    def _reply_to(self, request: str) -> dict[str, Any]:
        while (message := self.client.get_shell_msg())["parent_header"].get("msg_id") != request:
            pass
        return message["content"]  # type: ignore[no-any-return]


class _Outputs:
    def __init__(self) -> None:
        self.kept: list[dict[str, Any]] = []
        self.lines = 0

    def add(self, kind: str, content: dict[str, Any]) -> None:
        if kind == "clear_output":
            self.kept, self.lines = [], 0
        elif kind == "stream" and self.lines < MAX_LINES:
            lines = content["text"].splitlines(keepends=True)[: MAX_LINES - self.lines]
            self.lines += content["text"].count("\n")
            if not self.kept or self.kept[-1].get("name") != content["name"]:
                self.kept.append({"output_type": kind, "name": content["name"], "text": ""})
            self.kept[-1]["text"] = (self.kept[-1]["text"] + "".join(lines))[:MAX_CHARACTERS]
        elif kind == "error":
            self.kept.append(
                {"output_type": kind, **{key: content.get(key) for key in ("ename", "evalue", "traceback")}}
            )
        elif kind == "execute_result" or (kind == "display_data" and len(self.kept) < MAX_OUTPUTS):
            data = {
                key: value for key, value in content["data"].items() if key in ("text/plain", "image/png")
            }
            self.kept.append({"output_type": kind, "data": data})
