package dev.tarn.format.commit;

import dev.tarn.format.deletes.DeletedRows;
import dev.tarn.format.deletes.Positions;
import dev.tarn.format.expression.Expression;
import dev.tarn.format.manifest.ContentFile;
import dev.tarn.format.manifest.ManifestEntry;
import dev.tarn.format.metadata.Change;
import dev.tarn.format.metadata.Snapshot;
import dev.tarn.format.metadata.SnapshotRef;
import dev.tarn.format.settings.IsolationLevel;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A change to a table's files, which becomes one snapshot. Append, overwrite, MERGE and compaction
 * differ only in what they put here.
 *
 * <p>Delete files need not be listed for removal: those that cover no live data file any more, and
 * those that an added one supersedes, go by themselves.
 *
 * @param added data files and delete files
 * @param reinstated files of an earlier snapshot, which come back with their sequence numbers
 * @param removed data files and delete files, each of which must still be live
 * @param deletedRows rows to delete; the commit writes each file's one delete file or vector
 * @param removeMatching deletes the rows that match when the change lands, by whole files if it can
 * @param basis the snapshot in which the removed files and deleted rows were found
 * @param reads the scans of the table that the change was computed from
 * @param staged whether the snapshot is kept off its branch, for write-audit-publish
 * @param dataSequenceNumber the number that added data files keep, in place of the commit's own
 */
public record FileChange(
    Intent intent,
    List<ContentFile> added,
    List<ManifestEntry> reinstated,
    List<ContentFile> removed,
    List<DeletedRows> deletedRows,
    @Nullable Expression removeMatching,
    @Nullable Snapshot basis,
    List<Read> reads,
    IsolationLevel isolation,
    String branch,
    boolean staged,
    boolean evenIfEmpty,
    @Nullable Long dataSequenceNumber,
    Map<String, String> summary)
    implements Operation {

  /** What a change means to do, which decides its snapshot's operation and its conflicts. */
  public enum Intent {
    /** Adds rows. */
    APPEND,
    /** Deletes rows, and perhaps adds others. */
    MODIFY,
    /** Puts the added files in place of all that their partitions held. */
    REPLACE_PARTITIONS,
    /** Moves rows between files and changes none. */
    REWRITE,
    /** Regroups the manifests and changes no file. */
    REWRITE_MANIFESTS
  }

  /**
   * One scan of the table.
   *
   * @param snapshot the snapshot that was read, or null if the branch had none
   * @param filter passes every row that mattered to the scan
   */
  public record Read(@Nullable Snapshot snapshot, Expression filter) {}

  public FileChange {
    added = List.copyOf(added);
    reinstated = List.copyOf(reinstated);
    removed = List.copyOf(removed);
    deletedRows = List.copyOf(deletedRows);
    reads = List.copyOf(reads);
  }

  public static Builder builder(Intent intent) {
    return new Builder(intent);
  }

  @Override
  public List<Change> changesFrom(Attempt attempt) {
    return new SnapshotProducer(this, attempt).produce();
  }

  @Override
  public boolean isAppend() {
    return intent == Intent.APPEND;
  }

  /** Whether this changes nothing, whatever the table holds. */
  boolean isEmpty() {
    return added.isEmpty()
        && reinstated.isEmpty()
        && removed.isEmpty()
        && deletedRows.isEmpty()
        && removeMatching == null;
  }

  /** Gathers the parts of a change; only the intent is required. */
  public static final class Builder {
    private final Intent intent;
    private final List<ContentFile> added = new ArrayList<>();
    private final List<ManifestEntry> reinstated = new ArrayList<>();
    private final List<ContentFile> removed = new ArrayList<>();
    private final List<DeletedRows> deletedRows = new ArrayList<>();
    private final List<Read> reads = new ArrayList<>();
    private final Map<String, String> summary = new LinkedHashMap<>();
    private @Nullable Expression removeMatching;
    private @Nullable Snapshot basis;
    private IsolationLevel isolation = IsolationLevel.SERIALIZABLE;
    private String branch = SnapshotRef.MAIN;
    private boolean staged;
    private boolean evenIfEmpty;
    private @Nullable Long dataSequenceNumber;

    private Builder(Intent intent) {
      this.intent = intent;
    }

    public Builder add(Collection<ContentFile> files) {
      added.addAll(files);
      return this;
    }

    public Builder reinstate(Collection<ManifestEntry> entries) {
      reinstated.addAll(entries);
      return this;
    }

    /** Makes a snapshot even if no file changes. */
    public Builder evenIfEmpty() {
      evenIfEmpty = true;
      return this;
    }

    public Builder remove(Collection<ContentFile> files) {
      removed.addAll(files);
      return this;
    }

    public Builder removeMatching(Expression filter) {
      removeMatching = filter;
      return this;
    }

    /**
     * Deletes rows, which must still be live, from a live file or one that this change adds. In a
     * rewrite, no positions means: fold the file's delete files into one.
     */
    public Builder deleteRows(ContentFile dataFile, Positions positions) {
      deletedRows.add(new DeletedRows(dataFile, positions));
      return this;
    }

    /** Names the snapshot that removed files were read in; later deletes from them conflict. */
    public Builder basedOn(@Nullable Snapshot snapshot) {
      basis = snapshot;
      return this;
    }

    /** Records a scan of the table whose result the change depends on. */
    public Builder read(@Nullable Snapshot snapshot, Expression filter) {
      reads.add(new Read(snapshot, filter));
      return this;
    }

    public Builder isolation(IsolationLevel level) {
      isolation = level;
      return this;
    }

    /** Names the branch to commit to, which starts from main if it does not exist yet. */
    public Builder branch(String name) {
      branch = name;
      return this;
    }

    /** Keeps the snapshot off its branch, to be published later under {@code wapId}. */
    public Builder stage(String wapId) {
      staged = true;
      summary.put(SnapshotSummary.WAP_ID, wapId);
      return this;
    }

    /** Makes added data files as old as their inputs, so that later equality deletes apply. */
    public Builder keepDataSequenceNumber(long sequenceNumber) {
      dataSequenceNumber = sequenceNumber;
      return this;
    }

    /** Adds entries to the snapshot's summary, beside the counts that every snapshot gets. */
    public Builder summary(Map<String, String> entries) {
      summary.putAll(entries);
      return this;
    }

    public FileChange build() {
      return new FileChange(
          intent,
          added,
          reinstated,
          removed,
          deletedRows,
          removeMatching,
          basis,
          reads,
          isolation,
          branch,
          staged,
          evenIfEmpty,
          dataSequenceNumber,
          new LinkedHashMap<>(summary));
    }
  }
}
