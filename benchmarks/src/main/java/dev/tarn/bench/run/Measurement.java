package dev.tarn.bench.run;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What one engine did in one workload.
 *
 * @param seconds the timed runs of each part; only TPC-H has more than one part
 * @param answers results that all engines must agree on, by a label that names the run
 * @param note a fact to print beside the time, such as the size of what was written
 */
public record Measurement(
    Map<String, List<Double>> seconds,
    Map<String, String> answers,
    String note,
    @Nullable String failure) {

  /** The sum of the parts' medians. */
  public double total() {
    return seconds.keySet().stream().mapToDouble(this::median).sum();
  }

  public double median(String part) {
    List<Double> sorted = seconds.getOrDefault(part, List.of()).stream().sorted().toList();
    return sorted.isEmpty()
        ? Double.NaN
        : (sorted.get(sorted.size() / 2) + sorted.get((sorted.size() - 1) / 2)) / 2;
  }
}
