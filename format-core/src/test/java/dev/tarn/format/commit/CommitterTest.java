package dev.tarn.format.commit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.format.catalog.Catalog;
import dev.tarn.format.catalog.CatalogErrors;
import dev.tarn.format.catalog.OnEmbeddedCatalog;
import dev.tarn.format.catalog.Table;
import dev.tarn.format.catalog.TableCommit;
import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.error.TarnException;
import dev.tarn.format.manifest.Parallel;
import dev.tarn.format.metadata.Change;
import dev.tarn.format.storage.FileInfo;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class CommitterTest extends OnEmbeddedCatalog {
  private Accounts table;

  @BeforeEach
  void createTable() {
    table = Accounts.create(catalog, "accounts", 2, Map.of("commit.retry.num-retries", "1"));
  }

  /** The table, on a catalog that runs {@code hook} before or after each publication. */
  private Accounts hooked(Runnable before, Runnable after) {
    Object proxy =
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {Catalog.class},
            (self, method, arguments) -> {
              if (!method.getName().equals("commit")) {
                return method.invoke(catalog, arguments);
              }
              before.run();
              List<TableCommit> commits =
                  ((List<?>) arguments[0]).stream().map(TableCommit.class::cast).toList();
              List<Table> published = catalog.commit(commits);
              after.run();
              return published;
            });
    return new Accounts((Catalog) proxy, table.name());
  }

  /** The table, where another process publishes first so many times. */
  private Accounts losing(int races) {
    AtomicInteger left = new AtomicInteger(races);
    Runnable rival =
        () -> {
          if (left.getAndDecrement() > 0) {
            Change change = new Change.SetProperties(Map.of("rival", left.toString()));
            catalog.commit(TableCommit.of(table.load(), List.of(change)));
          }
        };
    return hooked(rival, () -> {});
  }

  private List<String> filesEndingWith(String suffix) {
    Table loaded = table.load();
    return loaded.storage().listRecursively(loaded.metadata().location()).stream()
        .map(FileInfo::path)
        .filter(path -> path.endsWith(suffix))
        .toList();
  }

  @Test
  void anAppendOutlastsTheRetryLimitAndLeavesNothingBehind() {
    losing(4).insert(1);

    assertThat(table.ids()).containsExactly(1L);
    assertThat(filesEndingWith(".avro")).hasSize(2);
  }

  @Test
  void otherChangesGiveUpAtTheLimitAndDeleteWhatTheyWrote() {
    table.insert(1, 2);

    assertThatThrownBy(() -> losing(2).commit(table.deleting(1).build()))
        .hasMessageContaining("commit.retry.num-retries");
    assertThat(filesEndingWith(".avro")).hasSize(2);
    assertThat(filesEndingWith(".parquet")).hasSize(1);
    losing(1).commit(table.deleting(1).build());
    assertThat(table.ids()).containsExactly(2L);
    assertThat(filesEndingWith(".parquet")).hasSize(2);
  }

  @Test
  void anUnknownOutcomeDeletesNothingAndIsNotRetried() {
    table.insert(1, 2);
    Runnable lostReply =
        () -> {
          throw CatalogErrors.outcomeUnknown(List.of(), null);
        };

    assertThatThrownBy(() -> hooked(() -> {}, lostReply).commit(table.deleting(1).build()))
        .isInstanceOfSatisfying(
            TarnException.class,
            e -> assertThat(e.code()).isEqualTo(ErrorCode.COMMIT_OUTCOME_UNKNOWN));
    assertThat(filesEndingWith(".avro")).hasSize(4);
    assertThat(filesEndingWith(".parquet")).hasSize(2);
    assertThat(table.ids()).containsExactly(2L);
  }

  @Test
  void appendsFromManyThreadsEachGetTheirOwnSnapshot() {
    List<Long> ids = LongStream.range(0, 48).boxed().toList();
    List<Long> numbers =
        Parallel.map(
            ids, 8, id -> table.commit(table.inserting(id).build()).snapshot().sequenceNumber());

    assertThat(table.ids()).isEqualTo(ids);
    assertThat(numbers).doesNotHaveDuplicates();
    assertThat(table.load().metadata().snapshotLog()).hasSize(ids.size());
  }

  @Test
  void commitsToSeveralTablesOrToNone() {
    Accounts other = Accounts.create(catalog, "other", 2, Map.of());
    other.insert(1, 2);
    FileChange overtaken = other.deleting(1).build();
    other.commit(other.deleting(1).build());
    Committer committer = new Committer(catalog);
    Committer.Entry insert = new Committer.Entry(table.load(), table.inserting(7).build());

    assertThatThrownBy(
            () ->
                committer.commitTogether(
                    List.of(insert, new Committer.Entry(other.load(), overtaken))))
        .isInstanceOf(CommitConflict.class);
    assertThat(table.ids()).isEmpty();
    committer.commitTogether(
        List.of(insert, new Committer.Entry(other.load(), other.deleting(2).build())));
    assertThat(table.ids()).containsExactly(7L);
    assertThat(other.ids()).isEmpty();
  }

  @Test
  void refusesAnotherTableThatTookTheName() {
    Table dropped = table.load();
    FileChange insert = table.inserting(1).build();
    catalog.drop(table.name());
    Accounts.create(catalog, "accounts", 2, Map.of());

    assertThatThrownBy(() -> new Committer(catalog).commit(dropped, insert))
        .hasMessageContaining("another has its name");
  }
}
