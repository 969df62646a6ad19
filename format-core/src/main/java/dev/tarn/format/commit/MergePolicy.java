package dev.tarn.format.commit;

import dev.tarn.format.manifest.ManifestFile;
import dev.tarn.format.settings.CommitProperties;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Chooses the small manifests that a commit folds into its new one. They merge like the digits of a
 * counter carry: only with others of their own size, so that a table keeps a logarithmic number of
 * them and each entry is copied a logarithmic number of times.
 *
 * @param fanIn how many manifests of one size class become one of the next
 */
record MergePolicy(boolean enabled, int fanIn, long targetBytes) {
  static MergePolicy of(Map<String, String> properties) {
    return new MergePolicy(
        CommitProperties.MERGE_MANIFESTS.from(properties),
        CommitProperties.MIN_MANIFESTS_TO_MERGE.from(properties),
        CommitProperties.MANIFEST_TARGET_SIZE_BYTES.from(properties));
  }

  /**
   * Which of a group's manifests to merge with {@code newFiles} entries that are written anyway.
   */
  List<ManifestFile> toMerge(List<ManifestFile> manifests, long newFiles) {
    List<ManifestFile> merged = new ArrayList<>();
    if (!enabled) {
      return merged;
    }
    Map<Integer, List<ManifestFile>> bySize = new TreeMap<>();
    for (ManifestFile manifest : manifests) {
      if (manifest.lengthBytes() < targetBytes / 2) {
        bySize
            .computeIfAbsent(sizeClass(manifest.liveFiles()), k -> new ArrayList<>())
            .add(manifest);
      }
    }
    long carried = newFiles;
    for (Map.Entry<Integer, List<ManifestFile>> peers : bySize.entrySet()) {
      int count = peers.getValue().size() + (sizeClass(carried) == peers.getKey() ? 1 : 0);
      if (count >= fanIn) {
        merged.addAll(peers.getValue());
        carried += peers.getValue().stream().mapToLong(ManifestFile::liveFiles).sum();
      }
    }
    return merged;
  }

  private int sizeClass(long files) {
    int digits = 0;
    for (long left = files; fanIn > 2 && left >= fanIn; left /= fanIn) {
      digits++;
    }
    return digits;
  }
}
