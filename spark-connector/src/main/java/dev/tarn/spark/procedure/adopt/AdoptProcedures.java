package dev.tarn.spark.procedure.adopt;

import dev.tarn.format.adopt.FileInspector;
import dev.tarn.format.adopt.Import;
import dev.tarn.format.adopt.SourceFile;
import dev.tarn.format.catalog.Table;
import dev.tarn.format.commit.FileChange;
import dev.tarn.format.commit.Operation;
import dev.tarn.format.manifest.ContentFile;
import dev.tarn.format.metadata.Snapshot;
import dev.tarn.format.schema.Type;
import dev.tarn.format.storage.Locations;
import dev.tarn.spark.convert.SparkTypes;
import dev.tarn.spark.convert.SparkValues;
import dev.tarn.spark.procedure.api.ArgumentType;
import dev.tarn.spark.procedure.api.Call;
import dev.tarn.spark.procedure.api.Parameter;
import dev.tarn.spark.procedure.api.Procedure;
import dev.tarn.spark.write.SnapshotCommitter;
import dev.tarn.spark.write.WriteSettings;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;
import scala.Option;

/** {@code register_table} and {@code add_files}. */
public final class AdoptProcedures {
  private static final Parameter<String> METADATA_FILE =
      Parameter.required("metadata_file", ArgumentType.STRING, "The path of a `metadata.json`.");
  private static final Parameter<String> SOURCE =
      Parameter.required(
          "source_table",
          ArgumentType.STRING,
          "A table of `spark_catalog`, or a format and a path: `` `parquet`.`/data/old` ``."
              + " The format is parquet, orc or avro.");
  private static final Parameter<Map<String, String>> PARTITION_FILTER =
      Parameter.optional(
          "partition_filter", ArgumentType.STRING_MAP, "Takes only folders with these values.");
  private static final Parameter<Boolean> CHECK_DUPLICATES =
      Parameter.withDefault(
          "check_duplicate_files",
          ArgumentType.BOOLEAN,
          true,
          "Whether to refuse files that the table already has.");
  private static final Parameter<Integer> PARALLELISM =
      Parameter.optional(
          "parallelism", ArgumentType.INT, "How many tasks read footers; by default one per core.");

  public static final List<Procedure> ALL =
      List.of(
          Procedure.named(
                  "register_table",
                  "Gives an existing table's metadata a name in this catalog. The table gets"
                      + " `gc.enabled=false`, because its files may still belong to another.")
              .takes(Parameter.TABLE, METADATA_FILE)
              .returns(
                  "current_snapshot_id BIGINT, total_records_count BIGINT,"
                      + " total_data_files_count BIGINT",
                  AdoptProcedures::register),
          Procedure.named(
                  "add_files",
                  "Adds existing files to a table without copying them, once their columns have"
                      + " been checked against the table's.")
              .takes(Parameter.TABLE, SOURCE, PARTITION_FILTER, CHECK_DUPLICATES, PARALLELISM)
              .returns(
                  "added_files_count BIGINT, changed_partition_count BIGINT",
                  AdoptProcedures::addFiles));

  private AdoptProcedures() {}

  private static List<Row> register(Call call) {
    String file = Locations.absolute(call.get(METADATA_FILE).strip());
    Table table = call.catalog().register(call.tableName(), file);
    Optional<Snapshot> current = table.metadata().currentSnapshot();
    return List.of(
        RowFactory.create(
            current.map(Snapshot::id).orElse(null),
            total(current, "total-records"),
            total(current, "total-data-files")));
  }

  private static @Nullable Long total(Optional<Snapshot> snapshot, String key) {
    return snapshot.map(found -> found.summary().get(key)).map(Long::valueOf).orElse(null);
  }

  private static List<Row> addFiles(Call call) {
    WriteSettings settings = WriteSettings.of(call.table(), Map.of());
    List<SourceFile> sources =
        new SourceListing(call, call.find(PARTITION_FILTER).orElse(Map.of()))
            .filesOf(call.get(SOURCE));
    Import adoption = new Import(call.table().table(), sources.get(0).partition().keySet());
    List<ContentFile> placed =
        sources.stream()
            .map(file -> adoption.place(file, (type, text) -> parse(call, type, text, file)))
            .toList();
    List<ContentFile> files = inspect(call, adoption.inspector(), placed);
    SnapshotCommitter committer = new SnapshotCommitter(settings, "ADD FILES");
    Operation append =
        adoption
            .preparation()
            .andThen(committer.describe(FileChange.builder(FileChange.Intent.APPEND).add(files)));
    committer.commit(
        call.get(CHECK_DUPLICATES)
            ? Import.refusingDuplicates(files, settings.handle().branch()).andThen(append)
            : append);
    long partitions = files.stream().map(ContentFile::partition).distinct().count();
    return List.of(RowFactory.create((long) files.size(), partitions));
  }

  private static List<ContentFile> inspect(
      Call call, FileInspector inspector, List<ContentFile> placed) {
    JavaSparkContext context = JavaSparkContext.fromSparkContext(call.spark().sparkContext());
    int tasks = call.findPositive(PARALLELISM).orElse(context.defaultParallelism());
    return context
        .parallelize(placed, Math.min(tasks, placed.size()))
        .map(inspector::inspect)
        .filter(file -> file.recordCount() > 0)
        .collect();
  }

  /** Reads a folder's value as Spark does, so a timestamp is in the session's time zone. */
  private static Object parse(Call call, Type type, String text, SourceFile file) {
    String zone = call.spark().sessionState().conf().sessionLocalTimeZone();
    Object value =
        new Cast(
                Literal.create(text, DataTypes.StringType),
                SparkTypes.toSpark(type),
                Option.apply(zone),
                EvalMode.TRY())
            .eval(null);
    Object converted = SparkValues.fromSpark(type, value);
    if (converted == null) {
      throw call.invalid(
          "'%s' in the path of %s is not a value of type %s.".formatted(text, file.path(), type));
    }
    return converted;
  }
}
