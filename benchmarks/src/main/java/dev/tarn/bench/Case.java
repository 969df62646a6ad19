package dev.tarn.bench;

import dev.tarn.bench.data.Shape;
import dev.tarn.bench.data.Shapes;
import dev.tarn.bench.run.Engine;
import dev.tarn.bench.run.Options;
import dev.tarn.bench.workload.Workload;
import java.util.List;
import java.util.function.Function;
import org.apache.commons.io.FilenameUtils;

/** A workload on a shape: one line of the report. */
record Case(Workload workload, Shape shape) {
  static List<Case> chosenBy(Options options) {
    List<Workload> workloads = matching(Workload.all(), Workload::name, options.workloads);
    return matching(Shapes.all(), Shape::name, options.shapes).stream()
        .flatMap(shape -> workloads.stream().map(workload -> new Case(workload, shape)))
        .filter(chosen -> chosen.workload.runsOn(chosen.shape))
        .toList();
  }

  String name() {
    return shape.equals(Shapes.LINEITEM) ? workload.name() : workload.name() + "@" + shape.name();
  }

  boolean runsOn(Engine engine) {
    return workload.runsOn(engine)
        && (engine.usesIcebergFormat() || !shape.layout().needsIcebergFormat());
  }

  private static <T> List<T> matching(List<T> all, Function<T, String> name, List<String> globs) {
    List<String> names = all.stream().map(name).toList();
    for (String glob : globs) {
      if (names.stream().noneMatch(known -> FilenameUtils.wildcardMatch(known, glob))) {
        throw new IllegalArgumentException("'" + glob + "' is none of " + String.join(", ", names));
      }
    }
    return all.stream()
        .filter(
            item -> globs.stream().anyMatch(g -> FilenameUtils.wildcardMatch(name.apply(item), g)))
        .toList();
  }
}
