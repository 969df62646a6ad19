package dev.tarn.it.catalog;

import static dev.tarn.it.catalog.Fixtures.PLAIN;
import static dev.tarn.it.catalog.Fixtures.assertFails;
import static dev.tarn.it.catalog.Fixtures.setting;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.format.catalog.Table;
import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.metadata.TableName;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HadoopCatalogTest extends CatalogContract {
  @Override
  Map<String, String> options(Path folder) throws Exception {
    return Map.of("type", "hadoop", "warehouse", folder.toString());
  }

  @Override
  boolean canRename() {
    return false;
  }

  @Override
  boolean holdsViews() {
    return false;
  }

  @Test
  void keepsTheNamesOfSupersededVersionsTaken() {
    Table first =
        catalog.create(
            name, Fixtures.definition(Map.of("write.metadata.previous-versions-max", "1")));
    Table table = first;
    for (int i = 0; i < 3; i++) {
      table = catalog.commit(setting(table, "round", String.valueOf(i)));
    }
    String second = first.metadata().location() + "/metadata/v2.metadata.json";

    assertThat(table.storage().read(second)).isEmpty();
    assertThat(table.storage().createIfAbsent(second, new byte[1])).isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "1", "2\n", "99", "nonsense"})
  void findsTheLatestVersionWhateverTheHintSays(String hint) {
    Table table = catalog.commit(setting(catalog.create(name, PLAIN), "a", "1"));
    table = catalog.commit(setting(table, "a", "2"));
    String hintFile = table.metadata().location() + "/metadata/version-hint.text";
    assertThat(table.storage().read(hintFile)).asString(UTF_8).isEqualTo("3");

    table.storage().overwrite(hintFile, hint.getBytes(UTF_8));

    assertThat(peer.load(name).metadataFile()).endsWith("/v3.metadata.json");
  }

  @Test
  void leavesNoFolderAfterAPurge() {
    Table table = catalog.commit(setting(catalog.create(name, PLAIN), "a", "1"));

    catalog.forget(catalog.drop(name).orElseThrow());

    assertThat(table.storage().exists(table.metadata().location())).isFalse();
  }

  @Test
  void refusesNamesThatAreNotOneFolderOfTheirOwn() {
    catalog.create(name, PLAIN);
    catalog.namespaces().create(List.of(namespace.get(0), "u"), Map.of());

    for (TableName bad :
        List.of(
            new TableName(namespace, "../t"),
            TableName.of("..", "t"),
            TableName.of(namespace.get(0), "t", "inside"),
            otherName)) {
      assertFails(ErrorCode.INVALID_ARGUMENT, () -> catalog.create(bad, PLAIN));
      assertThat(catalog.find(bad)).isEmpty();
    }
  }
}
