package dev.tarn.format.commit;

import dev.tarn.format.manifest.ContentFile;
import dev.tarn.format.manifest.FileContent;
import dev.tarn.format.manifest.ManifestEntry;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Exactly the entries that one attempt adds to its parent's manifests, and those it takes out. */
final class FileEdits {
  private final List<ManifestEntry> added = new ArrayList<>();
  private final Map<ContentFile.Key, ContentFile> removed = new LinkedHashMap<>();

  void add(ManifestEntry entry) {
    added.add(entry);
  }

  void remove(ContentFile file) {
    removed.put(file.key(), file);
  }

  boolean isEmpty() {
    return added.isEmpty() && removed.isEmpty();
  }

  boolean removes(ContentFile file) {
    return removed.containsKey(file.key());
  }

  List<ManifestEntry> added() {
    return added;
  }

  List<ContentFile> addedFiles() {
    return added.stream().map(ManifestEntry::file).toList();
  }

  Collection<ContentFile> removed() {
    return removed.values();
  }

  static List<ContentFile> dataFiles(Collection<ContentFile> files) {
    return files.stream().filter(file -> file.content() == FileContent.DATA).toList();
  }
}
