package dev.tarn.spark.source;

import dev.tarn.format.settings.IsolationLevel;
import dev.tarn.format.settings.Setting;
import dev.tarn.format.settings.WriteProperties;

/** The options of a write, and the session settings that steer writes. */
public final class WriteOptions {
  /** What an overwrite without a filter replaces. */
  public enum OverwriteMode {
    STATIC,
    DYNAMIC
  }

  /** Before the name of an option, this makes the session setting that stands in for it. */
  public static final String SESSION_PREFIX = "spark.sql.iceberg.";

  public static final Setting<WriteProperties.Format> FORMAT =
      Setting.choice(
          "write-format", WriteProperties.Format.class, null, "Only parquet can be written.");

  public static final Setting<Long> TARGET_FILE_SIZE_BYTES =
      Setting.number(
          "target-file-size-bytes", null, 1, "Overrides the table's write.target-file-size-bytes.");

  public static final Setting<WriteProperties.Codec> CODEC =
      Setting.choice(
          "compression-codec",
          WriteProperties.Codec.class,
          null,
          "Overrides the table's write.parquet.compression-codec.");

  public static final Setting<Integer> COMPRESSION_LEVEL =
      Setting.integer(
          "compression-level",
          null,
          -7,
          22,
          "Overrides the table's write.parquet.compression-level.");

  public static final Setting<WriteProperties.Distribution> DISTRIBUTION_MODE =
      Setting.choice(
          "distribution-mode",
          WriteProperties.Distribution.class,
          null,
          "Overrides the table's write.distribution-mode.");

  public static final Setting<Long> ADVISORY_PARTITION_SIZE =
      Setting.number(
          "advisory-partition-size",
          null,
          1,
          "Overrides the table's write.spark.advisory-partition-size-bytes.");

  public static final Setting<Boolean> USE_TABLE_DISTRIBUTION =
      Setting.flag(
          "use-table-distribution-and-ordering",
          true,
          "Whether rows are shuffled and sorted as the table asks, or written as they come.");

  public static final Setting<Integer> OUTPUT_SPEC_ID =
      Setting.integer(
          "output-spec-id",
          null,
          0,
          Integer.MAX_VALUE,
          "Writes with this partition spec of the table.");

  public static final Setting<OverwriteMode> OVERWRITE_MODE =
      Setting.choice(
          "overwrite-mode",
          OverwriteMode.class,
          OverwriteMode.STATIC,
          "With dynamic, an overwrite of the whole table replaces only the partitions that get"
              + " rows. Also spelt partitionOverwriteMode.");

  public static final Setting<IsolationLevel> ISOLATION_LEVEL =
      Setting.choice(
          "isolation-level",
          IsolationLevel.class,
          null,
          "Makes an overwrite fail if another commit has changed the rows that it replaces.");

  public static final Setting<Long> VALIDATE_FROM_SNAPSHOT_ID =
      Setting.number(
          "validate-from-snapshot-id",
          null,
          Long.MIN_VALUE,
          "With isolation-level: the snapshot after which commits count; unless set, the one that"
              + " the write started from.");

  public static final Setting<String> SNAPSHOT_PROPERTY =
      Setting.text(
          "snapshot-property.", null, "Followed by a key: adds it to the snapshot's summary.");

  public static final Setting<String> WAP_ID =
      Setting.text(
          "spark.wap.id",
          null,
          "A session setting: writes are staged under this id until publish_changes is called.");

  public static final Setting<Boolean> MERGE_SCHEMA =
      Setting.flag(
          "merge-schema",
          false,
          "Whether a write by name adds the columns that the table lacks and widens those that are"
              + " too narrow, in the same commit as its rows. Also spelt mergeSchema.");

  public static final Setting<String> TXN_APP_ID =
      Setting.text("txnAppId", null, "With txnVersion: names the application that writes.");

  public static final Setting<Long> TXN_VERSION =
      Setting.number(
          "txnVersion",
          null,
          0,
          "With txnAppId: the write changes nothing if the branch already has this version or a"
              + " later one from that application.");

  public static final Setting<String> SESSION_TXN_APP_ID =
      Setting.text("spark.tarn.txnAppId", null, "A session setting: txnAppId for every statement.");

  public static final Setting<Long> SESSION_TXN_VERSION =
      Setting.number(
          "spark.tarn.txnVersion", null, 0, "A session setting: txnVersion for every statement.");

  public static final Setting<Boolean> UPSERT =
      Setting.flag(
          "tarn.upsert",
          false,
          "Whether a stream's rows replace those with the same identifier fields.");

  public static final Setting<String> UPSERT_ORDER_BY =
      Setting.text(
          "tarn.upsert.order-by",
          null,
          "The column whose greatest value marks a key's newest row; unless set, the last to"
              + " arrive.");

  public static final Setting<String> UPSERT_DELETE_WHEN =
      Setting.text(
          "tarn.upsert.delete-when",
          null,
          "A SQL condition, true for the rows of an upsert that delete their key.");

  private WriteOptions() {}
}
