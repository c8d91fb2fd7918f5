import httpx
from rich import print


def next_high_tide(station_url: str) -> None:
    tides = httpx.get(station_url).json()
    print(next(tide["time"] for tide in tides if tide["kind"] == "high"))
