"""Time the import of a generated FMCSA company census as long and as wide as the real one.

python -m benchmarks.census [--rows N] [--postgresql]
"""

import argparse
import os
import random
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.search import invented_name
from benchmarks.timing import report, time_command
from scripts.stack import stores

CARGO, OTHER = 30, 113


def write_census(path: Path, rows: int) -> None:
    chance = random.Random(0)
    columns = ["DOT_NUMBER", "LEGAL_NAME", "DBA_NAME", "CLASSDEF"]
    columns += [f"CRGO_{each}" for each in range(CARGO)] + [
        f"OTHER_{each}" for each in range(OTHER)
    ]
    tails = [
        ",".join(
            [
                invented_name(chance),
                "",
                "AUTHORIZED FOR HIRE",
                *chance.choices(["", "X"], [14, 1], k=CARGO),
                *chance.choices(["", "12", "1200 MAIN ST"], [6, 3, 1], k=OTHER),
            ]
        )
        for _ in range(997)
    ]
    with path.open("w") as file:
        file.write(",".join(columns) + "\n")
        # 7,919 is prime, so this shuffles the numbers as the real file does.
        file.writelines(f"{row * 7919 % rows + 1},{tails[row % 997]}\n" for row in range(rows))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=4_500_000)
    parser.add_argument("--postgresql", action="store_true")
    options = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as folder,
        stores.database_url(options.postgresql) as url,
    ):
        os.environ.update(HAULSIGHT_DATA_DIR=folder, HAULSIGHT_DATABASE_URL=url)
        write_census(path := Path(folder, "census.csv"), options.rows)
        started = time.perf_counter()
        run = time_command(
            [sys.executable, "-m", "haulsight", "catalog", "import-fmcsa", str(path)]
        )
        report(
            rows=options.rows,
            file_mb=path.stat().st_size // 10**6,
            seconds=round(time.perf_counter() - started),
            peak_mb=run.peak_mb,
        )


if __name__ == "__main__":
    main()
