import time

import httpx2


class Api(httpx2.Client):
    def __init__(self, url, key):
        self.key = key
        super().__init__(base_url=url, headers={"Authorization": f"Bearer {key}"}, timeout=120)

    def upload(self, content, wait=0, key=None, to="frames", name="road.jpg", **fields):
        headers = {"Idempotency-Key": key} if key else {}
        files = {"file": (name, content)}
        return self.post(
            f"/v1/{to}", params={"wait": wait}, headers=headers, data=fields, files=files
        )

    def analyse(self, content, **options):
        job = ok(self.upload(content, wait=100, **options))
        assert job["status"] == "done", job
        return job

    def everything(self, path, **params):
        page = ok(self.get(path, params=params))
        later = page["next_cursor"] and self.everything(
            path, **params | {"cursor": page["next_cursor"]}
        )
        return page["items"] + (later or [])


def ok(response, status=200):
    assert response.status_code == status, response.text
    return response.json() if response.content else None


def refused(response, status):
    """The problem document's detail."""
    problem = ok(response, status)
    assert response.headers["content-type"] == "application/problem+json"
    assert problem["status"] == status
    return problem["detail"]


def companies(job):
    return [company["name"] for sighting in job["sightings"] for company in sighting["companies"]]


def eventually(condition, timeout_s=90):
    deadline = time.monotonic() + timeout_s
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.2)
    return result
