package dev.tarn.format.settings;

/** Table properties about where new data files go and how they are written. */
public final class WriteProperties {
  /** The formats that Iceberg tables may name. Tarn reads all three and writes Parquet. */
  public enum Format {
    PARQUET,
    AVRO,
    ORC
  }

  /** Parquet's codecs; {@code none} is another name for {@code uncompressed}. */
  public enum Codec {
    ZSTD,
    SNAPPY,
    GZIP,
    LZ4,
    LZ4_RAW,
    UNCOMPRESSED,
    NONE
  }

  /** How rows are shuffled before they are written. */
  public enum Distribution {
    NONE,
    HASH,
    RANGE
  }

  private static final long MEGABYTE = 1 << 20;
  private static final int MAX_BUFFER_BYTES = 1 << 28;

  public static final Setting<Format> FORMAT =
      Setting.choice(
          "write.format.default",
          Format.class,
          Format.PARQUET,
          "The format in which other engines write data files. Tarn always writes Parquet.");

  public static final Setting<Long> TARGET_FILE_SIZE_BYTES =
      Setting.number(
          "write.target-file-size-bytes", 512 * MEGABYTE, 1, "The size at which a data file ends.");

  public static final Setting<Distribution> DISTRIBUTION_MODE =
      Setting.choice(
          "write.distribution-mode",
          Distribution.class,
          null,
          "How rows are shuffled before a write. Unset, a sorted table is shuffled by range, and a"
              + " partitioned one by hash when that gives larger files.");

  public static final Setting<Long> ADVISORY_PARTITION_SIZE_BYTES =
      Setting.number(
          "write.spark.advisory-partition-size-bytes",
          null,
          1,
          "How many shuffled bytes a writing task gets; unless set, enough for 128 MB of files.");

  public static final Setting<Codec> CODEC =
      Setting.choice(
          "write.parquet.compression-codec", Codec.class, Codec.ZSTD, "How pages are compressed.");

  public static final Setting<Integer> COMPRESSION_LEVEL =
      Setting.integer(
          "write.parquet.compression-level",
          null,
          -7,
          22,
          "The level of zstd or gzip. Unless it is set, zstd is tuned to each column.");

  public static final Setting<Codec> DELETE_CODEC =
      Setting.choice(
          "write.delete.parquet.compression-codec",
          Codec.class,
          null,
          "How delete files are compressed; unless set, as data files are.");

  public static final Setting<Long> ROW_GROUP_SIZE_BYTES =
      Setting.number(
          "write.parquet.row-group-size-bytes",
          128 * MEGABYTE,
          1,
          "The compressed size at which a row group ends.");

  public static final Setting<Integer> PAGE_SIZE_BYTES =
      Setting.integer(
          "write.parquet.page-size-bytes",
          (int) MEGABYTE,
          1,
          MAX_BUFFER_BYTES,
          "The uncompressed size at which a page ends.");

  public static final Setting<Integer> PAGE_ROW_LIMIT =
      Setting.integer(
          "write.parquet.page-row-limit", 16_384, 1, 1 << 24, "The most rows that a page holds.");

  public static final Setting<Integer> DICTIONARY_SIZE_BYTES =
      Setting.integer(
          "write.parquet.dict-size-bytes",
          (int) (2 * MEGABYTE),
          1,
          MAX_BUFFER_BYTES,
          "The size at which a column's dictionary is given up.");

  public static final Setting<Boolean> DELTA_ENCODINGS =
      Setting.flag(
          "tarn.parquet.delta-encodings",
          true,
          "Whether files may use Parquet's DELTA encodings. Turn it off for readers that lack"
              + " them.");

  public static final Setting<Boolean> BLOOM_FILTER_ENABLED =
      Setting.flag(
          "write.parquet.bloom-filter-enabled.column.",
          false,
          "Followed by a column's name: whether that column gets bloom filters.");

  public static final Setting<Double> BLOOM_FILTER_FPP =
      Setting.fraction(
          "write.parquet.bloom-filter-fpp.column.",
          0.01,
          "Followed by a column's name: the rate of false positives of its bloom filters.");

  public static final Setting<Integer> BLOOM_FILTER_MAX_BYTES =
      Setting.integer(
          "write.parquet.bloom-filter-max-bytes",
          (int) MEGABYTE,
          32,
          (int) (128 * MEGABYTE),
          "The greatest size of one bloom filter.");

  public static final Setting<MetricsMode> METRICS_DEFAULT =
      new Setting<>(
          "write.metadata.metrics.default",
          "truncate(16)",
          "Which statistics manifests keep for each column.",
          MetricsMode.SPELLINGS,
          MetricsMode::parse);

  public static final Setting<MetricsMode> METRICS_OF_COLUMN =
      new Setting<>(
          "write.metadata.metrics.column.",
          null,
          "Followed by a column's name: which statistics manifests keep for that column.",
          MetricsMode.SPELLINGS,
          MetricsMode::parse);

  public static final Setting<Integer> METRICS_MAX_INFERRED_COLUMNS =
      Setting.integer(
          "write.metadata.metrics.max-inferred-column-defaults",
          100,
          0,
          Integer.MAX_VALUE,
          "How many columns get statistics while write.metadata.metrics.default is not set.");

  public static final Setting<String> DATA_PATH =
      Setting.text(
          "write.data.path", null, "The folder of new data files; unless set, the table's data/.");

  public static final Setting<String> LOCATION_PROVIDER =
      Setting.text(
          "write.location-provider.impl",
          null,
          "An Iceberg class that places data files. Tarn cannot load it, and refuses to write.");

  public static final Setting<Boolean> OBJECT_STORAGE =
      Setting.flag(
          "write.object-storage.enabled",
          false,
          "Whether a data file's path has a hash in it, which spreads an object store's load.");

  public static final Setting<Boolean> PARTITIONED_PATHS =
      Setting.flag(
          "write.object-storage.partitioned-paths",
          true,
          "Whether a path with a hash in it names the partition too.");

  public static final Setting<Boolean> WAP_ENABLED =
      Setting.flag(
          "write.wap.enabled",
          false,
          "Whether other engines honour spark.wap.id and spark.wap.branch. Tarn always does.");

  public static final Setting<Boolean> ACCEPT_ANY_SCHEMA =
      Setting.flag(
          "write.spark.accept-any-schema",
          false,
          "What other engines need before they merge schemas on write. Tarn does not need it.");

  private WriteProperties() {}
}
