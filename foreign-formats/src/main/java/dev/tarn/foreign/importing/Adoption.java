package dev.tarn.foreign.importing;

import dev.tarn.format.commit.FileChange;
import dev.tarn.format.deletes.Positions;
import dev.tarn.format.manifest.ContentFile;
import java.io.Serializable;
import java.util.List;

/**
 * What stands for one foreign file in the table: itself, or copies of its live rows.
 *
 * @param deleted the rows to delete from an adopted file
 */
public record Adoption(List<ContentFile> files, Positions deleted, boolean isCopy)
    implements Serializable {
  public void addTo(FileChange.Builder change) {
    change.add(files);
    if (!deleted.isEmpty()) {
      change.deleteRows(files.get(0), deleted);
    }
  }

  /** The files that an import wrote, and must delete if it fails. */
  public static List<ContentFile> copiesIn(List<Adoption> adoptions) {
    return adoptions.stream()
        .filter(Adoption::isCopy)
        .flatMap(each -> each.files.stream())
        .toList();
  }
}
