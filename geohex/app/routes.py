"""The HTTP routes. They are private: only the page that ships with them may rely on them."""

import time
from functools import cache
from pathlib import Path
from threading import Lock
from typing import Annotated, Any

from fastapi import APIRouter, BackgroundTasks, Body, FastAPI, HTTPException, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse, Response
from pydantic import ValidationError
from pydantic_core import to_json
from starlette.requests import ClientDisconnect

from geohex.app import making, shelf, taking
from geohex.app.actions import ACTIONS, QUESTIONS
from geohex.app.folder import CACHE, DELETED, EXPORTS, UPLOADS, Folder
from geohex.app.guard import MOST_UPLOAD_BYTES
from geohex.app.jobs import Job, Jobs, Json, fault_of
from geohex.app.kept_map import sketch_of
from geohex.app.open_atlas import OpenAtlas
from geohex.app.sharing import Shares
from geohex.core.settings import plain_cause
from geohex.errors import GeohexError
from geohex.outputs.web.pages import MAP_FOLDER, map_css
from geohex.sources.earth.gazetteer import regions_beginning
from geohex.store import swap
from geohex.store.metadata import require_atlas
from geohex.store.spool import ScratchFile

_PAGE = Path(__file__).parent / "page"
_TYPES = {".js": "text/javascript", ".css": "text/css", ".html": "text/html"}
_PLAYERS_FILES = ("players.html", "players.js", "players.css", "log.js")
_EXPORT_POLICY = (
    "sandbox allow-scripts; default-src 'none'; img-src data:; style-src 'unsafe-inline'; "
    "script-src 'unsafe-inline' data:; frame-ancestors 'self'"
)
"""An exported page is previewed as a stranger, which can ask the server nothing."""
_ATLASES_KEPT_OPEN = 4
_SUGGESTIONS = 8


def application(folder: Folder, jobs: Jobs, shares: Shares) -> FastAPI:
    """Return the routes under `/master` and `/players`. Serve them only behind a `Guard`."""
    app = FastAPI(openapi_url=None, redirect_slashes=False)

    @app.exception_handler(GeohexError)
    def mistake(_: Request, error: GeohexError) -> Response:
        return JSONResponse(fault_of(error, folder), 400)

    @app.exception_handler(ClientDisconnect)
    def cancelled(_: Request, __: ClientDisconnect) -> Response:
        return Response(status_code=400)  # Nobody is there to hear it.

    @app.exception_handler(ValidationError)
    @app.exception_handler(RequestValidationError)
    def bad_value(request: Request, error: ValidationError) -> Response:
        first = error.errors()[0]
        option = next((part for part in first["loc"] if part not in ("body", "query")), "")
        return mistake(request, GeohexError(f"`{option}` {plain_cause(first['msg'])}"))

    app.include_router(_making(folder, jobs), prefix="/master/api")
    app.include_router(_shelf(folder, jobs, shares), prefix="/master/api")
    app.include_router(_atlases(folder, jobs, shares), prefix="/master/api/atlases/{name}")
    app.include_router(
        _files("index.html", [file.name for file in _PAGE.iterdir()]), prefix="/master"
    )
    app.include_router(_players(shares), prefix="/players/api")
    app.include_router(_files("players.html", [*_PLAYERS_FILES]), prefix="/players")
    return app


def _sent(value: Any) -> Response:
    """FastAPI's own encoding would take seconds over a large map."""
    return Response(to_json(value), media_type="application/json")


def _files(front: str, names: list[str]) -> APIRouter:
    router, css = APIRouter(), cache(map_css)
    files = {name: _PAGE / name for name in names} | {"": _PAGE / front}
    files |= {f"map/{file.name}": file for file in MAP_FOLDER.iterdir()}

    @router.get("/{name:path}")
    def file(name: str) -> Response:
        if name not in files:
            raise HTTPException(404)
        content = css() if name == "map/map.css" else files[name].read_bytes()
        return Response(content, media_type=_TYPES[files[name].suffix])

    return router


def _players(shares: Shares) -> APIRouter:
    router = APIRouter()

    @router.get("/view")
    async def view(request: Request, have: str = "") -> Response:
        (share := request.state.share).keep_up(shares)
        if not share.view or have == share.digest:
            return Response(status_code=204)
        headers = {"content-encoding": "gzip", "x-digest": share.digest}
        return Response(share.view, media_type="application/json", headers=headers)

    return router


def _making(folder: Folder, jobs: Jobs) -> APIRouter:
    router = APIRouter()

    def job_called(name: str) -> Job:
        if name not in jobs:
            raise HTTPException(404)
        return jobs[name]

    @router.get("/options")
    def options() -> Json:
        return {"options": making.offered(), "mostBytes": MOST_UPLOAD_BYTES}

    @router.get("/regions")
    def regions(text: str) -> list[str]:
        return regions_beginning(text)[:_SUGGESTIONS]

    @router.get("/world.jpg")
    def world() -> Response:
        return Response(making.world_picture(), media_type="image/jpeg")

    @router.post("/foretell")
    def foretell(order: making.Order) -> Response:
        return _sent(making.foretell(order))

    @router.put("/uploads/{name}")
    async def upload(name: str, request: Request) -> Json:
        return {"file": (await folder.receive(name, request.stream())).name}

    @router.post("/drop-uploads")
    def drop_uploads(names: Annotated[list[str], Body(embed=True)]) -> None:
        folder.drop_uploads(names)

    @router.post("/build")
    def build(order: making.Order) -> Json:
        uploads = [file for _, file in order.uploads(folder)]
        return jobs.start(making.build, folder, order, uploads=uploads)

    @router.get("/jobs/{name}")
    async def job(name: str) -> Json:
        return job_called(name).state

    @router.post("/jobs/{name}/cancel")
    def cancel(name: str) -> None:
        job_called(name).cancel()

    @router.get("/exports/{name}")
    def export(name: str) -> Response:
        if not (path := folder.file(name, EXPORTS)).is_file():
            raise HTTPException(404)
        return FileResponse(path, headers={"content-security-policy": _EXPORT_POLICY})

    return router


def _shelf(folder: Folder, jobs: Jobs, shares: Shares) -> APIRouter:
    router, painter = APIRouter(), Lock()

    @router.get("/atlases")
    def atlases() -> Json:
        return {"folder": str(folder.path)} | shelf.listed(folder)

    @router.get("/pictures/{name}")
    def picture(name: str) -> Response:
        """Wait until it is drawn. One job draws all that are wanted."""
        path = folder.file(name, CACHE)
        for _ in range(2):  # The job may have begun before this atlas was there.
            with painter:
                if not (path.exists() or ("pictures" in jobs and jobs["pictures"].is_running)):
                    jobs["pictures"] = Job(shelf.draw_pictures, folder, (folder,), ())
            while not path.exists() and jobs["pictures"].is_running:
                time.sleep(0.05)
        return FileResponse(path) if path.exists() else Response(status_code=404)

    @router.post("/bring-in")
    def bring_in(file: Annotated[str, Body(embed=True)]) -> Json:
        return shelf.bring_in(folder, folder.file(file, UPLOADS))

    @router.post("/restore")
    def restore(box: Annotated[str, Body(embed=True)]) -> None:
        shelf.restore(folder, folder.file(box, DELETED))

    @router.post("/atlases/{name}/copy")
    def copy(name: str) -> Json:
        return jobs.start(shelf.copy, folder, folder.file(name))

    @router.post("/atlases/{name}/delete")
    def delete(name: str) -> None:
        for path in shelf.delete(folder, folder.file(name)):
            shares.stop(path)

    @router.post("/destroy")
    def destroy(box: Annotated[str, Body(embed=True)]) -> None:
        shelf.destroy(folder.file(box, DELETED))

    @router.get("/atlases/{name}/download")
    def download(name: str, afterwards: BackgroundTasks) -> Response:
        """Send a copy, since the file itself may lack what QGIS has just saved."""
        require_atlas(path := folder.file(name))
        swap.copy(path, (whole := ScratchFile()).path)
        afterwards.add_task(lambda: whole.path.unlink())
        return FileResponse(whole.path, filename=name)

    return router


def _atlases(folder: Folder, jobs: Jobs, shares: Shares) -> APIRouter:
    router, kept = APIRouter(), dict[str, OpenAtlas]()

    def opened(name: str) -> OpenAtlas:
        """The one that was used longest ago is let go."""
        kept[name] = atlas = kept.pop(name, None) or OpenAtlas(folder.file(name))
        for old in [*kept][:-_ATLASES_KEPT_OPEN]:
            kept.pop(old, None)
        return atlas

    @router.get("/sketch")
    def sketch(name: str) -> Response:
        return _sent(sketch_of(folder.file(name)))

    @router.get("/news")
    def news(name: str, afterwards: BackgroundTasks, version: int = -1) -> Response:
        with opened(name).current() as atlas:
            told = atlas.news(version)
            afterwards.add_task(atlas.get_ready if "state" in told else atlas.keep_map)
            return _sent(told)

    @router.get("/keys/{label}")
    def key(name: str, label: str, party: str | None = None) -> Response:
        with opened(name).current() as atlas:
            return _sent(atlas.key(label, party))

    @router.get("/places")
    def places(name: str) -> Response:
        with opened(name).current() as atlas:
            return _sent(atlas.places())

    @router.post("/do/{action}")
    def do(name: str, action: str, options: Json) -> Response:
        if action not in ACTIONS:
            raise HTTPException(404)
        with opened(name).current() as atlas:
            result = ACTIONS[action](atlas, **options)
            if action not in QUESTIONS:
                atlas.has_written()
        return _sent(result)

    @router.post("/grow")
    def grow(name: str, grow: Annotated[float, Body(embed=True)] = 0) -> Json:
        return jobs.start(making.grow, folder.file(name), grow)

    @router.post("/look-into")
    def look_into(
        name: str, label: Annotated[str, Body()], place: Annotated[str | None, Body()] = None
    ) -> Json:
        return jobs.start(making.look_into, folder, folder.file(name), label, place)

    @router.get("/kinds")
    def kinds(name: str) -> Json:
        with opened(name).current() as atlas:
            return taking.offered(atlas.map.chart)

    @router.post("/take-away")
    def take_away(name: str, wish: taking.Wish) -> Json:
        return jobs.start(taking.take_away, folder, folder.file(name), wish)

    @router.get("/share")
    async def share(name: str) -> Json:
        return shares.about(folder.file(name))

    @router.post("/share")
    async def set_share(name: str, on: Annotated[bool, Body(embed=True)]) -> Json:
        (shares.renew if on else shares.stop)(path := folder.file(name))
        return shares.about(path)

    return router
