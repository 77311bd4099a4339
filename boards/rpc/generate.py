"""Compiles leaderboard.proto. After changing it, run `python -m boards.rpc.generate`."""

import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).parent


def generate(target: Path) -> None:
    options = [f"--proto_path={HERE}", f"--python_out={target}", f"--pyi_out={target}"]
    subprocess.run([sys.executable, "-m", "grpc_tools.protoc", *options, "leaderboard.proto"], check=True)


if __name__ == "__main__":
    generate(HERE)
