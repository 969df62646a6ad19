package dev.tarn.it.catalog;

import static dev.tarn.it.catalog.Fixtures.PLAIN;
import static dev.tarn.it.catalog.Fixtures.append;
import static dev.tarn.it.catalog.Fixtures.appending;
import static dev.tarn.it.catalog.Fixtures.assertFails;
import static dev.tarn.it.catalog.Fixtures.files;
import static dev.tarn.it.catalog.Fixtures.setting;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.format.catalog.Catalog;
import dev.tarn.format.catalog.DroppedTable;
import dev.tarn.format.catalog.Table;
import dev.tarn.format.catalog.TableCommit;
import dev.tarn.format.catalog.View;
import dev.tarn.format.commit.Attempt;
import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.error.TarnException;
import dev.tarn.format.evolution.SchemaUpdate;
import dev.tarn.format.metadata.TableName;
import dev.tarn.format.storage.Locations;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What every kind of catalog does. Each subclass runs it on one kind. */
abstract class CatalogContract {
  final List<String> namespace = List.of("n" + UUID.randomUUID().toString().substring(0, 8));
  final TableName name = new TableName(namespace, "t");
  final TableName otherName = new TableName(namespace, "u");
  Map<String, String> options;
  Catalog catalog;

  /** The same catalog, as another process sees it. */
  Catalog peer;

  abstract Map<String, String> options(Path folder) throws Exception;

  boolean canRename() {
    return true;
  }

  boolean nestsNamespaces() {
    return true;
  }

  boolean holdsViews() {
    return true;
  }

  @BeforeEach
  void open(@TempDir Path folder) throws Exception {
    options = options(folder);
    catalog = Fixtures.open(options);
    peer = Fixtures.open(options);
    catalog.namespaces().create(namespace, Map.of("team", "stores"));
  }

  @AfterEach
  void close() {
    catalog.close();
    peer.close();
  }

  @Test
  void keepsNamespacesAndTheirProperties() {
    assertFails(ErrorCode.NAMESPACE_EXISTS, () -> peer.namespaces().create(namespace, Map.of()));
    assertThat(peer.namespaces().list(List.of())).contains(namespace);
    assertThat(peer.namespaces().properties(namespace)).containsEntry("team", "stores");

    catalog.namespaces().update(namespace, Map.of("tier", "it's gold"), List.of("team"));
    assertThat(peer.namespaces().properties(namespace))
        .containsEntry("tier", "it's gold")
        .doesNotContainKey("team");

    assertThat(catalog.namespaces().drop(namespace)).isTrue();
    assertThat(peer.namespaces().drop(namespace)).isFalse();
    assertThat(peer.namespaces().list(List.of())).doesNotContain(namespace);
    assertFails(ErrorCode.NAMESPACE_NOT_FOUND, () -> peer.listTables(namespace));
  }

  @Test
  void nestsNamespacesOrSaysThatItCannot() {
    List<String> inner = List.of(namespace.get(0), "inner");
    if (!nestsNamespaces()) {
      assertFails(ErrorCode.INVALID_ARGUMENT, () -> catalog.namespaces().create(inner, Map.of()));
      return;
    }
    catalog.namespaces().create(inner, Map.of());
    catalog.create(new TableName(inner, "deep"), PLAIN);
    catalog.create(name, PLAIN);

    assertThat(peer.namespaces().list(namespace)).containsExactly(inner);
    assertThat(peer.listTables(namespace)).containsExactly(name);
    assertThat(peer.listTables(inner)).containsExactly(new TableName(inner, "deep"));
  }

  @Test
  void dropsANamespaceOnlyOnceItsTablesAreDropped() {
    catalog.create(name, PLAIN);
    assertFails(ErrorCode.NAMESPACE_NOT_EMPTY, () -> peer.namespaces().drop(namespace));

    catalog.drop(name);
    assertThat(peer.namespaces().drop(namespace)).isTrue();
    assertThat(catalog.namespaces().exists(namespace)).isFalse();

    catalog.namespaces().create(namespace, Map.of());
    assertThat(peer.listTables(namespace)).isEmpty();
  }

  @Test
  void showsAStagedTableOnlyOnceItIsCommitted() {
    Table staged = catalog.stageCreate(name, PLAIN);
    Table rival = peer.stageCreate(name, PLAIN);
    assertThat(peer.find(name)).isEmpty();

    append(catalog, staged, "a");

    assertFails(ErrorCode.TABLE_EXISTS, () -> append(peer, rival, "b"));
    assertFails(ErrorCode.TABLE_EXISTS, () -> peer.create(name, PLAIN));
    assertThat(files(peer.load(name))).containsExactly("a");
    assertThat(peer.load(name).metadata().uuid()).isEqualTo(staged.metadata().uuid());
  }

  @Test
  void refusesACommitOnAnOldBase() {
    Table base = catalog.create(name, PLAIN);
    TableCommit late = appendTo(base, "late");
    append(peer, peer.load(name), "first");

    assertFails(ErrorCode.COMMIT_RACE_LOST, () -> catalog.commit(late));
    assertThat(files(catalog.load(name))).containsExactly("first");
  }

  @Test
  void refusesNewRulesIfRowsHaveComeSinceTheyWereChecked() {
    Table empty = catalog.create(name, PLAIN);
    SchemaUpdate notNull = new SchemaUpdate(empty.metadata());
    notNull.require(List.of("id"));
    append(peer, peer.load(name), "unchecked");

    for (TableCommit rule :
        List.of(
            TableCommit.of(empty, notNull.changes()),
            setting(empty, "tarn.constraint.positive", "id > 0"))) {
      assertFails(ErrorCode.COMMIT_RACE_LOST, () -> catalog.commit(rule));
    }
  }

  @Test
  void refusesACommitToATableThatWasDroppedAndCreatedAgain() {
    TableCommit late = appendTo(catalog.create(name, PLAIN), "late");
    peer.forget(peer.drop(name).orElseThrow());
    assertFails(ErrorCode.COMMIT_RACE_LOST, () -> catalog.commit(late));
    assertThat(catalog.exists(name)).isFalse();

    peer.create(name, PLAIN);
    assertFails(ErrorCode.COMMIT_RACE_LOST, () -> catalog.commit(late));
    assertThat(files(catalog.load(name))).isEmpty();
  }

  @Test
  void losesNoCommitOfRacingWriters() {
    catalog.create(name, PLAIN);
    ExecutorService threads = Executors.newCachedThreadPool();
    IntStream.range(0, 4)
        .mapToObj(writer -> CompletableFuture.runAsync(() -> race(writer), threads))
        .toList()
        .forEach(CompletableFuture::join);
    threads.shutdown();

    assertThat(files(catalog.load(name))).hasSize(8).doesNotHaveDuplicates();
  }

  @Test
  void commitsToSeveralTablesTogetherOrRefuses() {
    Table first = catalog.create(name, PLAIN);
    Table second = catalog.create(otherName, PLAIN);
    List<TableCommit> both = List.of(appendTo(first, "a"), appendTo(second, "b"));
    if (!catalog.commitsSeveralTables()) {
      assertFails(ErrorCode.UNSUPPORTED, () -> catalog.commit(both));
      assertThat(files(peer.load(name))).isEmpty();
      return;
    }
    List<Table> next = catalog.commit(both);
    assertThat(next).map(Fixtures::files).containsExactly(List.of("a"), List.of("b"));

    append(peer, peer.load(otherName), "rival");
    TableCommit fresh = appendTo(next.get(0), "c");
    for (TableCommit stale :
        List.of(appendTo(next.get(1), "d"), TableCommit.of(next.get(1), List.of()))) {
      assertFails(ErrorCode.COMMIT_RACE_LOST, () -> catalog.commit(List.of(fresh, stale)));
    }
    assertThat(files(peer.load(name))).containsExactly("a");
  }

  @Test
  void renamesOrSaysThatItCannot() {
    Table table = append(catalog, catalog.create(name, PLAIN), "a");
    if (!canRename()) {
      assertFails(ErrorCode.UNSUPPORTED, () -> catalog.rename(name, otherName));
      return;
    }
    catalog.rename(name, otherName);

    assertThat(files(peer.load(otherName))).containsExactly("a");
    assertFails(ErrorCode.TABLE_NOT_FOUND, () -> peer.rename(name, new TableName(namespace, "v")));
    peer.create(name, PLAIN);
    assertFails(ErrorCode.TABLE_EXISTS, () -> peer.rename(name, otherName));
    assertThat(peer.load(otherName).metadata().location()).isEqualTo(table.metadata().location());
  }

  @Test
  void bringsBackDroppedTables() {
    append(catalog, catalog.create(name, PLAIN), "old");
    DroppedTable older = catalog.drop(name).orElseThrow();
    assertThat(peer.drop(name)).isEmpty();
    append(peer, peer.create(name, PLAIN), "new");

    assertFails(ErrorCode.TABLE_EXISTS, () -> catalog.undrop(older));
    DroppedTable newer = catalog.drop(name).orElseThrow();
    assertThat(dropped()).containsExactly(older, newer);
    assertThat(files(peer.loadDropped(newer))).containsExactly("new");

    append(catalog, peer.undrop(older), "more");
    assertThat(files(peer.load(name))).containsExactly("more", "old");
    assertThat(dropped()).containsExactly(newer);

    assertThat(catalog.forget(newer)).isTrue();
    assertThat(catalog.forget(older)).isFalse();
    assertThat(dropped()).isEmpty();
    assertThat(files(catalog.load(name))).containsExactly("more", "old");
    assertFails(ErrorCode.TABLE_NOT_FOUND, () -> peer.undrop(newer));
  }

  @Test
  void registersATableThatOwnsNoFiles() {
    Table origin = append(catalog, catalog.create(name, PLAIN), "a");

    append(catalog, catalog.register(otherName, origin.metadataFile()), "b");

    assertThat(files(peer.load(otherName))).containsExactly("a", "b");
    assertThat(peer.load(otherName).metadata().properties()).containsEntry("gc.enabled", "false");
    assertFails(ErrorCode.TABLE_EXISTS, () -> catalog.register(name, origin.metadataFile()));
    catalog.forget(catalog.drop(otherName).orElseThrow());
    try (Catalog uncached = Fixtures.open(options)) {
      assertThat(files(uncached.load(name))).containsExactly("a");
    }
  }

  @Test
  void freesTheSpaceOfSupersededMetadata() {
    Map<String, String> brief =
        Map.of(
            "write.metadata.previous-versions-max", "2",
            "write.metadata.delete-after-commit.enabled", "true");
    Table table = catalog.create(name, Fixtures.definition(brief));
    for (int i = 0; i < 5; i++) {
      table = catalog.commit(setting(table, "round", String.valueOf(i)));
    }

    assertThat(table.storage().list(Locations.parent(table.metadataFile())))
        .filteredOn(file -> file.name().endsWith(".metadata.json") && file.lengthBytes() > 0)
        .hasSize(3);
    assertThat(peer.load(name).metadata().properties()).containsEntry("round", "4");
  }

  @Test
  void keepsViewsOrSaysThatItCannot() {
    if (!holdsViews()) {
      assertFails(ErrorCode.UNSUPPORTED, () -> createView(name));
      return;
    }
    View view = createView(name);
    catalog
        .views()
        .replace(view, view.metadata().redefined(Fixtures.SCHEMA, Fixtures.viewOf("SELECT 2")));
    assertFails(ErrorCode.TABLE_EXISTS, () -> peer.create(name, PLAIN));
    assertThat(peer.find(name)).isEmpty();

    catalog.views().rename(name, otherName);
    assertThat(peer.views().list(namespace)).containsExactly(otherName);
    assertThat(
            peer.views().find(otherName).orElseThrow().metadata().currentVersion().sqlByDialect())
        .containsEntry("spark", "SELECT 2");
    assertThat(peer.views().drop(otherName)).isTrue();
    assertThat(catalog.views().drop(otherName)).isFalse();
    new OddNames(catalog, namespace).checkViews(this::createView);
  }

  @Test
  void keepsTablesAndNamespacesOfAnyNameInTheWarehouse() {
    new OddNames(catalog, namespace).checkTables();
    new OddNames(catalog, namespace).checkNamespaces();
  }

  static TableCommit appendTo(Table base, String file) {
    return TableCommit.of(base, appending(base, file).changesFrom(Attempt.on(base)));
  }

  private List<DroppedTable> dropped() {
    return peer.listDropped().stream().filter(table -> table.name().equals(name)).toList();
  }

  private View createView(TableName view) {
    return catalog.views().create(view, Fixtures.SCHEMA, Fixtures.viewOf("SELECT 1"), Map.of());
  }

  /** Goes to the catalog directly, because the commit loop would make the writers take turns. */
  private void race(int writer) {
    try (Catalog own = Fixtures.open(options)) {
      for (int done = 0; done < 2; ) {
        try {
          own.commit(appendTo(own.load(name), writer + "-" + done));
          done++;
        } catch (TarnException e) {
          assertThat(e.code()).as(e.getMessage()).isEqualTo(ErrorCode.COMMIT_RACE_LOST);
        }
      }
    }
  }
}
