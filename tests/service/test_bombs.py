"""Small inputs that would grow huge, refused by processes that have little memory and CPU time."""

import io
import os
import resource
import struct
import zipfile
import zlib
from functools import cache
from pathlib import Path

import pytest

from scripts.stack.service import on_one_machine
from tests.scenes import truck_jpeg
from tests.service.api import Api, companies, refused

pytestmark = pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux")

SPARE_BYTES, SPARE_CPU_S = 150_000_000, 20
# What the command's libraries take before it has read anything.
COMMAND_BYTES = 450_000_000


@cache
def png_of_gigabytes():
    def chunk(kind, body):
        return (
            struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))
        )

    side = 40_000
    header = struct.pack(">IIBBBBB", side, side, 1, 0, 0, 0, 0)
    rows = zlib.compress(bytes(side * (side // 8 + 1)), 1)
    return (
        b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", rows) + chunk(b"IEND", b"")
    )


def zipped(name, pieces):
    file = io.BytesIO()
    with (
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open(name, "w") as entry,
    ):
        entry.writelines(pieces)
    return file.getvalue()


@cache
def zip_bomb():
    return zipped("xl/sharedStrings.xml", [bytes(1_000_000)] * 400)


def entity_bomb():
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
    text = f'<!DOCTYPE t [<!ENTITY e0 "x">{entities}]><Types>&e10;</Types>'
    return zipped("[Content_Types].xml", [text.encode()])


def one_long_line():
    return b"name," * 4_000_000


BOMBS = [
    (png_of_gigabytes, "frames", ["scan"], 413, "over the limit"),
    (zip_bomb, "imports/classes", ["catalog", "import"], 413, "unpacks to more than"),
    (zip_bomb, "imports/naics", ["catalog", "import-naics"], 413, "unpacks to more than"),
    (entity_bomb, "imports/classes", ["catalog", "import"], 422, "not a readable XLSX"),
    (one_long_line, "imports/fmcsa", ["catalog", "import-fmcsa"], 422, "a line is over the limit"),
]
each_bomb = pytest.mark.parametrize(("bomb", "route", "command", "status", "cause"), BOMBS)


@pytest.fixture(scope="module")
def capped(tmp_path_factory):
    with (
        on_one_machine(tmp_path_factory.mktemp("capped")) as running,
        Api(running.url, running.create_key("admin")) as api,
    ):
        api.analyse(truck_jpeg("WERNER"))
        api.upload(zip_bomb()[:99], to="imports/classes")  # loads the workbook library
        pid = running.servers["gateway"].process.pid
        held = int(Path(f"/proc/{pid}/statm").read_text().split()[5]) * resource.getpagesize()
        ticks = sum(map(int, Path(f"/proc/{pid}/stat").read_text().split()[13:15]))
        resource.prlimit(pid, resource.RLIMIT_DATA, (held + SPARE_BYTES,) * 2)
        resource.prlimit(
            pid, resource.RLIMIT_CPU, (ticks // os.sysconf("SC_CLK_TCK") + SPARE_CPU_S,) * 2
        )
        yield api
        assert companies(api.analyse(truck_jpeg("WERNER"))) == ["Werner Enterprises"]


@each_bomb
def test_the_server_refuses_it(capped, bomb, route, command, status, cause):
    detail = refused(capped.upload(bomb(), to=route, name="bomb"), status)
    assert (detail.startswith("bomb: "), cause in detail) == (True, True)


def test_the_server_ends_a_body_that_never_does(capped):
    def endless():
        yield b'--b\r\nContent-Disposition: form-data; name="file"; filename="a"\r\n\r\n'
        # The client reads no answer until it has sent everything, so this is only thrice the limit.
        yield from [bytes(1_000_000)] * 300

    kind = {"Content-Type": "multipart/form-data; boundary=b"}
    assert "over the limit" in refused(
        capped.post("/v1/frames", content=endless(), headers=kind), 413
    )


@each_bomb
def test_the_command_refuses_it(haulsight, tmp_path, bomb, route, command, status, cause):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (COMMAND_BYTES + SPARE_BYTES,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (SPARE_CPU_S,) * 2)

    (tmp_path / "bomb").write_bytes(bomb())
    env = os.environ | {"HAULSIGHT_DATA_DIR": str(tmp_path / "data"), "HAULSIGHT_THREADS": "2"}
    done = haulsight(*command, "bomb", env=env, cwd=tmp_path, preexec_fn=cap)
    assert (done.returncode, done.stderr.startswith("bomb: ")) == (1, True), done.stderr
    assert cause in done.stderr
