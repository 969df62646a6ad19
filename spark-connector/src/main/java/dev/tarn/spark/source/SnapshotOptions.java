package dev.tarn.spark.source;

import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.error.TarnException;
import dev.tarn.format.metadata.AsOf;
import dev.tarn.format.settings.Setting;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** The options that choose which snapshot or branch a read or write uses. */
public final class SnapshotOptions {
  public static final Setting<Long> SNAPSHOT_ID =
      Setting.number(
          "snapshot-id", null, Long.MIN_VALUE, "Reads this snapshot, with the schema that it had.");
  public static final Setting<Long> AS_OF_TIMESTAMP =
      Setting.number(
          "as-of-timestamp",
          null,
          0,
          "Reads the table as it was at this time, in milliseconds since 1970.");
  public static final Setting<String> BRANCH =
      Setting.text("branch", null, "Reads or writes this branch, with the table's current schema.");
  public static final Setting<String> TAG =
      Setting.text("tag", null, "Reads this tag, with the schema that it had.");
  public static final Setting<String> VERSION_AS_OF =
      Setting.text(
          "versionAsOf", null, "Reads a snapshot id, branch or tag, as VERSION AS OF does.");
  public static final Setting<String> TIMESTAMP_AS_OF =
      Setting.text(
          "timestampAsOf",
          null,
          "Reads the table as it was at this time, as TIMESTAMP AS OF does.");
  public static final Setting<String> WAP_BRANCH =
      Setting.text(
          "spark.wap.branch",
          null,
          "A session setting: writes go to this branch, which the first one creates, and reads see"
              + " it once it exists.");

  private SnapshotOptions() {}

  /** The snapshot that read options choose, if they choose one. */
  public static Optional<AsOf> asOf(Map<String, String> options) {
    List<AsOf> chosen = new ArrayList<>();
    SNAPSHOT_ID.findIn(options).ifPresent(id -> chosen.add(new AsOf.Id(id)));
    AS_OF_TIMESTAMP
        .findIn(options)
        .ifPresent(millis -> chosen.add(new AsOf.Time(Instant.ofEpochMilli(millis))));
    BRANCH.findIn(options).ifPresent(name -> chosen.add(new AsOf.Ref(name)));
    TAG.findIn(options).ifPresent(name -> chosen.add(new AsOf.Ref(name)));
    if (chosen.size() > 1) {
      throw new TarnException(
          ErrorCode.INVALID_ARGUMENT,
          "Give only one of the options snapshot-id, as-of-timestamp, branch and tag.");
    }
    return chosen.stream().findFirst();
  }

  /**
   * The same choice in the two options that Spark itself knows, with which it binds a query to the
   * snapshot's own schema.
   */
  public static CaseInsensitiveStringMap inSparkTerms(CaseInsensitiveStringMap options) {
    AsOf asOf = asOf(options).orElse(null);
    if (asOf == null
        || options.containsKey(VERSION_AS_OF.name())
        || options.containsKey(TIMESTAMP_AS_OF.name())) {
      return options;
    }
    Map<String, String> translated = new HashMap<>(options.asCaseSensitiveMap());
    if (asOf instanceof AsOf.Time time) {
      translated.put(TIMESTAMP_AS_OF.name(), time.instant().toString());
    } else if (asOf instanceof AsOf.Id id) {
      translated.put(VERSION_AS_OF.name(), Long.toString(id.snapshotId()));
    } else {
      translated.put(VERSION_AS_OF.name(), ((AsOf.Ref) asOf).name());
    }
    return new CaseInsensitiveStringMap(translated);
  }

  /** The session's write-audit-publish branch, if it has one. */
  public static Optional<String> wapBranch() {
    return Optional.of(SQLConf.get().getConfString(WAP_BRANCH.name(), "").strip())
        .filter(name -> !name.isEmpty());
  }
}
