"""Noticing that uploads are being turned away. A full disk lets every cheaper check pass."""

import time
from http import HTTPStatus

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from haulsight.gateway.problems import RETRY_AFTER_S

_UPLOADS = ("/v1/frames", "/v1/clips")


class Refusals:
    """One counts until an upload is stored, or until its sender was told to try again."""

    def __init__(self) -> None:
        self._until = 0.0

    @property
    def are_recent(self) -> bool:
        return time.monotonic() < self._until

    def middleware(self, app: ASGIApp) -> ASGIApp:
        async def watched(scope: Scope, receive: Receive, send: Send) -> None:
            async def noting(message: Message) -> None:
                if message.get("status") == HTTPStatus.SERVICE_UNAVAILABLE:
                    self._until = time.monotonic() + RETRY_AFTER_S
                elif message.get("status") in (HTTPStatus.OK, HTTPStatus.ACCEPTED):
                    self._until = 0
                await send(message)

            await app(scope, receive, noting if scope.get("path") in _UPLOADS else send)

        return watched
