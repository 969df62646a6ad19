package dev.tarn.bench;

import dev.tarn.bench.run.Engine;
import dev.tarn.bench.run.Measurement;
import dev.tarn.bench.run.Options;
import java.io.IOException;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;

/** Runs each engine in turn and prints the report. It exits with 1 on a failure or wrong answer. */
public final class Benchmark {
  private static final Measurement UNFINISHED =
      new Measurement(Map.of(), Map.of(), "", "its JVM ended early");

  private Benchmark() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    Options options = new Options();
    CommandLine parser = parser(options);
    List<Case> cases;
    try {
      parser.parseArgs(arguments);
      cases = Case.chosenBy(options);
    } catch (ParameterException | IllegalArgumentException e) {
      System.err.println(e.getMessage());
      System.exit(2);
      return;
    }
    if (options.help) {
      parser.usage(System.out);
      return;
    }
    Results results = new Results(options);
    for (Engine engine : options.engines) {
      for (Case chosen : cases) {
        results.forget(chosen, engine);
      }
      if (cases.stream().anyMatch(chosen -> chosen.runsOn(engine))) {
        EngineProcess.run(engine, options, arguments);
      }
    }
    Report report = new Report();
    for (Case chosen : cases) {
      report.add(chosen, measurements(results, chosen));
    }
    System.out.println(report.text());
    System.exit(report.hasProblems() ? 1 : 0);
  }

  static CommandLine parser(Options options) {
    return new CommandLine(options).setCaseInsensitiveEnumValuesAllowed(true);
  }

  private static Map<Engine, Measurement> measurements(Results results, Case chosen)
      throws IOException {
    Map<Engine, Measurement> found = new EnumMap<>(Engine.class);
    for (Engine engine : Engine.values()) {
      if (results.options().engines.contains(engine) && chosen.runsOn(engine)) {
        found.put(engine, results.find(chosen, engine).orElse(UNFINISHED));
      } else if (results.options().recall) {
        results.find(chosen, engine).ifPresent(earlier -> found.put(engine, earlier));
      }
    }
    return found;
  }
}
