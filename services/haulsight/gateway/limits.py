"""Limits on a request's size, on how long its body may stall, and on the rate of requests."""

import asyncio
import time
from collections import Counter
from http import HTTPStatus

from fastapi import HTTPException, Request
from starlette.types import Message, Receive

from haulsight.settings import Settings

JSON_BYTES = 1_000_000
# A body starts with this much time, and earns a second more for each SLOWEST_RATE bytes. That is
# far below any mobile link, and ends a body that trickles for ever.
PATIENCE_S, SLOWEST_RATE = 60, 500


class RateLimit:
    def __init__(self, per_second: int) -> None:
        self._most, self._second = per_second, 0
        self._counts: Counter[object] = Counter()

    def count(self, caller: object) -> None:
        if (second := int(time.monotonic())) != self._second:
            self._second, self._counts = second, Counter()
        self._counts[caller] += 1
        if self._counts[caller] > self._most:
            detail = f"Over the limit of {self._most:,} requests a second"
            raise HTTPException(HTTPStatus.TOO_MANY_REQUESTS, detail)


def limited_body(request: Request, receive: Receive, settings: Settings) -> Receive:
    limit = _most_bytes(request.scope["path"], settings)
    refusal = HTTPException(
        HTTPStatus.REQUEST_ENTITY_TOO_LARGE, f"The body is over the limit of {limit:,} bytes"
    )
    if int(request.headers.get("content-length", 0)) > limit:
        raise refusal
    received, ended, started = 0, False, time.monotonic()

    async def counted() -> Message:
        nonlocal received, ended
        earned = PATIENCE_S + received / SLOWEST_RATE - (time.monotonic() - started)
        try:
            # After the body, a streamed answer listens here for the caller to hang up.
            async with asyncio.timeout(None if ended else min(PATIENCE_S, earned)):
                message = await receive()
        except TimeoutError:
            raise HTTPException(HTTPStatus.REQUEST_TIMEOUT, "The body stopped arriving") from None
        received += len(message.get("body", b""))
        ended = not message.get("more_body")
        if received > limit:
            raise refusal
        return message

    return counted


def _most_bytes(path: str, settings: Settings) -> int:
    if path in ("/v1/clips", "/v1/imports/fmcsa"):
        return settings.max_clip_bytes
    if path == "/v1/frames" or path.endswith("/gallery") or path.startswith("/v1/imports/"):
        return settings.max_frame_bytes
    return JSON_BYTES
