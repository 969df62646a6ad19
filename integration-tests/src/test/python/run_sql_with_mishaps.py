"""Does what run_sql.py does, with SQL functions that end an executor or hold a task up."""

import os
import runpy
import signal
import time
from pathlib import Path

from pyspark import TaskContext
from pyspark.sql import SparkSession

KILLED = Path("killed").absolute()
MEETINGS = Path("meetings").absolute()
PATIENCE_SECONDS = 60


def kill_once(value: int, fatal: bool) -> int:
    """Returns the value. The first fatal call kills its executor, this process's parent."""
    if fatal and not KILLED.exists():
        KILLED.touch()
        os.kill(os.getppid(), signal.SIGKILL)
        os.kill(os.getpid(), signal.SIGKILL)
    return value


def await_twin(value: int, meeting: str, waits: bool) -> int | None:
    """Returns the value once two attempts of the task are at this row, or in the end None."""
    task = TaskContext.get()
    if not waits or task is None:
        return value
    present = MEETINGS / meeting
    present.mkdir(parents=True, exist_ok=True)
    (present / str(task.taskAttemptId())).touch()
    deadline = time.monotonic() + PATIENCE_SECONDS
    while time.monotonic() < deadline:
        if len(list(present.iterdir())) > 1:
            return value
        time.sleep(0.01)
    return None


spark = SparkSession.builder.config("spark.python.use.daemon", "false").getOrCreate()
spark.udf.register("kill_once", kill_once, "int")
spark.udf.register("await_twin", await_twin, "int")
runpy.run_path(str(Path(__file__).with_name("run_sql.py")))
