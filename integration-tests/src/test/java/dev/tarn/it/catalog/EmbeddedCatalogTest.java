package dev.tarn.it.catalog;

import static dev.tarn.it.catalog.Fixtures.PLAIN;
import static dev.tarn.it.catalog.Fixtures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.format.catalog.Catalog;
import dev.tarn.format.catalog.Table;
import dev.tarn.format.catalog.connect.Catalogs;
import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.metadata.TableName;
import dev.tarn.format.storage.Locations;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.FileUtil;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EmbeddedCatalogTest extends CatalogContract {
  private Path warehouse;

  @Override
  Map<String, String> options(Path folder) {
    warehouse = folder.resolve("my lake 100%?");
    return at(warehouse);
  }

  @Test
  void isTheSameCatalogUnderAnyNameAndSpelling() {
    catalog.create(name, PLAIN);

    try (Catalog other =
        Catalogs.open("other", Map.of("warehouse", "file://" + warehouse + "/"), Map.of())) {
      assertThat(other.listAllTables()).containsExactly(name);
    }
  }

  @Test
  void givesANewTableAnotherFolderWhenItsOwnIsTaken() {
    String first = catalog.create(name, PLAIN).metadata().location();
    catalog.rename(name, otherName);

    assertThat(first).isEqualTo(warehouse.resolve(namespace.get(0)).resolve("t").toString());
    assertThat(catalog.create(name, PLAIN).metadata().location()).startsWith(first + "-");
  }

  @ParameterizedTest
  @ValueSource(strings = {"..", "../../escape", "/etc", "a/b", "it's; --", "s3://x", "naïve 表"})
  void keepsAnyNameInsideItsNamespace(String odd) {
    Table table = catalog.create(new TableName(namespace, odd), PLAIN);

    assertThat(Locations.parent(Locations.normalize(table.metadata().location())))
        .isEqualTo(warehouse.resolve(namespace.get(0)).toString());
    assertThat(peer.listTables(namespace)).containsExactly(table.name());
  }

  @Test
  void refusesANamespaceThatWouldBeMistakenForTwo() {
    assertFails(
        ErrorCode.INVALID_ARGUMENT, () -> catalog.namespaces().create(List.of("a.b"), Map.of()));
  }

  @Test
  void parsesNothingThatItWrote() {
    Table written = catalog.commit(Fixtures.setting(catalog.create(name, PLAIN), "a", "b"));

    assertThat(catalog.load(name).metadata()).isSameAs(written.metadata());
    assertThat(peer.load(name).metadata()).isSameAs(peer.load(name).metadata());
  }

  @Test
  void refusesAMovedWarehouse() throws IOException {
    close();
    Path moved = Files.move(warehouse, warehouse.resolveSibling("moved"));

    assertFails(ErrorCode.INVALID_ARGUMENT, () -> Fixtures.open(at(moved)))
        .withMessageContainingAll(warehouse.toString(), "load(folder)");
  }

  @Test
  void refusesToCommitToADeletedDatabase() {
    Table table = catalog.create(name, PLAIN);
    FileUtil.fullyDelete(warehouse.toFile());

    assertFails(ErrorCode.CATALOG_FAILURE, () -> catalog.commit(Fixtures.setting(table, "a", "b")))
        .withMessageContaining("deleted");
  }

  @Test
  void takesOnlyATakenKeyForALostRace() throws SQLException {
    Table table = catalog.create(name, PLAIN);
    try (Connection database =
            DriverManager.getConnection("jdbc:sqlite:" + warehouse.resolve("catalog.db").toUri());
        Statement statement = database.createStatement()) {
      statement.execute(
          "CREATE TRIGGER frozen BEFORE UPDATE ON iceberg_tables BEGIN SELECT RAISE(ABORT, 'frozen"
              + " for audit'); END");
    }

    assertFails(ErrorCode.CATALOG_FAILURE, () -> catalog.commit(Fixtures.setting(table, "a", "b")))
        .withMessageContaining("frozen for audit");
  }

  @Test
  void refusesAFolderOfHadoopTables() {
    Map<String, String> folder = at(warehouse.resolveSibling("folders"));
    Fixtures.open(Fixtures.merged(folder, Map.of("type", "Hadoop"))).create(name, PLAIN);

    assertFails(ErrorCode.INVALID_ARGUMENT, () -> Fixtures.open(folder))
        .withMessageContaining("type=hadoop");
  }

  @ParameterizedTest
  @ValueSource(strings = {"tarn", "theirs"})
  void adoptsAnotherEnginesDatabaseOnlyUnderItsOwnName(String catalogName) throws IOException {
    Path folder = Files.createDirectory(warehouse.resolveSibling("shared"));
    Map<String, String> explicit =
        Map.of(
            "type",
            "jdbc",
            "uri",
            "jdbc:sqlite:" + folder + "/catalog.db",
            "warehouse",
            folder.toString());
    try (Catalog theirs = Catalogs.open(catalogName, explicit, Map.of())) {
      theirs.create(name, PLAIN);
    }

    if (catalogName.equals("tarn")) {
      assertThat(Fixtures.open(at(folder)).exists(name)).isTrue();
    } else {
      assertFails(ErrorCode.INVALID_ARGUMENT, () -> Fixtures.open(at(folder)))
          .withMessageContaining("tarn.catalog-name=theirs");
    }
  }

  @ParameterizedTest(name = "{0} means {1}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          warehouse=/data                                  | JDBC
          warehouse=file:///data                           | JDBC
          warehouse=s3://bucket/data                       | HADOOP
          uri=thrift://127.0.0.1:9083                      | HIVE
          type= REST                                       | REST
          catalog-impl=org.apache.iceberg.jdbc.JdbcCatalog | JDBC
          """)
  void choosesTheType(String option, String type) {
    String[] parts = option.split("=");

    assertThat(Catalogs.typeOf("lake", Map.of(parts[0], parts[1]), Map.of())).hasToString(type);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          catalog-impl=org.apache.iceberg.aws.glue.GlueCatalog | UNSUPPORTED      | GlueCatalog
          type=glue                                            | INVALID_ARGUMENT | jdbc, hadoop, rest, hive
          type=hadoop                                          | INVALID_ARGUMENT | lake.warehouse
          type=rest                                            | INVALID_ARGUMENT | 'uri' must be set
          """)
  void refusesToGuess(String option, ErrorCode code, String hint) {
    String[] parts = option.split("=");

    assertFails(code, () -> Fixtures.open(Map.of(parts[0], parts[1]))).withMessageContaining(hint);
  }

  private static Map<String, String> at(Path folder) {
    return Map.of("warehouse", folder.toString());
  }
}
