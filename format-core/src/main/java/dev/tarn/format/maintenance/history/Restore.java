package dev.tarn.format.maintenance.history;

import static java.util.stream.Collectors.toSet;

import dev.tarn.format.catalog.Table;
import dev.tarn.format.commit.Attempt;
import dev.tarn.format.commit.FileChange;
import dev.tarn.format.commit.Operation;
import dev.tarn.format.commit.SnapshotSummary;
import dev.tarn.format.commit.WriteMarkers;
import dev.tarn.format.evolution.Promotions;
import dev.tarn.format.evolution.SchemaUpdate;
import dev.tarn.format.evolution.SortOrders;
import dev.tarn.format.manifest.FileDifference;
import dev.tarn.format.manifest.ManifestFile;
import dev.tarn.format.manifest.Manifests;
import dev.tarn.format.metadata.AsOf;
import dev.tarn.format.metadata.Change;
import dev.tarn.format.metadata.Snapshot;
import dev.tarn.format.metadata.SnapshotRef;
import dev.tarn.format.metadata.TableMetadata;
import dev.tarn.format.partition.PartitionField;
import dev.tarn.format.partition.PartitionSpec;
import dev.tarn.format.partition.Transform;
import dev.tarn.format.schema.Field;
import dev.tarn.format.schema.Schema;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Brings back a snapshot's rows and columns as a new commit on a branch, so that history stays a
 * line and readers of changes see what came and went.
 */
public record Restore(AsOf target, String branch) implements Operation {

  @Override
  public List<Change> changesFrom(Attempt attempt) {
    Snapshot snapshot = snapshotIn(attempt.table());
    if (!branch.equals(SnapshotRef.MAIN)) {
      checkSameColumns(attempt, snapshot);
      return restoreFiles(attempt, snapshot);
    }
    Operation layout = before -> restoreLayout(before, snapshot);
    return layout
        .andThen(Restore::fitOtherFiles)
        .andThen(before -> restoreFiles(before, snapshot))
        .changesFrom(attempt);
  }

  /** The snapshot to bring back. A moment is one in the history of the branch itself. */
  public Snapshot snapshotIn(Table table) {
    Snapshot head = table.metadata().head(branch).orElse(null);
    if (target instanceof AsOf.Time time && head != null && !branch.equals(SnapshotRef.MAIN)) {
      return table
          .metadata()
          .ancestors(head.id())
          .filter(snapshot -> snapshot.timestampMillis() <= time.instant().toEpochMilli())
          .findFirst()
          .orElseThrow(() -> HistoryErrors.snapshotNotFound(table.name(), target));
    }
    return Refs.require(table, target);
  }

  private void checkSameColumns(Attempt attempt, Snapshot snapshot) {
    TableMetadata table = attempt.base();
    if (!table.schemaOf(snapshot).fields().equals(table.schema().fields())) {
      throw HistoryErrors.invalid(
          """
          Cannot restore branch '%s' of %s to snapshot %d: the columns have changed since, and all \
          branches share them. Restore main, or move the branch with REPLACE BRANCH.\
          """
              .formatted(branch, attempt.name(), snapshot.id()));
    }
  }

  private List<Change> restoreFiles(Attempt attempt, Snapshot snapshot) {
    Snapshot head = attempt.base().head(branch).or(attempt.base()::currentSnapshot).orElse(null);
    FileDifference difference =
        FileDifference.between(new Manifests(attempt.storage(), attempt.base()), head, snapshot);
    OldDeleteFiles old = new OldDeleteFiles(attempt, difference.gainedFiles());
    FileChange change =
        FileChange.builder(FileChange.Intent.MODIFY)
            .reinstate(difference.gained().stream().filter(e -> !old.contains(e.file())).toList())
            .add(old.writeVectorsFor(snapshot))
            .remove(difference.lostFiles())
            .branch(branch)
            .basedOn(head)
            .evenIfEmpty()
            .build();
    // Writes that are undone must be possible to repeat, so their markers go back too.
    String markers = WriteMarkers.toJson(WriteMarkers.at(attempt.base(), snapshot));
    Map<String, String> summary =
        Map.of(
            SnapshotSummary.RESTORED_SNAPSHOT_ID,
            Long.toString(snapshot.id()),
            WriteMarkers.KEY,
            markers);
    return Refs.needing(snapshot, new Annotated(change, summary)).changesFrom(attempt);
  }

  private static List<Change> restoreLayout(Attempt attempt, Snapshot snapshot) {
    TableMetadata base = attempt.base();
    Schema schema = base.schemaOf(snapshot);
    List<Change> changes = new ArrayList<>();
    if (schema.id() != base.currentSchemaId()) {
      changes.add(new Change.SetCurrentSchema(schema.id()));
    }
    Optional<PartitionSpec> spec = specFor(attempt, snapshot, schema);
    if (spec.isEmpty()) {
      int newId = base.specs().stream().mapToInt(PartitionSpec::id).max().orElse(0) + 1;
      changes.add(new Change.AddSpec(PartitionSpec.UNPARTITIONED.withId(newId)));
      changes.add(new Change.SetDefaultSpec(Change.LAST_ADDED));
    } else if (spec.get().id() != base.defaultSpecId()) {
      changes.add(new Change.SetDefaultSpec(spec.get().id()));
    }
    if (!base.sortOrder().fields().stream()
        .allMatch(key -> fits(schema, key.sourceId(), key.transform()))) {
      changes.addAll(SortOrders.changesTo(base, List.of()));
    }
    return changes;
  }

  /**
   * Other branches are read with the table's schema, and so are the partitions of the files that
   * this commit removes. So a column gets no narrower or stricter than they need it.
   */
  private static List<Change> fitOtherFiles(Attempt attempt) {
    TableMetadata table = attempt.base();
    SchemaUpdate update = new SchemaUpdate(table);
    Set<Integer> partitionSources =
        table.specs().stream()
            .flatMap(spec -> spec.fields().stream())
            .map(PartitionField::sourceId)
            .collect(toSet());
    table.schemas().stream()
        .flatMap(schema -> schema.allFields().stream())
        .filter(field -> partitionSources.contains(field.id()))
        .forEach(field -> widenTo(field, update, table));
    table.refs().entrySet().stream()
        .filter(ref -> ref.getValue().isBranch() && !ref.getKey().equals(SnapshotRef.MAIN))
        .flatMap(ref -> table.head(ref.getKey()).stream())
        .flatMap(head -> table.schemaOf(head).allFields().stream())
        .filter(field -> table.schema().findField(field.id()).isPresent())
        .forEach(
            field -> {
              widenTo(field, update, table);
              if (!field.required() && update.schema().field(field.id()).required()) {
                update.allowNulls(update.schema().nameParts(field.id()));
              }
            });
    return update.changes();
  }

  private static void widenTo(Field other, SchemaUpdate update, TableMetadata table) {
    update
        .schema()
        .findField(other.id())
        .filter(own -> Promotions.isAllowed(own.type(), other.type(), table.formatVersion()))
        .filter(own -> !other.type().isNested())
        .ifPresent(own -> update.widen(update.schema().nameParts(own.id()), other.type()));
  }

  /**
   * Today's partitioning stays if it fits the columns, unless the table has been replaced since. A
   * snapshot does not record the spec of its day, so the newest one among its files stands in.
   */
  private static Optional<PartitionSpec> specFor(
      Attempt attempt, Snapshot snapshot, Schema schema) {
    TableMetadata base = attempt.base();
    Stream<PartitionSpec> ofItsFiles =
        new Manifests(attempt.storage(), base)
            .list(snapshot).stream()
                .filter(manifest -> manifest.content() == ManifestFile.Content.DATA)
                .map(manifest -> base.spec(manifest.specId()))
                .sorted(Comparator.comparingInt(PartitionSpec::id).reversed());
    boolean isAncestor = Refs.ancestorsOfMain(base).anyMatch(each -> each.id() == snapshot.id());
    Stream<PartitionSpec> preferred =
        isAncestor
            ? Stream.concat(Stream.of(base.spec()), ofItsFiles)
            : Stream.concat(ofItsFiles, Stream.of(base.spec()));
    return Stream.concat(preferred, base.specs().stream().filter(spec -> spec.fields().isEmpty()))
        .filter(
            spec ->
                spec.fields().stream()
                    .allMatch(
                        field ->
                            field.isVoid() || fits(schema, field.sourceId(), field.transform())))
        .findFirst();
  }

  private static boolean fits(Schema schema, int sourceId, Transform transform) {
    return schema.findField(sourceId).filter(field -> transform.accepts(field.type())).isPresent();
  }
}
