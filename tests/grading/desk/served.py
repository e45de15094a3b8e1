"""The real `mlcourse mark`, on a free loopback port, and a marker who sends it what the page would."""

import json
import re
import secrets
import subprocess
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

from mlcourse.grading.desk.request import DeskRequest
from tests.browser import isolated_environment
from tests.commands import command

DIRECT = build_opener(ProxyHandler({}))


@dataclass(frozen=True)
class Server:
    link: str  # as it was printed
    process: subprocess.Popen

    @property
    def address(self):
        return self.link.partition("?token=")[0]

    @property
    def token(self):
        return self.link.partition("?token=")[2]


@contextmanager
def served(course, lab, *options, **settings):
    """`settings` are those of Jupyter's ServerApp."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        (Path(name) / "config").mkdir()
        config = json.dumps({"ServerApp": {"port": 0, **settings}})
        (Path(name) / "config" / "jupyter_server_config.json").write_text(config, encoding="utf-8")
        process = subprocess.Popen(
            command("mlcourse", "mark", lab, "--course", course.root, "--no-launch", *options),
            env=isolated_environment(name),
            stdout=subprocess.PIPE,
            encoding="utf-8",
        )
        with process:
            try:
                links = (found[0] for line in process.stdout if (found := re.search(r"http\S+", line)))
                yield Server(next(links), process)
            finally:
                process.kill()


class Marker:
    """`send(action, fields)` gives the desk's reply."""

    def __init__(self, name, send, **always):
        self.send, self.view, self.panels = send, {}, {}
        self.always = {"marker": name, "seat": secrets.token_hex(4), **always}

    @classmethod
    def at(cls, server, name, **always):
        def send(action, fields):
            headers = {"Authorization": f"token {server.token}"}
            request = Request(f"{server.address}/api/{action}", json.dumps(fields).encode(), headers)
            with DIRECT.open(request, timeout=60) as response:
                return json.load(response)

        return cls(name, send, **always)

    @classmethod
    def beside(cls, desk, name, **always):
        """With no server in between."""
        return cls(name, lambda action, fields: DeskRequest(desk, fields).reply(action), **always)

    def __call__(self, action, **fields):
        seen = {name: self.view.get(name) for name in ("question", "answer", "version")}
        reply = self.send(action, self.always | seen | fields)
        self.view, self.panels = reply.get("view", self.view), self.panels | reply.get("panels", {})
        return reply
