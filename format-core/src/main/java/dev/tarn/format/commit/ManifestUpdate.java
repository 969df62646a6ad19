package dev.tarn.format.commit;

import static java.util.stream.Collectors.toSet;

import dev.tarn.format.manifest.ContentFile;
import dev.tarn.format.manifest.ManifestEntry;
import dev.tarn.format.manifest.ManifestFile;
import dev.tarn.format.manifest.Parallel;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Makes a snapshot's manifests from its parent's. New entries, the manifests that lose an entry and
 * those due for merging go into as few new manifests as hold them; all others are kept.
 */
final class ManifestUpdate {
  /** More new entries than this get manifests of their own, which a lost race does not waste. */
  private static final int MANY_ENTRIES = 500;

  private final TableFiles head;
  private final FileEdits edits;
  private final NewManifests writer;
  private final MergePolicy policy;
  private final Set<ManifestFile> replaced = new HashSet<>();
  private final List<Bin> bins = new ArrayList<>();

  /** What becomes one manifest. */
  private record Bin(List<ManifestEntry> added, List<ManifestFile> inputs) {}

  ManifestUpdate(TableFiles head, FileEdits edits, NewManifests writer) {
    this.head = head;
    this.edits = edits;
    this.writer = writer;
    this.policy = MergePolicy.of(head.table().metadata().properties());
  }

  /** Writes the new manifests, and returns them followed by the kept ones. */
  List<ManifestFile> apply() {
    List<ManifestFile> existing = head.manifests().stream().filter(m -> m.liveFiles() > 0).toList();
    Map<ManifestGroup, List<ManifestEntry>> added = new LinkedHashMap<>();
    for (ManifestEntry entry : edits.added()) {
      added.computeIfAbsent(ManifestGroup.of(entry.file()), k -> new ArrayList<>()).add(entry);
    }
    for (ManifestFile manifest : losingEntries(existing)) {
      replaced.add(manifest);
      added.putIfAbsent(ManifestGroup.of(manifest), List.of());
    }
    List<ManifestFile> manifests = new ArrayList<>();
    added.forEach(
        (group, entries) -> {
          boolean many = entries.size() > MANY_ENTRIES;
          if (many) {
            manifests.addAll(writer.writeOnce(entries));
          }
          plan(many ? List.of() : entries, existing.stream().filter(group::contains).toList());
        });
    manifests.addAll(Parallel.map(bins, bin -> writer.write(entriesOf(bin))));
    existing.stream().filter(manifest -> !replaced.contains(manifest)).forEach(manifests::add);
    return manifests;
  }

  /** Finds the manifests that list a removed file, and fails if none lists one of those files. */
  private List<ManifestFile> losingEntries(List<ManifestFile> manifests) {
    if (edits.removed().isEmpty()) {
      return List.of();
    }
    Set<String> paths = edits.removed().stream().map(ContentFile::path).collect(toSet());
    Set<ManifestGroup> groups = edits.removed().stream().map(ManifestGroup::of).collect(toSet());
    Partitions partitions = new Partitions(head.table().metadata(), edits.removed());
    List<ManifestFile> candidates =
        manifests.stream()
            .filter(m -> groups.contains(ManifestGroup.of(m)) && partitions.mayBeIn(m))
            .toList();
    List<List<ManifestEntry>> listed =
        Parallel.map(candidates, manifest -> head.entries(manifest, paths::contains));
    Set<ContentFile.Key> missing = edits.removed().stream().map(ContentFile::key).collect(toSet());
    List<ManifestFile> losing = new ArrayList<>();
    for (int i = 0; i < candidates.size(); i++) {
      listed.get(i).forEach(entry -> missing.remove(entry.file().key()));
      if (listed.get(i).stream().anyMatch(entry -> edits.removes(entry.file()))) {
        losing.add(candidates.get(i));
      }
    }
    if (!missing.isEmpty()) {
      throw CommitErrors.stale(
          head.table().name(), "another commit removed " + missing.iterator().next().path());
    }
    return losing;
  }

  private void plan(List<ManifestEntry> added, List<ManifestFile> group) {
    long files =
        added.size()
            + group.stream().filter(replaced::contains).mapToLong(ManifestFile::liveFiles).sum();
    replaced.addAll(
        policy.toMerge(group.stream().filter(m -> !replaced.contains(m)).toList(), files));
    Bin bin = new Bin(added, new ArrayList<>());
    long bytes = 0;
    for (ManifestFile manifest : group.stream().filter(replaced::contains).toList()) {
      if (bytes > 0 && bytes + manifest.lengthBytes() > policy.targetBytes()) {
        bins.add(bin);
        bin = new Bin(List.of(), new ArrayList<>());
        bytes = 0;
      }
      bin.inputs().add(manifest);
      bytes += manifest.lengthBytes();
    }
    if (!bin.added().isEmpty() || !bin.inputs().isEmpty()) {
      bins.add(bin);
    }
  }

  private List<ManifestEntry> entriesOf(Bin bin) {
    List<ManifestEntry> entries = new ArrayList<>(bin.added());
    for (ManifestFile manifest : bin.inputs()) {
      for (ManifestEntry entry : head.reader().readWhole(manifest).liveEntries()) {
        entries.add(
            edits.removes(entry.file())
                ? entry.asDeleted(writer.snapshotId())
                : entry.asExisting());
      }
    }
    return entries;
  }
}
