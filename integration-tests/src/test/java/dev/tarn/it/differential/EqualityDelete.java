package dev.tarn.it.differential;

import dev.tarn.it.Engine;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.deletes.EqualityDeleteWriter;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.spark.Spark3Util;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.jspecify.annotations.Nullable;

/** Deletes by value with Iceberg's library, as Flink does. No SQL statement writes such files. */
record EqualityDelete(Subject table, Dice dice) implements Runnable {
  private static final Set<Kind> KEY_KINDS =
      Set.of(Kind.BOOLEAN, Kind.INT, Kind.LONG, Kind.SMALL_DECIMAL, Kind.STRING, Kind.DATE);

  @Override
  public void run() {
    if (table.formatVersion == 1 || !table.usableByIceberg) {
      return;
    }
    Column key =
        dice.pick(
            table.model.schema().fields().stream()
                .filter(c -> KEY_KINDS.contains(c.kind()))
                .toList());
    Map<Integer, ?> row = dice.pick(table.model.rows());
    Object value = row.get(key.id());
    try {
      Table iceberg = Spark3Util.loadIcebergTable(table.lake.session(Engine.ICEBERG).spark(), "t");
      // Only a file of an unpartitioned spec applies to every partition.
      Optional<PartitionSpec> global =
          iceberg.specs().values().stream().filter(spec -> spec.fields().isEmpty()).findAny();
      if (global.isPresent()) {
        table.log.add("-- equality delete of " + key.name() + " = " + key.literal(value));
        commit(iceberg, global.get(), key, value);
        table.layoutSources.add(key.id());
        table.model = table.model.where(other -> !Objects.equals(other.get(key.id()), value));
      }
    } catch (IOException | ParseException | NoSuchTableException e) {
      throw new AssertionError(e);
    }
  }

  private static void commit(Table iceberg, PartitionSpec spec, Column key, @Nullable Object value)
      throws IOException {
    Schema schema = iceberg.schema().select(List.of(key.name()));
    String path = iceberg.location() + "/data/" + UUID.randomUUID() + ".parquet";
    EqualityDeleteWriter<Record> writer =
        Parquet.writeDeletes(iceberg.io().newOutputFile(path))
            .withSpec(spec)
            .rowSchema(schema)
            .equalityFieldIds(schema.columns().get(0).fieldId())
            .createWriterFunc(GenericParquetWriter::create)
            .buildEqualityWriter();
    try (writer) {
      Record record = GenericRecord.create(schema);
      boolean narrow = key.kind() == Kind.INT && value != null;
      record.set(0, narrow ? (Object) ((Long) value).intValue() : value);
      writer.write(record);
    }
    iceberg.newRowDelta().addDeletes(writer.toDeleteFile()).commit();
  }
}
