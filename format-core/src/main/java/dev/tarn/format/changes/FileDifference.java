package dev.tarn.format.changes;

import dev.tarn.format.manifest.ContentFile;
import dev.tarn.format.manifest.ManifestEntry;
import dev.tarn.format.manifest.ManifestFile;
import dev.tarn.format.manifest.Manifests;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The files that only one of two snapshots has. It reads only the manifests that they do not share,
 * and does not rely on the status of entries, which some writers leave out when they remove a file.
 */
record FileDifference(List<ManifestEntry> removed, List<ManifestEntry> added) {
  /** A file that comes back under another sequence number meets other deletes, so it is new. */
  private record Identity(ContentFile.Key file, long dataSequenceNumber) {}

  static FileDifference between(
      Manifests manifests,
      ManifestFile.Content content,
      List<ManifestFile> before,
      List<ManifestFile> after,
      Set<Integer> statisticsIds) {
    Map<Identity, ManifestEntry> old = read(manifests, only(content, before, after), statisticsIds);
    Map<Identity, ManifestEntry> now = read(manifests, only(content, after, before), statisticsIds);
    return new FileDifference(missingFrom(now, old), missingFrom(old, now));
  }

  private static List<ManifestFile> only(
      ManifestFile.Content content, List<ManifestFile> these, List<ManifestFile> others) {
    Set<String> shared = others.stream().map(ManifestFile::path).collect(Collectors.toSet());
    return these.stream()
        .filter(manifest -> manifest.content() == content && manifest.liveFiles() > 0)
        .filter(manifest -> !shared.contains(manifest.path()))
        .toList();
  }

  private static Map<Identity, ManifestEntry> read(
      Manifests manifests, List<ManifestFile> list, Set<Integer> statisticsIds) {
    Map<Identity, ManifestEntry> entries = new LinkedHashMap<>();
    for (ManifestFile manifest : list) {
      for (ManifestEntry entry : manifests.read(manifest, statisticsIds).liveEntries()) {
        entries.put(new Identity(entry.file().key(), entry.dataSequenceNumber()), entry);
      }
    }
    return entries;
  }

  private static List<ManifestEntry> missingFrom(
      Map<Identity, ManifestEntry> others, Map<Identity, ManifestEntry> these) {
    return these.entrySet().stream()
        .filter(entry -> !others.containsKey(entry.getKey()))
        .map(Map.Entry::getValue)
        .toList();
  }
}
