package dev.tarn.it.catalog;

import static dev.tarn.it.catalog.Fixtures.PLAIN;
import static dev.tarn.it.catalog.Fixtures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.format.catalog.Catalog;
import dev.tarn.format.catalog.DroppedTable;
import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.manifest.Parallel;
import dev.tarn.format.metadata.TableName;
import dev.tarn.it.Lake;
import dev.tarn.it.services.HiveMetastore;
import dev.tarn.it.services.Services;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

@Services
class HiveCatalogTest extends CatalogContract {
  private final HiveMetastore metastore;

  HiveCatalogTest(HiveMetastore metastore) {
    this.metastore = metastore;
  }

  @Override
  Map<String, String> options(Path folder) {
    return Map.of("uri", metastore.uri(), "warehouse", folder.toString());
  }

  @Override
  boolean nestsNamespaces() {
    return false;
  }

  @Override
  boolean holdsViews() {
    return false;
  }

  @Test
  void listsEveryOneOfConcurrentDrops() {
    List<TableName> names =
        IntStream.range(0, 4).mapToObj(n -> new TableName(namespace, "t" + n)).toList();
    names.forEach(table -> catalog.create(table, PLAIN));

    List<DroppedTable> dropped =
        Parallel.map(
            names,
            table -> {
              try (Catalog own = Fixtures.open(options)) {
                return own.drop(table).orElseThrow();
              }
            });

    assertThat(peer.listDropped()).containsAll(dropped);
    assertThat(peer.namespaces().properties(namespace)).containsEntry("team", "stores");
  }

  @Test
  void refusesAChangeToANamespaceThatTheMetastoreIgnores() {
    for (String key : List.of("location", "comment")) {
      assertFails(
              ErrorCode.UNSUPPORTED,
              () -> catalog.namespaces().update(namespace, Map.of(key, "file:/new"), List.of()))
          .withMessageContaining("kept the old " + key);
    }
  }

  @Test
  void takesANameInAnyLetterCaseForOneTable() {
    Lake lake = Lake.create(options);
    lake.run(
        "CREATE TABLE orders (id INT)",
        "DROP TABLE orders",
        "CREATE TABLE Orders (id INT)",
        "BEGIN TRANSACTION",
        "INSERT INTO orders VALUES (1)",
        "INSERT INTO ORDERS SELECT id + 1 FROM Orders",
        "COMMIT",
        "DROP TABLE Orders",
        "UNDROP TABLE orders",
        "DROP TABLE orders",
        "UNDROP TABLE ORDERS");

    assertThat(lake.rows("SELECT * FROM orders")).containsExactlyInAnyOrder("1", "2");
  }
}
