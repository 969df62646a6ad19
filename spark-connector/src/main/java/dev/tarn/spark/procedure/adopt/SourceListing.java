package dev.tarn.spark.procedure.adopt;

import dev.tarn.format.adopt.SourceFile;
import dev.tarn.format.manifest.FileFormat;
import dev.tarn.format.storage.FileInfo;
import dev.tarn.format.storage.Locations;
import dev.tarn.format.storage.Storage;
import dev.tarn.spark.procedure.api.ArgumentType;
import dev.tarn.spark.procedure.api.Call;
import dev.tarn.spark.procedure.api.Parameter;
import dev.tarn.spark.procedure.api.SqlNames;
import java.net.URI;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.CatalogTablePartition;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalogUtils;
import org.apache.spark.sql.catalyst.catalog.SessionCatalog;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.jdk.javaapi.CollectionConverters;

/** Finds the files that a table is to take in, as Spark's own readers would. */
final class SourceListing {
  /** Such a log says which of the files beside it are live. */
  private static final Pattern TABLE_LOG =
      Pattern.compile(
          "(.*/)?(_delta_log/.*|_spark_metadata/.*|\\.hoodie/.*|metadata/[^/]*\\.metadata\\.json)");

  static final Parameter<String> SOURCE =
      Parameter.required(
          "source_table",
          ArgumentType.STRING,
          "A table of `spark_catalog`, or a format and a path: `` `parquet`.`/data/old` ``."
              + " The format is parquet, orc or avro.");

  private final Call call;
  private final Storage storage;
  private final List<String> name;

  /** All that a new table takes from a source. */
  record Contents(StructType schema, List<String> partitionColumns, List<SourceFile> files) {}

  SourceListing(Call call, Storage storage, String source) {
    this.call = call;
    this.storage = storage;
    this.name = SqlNames.parse(source);
  }

  /** The files in folders with these values. All have the same partition columns. */
  List<SourceFile> files(Map<String, String> partitionFilter) {
    List<SourceFile> all =
        folderFormat().map(format -> under(folder(), format, Map.of())).orElseGet(this::ofTable);
    checkAlike(all);
    return all.stream()
        .filter(file -> matches(file, partitionFilter))
        .sorted(Comparator.comparing(SourceFile::path))
        .toList();
  }

  Contents describe() {
    List<SourceFile> files = files(Map.of());
    if (folderFormat().isEmpty()) {
      CatalogTable table = table();
      return new Contents(
          table.schema(), CollectionConverters.asJava(table.partitionColumnNames()), files);
    }
    // Without merging, a column that only some files have would be lost.
    StructType schema =
        call.spark().read().format(name.get(0)).option("mergeSchema", true).load(folder()).schema();
    List<String> partitionColumns =
        Stream.of(schema.fieldNames())
            .filter(column -> !files.isEmpty() && files.get(0).partition().containsKey(column))
            .toList();
    return new Contents(schema, partitionColumns, files);
  }

  private Optional<FileFormat> folderFormat() {
    return formatIn(name.get(0))
        .filter(found -> name.size() == 2 && found.name().equalsIgnoreCase(name.get(0)));
  }

  private String folder() {
    return Locations.absolute(name.get(1));
  }

  CatalogTable table() {
    SessionCatalog catalog = call.spark().sessionState().catalog();
    if (name.size() > 3 || (name.size() == 3 && !name.get(0).equalsIgnoreCase("spark_catalog"))) {
      throw call.invalid("the source must be a table of spark_catalog, or like `parquet`.`/path`.");
    }
    TableIdentifier identifier =
        new TableIdentifier(
            name.get(name.size() - 1),
            Option.apply(name.size() > 1 ? name.get(name.size() - 2) : null));
    try {
      return catalog.getTableMetadata(identifier);
    } catch (AnalysisException e) {
      throw call.invalid(
          "spark_catalog has no table %s. For a folder, write `parquet`.`/path`."
              .formatted(String.join(".", name)));
    }
  }

  private List<SourceFile> ofTable() {
    CatalogTable table = table();
    FileFormat format = formatOf(table, table.storage().serde());
    boolean isHive = Option.apply("hive").equals(table.provider());
    if (table.partitionColumnNames().isEmpty() || !(isHive || table.tracksPartitionsInCatalog())) {
      return under(folderOf(table.location()), format, Map.of());
    }
    List<SourceFile> files = new ArrayList<>();
    for (CatalogTablePartition partition :
        CollectionConverters.asJava(
            call.spark()
                .sessionState()
                .catalog()
                .listPartitions(table.identifier(), Option.empty()))) {
      String folder = folderOf(partition.location());
      if (storage.exists(folder)) {
        files.addAll(
            under(
                folder,
                formatOf(table, partition.storage().serde()),
                CollectionConverters.asJava(partition.spec())));
      }
    }
    return files;
  }

  private FileFormat formatOf(CatalogTable table, Option<String> serde) {
    String provider = table.provider().getOrElse(() -> "hive");
    boolean transactional = table.properties().get("transactional").exists(Boolean::parseBoolean);
    return formatIn(provider.equalsIgnoreCase("hive") ? serde.getOrElse(() -> "") : provider)
        .filter(format -> !transactional)
        .orElseThrow(
            () ->
                call.invalid(
                    "%s is not a plain Parquet, ORC or Avro table. Copy it with INSERT ... SELECT."
                        .formatted(table.identifier().unquotedString())));
  }

  private static Optional<FileFormat> formatIn(String providerOrSerde) {
    return Stream.of(FileFormat.PARQUET, FileFormat.ORC, FileFormat.AVRO)
        .filter(format -> providerOrSerde.toUpperCase(Locale.ROOT).contains(format.name()))
        .findFirst();
  }

  private static String folderOf(URI location) {
    return new Path(location).toString();
  }

  private List<SourceFile> under(String root, FileFormat format, Map<String, String> rootValues) {
    FileInfo top = storage.info(root);
    List<SourceFile> files = new ArrayList<>();
    for (FileInfo file : top.isFolder() ? storage.listRecursively(root) : List.of(top)) {
      String relative = top.isFolder() ? Locations.relativize(root, file.path()) : "";
      if (TABLE_LOG.matcher(relative).matches()) {
        throw call.invalid(
            ("%s holds a Delta, Hudi or Iceberg table or a stream's output, whose log says which"
                    + " files count. Use import_delta, register_table or INSERT ... SELECT.")
                .formatted(root));
      }
      List<String> parts = List.of(relative.split("/"));
      if (file.lengthBytes() > 0 && parts.stream().noneMatch(SourceListing::isHidden)) {
        files.add(
            new SourceFile(
                file.path(),
                file.lengthBytes(),
                format,
                partitionOf(parts.subList(0, parts.size() - 1), rootValues)));
      }
    }
    return files;
  }

  private static boolean isHidden(String name) {
    return name.startsWith(".")
        || (name.startsWith("_") && !name.contains("="))
        || name.endsWith("._COPYING_");
  }

  private static Map<String, @Nullable String> partitionOf(
      List<String> folders, Map<String, String> rootValues) {
    Map<String, @Nullable String> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    values.putAll(rootValues);
    for (String folder : folders) {
      int equals = folder.indexOf('=');
      if (equals > 0) {
        values.put(
            ExternalCatalogUtils.unescapePathName(folder.substring(0, equals)),
            ExternalCatalogUtils.unescapePathName(folder.substring(equals + 1)));
      }
    }
    for (Map.Entry<String, @Nullable String> entry : values.entrySet()) {
      if (ExternalCatalogUtils.DEFAULT_PARTITION_NAME().equals(entry.getValue())) {
        entry.setValue(null);
      }
    }
    return values;
  }

  private void checkAlike(List<SourceFile> files) {
    for (SourceFile file : files) {
      if (!file.partition().keySet().equals(files.get(0).partition().keySet())) {
        throw call.invalid(
            "%s and %s are partitioned by different columns. Add them separately."
                .formatted(files.get(0).path(), file.path()));
      }
    }
  }

  private boolean matches(SourceFile file, Map<String, String> partitionFilter) {
    for (Map.Entry<String, String> wanted : partitionFilter.entrySet()) {
      if (!file.partition().containsKey(wanted.getKey())) {
        throw call.invalid(
            "partition_filter names '%s', but the source is partitioned by %s."
                .formatted(wanted.getKey(), file.partition().keySet()));
      }
      String value =
          Objects.requireNonNullElse(
              file.partition().get(wanted.getKey()), ExternalCatalogUtils.DEFAULT_PARTITION_NAME());
      if (!value.equals(wanted.getValue())) {
        return false;
      }
    }
    return true;
  }
}
