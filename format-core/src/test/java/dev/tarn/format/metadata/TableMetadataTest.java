package dev.tarn.format.metadata;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.format.error.TarnException;
import dev.tarn.format.partition.PartitionSpec;
import dev.tarn.format.schema.Field;
import dev.tarn.format.schema.Primitive;
import dev.tarn.format.schema.Schema;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TableMetadataTest {
  private static final String FILE = "/lake/t/metadata/v1.metadata.json";
  private static final String EARLY_VERSION_1 =
      """
      {"format-version": 1, "location": "/lake/t", "last-updated-ms": 5, "last-column-id": 1,
       "schema": {"type": "struct", "fields": [{"id": 1, "name": "x", "required": true, "type": "long"}]},
       "partition-spec": [{"name": "x", "transform": "identity", "source-id": 1}],
       "current-snapshot-id": 7, "snapshots": [{"snapshot-id": 7, "timestamp-ms": 5, "manifests": ["m.avro"]}],
       "vendor": {"note": [1, 2]}}\
      """;

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void everyVersionOfALongHistoryReadsBackPlainAndGzipped(int formatVersion) {
    TableMetadata table = empty(formatVersion);
    for (int id = 1; id <= 140; id++) {
      table = table.next(commit(table, id), FILE);
      if (id % 64 <= 1) {
        assertThat(MetadataJson.read(MetadataJson.toBytes(table), FILE)).isEqualTo(table);
        assertThat(MetadataJson.read(MetadataJson.toGzip(table), FILE)).isEqualTo(table);
      }
    }
    assertThat(table.ancestors(140)).hasSize(140);
    assertThat(table.metadataLog()).hasSize(100);
    assertThat(table.nextRowId()).isEqualTo(formatVersion == 3 ? 1400 : 0);
  }

  @Test
  void aCommitSerializesOnlyTheNewestSnapshots() {
    TableMetadata table = withSnapshots(200);
    List<Fragment> before = table.snapshots().toJson();
    assertThat(table.apply(commit(table, 201)).snapshots().toJson())
        .containsAll(before.subList(0, before.size() - 1));
  }

  @Test
  void fillsInWhatEarlyWritersLeftOutAndKeepsUnknownKeys() {
    TableMetadata table = read(EARLY_VERSION_1);
    assertThat(table.currentSnapshot().orElseThrow().manifests()).containsExactly("m.avro");
    assertThat(table.lastPartitionId()).isEqualTo(1000);
    TableMetadata upgraded = table.apply(List.of(new Change.UpgradeFormatVersion(2)));
    assertThat(upgraded.uuid()).isNotNull();
    assertThat(new String(MetadataJson.toBytes(upgraded), UTF_8))
        .contains("\"vendor\":{\"note\":[1,2]}");
  }

  @ParameterizedTest(name = "{2}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "format-version": 1      | "format-version": 4      | Format version 4 is not supported
          "vendor"                 | "encryption-keys"        | encryption is not supported
          "current-snapshot-id": 7 | "current-snapshot-id": 8 | snapshot 8, which is missing
          "location"               | "place"                  | The key 'location' is missing
          "long"                   | "longer"                 | is not a type
          """)
  void refusesWhatItCannotHonour(String original, String replacement, String message) {
    assertThatThrownBy(() -> read(EARLY_VERSION_1.replace(original, replacement)))
        .hasMessageContainingAll(FILE, message);
  }

  @Test
  void aFileCutShortAnywhereIsAnErrorThatNamesIt() {
    TableMetadata table = withSnapshots(2);
    for (byte[] whole : List.of(MetadataJson.toBytes(table), MetadataJson.toGzip(table))) {
      for (int length = 0; length < whole.length; length++) {
        byte[] cut = Arrays.copyOf(whole, length);
        assertThatThrownBy(() -> MetadataJson.read(cut, FILE))
            .isInstanceOf(TarnException.class)
            .hasMessageContaining(FILE);
      }
    }
  }

  @Test
  void aTimeInsideExpiredHistoryFindsNothing() {
    TableMetadata table = withSnapshots(3);
    assertThat(table.headAt(Instant.ofEpochMilli(2500))).map(Snapshot::id).contains(2L);
    TableMetadata expired = table.apply(List.of(new Change.RemoveSnapshots(List.of(2L))));
    assertThat(expired.headAt(Instant.ofEpochMilli(2500))).isEmpty();
    assertThat(expired.headAt(Instant.ofEpochMilli(3000))).map(Snapshot::id).contains(3L);
  }

  @Test
  void requirementsFailOnlyWhenWhatTheyGuardHasMoved() {
    TableMetadata base = withSnapshots(1);
    List<Requirement> requirements = Requirement.of(base, commit(base, 2));
    assertThat(requirements)
        .allMatch(
            requirement ->
                requirement.holdsFor(
                    base.apply(List.of(new Change.SetRef("audit", SnapshotRef.tag(1))))));
    assertThat(requirements)
        .anyMatch(requirement -> !requirement.holdsFor(base.apply(commit(base, 3))));
    assertThatThrownBy(() -> base.apply(commit(base, 3)).apply(commit(base, 2)))
        .hasMessageContaining("sequence number 2");
  }

  private static TableMetadata read(String json) {
    return MetadataJson.read(json.getBytes(UTF_8), FILE);
  }

  private static TableMetadata empty(int formatVersion) {
    Schema schema = Schema.of(Field.required(1, "x", Primitive.LONG));
    return Tables.of(
        formatVersion, "/lake/t", schema, PartitionSpec.UNPARTITIONED, Map.of("k", "v"));
  }

  private static TableMetadata withSnapshots(int count) {
    TableMetadata table = empty(2);
    for (int id = 1; id <= count; id++) {
      table = table.apply(commit(table, id));
    }
    return table;
  }

  /** Snapshot n is made n seconds after 1970 and adds ten rows. */
  private static List<Change> commit(TableMetadata base, long id) {
    boolean lineage = base.formatVersion() == 3;
    Snapshot snapshot =
        new Snapshot(
            id,
            base.currentSnapshot().map(Snapshot::id).orElse(null),
            base.nextSequenceNumber(),
            id * 1000,
            Map.of(Snapshot.OPERATION, Snapshot.APPEND),
            "snap-" + id + ".avro",
            List.of(),
            0,
            lineage ? base.nextRowId() : null,
            lineage ? 10L : null);
    return List.of(
        new Change.AddSnapshot(snapshot),
        new Change.SetRef(SnapshotRef.MAIN, SnapshotRef.branch(id)));
  }
}
