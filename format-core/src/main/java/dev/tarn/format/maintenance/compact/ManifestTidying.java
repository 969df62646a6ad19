package dev.tarn.format.maintenance.compact;

import static java.util.stream.Collectors.groupingBy;

import dev.tarn.format.catalog.Table;
import dev.tarn.format.commit.Attempt;
import dev.tarn.format.commit.FileChange;
import dev.tarn.format.commit.Operation;
import dev.tarn.format.manifest.ManifestFile;
import dev.tarn.format.manifest.Manifests;
import dev.tarn.format.metadata.Change;
import dev.tarn.format.metadata.Snapshot;
import dev.tarn.format.settings.CommitProperties;
import java.util.List;

/**
 * Regroups a branch's manifests as full-sized ones in partition order, if they need it.
 *
 * @param tolerance how many times as many manifests as needed are left alone; 0 for none
 */
public record ManifestTidying(String branch, int tolerance) implements Operation {
  /** Worth a commit that nobody asked for by name. */
  public static ManifestTidying ifScattered(String branch) {
    return new ManifestTidying(branch, 2);
  }

  public static ManifestTidying unlessJustDone(String branch) {
    return new ManifestTidying(branch, 0);
  }

  @Override
  public List<Change> changesFrom(Attempt attempt) {
    return manifestsToRewrite(attempt.table()) == 0
        ? List.of()
        : FileChange.builder(FileChange.Intent.REWRITE_MANIFESTS)
            .branch(branch)
            .build()
            .changesFrom(attempt);
  }

  /** All of the branch's manifests, or none. */
  public int manifestsToRewrite(Table table) {
    Snapshot head = table.metadata().head(branch).orElse(null);
    if (head == null) {
      return 0;
    }
    List<ManifestFile> manifests = new Manifests(table.storage(), table.metadata()).list(head);
    long targetBytes =
        CommitProperties.MANIFEST_TARGET_SIZE_BYTES.from(table.metadata().properties());
    boolean justDone =
        manifests.stream()
            .allMatch(
                each ->
                    each.addedSnapshotId() == head.id()
                        && each.added().files() + each.deleted().files() == 0);
    boolean untidy =
        manifests.stream()
            .filter(manifest -> manifest.liveFiles() > 0)
            .collect(groupingBy(manifest -> List.of(manifest.content(), manifest.specId())))
            .values()
            .stream()
            .anyMatch(group -> isUntidy(group, targetBytes));
    return untidy && !justDone ? manifests.size() : 0;
  }

  private boolean isUntidy(List<ManifestFile> group, long targetBytes) {
    long needed = 1 + group.stream().mapToLong(ManifestFile::lengthBytes).sum() / targetBytes;
    return group.size() > Math.max(1, tolerance * needed) || needed > 2L * group.size();
  }
}
