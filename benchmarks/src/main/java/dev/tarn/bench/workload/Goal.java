package dev.tarn.bench.workload;

/** What Tarn should reach in a workload. */
public sealed interface Goal {
  /** At least this many times as fast as the best peer, on {@code lineitem}. */
  record Speedup(double ratio) implements Goal {}

  /** At most this many times as slow on a grown table as on a young or small one. */
  record BoundedGrowth(double limit) implements Goal {
    public static final String BEFORE = "before";
    public static final String AFTER = "after";
  }
}
