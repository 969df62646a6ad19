package dev.tarn.format.manifest;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.format.expression.RandomFilters;
import dev.tarn.format.partition.PartitionSpec;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Manifests and their lists as BigQuery writes them: every field and item may be null. */
class OptionalFieldsTest {
  @TempDir Path folder;

  @Test
  void readsDataFilesWithTheirPartitionsAndStatistics() throws IOException {
    for (int seed = 0; seed < 5; seed++) {
      RandomFilters random = new RandomFilters(seed);
      ManifestTable table = new ManifestTable(folder.resolve("t" + seed), 2, random.spec());
      checkReadsTheSame(
          table,
          Stream.generate(() -> table.fileOf(FileContent.DATA, random.rows())).limit(20).toList());
    }
  }

  @Test
  void readsTheKeyColumnsOfEqualityDeletes() throws IOException {
    ManifestTable table = new ManifestTable(folder, 2, PartitionSpec.UNPARTITIONED);
    ContentFile deletes = table.fileOf(FileContent.EQUALITY_DELETES, 7);

    checkReadsTheSame(table, List.of(deletes.toBuilder().equalityIds(List.of(3, 2)).build()));
  }

  private static void checkReadsTheSame(ManifestTable table, List<ContentFile> files)
      throws IOException {
    table.add(files);
    List<ManifestFile> list = table.manifests().list(table.head());
    rewrite(Path.of(requireNonNull(table.head().manifestList())));
    rewrite(Path.of(list.get(0).path()));
    ManifestCache.clear();

    assertThat(table.manifests().list(table.head())).isEqualTo(list);
    assertThat(table.manifests().liveEntries(list)).map(ManifestEntry::file).isEqualTo(files);
  }

  private static void rewrite(Path file) throws IOException {
    ByteArrayOutputStream copy = new ByteArrayOutputStream();
    try (DataFileReader<GenericRecord> in =
            new DataFileReader<>(file.toFile(), new GenericDatumReader<>());
        DataFileWriter<GenericRecord> out = new DataFileWriter<>(new GenericDatumWriter<>())) {
      out.create(withOptionalParts(in.getSchema()), copy);
      for (GenericRecord record : in) {
        out.append(record);
      }
    }
    Files.write(file, copy.toByteArray());
  }

  private static Schema withOptionalParts(Schema type) {
    return switch (type.getType()) {
      case ARRAY -> Schema.createArray(optional(type.getElementType()));
      case RECORD ->
          Schema.createRecord(
              type.getFullName(),
              null,
              null,
              false,
              type.getFields().stream().map(OptionalFieldsTest::optionalField).toList());
      default -> type;
    };
  }

  private static Schema.Field optionalField(Schema.Field field) {
    Schema.Field copy = new Schema.Field(field.name(), optional(field.schema()));
    copy.addAllProps(field);
    return copy;
  }

  private static Schema optional(Schema type) {
    Schema present = type.isUnion() ? type.getTypes().get(1) : type;
    return Schema.createUnion(Schema.create(Schema.Type.NULL), withOptionalParts(present));
  }
}
