package dev.tarn.format.manifest;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.format.expression.RandomFilters;
import dev.tarn.format.partition.PartitionSpec;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ManifestsTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void readsBackWhatWasWritten(int version) {
    for (int seed = 0; seed < 10; seed++) {
      RandomFilters random = new RandomFilters(seed);
      ManifestTable table = new ManifestTable(folder.resolve("t" + seed), version, random.spec());
      List<ContentFile> files = randomFiles(table, random, 1 + seed * seed * 4);
      table.add(files);
      List<ManifestFile> written = table.manifests().list(table.head());
      ManifestCache.clear();
      assertThat(table.manifests().list(table.head())).isEqualTo(written);
      assertThat(table.manifests().liveEntries(written))
          .map(entry -> entry.file().toBuilder().firstRowId(null).build())
          .isEqualTo(files);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"null", "deflate", "zstandard"})
  void avroReadsOursAndWeReadItsCopy(String codec) throws IOException {
    RandomFilters random = new RandomFilters(7);
    ManifestTable table = new ManifestTable(folder, 2, random.spec());
    List<ContentFile> files = randomFiles(table, random, 400);
    table.add(files);
    ManifestFile manifest = table.manifests().list(table.head()).get(0);
    ByteArrayOutputStream copy = new ByteArrayOutputStream();
    try (DataFileReader<GenericRecord> in =
            new DataFileReader<>(Path.of(manifest.path()).toFile(), new GenericDatumReader<>());
        DataFileWriter<GenericRecord> out = new DataFileWriter<>(new GenericDatumWriter<>())) {
      out.setCodec(CodecFactory.fromString(codec)).create(in.getSchema(), copy);
      for (GenericRecord entry : in) {
        out.append(entry);
      }
    }
    Files.write(Path.of(manifest.path()), copy.toByteArray());
    ManifestCache.clear();
    assertThat(table.manifests().entries(manifest)).map(ManifestEntry::file).isEqualTo(files);
  }

  @Test
  void onlyNewEntriesInheritNumbers() {
    ManifestTable table = new ManifestTable(folder, 3, PartitionSpec.UNPARTITIONED);
    table.add(List.of(table.fileOf(FileContent.DATA, 1, 2), table.fileOf(FileContent.DATA, 3)));
    List<ManifestEntry> first = table.manifests().liveEntries(table.manifests().list(table.head()));
    table.commit(
        List.of(
            first.get(0).asDeleted(2),
            first.get(1).asExisting(),
            ManifestEntry.added(2, 1, table.fileOf(FileContent.DATA, 4, 5)),
            ManifestEntry.added(2, table.fileOf(FileContent.DATA, 6))),
        List.of());
    ManifestCache.clear();
    ManifestFile manifest = table.manifests().list(table.head()).get(0);
    assertThat(manifest.minSequenceNumber()).isEqualTo(1);
    assertThat(table.manifests().entries(manifest))
        .map(
            e ->
                "%s data %d file %d row %d"
                    .formatted(
                        e.status(),
                        e.dataSequenceNumber(),
                        e.fileSequenceNumber(),
                        e.file().firstRowId()))
        .containsExactly(
            "DELETED data 1 file 1 row 0",
            "EXISTING data 1 file 1 row 2",
            "ADDED data 1 file 2 row 3",
            "ADDED data 2 file 2 row 5");
  }

  @Test
  void filesThatWereCutShortAreNamed() throws IOException {
    ManifestTable table = new ManifestTable(folder, 2, PartitionSpec.UNPARTITIONED);
    table.add(List.of(table.fileOf(FileContent.DATA, 1)));
    String manifest = table.manifests().list(table.head()).get(0).path();
    for (String path : List.of(manifest, requireNonNull(table.head().manifestList()))) {
      byte[] whole = Files.readAllBytes(Path.of(path));
      for (int length = 0; length < whole.length; length += length < whole.length - 400 ? 97 : 1) {
        Files.write(Path.of(path), Arrays.copyOf(whole, length));
        ManifestCache.clear();
        assertThatThrownBy(
                () -> table.manifests().liveEntries(table.manifests().list(table.head())))
            .hasMessageContaining(path + " is damaged");
      }
    }
  }

  private static List<ContentFile> randomFiles(
      ManifestTable table, RandomFilters random, int count) {
    return Stream.generate(() -> table.fileOf(FileContent.DATA, random.rows()))
        .limit(count)
        .toList();
  }
}
