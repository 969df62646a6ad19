package dev.tarn.spark.source;

import dev.tarn.format.catalog.Catalog;
import dev.tarn.format.catalog.Table;
import dev.tarn.format.commit.Committed;
import dev.tarn.format.commit.Committer;
import dev.tarn.format.commit.Operation;
import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.error.TarnException;
import dev.tarn.format.metadata.AsOf;
import dev.tarn.format.metadata.Change;
import dev.tarn.format.metadata.Snapshot;
import dev.tarn.format.metadata.SnapshotRef;
import dev.tarn.format.metadata.TableMetadata;
import dev.tarn.format.metadata.TableName;
import dev.tarn.format.scan.RequiredColumns;
import dev.tarn.format.schema.Field;
import dev.tarn.format.schema.MetadataColumns;
import dev.tarn.format.schema.Schema;
import dev.tarn.format.storage.Storage;
import dev.tarn.format.transaction.Transaction;
import dev.tarn.format.transaction.TransactionErrors;
import dev.tarn.spark.convert.PaddedColumns;
import dev.tarn.spark.convert.SparkTransforms;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table as one statement sees it. It lives on the driver.
 *
 * @param catalogName what Spark calls the catalog
 * @param table includes any pending changes
 * @param asOf the snapshot or branch that was asked for; null for the table as it is
 * @param schema the columns at that snapshot: a branch has the table's current ones
 * @param pending changes of the statement that the next commit carries along
 */
public record TableHandle(
    String catalogName,
    Catalog catalog,
    Table table,
    @Nullable AsOf asOf,
    Schema schema,
    @Nullable PendingChanges pending) {

  public static TableHandle of(String catalogName, Catalog catalog, Table table) {
    return new TableHandle(catalogName, catalog, table, null, table.metadata().schema(), null);
  }

  public TableName name() {
    return table.name();
  }

  /** The name with its catalog, quoted as SQL needs. */
  public String sqlName() {
    List<String> parts = new ArrayList<>(List.of(catalogName));
    parts.addAll(name().parts());
    return SparkTransforms.quote(parts);
  }

  public TableMetadata metadata() {
    return table.metadata();
  }

  public Storage storage() {
    return table.storage();
  }

  /**
   * The snapshot to read; empty if the table is. A branch that a write is yet to create starts from
   * main.
   */
  public Optional<Snapshot> snapshot() {
    return Optional.ofNullable(asOf)
        .flatMap(chosen -> chosen.findIn(metadata()))
        .or(metadata()::currentSnapshot);
  }

  /**
   * The metadata columns that can be selected: those whose names the table's own columns leave
   * free.
   */
  public List<Field> metadataColumns() {
    return MetadataColumns.selectable(metadata().unifiedPartitionType(), metadata().formatVersion())
        .stream()
        .filter(
            column ->
                schema.fields().stream()
                    .noneMatch(own -> own.name().equalsIgnoreCase(column.name())))
        .toList();
  }

  /** The table's columns, then its metadata columns. */
  public Schema readableSchema() {
    return schema.withFields(
        Stream.concat(schema.fields().stream(), metadataColumns().stream()).toList());
  }

  public PaddedColumns paddedColumns() {
    return new PaddedColumns(schema, metadata().properties());
  }

  /** Whether this is a branch, which can be written, and not a tag or a past snapshot. */
  public boolean isWritable() {
    return asOf == null || isBranch(asOf);
  }

  /** The branch that writes go to. */
  public String branch() {
    if (!isWritable()) {
      throw new TarnException(
          ErrorCode.INVALID_ARGUMENT,
          "Cannot write to %s at the %s: only a branch can change, not a tag or a past snapshot."
              .formatted(name(), asOf));
    }
    return asOf instanceof AsOf.Ref ref ? ref.name() : SnapshotRef.MAIN;
  }

  /**
   * The table at a snapshot, tag or branch, which must exist, with the schema that belongs to it.
   */
  public TableHandle at(AsOf chosen) {
    checkNoOther(chosen);
    Optional<Snapshot> snapshot = chosen.findIn(metadata());
    if (snapshot.isEmpty() && !chosen.equals(AsOf.CURRENT)) {
      throw new TarnException(
          chosen instanceof AsOf.Ref ? ErrorCode.REF_NOT_FOUND : ErrorCode.SNAPSHOT_NOT_FOUND,
          "Table %s has no %s. Its 'history' and 'refs' tables list what can be read."
              .formatted(name(), chosen));
    }
    Schema columns =
        isBranch(chosen) ? metadata().schema() : metadata().schemaOf(snapshot.orElseThrow());
    return new TableHandle(catalogName, catalog, table, chosen, columns, pending);
  }

  /** The table at a branch, which a write creates if it does not exist. */
  public TableHandle writingTo(String branch) {
    AsOf chosen = new AsOf.Ref(branch);
    checkNoOther(chosen);
    return new TableHandle(catalogName, catalog, table, chosen, schema, pending);
  }

  /**
   * The table as a scan with these options reads it. The schema stays, since Spark has already
   * resolved the query against it.
   */
  public TableHandle reading(Map<String, String> options) {
    Optional<AsOf> chosen = SnapshotOptions.asOf(options);
    if (chosen.isEmpty()) {
      return inSession();
    }
    TableHandle moved = at(chosen.get());
    return new TableHandle(catalogName, catalog, table, moved.asOf, schema, pending);
  }

  /** The table for a read of past commits, whose rows may be older than a NOT NULL. */
  public TableHandle allowingOldNulls() {
    Schema columns = RequiredColumns.allowingOldNulls(schema, metadata());
    return new TableHandle(catalogName, catalog, table, asOf, columns, pending);
  }

  /** The table as a write with these options changes it. */
  public TableHandle writing(Map<String, String> options) {
    TableHandle target =
        SnapshotOptions.BRANCH.findIn(options).map(this::writingTo).orElseGet(this::inSession);
    String branch = target.branch();
    SnapshotOptions.wapBranch()
        .filter(wap -> !wap.equals(branch))
        .ifPresent(
            wap -> {
              throw new TarnException(
                  ErrorCode.INVALID_ARGUMENT,
                  "Cannot write to branch '%s' of %s while spark.wap.branch is '%s'. Name only one of them."
                      .formatted(branch, name(), wap));
            });
    return target;
  }

  /**
   * The table at the session's write-audit-publish branch, unless a snapshot or branch has been
   * chosen.
   */
  public TableHandle inSession() {
    return asOf == null ? SnapshotOptions.wapBranch().map(this::writingTo).orElse(this) : this;
  }

  /**
   * The table as it would be after these changes, which are published only with the next {@link
   * #commit}.
   */
  public TableHandle withPending(List<Change> changes) {
    checkOutsideTransaction("change the definition of");
    PendingChanges all =
        pending == null ? new PendingChanges(table, changes) : pending.followedBy(changes);
    TableMetadata changed = metadata().apply(changes);
    return new TableHandle(
        catalogName, catalog, table.withMetadata(changed), asOf, changed.schema(), all);
  }

  /** Commits the operation, together with any pending changes. */
  public Committed commit(Operation operation) {
    return commit(operation, UnaryOperator.identity());
  }

  /** The same, where {@code wrapping} is given the pending changes and the operation as one. */
  public Committed commit(Operation operation, UnaryOperator<Operation> wrapping) {
    if (catalog instanceof Transaction transaction) {
      SessionTransaction.checkMayChange(transaction, name());
      return transaction.stage(table, wrapping.apply(operation));
    }
    Committer committer = new Committer(catalog);
    return pending == null
        ? committer.commit(table, wrapping.apply(operation))
        : pending.commit(committer, operation, wrapping);
  }

  /** Refuses what a transaction cannot undo; {@code verb} comes before the table's name. */
  public void checkOutsideTransaction(String verb) {
    if (catalog.isProvisional()) {
      throw TransactionErrors.notInside(verb + " " + name());
    }
  }

  private boolean isBranch(AsOf chosen) {
    return chosen instanceof AsOf.Ref ref
        && Optional.ofNullable(metadata().refs().get(ref.name()))
            .map(SnapshotRef::isBranch)
            .orElse(true);
  }

  private void checkNoOther(AsOf chosen) {
    if (asOf != null && !asOf.equals(chosen)) {
      throw new TarnException(
          ErrorCode.INVALID_ARGUMENT,
          "Cannot use %s at both the %s and the %s. Choose one.".formatted(name(), asOf, chosen));
    }
  }
}
