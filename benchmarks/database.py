"""Time the dashboard's queries, a renaming and an export over a year of generated sightings.

python -m benchmarks.database [--sightings N] [--postgresql]
"""

import argparse
import random
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import httpx2

from benchmarks.history import CAMERAS, DAYS, UNREGISTERED, fill
from benchmarks.timing import milliseconds, report
from haulsight.settings import Settings
from haulsight.store import chores, discovery, tallies
from haulsight.store.site import open_database
from scripts.stack import stores
from scripts.stack.service import on_one_machine

REPEATS = 40


def places(chance: random.Random) -> dict[str, str]:
    """The whole year or some months of it, at all cameras or one, both ways or one."""
    first, last = sorted(chance.sample(range(1, 13), 2))
    period = {"from": f"2026-{first:02}-01", "to": f"2026-{last:02}-15"}
    camera = {"camera": f"cam{chance.randrange(CAMERAS)}"}
    options: list[dict[str, str]] = [period, camera, {"direction": "left"}]
    return {
        name: value for each in options if chance.random() < 0.5 for name, value in each.items()
    }


def time_queries(api: httpx2.Client) -> None:
    chance = random.Random(0)
    companies = [
        each["company"] for each in api.get("reports/counts?group_by=company").json()["items"][1:11]
    ]
    queries: dict[str, Callable[[], dict[str, str | int]]] = {
        **{f"reports/counts?interval={each}": dict for each in ("hour", "day", "month")},
        **{
            f"reports/counts?group_by={each}": dict
            for each in ("company", "sctg", "body", "camera")
        },
        "sightings?limit=30": dict,
        "sightings?limit=30&without=company": dict,
        "sightings?limit=1&reviewed=false": dict,
        "sightings?limit=30 by company": lambda: {"company": chance.choice(companies)},
        "sightings?limit=30 by body": lambda: {"body": chance.choice(["box", "tank", "van"])},
        "sightings?limit=30 by commodity": lambda: {"sctg": chance.choice(["07", "43", "39"])},
        "sightings?limit=30 by identifier": lambda: {"identifier": chance.randrange(10**6)},
        **dict.fromkeys(
            ["unknown-marks?limit=10", "cameras", "jobs?status=failed", "session"], dict
        ),
    }
    for name, more in queries.items():
        url = httpx2.URL(name.split()[0])
        urls = [
            url.copy_merge_params({"tz": "America/Chicago", **places(chance), **more()})
            for _ in range(REPEATS)
        ]
        report(
            query=name, ms_p50_p95=milliseconds(lambda url: api.get(url).raise_for_status(), urls)
        )


def time_changes(api: httpx2.Client) -> None:
    for kind in ("csv", "parquet"):
        started, day = time.perf_counter(), {"from": "2026-06-01", "to": "2026-06-03"}
        size = len(api.get(f"exports/sightings.{kind}", params=day).raise_for_status().content)
        rows = api.get("reports/counts", params=day).json()["items"][0]["count"]
        report(
            export=kind,
            rows=rows,
            mb=size // 10**6,
            seconds=round(time.perf_counter() - started, 1),
        )
    started = time.perf_counter()
    api.post("logos", json={"name": UNREGISTERED, "naics": "311919"}).raise_for_status()
    while api.get("session").json()["renaming"]:
        time.sleep(0.5)
    seconds = round(time.perf_counter() - started, 1)
    renamed = api.get("reports/counts", params={"company": UNREGISTERED}).json()["items"][0][
        "count"
    ]
    report(renamed=renamed, seconds=seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sightings", type=int, default=1_000_000)
    parser.add_argument("--postgresql", action="store_true")
    options = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as folder,
        stores.database_url(options.postgresql) as url,
    ):
        database = open_database(
            Settings.model_validate({"data_dir": Path(folder, "data"), "database_url": url or None})
        )
        fill(database, options.sightings)
        started = time.perf_counter()
        tallies.refresh(database, DAYS)
        with database.write() as session:
            discovery.recount(session, chores.pending(session, "recount", 10_000))
        report(sightings=options.sightings, tallying_s=round(time.perf_counter() - started))
        with on_one_machine(Path(folder), database_url=url) as running:
            headers = {"Authorization": f"Bearer {running.create_key('admin')}"}
            with httpx2.Client(base_url=f"{running.url}/v1/", headers=headers, timeout=600) as api:
                time_queries(api)
                time_changes(api)


if __name__ == "__main__":
    main()
