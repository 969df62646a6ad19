package dev.tarn.parquet.read;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.MessageType;

/** Writes files with parquet-java, from rows in the shape that {@code ReferenceFile.row} gives. */
final class ReferenceWriter {
  private ReferenceWriter() {}

  static byte[] write(
      MessageType schema, List<?> rows, UnaryOperator<ExampleParquetWriter.Builder> options)
      throws IOException {
    Path folder = Files.createTempDirectory("reference");
    Path file = folder.resolve("rows.parquet");
    try {
      ExampleParquetWriter.Builder builder =
          ExampleParquetWriter.builder(new LocalOutputFile(file))
              .withConf(new PlainParquetConfiguration())
              .withType(schema);
      try (ParquetWriter<Group> writer = options.apply(builder).build()) {
        for (Object row : rows) {
          writer.write(fill(new SimpleGroup(schema), (List<?>) row));
        }
      }
      return Files.readAllBytes(file);
    } finally {
      Files.deleteIfExists(file);
      Files.delete(folder);
    }
  }

  private static Group fill(Group group, List<?> values) {
    for (int field = 0; field < values.size(); field++) {
      if (values.get(field) != null) {
        add(group, field, values.get(field));
      }
    }
    return group;
  }

  private static void add(Group parent, int field, Object value) {
    if (parent.getType().getType(field) instanceof GroupType type) {
      Group group = parent.addGroup(field);
      if (type.getLogicalTypeAnnotation() == null) {
        fill(group, (List<?>) value);
      } else {
        ((List<?>) value).forEach(entry -> fill(group.addGroup(0), (List<?>) entry));
      }
    } else if (value instanceof Boolean flag) {
      parent.add(field, flag);
    } else if (value instanceof Integer number) {
      parent.add(field, number.intValue());
    } else if (value instanceof Long number) {
      parent.add(field, number.longValue());
    } else if (value instanceof Float number) {
      parent.add(field, number.floatValue());
    } else if (value instanceof Double number) {
      parent.add(field, number.doubleValue());
    } else {
      parent.add(field, Binary.fromConstantByteArray(((ByteBuffer) value).array()));
    }
  }
}
