package dev.tarn.bench;

import static java.util.stream.Collectors.joining;

import dev.tarn.bench.data.Shapes;
import dev.tarn.bench.run.Engine;
import dev.tarn.bench.run.Measurement;
import dev.tarn.bench.workload.Goal;
import dev.tarn.bench.workload.Goal.BoundedGrowth;
import dev.tarn.bench.workload.Goal.Speedup;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.ToDoubleFunction;

/** A Markdown table of median seconds and ratios, then notes, failures and disagreements. */
final class Report {
  private static final String LINE = "| %-34s | %8s | %8s | %8s | %8s | %7s | %-11s |";
  private static final double TARGET_FOR_OTHER_SHAPES = 2;
  private static final List<Engine> COLUMNS =
      List.of(Engine.TARN, Engine.ICEBERG, Engine.DELTA, Engine.PARQUET);

  private final List<String> lines = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();
  private final List<String> problems = new ArrayList<>();

  Report() {
    lines.add(LINE.formatted("Workload", "Tarn", "Iceberg", "Delta", "Parquet", "Ratio", "Target"));
    lines.add("|:--|--:|--:|--:|--:|--:|:--|");
  }

  static String progress(Case chosen, Engine engine, Measurement measured) {
    String runs =
        measured.seconds().getOrDefault("", List.of()).stream()
            .map(Report::seconds)
            .collect(joining(" "));
    String outcome = measured.failure() != null ? "failed" : seconds(measured.total()) + " s";
    return "%s %s: %s  %s".formatted(engine.label(), chosen.name(), outcome, runs);
  }

  void add(Case chosen, Map<Engine, Measurement> measurements) {
    Map<Engine, Measurement> finished = new EnumMap<>(Engine.class);
    measurements.forEach(
        (engine, measured) -> {
          if (measured.failure() != null) {
            problems.add(
                "%s FAILED on %s: %s".formatted(chosen.name(), engine.label(), measured.failure()));
            return;
          }
          finished.put(engine, measured);
          if (!measured.note().isEmpty()) {
            notes.add("%s on %s: %s".formatted(chosen.name(), engine.label(), measured.note()));
          }
        });
    Goal goal = chosen.workload().goal();
    if (goal instanceof BoundedGrowth growth) {
      finished.values().forEach(measured -> addGrowth(chosen, measured, growth.limit()));
    } else if (goal instanceof Speedup speedup) {
      boolean isLineitem = chosen.shape().equals(Shapes.LINEITEM);
      addSpeedup(chosen, finished, isLineitem ? speedup.ratio() : TARGET_FOR_OTHER_SHAPES);
    }
  }

  private void addSpeedup(Case chosen, Map<Engine, Measurement> finished, double target) {
    Set<String> parts = new LinkedHashSet<>();
    finished.values().forEach(measured -> parts.addAll(measured.seconds().keySet()));
    // A recalled peer may have run more of the parts than the others.
    finished.values().forEach(measured -> parts.retainAll(measured.seconds().keySet()));
    addLine(
        chosen.name(),
        finished,
        measured -> parts.stream().mapToDouble(measured::median).sum(),
        target);
    if (parts.size() > 1) {
      parts.forEach(part -> addLine("  " + part, finished, measured -> measured.median(part), 1));
    }
    compareAnswers(chosen, finished);
  }

  boolean hasProblems() {
    return !problems.isEmpty();
  }

  String text() {
    return String.join("\n", lines)
        + notes.stream().map(note -> "\n- " + note).collect(joining("", "\n", "\n"))
        + String.join("\n", problems);
  }

  private void addLine(
      String name,
      Map<Engine, Measurement> finished,
      ToDoubleFunction<Measurement> time,
      double target) {
    double[] times =
        COLUMNS.stream()
            .map(finished::get)
            .mapToDouble(measured -> measured == null ? Double.NaN : time.applyAsDouble(measured))
            .toArray();
    double bestPeer =
        finished.entrySet().stream()
            .filter(entry -> entry.getKey() != Engine.TARN)
            .mapToDouble(entry -> time.applyAsDouble(entry.getValue()))
            .min()
            .orElse(Double.NaN);
    double ratio = bestPeer / times[0];
    boolean known = !Double.isNaN(ratio);
    String verdict = ratio >= target ? " met" : " missed";
    lines.add(
        LINE.formatted(
            name,
            seconds(times[0]),
            seconds(times[1]),
            seconds(times[2]),
            seconds(times[3]),
            known ? String.format(Locale.ROOT, "%.2fx", ratio) : "",
            known ? String.format(Locale.ROOT, "%.1fx%s", target, verdict) : ""));
  }

  private void addGrowth(Case chosen, Measurement measured, double limit) {
    double before = measured.median(BoundedGrowth.BEFORE);
    double after = measured.median(BoundedGrowth.AFTER);
    notes.add(
        String.format(
            Locale.ROOT,
            "%s: from %.4f s to %.4f s is %.2fx, and the limit of %.1fx is %s",
            chosen.name(),
            before,
            after,
            after / before,
            limit,
            after / before <= limit ? "met" : "missed"));
  }

  private void compareAnswers(Case chosen, Map<Engine, Measurement> finished) {
    Map<String, Map.Entry<Engine, String>> first = new HashMap<>();
    finished.forEach(
        (engine, measured) -> {
          for (Map.Entry<String, String> answer : measured.answers().entrySet()) {
            Map.Entry<Engine, String> own = Map.entry(engine, answer.getValue());
            Map.Entry<Engine, String> other = first.putIfAbsent(answer.getKey(), own);
            if (other != null && !other.getValue().equals(own.getValue())) {
              problems.add(
                  "%s ANSWERS DIFFER (%s): %s but %s"
                      .formatted(chosen.name(), answer.getKey(), other, own));
              break;
            }
          }
        });
  }

  private static String seconds(double value) {
    return Double.isNaN(value) ? "" : String.format(Locale.ROOT, "%.3f", value);
  }
}
