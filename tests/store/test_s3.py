import io
import random

import pytest

from haulsight.errors import NotFoundError
from haulsight.store.media import UPLOAD
from haulsight.store.s3 import HELD_IN_MEMORY, S3Media
from scripts.stack import stores


def test_a_large_object_comes_back_whole_and_in_parts(tmp_path, monkeypatch):
    content = random.Random(0).randbytes(HELD_IN_MEMORY + 1000)
    with stores.s3(tmp_path) as server:
        for name, value in server.env.items():
            monkeypatch.setenv(name, value)
        media = S3Media("s3://haulsight")
        media.create()
        media.put("job", UPLOAD, io.BytesIO(content))
        with media.open("job", UPLOAD) as file:
            assert file.read() == content
        assert media.read("job", UPLOAD, 9_000_000, 50) == content[9_000_000:9_000_050]
        media.delete("job")
        with pytest.raises(NotFoundError):
            media.read("job", UPLOAD, 0, 1)
