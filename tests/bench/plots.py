"""plots.py RUN OUT: a run's six plots with pandas and matplotlib, as a peer for the benchmark.

It does less than telemetry_plots.sh: no times are parsed, and there are no PARSED files, legends,
markers or overview.
"""
import sys
from pathlib import Path

import pandas
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

RUN, OUT = map(Path, sys.argv[1:])


def log(kind: str, **options: object) -> pandas.DataFrame:
    return pandas.read_csv(RUN / f"{kind}_{RUN.name}.dat", comment="#", header=None, **options)


def save(kind: str, panels: list) -> None:
    figure = Figure(figsize=(16, 9), dpi=100)
    for number, values in enumerate(panels, start=1):
        axes = figure.add_subplot(len(panels), 1, number)
        axes.plot(values.values, linewidth=1)
        axes.grid()
    FigureCanvasAgg(figure).print_png(OUT / f"{kind}.png")


for stats in "gpu", "gpu_mem":
    save(stats, [log(stats)[3]])

gpus = log("gpu_long")
save("gpu_long", [gpus.loc[:, 1:2], gpus.loc[:, 3:4] / 1024])

processes = log("gpu_mem_long", skipinitialspace=True)
save("gpu_mem_long", [processes.loc[processes[1] == "python3_mv_gpu", 2] / 1024])

memory = log("sys_mem", sep=r"\s+")
memory["used"] = memory[3] + memory[15] - memory[[6, 9, 12, 18]].sum(axis=1)
save("sys_mem", [memory[["used", 3]] / 1024**2])

rows = log("sys_util", sep=r"\s+", skiprows=1, usecols=[2, 4], na_values=["%usr", "%sys"])
headers = rows.index[rows[2].isna()]
per_sample = headers[1] - headers[0]
user, system = (pandas.DataFrame(rows[at].values.reshape(-1, per_sample)) for at in (2, 4))
save("sys_util", [pandas.concat([user[1], system[1]], axis=1), system.loc[:, 2:], user.loc[:, 2:]])
