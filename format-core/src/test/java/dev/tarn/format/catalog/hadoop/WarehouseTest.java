package dev.tarn.format.catalog.hadoop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.format.metadata.TableName;
import dev.tarn.format.storage.ForwardingStorage;
import dev.tarn.format.storage.Storage;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WarehouseTest {
  @Test
  void findsTablesInsideATableWithoutLookingIntoItsPartitions(@TempDir Path root) {
    for (String file :
        List.of(
            "db/t/metadata/v1.metadata.json",
            "db/t/data/day=1/rows.parquet",
            "db/t/data/inner/metadata/v1.metadata.json",
            "db/data/a=b/metadata/v1.metadata.json")) {
      Storage.local().write(root.resolve(file).toString(), new byte[] {'{', '}'});
    }
    List<String> asked = new ArrayList<>();
    Storage watched =
        new ForwardingStorage() {
          @Override
          protected <T> T forward(Access access, String path, Function<Storage, T> call) {
            asked.add(path);
            return call.apply(Storage.local());
          }
        };
    Warehouse warehouse = new Warehouse(watched, root.toString());

    assertThat(warehouse.tableFolders(List.of("db", "t")))
        .containsExactly(TableName.of("db", "t", "data", "inner"));
    assertThat(asked).isNotEmpty().noneMatch(path -> path.contains("day=1"));
    assertThat(warehouse.tableFolders(List.of("db"))).contains(TableName.of("db", "data", "a=b"));
  }
}
