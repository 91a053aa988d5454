"""Uploading to a gateway, once for each file however often it is asked."""

import time
from dataclasses import dataclass
from datetime import datetime
from http import HTTPStatus
from pathlib import Path
from typing import Any
from urllib.parse import quote

import httpx2

from haulsight.errors import BadInputError, HaulsightError, UnavailableError
from haulsight.media.files import kind_of
from haulsight.media.opening import open_input, sha256_of

TIMEOUT_S = 120
LONGEST_PAUSE_S = 5
_FILE_AT_FAULT = (HTTPStatus.REQUEST_ENTITY_TOO_LARGE, HTTPStatus.UNPROCESSABLE_ENTITY)


@dataclass(frozen=True)
class Receipt:
    job_id: str
    already_sent: bool


class Gateway:
    def __init__(self, url: str, key: str, patience_s: float) -> None:
        """`patience_s` is how long to keep trying a gateway that is away."""
        if not url.startswith(("http://", "https://")):
            raise HaulsightError("The gateway's address must start with http:// or https://")
        headers = {"Authorization": f"Bearer {quote(key.strip())}"}
        self._http = httpx2.Client(base_url=url, headers=headers, timeout=TIMEOUT_S)
        self._patience_s = patience_s

    def send(self, path: Path, camera: str | None, captured_at: datetime | None = None) -> Receipt:
        """The file's hash is its idempotency key, so the gateway is the only record of progress."""
        fields = {"camera": camera} if camera else {}
        with open_input(path) as file:
            key = f"sha256-{sha256_of(file)}"
            answer = self._request("GET", f"/v1/uploads/{key}", params=fields)
            known = answer.is_success
            if not known:
                answer = self._request(
                    "POST",
                    f"/v1/{kind_of(path) or 'frame'}s",
                    headers={"Idempotency-Key": key},
                    data=fields | ({"captured_at": captured_at.isoformat()} if captured_at else {}),
                    files={"file": (path.name.encode(errors="replace").decode(), file)},
                )
        if answer.status_code in _FILE_AT_FAULT:
            raise BadInputError(f"{path}: {_detail(answer).removeprefix(f'{path.name}: ')}")
        if not answer.is_success or answer.headers.get("content-type") != "application/json":
            raise HaulsightError(
                f"{self._http.base_url} is not a haulsight gateway: {_detail(answer)}"
            )
        return Receipt(answer.json()["id"], known)

    def _request(self, method: str, path: str, **options: Any) -> httpx2.Response:
        deadline, pause = time.monotonic() + self._patience_s, 0.25
        while True:
            try:
                answer = self._http.request(method, path, **options)
            except httpx2.TransportError as error:
                cause = str(error) or type(error).__name__
            else:
                cause = _detail(answer)
                if answer.status_code in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
                    raise HaulsightError(f"The gateway refused the key: {cause}")
                if answer.status_code == HTTPStatus.TOO_MANY_REQUESTS:
                    deadline = time.monotonic() + self._patience_s  # it is busy, not away
                elif not answer.is_server_error:
                    return answer
            if time.monotonic() >= deadline:
                raise UnavailableError(f"The gateway is out of reach: {cause}")
            time.sleep(pause)
            pause = min(2 * pause, LONGEST_PAUSE_S)


def _detail(answer: httpx2.Response) -> str:
    if answer.headers.get("content-type") == "application/problem+json":
        return str(answer.json().get("detail"))
    return f"HTTP {answer.status_code}"
