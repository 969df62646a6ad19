package dev.tarn.bench.data;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.deletes.EqualityDeleteWriter;
import org.apache.iceberg.hadoop.HadoopTables;
import org.apache.iceberg.parquet.Parquet;

/** Deletes rows by key, as a streaming upsert job does. Spark itself never writes such files. */
final class EqualityDeletes {
  private static final int FILES = 10;
  private static final int ONE_ROW_IN = 1000;

  private EqualityDeletes() {}

  static void addTo(Path folder, long rows) {
    Table table = new HadoopTables().load(folder.toString());
    try {
      for (int file = 0; file < FILES; file++) {
        commitFile(table, file, rows);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void commitFile(Table table, int file, long rows) throws IOException {
    Schema key = table.schema().select("id");
    String path = table.location() + "/data/equality-" + file + ".parquet";
    EqualityDeleteWriter<Record> writer =
        Parquet.writeDeletes(table.io().newOutputFile(path))
            .forTable(table)
            .rowSchema(key)
            .equalityFieldIds(key.findField("id").fieldId())
            .createWriterFunc(GenericParquetWriter::create)
            .buildEqualityWriter();
    try (writer) {
      for (long id = 97L * file; id < rows; id += ONE_ROW_IN) {
        writer.write(GenericRecord.create(key).copy("id", id));
      }
    }
    table.newRowDelta().addDeletes(writer.toDeleteFile()).commit();
  }
}
