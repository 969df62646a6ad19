package dev.tarn.format.maintenance.cleanup;

import dev.tarn.format.commit.Attempt;
import dev.tarn.format.commit.Operation;
import dev.tarn.format.manifest.ManifestFile;
import dev.tarn.format.metadata.Change;
import dev.tarn.format.metadata.TableMetadata;
import dev.tarn.format.partition.PartitionSpec;
import dev.tarn.format.schema.Schema;
import dev.tarn.format.settings.DeltaProperties;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Forgets the partition specs and schemas that no snapshot needs. */
public record UnusedLayouts() implements Operation {
  @Override
  public List<Change> changesFrom(Attempt attempt) {
    TableMetadata table = attempt.base();
    List<ManifestFile> manifests =
        NamedFiles.all(attempt.table()).visitMetadata(table.snapshots(), (path, kind) -> {});
    Set<Integer> usedSpecs = new HashSet<>(Set.of(table.defaultSpecId()));
    manifests.forEach(manifest -> usedSpecs.add(manifest.specId()));
    Set<Integer> usedSchemas = usedSchemas(table, usedSpecs, manifests);
    List<Integer> specs =
        table.specs().stream()
            .map(PartitionSpec::id)
            .filter(id -> !usedSpecs.contains(id))
            .toList();
    List<Integer> schemas =
        table.schemas().stream().map(Schema::id).filter(id -> !usedSchemas.contains(id)).toList();
    List<Change> changes = new ArrayList<>();
    if (!specs.isEmpty()) {
      changes.add(new Change.RemoveSpecs(specs));
    }
    // Past names decide how a published Delta log finds columns.
    if (!schemas.isEmpty() && !DeltaProperties.PUBLISH.from(table.properties())) {
      changes.add(new Change.RemoveSchemas(schemas));
    }
    return changes;
  }

  /** A dropped column's type is still needed to read partitions and equality deletes by it. */
  private static Set<Integer> usedSchemas(
      TableMetadata table, Set<Integer> usedSpecs, List<ManifestFile> manifests) {
    Set<Integer> used = new HashSet<>(Set.of(table.currentSchemaId()));
    table.snapshots().forEach(snapshot -> used.add(table.schemaOf(snapshot).id()));
    usedSpecs.stream()
        .flatMap(id -> table.spec(id).fields().stream())
        .forEach(field -> used.add(table.newestSchemaWith(field.sourceId()).id()));
    if (manifests.stream().anyMatch(each -> each.content() == ManifestFile.Content.DELETES)) {
      for (int fieldId = 1; fieldId <= table.lastColumnId(); fieldId++) {
        used.add(table.newestSchemaWith(fieldId).id());
      }
    }
    return used;
  }
}
