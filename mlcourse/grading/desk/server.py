"""The desk as an extension of Jupyter's server, whose token, cookies and JupyterHub login guard every request."""

import asyncio
import os
import secrets
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import quote

from jupyter_server.auth.decorator import authorized
from jupyter_server.base.handlers import APIHandler, JupyterHandler
from jupyter_server.serverapp import ServerApp
from jupyter_server.utils import url_path_join
from tornado import web
from traitlets import Unicode
from traitlets.config import Config, Configurable

from mlcourse.errors import UserError
from mlcourse.grading.desk.desk import Desk
from mlcourse.grading.desk.request import ACTIONS, DeskRequest
from mlcourse.grading.pages import template
from mlcourse.grading.store import history
from mlcourse.grading.store.course import Course

T = TypeVar("T")

ADDRESS = "/mlcourse/mark"
FILES = {"desk.js": "text/javascript", "desk.css": "text/css"}
# Should anything of a student's ever get through as markup, it could still run nothing and fetch nothing.
POLICY = (
    "default-src 'none'; script-src 'self'; connect-src 'self'; style-src 'self' 'unsafe-inline'; img-src data:; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)


class MarkingDesk(Configurable):
    """A desk for each lab of one course. One thread works at them all, so requests take turns."""

    course = Unicode(help="The course's folder. By default, the server's root.").tag(config=True)
    marker = Unicode(help="The name that the first browser marks under.").tag(config=True)
    group = Unicode(help="The group that a browser starts with. By default, all of them.").tag(config=True)

    def __init__(self, parent: ServerApp) -> None:
        super().__init__(parent=parent)
        self.folder = Path(self.course or parent.root_dir).expanduser()
        self.desks: dict[str, Desk] = {}
        self.first_cookie = ""  # by which the browser that has `marker` is known
        self._worker = ThreadPoolExecutor(1)

    async def at(self, lab: str, work: Callable[[Desk], T]) -> T:
        def do() -> T:
            if lab not in self.desks:
                course = Course(self.folder)
                name = course.lab(lab)
                self.desks[lab] = self.desks.get(name) or Desk(course, name)
            return work(self.desks[lab])

        return await asyncio.wrap_future(self._worker.submit(do))


class _Handler(JupyterHandler):
    auth_resource = "contents"

    @property
    def desks(self) -> MarkingDesk:
        return self.settings["mlcourse_desks"]  # type: ignore[no-any-return]

    @property
    def hub_user(self) -> str:
        """JupyterHub knows who is marking, so they are not asked."""
        return self.current_user.username if hasattr(self.current_user, "hub_user") else ""


class PageHandler(_Handler):
    @property
    def content_security_policy(self) -> str:
        return POLICY

    @web.authenticated
    @authorized
    async def get(self, lab: str, file: str | None) -> None:
        self.set_header("Referrer-Policy", "no-referrer")
        if file:
            self.set_header("Content-Type", f"{FILES[file]}; charset=utf-8")
            self.write((Path(__file__).with_name("page") / file).read_bytes())
            return
        try:
            lab = await self.desks.at(lab, lambda desk: desk.lab)
        except UserError as problem:
            self.set_status(404)
            self.set_header("Content-Type", "text/plain; charset=utf-8")
            self.write(str(problem))
            return
        page = template("desk.html")
        self.write(
            page.render(
                lab=lab,
                base=url_path_join(self.base_url, ADDRESS, quote(lab)),
                xsrf=self.xsrf_token.decode(),
                marker=self.hub_user or self._offered_name(),
                group=self.desks.group,
                fixed=bool(self.hub_user),
                account=history.account(),
            )
        )

    def _offered_name(self) -> str:
        """Only one browser is the marker who started the desk. Any other is asked who is there."""
        if not self.desks.first_cookie:
            self.desks.first_cookie = f"mlcourse-{secrets.token_hex(8)}"
            self.set_cookie(self.desks.first_cookie, "1", path=self.base_url, httponly=True)
        elif not self.get_cookie(self.desks.first_cookie):
            return ""
        return self.desks.marker


class ActionHandler(_Handler, APIHandler):
    @web.authenticated
    @authorized
    async def post(self, lab: str, action: str) -> None:
        fields: Any = self.get_json_body()
        if not isinstance(fields, dict):
            raise web.HTTPError(400, "The request must be a JSON object.")
        fields["marker"] = self.hub_user or fields.get("marker")
        try:
            reply = await self.desks.at(lab, lambda desk: DeskRequest(desk, fields).reply(action))
        except (UserError, OSError) as problem:
            self.set_status(400)
            reply = {"message": str(problem)}
        await self.finish(reply)


def _load_jupyter_server_extension(server: ServerApp) -> None:
    server.web_app.settings["mlcourse_desks"] = MarkingDesk(server)
    lab = url_path_join(server.base_url, ADDRESS, "([^/]+)")
    routes = [
        (rf"{lab}/api/({'|'.join(ACTIONS)})", ActionHandler),
        (rf"{lab}(?:/(desk\.js|desk\.css)?)?", PageHandler),
    ]
    server.web_app.add_handlers(".*$", routes)


class DeskServer(ServerApp):
    """A server with no kernels, terminals or files, so that its token lets a marker mark and do nothing else."""

    default_services = ("api", "auth", "security")  # type: ignore[assignment]

    def init_server_extensions(self) -> None:
        self.jpserver_extensions = {__package__: True}  # whatever Jupyter's configuration names
        super().init_server_extensions()

    def running_server_info(self, kernel_count: bool = True) -> str:
        return f"The marking desk is at {self.display_url}"


def serve(desk: Desk, marker: str = "", group: str = "", *, launch: bool = True) -> None:
    """Serve the desk until Ctrl-C. Jupyter's own configuration sets the address and the port."""
    config = Config({"MarkingDesk": {"course": str(desk.course.root), "marker": marker, "group": group}})
    config.ContentsManager.files_handler_class = web.ErrorHandler
    config.ContentsManager.files_handler_params = {"status_code": 404}
    config.ServerApp.log_level = "WARN"
    server = DeskServer.instance(config=config)
    server.answer_yes = True  # every mark is saved already, so Ctrl-C need not ask
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0  # as in most containers
    server.initialize(
        [
            f"--ServerApp.default_url={ADDRESS}/{quote(desk.lab)}",
            f"--ServerApp.open_browser={launch}",
            "--ServerApp.reraise_server_extension_failures=True",
            f"--ServerApp.allow_root={is_root}",
            # The team is given these, so they must not open the instructor's other Jupyter servers.
            f"--IdentityProvider.token={secrets.token_hex(24)}",
            f"--ServerApp.cookie_secret_file={Path(server.runtime_dir, 'mlcourse_cookie_secret')}",
        ],
        find_extensions=False,
    )
    server.identity_provider.token_generated = True  # or the link would leave it out
    server.web_app.settings["mlcourse_desks"].desks[desk.lab] = desk
    server.log.addFilter(lambda entry: "To access the server" not in str(entry.msg))  # we say so ourselves
    welcome = (
        f"The marking desk for {desk.lab} is at\n\n    {server.display_url}\n\n"
        f"Every mark is saved as it is given. Stop with Ctrl-C, then run mlcourse export {desk.lab}."
    )
    server.io_loop.add_callback(print, welcome, flush=True)  # by which time it is listening
    server.start()
