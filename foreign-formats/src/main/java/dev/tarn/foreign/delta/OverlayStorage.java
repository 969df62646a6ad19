package dev.tarn.foreign.delta;

import dev.tarn.format.storage.ForwardingStorage;
import dev.tarn.format.storage.Storage;
import java.util.Arrays;
import java.util.Base64;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/**
 * The storage of a Delta table that is read in place. Its manifests exist only in the driver's
 * memory, a vector that Delta keeps in the log travels in its own path, and nothing is written.
 */
final class OverlayStorage extends ForwardingStorage {
  private static final long serialVersionUID = 1;
  private static final String IN_MEMORY = "tarn-memory:/";
  private static final String INLINE = "tarn-inline:/";

  private final Storage storage;
  private final String location;
  private final transient Map<String, byte[]> manifests;

  OverlayStorage(Storage storage, String location) {
    this(storage, location, new ConcurrentHashMap<>());
  }

  private OverlayStorage(Storage storage, String location, Map<String, byte[]> manifests) {
    this.storage = storage;
    this.location = location;
    this.manifests = manifests;
  }

  /** The same manifests, with files read through another catalog's storage and credentials. */
  OverlayStorage over(Storage other) {
    return new OverlayStorage(other, location, manifests);
  }

  /** A path that was never used before, since manifests are cached by path. */
  static String newManifestPath() {
    return IN_MEMORY + UUID.randomUUID() + ".avro";
  }

  static String inlinePath(byte[] content) {
    return INLINE + Base64.getUrlEncoder().encodeToString(content);
  }

  long heapBytes() {
    return manifests.values().stream().mapToLong(bytes -> bytes.length).sum();
  }

  @Override
  public void write(String path, byte[] content) {
    if (!path.startsWith(IN_MEMORY)) {
      throw DeltaTables.readOnly(location);
    }
    manifests.put(path, content);
  }

  @Override
  public byte[] read(String path) {
    return path.startsWith(IN_MEMORY)
        ? Objects.requireNonNull(manifests.get(path), path)
        : super.read(path);
  }

  @Override
  public byte[] read(String path, long lengthBytes, long position, long count) {
    if (!path.startsWith(INLINE)) {
      return super.read(path, lengthBytes, position, count);
    }
    byte[] content = Base64.getUrlDecoder().decode(path.substring(INLINE.length()));
    return Arrays.copyOfRange(content, (int) position, (int) (position + count));
  }

  @Override
  protected <T> T forward(Access access, String path, Function<Storage, T> call) {
    if (access != Access.READ) {
      throw DeltaTables.readOnly(location);
    }
    return call.apply(storage);
  }
}
