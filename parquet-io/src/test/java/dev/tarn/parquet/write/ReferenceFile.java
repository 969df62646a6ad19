package dev.tarn.parquet.write;

import dev.tarn.parquet.vector.RepeatedVector;
import dev.tarn.parquet.vector.StructVector;
import dev.tarn.parquet.vector.Vector;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.convert.GroupRecordConverter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/** Reads files with parquet-java, into nested lists that vectors can be compared with. */
public final class ReferenceFile {
  private ReferenceFile() {}

  static ParquetFileReader open(Path file) throws IOException {
    return ParquetFileReader.open(
        new LocalInputFile(file),
        ParquetReadOptions.builder(new PlainParquetConfiguration())
            .usePageChecksumVerification(true)
            .build());
  }

  static List<Object> rows(Path file) throws IOException {
    List<Object> rows = new ArrayList<>();
    try (ParquetFileReader reader = open(file)) {
      MessageType schema = reader.getFileMetaData().getSchema();
      for (PageReadStore pages; (pages = reader.readNextRowGroup()) != null; ) {
        RecordReader<Group> records =
            new ColumnIOFactory()
                .getColumnIO(schema)
                .getRecordReader(pages, new GroupRecordConverter(schema));
        for (long i = 0; i < pages.getRowCount(); i++) {
          rows.add(fields(records.read()));
        }
      }
    }
    return rows;
  }

  /** One row of some vectors, in the shape that {@link #rows} gives. */
  public static List<@Nullable Object> row(List<Vector> vectors, int row) {
    List<@Nullable Object> values = new ArrayList<>();
    for (Vector vector : vectors) {
      if (vector instanceof StructVector struct && !vector.isNull(row)) {
        values.add(row(struct.fields(), row));
      } else if (vector instanceof RepeatedVector lists && !vector.isNull(row)) {
        List<Object> entries = new ArrayList<>();
        for (int i = 0; i < lists.lengths()[row]; i++) {
          entries.add(row(lists.children(), lists.starts()[row] + i));
        }
        values.add(entries);
      } else {
        values.add(vector.boxed(row));
      }
    }
    return values;
  }

  private static List<@Nullable Object> fields(Group group) {
    List<@Nullable Object> values = new ArrayList<>();
    for (int i = 0; i < group.getType().getFieldCount(); i++) {
      values.add(group.getFieldRepetitionCount(i) == 0 ? null : value(group, i));
    }
    return values;
  }

  private static Object value(Group parent, int field) {
    if (parent.getType().getType(field) instanceof GroupType type) {
      Group group = parent.getGroup(field, 0);
      if (type.getLogicalTypeAnnotation() == null) {
        return fields(group);
      }
      List<Object> entries = new ArrayList<>();
      for (int i = 0; i < group.getFieldRepetitionCount(0); i++) {
        entries.add(fields(group.getGroup(0, i)));
      }
      return entries;
    }
    return switch (parent.getType().getType(field).asPrimitiveType().getPrimitiveTypeName()) {
      case BOOLEAN -> parent.getBoolean(field, 0);
      case INT32 -> parent.getInteger(field, 0);
      case INT64 -> parent.getLong(field, 0);
      case FLOAT -> parent.getFloat(field, 0);
      case DOUBLE -> parent.getDouble(field, 0);
      default -> ByteBuffer.wrap(parent.getBinary(field, 0).getBytes());
    };
  }
}
