import random
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from haulsight.store import tallies
from haulsight.store.counts import count_passages
from haulsight.store.filters import Filters
from haulsight.store.mappings import set_mapping
from haulsight.store.uploads import delete_job
from tests.store.traffic import add_job

START = datetime(2026, 10, 28, tzinfo=UTC)


def test_tallies_always_agree_with_the_sightings(site):
    chance = random.Random(0)

    def moment():
        return START + timedelta(minutes=chance.randrange(8 * 24 * 60))

    def add():
        trucks = [chance.sample("ABC", chance.randrange(3)) for _ in range(chance.randrange(3))]
        return add_job(site, moment(), chance.choice(["north", "south", None]), trucks)

    def check():
        for _ in range(25):
            start, end = sorted([moment(), moment()])
            span = (
                chance.choice([start, None]),
                chance.choice([end, None]),
                chance.choice(["north", None]),
            )
            groups, interval = chance.choice(
                [(["company"], None), (["sctg"], None), ([], "day"), ([], None)]
            )
            zone = ZoneInfo(chance.choice(["America/New_York", "Asia/Kathmandu"]))
            with site.database.read() as session:
                quick, plain = (
                    count_passages(session, Filters(*span, counted=counted), groups, interval, zone)
                    for counted in (None, True)
                )
            assert quick == plain

    jobs = [add() for _ in range(40)]
    tallies.refresh(site.database, 100)
    check()
    for job_id in jobs[:4]:
        delete_job(site, "test", job_id)
        add()
    check()
    tallies.refresh(site.database, 100)
    with site.database.write() as session:
        set_mapping(session, "test", "311", "06")
    check()


def test_an_hour_without_trucks_is_told_from_one_without_uploads(site):
    for hour, trucks in ((0, [["Bex"]]), (1, []), (3, [[]])):
        add_job(site, START + timedelta(hours=hour), trucks=trucks)
    with site.database.read() as session:
        rows = count_passages(session, Filters(), [], "hour", ZoneInfo("UTC"))
        sectors = count_passages(session, Filters(), ["naics"], None, ZoneInfo("UTC"), 2)
    assert [(row["period"].hour, row["count"], row["uploads"]) for row in rows] == [
        (0, 1, 1),
        (1, 0, 1),
        (3, 1, 1),
    ]
    assert {row["naics"] for row in sectors} == {"31-33", None}
