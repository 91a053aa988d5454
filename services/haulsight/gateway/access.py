"""Who may call what. It is checked before any of a request's body is read."""

from http import HTTPStatus

from fastapi import HTTPException, Request
from starlette.concurrency import run_in_threadpool
from starlette.routing import compile_path
from starlette.types import ASGIApp, Receive, Scope, Send

from haulsight.errors import UnavailableError
from haulsight.gateway.limits import RateLimit, limited_body
from haulsight.gateway.problems import explain
from haulsight.store.keys import find_key, find_signed_in
from haulsight.store.site import Site
from haulsight.store.tables import KeyRow

ANYONE = "anyone"
COOKIE = "haulsight"
# A page on another origin cannot set this header, so it cannot make a signed-in browser write.
OWN_PAGE = "x-requested-with"

# A route that is not listed here is for admins alone.
OPENED = {
    "GET /": [ANYONE],
    "GET /assets/{name}": [ANYONE],
    "GET /healthz": [ANYONE],
    "GET /readyz": [ANYONE],
    "GET /metrics": [ANYONE],
    "GET /openapi.json": [ANYONE],
    "POST /v1/frames": ["ingest"],
    "POST /v1/clips": ["ingest"],
    "GET /v1/uploads/{idempotency_key}": ["ingest"],
    "GET /v1/jobs/{job_id}": ["ingest", "read"],
    "GET /v1/jobs": ["read"],
    "GET /v1/cameras": ["read"],
    "GET /v1/cameras/{camera_id}": ["read"],
    "GET /v1/naics": ["read"],
    "GET /v1/naics/{code}": ["read"],
    "GET /v1/sightings": ["read"],
    "GET /v1/sightings/{sighting_id}": ["read"],
    "GET /v1/sightings/{sighting_id}/pictures/{name}": ["read"],
    "GET /v1/reports/counts": ["read"],
    "GET /v1/exports/sightings.csv": ["read"],
    "GET /v1/exports/sightings.parquet": ["read"],
    "GET /v1/sctg": ["read"],
    "GET /v1/session": ["read"],
    "POST /v1/session": ["read"],
    "DELETE /v1/session": ["read"],
}
_PATTERNS = [(compile_path(f"/{route}")[0], roles) for route, roles in OPENED.items()]


def roles_for(method: str, path: str) -> list[str]:
    opened = (roles for pattern, roles in _PATTERNS if pattern.fullmatch(f"/{method} {path}"))
    return [*next(opened, []), "admin"]


class Guard:
    def __init__(self, app: ASGIApp, site: Site) -> None:
        self._app, self._site = app, site
        self._rate = RateLimit(site.settings.max_requests_per_second)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        request = Request(scope)
        try:
            request.state.key = await self._admit(request)
            receive = limited_body(request, receive, self._site.settings)
        except (HTTPException, UnavailableError) as error:
            await explain(error)(scope, receive, send)
        else:
            await self._app(scope, receive, send)

    async def _admit(self, request: Request) -> KeyRow | None:
        roles = roles_for(request.method, request.scope["path"])
        if ANYONE in roles:
            return None
        key = await run_in_threadpool(presented_key, request, self._site)
        self._rate.count(key.id if key else request.client and request.client.host)
        if key is None:
            raise HTTPException(
                HTTPStatus.UNAUTHORIZED,
                "Send a valid API key as 'Authorization: Bearer KEY'",
                {"WWW-Authenticate": "Bearer"},
            )
        if key.role not in roles:
            needed = " or ".join(roles)
            raise HTTPException(
                HTTPStatus.FORBIDDEN, f"This needs the role {needed}, not {key.role}"
            )
        return key


def presented_key(request: Request, site: Site) -> KeyRow | None:
    scheme, _, secret = request.headers.get("authorization", "").partition(" ")
    token = request.cookies.get(COOKIE)
    with site.database.read() as session:
        if scheme.lower() == "bearer":
            return find_key(session, secret.strip())
        if token and (request.method == "GET" or OWN_PAGE in request.headers):
            return find_signed_in(session, token)
    return None
