package dev.tarn.it.differential;

import dev.tarn.it.Engine;
import dev.tarn.it.Lake;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** The real table {@code t}, what it should hold, and what has been done to it. */
final class Subject {
  final Dice dice;
  final Lake lake;
  final List<String> log = new ArrayList<>();

  /** What the table held at each snapshot, by id. */
  final Map<String, Model> snapshots = new LinkedHashMap<>();

  /** The current partition transforms, with %s for the column, by the id of that column. */
  final Map<Integer, String> partitioning = new LinkedHashMap<>();

  /** The ids of the fields that any spec, sort order or equality delete has used. */
  final Set<Integer> layoutSources = new HashSet<>();

  /** The row id that each key was first seen with, from version 3 on. */
  final Map<Long, Long> rowIds = new HashMap<>();

  Model model;
  int formatVersion;
  boolean partitioningChanged;

  /**
   * Iceberg 1.12 cannot use a table once a column that a past spec, order or delete needs is
   * dropped.
   */
  boolean usableByIceberg = true;

  /** Whose turn it is. */
  Engine engine = Engine.TARN;

  Subject(long seed) {
    dice = new Dice(seed);
    lake = dice.oneIn(2) ? Lake.create() : Lake.hadoop();
    model = Model.random(dice);
    formatVersion = dice.pick(List.of(1, 2, 2, 2, 3, 3));
    for (Engine each : Engine.values()) {
      lake.session(each).spark().conf().set("spark.sql.datetime.java8API.enabled", true);
    }
  }

  boolean isIcebergsTurn() {
    return engine == Engine.ICEBERG;
  }

  /** Runs a statement on the engine whose turn it is. */
  void run(String format, Object... arguments) {
    String sql = format.formatted(arguments);
    log.add("/* " + engine + " */ " + sql + ";");
    lake.session(engine).run(sql);
  }

  Dataset<Row> query(Engine reader, String sql) {
    return lake.session(reader).spark().sql(sql);
  }

  String qualifiedName() {
    return lake.namespace() + ".t";
  }
}
