package dev.tarn.format.catalog.hadoop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.format.catalog.Catalog;
import dev.tarn.format.catalog.DroppedTable;
import dev.tarn.format.catalog.TableDefinition;
import dev.tarn.format.error.TarnException;
import dev.tarn.format.maintenance.cleanup.Purge;
import dev.tarn.format.metadata.TableName;
import dev.tarn.format.partition.PartitionSpec;
import dev.tarn.format.partition.SortOrder;
import dev.tarn.format.schema.Field;
import dev.tarn.format.schema.Primitive;
import dev.tarn.format.schema.Schema;
import dev.tarn.format.storage.ForwardingStorage;
import dev.tarn.format.storage.Storage;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UndropRaceTest {
  private static final TableName NAME = TableName.of("db", "t");

  @Test
  void aTableThatIsPurgedDuringItsUndropStaysGone(@TempDir Path root) {
    Catalog other = new HadoopCatalog(root.toString(), Storage.local());
    Schema schema = Schema.of(List.of(Field.optional(1, "id", Primitive.INT)));
    other.create(
        NAME,
        new TableDefinition(
            2, schema, PartitionSpec.UNPARTITIONED, SortOrder.UNSORTED, null, Map.of()));
    DroppedTable dropped = other.drop(NAME).orElseThrow();
    Storage purgingBeforeTheFirstWrite =
        new ForwardingStorage() {
          private boolean purged;

          @Override
          protected <T> T forward(Access access, String path, Function<Storage, T> call) {
            if (access == Access.WRITE && !purged) {
              purged = true;
              Purge.dropped(other, dropped, false);
            }
            return call.apply(Storage.local());
          }
        };
    Catalog catalog = new HadoopCatalog(root.toString(), purgingBeforeTheFirstWrite);

    assertThatThrownBy(() -> catalog.undrop(dropped)).isInstanceOf(TarnException.class);

    assertThat(other.exists(NAME)).isFalse();
    assertThat(other.listDropped()).isEmpty();
  }
}
