"""Requests and watches that outlast a control plane that restarts."""

import http.client
import json
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from urllib.parse import quote

from e2e.support.api import PATIENCE_SECONDS, Api, ApiError, Object

BROKEN = (OSError, http.client.HTTPException)


def insist[T](request: Callable[[], T], final: tuple[int, ...] = ()) -> T | None:
    """Repeats it until it succeeds, or gets one of the `final` codes, which gives None."""
    deadline = time.monotonic() + 2 * PATIENCE_SECONDS
    while True:
        try:
            return request()
        except (ApiError, *BROKEN) as error:
            if isinstance(error, ApiError) and error.code in final:
                return None
            if time.monotonic() > deadline or (isinstance(error, ApiError) and error.code in (400, 413, 422)):
                raise
        time.sleep(0.2)


def pages(api: Api, target: str) -> Iterator[Object]:
    token = ""
    while True:
        yield (page := api.call("GET", f"{target}?limit=500&continue={quote(token)}"))
        if not (token := page["metadata"].get("continue", "")):
            return


def items(api: Api, target: str) -> list[Object]:
    return insist(lambda: [item for page in pages(api, target) for item in page["items"]]) or []


class Follower:
    """Tells of each version of each object in a collection, and of its removal. It keeps none of them."""

    def __init__(
        self, api: Api, target: str, on_change: Callable[[Object], None], on_removal: Callable[[str], None]
    ) -> None:
        self._api, self._target, self._on_change, self._on_removal = api, target, on_change, on_removal
        self._uids, self._version, self._is_stopped = set[str](), "", False
        threading.Thread(target=self._run, daemon=True).start()

    def stop(self) -> None:
        self._is_stopped = True

    def _run(self) -> None:
        while not self._is_stopped:
            with suppress(ApiError, json.JSONDecodeError, *BROKEN):
                if not self._version:
                    self._list()
                self._watch()
            time.sleep(0.1)

    def _list(self) -> None:
        listed = list(pages(self._api, self._target))
        found = {item["metadata"]["uid"]: item for page in listed for item in page["items"]}
        for uid in self._uids - found.keys():
            self._on_removal(uid)
        for item in found.values():
            self._on_change(item)
        self._uids, self._version = set(found), listed[0]["metadata"]["resourceVersion"]

    def _watch(self) -> None:
        with closing(self._api.connect()) as connection:
            target = f"{self._target}?watch=1&resourceVersion={self._version}"
            connection.request("GET", target, headers={"Authorization": f"Bearer {self._api.token}"})
            for line in connection.getresponse():
                event = json.loads(line)
                if self._is_stopped or event.get("type", "ERROR") == "ERROR":
                    self._version = ""
                    return
                uid, self._version = (event["object"]["metadata"][key] for key in ("uid", "resourceVersion"))
                if event["type"] == "DELETED":
                    self._uids.discard(uid)
                    self._on_removal(uid)
                else:
                    self._uids.add(uid)
                    self._on_change(event["object"])
