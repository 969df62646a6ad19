package dev.tarn.format.client;

import dev.tarn.format.catalog.Catalog;
import dev.tarn.format.catalog.Table;
import dev.tarn.format.catalog.TableDefinition;
import dev.tarn.format.commit.Committed;
import dev.tarn.format.commit.Committer;
import dev.tarn.format.commit.FileChange;
import dev.tarn.format.commit.Operation;
import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.error.TarnException;
import dev.tarn.format.evolution.ColumnProperties;
import dev.tarn.format.evolution.PropertyUpdate;
import dev.tarn.format.evolution.SchemaUpdate;
import dev.tarn.format.evolution.SpecUpdate;
import dev.tarn.format.expression.Expression;
import dev.tarn.format.expression.Term;
import dev.tarn.format.maintenance.history.Refs;
import dev.tarn.format.manifest.ContentFile;
import dev.tarn.format.metadata.AsOf;
import dev.tarn.format.metadata.Snapshot;
import dev.tarn.format.metadata.TableMetadata;
import dev.tarn.format.metadata.TableName;
import dev.tarn.format.partition.NamedTerm;
import dev.tarn.format.partition.PartitionSpec;
import dev.tarn.format.partition.SortOrder;
import dev.tarn.format.partition.TermParser;
import dev.tarn.format.schema.Schema;
import dev.tarn.format.settings.MetadataProperties;
import dev.tarn.format.settings.TableProperties;
import dev.tarn.format.write.TableWriter;
import dev.tarn.format.write.WriteTarget;
import dev.tarn.parquet.vector.Batch;
import dev.tarn.parquet.vector.BatchSource;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;

/**
 * Reads and changes one table. Each call starts from the table's newest version, and each change is
 * one commit. Thread-safe.
 *
 * <p>A row is a map from column name to value; {@code docs/java-api.md} lists the class that holds
 * each type.
 */
public record TableClient(Catalog catalog, TableName name) {
  /** Creates an unpartitioned table with the default properties. */
  public static TableClient create(Catalog catalog, TableName name, Schema schema) {
    return create(catalog, name, schema, List.of(), Map.of());
  }

  /**
   * Creates a table.
   *
   * @param partitioning terms as in SQL, such as {@code month(day)} or {@code bucket(16, id)}
   */
  public static TableClient create(
      Catalog catalog,
      TableName name,
      Schema schema,
      List<String> partitioning,
      Map<String, String> properties) {
    int formatVersion = MetadataProperties.FORMAT_VERSION.from(properties);
    Map<String, String> stored = TableProperties.ofNewTable(formatVersion);
    stored.putAll(PropertyUpdate.checked(properties));
    PartitionSpec spec =
        SpecUpdate.initial(schema, partitioning.stream().map(TermParser::parseTerm).toList());
    catalog.create(
        name, new TableDefinition(formatVersion, schema, spec, SortOrder.UNSORTED, null, stored));
    return new TableClient(catalog, name);
  }

  /** The table's schemas, snapshots and properties as they are now. */
  public TableMetadata metadata() {
    return catalog.load(name).metadata();
  }

  /**
   * A column, or with dots a field of a struct, for {@link dev.tarn.format.expression.Expressions}
   * to build filters on.
   */
  public Term column(String column) {
    Schema schema = metadata().schema();
    return Term.of(schema, Query.field(schema, column).id());
  }

  /** Every row of the table as it is now. */
  public Query query() {
    Table table = catalog.load(name);
    TableMetadata metadata = table.metadata();
    return new Query(table, metadata.currentSnapshot().orElse(null), metadata.schema());
  }

  /** Every row of a snapshot, under its own columns, or of a branch, under today's. */
  public Query query(AsOf version) {
    if (version.equals(AsOf.CURRENT)) {
      return query();
    }
    Table table = catalog.load(name);
    TableMetadata metadata = table.metadata();
    Snapshot snapshot = Refs.require(table, version);
    boolean isBranch =
        version instanceof AsOf.Ref ref
            && Objects.requireNonNull(metadata.refs().get(ref.name())).isBranch();
    return new Query(table, snapshot, isBranch ? metadata.schema() : metadata.schemaOf(snapshot));
  }

  /** Adds rows, which are taken one at a time. A column that a row leaves out gets its default. */
  public Committed append(Iterable<? extends Map<String, ?>> rows) {
    Table table = catalog.load(name);
    return append(table, new RowBatches(table.metadata().schema(), rows.iterator()));
  }

  /** Adds batches that have a vector for each column, in order, and closes their source. */
  public Committed append(BatchSource batches) {
    try (batches) {
      return append(catalog.load(name), batches);
    }
  }

  /** Deletes the rows that match. Files that hold no others are dropped without being read. */
  public Committed delete(Expression filter) {
    Table table = catalog.load(name);
    Expression checked = JavaFilters.toStored(table.metadata(), filter);
    return commit(
        table, FileChange.builder(FileChange.Intent.MODIFY).removeMatching(checked).build());
  }

  /** Adds, drops, renames or widens columns. The edits run again if another commit comes first. */
  public Committed updateSchema(Consumer<SchemaUpdate> edits) {
    return commit(
        attempt -> {
          SchemaUpdate update = new SchemaUpdate(attempt.base());
          edits.accept(update);
          return update.changes();
        });
  }

  /** Partitions new files by these terms. Existing files stay as they are. */
  public Committed partitionBy(String... terms) {
    List<NamedTerm> parsed = Arrays.stream(terms).map(TermParser::parseTerm).toList();
    return commit(attempt -> new SpecUpdate(attempt.base()).replaceAll(parsed).changes());
  }

  /** Commits any other change, such as one of {@link Refs}. */
  public Committed commit(Operation operation) {
    return commit(catalog.load(name), operation);
  }

  private Committed commit(Table table, Operation operation) {
    return new Committer(catalog).commit(table, operation);
  }

  private Committed append(Table table, BatchSource batches) {
    refuseRulesInSql(table.metadata());
    List<ContentFile> files;
    try (TableWriter writer = new TableWriter(WriteTarget.of(table.metadata(), table.storage()))) {
      for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
        writer.write(batch);
      }
      files = writer.finish();
    }
    // After a failure the files stay, as orphans at worst: the commit may have landed.
    return commit(table, FileChange.builder(FileChange.Intent.APPEND).add(files).build());
  }

  private void refuseRulesInSql(TableMetadata table) {
    for (String key : table.properties().keySet()) {
      if (key.startsWith(MetadataProperties.CONSTRAINT.name())
          || ColumnProperties.isRuleFor(table.schema(), key)) {
        throw new TarnException(
            ErrorCode.UNSUPPORTED,
            """
            Cannot append to %s: its property '%s' holds a constraint, a length or a default that \
            only Spark can apply. Write through Spark.\
            """
                .formatted(name, key));
      }
    }
  }
}
