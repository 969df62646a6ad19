package dev.tarn.format.commit;

import dev.tarn.format.manifest.ContentFile;
import dev.tarn.format.partition.PartitionTuple;

/** One partition of one spec. */
record Partition(int specId, PartitionTuple tuple) {
  static Partition of(ContentFile file) {
    return new Partition(file.specId(), file.partition());
  }
}
