import pytest

from tests.scenes import truck_jpeg
from tests.service.api import ok, refused

CAMERA = "reports"


@pytest.fixture(scope="module", autouse=True)
def traffic(api):
    """Around the night when New York's clocks went back."""
    ok(api.post("/v1/cameras", json={"name": CAMERA, "time_zone": "America/New_York"}), 201)
    for lettering, time in [
        ("Frito-Lay", "2026-10-31T23:30:00-04:00"),
        ("Frito-Lay", "2026-11-01T01:30:00-04:00"),
        ("WERNER", "2026-11-01T01:30:00-05:00"),
        (None, "2026-11-01T23:30:00-05:00"),
    ]:
        api.analyse(truck_jpeg(lettering), camera=CAMERA, captured_at=time)


@pytest.mark.parametrize(
    ("filters", "count"),
    [
        ({}, 4),
        ({"company": "frito-lay"}, 2),
        ({"company": "' OR 1=1 --"}, 0),
        ({"naics": "484"}, 1),
        ({"naics": "31-33"}, 2),
        ({"sctg": "7"}, 2),
        ({"body": "tank"}, 0),
        ({"from": "2026-11-01", "to": "2026-11-02"}, 3),
        ({"from": "2026-11-01T06:30:00 00:00"}, 2),
        ({"to": "2026-11-01T06:30:00Z"}, 2),
    ],
)
def test_lists_and_counts_agree(api, filters, count):
    times = [
        each["seen_at"]
        for each in api.everything("/v1/sightings", camera=CAMERA, limit=1, **filters)
    ]
    assert times == sorted(set(times), reverse=True)
    assert len(times) == count
    assert api.everything("/v1/reports/counts", camera=CAMERA, **filters) == [{"count": count}]


@pytest.mark.parametrize(
    ("interval", "expected"),
    [
        (
            "hour",
            {
                "10-31T23:00:00-04:00": 1,
                "11-01T01:00:00-04:00": 1,
                "11-01T01:00:00-05:00": 1,
                "11-01T23:00:00-05:00": 1,
            },
        ),
        ("day", {"10-31T00:00:00-04:00": 1, "11-01T00:00:00-04:00": 3}),
        ("week", {"10-26T00:00:00-04:00": 4}),
        ("month", {"10-01T00:00:00-04:00": 1, "11-01T00:00:00-04:00": 3}),
    ],
)
def test_periods_are_local(api, interval, expected):
    rows = api.everything("/v1/reports/counts", camera=CAMERA, interval=interval)
    assert [(row["period"][5:], row["count"]) for row in rows] == list(expected.items())


def test_groups(api):
    rows = api.everything("/v1/reports/counts", camera=CAMERA, group_by="camera,company,sctg")
    assert {tuple(row.values()) for row in rows} == {
        (CAMERA, "Frito-Lay", "07", 2),
        (CAMERA, "Werner Enterprises", None, 1),
        (CAMERA, None, None, 1),
    }
    assert "group_by" in refused(api.get("/v1/reports/counts?group_by=colour"), 422)
