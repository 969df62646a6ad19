package dev.tarn.spark.changes;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.error.TarnException;
import dev.tarn.format.metadata.TableName;
import dev.tarn.format.schema.Json;
import org.apache.spark.sql.connector.read.streaming.Offset;
import org.jspecify.annotations.Nullable;

/**
 * How far a stream has read. It carries the place where the stream began as well, so that the first
 * batch is the same when it is run again, with no file of ours in the checkpoint.
 */
final class StreamOffset extends Offset {
  /** Before the stream has chosen where to begin. */
  static final StreamOffset UNSTARTED = new StreamOffset(null, null);

  private static final String VERSION_KEY = "tarn";
  private static final int VERSION = 1;

  /**
   * A place in a table's history: everything before a snapshot has been read, and some of its
   * tasks.
   *
   * @param wholeState whether the snapshot stands for all of its rows, and not just for its changes
   */
  record Place(long snapshotId, boolean wholeState, int tasksRead) {
    static final int ALL = Integer.MAX_VALUE;

    static Place after(long snapshotId) {
      return new Place(snapshotId, false, ALL);
    }

    Place at(int tasks) {
      return new Place(snapshotId, wholeState, tasks);
    }
  }

  private final @Nullable Place origin;
  private final @Nullable Place place;

  StreamOffset(@Nullable Place origin, @Nullable Place place) {
    this.origin = origin;
    this.place = place;
  }

  static StreamOffset parse(TableName table, String text) {
    JsonNode json = Json.parse(text);
    if (json.path(VERSION_KEY).asInt() != VERSION) {
      throw new TarnException(
          ErrorCode.UNSUPPORTED,
          ("The checkpoint of the stream from %s was written by another connector or a later Tarn."
                  + " Use a new checkpoint, with start-snapshot-id set to the last snapshot that was"
                  + " read whole.")
              .formatted(table));
    }
    return new StreamOffset(placeOf(json.path("origin")), placeOf(json.path("place")));
  }

  private static @Nullable Place placeOf(JsonNode json) {
    return json.isMissingNode()
        ? null
        : new Place(
            Json.longValue(json, "snapshot"),
            Json.booleanValue(json, "whole"),
            Json.intValue(json, "tasks"));
  }

  @Nullable Place origin() {
    return origin;
  }

  @Nullable Place place() {
    return place;
  }

  @Override
  public String json() {
    return "{\"%s\":%s%s%s}"
        .formatted(VERSION_KEY, VERSION, member("origin", origin), member("place", place));
  }

  private static String member(String key, @Nullable Place place) {
    return place == null
        ? ""
        : ",\"%s\":{\"snapshot\":%s,\"whole\":%s,\"tasks\":%s}"
            .formatted(key, place.snapshotId(), place.wholeState(), place.tasksRead());
  }
}
