"""Runs every benchmark whose inputs are given, one after another."""

import argparse
import subprocess
import sys

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("--data", help="the folder of corpora; without it, posts are made from the example's")
parser.add_argument("--sets", help="a folder of labelled CSV files, for the accuracy benchmarks")
args = parser.parse_args()

data = ["--data", args.data] if args.data else []
runs = dict.fromkeys(("score", "pipeline", "live", "interfaces"), data)
runs |= {name: [] for name in ("readers", "queue_scale", "faults", "composed")}
if data:
    runs |= dict.fromkeys(("accurate", "identities", "evidence", "urgency"), data)
    runs |= dict.fromkeys(("disguises", "ablation") if args.sets else (), (*data, "--sets", args.sets))
for name, flags in runs.items():
    print(f"\n## {name}\n", flush=True)
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}", *flags], check=True)
