"""The FastAPI application."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache
from importlib.metadata import version
from typing import Any

from fastapi import FastAPI
from fastapi.openapi.utils import get_openapi

from haulsight.gateway import (
    audit,
    cameras,
    dashboard,
    exports,
    gallery,
    gallery_map,
    health,
    imports,
    jobs,
    keys,
    logos,
    naics,
    reports,
    retention,
    sctg,
    session,
    sightings,
    unknown_marks,
    uploads,
    webhooks,
)
from haulsight.gateway.access import ANYONE, Guard, roles_for
from haulsight.gateway.context import Parts
from haulsight.gateway.problems import MEDIA_TYPE, Problem, answer_with_problems
from haulsight.worker.scheduler import sweeping

RESOURCES = (
    *(uploads, jobs, sightings, reports, exports),
    *(logos, gallery, gallery_map, unknown_marks, naics, sctg, imports),
    *(cameras, webhooks, retention, keys, session, audit),
)


def create_app(parts: Parts) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        with parts.scheduler.running(), sweeping(parts.site.database, parts.scheduler):
            yield

    # FastAPI's own documentation pages load their scripts from another host.
    app = FastAPI(lifespan=lifespan, docs_url=None, redoc_url=None, redirect_slashes=False)
    app.state.parts = parts
    app.add_middleware(Guard, site=parts.site)
    app.add_middleware(parts.refusals.middleware)
    answer_with_problems(app)
    app.include_router(health.router, tags=["health"])
    app.include_router(dashboard.router, tags=["dashboard"])
    for resource in RESOURCES:
        app.include_router(
            resource.router, prefix="/v1", tags=[resource.__name__.rpartition(".")[2]]
        )
    app.openapi = cache(lambda: _openapi(app))  # type: ignore[method-assign]
    return app


def _openapi(app: FastAPI) -> dict[str, Any]:
    """The generated description, with the keys and errors that are handled outside the routes."""
    schema = get_openapi(title="haulsight", version=version("haulsight"), routes=app.routes)
    components = schema["components"]
    components["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}
    components["schemas"]["Problem"] = Problem.model_json_schema()
    for unused in ("HTTPValidationError", "ValidationError"):
        del components["schemas"][unused]
    content = {MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}}
    for path, operations in schema["paths"].items():
        for method, operation in operations.items():
            operation["responses"].pop("422", None)
            operation["responses"]["default"] = {"description": "A problem", "content": content}
            roles = roles_for(method.upper(), path)
            if ANYONE not in roles:
                operation |= {"security": [{"key": []}], "x-roles": roles}
    return schema
