package dev.tarn.format.catalog.hadoop;

import dev.tarn.format.metadata.MetadataJson;
import dev.tarn.format.metadata.TableMetadata;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The content of one version file, parsed at most once. */
final class Version {
  private final long number;
  private final String file;
  private final byte[] content;
  private volatile @Nullable TableMetadata metadata;

  Version(long number, String file, byte[] content, @Nullable TableMetadata metadata) {
    this.number = number;
    this.file = file;
    this.content = content;
    this.metadata = metadata;
  }

  long number() {
    return number;
  }

  String file() {
    return file;
  }

  byte[] content() {
    return content;
  }

  /** Whether this is a table's metadata, and not a tombstone. */
  boolean isLive() {
    return tombstone().isEmpty();
  }

  Optional<Tombstone> tombstone() {
    return Tombstone.parse(content);
  }

  TableMetadata metadata() {
    TableMetadata parsed = metadata;
    if (parsed == null) {
      parsed = MetadataJson.read(content, file);
      metadata = parsed;
    }
    return parsed;
  }
}
