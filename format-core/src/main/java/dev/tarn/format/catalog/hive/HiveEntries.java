package dev.tarn.format.catalog.hive;

import dev.tarn.format.catalog.PointerCatalog.Swap;
import dev.tarn.format.metadata.TableMetadata;
import dev.tarn.format.metadata.TableName;
import dev.tarn.format.schema.Field;
import dev.tarn.format.schema.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.metastore.TableType;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.SerDeInfo;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;

/** How an Iceberg table looks in a metastore: a pointer, and columns that are only for show. */
final class HiveEntries {
  static final String POINTER = "metadata_location";

  private static final String KIND = "table_type";
  private static final String ICEBERG = "ICEBERG";

  /** The width of the metastore's column for a column's type. */
  private static final int MAX_TYPE_LENGTH = 4000;

  private HiveEntries() {}

  /** The metadata file, if this is an Iceberg table. */
  static Optional<String> pointerOf(Table entry) {
    Map<String, String> parameters = entry.isSetParameters() ? entry.getParameters() : Map.of();
    return Optional.ofNullable(parameters.get(POINTER))
        .filter(location -> ICEBERG.equalsIgnoreCase(parameters.get(KIND)));
  }

  /** An external table, so that the metastore never moves or deletes its files. */
  static Table create(TableName name) {
    StorageDescriptor files = new StorageDescriptor();
    files.setInputFormat("org.apache.hadoop.mapred.FileInputFormat");
    files.setOutputFormat("org.apache.hadoop.mapred.FileOutputFormat");
    files.setSerdeInfo(
        new SerDeInfo(null, "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe", Map.of()));
    Table entry = new Table();
    entry.setDbName(name.namespace().get(0));
    entry.setTableName(name.name());
    entry.setOwner(System.getProperty("user.name"));
    entry.setTableType(TableType.EXTERNAL_TABLE.name());
    entry.setSd(files);
    entry.setPartitionKeys(List.of());
    entry.setParameters(new HashMap<>(Map.of("EXTERNAL", "TRUE", KIND, ICEBERG)));
    return entry;
  }

  static Table point(Table entry, Swap swap) {
    TableMetadata metadata = swap.to().metadata();
    entry.putToParameters(POINTER, swap.to().metadataFile());
    if (swap.from() != null) {
      entry.putToParameters("previous_" + POINTER, swap.from());
    }
    entry.getSd().setLocation(metadata.location());
    entry.getSd().setCols(metadata.schema().fields().stream().map(HiveEntries::column).toList());
    return entry;
  }

  /** Whether each position that both have is of the same type in both. */
  static boolean keepsColumnTypes(Table before, Table after) {
    List<FieldSchema> old = before.getSd().getCols();
    List<FieldSchema> next = after.getSd().getCols();
    return IntStream.range(0, Math.min(old.size(), next.size()))
        .allMatch(i -> old.get(i).getType().equals(next.get(i).getType()));
  }

  /** The metastore refuses names and types that Hive could not read, so those are simplified. */
  private static FieldSchema column(Field field) {
    String type = typeOf(field.type());
    return new FieldSchema(nameOf(field), type.length() > MAX_TYPE_LENGTH ? "string" : type, null);
  }

  private static String nameOf(Field field) {
    return field.name().matches("\\w{1,128}") ? field.name() : "_column_" + field.id();
  }

  private static String typeOf(Type type) {
    return switch (type.kind()) {
      case BOOLEAN, INT, FLOAT, DOUBLE, DATE, BINARY -> type.toString();
      case LONG -> "bigint";
      case DECIMAL -> type.toString().replace(" ", "");
      case TIMESTAMP, TIMESTAMPTZ, TIMESTAMP_NS, TIMESTAMPTZ_NS -> "timestamp";
      case FIXED, GEOMETRY, GEOGRAPHY -> "binary";
      case STRING, UUID, TIME, VARIANT, UNKNOWN -> "string";
      case LIST -> nested("array", type, field -> typeOf(field.type()));
      case MAP -> nested("map", type, field -> typeOf(field.type()));
      case STRUCT -> nested("struct", type, field -> nameOf(field) + ":" + typeOf(field.type()));
    };
  }

  private static String nested(String kind, Type type, Function<Field, String> part) {
    return type.fields().stream().map(part).collect(Collectors.joining(",", kind + "<", ">"));
  }
}
