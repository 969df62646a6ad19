package dev.tarn.format.metadata;

import dev.tarn.format.schema.Schema;
import dev.tarn.format.settings.MetadataProperties;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * The content of a view's metadata file, by Iceberg's view spec. {@link ViewJson} reads and writes
 * it.
 */
public record ViewMetadata(
    String uuid,
    String location,
    List<Schema> schemas,
    int currentVersionId,
    List<ViewVersion> versions,
    List<LogEntry> versionLog,
    Map<String, String> properties) {

  /** A moment at which a version became current. */
  public record LogEntry(long timestampMillis, int versionId) {}

  /**
   * A new view in the folder {@code location}. The ids in {@code schema} and {@code version} are
   * assigned here.
   */
  public static ViewMetadata create(
      String location, Schema schema, ViewVersion version, Map<String, String> properties) {
    return new ViewMetadata(
            UUID.randomUUID().toString(), location, List.of(), 0, List.of(), List.of(), properties)
        .redefined(schema, version);
  }

  public ViewVersion currentVersion() {
    return versions.stream()
        .filter(version -> version.id() == currentVersionId)
        .findFirst()
        .orElseThrow(
            () -> MetadataErrors.invalid(location, "the view's current version is missing"));
  }

  public Schema schema() {
    int id = currentVersion().schemaId();
    return schemas.stream()
        .filter(schema -> schema.id() == id)
        .findFirst()
        .orElseThrow(
            () -> MetadataErrors.invalid(location, "the view's current schema is missing"));
  }

  /** This view with a new current version, and without the oldest ones beyond its limit. */
  public ViewMetadata redefined(Schema schema, ViewVersion version) {
    Optional<Schema> known = schemas.stream().filter(schema::sameColumns).findFirst();
    Schema stored =
        known.orElseGet(
            () -> schema.withId(schemas.stream().mapToInt(Schema::id).max().orElse(-1) + 1));
    int id = versions.stream().mapToInt(ViewVersion::id).max().orElse(0) + 1;
    int kept = MetadataProperties.VIEW_VERSIONS_KEPT.from(properties);
    return new ViewMetadata(
        uuid,
        location,
        known.isPresent() ? schemas : last(Integer.MAX_VALUE, schemas, stored),
        id,
        last(kept, versions, version.withIds(id, stored.id())),
        last(kept, versionLog, new LogEntry(version.timestampMillis(), id)),
        properties);
  }

  public ViewMetadata withProperties(Map<String, String> newProperties) {
    return new ViewMetadata(
        uuid, location, schemas, currentVersionId, versions, versionLog, newProperties);
  }

  private static <T> List<T> last(int count, List<T> earlier, T newest) {
    return Stream.concat(earlier.stream(), Stream.of(newest))
        .skip(Math.max(0, earlier.size() + 1 - count))
        .toList();
  }
}
