"""Imports a file of new players and exports it again: rows a second and the command's peak memory."""

import argparse
import csv
import json
import os
import subprocess
import sys
import time
from pathlib import Path

import xlsxwriter

from benchmarks import loading
from boards.files.limits import SHEET_ROWS

HEADER = ["player", "name", "country", "score"]


def records(count):
    for n in range(1, count + 1):
        yield loading.player(n), loading.name(n), loading.COUNTRIES[n % len(loading.COUNTRIES)], loading.score(n)


def write(path, count):
    if path.suffix == ".xlsx":
        with xlsxwriter.Workbook(path, {"constant_memory": True}) as book:
            sheet = book.add_worksheet()
            sheet.write_row(0, 0, HEADER)
            for n, record in enumerate(records(count), 1):
                sheet.write_row(n, 0, record)
        return
    with path.open("w", newline="") as file:
        if path.suffix == ".csv":
            csv.writer(file).writerow(HEADER)
            csv.writer(file).writerows(records(count))
        else:
            file.writelines(json.dumps(dict(zip(HEADER, record, strict=True))) + "\n" for record in records(count))


def measure(site, title, rows, output, *args):
    """The time is the whole command's, with its start and, for an import, its checking pass."""
    started = time.perf_counter()
    with output.open("wb") as file:
        process = subprocess.Popen([*site.command, *map(str, args)], env=site.env, stdout=file)
        _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - started
    assert status == 0, f"{args} failed"
    peak = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    print(f"{title:<16}{rows / seconds:>10,.0f} rows/s{seconds:>9.1f} s{peak:>7.0f} MiB", flush=True)


def check(exported, count):
    """Every player once, with their own name and score, best first and otherwise in the order of the file."""
    previous, rank = (float("-inf"), 0), 0
    with exported.open(encoding="utf-8-sig", newline="") as file:
        for rank, row in enumerate(csv.DictReader(file), 1):
            n = int(row["Player"][1:])
            assert (int(row["Rank"]), row["Name"], int(row["Score"])) == (rank, loading.name(n), loading.score(n))
            assert previous < (previous := (-loading.score(n), n))
    assert rank == count


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.files", description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--format", choices=["csv", "jsonl", "xlsx"], default="csv", help="Of the imported file.")
    parser.add_argument("--schedules", default="all-time", help="The board's, with commas. Default: %(default)s.")
    parser.add_argument("--exports", default="csv,json,xlsx", help="The formats to time. Default: %(default)s.")
    parser.add_argument("--dry-run", action="store_true", help="Also time the preview.")
    options = parser.parse_args()
    with loading.running_site() as site:
        rows, folder, game = options.rows, Path(site.data_dir).parent, loading.Game(site, "files")
        game.client.put("/api/v1/boards/big", json={"schedules": options.schedules.split(",")}).raise_for_status()
        write(source := folder / f"results.{options.format}", rows)
        print(f"{rows:,} rows, {source.stat().st_size / 2**20:,.0f} MiB; schedules: {options.schedules}")
        if options.dry_run:
            measure(site, "preview", rows, folder / "said", "import_scores", "big", source, "--dry-run")
        measure(site, f"import {options.format}", rows, folder / "said", "import_scores", "big", source)
        assert game.get("/boards/big/top")["total"] == rows
        for format in dict.fromkeys(["csv", *options.exports.split(",")]):
            if format != "xlsx" or rows < SHEET_ROWS:
                output = folder / f"export.{format}"
                measure(site, f"export {format}", rows, output, "export_standings", "big", "--format", format)
        check(folder / "export.csv", rows)
        print("The export has every row of the file, in the right order.")


if __name__ == "__main__":
    main()
