"""Runs the statements of SQL files in the Spark of spark-submit or SPARK_REMOTE; prints rows."""

import re
import sys
from pathlib import Path

from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
spark.sql("USE lake")
for path in sys.argv[1:]:
    text = re.sub(r"--.*", "", Path(path).read_text(encoding="utf-8"))
    for statement in filter(str.strip, text.split(";")):
        for row in spark.sql(statement).collect():
            print(" | ".join(map(str, row)))
