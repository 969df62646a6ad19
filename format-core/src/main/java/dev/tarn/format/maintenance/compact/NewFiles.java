package dev.tarn.format.maintenance.compact;

import dev.tarn.format.deletes.DeletedRows;
import dev.tarn.format.deletes.Positions;
import dev.tarn.format.manifest.ContentFile;
import dev.tarn.format.storage.Storage;
import dev.tarn.format.write.UncommittedFiles;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;

/** Files that one task wrote for a group, and where their rows came from. */
public final class NewFiles implements Serializable {
  private static final long serialVersionUID = 1;

  private final List<ContentFile> files;
  private final RowOrigins origins;

  NewFiles(List<ContentFile> files, RowOrigins origins) {
    this.files = List.copyOf(files);
    this.origins = origins;
  }

  public List<ContentFile> files() {
    return files;
  }

  /** Deletes all of it. No commit may name the files. */
  public void abandon(Storage storage) {
    UncommittedFiles.delete(storage, files);
    discardOrigins(storage);
  }

  void discardOrigins(Storage storage) {
    origins.discard(storage);
  }

  /** Where the given rows of the group's inputs, by their numbers, are in these files. */
  List<DeletedRows> locate(Storage storage, Map<Integer, Positions> rowsByInput) {
    LongStream.Builder found = LongStream.builder();
    origins.find(storage, rowsByInput, found);
    long[] rows = found.build().toArray();
    List<DeletedRows> located = new ArrayList<>();
    int next = 0;
    long firstRow = 0;
    for (ContentFile file : files) {
      Positions.Builder positions = new Positions.Builder();
      while (next < rows.length && rows[next] < firstRow + file.recordCount()) {
        positions.add(rows[next++] - firstRow);
      }
      located.add(new DeletedRows(file, positions.build()));
      firstRow += file.recordCount();
    }
    located.removeIf(each -> each.positions().isEmpty());
    return located;
  }
}
