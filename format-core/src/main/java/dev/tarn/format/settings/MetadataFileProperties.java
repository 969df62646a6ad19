package dev.tarn.format.settings;

/** Table properties about the {@code metadata.json} files. */
public final class MetadataFileProperties {
  /** How a metadata file is compressed. */
  public enum Codec {
    NONE,
    GZIP
  }

  public static final Setting<Codec> COMPRESSION =
      Setting.choice(
          "write.metadata.compression-codec",
          Codec.class,
          null,
          "Compression of new metadata files; unless set, gzip past 256 snapshots. A hadoop catalog"
              + " always writes plain ones.");

  public static final Setting<String> PATH =
      Setting.text(
          "write.metadata.path",
          null,
          "The folder of new manifests and metadata files; unless set, the table's metadata/.");

  public static final Setting<Boolean> DELETE_AFTER_COMMIT =
      Setting.flag(
          "write.metadata.delete-after-commit.enabled",
          true,
          "Whether a metadata file is removed when it leaves the metadata log. No snapshot is.");

  private MetadataFileProperties() {}
}
