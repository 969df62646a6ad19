package dev.tarn.format.metadata;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.format.catalog.OnEmbeddedCatalog;
import dev.tarn.format.catalog.TableDefinition;
import dev.tarn.format.client.TableClient;
import dev.tarn.format.commit.FileChange;
import dev.tarn.format.manifest.ContentFile;
import dev.tarn.format.manifest.FileContent;
import dev.tarn.format.partition.PartitionSpec;
import dev.tarn.format.partition.SortOrder;
import dev.tarn.format.scan.ScanTask;
import dev.tarn.format.scan.TableScan;
import dev.tarn.format.schema.Field;
import dev.tarn.format.schema.GeometryType;
import dev.tarn.format.schema.MetadataColumns;
import dev.tarn.format.schema.Primitive;
import dev.tarn.format.schema.Schema;
import dev.tarn.format.write.FileLocations;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Clauses of the table spec that the tables of other engines seldom reach. */
class SpecClausesTest extends OnEmbeddedCatalog {
  private static final TableName NAME = TableName.of("db", "t");
  private static final Field ID = Field.optional(1, "id", Primitive.INT);
  private static final Schema SCHEMA = Schema.of(ID, Field.optional(2, "part", Primitive.INT));

  @Test
  void anUnknownTransformsValuesStillScopeEqualityDeletes() {
    TableClient client = TableClient.create(catalog, NAME, SCHEMA, List.of("part"), Map.of());
    client.append(List.of(Map.of("id", 7, "part", 1), Map.of("id", 7, "part", 2)));
    ContentFile keys = tasksOf(client.metadata()).get(0).file();
    ContentFile deletes =
        ContentFile.builder(FileContent.EQUALITY_DELETES, keys.path(), 0, keys.partition())
            .recordCount(1)
            .sizeBytes(keys.sizeBytes())
            .equalityIds(List.of(ID.id()))
            .build();
    client.commit(FileChange.builder(FileChange.Intent.MODIFY).add(List.of(deletes)).build());

    assertThat(tasksOf(edited(client.metadata(), "\"identity\"", "\"future\"")))
        .extracting(task -> task.deletes().size())
        .containsExactlyInAnyOrder(0, 1);
  }

  @Test
  void relativeFoldersLieInTheTables() {
    Map<String, String> folders = Map.of("write.data.path", "d", "write.metadata.path", "m");
    TableMetadata table =
        new TableDefinition(
                2, SCHEMA, PartitionSpec.UNPARTITIONED, SortOrder.UNSORTED, null, folders)
            .metadataIn("s3://lake/t");
    assertThat(table.metadataFolder()).isEqualTo("s3://lake/t/m");
    assertThat(FileLocations.dataFolder(table.location(), folders)).isEqualTo("s3://lake/t/d");
  }

  @Test
  void numbersAreNeverUsedTwice() {
    TableClient client = TableClient.create(catalog, NAME, SCHEMA);
    TableMetadata table = client.append(List.of(Map.of("id", 1))).table().metadata();

    assertThat(edited(table, "\"last-column-id\":2", "\"last-column-id\":1").lastColumnId())
        .isEqualTo(2);
    assertThatThrownBy(() -> edited(table, "\"id\":2", "\"id\":1")).hasMessageContaining("same id");
    assertThatThrownBy(
            () -> edited(table, "\"last-sequence-number\":1", "\"last-sequence-number\":0"))
        .hasMessageContaining("last sequence number");
  }

  @Test
  void refusesSchemasThatTheSpecForbids() {
    Field shape = Field.optional(2, "shape", new GeometryType(GeometryType.DEFAULT_CRS));
    Map.of(
            ID.withName("other"),
            "same id",
            MetadataColumns.POSITION,
            "is reserved",
            shape.withDefaults(null, ByteBuffer.allocate(1)),
            "can only be NULL")
        .forEach(
            (field, cause) ->
                assertThatThrownBy(
                        () ->
                            TableClient.create(
                                catalog,
                                NAME,
                                Schema.of(ID, field),
                                List.of(),
                                Map.of("format-version", "3")))
                    .hasMessageContaining(cause));
  }

  private List<ScanTask> tasksOf(TableMetadata table) {
    return TableScan.of(catalog.storage(), table, table.currentSnapshot().orElseThrow())
        .plan()
        .tasks();
  }

  private static TableMetadata edited(TableMetadata table, String original, String replacement) {
    String json = new String(MetadataJson.toBytes(table), UTF_8);
    assertThat(json).contains(original);
    return MetadataJson.read(json.replace(original, replacement).getBytes(UTF_8), "m.json");
  }
}
