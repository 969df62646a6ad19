package dev.tarn.bench.workload;

import dev.tarn.bench.data.Layout;
import dev.tarn.bench.data.Shape;
import dev.tarn.bench.data.Shapes;
import dev.tarn.bench.run.Engine;
import dev.tarn.bench.run.Meter;
import dev.tarn.bench.run.Options;
import dev.tarn.bench.workload.Goal.BoundedGrowth;
import dev.tarn.bench.workload.Goal.Speedup;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;

/** Something to time. */
public record Workload(
    String name, Goal goal, Needs needs, Length length, Data data, Consumer<Trial> body) {
  /** What an engine must have to take part. */
  enum Needs {
    FILES,
    TRANSACTIONS,
    MANIFESTS,
    TARN
  }

  /** How long a run takes. The shorter it is, the more runs the JVM needs to warm up. */
  enum Length {
    INSTANT(30, 15),
    SHORT(8, 7),
    MEDIUM(4, 5),
    LONG(2, 3);

    private final int warmups;
    private final int runs;

    Length(int warmups, int runs) {
      this.warmups = warmups;
      this.runs = runs;
    }
  }

  /** Which shapes it runs on. */
  enum Data {
    ANY_SHAPE,
    ANY_LOADED_IN_ONE_STATEMENT,
    ITS_OWN
  }

  /** Every workload, in the order in which they run. */
  public static List<Workload> all() {
    return List.of(
        plain("scan-all", 2, Length.MEDIUM, Data.ANY_SHAPE, Reads::scanAll),
        plain("scan-sum", 2, Length.SHORT, Data.ANY_SHAPE, Reads::scanSum),
        plain("scan-filter", 2.5, Length.SHORT, Data.ANY_SHAPE, Reads::scanFilter),
        plain("lookup-clustered", 2, Length.INSTANT, Data.ITS_OWN, Reads::lookupClustered),
        plain("lookup-unclustered", 4, Length.SHORT, Data.ITS_OWN, Reads::lookupUnclustered),
        plain("count", 2, Length.INSTANT, Data.ITS_OWN, Reads::count),
        plain("tpch", 1.5, Length.LONG, Data.ITS_OWN, Tpch::run),
        plan("plan-first", 3, Length.MEDIUM, Planning::first),
        plan("plan-by-stats", 20, Length.SHORT, Planning::byStatistics),
        plan("plan-by-partition", 2, Length.INSTANT, Planning::byPartition),
        plain("load", 2, Length.LONG, Data.ANY_LOADED_IN_ONE_STATEMENT, Loads::load),
        plain("load-partitioned", 2.5, Length.LONG, Data.ITS_OWN, Loads::loadPartitioned),
        change("delete-row", 3, Length.SHORT, Data.ITS_OWN, Changes::deleteRow),
        change("delete-1pct", 2, Length.MEDIUM, Data.ANY_SHAPE, Changes::deleteScattered),
        change("update-1pct", 2, Length.MEDIUM, Data.ANY_SHAPE, Changes::updateScattered),
        change("merge-recent", 4, Length.MEDIUM, Data.ITS_OWN, Changes::mergeRecent),
        change("merge-scattered", 2, Length.MEDIUM, Data.ANY_SHAPE, Changes::mergeScattered),
        change("scan-after-changes", 2, Length.SHORT, Data.ITS_OWN, Changes::scanAfterwards),
        change("insert", 4, Length.LONG, Data.ITS_OWN, Inserts::oneWriter),
        change("read-after-inserts", 4, Length.SHORT, Data.ITS_OWN, Inserts::readAfterwards),
        change("insert-8-writers", 6, Length.LONG, Data.ITS_OWN, Inserts::eightWriters),
        change("optimize", 3, Length.LONG, Data.ITS_OWN, Loads::optimize),
        change("scan-after-optimize", 1.5, Length.MEDIUM, Data.ITS_OWN, Loads::scanAfterOptimize),
        change("stream-append", 2, Length.INSTANT, Data.ITS_OWN, Incremental::streamAppend),
        change("stream-upsert", 2, Length.MEDIUM, Data.ITS_OWN, Incremental::streamUpsert),
        change("change-feed", 2, Length.LONG, Data.ITS_OWN, Incremental::changeFeed),
        change("import-parquet", 2, Length.LONG, Data.ITS_OWN, Imports::parquet),
        alone("import-delta", new Speedup(1), Length.LONG, Imports::delta),
        alone("growth-merge", new BoundedGrowth(1.5), Length.SHORT, Growth::merge),
        alone("growth-read", new BoundedGrowth(2), Length.INSTANT, Growth::read),
        alone("growth-commit", new BoundedGrowth(3), Length.INSTANT, Growth::commit),
        plan("features", 2, Length.LONG, Features::run),
        plan("remove-orphans", 2, Length.LONG, Cleanups::removeOrphans),
        plan("expire", 2, Length.LONG, Cleanups::expire));
  }

  public boolean runsOn(Shape shape) {
    return switch (data) {
      case ANY_SHAPE -> true;
      case ANY_LOADED_IN_ONE_STATEMENT ->
          shape.layout() == Layout.PLAIN || shape.layout() == Layout.PARTITIONED;
      case ITS_OWN -> shape.equals(Shapes.LINEITEM);
    };
  }

  public boolean runsOn(Engine engine) {
    return switch (needs) {
      case FILES -> true;
      case TRANSACTIONS -> engine != Engine.PARQUET;
      case MANIFESTS -> engine.usesIcebergFormat();
      case TARN -> engine == Engine.TARN;
    };
  }

  public Meter newMeter(Options options) {
    return new Meter(
        options.seed,
        Objects.requireNonNullElse(options.warmups, length.warmups),
        Objects.requireNonNullElse(options.runs, length.runs));
  }

  private static Workload plain(
      String name, double target, Length length, Data data, Consumer<Trial> body) {
    return new Workload(name, new Speedup(target), Needs.FILES, length, data, body);
  }

  private static Workload plan(String name, double target, Length length, Consumer<Trial> body) {
    return new Workload(name, new Speedup(target), Needs.MANIFESTS, length, Data.ITS_OWN, body);
  }

  private static Workload change(
      String name, double target, Length length, Data data, Consumer<Trial> body) {
    return new Workload(name, new Speedup(target), Needs.TRANSACTIONS, length, data, body);
  }

  private static Workload alone(String name, Goal goal, Length length, Consumer<Trial> body) {
    return new Workload(name, goal, Needs.TARN, length, Data.ITS_OWN, body);
  }
}
