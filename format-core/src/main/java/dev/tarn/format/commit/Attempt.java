package dev.tarn.format.commit;

import dev.tarn.format.catalog.Table;
import dev.tarn.format.metadata.Change;
import dev.tarn.format.metadata.TableMetadata;
import dev.tarn.format.metadata.TableName;
import dev.tarn.format.storage.Storage;
import java.util.List;

/** One try at committing an {@link Operation}: the version to build on, and the time. */
public final class Attempt {
  private final Table table;
  private final long nowMillis;
  private final Workspace workspace;

  Attempt(Table table, long nowMillis, Workspace workspace) {
    this.table = table;
    this.nowMillis = nowMillis;
    this.workspace = workspace;
  }

  /** An attempt outside any commit, to see what an operation would do. */
  public static Attempt on(Table table) {
    return new Attempt(table, System.currentTimeMillis(), new Workspace(table));
  }

  public Table table() {
    return table;
  }

  public TableMetadata base() {
    return table.metadata();
  }

  /** The table as this attempt found it, before any earlier step of the same commit. */
  public Table loaded() {
    return workspace.loaded();
  }

  public TableName name() {
    return table.name();
  }

  public Storage storage() {
    return table.storage();
  }

  public long nowMillis() {
    return nowMillis;
  }

  /** This attempt as a later step of the same commit sees it. */
  public Attempt after(List<Change> changes) {
    return new Attempt(table.withMetadata(base().apply(changes)), nowMillis, workspace);
  }

  /** Notes a file of this attempt, which is deleted unless the attempt lands. */
  public void wrote(String path) {
    workspace.uses(path);
  }

  Workspace workspace() {
    return workspace;
  }
}
