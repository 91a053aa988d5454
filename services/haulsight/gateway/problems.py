"""Errors as RFC 9457 problem documents: the one place where failures meet HTTP."""

import json
import logging
from collections.abc import Mapping
from http import HTTPStatus

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel
from starlette.exceptions import HTTPException

from haulsight import errors

log = logging.getLogger(__name__)

MEDIA_TYPE = "application/problem+json"
RETRY_AFTER_S = 5

_STATUSES: dict[type[Exception], HTTPStatus] = {
    errors.TooLargeError: HTTPStatus.REQUEST_ENTITY_TOO_LARGE,
    errors.BadInputError: HTTPStatus.UNPROCESSABLE_ENTITY,
    errors.NotFoundError: HTTPStatus.NOT_FOUND,
    errors.ConflictError: HTTPStatus.CONFLICT,
    errors.QueueFullError: HTTPStatus.TOO_MANY_REQUESTS,
    errors.UnavailableError: HTTPStatus.SERVICE_UNAVAILABLE,
}


class Problem(BaseModel):
    type: str = "about:blank"
    title: str
    status: int
    detail: str


def problem(status: int, detail: str, headers: Mapping[str, str] | None = None) -> Response:
    document = Problem(title=HTTPStatus(status).phrase, status=status, detail=detail)
    if status in (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.SERVICE_UNAVAILABLE):
        headers = {"Retry-After": str(RETRY_AFTER_S)}
    return Response(json.dumps(dict(document)), status, headers, MEDIA_TYPE)


def explain(error: Exception) -> Response:
    # FastAPI calls it a bad request if it cannot spool a body, but the caller should try again.
    if isinstance(error, HTTPException) and isinstance(error.__cause__, OSError):
        error = errors.UnavailableError(f"An upload cannot be spooled: {error.__cause__}")
    if isinstance(error, HTTPException):
        return problem(error.status_code, error.detail, error.headers)
    if isinstance(error, RequestValidationError):
        faults = (
            f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors()[:20]
        )
        return problem(HTTPStatus.UNPROCESSABLE_ENTITY, "; ".join(faults))
    if isinstance(error, errors.UnavailableError):
        # The cause names internal hosts, so it goes to the log and not to the caller.
        log.warning("%s", error)
        return problem(_STATUSES[type(error)], "A server that haulsight needs is out of reach")
    if status := _STATUSES.get(type(error)):
        return problem(status, str(error))
    return problem(
        HTTPStatus.INTERNAL_SERVER_ERROR, "An unexpected fault. The server's log has it."
    )


def answer_with_problems(app: FastAPI) -> None:
    async def handle(_: Request, error: Exception) -> Response:
        return explain(error)

    for kind in (errors.HaulsightError, HTTPException, RequestValidationError, Exception):
        app.add_exception_handler(kind, handle)
