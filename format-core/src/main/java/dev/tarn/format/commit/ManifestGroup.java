package dev.tarn.format.commit;

import dev.tarn.format.manifest.ContentFile;
import dev.tarn.format.manifest.ManifestFile;

/** What all the entries of a manifest must have in common. */
record ManifestGroup(ManifestFile.Content content, int specId) {
  static ManifestGroup of(ContentFile file) {
    return new ManifestGroup(ManifestFile.Content.of(file), file.specId());
  }

  static ManifestGroup of(ManifestFile manifest) {
    return new ManifestGroup(manifest.content(), manifest.specId());
  }

  boolean contains(ManifestFile manifest) {
    return equals(of(manifest));
  }
}
