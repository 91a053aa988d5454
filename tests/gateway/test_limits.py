import asyncio

import pytest
from fastapi import HTTPException, Request

from haulsight.gateway import limits
from haulsight.settings import Settings


def test_each_caller_has_its_own_rate(monkeypatch):
    monkeypatch.setattr(limits.time, "monotonic", lambda: 5)
    rate = limits.RateLimit(2)
    for caller in "aab":
        rate.count(caller)
    with pytest.raises(HTTPException, match="429"):
        rate.count("a")


def test_a_body_that_trickles_for_ever_is_ended(monkeypatch):
    monkeypatch.setattr(limits, "PATIENCE_S", 0.1)

    async def trickle():
        await asyncio.sleep(0.02)
        return {"body": b"x", "more_body": True}

    async def read():
        request = Request({"type": "http", "path": "/v1/clips", "headers": []})
        receive = limits.limited_body(request, trickle, Settings())
        for _ in range(100):
            await receive()

    with pytest.raises(HTTPException, match="408"):
        asyncio.run(read())
