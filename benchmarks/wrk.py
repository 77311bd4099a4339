"""Runs wrk, and sums up several runs."""

import json
import secrets
import statistics
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

SCRIPT = Path(__file__).with_name("requests.lua")
UNIQUE = "~" * 12


class Measure(NamedTuple):
    rate: float
    median_ms: float
    p99_ms: float
    requests: int

    def __str__(self):
        return f"{self.rate:>8,.0f}/s  median {self.median_ms:6.1f} ms  p99 {self.p99_ms:6.1f} ms"


def request(path, key=None, body=None, **headers):
    content = "" if body is None else json.dumps(body)
    headers = {"Host": "127.0.0.1", **{name.replace("_", "-"): value for name, value in headers.items()}}
    if key:
        headers["Authorization"] = f"Bearer {key}"
    if content:
        headers |= {"Content-Type": "application/json", "Content-Length": len(content)}
    lines = [
        f"{'POST' if content else 'GET'} {path} HTTP/1.1",
        *(f"{name}: {value}" for name, value in headers.items()),
    ]
    return "\r\n".join([*lines, "", content])


def visitor(n):
    """The header that a proxy would add, so that the limit for each address counts as it would in use."""
    return {"X_Forwarded_For": f"198.51.100.{n % 250}"}


def run(url, requests, connections, seconds):
    """Fails if any reply is an error."""
    with tempfile.NamedTemporaryFile("w", newline="") as file:
        file.write("\0".join(requests))
        file.flush()
        options = ["-t1", f"-c{connections}", f"-d{seconds}s", "--timeout", "30s", "-s", SCRIPT]
        arguments = [file.name, str(secrets.randbelow(9 * 10**11))]
        output = subprocess.check_output(["wrk", *options, url, "--", *arguments], text=True)
    count, microseconds, median, p99, errors = map(int, output.partition("RESULT")[2].split())
    assert count and not errors, f"{errors} of {count} requests failed:\n{requests[0][:300]}\n{output}"
    return Measure(count * 1e6 / microseconds, median / 1000, p99 / 1000, count)


def median(measures):
    rates, medians, p99s, counts = zip(*measures, strict=True)
    return Measure(*map(statistics.median, (rates, medians, p99s)), sum(counts))
