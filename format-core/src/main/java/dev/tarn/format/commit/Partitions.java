package dev.tarn.format.commit;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toSet;

import dev.tarn.format.expression.Constant;
import dev.tarn.format.expression.Expression;
import dev.tarn.format.expression.Expressions;
import dev.tarn.format.expression.Term;
import dev.tarn.format.manifest.ContentFile;
import dev.tarn.format.manifest.FileFilter;
import dev.tarn.format.manifest.ManifestFile;
import dev.tarn.format.metadata.TableMetadata;
import dev.tarn.format.partition.PartitionField;
import dev.tarn.format.partition.PartitionTuple;
import dev.tarn.format.partition.Transform;
import dev.tarn.format.schema.Values;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** The partitions that some files are in, as filters on rows and on manifests. */
public final class Partitions {
  private final TableMetadata table;
  private final Map<Integer, Set<PartitionTuple>> bySpec;
  private final Map<Integer, FileFilter> manifestFilters = new HashMap<>();

  public Partitions(TableMetadata table, Collection<ContentFile> files) {
    this.table = table;
    this.bySpec =
        files.stream()
            .collect(groupingBy(ContentFile::specId, mapping(ContentFile::partition, toSet())));
  }

  boolean hasSpec(int specId) {
    return bySpec.containsKey(specId);
  }

  public boolean contains(ContentFile file) {
    return bySpec.getOrDefault(file.specId(), Set.of()).contains(file.partition());
  }

  /** Whether the manifest can list a file of one of these partitions. */
  public boolean mayBeIn(ManifestFile manifest) {
    Set<PartitionTuple> tuples = bySpec.get(manifest.specId());
    if (tuples == null || manifest.liveFiles() == 0) {
      return false;
    }
    FileFilter filter =
        manifestFilters.computeIfAbsent(
            manifest.specId(), specId -> new FileFilter(table, box(specId, tuples)));
    return filter.residual(manifest) != Constant.FALSE;
  }

  /** Passes exactly the rows that belong in these partitions, whatever spec they lie under. */
  public Expression exactFilter() {
    List<Expression> filters = new ArrayList<>();
    bySpec.forEach((specId, tuples) -> tuples.forEach(t -> filters.add(box(specId, Set.of(t)))));
    return Expressions.or(filters);
  }

  /** Passes those rows and perhaps others, and is quick to evaluate however many they are. */
  public Expression looseFilter() {
    return Expressions.or(
        bySpec.entrySet().stream().map(spec -> box(spec.getKey(), spec.getValue())).toList());
  }

  /** Passes the rows whose value for each partition field occurs in one of the tuples. */
  private Expression box(int specId, Set<PartitionTuple> tuples) {
    List<PartitionField> fields = table.spec(specId).fields();
    List<Expression> filters = new ArrayList<>();
    for (int position = 0; position < fields.size(); position++) {
      PartitionField field = fields.get(position);
      if (!field.isVoid() && !(field.transform() instanceof Transform.Unknown)) {
        filters.add(isAmong(field, position, tuples));
      }
    }
    return Expressions.and(filters);
  }

  private Expression isAmong(PartitionField field, int position, Set<PartitionTuple> tuples) {
    Term term =
        Term.of(table.newestSchemaWith(field.sourceId()), field.sourceId())
            .transformedBy(field.transform());
    List<Object> values =
        tuples.stream()
            .map(tuple -> tuple.get(position))
            .filter(Objects::nonNull)
            .map(value -> Values.widen(term.type(), value))
            .toList();
    Expression in = Expressions.in(term, values);
    return values.size() == tuples.size() ? in : Expressions.or(in, Expressions.isNull(term));
  }
}
