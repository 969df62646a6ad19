package dev.tarn.format.catalog.hadoop;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.format.schema.Json;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A version that says "dropped". It takes the next version's name like any commit, so a drop and a
 * write cannot both win, and the table's last metadata is the version before it.
 */
public record Tombstone(long droppedAtMillis, @Nullable String tableUuid) {
  /** Far less than any table's metadata, so a listing tells which files are worth opening. */
  static final int MAX_BYTES = 160;

  private static final String DROPPED_AT = "tarn.dropped-at-ms";

  public static Optional<Tombstone> parse(byte[] content) {
    String text = content.length <= MAX_BYTES ? new String(content, UTF_8) : "";
    if (!text.startsWith("{\"" + DROPPED_AT)) {
      return Optional.empty();
    }
    JsonNode json = Json.parse(text);
    return Optional.of(
        new Tombstone(Json.longValue(json, DROPPED_AT), Json.stringOrNull(json, "table-uuid")));
  }

  byte[] toBytes() {
    return Json.toBytes(
        out -> {
          out.writeStartObject();
          out.writeNumberField(DROPPED_AT, droppedAtMillis);
          Json.writeIfPresent(out, "table-uuid", tableUuid);
          out.writeEndObject();
        });
  }
}
