"""The media seam's side for an S3-compatible store. Endpoint and keys come from AWS_* variables."""

import io
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, BinaryIO, cast

import boto3
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from botocore.response import StreamingBody

from haulsight.errors import NotFoundError, UnavailableError
from haulsight.store.media import OBJECTS, object_key

# A larger object is sent in parts, and fetched to a temporary file.
HELD_IN_MEMORY = 16_000_000


class S3Media:
    def __init__(self, url: str) -> None:
        self._bucket, _, prefix = url.removeprefix("s3://").partition("/")
        self._prefix = f"{prefix.rstrip('/')}/" if prefix else ""
        patience = Config(
            connect_timeout=3,
            read_timeout=30,
            retries={"mode": "standard", "total_max_attempts": 2},
            max_pool_connections=50,
            # Many S3-compatible stores refuse the trailing checksums that boto3 adds by default.
            request_checksum_calculation="when_required",
            response_checksum_validation="when_required",
        )
        self._client = boto3.client("s3", config=patience)

    def create(self) -> None:
        with self._reaching():
            try:
                self._client.head_bucket(Bucket=self._bucket)
            except ClientError as error:
                if error.response["Error"]["Code"] != "404":
                    raise
                # S3 refuses to be told its default region, and has to be told any other.
                region = self._client.meta.region_name
                where: Any = {"CreateBucketConfiguration": {"LocationConstraint": region}}
                default = region in ("us-east-1", "aws-global")
                self._client.create_bucket(Bucket=self._bucket, **({} if default else where))

    def put(self, job_id: str, name: str, content: BinaryIO) -> None:
        size, key = content.seek(0, io.SEEK_END), self._key(job_id, name)
        content.seek(0)
        with self._reaching():
            if size <= HELD_IN_MEMORY:
                self._client.put_object(Body=content.read(), Bucket=self._bucket, Key=key)
            else:
                self._client.upload_fileobj(content, self._bucket, key)

    @contextmanager
    def open(self, job_id: str, name: str) -> Iterator[BinaryIO]:
        with tempfile.SpooledTemporaryFile(HELD_IN_MEMORY) as file:
            with self._reaching():
                for chunk in self._get(job_id, name).iter_chunks(1 << 20):
                    file.write(chunk)
            file.seek(0)
            yield cast(BinaryIO, file)

    def read(self, job_id: str, name: str, start: int, size: int) -> bytes:
        with self._reaching():
            return self._get(job_id, name, Range=f"bytes={start}-{start + size - 1}").read()

    def delete(self, job_id: str, names: Sequence[str] = OBJECTS) -> None:
        with self._reaching():
            for name in names:
                self._client.delete_object(Bucket=self._bucket, Key=self._key(job_id, name))

    def check(self) -> None:
        with self._reaching():
            self._client.head_bucket(Bucket=self._bucket)

    def _get(self, job_id: str, name: str, **part: Any) -> StreamingBody:
        try:
            key = self._key(job_id, name)
            return self._client.get_object(Bucket=self._bucket, Key=key, **part)["Body"]
        except ClientError as error:
            if error.response["Error"]["Code"] not in ("NoSuchKey", "InvalidRange"):
                raise
            raise NotFoundError(f"The object store has no {name} for job {job_id}") from error

    def _key(self, job_id: str, name: str) -> str:
        return self._prefix + object_key(job_id, name)

    @contextmanager
    def _reaching(self) -> Iterator[None]:
        try:
            yield
        except (BotoCoreError, ClientError, OSError) as error:  # the last from a full scratch disk
            raise UnavailableError(f"The object store is out of reach: {error}") from error
