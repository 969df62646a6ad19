package dev.tarn.format.commit;

import static dev.tarn.format.commit.Accounts.idIn;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.format.catalog.OnEmbeddedCatalog;
import dev.tarn.format.catalog.Table;
import dev.tarn.format.commit.FileChange.Intent;
import dev.tarn.format.expression.Constant;
import dev.tarn.format.manifest.ContentFile;
import dev.tarn.format.metadata.Change;
import dev.tarn.format.metadata.Snapshot;
import dev.tarn.format.metadata.SnapshotRef;
import dev.tarn.format.schema.Field;
import dev.tarn.format.schema.MetadataColumns;
import dev.tarn.format.schema.Primitive;
import dev.tarn.format.schema.Schema;
import dev.tarn.format.settings.IsolationLevel;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A race is staged by building one change, committing another, and then committing the first. */
class FileChangeTest extends OnEmbeddedCatalog {
  private Accounts table(int version, long... ids) {
    Accounts table = Accounts.create(catalog, "accounts", version, Map.of());
    table.insert(ids);
    return table;
  }

  private static void assertConflicts(Accounts table, FileChange change, String why) {
    List<Long> before = table.ids();
    assertThatThrownBy(() -> table.commit(change))
        .isInstanceOf(CommitConflict.class)
        .hasMessageContaining(why);
    assertThat(table.ids()).isEqualTo(before);
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void mergesDeletesOfDifferentRowsIntoOneDeleteFile(int version) {
    Accounts table = table(version, 1, 2, 3, 4);
    FileChange slow = table.deleting(1).build();
    table.commit(table.deleting(3).build());
    table.commit(slow);

    assertThat(table.ids()).containsExactly(2L, 4L);
    assertThat(table.deleteFiles()).singleElement().matches(file -> file.recordCount() == 2);
    assertThat(table.head().summary())
        .containsEntry("operation", "delete")
        .containsEntry("total-records", "4")
        .containsEntry("total-delete-files", "1")
        .containsEntry("total-position-deletes", "2");
  }

  @Test
  void refusesToDeleteARowTwiceAndNamesTheOtherCommit() {
    Accounts table = table(2, 1, 2, 3);
    FileChange slow = table.deleting(1, 2).isolation(IsolationLevel.SNAPSHOT).build();
    table.insert(9);
    long other = table.commit(table.deleting(2).build()).snapshot().id();
    table.insert(10);

    assertConflicts(table, slow, "snapshot " + other);
  }

  @Test
  void judgesAnInsertByItsRowsAndNotItsBounds() {
    Accounts table = table(2, 4, 5, 6);
    FileChange unaffected = table.deleting(5).build();
    FileChange affected = table.deleting(4, 9).build();
    FileChange tolerant = table.deleting(6, 9).isolation(IsolationLevel.SNAPSHOT).build();
    table.insert(1, 9);

    table.commit(unaffected);
    assertConflicts(table, affected, "had to read");
    table.commit(tolerant);
    assertThat(table.ids()).containsExactly(1L, 4L, 9L);
  }

  @Test
  void refusesWriteSkew() {
    Accounts table = table(3, 1, 2, 3);
    FileChange first = table.deleting(1).read(table.head(), idIn(2)).build();
    FileChange second = table.deleting(2).read(table.head(), idIn(1)).build();
    table.commit(first);

    assertConflicts(table, second, "had to read");
  }

  @Test
  void ignoresACompactionOfWhatWasOnlyRead() {
    Accounts table = table(2, 1, 2);
    FileChange insert = table.inserting(3).read(table.head(), Constant.TRUE).build();
    table.commit(table.compacting().build());
    table.commit(insert);

    assertThat(table.ids()).containsExactly(1L, 2L, 3L);
  }

  @Test
  void neverLetsARewriteAndADeleteUndoEachOther() {
    Accounts table = table(2, 1, 2, 3);
    FileChange compaction = table.compacting().build();
    table.commit(table.deleting(1).build());
    assertConflicts(table, compaction, "deleted rows from");

    FileChange delete = table.deleting(2).build();
    table.commit(table.compacting().build());
    assertConflicts(table, delete, "removed or rewrote");
    assertThat(table.deleteFiles()).isEmpty();
  }

  @Test
  void keepsEqualityDeletesInForceUntilTheyCoverNothing() {
    Accounts table = table(2, 1, 2, 3);
    long start = table.head().sequenceNumber();
    FileChange renumbering = table.compacting().build();
    FileChange keeping = table.compacting().keepDataSequenceNumber(start).build();
    FileChange sameRow = table.deleting(2).isolation(IsolationLevel.SNAPSHOT).build();
    table.deleteByEquality(2);

    assertConflicts(table, sameRow, "changed the same rows");
    assertConflicts(table, renumbering, "deleted rows from");
    table.commit(keeping);
    assertThat(table.ids()).containsExactly(1L, 3L);
    assertThat(table.deleteFiles()).hasSize(1);

    table.commit(table.compacting().keepDataSequenceNumber(table.head().sequenceNumber()).build());
    assertThat(table.ids()).containsExactly(1L, 3L);
    assertThat(table.deleteFiles()).isEmpty();
  }

  @Test
  void dropsAFileWithItsLastRow() {
    Accounts table = table(3, 1, 2);
    table.commit(table.deleting(1).build());
    table.commit(table.deleting(2).build());

    assertThat(table.tasks(Constant.TRUE)).isEmpty();
    assertThat(table.deleteFiles()).isEmpty();
  }

  @Test
  void overwritesByRowWhereAFileMatchesOnlyInPart() {
    Accounts table = table(2, 1, 2, 3);
    table.insert(2);
    table.commit(
        FileChange.builder(Intent.MODIFY).removeMatching(idIn(2)).add(table.write(7)).build());

    assertThat(table.ids()).containsExactly(1L, 3L, 7L);
    assertThat(table.deleteFiles()).isEmpty();
  }

  @Test
  void commitsNothingForAChangeOfNothing() {
    Accounts table = table(2, 1, 3);
    String before = table.load().metadataFile();

    assertThat(table.commit(table.deleting(2).build()).snapshot()).isNull();
    assertThat(table.commit(FileChange.builder(Intent.APPEND).build()).snapshot()).isNull();
    assertThat(table.load().metadataFile()).isEqualTo(before);
  }

  @Test
  void tellsARollbackFromAnExpiredBase() {
    Accounts table = table(2, 1, 2);
    Snapshot first = table.head();
    FileChange overtaken = table.deleting(1).build();
    Snapshot second = table.insert(3);
    FileChange rolledBack = table.deleting(2).build();
    table.commit(attempt -> List.of(new Change.SetRef("main", SnapshotRef.branch(first.id()))));
    assertThatThrownBy(() -> table.commit(rolledBack))
        .isInstanceOfSatisfying(CommitConflict.class, e -> assertThat(e.curedByRerun()).isFalse());

    Snapshot third = table.insert(4);
    table.insert(5);
    table.commit(
        attempt ->
            List.of(new Change.RemoveSnapshots(List.of(first.id(), second.id(), third.id()))));
    assertThatThrownBy(() -> table.commit(overtaken))
        .hasMessageContaining("expired")
        .isInstanceOfSatisfying(CommitConflict.class, e -> assertThat(e.curedByRerun()).isTrue());
  }

  @Test
  void checksRowsAgainstASchemaThatChangedWhileTheyWereWritten() {
    Accounts table = table(2, 1);
    Table start = table.load();
    FileChange early = table.inserting(2).build();
    FileChange late = table.inserting(3).build();

    addColumn(table, Field.optional(2, "note", Primitive.STRING));
    new Committer(catalog).commit(start, early);
    addColumn(table, Field.required(3, "owner", Primitive.STRING));
    assertThatThrownBy(() -> new Committer(catalog).commit(start, late))
        .hasMessageContaining("column 'owner' changed");
    assertThat(table.ids()).containsExactly(1L, 2L);
  }

  private static void addColumn(Accounts table, Field column) {
    Schema schema = Schema.of(Accounts.ID, column).withId(column.id());
    table.commit(
        attempt -> List.of(new Change.AddSchema(schema), new Change.SetCurrentSchema(schema.id())));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void mergesManifestsAsItGoes(int version) {
    Accounts table = table(version, 0);
    LongStream.range(1, 70).forEach(table::insert);
    List<Long> ids = LongStream.range(0, 70).boxed().toList();

    // 70 is 106 in base 8.
    assertThat(table.manifests()).hasSize(7);
    assertThat(table.ids()).isEqualTo(ids);
    table.commit(new ManifestRegrouping("main", manifest -> true));
    assertThat(table.manifests()).hasSize(1);
    assertThat(table.ids()).isEqualTo(ids);
  }

  @Test
  void keepsRowIdsWhenManifestsMerge() {
    Accounts table = table(3, 0, 1);
    List<Long> first = table.column(MetadataColumns.ROW_ID);
    LongStream.range(2, 12).forEach(table::insert);

    assertThat(table.column(MetadataColumns.ROW_ID))
        .hasSize(12)
        .doesNotHaveDuplicates()
        .containsAll(first);
  }

  @Test
  void leavesMainAloneForBranchesAndStagedSnapshots() {
    Accounts table = table(2, 1);
    Snapshot main = table.head();
    Snapshot onBranch = table.commit(table.inserting(2).branch("audit").build()).snapshot();
    Snapshot staged = table.commit(table.inserting(3).stage("job-7").build()).snapshot();

    assertThat(table.ids()).containsExactly(1L);
    assertThat(table.load().metadata().head("audit")).contains(onBranch);
    assertThat(List.of(onBranch.parentId(), staged.parentId())).containsOnly(main.id());
    assertThat(staged.summary()).containsEntry("wap.id", "job-7");
  }

  @Test
  void absorbsPositionDeleteFilesIntoAVectorAfterAnUpgrade() {
    Accounts table = table(2, 1, 2, 3);
    table.commit(table.deleting(1).build());
    FileChange plannedOnVersion2 = table.deleting(2).build();
    table.commit(attempt -> List.of(new Change.UpgradeFormatVersion(3)));
    table.commit(plannedOnVersion2);

    assertThat(table.ids()).containsExactly(3L);
    assertThat(table.deleteFiles()).singleElement().matches(ContentFile::isDeletionVector);
  }
}
