package dev.tarn.format.evolution;

import static dev.tarn.format.settings.CleanupProperties.FORMER_FOLDERS;

import dev.tarn.format.metadata.Change;
import dev.tarn.format.metadata.TableMetadata;
import dev.tarn.format.storage.Locations;
import dev.tarn.format.write.FileLocations;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Where a table's writers put files, or once did. Files stay behind when a table moves. */
public final class Folders {
  private Folders() {}

  public static Stream<String> everWritten(TableMetadata table) {
    return Stream.concat(
        FORMER_FOLDERS.from(table.properties()).lines(),
        Stream.of(
            table.location(),
            FileLocations.dataFolder(table.location(), table.properties()),
            table.metadataFolder()));
  }

  /** What must follow these changes, so that the table remembers the folders that it leaves. */
  public static List<Change> leftBy(TableMetadata base, List<Change> changes) {
    TableMetadata next = base.apply(changes);
    List<String> left = everWritten(base).filter(folder -> !reaches(next, folder)).toList();
    if (left.isEmpty() || base.snapshots().isEmpty()) {
      return List.of();
    }
    String former =
        Stream.concat(FORMER_FOLDERS.from(next.properties()).lines(), left.stream())
            .distinct()
            .collect(Collectors.joining("\n"));
    return List.of(new Change.SetProperties(Map.of(FORMER_FOLDERS.name(), former)));
  }

  private static boolean reaches(TableMetadata table, String folder) {
    return everWritten(table)
        .anyMatch(known -> Locations.same(known, folder) || Locations.isInside(known, folder));
  }
}
