package dev.tarn.it.catalog;

import static dev.tarn.it.catalog.Fixtures.PLAIN;
import static dev.tarn.it.catalog.Fixtures.append;
import static dev.tarn.it.catalog.Fixtures.appending;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.format.catalog.Catalog;
import dev.tarn.format.catalog.DroppedTable;
import dev.tarn.format.catalog.Table;
import dev.tarn.format.catalog.hadoop.HadoopCatalog;
import dev.tarn.format.catalog.jdbc.JdbcCatalog;
import dev.tarn.format.commit.Committer;
import dev.tarn.format.commit.FileChange;
import dev.tarn.format.commit.FileChange.Intent;
import dev.tarn.format.deletes.Positions;
import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.error.TarnException;
import dev.tarn.format.manifest.ContentFile;
import dev.tarn.format.manifest.FileContent;
import dev.tarn.format.manifest.ManifestEntry;
import dev.tarn.format.manifest.ManifestFile;
import dev.tarn.format.manifest.Manifests;
import dev.tarn.format.metadata.Snapshot;
import dev.tarn.format.metadata.TableName;
import dev.tarn.format.storage.Locations;
import dev.tarn.format.storage.Storage;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Fails each storage and database call of each kind of commit in turn, in each way. */
class FaultInjectionTest {
  @TempDir private Path folder;
  private int runs;

  /** Each acts on a namespace with the tables t and u, and a dropped table gone. */
  private enum Commit {
    CREATE((catalog, t) -> append(catalog, catalog.stageCreate(sibling(t, "new"), PLAIN), "b")),
    APPEND((catalog, t) -> append(catalog, t, "b")),
    DELETE_ROWS(
        (catalog, t) ->
            change(catalog, t, on(t, Intent.MODIFY).deleteRows(onlyFile(t), Positions.of(1)))),
    REWRITE(
        (catalog, t) ->
            change(
                catalog,
                t,
                on(t, Intent.REWRITE).remove(List.of(onlyFile(t))).add(appending(t, "b").added()))),
    ALTER((catalog, t) -> catalog.commit(Fixtures.setting(t, "comment", "changed"))),
    REGISTER((catalog, t) -> catalog.register(sibling(t, "new"), t.metadataFile())),
    DROP((catalog, t) -> catalog.drop(t.name())),
    UNDROP((catalog, t) -> catalog.undrop(catalog.listDropped().get(0))),
    RENAME((catalog, t) -> catalog.rename(t.name(), sibling(t, "new"))),
    TWO_TABLES(
        (catalog, t) ->
            new Committer(catalog)
                .commitTogether(
                    Stream.of(t, catalog.load(sibling(t, "u")))
                        .map(table -> new Committer.Entry(table, appending(table, "b")))
                        .toList()));

    private final BiConsumer<Catalog, Table> action;

    Commit(BiConsumer<Catalog, Table> action) {
      this.action = action;
    }
  }

  static Stream<Arguments> commits() {
    return Stream.concat(
        Stream.of(Commit.values()).map(commit -> Arguments.of("jdbc", commit)),
        Stream.of(Commit.values())
            .filter(commit -> commit != Commit.RENAME && commit != Commit.TWO_TABLES)
            .map(commit -> Arguments.of("hadoop", commit)));
  }

  @ParameterizedTest(name = "{1} on {0}")
  @MethodSource("commits")
  void leavesTheTablesWhollyOldOrWhollyNew(String type, Commit commit) {
    Outcome clean = run(type, commit, new Faults(Faults.Kind.FAILS_BEFORE, Integer.MAX_VALUE));
    assertThat(clean.failure).isNull();
    assertThat(clean.after).isNotEqualTo(clean.before);

    for (Faults.Kind kind : Faults.Kind.values()) {
      boolean reached = true;
      for (int call = 0; reached; call++) {
        Faults faults = new Faults(kind, call);
        Outcome outcome = run(type, commit, faults);
        reached = faults.wasReached();

        List<List<String>> allowed =
            outcome.failure == null
                ? List.of(clean.after)
                : outcome.failure.code() == ErrorCode.COMMIT_OUTCOME_UNKNOWN
                    ? List.of(clean.before, clean.after)
                    : List.of(clean.before);
        assertThat(outcome.after)
            .as("%s at call %d: %s", kind, call, outcome.failure)
            .isIn(allowed);
      }
    }
  }

  private record Outcome(List<String> before, TarnException failure, List<String> after) {}

  /**
   * Every run starts from the same tables, which a run that changed nothing leaves for the next.
   */
  private Outcome run(String type, Commit commit, Faults faults) {
    String warehouse = folder.resolve("run" + runs).toString();
    try (Catalog faulty = open(type, warehouse, faults)) {
      TableName name = TableName.of("n", "t");
      if (!faulty.exists(name)) {
        append(faulty, faulty.stageCreate(name, PLAIN), "a");
        faulty.create(TableName.of("n", "u"), PLAIN);
        faulty.drop(faulty.create(TableName.of("n", "gone"), PLAIN).name());
      }
      List<String> before = describe(faulty);
      Table table = faulty.load(name);
      TarnException failure = null;
      faults.arm();
      try {
        commit.action.accept(faulty, table);
      } catch (TarnException e) {
        failure = e;
      }
      try (Catalog sound = open(type, warehouse, new Faults(Faults.Kind.FAILS_BEFORE, 0))) {
        List<String> after = describe(sound);
        runs += after.equals(before) ? 0 : 1;
        return new Outcome(before, failure, after);
      }
    }
  }

  private static Catalog open(String type, String warehouse, Faults faults) {
    Storage.local().createFolder(warehouse);
    String uri = FaultyDriver.url(warehouse + "/catalog.db", faults);
    return type.equals("hadoop")
        ? new HadoopCatalog(warehouse, faults.storage())
        : JdbcCatalog.shared(
            "lake",
            Map.of("uri", uri, "warehouse", warehouse, "jdbc.synchronous", "off"),
            faults.storage());
  }

  private static List<String> describe(Catalog catalog) {
    List<String> facts = new ArrayList<>();
    for (TableName name : catalog.listAllTables()) {
      Table table = catalog.load(name);
      facts.add(
          name + " " + table.metadata().properties() + " " + table.metadata().snapshots().size());
      liveFiles(table)
          .forEach(file -> facts.add(isData(file) ? Locations.fileName(file.path()) : "deletes"));
    }
    catalog.listDropped().stream()
        .map(DroppedTable::name)
        .forEach(name -> facts.add("dropped " + name));
    return facts;
  }

  /** Also checks that what the commit wrote is on disk, since manifests may come from a cache. */
  private static List<ContentFile> liveFiles(Table table) {
    Manifests manifests = new Manifests(Storage.local(), table.metadata());
    List<ContentFile> files = new ArrayList<>();
    for (Snapshot snapshot : table.metadata().currentSnapshot().stream().toList()) {
      assertThat(Path.of(snapshot.manifestList())).isNotEmptyFile();
      List<ManifestFile> list = manifests.list(snapshot);
      list.forEach(
          manifest -> assertThat(Path.of(manifest.path())).hasSize(manifest.lengthBytes()));
      manifests.liveEntries(list).stream().map(ManifestEntry::file).forEach(files::add);
    }
    assertThat(files).allMatch(file -> isData(file) || Storage.local().exists(file.path()));
    return files;
  }

  private static boolean isData(ContentFile file) {
    return file.content() == FileContent.DATA;
  }

  private static ContentFile onlyFile(Table table) {
    return liveFiles(table).get(0);
  }

  private static FileChange.Builder on(Table table, Intent intent) {
    return FileChange.builder(intent).basedOn(table.metadata().currentSnapshot().orElseThrow());
  }

  private static void change(Catalog catalog, Table table, FileChange.Builder change) {
    new Committer(catalog).commit(table, change.build());
  }

  private static TableName sibling(Table table, String name) {
    return new TableName(table.name().namespace(), name);
  }
}
